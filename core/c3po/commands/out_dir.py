"""Write programs into a folder without overwriting anyone's work."""

import hashlib
import json
from pathlib import Path

from c3po.errors import C3POError

RECORD = ".c3po-outputs.json"  # for each file written, the hash of what was written
_MOVE_IT = "move or delete it first"


class OutDir:
    def __init__(self, folder: Path, inputs: list[Path], force: bool, remedy: str = _MOVE_IT) -> None:
        """Refuse now whatever would be refused later, so that a bad command writes nothing.

        `remedy` tells the user what to do about a file that is in the way.
        """
        self._folder = folder
        self._force = force
        self._remedy = remedy
        if folder.exists() and not folder.is_dir():
            raise C3POError(f"{folder}: not a folder")
        sources = {path.resolve() for path in inputs}
        written = self._written()
        stems: dict[str, Path] = {}
        for path in inputs:
            target = self._target(path)
            stem = path.stem.casefold()  # many file systems ignore case
            if stem in stems:
                raise C3POError(f"{path}: {stems[stem]} would also be written to {target}")
            stems[stem] = path
            if not target.is_symlink() and target.resolve() in sources:
                raise C3POError(f"{target}: the output would replace an input")
            self._check(target, written)

    def write(self, source: Path, code: str) -> None:
        target = self._target(source)
        written = self._written()
        self._check(target, written)  # it may have been edited during a long search
        self._folder.mkdir(parents=True, exist_ok=True)
        data = code.encode()
        target.write_bytes(data)
        written[target.name] = _digest(data)
        (self._folder / RECORD).write_text(json.dumps(written, indent=1) + "\n")

    def _target(self, source: Path) -> Path:
        return self._folder / f"{source.stem}.cpp"

    def _check(self, target: Path, written: dict[str, str]) -> None:
        # A link that came with the folder could point at any file of the user's.
        if link := next(filter(Path.is_symlink, (target, self._folder / RECORD)), None):
            raise C3POError(f"{link}: is a link; {_MOVE_IT}")
        if self._force or not target.exists():
            return
        if not target.is_file() or written.get(target.name) != _digest(target.read_bytes()):
            reason = "edited since c3po wrote it" if target.name in written else "not written by c3po"
            raise C3POError(f"{target}: {reason}; {self._remedy}")

    def _written(self) -> dict[str, str]:
        path = self._folder / RECORD
        try:
            record = {} if path.is_symlink() else json.loads(path.read_bytes())
        except (OSError, ValueError):
            return {}
        return record if isinstance(record, dict) else {}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

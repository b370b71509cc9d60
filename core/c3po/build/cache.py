"""The user's cache folder, and results that are remembered in it."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(base).absolute() / "c3po"


def digest(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


class Memo:
    """One JSON value on disk. A cache that cannot be read or written only costs time."""

    def __init__(self, kind: str, key: str) -> None:
        self._path = cache_folder() / kind / key[:2] / key

    def read(self) -> Any:
        """The value, or None."""
        with suppress(OSError, ValueError):
            return json.loads(self._path.read_bytes())
        return None

    def write(self, value: object) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(json.dumps(value))

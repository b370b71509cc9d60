"""Read and write files."""

import shutil
from pathlib import Path

from c3po.errors import C3POError


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise C3POError(f"{path}: {error.strerror}") from error


def decode(data: bytes, name: str) -> str:
    """UTF-8 text without its byte-order mark, and with \\n for each \\r\\n."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise C3POError(f"{name}:{line}: not UTF-8 text") from error
    if "\0" in text:
        raise C3POError(f"{name}: not UTF-8 text")
    return text.replace("\r\n", "\n")


def write_atomically(path: Path, data: bytes) -> None:
    """A reader, or a run that is killed midway, finds the old file or the new one and never a part."""
    partial = path.with_name(path.name + ".partial")
    partial.unlink(missing_ok=True)  # a link of that name would be written through
    partial.write_bytes(data)
    if path.exists():
        shutil.copymode(path, partial)
    partial.replace(path)

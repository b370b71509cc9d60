"""Format new lines with the project's own .clang-format."""

import re
import shutil
import subprocess
from pathlib import Path

_CONFIGS = (".clang-format", "_clang-format")
_TIMEOUT = 3  # seconds


def format_lines(rows: list[str], path: Path) -> list[str]:
    """Rows for the file at `path`, as clang-format would have them; unchanged where it cannot help."""
    path = path.absolute()
    program = shutil.which("clang-format")
    if (
        not rows
        or not program
        or not any((folder / name).is_file() for folder in path.parents for name in _CONFIGS)
    ):
        return rows
    # clang-format lines up what it formats with the line above, which it is told to leave alone.
    anchor = rows[0].removesuffix(rows[0].lstrip()) + "anchor;"
    command = [program, "--style=file", f"--assume-filename={path}", f"--lines=2:{len(rows) + 1}"]
    try:
        done = subprocess.run(
            command,
            input="\n".join([anchor, *rows, ""]).encode(),
            capture_output=True,
            timeout=_TIMEOUT,
            check=True,
        )
        formatted = re.split(r"\r?\n", done.stdout.decode().rstrip())
    except (OSError, UnicodeError, subprocess.SubprocessError):
        return rows
    return formatted[1:] if formatted[0] == anchor and formatted[1:] else rows

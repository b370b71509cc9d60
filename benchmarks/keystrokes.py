"""Count ghost text while C++ is typed again, key by key: `python benchmarks/keystrokes.py FILE...`."""

import sys
from pathlib import Path

from c3po import Translator
from c3po.editing import Document, ghost_text
from c3po.files import read_text


def replay(translator: Translator, path: Path) -> tuple[int, int]:
    """Keystrokes, and those that showed ghost text. Nothing below the cursor has been typed yet."""
    lines = read_text(path).split("\n")
    keystrokes = shown = 0
    for number, line in enumerate(lines):
        above = "".join(earlier + "\n" for earlier in lines[:number])
        indent = len(line) - len(line.lstrip())  # the editor types this
        for column in range(indent, len(line) + 1):
            keystrokes += 1
            if suggestion := ghost_text(translator, Document(above + line[:column]), number, column):
                shown += 1
                print(f"{path.name}:{number + 1}: {line[:column].strip()!r} -> {suggestion.code!r}")
    return keystrokes, shown


if __name__ == "__main__":
    model = Translator()
    typed, ghosts = map(sum, zip(*(replay(model, Path(name)) for name in sys.argv[1:]), strict=True))
    print(f"ghost text on {ghosts} of {typed} keystrokes ({ghosts / typed:.2%})")

"""Model-written contest programs, worded as SPoC's writers would. docs/phrase-tables.md has their format."""

import re
from pathlib import Path

from c3po.errors import C3POError
from c3po.spoc import Row

PROGRAMS = Path(__file__).parent / "programs"
WORDINGS = " ;; "  # between the ways to say one line


def sketches() -> list[list[Row]]:
    return [program for path in sorted(PROGRAMS.glob("*.programs")) for program in read_sketches(path)]


def read_sketches(path: Path) -> list[list[Row]]:
    """A line with three wordings is in three programs: each takes the next wording of every line."""
    programs = []
    for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8")):
        lines = []
        for line in block.splitlines():
            texts, arrow, code = line.strip().rpartition("==> ")
            if arrow:
                lines.append((texts.split(WORDINGS), code, (len(line) - len(line.lstrip())) // 2))
            elif not line.startswith("#"):
                raise C3POError(f"{path.name}: expected TEXT ==> CODE, found {line!r}")
        for turn in range(max((len(texts) for texts, _, _ in lines), default=0)):
            programs.append(
                [
                    Row(texts[turn % len(texts)].strip(), code, "", path.stem, "", number, indent)
                    for number, (texts, code, indent) in enumerate(lines)
                ]
            )
    return programs

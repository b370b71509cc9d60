"""Where new includes go in a file."""

import re

from c3po.editing.document import Document, Edit, Position

_DIRECTIVE = re.compile(r"#\s*(?P<name>\w+)\s*(?P<rest>\S*)")


def include_edits(document: Document, headers: list[str], before: int) -> list[Edit]:
    """Edits that include standard headers above the line `before`, in order where the file's are in order."""
    standard, anchor = _survey(document, before)
    is_sorted = list(standard.values()) == sorted(standard.values())
    texts: dict[int, str] = {}
    for header in sorted(headers):
        later = [line for line, other in standard.items() if is_sorted and other > header]
        line = later[0] if later else max(standard, default=anchor) + 1
        texts[line] = texts.get(line, "") + f"#include <{header}>{document.newline}"
    if texts and not standard and document.content(anchor + 1):
        texts[anchor + 1] += document.newline
    places: dict[Position, str] = {document.start(line): text for line, text in texts.items()}
    return [Edit(place, place, text) for place, text in places.items()]


def _survey(document: Document, before: int) -> tuple[dict[int, str], int]:
    """The unconditional standard includes at the top, and the line to follow if there are none."""
    standard: dict[int, str] = {}
    anchor, depth, guard = _banner_end(document, before), 0, ""
    for index, line in enumerate(document.code_lines(-1, 1)):
        directive = _DIRECTIVE.match(document.content(line))
        if not directive or line >= before:
            break
        name, rest = directive["name"], directive["rest"]
        guard = rest if name == "ifndef" and index == 0 else guard
        if name == "define" and rest == guard and index == 1:
            anchor, depth = line, 0
        elif name.startswith("if") or name == "endif":
            depth += -1 if name == "endif" else 1
        elif depth <= 0 and name == "include" and rest.startswith("<"):
            standard[line] = rest.strip("<>")
        elif depth <= 0:
            anchor = line
    return standard, anchor


def _banner_end(document: Document, before: int) -> int:
    """The first blank line above the first code: comments above it are the file's, and stay on top."""
    code = min(before, next(document.code_lines(-1, 1), before))
    blanks = (line for line in range(code) if not document.content(line) and line not in document.opaque)
    return next(blanks, -1)

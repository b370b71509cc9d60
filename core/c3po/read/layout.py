"""Read the layout of a text: which lines there are, and which lie inside which."""

import re
from dataclasses import replace

from c3po.errors import C3POError
from c3po.program import Line, Message, walk
from c3po.read.comments import split_comments
from c3po.read.continuation import join_continued
from c3po.read.markers import split_markers
from c3po.read.nesting import Nester
from c3po.read.rows import Row
from c3po.read.steps import strip_steps
from c3po.read.text import clean, split_lines
from c3po.read.titles import mark_titles

MAX_LINE = 2_000  # characters
MAX_TEXT = 5 * 2**20  # bytes

_FENCE = re.compile(r"\s*(?:```|~~~)[\w+ -]*$")


def read_layout(text: str) -> tuple[list[Line], list[Message]]:
    """The tree of lines, and what is wrong with its blocks."""
    rows = split_markers(join_continued(mark_titles(_rows(text))))
    tree = Nester(rows)
    if any(message.severity == "error" for message in tree.messages) and any(row.closes for row in rows):
        # Where the markers alone make perfect sense, the indentation was only careless.
        flat = Nester([replace(row, indent=0) for row in rows])
        if not flat.messages and _heads(flat.lines) >= _heads(tree.lines):
            tree = flat
    return tree.lines, tree.messages


def _heads(lines: list[Line]) -> int:
    return sum(bool(line.body) for line in walk(lines))


def _rows(text: str) -> list[Row]:
    if len(text.encode(errors="replace")) > MAX_TEXT:
        raise C3POError(f"the text is larger than {MAX_TEXT >> 20} MB")
    lines = split_lines(text)
    for number, line in enumerate(lines):
        if len(line) > MAX_LINE:
            raise C3POError(f"the line is longer than {MAX_LINE:,} characters", number)
    steps = strip_steps(["" if _FENCE.match(line) else line for line in map(clean, lines)])
    parts = split_comments([text for _, text in steps])
    return [
        Row(number, indent, code.strip(), comment)
        for number, ((indent, _), (code, comment)) in enumerate(zip(steps, parts, strict=True))
    ]

"""A comment and the code under it, as an example to teach a phrase with."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import dedent

from c3po.cpp.syntax import lex, parse_line
from c3po.editing.cues import code_of, is_annotation, neighbour
from c3po.editing.document import Document
from c3po.errors import C3POError
from c3po.phrases.patterns import parse_code
from c3po.read.rows import wants_body

_LINES = 40  # a statement that is longer than this is no idiom, unless it is selected


@dataclass(frozen=True)
class Lesson:
    pseudocode: str
    code: str


def lesson_at(document: Document, first: int, last: int) -> Lesson | None:
    """The code is the selected lines, or else the one statement or head that stands under the comment."""
    line = first if document.comment(first) is not None else first - 1
    comment = document.comment(line) if 0 <= line < len(document.lines) - 1 else None
    if not comment or not comment.strip() or is_annotation(comment) or not code_of(document, line + 1):
        return None
    pseudocode = comment.strip()
    ends = [last] if last > first else _ends(document, line + 1, wants_body(pseudocode))
    for end in ends:
        code = dedent("\n".join(document.lines[line + 1 : end + 1])).strip()
        if _is_code(code):
            return Lesson(pseudocode, code)
    return None


def _ends(document: Document, first: int, is_head: bool) -> Iterator[int]:
    """The lines at which the code that starts at `first` may be complete."""
    words: list[str] = []
    for line in range(first, min(first + _LINES, len(document.lines))):
        words += lex(document.lines[line])
        depth = words.count("{") - words.count("}")
        if depth < 0:
            return
        goes_on = lex(neighbour(document, line, 1))[:1] in (["else"], ["catch"])
        if parse_line(" ".join(words)).is_head if is_head else words[-1] in (";", "}") and not goes_on:
            yield line


def _is_code(code: str) -> bool:
    try:
        parse_code(code)
    except C3POError:
        return False
    return True

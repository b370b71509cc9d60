"""A text as an editor holds it, and edits to it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from c3po.project.settings import Project
from c3po.read.sections import Sections, sections
from c3po.read.text import split_lines
from c3po.render.style import Style, detect_style

Language = Literal["cpp", "pseudo"]

_STRIDE = 2048  # characters that are passed at once on the way to a line
# What may run over several lines, and the literals in which it would mean nothing.
_SPANS = re.compile(
    r"""//(?:\\[ \t]*\n|[^\n])* | /\*.*?(?:\*/|\Z) | \\[ \t]*\n
    | R"(?P<fence>[^\s()\\]{0,16})\(.*?(?:\)(?P=fence)"|\Z)
    | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)'""",
    re.VERBOSE | re.DOTALL,
)


class Position(NamedTuple):
    line: int  # zero-based
    column: int  # in code points


@dataclass(frozen=True)
class Edit:
    start: Position
    end: Position
    text: str

    @property
    def growth(self) -> int:
        """How many lines it adds."""
        return len(split_lines(self.text)) - 1 - (self.end.line - self.start.line)


@dataclass(frozen=True)
class Earlier:
    """Code that C3PO wrote directly below some comments."""

    comments: range
    whole: str  # all its lines; empty if the user's own are among them
    head: str  # of a lone block, up to its brace: that much stays C3PO's when the user writes the body


@dataclass(frozen=True)
class Document:
    text: str
    path: Path | None = None
    language: Language = "cpp"
    trusted: bool = True  # whether the project's formatter may be run
    project: Project = Project()
    earlier: tuple[Earlier, ...] = ()

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def sections(self) -> Sections:
        return sections(self.text)

    @cached_property
    def style(self) -> Style:
        # The editor says what is C++, whatever the file's name, and it may have none.
        return detect_style(self.text, Path("untitled.cpp") if self.language == "cpp" else None)

    @property
    def newline(self) -> str:
        return self.style.newline

    @cached_property
    def opaque(self) -> frozenset[int]:
        """The lines that a comment, literal or directive of several lines touches."""
        places = zip(self.sections.pieces, self.sections.starts, strict=True)
        return frozenset([start + line for piece, start in places for line in piece.fact(_opaque)])

    def start(self, line: int) -> Position:
        """The start of a line; a byte order mark stays before it."""
        return Position(line, int(self.lines[line].startswith("\ufeff")))

    def end(self, line: int) -> Position:
        return Position(line, len(self.lines[line]))

    def content(self, line: int) -> str:
        return self.lines[line].removeprefix("\ufeff").strip()

    def indent(self, line: int) -> str:
        text = self.lines[line].removeprefix("\ufeff")
        return text[: len(text) - len(text.lstrip(" \t"))]

    def comment(self, line: int) -> str | None:
        """What follows the `//` of a line that is only a comment."""
        content = self.content(line)
        return content[2:] if content.startswith("//") and line not in self.opaque else None

    def code_lines(self, line: int, step: int) -> Iterator[int]:
        """The lines below (step 1) or above (step -1) that are neither blank nor comments."""
        for number in range(line + step, len(self.lines) if step > 0 else -1, step):
            content = self.content(number)
            if content and not content.startswith(("//", "/*")) and number not in self.opaque:
                yield number


def _opaque(source: str) -> list[int]:
    found, line, at = list[int](), 0, 0
    for match in _SPANS.finditer(source + "\n"):
        if breaks := match[0].count("\n"):
            line += source.count("\n", at, match.start())
            at = match.start()
            found += range(line, line + breaks + 1)
    return found


def apply(text: str, edits: Iterable[Edit]) -> str:
    """The text after edits that do not overlap. A position past the end of its line means that end."""
    # Each line end as one that ends in a line feed, with every offset kept.
    plain = text.replace("\r\n", "\0\n").replace("\r", "\n") if "\r" in text else text
    line = start = 0  # the edits are in order, so one walk down the text finds them all

    def offset(at: Position) -> int:
        nonlocal line, start
        while (breaks := plain.count("\n", start, start + _STRIDE)) < at.line - line and start < len(text):
            line, start = line + breaks, start + _STRIDE
        while line < at.line:
            line, start = line + 1, plain.find("\n", start) + 1 or len(text)
            if start >= len(text):
                return len(text)
        end = found if (found := plain.find("\n", start)) >= 0 else len(text)
        return min(start + at.column, end - (end > start and text.startswith("\r\n", end - 1)))

    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        parts += [text[done : offset(edit.start)], edit.text]
        done = offset(edit.end)
    return "".join([*parts, text[done:]])


def apply_to_lines(lines: list[str], edits: Sequence[Edit]) -> list[str]:
    """The lines after edits that start inside them. In a large file this is much quicker than `apply`."""
    result = list(lines)
    for edit in reversed(sorted(edits, key=lambda edit: edit.start)):  # noqa: C413 (equal starts stay in order)
        (first, start), (last, end) = edit.start, edit.end
        tail = "".join(result[last : last + 1])[end:]
        result[first : last + 1] = split_lines(result[first][:start] + edit.text + tail)
    return result

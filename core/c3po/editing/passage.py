"""A stretch of a document that is translated as one."""

from dataclasses import dataclass, field

from c3po.cpp.scope import Scope
from c3po.editing.document import Position
from c3po.program import Convention, Line, Message, walk
from c3po.read.layout import read_layout


@dataclass
class Passage:
    first: int
    last: int
    lines: list[Line]  # numbered as in the document
    scope: Scope
    convention: Convention = "plain"
    is_comment: bool = False  # the code goes below it, and not in its place
    has_braces: bool = False  # a lone head whose braces are in the document already
    prefix: str = ""  # the `}` or the label that a lone line starts with, which stays
    body: range = range(0)  # lines of C++ that are indented under a comment, and so go inside its block
    kept: frozenset[int] = frozenset()  # lines among its own that are not pseudocode
    remarks: frozenset[int] = frozenset()  # comments among its own that ask for nothing
    replaces: Position | None = None  # the end of an earlier translation, which gives way to the new one
    messages: list[Message] = field(default_factory=list)


def read_rows(rows: list[str], first: int) -> tuple[list[Line], list[Message]]:
    """The layout of rows that start at the line `first`. A lone line may yet get a body."""
    lines, messages = read_layout("\n".join(rows))
    for line in walk(lines):
        line.number += first
    written = [line for line in walk(lines) if line.text]
    if len(written) == 1:
        written[0].role = "open"
        return lines, []
    return lines, [Message(message.line + first, message.text, message.severity) for message in messages]

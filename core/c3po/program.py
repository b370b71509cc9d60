"""The values that pass from stage to stage."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, Protocol, Self

Role = Literal[
    "statement",  # has no body
    "head",  # has a body: if, else, a loop, a function, a record, a switch, the `repeat` of repeat-until
    "until",  # the condition that closes a repeat or do block; the next sibling of that block's head
    "case",  # a label directly inside a switch; its statements are its body
    "field",  # a declaration directly inside a record
    "open",  # a lone line in an editor, whose body may not have been written yet
]

# What `to`, `/`, `print a, b` and positions mean. "spoc" is the house style of the SPoC data set.
Convention = Literal["plain", "spoc", "python", "cambridge", "ap"]

Status = Literal[
    "sure",
    "doubtful",
    "untranslated",
    "verbatim",  # the writer's own C++ or comment
    "added",  # stands for no line: a declaration, a prototype, main
]


@dataclass(eq=False)
class Line:
    """One line of pseudocode or C++, without its layout marks."""

    number: int  # zero-based line of the input; two Lines may share one
    text: str  # empty on a line that holds only a comment
    role: Role = "statement"
    body: list["Line"] = field(default_factory=list)
    comment: str = ""  # the writer's comment, without its marker


@dataclass(frozen=True)
class Message:
    line: int  # zero-based
    text: str
    severity: Literal["error", "warning", "note"] = "warning"


@dataclass(frozen=True)
class Candidate:
    """One reading of a line."""

    code: str
    score: float  # log probability, less the penalties for what it drops and its faults
    copied: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()  # parts of the line that the code leaves out
    faults: tuple[str, ...] = ()  # in plain words: "'x' is not declared"
    phrase: str = ""  # the taught pseudocode that was used
    as_taught: bool = False  # all of the code is that phrase's, so it is not to be mended


@dataclass(eq=False)
class Statement:
    """The C++ of one line. `code` is on one line, without `std::`; a head has no opening brace."""

    code: str
    status: Status = "added"
    line: Line | None = None
    body: list["Statement"] = field(default_factory=list)
    is_block: bool = False  # a head: it gets braces even when its body is empty
    confidence: float = 1.0
    candidates: tuple[Candidate, ...] = ()  # the chosen one first, then the alternatives
    reasons: tuple[str, ...] = ()  # why it is doubtful or untranslated, in plain words, where that is known
    is_pinned: bool = False  # a search chose the code


@dataclass
class Translation:
    code: str
    statements: list[Statement]  # one per Line and in the input's order, before declarations were added
    origins: list[int | None]  # for each line of `code`, the zero-based input line that it came from
    messages: list[Message]

    @property
    def ok(self) -> bool:
        return all(message.severity != "error" for message in self.messages)


class _Tree(Protocol):
    body: list[Self]


def walk[Node: _Tree](nodes: Iterable[Node]) -> Iterator[Node]:
    """Every line or statement of a tree, in reading order."""
    for node in nodes:
        yield node
        yield from walk(node.body)

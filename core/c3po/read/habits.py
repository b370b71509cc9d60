"""How a text marks its blocks, judged from the whole of it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from c3po.read.rows import Row, has_inline_body, head_kind, is_action, is_signature, mask, wants_body

_ACCESS = re.compile(r"(?:public|private|protected)\s*:$")
_MAY_DEFINE = re.compile(r"(?i)(?:declare|create|let)\b")
_PRINTS = re.compile(
    r"(?i)(?:print|output|display|new ?line$)\b"
    r"(?!.*(?:\b(?:if|when|unless|for|each|while|until|loop|times)\b|:$|\(\w))"
)


def is_code(row: Row) -> bool:
    """Comments, directives and access labels stand at any indentation without ending a block."""
    return bool(row.mark or row.text) and not row.text.startswith("#") and not _ACCESS.match(row.text)


@dataclass(frozen=True)
class Habits:
    indents: bool  # some body is indented under its head
    markers: bool  # blocks are closed with words
    braces: bool
    single_bodies: bool  # as in C++ and Pascal, a head with no bracket after it takes one statement
    balanced: frozenset[str]  # "open" if every `{` has its `}`, "begin" if every BEGIN has its END
    closed_whiles: frozenset[int]  # the lines of the `while` loops that have an ENDWHILE

    @classmethod
    def of(cls, code: list[Row]) -> Self:
        pairs = list(pairwise(row for row in code if row.mark not in ("open", "section")))
        indents = any(b.indent > a.indent + 1 and not a.mark and not a.text.endswith(";") for a, b in pairs)
        marks = Counter(row.mark for row in code)
        ends = sum(row.closes == "any" for row in code)
        balanced = {"open"} if marks["open"] == marks["close"] > 0 else set()
        if sum(row.mark == "begin" and row.text[0] in "bB" for row in code) == ends == marks["begin"] > 0:
            balanced.add("begin")
        functions = {row.indent for row in code if head_kind(row.text) == "function"}
        markers = any(
            b.mark == "end"
            and b.closes != "program"
            and not (b.loose and b.closes == "function" and b.indent not in functions)
            and (not b.loose or not indents or b.indent < a.indent)
            and (b.closes != "any" or ends > marks["begin"] and (b is not code[-1] or not indents))
            for a, b in pairs
        )
        is_cpp_like = "open" in balanced or bool(balanced) and any(row.text.endswith(";") for row in code)
        return cls(
            indents,
            markers,
            marks["close"] > 0,
            is_cpp_like and not markers,
            frozenset(balanced),
            _closed_whiles(code),
        )


def _closed_whiles(code: list[Row]) -> frozenset[int]:
    closed = set()
    ends: Counter[int] = Counter()
    for row in reversed(code):
        if row.closes == "while":
            ends[row.indent] += 1
        elif ends[row.indent] and head_kind(row.text) == "while" and not has_inline_body(row.text):
            ends[row.indent] -= 1
            closed.add(row.number)
    return frozenset(closed)


def opens_deeper(row: Row, following: Row, habits: Habits) -> bool:
    """Whether a brace, a BEGIN or the indentation of what follows makes this row a head."""
    text, kind = row.text, head_kind(row.text)
    if following.mark == "open":
        return following.number == row.number or not text.endswith((";", "}"))
    if following.mark == "begin" and following.text[0] in "bB" and following.indent >= row.indent:
        return kind == "function" or wants_body(text) or is_signature(text)
    if (
        following.indent <= row.indent
        or following.mark == "close"
        or following.mark == "end"
        and not following.loose
    ):
        return False
    if head_kind(following.text) == "else" and kind != "switch":
        return False
    if wants_body(text):
        return True
    if _PRINTS.match(mask(text)) and _PRINTS.match(mask(following.text)):
        return False  # one output that runs on over a hanging line
    if text.endswith(";"):
        return kind == "function"
    # Crowd-written heads take any wording, so only a stray space or explicit markers speak against one.
    is_plain = (
        is_action(text)
        and not _MAY_DEFINE.match(text)
        or following.indent - row.indent == 1
        and not is_signature(text)
    )
    return not is_plain or following.indent - row.indent > 1 and not (habits.markers or habits.braces)

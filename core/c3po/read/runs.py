"""Finds the symbolic runs of a line that can be copied whole."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from c3po.cpp import library
from c3po.cpp.syntax import KEYWORDS
from c3po.program import Convention

if TYPE_CHECKING:
    from c3po.read.tokens import Token

_LONGEST_LINE = 250  # words and symbols; a longer line gets no runs, and so is too long for the model
_OPERATORS = frozenset("+-*/%")
_ARITIES = {"abs": 1, "sqrt": 1, "min": 2, "max": 2}
_MEMBER_MARKS = (".", "->", "::")
_SIZES = ([".", "size", "(", ")"], [".", "length", "(", ")"])
_SIGNS = "= == != <> < > <= >= , : ; && || ? ← := <- += -= *="
_BEFORE_GROUP = frozenset(
    f"{_SIGNS} ( to than is be as equals print output display return if while value assign add set"
    " and or by subtract".split()
)
_AFTER_GROUP = frozenset(
    f"{_SIGNS} ) . is to and or then do else inclusive exclusive equals print if"
    " set increment decrement return from into with mod modulo".split()
)
_PROPERTIES = library.MEMBER_NAMES - {"first", "second"} | {
    "fi",
    "se",
    "len",
    "append",
    "pb",
    "keys",
    "values",
    "items",
}


def runs(tokens: list[Token], convention: Convention) -> Iterator[tuple[int, int, str]]:
    """The start, end and shape of each run: a "chain" such as `a[i].x`, or a "group" of arithmetic."""
    # Outside these conventions `/` gives a real number, so the model has to see it.
    operators = _OPERATORS if convention in ("plain", "spoc") else _OPERATORS - {"/"}
    # `A[1], ..., A[n]` and `del d[k]` are about the parts of a chain, so those must stay apart.
    is_plain = len(tokens) > _LONGEST_LINE or any(
        a.text == "," and b.text == "..." for a, b in pairwise(tokens)
    )
    at = 0
    while at < len(tokens):
        before = tokens[at - 1].raw.lower() if at else ""
        end, shape = at + 1, "chain"
        if not (is_plain or (before in ("del", "delete", "remove", "erase") and tokens[at].kinds[1])):
            end = _call_end(tokens, at, operators) or _chain_end(tokens, at)
            if before in _BEFORE_GROUP and (group_end := _group_end(tokens, at, operators)) > end:
                end, shape = group_end, "group"
        yield at, end, shape
        at = end


def _group_end(tokens: list[Token], start: int, operators: frozenset[str]) -> int:
    """The end of arithmetic that can be copied whole, as no word around it binds tighter."""
    end = _expression_end(tokens, start, operators, numeric=True)
    after = tokens[end].raw.lower() if end < len(tokens) else ","
    depth = signs = 0
    is_wrapped = True
    for token in tokens[start:end]:
        is_wrapped &= depth > 0 or token is tokens[start]
        depth += (token.text == "(") - (token.text == ")")
        signs += token.text in operators
    if start > 1 and tokens[start - 2].raw.lower() in ("ceil", "ceiling", "round"):  # of a real quotient
        return start
    if tokens[start - 1].text == "to" and tokens[end - 1].text == "1":  # "to n - 1" becomes `< n`
        return start
    is_worth = signs > 1 or (signs == 1 and tokens[start - 1].text == "(" and after == ")")
    return end if is_worth and after in _AFTER_GROUP and not is_wrapped else start


def _call_end(tokens: list[Token], start: int, operators: frozenset[str], is_operand: bool = False) -> int:
    """The end of a call of the program's own function, or within arithmetic of `abs` and its like; else 0."""
    name, at, count = tokens[start], start + 1, 0
    is_own = name.kinds[0] == "function" and name.match in ("exact", "loose")
    if not (is_own or (is_operand and not name.match and name.text in _ARITIES)):
        return 0
    if (
        at == len(tokens)
        or tokens[at].text != "("
        or tokens[at].spaced
        or tokens[start - 1].text in _MEMBER_MARKS
    ):
        return 0
    while at < len(tokens) and tokens[at].text == ("," if count else "("):
        first, at, count = at + 1, _expression_end(tokens, at + 1, operators, numeric=not is_own), count + 1
        if at == first or not all(map(_is_known, tokens[first:at])):
            return 0
    is_closed = at < len(tokens) and tokens[at].text == ")"
    return at + 1 if is_closed and (is_own or count == _ARITIES[name.text]) else 0


def _is_known(token: Token) -> bool:
    return bool(token.match) or not token.shape.startswith("word") or token.text in _ARITIES


def _chain_end(tokens: list[Token], start: int) -> int:
    at = start + 1
    if not tokens[start].match and _is_member_access(
        tokens, at
    ):  # of a variable that the line itself declares
        return at + 2
    # The parts of `new array[n]` are needed apart, and `p[0]` of a pair is not C++.
    if (
        not tokens[start].match
        or tokens[start].kinds[0] == "type"
        or (tokens[start].kinds[0] in ("pair", "tuple") and at < len(tokens) and tokens[at].text == "[")
    ):
        return at
    while at + 1 < len(tokens) and not tokens[at].spaced:
        mark, following = tokens[at].text, tokens[at + 1]
        if mark == "[":
            end = _expression_end(tokens, at + 1)
            while at + 1 < end < len(tokens) - 1 and tokens[end].text == ",":  # A[i, j]
                end = max(_expression_end(tokens, end + 1), end + 1)
            if end in (at + 1, len(tokens)) or tokens[end].text != "]" or tokens[end - 1].text == ",":
                break
            at = end + 1
        elif mark in (".", "->") and not following.spaced and following.shape.startswith("word"):
            is_called = at + 2 < len(tokens) and tokens[at + 2].text == "("
            if is_called or (following.text in _PROPERTIES and following.match != "member"):
                break
            at += 2
        else:
            break
    return at


def _is_member_access(tokens: list[Token], dot: int) -> bool:
    run = tokens[dot - 1 : dot + 2]
    if (
        len(run) < 3
        or run[1].text != "."
        or run[1].spaced
        or run[2].spaced
        or not run[0].shape.startswith("word")
    ):
        return False
    is_called = any(token.text == "(" for token in tokens[dot + 2 : dot + 3])
    # The variable of a sort key's lambda is replaced, so its member is needed alone.
    is_key = any(token.text == "lambda" for token in tokens[:dot])
    return (run[2].match == "member" or run[2].text in ("first", "second")) and not (is_called or is_key)


def _expression_end(
    tokens: list[Token], start: int, operators: frozenset[str] = _OPERATORS, numeric: bool = False
) -> int:
    """The end of the arithmetic from `start`. With `numeric`, only of operands known to be numbers."""
    at = end = start
    while at < len(tokens):
        token = tokens[at]
        if token.text == "(":
            at = _expression_end(tokens, at + 1, operators, numeric)
            if at == len(tokens) or tokens[at].text != ")" or tokens[at - 1].text == "(":
                break
            at += 1
        elif called := _call_end(tokens, at, operators, is_operand=True):
            at = called
        elif token.shape.startswith("word") and (token.match or token.raw not in KEYWORDS):
            is_number = token.kinds[0] in ("int", "long long", "double", "char", "unknown")
            at, first = _chain_end(tokens, at), at
            if numeric and not (token.match and (is_number or at > first + 1)):
                break
            if not numeric and [each.text for each in tokens[at : at + 4]] in _SIZES:
                at += 4
        elif token.shape.startswith(("number", "char")) or (token.is_literal and not numeric):
            at += 1
        else:
            break
        end = at
        if at == len(tokens) or tokens[at].text not in operators:
            break
        at += 1
    return end

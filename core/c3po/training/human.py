"""SPoC's lines as examples, each with the scope that its program gives it."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from c3po import spoc
from c3po.cpp import library
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, lex, parse_line
from c3po.cpp.types import UNKNOWN
from c3po.program import Role
from c3po.training.pair import Example, Pair


def program_pairs(program: list[spoc.Row]) -> Iterator[Pair]:
    """Each pair's scope changes once the next is asked for."""
    scopes = [(-1, Scope())]  # with the indentation of the head that opened each
    for row, following in zip_longest(program, program[1:]):
        while scopes[-1][0] >= row.indent:
            scopes.pop()
        scope = scopes[-1][1]
        has_body = following is not None and following.indent > row.indent
        if row.text:
            role: Role = (
                "head" if has_body else "until" if re.match(r"\} while .*;$", row.code) else "statement"
            )
            yield Pair(row.text, row.code, role, "spoc", scope)
        body = declare(row.code, scope)
        if has_body:
            scopes.append((row.indent, body))


def program_examples(program: list[spoc.Row]) -> list[Example]:
    return [pair.example() for pair in program_pairs(program)]


def loose_example(text: str, code: str) -> Example:
    """A line without its program: the names that it uses exist, but their types are not known."""
    own = Scope()
    body = declare(code, own)
    scope = Scope()
    for name in lex(code):
        is_known = name in KEYWORDS or name in library.NAMES or name in library.MEMBER_NAMES
        if name.isidentifier() and not is_known and not body.lookup(name):
            scope.declare(name, UNKNOWN)
    return Pair(text, code, "head" if parse_line(code).is_head else "statement", "spoc", scope).example()

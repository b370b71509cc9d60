"""Lines of SPoC, and of programs in its style, each with the scope that its program gives it."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from c3po import spoc
from c3po.choose.checks import faults
from c3po.cpp import library
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, lex, parse_line
from c3po.cpp.types import UNKNOWN, Type
from c3po.program import Role
from c3po.read.surroundings import cues
from c3po.training.pair import Example, Pair, scope_of

_NAME = re.compile(r"[A-Za-z_]\w*")
_USE = re.compile(
    r"""(?<![\w.'"])([A-Za-z_]\w*) (?= ((?:\[[^][]*\])*) (\.\w+ | \( | \ [=!<>+]?=?\ ['"] | ) )""", re.VERBOSE
)
_GUESSES = 3


def program_pairs(program: list[spoc.Row]) -> Iterator[Pair]:
    """Each pair's scope changes once the next is asked for."""
    typed = spoc.typed_rows(program)
    cued = dict(zip(typed, cues([(row.indent, row.text or row.code) for row in typed]), strict=True))
    scopes = [(-1, Scope())]  # with the indentation of the head that opened each
    for row, following in zip_longest(program, program[1:]):
        while scopes[-1][0] >= row.indent:
            scopes.pop()
        scope = scopes[-1][1]
        is_continued = following is not None and following.code.startswith("<<")
        has_body = following is not None and following.indent > row.indent and not is_continued
        if row.text:
            role: Role = (
                "head" if has_body else "until" if re.match(r"\} while .*;$", row.code) else "statement"
            )
            # One output statement may be spread over lines, each with its own pseudocode.
            code = "cout " * row.code.startswith("<<") + row.code + ";" * is_continued
            yield Pair(row.text, code, role, "spoc", scope, cued[row])
        body = declare(row.code, scope)
        if has_body:
            scopes.append((row.indent, body))


def program_examples(program: list[spoc.Row]) -> list[Example]:
    return [pair.example() for pair in program_pairs(program)]


def detached_pairs(programs: Iterable[list[spoc.Row]]) -> Iterator[Pair]:
    """Pairs with scopes of their own, which hold only the names that they mention."""
    for program in programs:
        for pair in program_pairs(program):
            found = {name: pair.scope.lookup(name) for name in _NAME.findall(f"{pair.text} {pair.code}")}
            yield replace(pair, scope=scope_of({name: type_ for name, type_ in found.items() if type_}))


def loose_pairs(lines: Iterable[tuple[str, str]], typed: Iterable[Pair]) -> Iterator[Pair]:
    """Lines without their programs. Each name gets a type that it has where `typed` uses it the same way."""
    seen = defaultdict[tuple[str, str], list[Type]](list)
    for pair in typed:
        for name, use in _uses(pair.code).items():
            if type_ := pair.scope.lookup(name):
                seen[name, use].append(type_)
                seen["", use].append(type_)
    rng = random.Random(0)
    for text, code in lines:
        own = declare(code, Scope())
        options = {
            name: seen[name, use] or seen["", use] or [UNKNOWN]
            for name, use in _uses(code).items()
            if not (own.lookup(name) or name in KEYWORDS or (name in library.NAMES and not seen[name, use]))
        }
        guesses = (scope_of({n: rng.choice(types) for n, types in options.items()}) for _ in range(_GUESSES))
        scope = next((guess for guess in guesses if not faults(code, guess)), None)
        role: Role = "head" if parse_line(code).is_head else "statement"
        yield Pair(text, code, role, "spoc", scope or scope_of(dict.fromkeys(options, UNKNOWN)))


def _uses(code: str) -> dict[str, str]:
    """For each name, its most telling use: its subscripts, and the member, call or literal after them."""
    names = set(lex(code))
    uses: dict[str, str] = {}
    for name, subscripts, after in _USE.findall(code):
        if name in names:
            use = "[]" * subscripts.count("[") + (after[-1] if after.startswith(" ") else after)
            uses[name] = max(uses.get(name, ""), use, key=len)
    return uses

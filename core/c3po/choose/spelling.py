"""Edits for a slip of the pen: one name for another, and a literal as the tests spell it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache

from c3po.build.testing import Case
from c3po.choose.declarations.words import is_near
from c3po.choose.trials import is_open
from c3po.cpp import library
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, TOKEN, lex, tokens
from c3po.cpp.types import INT, UNKNOWN, Type, is_number
from c3po.program import Line, Statement

Edit = tuple[dict[Line, str], float]  # new code for some lines, and its cost

SLIP = 2.5  # a cost below this is that of an unknown name which nearly spells a known one
_LOOKALIKES = str.maketrans("10", "lo")
_STUCK = re.compile(r"(\d+)(?![uUlL]+$|[eE]\d|[xXbB]\w)([a-zA-Z]+)")
_OWN = re.compile(r"\b(?:int|long|auto&?|size_t|char|double|string) (?=(\w+))")  # such as a loop's variable
_WORD = re.compile(r"\\.|([^\s\\]+)")  # in a literal, where an escape is none
_IMPLICIT = Type("implicit")
_MOST_WORDS = 200
_MOST_NAMES = 12  # in scope, nearest first
_CASES = (str.upper, str.lower, str.capitalize)


def other_names(statements: list[Statement]) -> Iterator[Edit]:
    """Each name for another that is visible. An unknown name is suspect, and so is one that goes unused."""
    places = list(_scopes(statements, Scope()))
    uses = Counter(name for statement, _, _ in places for name in {m[0] for m in _names(statement.code)})
    # Where the writer seldom declares, a name without a declaration is suspect only if it stands once.
    undeclared = {name for _, _, unknown in places for name in unknown}
    is_usual = 3 * len(undeclared) > len(uses.keys() - library.NAMES) + 3
    renames: dict[tuple[str, str], float] = {}
    for statement, visible, unknown in places:
        unknown = {name for name in unknown if uses[name] == 1 or not is_usual}
        if statement.line is None or not is_open(statement):
            continue
        line, code = statement.line, statement.code
        found = _names(code)
        for old in dict.fromkeys(token[0] for token in found):
            if old in unknown:
                for new in _nearest(old, visible):
                    is_part = old.startswith(new) or old.endswith(new)
                    cost = (
                        _slip(old, new) or 3.5 + 3 * (1 - _likeness(old, new)) - (uses[new] < 2) - 2 * is_part
                    )
                    cost = cost if _slip(old, new) else max(cost, SLIP)
                    yield {line: _replaced(code, old, new)}, cost
                    if _slip(old, new):  # or the slip is in the declaration
                        renames[old, new] = cost - 0.3 if uses[old] <= uses[new] else cost + 0.3
                        renames[new, old] = cost + 0.3 if uses[old] <= uses[new] else cost - 0.3
                    elif uses[new] < 2 and new not in lex(code):
                        renames[new, old] = SLIP
        for number in tokens(code):  # a blank or a sign is missing after it
            if stuck := _STUCK.fullmatch(number[0]):
                mended = f"{stuck[1]} * {stuck[2]}" if stuck[2] in visible else stuck[1]
                yield {line: _replaced(code, number[0], mended)}, 1.5
        for token in found:
            old = token[0]
            peers = [name for name in _nearest(old, visible) if _is_like(visible[name], visible.get(old))]
            for new in peers if old not in unknown else ():
                is_close = old.lower() == new.lower() or is_near(old, new)
                cost = (4.5 if is_close else 6.0 + 0.5 * math.log(len(peers))) - 3.0 / uses[new] ** 1.5
                yield {line: code[: token.start()] + new + code[token.end() :]}, cost
    for (old, new), cost in renames.items():
        yield _throughout(places, lambda code, old=old, new=new: _replaced(code, old, new)), cost
    # A digit for the letter that it looks like.
    for digit, letter in (("1", "l"), ("0", "o"), ("'1'", "'l'"), ("'0'", "'o'"), ("'0'", "'O'")):
        cost = 4.0 if len(digit) > 1 else 5.5 - 3.0 / max(uses[letter], 1)
        within = [place for place in places if len(digit) > 1 or letter in place[1]]
        whole = _throughout(within, lambda code, old=digit, new=letter: _replaced(code, old, new))
        yield whole, cost + 0.5
        for statement, _, _ in within:
            code = statement.code
            for token in tokens(code) if statement.line in whole else ():
                if token[0] == digit and statement.line:
                    yield {statement.line: code[: token.start()] + letter + code[token.end() :]}, cost


def expected_words(tests: Sequence[Case]) -> list[str]:
    words = Counter(word for _, expected in tests for word in expected.split() if re.search(r"[^\W\d]", word))
    return [word for word, _ in words.most_common(_MOST_WORDS)]


def other_literals(statements: Mapping[Line, Statement], expected: list[str]) -> Iterator[Edit]:
    """A printed word that no test expects, for one that is expected and nearly the same."""
    printing = {line: statement.code for line, statement in statements.items() if '"' in statement.code}
    written = dict.fromkeys(word for code in printing.values() for word in _words(code))
    missing = {word.lower().translate(_LOOKALIKES): word for word in expected if word not in written}

    def respelled(spell: Callable[[str], str]) -> dict[Line, str]:
        return {line: new for line, code in printing.items() if (new := _with_words(code, spell)) != code}

    nearest = {
        word: missing[close[0]]
        for word in written
        if word not in expected
        and (close := get_close_matches(word.lower().translate(_LOOKALIKES), missing, 1, 0.75))
        and not {'"', "\\"} & set(missing[close[0]])
    }
    # The tests may not show every word, and those that they do not show are likely to have the same case.
    for case in _CASES:
        if nearest and all(case(word) == right for word, right in nearest.items()):
            yield respelled(case), 0.0
    yield respelled(lambda word: nearest.get(word, word)), 0.3
    for wrong, right in nearest.items():
        yield respelled(lambda word, wrong=wrong, right=right: right if word == wrong else word), 1.0


def _words(code: str) -> list[str]:
    literals = (token[0][1:-1] for token in tokens(code) if token[0].startswith('"'))
    return [word for literal in literals for word in _WORD.findall(literal) if word]


def _with_words(code: str, spell: Callable[[str], str]) -> str:
    def literal(token: re.Match[str]) -> str:
        if not token[0].startswith('"'):
            return token[0]
        return '"' + _WORD.sub(lambda word: spell(word[1]) if word[1] else word[0], token[0][1:-1]) + '"'

    return TOKEN.sub(literal, code)


_Place = tuple[Statement, dict[str, Type], set[str]]  # with the names that it sees, and those that it lacks


def _scopes(statements: list[Statement], scope: Scope) -> Iterator[_Place]:
    """A name that no line declares is unknown wherever it stands, and can be meant from its first use on."""
    for statement in statements:
        inner = declare(statement.code, scope)
        own = [name for name in _OWN.findall(statement.code) if name not in KEYWORDS]
        used = {token[0] for token in _names(statement.code)} - library.NAMES - {*own}
        unknown = {name for name in used if inner.lookup(name) in (None, _IMPLICIT)}
        visible = {name: inner.lookup(name) or UNKNOWN for name in inner.names()[: 4 * _MOST_NAMES]}
        yield statement, dict.fromkeys(own, INT) | visible, unknown
        for name in sorted(unknown):
            scope.declare(name, _IMPLICIT)
        yield from _scopes(statement.body, inner)


@lru_cache(maxsize=4096)
def _names(code: str) -> list[re.Match[str]]:
    """The identifiers that are no keywords and no members."""
    return [
        token
        for token in tokens(code)
        if token[0].isidentifier()
        and token[0] not in KEYWORDS
        and not code.endswith((".", "->", "::"), 0, token.start())
    ]


def _nearest(name: str, visible: Mapping[str, Type]) -> list[str]:
    others = (other for other in visible if other not in (name, "main"))
    return sorted(others, key=lambda other: -_likeness(name, other))[:_MOST_NAMES]


@lru_cache(maxsize=4096)
def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()


def _slip(old: str, new: str) -> float | None:
    """The cost of taking an unknown name for a misspelling of a known one, if it may be one."""
    if is_near(old, new) or old.translate(_LOOKALIKES) == new.translate(_LOOKALIKES):
        return 1.0
    return 2.0 if _likeness(old, new) > 0.65 else None


def _is_like(one: Type, other: Type | None) -> bool:
    return other is not None and (one == other or (is_number(one) and is_number(other)))


def _replaced(code: str, old: str, new: str) -> str:
    def token(found: re.Match[str]) -> str:
        is_member = code.endswith((".", "->"), 0, found.start())
        return new if found[0] == old and not is_member else found[0]

    return TOKEN.sub(token, code)


def _throughout(places: list[_Place], change: Callable[[str], str]) -> dict[Line, str]:
    return {
        statement.line: new
        for statement, _, _ in places
        if statement.line and is_open(statement) and (new := change(statement.code)) != statement.code
    }

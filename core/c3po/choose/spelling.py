"""Edits for a slip of the pen: one name for another, and a literal as the tests spell it."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache, partial
from typing import NamedTuple

from c3po.build.testing import Case
from c3po.choose.declarations.words import is_near
from c3po.choose.trials import is_open
from c3po.cpp import library
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, TOKEN, lex, tokens
from c3po.cpp.types import INT, UNKNOWN, Type, is_number
from c3po.program import Line, Statement, walk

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


class _Place(NamedTuple):
    line: Line
    code: str
    visible: dict[str, Type]  # without constants that go unused, which are a habit and no clue
    unknown: set[str]


def other_names(statements: list[Statement]) -> Iterator[Edit]:
    """Each name for another that is visible. An unknown name is suspect, and so is one that goes unused."""
    uses = Counter(name for each in walk(statements) for name in {token[0] for token in _names(each.code)})
    places = list(_places(statements, Scope(), uses))
    # Where the writer seldom declares, a name without a declaration is suspect only if it stands once.
    if 3 * len({name for place in places for name in place.unknown}) > len(uses.keys() - library.NAMES) + 3:
        places = [each._replace(unknown={n for n in each.unknown if uses[n] == 1}) for each in places]
    yield from _for_unknown(places, uses)
    yield from _for_digits(places, uses)
    for place in places:
        yield from _for_known(place, uses)


def _for_unknown(places: list[_Place], uses: Counter[str]) -> Iterator[Edit]:
    renames: dict[tuple[str, str], float] = {}  # throughout, since the slip may be in the declaration
    for line, code, visible, unknown in places:
        for old in sorted(unknown):
            for new in _nearest(old, visible):
                is_part = old.startswith(new) or old.endswith(new)
                guess = 3.5 + 3 * (1 - _likeness(old, new)) - (uses[new] < 2) - 2 * is_part
                slip = _slip(old, new)
                yield {line: _replaced(code, old, new)}, slip or max(guess, SLIP)
                if slip:
                    rare, common = sorted([old, new], key=uses.__getitem__)
                    renames[rare, common], renames[common, rare] = slip - 0.3, slip + 0.3
                elif uses[new] < 2 and new not in lex(code):
                    renames[new, old] = SLIP
    for (old, new), cost in renames.items():
        yield _throughout(places, old, new), cost


def _for_known(place: _Place, uses: Counter[str]) -> Iterator[Edit]:
    line, code, visible, unknown = place
    own = _OWN.findall(code)
    for token in _names(code):
        old = token[0]
        is_defined_here = old in own and not code.endswith("[", 0, token.start())
        if old in visible and old not in unknown and not is_defined_here:
            peers = [name for name in _nearest(old, visible) if _is_like(visible[name], visible[old])]
            for new in peers:
                cost = 4.5 if is_near(old, new) else 6.0 + 0.5 * math.log(len(peers))
                changed = _spliced(token, new)
                if not re.search(rf"(?<![\w.]){new} (?:>>|[<>=!]=?|-) {new}\b(?![.\[])", changed):
                    yield {line: changed}, max(cost - 3.0 / max(uses[new], 1) ** 1.5, SLIP)


def _for_digits(places: list[_Place], uses: Counter[str]) -> Iterator[Edit]:
    """A digit for the letter that it looks like, and a number that a word is stuck to."""
    for digit, letter in (("1", "l"), ("0", "o"), ("'1'", "'l'"), ("'0'", "'o'"), ("'0'", "'O'")):
        cost = 4.0 if len(digit) > 1 else 5.5 - 3.0 / max(uses[letter], 1)
        within = [place for place in places if len(digit) > 1 or letter in place.visible]
        yield _throughout(within, digit, letter), cost + 0.5
        for line, code, _, _ in within:
            yield from (
                ({line: _spliced(token, letter)}, cost) for token in tokens(code) if token[0] == digit
            )
    for line, code, visible, _ in places:
        for token in tokens(code):
            if stuck := _STUCK.fullmatch(token[0]):
                yield (
                    {line: _spliced(token, f"{stuck[1]} * {stuck[2]}" if stuck[2] in visible else stuck[1])},
                    1.5,
                )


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
    yield respelled(partial(_looked_up, nearest)), 0.3
    for wrong, right in nearest.items():
        yield respelled(partial(_looked_up, {wrong: right})), 1.0


def _looked_up(spellings: Mapping[str, str], word: str) -> str:
    return spellings.get(word, word)


def _words(code: str) -> list[str]:
    literals = (token[0][1:-1] for token in tokens(code) if token[0].startswith('"'))
    return [word for literal in literals for word in _WORD.findall(literal) if word]


def _with_words(code: str, spell: Callable[[str], str]) -> str:
    def literal(token: re.Match[str]) -> str:
        if not token[0].startswith('"'):
            return token[0]
        return '"' + _WORD.sub(lambda word: spell(word[1]) if word[1] else word[0], token[0][1:-1]) + '"'

    return TOKEN.sub(literal, code)


def _places(statements: list[Statement], scope: Scope, uses: Counter[str]) -> Iterator[_Place]:
    """A name that no line declares is unknown wherever it stands, and can be meant from its first use on."""
    for statement in statements:
        inner = declare(statement.code, scope)
        own = [name for name in _OWN.findall(statement.code) if name not in KEYWORDS]
        used = {token[0] for token in _names(statement.code)} - library.NAMES - {*own}
        unknown = {name for name in used if inner.lookup(name) in (None, _IMPLICIT)}
        if statement.line and is_open(statement):
            names = [
                name
                for name in inner.names()[: 4 * _MOST_NAMES]
                if uses[name] > 1 or not inner.is_const(name)
            ]
            visible = dict.fromkeys(own, INT) | {name: inner.lookup(name) or UNKNOWN for name in names}
            yield _Place(statement.line, statement.code, visible, unknown)
        for name in sorted(unknown):
            scope.declare(name, _IMPLICIT)
        yield from _places(statement.body, inner, uses)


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
    least = 0.65 if old.startswith(new) or new.startswith(old) else 0.85
    return 2.0 if _likeness(old, new) > least else None


def _is_like(one: Type, other: Type) -> bool:
    return one == other or (is_number(one) and is_number(other))


def _replaced(code: str, old: str, new: str) -> str:
    def token(found: re.Match[str]) -> str:
        is_member = code.endswith((".", "->"), 0, found.start())
        return new if found[0] == old and not is_member else found[0]

    return TOKEN.sub(token, code)


def _spliced(token: re.Match[str], new: str) -> str:
    return token.string[: token.start()] + new + token.string[token.end() :]


def _throughout(places: list[_Place], old: str, new: str) -> dict[Line, str]:
    return {each.line: code for each in places if (code := _replaced(each.code, old, new)) != each.code}

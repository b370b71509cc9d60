"""What a word may have been meant as, where it makes no sense as it stands."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from c3po.choose.declarations.words import is_near
from c3po.choose.ranking import Ranked
from c3po.cpp.scope import Scope
from c3po.generate.vocabulary import Query
from c3po.read.text import LITERAL

_SHORTEST_WORD = 2
_SLIP = 1.5  # what it costs to assume one
_UNREAD = 3.0


def lost_words(query: Query, ranked: Sequence[Ranked]) -> list[str]:
    """The words outside the scope that the best reading leaves out, does not know or finds fault with."""
    if not ranked:
        return []
    best = ranked[0]
    faulted = {word for fault in best.candidate.faults for word in re.findall(r"'(\w+)'", fault)}
    lost = {*best.unread, *best.candidate.dropped, *faulted}
    words = (token for token in query.tokens if token.shape.startswith("word") and not token.match)
    return list(dict.fromkeys(token.raw for token in words if token.raw in lost))


def is_better(reading: Ranked, ranked: Sequence[Ranked]) -> bool:
    is_sound = not (reading.candidate.faults or reading.candidate.dropped)
    return is_sound and reading.candidate.score - _SLIP > ranked[0].candidate.score - _UNREAD * len(
        ranked[0].unread
    )


def noted(reading: Ranked, word: str, meant: str) -> Ranked:
    """A guess at a spelling is never sure."""
    return replace(reading, guess=f"'{word}' is taken for '{meant}'")


def mended(word: str, scope: Scope, known: Container[str]) -> str | None:
    """The one name in scope that it nearly spells, or the name and the `known` word that ran together."""
    near = [name for name in scope.names() if is_near(name, word)]
    if near:
        return near[0] if len(near) == 1 else None

    def is_part(part: str) -> bool:
        return bool(scope.lookup(part)) or (len(part) >= _SHORTEST_WORD and part in known)

    halves = ((word[:at], word[at:]) for at in range(1, len(word)))
    splits = [
        f"{a} {b}" for a, b in halves if is_part(a) and is_part(b) and (scope.lookup(a) or scope.lookup(b))
    ]
    return splits[0] if len(splits) == 1 else None


def with_word(line: str, word: str, meant: str) -> str:
    """Literals stay as they are."""
    pattern = rf"{LITERAL.pattern} | (?P<word> (?<![\w.]) {re.escape(word)} (?!\w) )"
    return re.sub(pattern, lambda found: meant if found["word"] else found[0], line, flags=re.VERBOSE)

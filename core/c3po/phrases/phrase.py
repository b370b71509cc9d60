"""A taught phrase, and the index that finds the few phrases that a line may hold."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from c3po.read.text import LITERAL

Kind = Literal["statement", "expression", "head"]
Place = tuple[int, int, str]  # where a name or a slot starts and ends in C++, and which it is

_PIECE = re.compile(
    rf"f?(?:{LITERAL.pattern}) | \d[\w']*(?:\.\d\w*)? | \w+(?:'t\b)? | 's\b | -> | [-+*/<>=!&|:]=? | \S",
    re.VERBOSE,
)


def pieces(text: str) -> list[re.Match[str]]:
    """A line's words, literals and symbols. "The" and the closing punctuation tell no two lines apart."""
    found = [piece for piece in _PIECE.finditer(text) if piece[0].lower() != "the"]
    return found[:-1] if found and found[-1][0] in (".", ";", ":") else found


def spelling(piece: re.Match[str]) -> str:
    """Case matters only inside a literal."""
    return piece[0] if piece[0][-1] in "\"'" else piece[0].lower()


@dataclass(frozen=True)
class Slot:
    name: str


@dataclass(frozen=True)
class Phrase:
    pattern: str  # the pseudocode, with braces round its slots
    code: str  # as it was taught
    pseudocode: str  # without the braces
    parts: tuple[str | Slot, ...]
    kind: Kind
    line: str  # the code on one line; an expression has a semicolon here
    places: tuple[Place, ...]  # of the slots and of the locals in `line`
    locals: tuple[str, ...]  # the names that the code declares for itself
    names: tuple[str, ...]  # those that it takes from the project

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(part for part in self.parts if isinstance(part, str))

    @property
    def slots(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.name for part in self.parts if isinstance(part, Slot)))

    @property
    def shape(self) -> tuple[str | int, ...]:
        """Phrases of one shape match the same lines."""
        return tuple(self.slots.index(part.name) if isinstance(part, Slot) else part for part in self.parts)


class Phrasebook:
    """Each phrase is filed under its rarest word."""

    def __init__(self, phrases: Iterable[Phrase] = ()) -> None:
        self._phrases = tuple(phrases)
        counts = Counter(word for phrase in self._phrases for word in phrase.words)
        self._index: dict[str, list[Phrase]] = {}
        for phrase in self._phrases:
            self._index.setdefault(min(sorted(phrase.words), key=counts.__getitem__), []).append(phrase)

    def __iter__(self) -> Iterator[Phrase]:
        return iter(self._phrases)

    def __len__(self) -> int:
        return len(self._phrases)

    def among(self, words: Iterable[str]) -> list[Phrase]:
        """The phrases that have no word but these."""
        present = dict.fromkeys(words).keys()
        return [each for word in present for each in self._index.get(word, ()) if present >= each.words]

"""Finds where a line holds a phrase: all of its words, in order, with a value in each slot."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from c3po.cpp.scope import Scope
from c3po.phrases.phrase import Phrase, Phrasebook, Slot, pieces, spelling
from c3po.phrases.values import is_value
from c3po.phrases.words import WORDS

_LONGEST_LINE = 250  # words and symbols
_LONGEST_VALUE = 32
_JOINS = frozenset({".", "->", "'s"})


@dataclass(frozen=True)
class Match:
    phrase: Phrase
    values: dict[str, str]  # by slot, as written
    before: str  # the rest of the line
    after: str
    is_open: bool  # arithmetic follows the last slot's value, and could be meant as part of it

    @property
    def is_whole(self) -> bool:
        return not (self.before or self.after)

    @property
    def rank(self) -> tuple[bool, int, int, int]:
        """The whole line, then the most words. A slot reaches as far as it can, but for an argument's."""
        words = sum(isinstance(part, str) for part in self.phrase.parts)
        if self.is_open:
            return True, words, -len(self.before), len(self.after)
        return self.is_whole and not _is_function(self.phrase), words, -len(self.before), -len(self.after)


def matches(text: str, scope: Scope, phrases: Phrasebook) -> list[Match]:
    """The best first."""
    line = _Line(text, scope, phrases)
    found = [match for phrase in line.phrases for match in line.find(phrase)]
    return sorted(found, key=lambda match: match.rank, reverse=True)


def _is_function(phrase: Phrase) -> bool:
    """Like "the size of xs", such a phrase binds tighter than the arithmetic after it."""
    first, last = phrase.parts[0], phrase.parts[-1]
    return phrase.kind == "expression" and isinstance(first, str) and isinstance(last, Slot)


class _Line:
    def __init__(self, text: str, scope: Scope, phrases: Phrasebook) -> None:
        self.text, self.scope = text, scope
        self.pieces = pieces(text)
        self.words = [*map(spelling, self.pieces)] if len(self.pieces) <= _LONGEST_LINE else []
        self.phrases = phrases.among(self.words)
        # An expression may fill the slot of another phrase, and then stands between that one's words.
        pairs = [pair for phrase in self.phrases for pair in pairwise(phrase.parts)]
        self.before = WORDS["before"] | {word for word, slot in pairs if isinstance(slot, Slot)}
        self.after = WORDS["after"] | {word for slot, word in pairs if isinstance(slot, Slot)}

    def find(self, phrase: Phrase) -> Iterator[Match]:
        @cache
        def holds_value(start: int, end: int, is_edge: bool) -> bool:
            conditions = not (is_edge and phrase.kind == "expression")
            return is_value(self._between(start, end), self.scope, conditions=conditions)

        def fits(index: int, at: int, values: dict[str, str]) -> Iterator[tuple[int, dict[str, str]]]:
            if index == len(phrase.parts):
                yield at, values
            elif isinstance(part := phrase.parts[index], str):
                if self._word(at) == part:
                    yield from fits(index + 1, at + 1, values)
            else:
                is_last = index + 1 == len(phrase.parts)
                following = None if is_last else phrase.parts[index + 1]
                for end in range(at + 1, min(at + _LONGEST_VALUE, len(self.words)) + 1):
                    if isinstance(following, str) and self._word(end) != following:
                        continue
                    if is_last and not self._may_end(phrase, end):
                        continue
                    value = self._between(at, end)
                    is_same = values.get(part.name, value).replace(" ", "") == value.replace(" ", "")
                    if is_same and holds_value(at, end, is_last or index == 0):
                        yield from fits(index + 1, end, values | {part.name: value})

        for start in range(len(self.words)):
            for end, values in fits(0, start, {}) if self._may_start(phrase, start) else ():
                if self._may_end(phrase, end):
                    after = self._between(end, len(self.words))
                    is_arithmetic = self._word(end) in (*"+-*/%", *WORDS["operators"])
                    yield Match(
                        phrase,
                        values,
                        self._between(0, start),
                        "" if phrase.kind == "head" and after.lower() in ("do", "then") else after,
                        is_arithmetic and _is_function(phrase),
                    )
                    if _is_function(phrase):
                        break

    def _word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def _between(self, start: int, end: int) -> str:
        return self.text[self.pieces[start].start() : self.pieces[end - 1].end()] if start < end else ""

    def _may_start(self, phrase: Phrase, at: int) -> bool:
        word = self._word(at - 1)
        if not word or phrase.kind == "head":
            return not word
        if phrase.kind == "expression":
            is_link = word == "of" and isinstance(phrase.parts[0], str)
            return is_link or word in self.before or _is_sign(word, ")]")
        # A condition may run straight into its statement: "if n > 0 retire x from book".
        ends_value = word[-1] in ")]\"'" or word[0].isdigit() or self.scope.lookup(self.pieces[at - 1][0])
        return word in WORDS["openers"] or (bool(ends_value) and self.words[0] in ("if", "else", "while"))

    def _may_end(self, phrase: Phrase, at: int) -> bool:
        word = self._word(at)
        if not word:
            return True
        if phrase.kind == "head":
            return word in (",", ":", "do", "then")
        if phrase.kind == "expression":
            return word in self.after or _is_sign(word, "([")
        if word in (",", "and", "for"):  # "... from book and ledger" is a list, and no second statement
            rest = self._between(at + 1, len(self.words))
            is_command = rest.lower() in WORDS["commands"] or rest.endswith((")", "++", "--"))
            return is_command or not is_value(rest, self.scope, conditions=False)
        return word in WORDS["closers"] or (word.isdecimal() and self._word(at + 1) == "times")


def _is_sign(word: str, but: str) -> bool:
    return not (word[0].isalnum() or word[0] in "_\"'" or word in _JOINS or word in but)

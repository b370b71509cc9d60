"""A C++ file cut after each top-level definition, so that an edit costs the reading of one part alone."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from c3po.cpp.outline import outline
from c3po.read.text import with_line_feeds

_CUT = re.compile(r"\n\};?[ \t]*(?://[^\n\\]*)?\n(?!\s*(?:[;,).{]|else\b|catch\b))")
_NAMESPACE = re.compile(r'(?:\bnamespace(?: [\w:]+)*|extern "C") \{$')
_RAW_STRINGS = frozenset({"R", "LR", "uR", "UR", "u8R"})  # tokens of their own only if the string is cut off


class Piece:
    """Whole lines, read inside the `namespaces` that are open above them."""

    def __init__(self, text: str, namespaces: tuple[str, ...]) -> None:
        self.text = text
        self.breaks = text.count("\n")
        self.shift = int(bool(namespaces))  # the line of the outline at which the text starts
        self.outline = outline(" ".join(namespaces) + "\n" * self.shift + text + "\n}" * len(namespaces))
        self.left_open = self._left_open(len(self.outline.words) - len(namespaces))
        self._facts: dict[Callable[[str], Any], Any] = {}

    def fact[Fact](self, function: Callable[[str], Fact]) -> Fact:
        """`function` of the text, worked out once."""
        if function not in self._facts:
            self._facts[function] = function(self.text)
        found: Fact = self._facts[function]
        return found

    def _left_open(self, end: int) -> tuple[str, ...] | None:
        """The namespaces that are open below it; None if it ends inside anything else."""
        words = self.outline.words
        is_in_code = end > 0 and self.outline.lines[end - 1] == self.shift + self.breaks - 1
        if not is_in_code or ('R"' in self.text and not _RAW_STRINGS.isdisjoint(words)):
            return None
        braces = sorted(at for at, closer in self.outline.closers.items() if closer >= end > at)
        heads = [_NAMESPACE.search(" ".join(words[max(at - 12, 0) : at + 1])) for at in braces]
        return tuple(head[0] for head in heads if head) if all(heads) else None


class Sections(NamedTuple):
    pieces: tuple[Piece, ...]
    starts: list[int]  # the first line of each
    tried: list[Piece]  # those that ended in the wrong place, kept so that they are not read again

    def at(self, line: int) -> tuple[int, int]:
        """The number of the piece that holds a line, and that line's number in the piece's outline."""
        number = bisect_right(self.starts, line) - 1
        return number, line - self.starts[number] + self.pieces[number].shift

    def union(self, function: Callable[[str], frozenset[str]]) -> frozenset[str]:
        return frozenset[str]().union(*[piece.fact(function) for piece in self.pieces])


_pieces: WeakValueDictionary[tuple[str, tuple[str, ...]], Piece] = WeakValueDictionary()


@lru_cache(maxsize=8)
def sections(source: str) -> Sections:
    """A piece is shared with the last few texts that had it."""
    text = with_line_feeds(source.removeprefix("\ufeff"))
    pieces, starts, tried = list[Piece](), [0], list[Piece]()
    namespaces: tuple[str, ...] = ()
    start = onward = 0
    while True:
        cut = _CUT.search(text, onward)
        end = cut.end() if cut else len(text)
        key = text[start:end], namespaces
        piece = _pieces.get(key) or _pieces.setdefault(key, Piece(*key))
        if not cut:
            return Sections((*pieces, piece), starts, tried)
        if piece.left_open is None:
            tried.append(piece)
            onward = end - 1 + (end - start) // 2  # the steps grow, so that all tries together stay linear
        else:
            pieces.append(piece)
            starts.append(starts[-1] + piece.breaks)
            start, onward, namespaces = end, end - 1, piece.left_open

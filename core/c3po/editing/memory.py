"""Which code in an open document C3PO wrote under a comment. The file itself holds no marker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, count
from operator import ne

from c3po.editing.document import Document, Earlier, Edit, apply_to_lines

_OUTCOMES = 64  # enough for the offers of several requests, and for some steps of undo


class Memory:
    """An editor does not say which offer it applied, so an offer is known by the text that it leads to."""

    def __init__(self) -> None:
        self.earlier: tuple[Earlier, ...] = ()
        self._document = Document("")
        self._outcomes: dict[int, tuple[Earlier, ...]] = {}  # by the fingerprint of a text, oldest first

    def expect(self, document: Document, edits: Sequence[Edit], written: Sequence[Earlier]) -> None:
        """Note an offer. Its places, like those of its edits, are in `document`."""
        if not written and not document.earlier:
            return
        replaced = {line for each in written for line in each.comments}
        kept = [each for each in document.earlier if each.comments[0] not in replaced]
        after = tuple(_after(document, edits, each) for each in [*kept, *written])
        self._keep(document.lines, document.earlier)  # to which an undo returns
        self._keep(apply_to_lines(document.lines, edits), after)

    def follow(self, document: Document) -> None:
        """Take in the next version of the document."""
        before, self._document = self._document, document
        if self._outcomes:
            known = self._outcomes.get(_fingerprint(document.lines))
            moved = _moved(self.earlier, before.lines, document.lines)
            self.earlier = tuple(moved if known is None else known)

    def _keep(self, lines: list[str], earlier: tuple[Earlier, ...]) -> None:
        key = _fingerprint(lines)
        self._outcomes.pop(key, None)
        self._outcomes[key] = earlier
        if len(self._outcomes) > _OUTCOMES:
            del self._outcomes[next(iter(self._outcomes))]


def _fingerprint(lines: list[str]) -> int:
    return hash(tuple(lines))  # of the lines, as an editor may change the line ends of what it inserts


def _after(document: Document, edits: Sequence[Edit], earlier: Earlier) -> Earlier:
    start = document.start(earlier.comments.start)
    shift = sum(edit.growth for edit in edits if edit.end <= start)
    return replace(earlier, comments=range(earlier.comments.start + shift, earlier.comments.stop + shift))


def _moved(translations: Iterable[Earlier], old: list[str], new: list[str]) -> Iterator[Earlier]:
    """The translations whose place is still certain after a change."""
    start = _common(old, new)
    stop = len(old) - _common(old[start:][::-1], new[start:][::-1])
    growth = len(new) - len(old)
    for each in translations:
        first, code = each.comments.start, each.comments.stop
        if stop <= first:
            yield replace(each, comments=range(first + growth, code + growth))
        elif first <= start and stop <= code and first < code + growth:  # the comments changed
            yield replace(each, comments=range(first, code + growth))
        elif start >= code:  # whether the code is still as it was written is seen when it is needed
            yield each


def _common(one: list[str], other: list[str]) -> int:
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))

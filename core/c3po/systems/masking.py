"""The paper's Copy and Combine phases: a decision tree masks tokens, and the masks are filled in again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from c3po.copy.tagger import Node, leaf_share

MASK = "[CPY]"
NUMBERED = [f"[CPY{number}]" for number in range(1, 33)]
_EDGE, _UNKNOWN = -2, -1


@dataclass
class Masking:
    is_numbered: bool  # else each mask takes the next copied token
    words: Mapping[str, int]  # by frequency
    nodes: Sequence[Node] = ()

    def features(self, tokens: Sequence[str]) -> list[tuple[int, ...]]:
        """Each token with two on either side, its length and its kinds of character."""
        numbers = [_EDGE, _EDGE, *(self.words.get(token, _UNKNOWN) for token in tokens), _EDGE, _EDGE]
        return [
            (
                *numbers[at : at + 5],
                len(token),
                token.isnumeric(),
                token.isalpha(),
                token.isalnum(),
                not any(map(str.isalnum, token)),
            )
            for at, token in enumerate(tokens)
        ]

    def tags(self, tokens: Sequence[str]) -> list[bool]:
        return [leaf_share(self.nodes, row) > 0.5 for row in self.features(tokens)]

    def mask(self, tokens: list[str], code: list[str] | None) -> tuple[list[str], list[str]]:
        """The masked line and its copies. With `code`, the true tags stand in for the tree's."""
        tags = self.tags(tokens) if code is None else labels(tokens, code)
        copies = [token for token, is_copied in zip(tokens, tags, strict=True) if is_copied]
        copies = list(dict.fromkeys(copies)) if self.is_numbered else copies
        masked = zip(self.mask_code(tokens, copies), tokens, tags, strict=True)
        return [mask if is_copied else token for mask, token, is_copied in masked], copies

    def mask_code(self, code: list[str], copies: list[str]) -> list[str]:
        masks = dict(zip(copies, NUMBERED, strict=False)) if self.is_numbered else dict.fromkeys(copies, MASK)
        return [masks.get(token, token) for token in code]

    def combine(self, outputs: list[str], copies: list[str]) -> list[str]:
        """A mask that has no token left is dropped."""
        numbered, rest = dict.fromkeys(NUMBERED, "") | dict(zip(NUMBERED, copies, strict=False)), iter(copies)
        filled = (next(rest, "") if each == MASK else numbered.get(each, each) for each in outputs)
        return list(filter(None, filled))


def labels(tokens: Sequence[str], code: Sequence[str]) -> list[bool]:
    return [token in code for token in tokens]

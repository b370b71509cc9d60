"""The decision tree that tags the names and literals to copy. Serving walks it without scikit-learn."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from c3po.read.tokens import Token

PLAIN, EXPECTED, MASKED = range(3)  # a masked token is expected too, and the generator does not see its word
_MATCHES = ("", "member", "loose", "exact")
_OPERATORS = frozenset("+-*/%")
_EDGE = (-1.0, -1.0, -1.0, -1.0)
# These steer a translation ("from 0", "add 1", a space between) as often as they are copied.
_MEANINGFUL = frozenset({"0", "1", "2", '""', '" "', "' '", '"\\n"', "'\\n'"})


Node = tuple[int, float, int, int, float]  # feature, threshold, left, right, share copied


def leaf_share(nodes: Sequence[Node], row: Sequence[float]) -> float:
    feature, threshold, left, right, share = nodes[0]
    while left >= 0:
        feature, threshold, left, right, share = nodes[left if row[feature] <= threshold else right]
    return share


def is_taggable(token: Token) -> bool:
    return token.shape != "symbol" and token.text not in _MEANINGFUL


def as_names(tokens: Sequence[Token]) -> Iterator[tuple[int, str]]:
    """The words outside the scope that stand where a name would: called, or as a last operand."""
    for at, token in enumerate(tokens):
        after = tokens[at + 1] if at + 1 < len(tokens) else None
        if not token.shape.startswith("word") or token.match:
            continue
        if after and after.raw == "(" and not after.spaced:
            yield at, token.raw.lower() + "("
        elif at and tokens[at - 1].raw in _OPERATORS and token.spaced and (not after or after.raw in ";)"):
            yield at, "+" + token.raw.lower()


@dataclass
class Tagger:
    words: Mapping[
        str, tuple[float, float]
    ]  # how often a word is itself copied, and how often the next one is
    shapes: Mapping[str, float]  # how often a shape is copied
    nodes: Sequence[Node] = ()
    worded: Collection[str] = ()  # those of `as_names` that are known to be words: `print(`, `+one`

    def features(self, tokens: Sequence[Token]) -> list[tuple[float, ...]]:
        """For each token: its length, and its own and its four neighbours' word, shape and place in scope."""
        own = [
            (
                *self.words.get(token.raw.lower(), (2.0, 2.0)),
                self.shapes.get(token.shape, 1.0),
                _MATCHES.index(token.match),
            )
            for token in tokens
        ]
        padded = [_EDGE, _EDGE, *own, _EDGE, _EDGE]
        return [
            (len(token.raw), *padded[at], *padded[at + 1], *padded[at + 2], *padded[at + 3], *padded[at + 4])
            for at, token in enumerate(tokens)
        ]

    def chances(self, tokens: Sequence[Token]) -> list[float]:
        """The probability that each token is copied."""
        rows = zip(tokens, self.features(tokens), strict=True)
        return [leaf_share(self.nodes, row) if is_taggable(token) else 0.0 for token, row in rows]

    def owed(self, tokens: Sequence[Token], chances: Sequence[float]) -> tuple[float, ...]:
        """The chances that the code must hold each token. A familiar word may be a name, as in `nope(3)`."""
        names = {at for at, use in as_names(tokens) if self.worded and use not in self.worded}
        return tuple(1.0 if at in names else chance for at, chance in enumerate(chances))


def tag(chance: float) -> int:
    """A word is hidden only where the tree is sure, so that the generator can overrule a wrong tag."""
    return MASKED if chance > 0.97 else EXPECTED if chance > 0.5 else PLAIN

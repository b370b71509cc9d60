"""Numbers for what the network reads and writes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c3po.copy.tagger import MASKED
from c3po.program import Convention, Role
from c3po.read.surroundings import Cues
from c3po.read.tokens import Token

PAD, END, COPY = range(3)  # outputs; PAD also starts the output
UNKNOWN_WORD, MASK = "<unknown>", "<copy>"
FIRST_INPUTS = ("<pad>", UNKNOWN_WORD, MASK)
FIRST_OUTPUTS = ("<pad>", "<end>", "<copy>")
JOINT = "\t"  # between the tokens of an output that stands for several, such as `.size()`
_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("ly", ""),
    ("ies", "y"),
)


class Prompt(NamedTuple):
    """A line for the generators that read plain text, and the code around it for those that look at that."""

    text: str = ""
    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()


class Query(NamedTuple):
    """All that the model knows of a line."""

    tokens: tuple[Token, ...]
    role: Role
    convention: Convention
    cues: Cues = ()  # from the program around it
    prompt: Prompt = Prompt()


class Source(NamedTuple):
    """A query in numbers. Position 0 stands for the whole line, and each token follows."""

    features: list[list[int]]  # per position: inputs whose embeddings are summed
    copies: list[int]  # per position: the output that a copy of it writes
    extras: list[str]  # the outputs beyond the vocabulary


@dataclass
class Vocabulary:
    inputs: list[str]  # words, and features written as "<name value>"
    outputs: list[str]
    capacity: int  # the first output that stands for an extra
    input_ids: dict[str, int] = field(init=False)
    output_ids: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        self.input_ids = {name: number for number, name in enumerate(self.inputs)}
        self.output_ids = {name: number for number, name in enumerate(self.outputs)}
        words = [word for word in reversed(self.inputs) if word.isalpha() and len(word) > 3]
        self._near = {near: word for word in words for near in (*_deletions(word), word)}

    def word(self, token: Token) -> str:
        """The known word for a token: itself, its stem, or the commonest that it could be a typo of."""
        word = token.raw.lower()
        if word in self.input_ids:
            return word
        if token.match or len(word) < 4 or not word.isalpha():
            return UNKNOWN_WORD
        stems = (word.removesuffix(end) + stem for end, stem in _ENDINGS if word.endswith(end))
        stem = next((stem for stem in stems if len(stem) > 2 and stem in self.input_ids), None)
        nears = (word, *_deletions(word)) if len(word) > 4 else (word,)
        return stem or next((self._near[near] for near in nears if near in self._near), UNKNOWN_WORD)

    def encode(self, query: Query, tags: Sequence[int]) -> Source:
        ids = self.input_ids
        features = [[ids.get(name, 0) for name in line_features(query)]]
        copies = [PAD]
        extras: dict[str, int] = {}
        for token, tag in zip(query.tokens, tags, strict=True):
            word = MASK if tag == MASKED else self.word(token)
            is_guess = word[0] != "<" and word != token.raw.lower()
            features.append([ids[word], *(ids.get(name, 0) for name in token_features(token, tag, is_guess))])
            known = self.output_ids.get(token.text)
            copies.append(known or extras.setdefault(token.text, self.capacity + len(extras)))
        return Source(features, copies, list(extras))

    def decode(self, outputs: Sequence[int], source: Source) -> list[str]:
        names = (self.outputs[n] if n < self.capacity else source.extras[n - self.capacity] for n in outputs)
        return [
            part
            for name, n in zip(names, outputs, strict=True)
            for part in (name.split(JOINT) if n < self.capacity else [name])
        ]


def pad_sources(sources: Sequence[Source]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    length = max(len(source.copies) for source in sources)
    blank = [0] * len(sources[0].features[0])
    features = [source.features + [blank] * (length - len(source.copies)) for source in sources]
    copies = [source.copies + [PAD] * (length - len(source.copies)) for source in sources]
    return np.array(features, np.int64), np.array(copies, np.int64)


def line_features(query: Query) -> list[str]:
    return [f"<role {query.role}>", f"<convention {query.convention}>", *(query.cues or ["<pad>"] * 4)]


def token_features(token: Token, tag: int, is_guess: bool) -> list[str]:
    outer, inner, third = token.kinds
    return [
        f"<shape {token.shape}{' spaced' * token.spaced}>",
        f"<tag {tag} {token.match}{' guessed' * is_guess}>",
        f"<type {outer}>",
        f"<inner {inner}>",
        f"<third {third}>",
    ]


def _deletions(word: str) -> list[str]:
    return [word[:at] + word[at + 1 :] for at in range(len(word))]

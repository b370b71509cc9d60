"""Turns the stream of examples into padded batches of similar length."""

import random
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from c3po.copy.tagger import EXPECTED, MASKED, PLAIN, Tagger, is_taggable, tag
from c3po.generate.config import Config
from c3po.generate.vocabulary import JOINT, PAD, Source, Vocabulary, pad_sources
from c3po.training.pair import Example
from c3po.training.targets import numbered, outputs_of

_POSITIONS = 1100  # source and output positions in a batch: small enough to stay in the processor's cache
_GPU_POSITIONS = 14_000  # a GPU takes no longer over these than over a few
_WRONG_TAGS = 0.02


class Batch(NamedTuple):
    features: NDArray[np.int64]  # B S 6
    copies: NDArray[np.int64]  # B S
    outputs: NDArray[np.int64]  # B T+1, starting with PAD


class Batcher:
    def __init__(self, vocabulary: Vocabulary, tagger: Tagger, config: Config, is_cpu: bool = True) -> None:
        self.vocabulary, self.tagger, self.config = vocabulary, tagger, config
        self._positions = _POSITIONS if is_cpu else _GPU_POSITIONS
        self._slack = 8 if is_cpu else config.max_output  # the padding that is worth a batch of its own
        merged = [output.split(JOINT) for output in vocabulary.outputs]
        self._starts = {JOINT.join(parts[:end]) for parts in merged for end in range(1, len(parts))}

    def batches(self, examples: Iterable[Example], count: int, rng: random.Random | None) -> list[Batch]:
        """Batches of the first `count` examples. With `rng`, they are shuffled and some tags are spoilt."""
        encoded = [pair for example in islice(examples, count) if (pair := self._encode(example, rng))]
        encoded.sort(key=lambda pair: (len(pair[0].copies) // 2, len(pair[1])))
        groups: list[list[tuple[Source, list[int]]]] = [[]]
        longest = 0
        for source, outputs in encoded:
            positions = (len(groups[-1]) + 1) * (len(source.copies) + max(longest, len(outputs)))
            if positions > self._positions or len(outputs) < longest - self._slack:
                groups.append([])
                longest = 0
            groups[-1].append((source, outputs))
            longest = max(longest, len(outputs))
        if rng:
            rng.shuffle(groups)
        return [_padded(group) for group in groups if group]

    def _encode(self, example: Example, rng: random.Random | None) -> tuple[Source, list[int]] | None:
        tokens = example.query.tokens
        outputs = outputs_of(example)
        if not outputs or len(tokens) > self.config.max_source:
            return None
        tags = [tag(chance) for chance in self.tagger.chances(tokens)]
        if rng:
            for at, token in enumerate(tokens):
                if is_taggable(token) and rng.random() < _WRONG_TAGS:
                    tags[at] = rng.choice([PLAIN, EXPECTED]) if tags[at] == MASKED else EXPECTED - tags[at]
        source = self.vocabulary.encode(example.query, tags)
        numbers = numbered(outputs, source, self.vocabulary, self._starts)
        return (source, numbers) if numbers and len(numbers) <= self.config.max_output else None


def _padded(group: list[tuple[Source, list[int]]]) -> Batch:
    features, copies = pad_sources([source for source, _ in group])
    length = max(len(outputs) for _, outputs in group)
    outputs = np.array([[PAD, *numbers] + [PAD] * (length - len(numbers)) for _, numbers in group])
    return Batch(features, copies, outputs)

"""How well a model's decision tree finds the tokens to copy."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from c3po.copy.tagger import tag
from c3po.generate.generator import Generator
from c3po.generate.pointer import PointerGenerator
from c3po.read.text import clean
from c3po.systems.masking import labels
from c3po.systems.text import TextGenerator, split
from c3po.training.lexicon import copied
from c3po.training.pair import Pair


class Tagging(NamedTuple):
    right: int
    tagged: int
    copied: int


def score_tagger(generator: Generator, pairs: Iterable[Pair]) -> Tagging | None:
    """Each tree is judged by the label that it was fitted on. None for a model without one."""
    tags = [each for pair in pairs for each in _tags(generator, pair)]
    if not tags:
        return None
    return Tagging(sum(map(all, tags)), sum(ours for ours, _ in tags), sum(wanted for _, wanted in tags))


def _tags(generator: Generator, pair: Pair) -> Iterator[tuple[bool, bool]]:
    if isinstance(generator, PointerGenerator):
        example = pair.example()
        chances = generator.model.tagger.chances(example.query.tokens)
        yield from zip((bool(tag(chance)) for chance in chances), copied(example), strict=True)
    elif isinstance(generator, TextGenerator) and generator.masking:
        tokens = split(clean(pair.text))
        yield from zip(generator.masking.tags(tokens), labels(tokens, split(pair.code)), strict=True)

"""The mix of examples that the model trains on."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from pathlib import Path

from c3po import spoc
from c3po.training.blur import blur
from c3po.training.human import detached_pairs, loose_pairs, program_examples
from c3po.training.noise import roughen
from c3po.training.pair import Example, Pair
from c3po.training.recombine import Recombiner
from c3po.training.synthetic.generator import Generator
from c3po.training.synthetic.grammar import load_grammar
from c3po.training.synthetic.sketches import sketches
from c3po.training.synthetic.written import written_pairs
from c3po.training.targets import outputs_of

_SHARES = {"human": 12, "sketched": 9, "recombined": 17, "generated": 42, "written": 20}
_SPLICED_SHARE = 0.3  # where SPoC is all that there is
_FULL_SHARE = 12_000  # lines; a smaller set is drawn less often, or it would be learnt by heart


class Lines:
    """A fixed set. Lines of one pattern share the square root of their count, or "read n" would swamp it."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        counts = Counter[Example]()
        self.pairs: dict[tuple[str, ...], Pair] = {}  # one of each pattern
        for pair in pairs:
            example = pair.example()
            if example in counts or (example.query.tokens and outputs_of(example)):
                counts[example] += 1
                self.pairs.setdefault(_pattern(example), pair)
        patterns = Counter[tuple[str, ...]]()
        for example, count in counts.items():
            patterns[_pattern(example)] += count
        self.examples = list(counts)
        self._weights = list(accumulate(count * patterns[_pattern(e)] ** -0.5 for e, count in counts.items()))

    def draw(self, rng: random.Random) -> Example:
        return rng.choices(self.examples, cum_weights=self._weights)[0]


class Corpus:
    def __init__(self, data: Path, most: int) -> None:
        """Of the model-written programs, at most `most` lines are read."""
        self.grammar = load_grammar()
        self.written = written_pairs(development=False)
        typed = list(detached_pairs(spoc.programs(data, "train")))
        self.human = Lines([*typed, *loose_pairs(spoc.loose_lines(data), typed)])
        self.sketched = Lines(islice(detached_pairs(sketches()), most))
        self.recombiner = Recombiner([*self.human.pairs.values(), *self.sketched.pairs.values()])

    def fixed(self) -> list[Example]:
        """Every line that is not generated afresh."""
        return [*self.human.examples, *self.sketched.examples, *[pair.example() for pair in self.written] * 2]

    def draw(self, seed: str, rough: bool = True) -> Iterator[Example]:
        """An endless stream that depends on the seed alone."""
        rng = random.Random(seed)
        generator = Generator(self.grammar, seed)
        sizes = {"written": len(self.written), "sketched": len(self.sketched.examples)}
        shares = [share * min(1, sizes.get(kind, math.inf) / _FULL_SHARE) for kind, share in _SHARES.items()]
        while True:
            [kind] = rng.choices(list(_SHARES), shares)
            example: Example | None
            if kind in ("human", "sketched"):
                example = (self.human if kind == "human" else self.sketched).draw(rng)
            elif kind == "recombined":
                spliced = self.recombiner.pair(generator)
                example = spliced.example() if spliced else None
            else:
                pair = rng.choice(self.written) if kind == "written" else generator.pair()
                example = (roughen(pair, rng) if rough else pair).example()
            if example and example.code and example.query.tokens:
                yield blur(example, rng) if rough else example


class SpocCorpus(Corpus):
    """SPoC without its eval split, as a test of the network alone. Half the lines come without context."""

    def __init__(self, data: Path) -> None:
        self.grammar = load_grammar()
        typed = list(detached_pairs(spoc.programs(data, "train", held_out="eval")))
        pairs = [*typed, *loose_pairs(spoc.loose_lines(data), typed)]
        self.human, self.lone = Lines(pairs), Lines(pair.alone() for pair in pairs)
        self.recombiner = Recombiner(list(self.human.pairs.values()))

    def fixed(self) -> list[Example]:
        return [*self.human.examples, *self.lone.examples]

    def draw(self, seed: str, rough: bool = True) -> Iterator[Example]:
        rng, generator = random.Random(seed), Generator(self.grammar, seed)
        while True:
            is_alone = rng.random() < 0.5
            if rng.random() >= _SPLICED_SHARE:
                example = (self.lone if is_alone else self.human).draw(rng)
            elif spliced := self.recombiner.pair(generator):
                example = (spliced.alone() if is_alone else spliced).example()
            else:
                continue
            if example.code and example.query.tokens:
                yield blur(example, rng) if rough else example


def development_sets(data: Path, size: int, spoc_only: bool = False) -> dict[str, list[Example]]:
    """Lines that are never trained on: SPoC's dev problems, held-out phrasings and held-out pairs."""
    rng = random.Random(0)
    generator = Generator(load_grammar(), "development", development=True)
    human = [example for program in spoc.programs(data, "dev") for example in program_examples(program)]
    sets = {"SPoC dev": rng.sample(human, min(size, len(human)))}
    if not spoc_only:
        sets["held-out phrasings"] = [roughen(generator.pair(), rng).example() for _ in range(size)]
        sets["held-out pairs"] = [pair.example() for pair in written_pairs(development=True)[:size]]
    return {
        name: [e for e in examples if e.code and e.query.tokens]
        for name, examples in sets.items()
        if examples
    }


def _pattern(example: Example) -> tuple[str, ...]:
    code = set(example.code)
    return tuple(
        "" if (t.match or t.is_literal or t.text in code) and t.shape != "symbol" else t.raw
        for t in example.query.tokens
    )

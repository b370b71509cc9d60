"""The mix of examples that the model trains on."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from c3po import spoc
from c3po.training.blur import blur
from c3po.training.human import loose_example, program_examples
from c3po.training.noise import roughen
from c3po.training.pair import Example
from c3po.training.recombine import recombine
from c3po.training.synthetic.generator import Generator
from c3po.training.synthetic.grammar import load_grammar
from c3po.training.synthetic.written import written_pairs
from c3po.training.targets import outputs_of

_SHARES = {"human": 22, "recombined": 3, "generated": 50, "written": 25}


class Corpus:
    def __init__(self, data: Path) -> None:
        self.grammar = load_grammar()
        self.written = written_pairs(development=False)
        programs = (_usable(program_examples(program)) for program in spoc.programs(data, "train"))
        self.programs = [program for program in programs if program]
        counts = Counter(example for program in self.programs for example in program)
        counts.update(_usable([loose_example(text, code) for text, code in spoc.loose_lines(data)]))
        self.human = list(counts)
        # Lines of one pattern share the square root of their count, or "read n" would crowd out the rare.
        patterns = Counter[tuple[str, ...]]()
        for example, count in counts.items():
            patterns[_pattern(example)] += count
        self._weights = list(accumulate(count * patterns[_pattern(e)] ** -0.5 for e, count in counts.items()))

    def fixed(self) -> list[Example]:
        """Every line that is not generated afresh."""
        return [*self.human, *(pair.example() for pair in self.written * 2)]

    def draw(self, seed: str, rough: bool = True) -> Iterator[Example]:
        """An endless stream that depends on the seed alone."""
        rng = random.Random(seed)
        generator = Generator(self.grammar, seed)
        shares = _SHARES | {
            "written": min(_SHARES["written"], len(self.written) / 500)
        }  # a few would be learnt by heart
        while True:
            [kind] = rng.choices(list(shares), list(shares.values()))
            example: Example | None
            if kind == "human":
                [example] = rng.choices(self.human, cum_weights=self._weights)
            elif kind == "recombined":
                example = recombine(rng.choice(self.programs), rng)
            else:
                pair = rng.choice(self.written) if kind == "written" else generator.pair()
                example = (roughen(pair, rng) if rough else pair).example()
            if example and example.code and example.query.tokens:
                yield blur(example, rng) if rough else example


def development_sets(data: Path, size: int) -> dict[str, list[Example]]:
    """Lines that are never trained on: SPoC's dev problems, held-out phrasings and held-out pairs."""
    rng = random.Random(0)
    generator = Generator(load_grammar(), "development", development=True)
    human = [example for program in spoc.programs(data, "dev") for example in program_examples(program)]
    sets = {
        "SPoC dev": rng.sample(human, min(size, len(human))),
        "held-out phrasings": [roughen(generator.pair(), rng).example() for _ in range(size)],
        "held-out pairs": [pair.example() for pair in written_pairs(development=True)[:size]],
    }
    return {
        name: [e for e in examples if e.code and e.query.tokens]
        for name, examples in sets.items()
        if examples
    }


def _usable(examples: list[Example]) -> list[Example]:
    return [example for example in examples if example.query.tokens and outputs_of(example)]


def _pattern(example: Example) -> tuple[str, ...]:
    code = set(example.code)
    return tuple(
        "" if (t.match or t.is_literal or t.text in code) and t.shape != "symbol" else t.raw
        for t in example.query.tokens
    )

"""SPoC's lines as they were written, for the models that read plain text, and the paper's tree."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from c3po import spoc
from c3po.choose.around import around
from c3po.cpp.syntax import without_braces
from c3po.errors import C3POError
from c3po.generate.vocabulary import Prompt
from c3po.read.text import clean
from c3po.render.spacing import join_tokens
from c3po.systems.masking import Masking, labels
from c3po.systems.text import split
from c3po.training.lexicon import fit_tree

Plain = tuple[Prompt, str]  # a line and its code
_DEVELOPMENT = 256  # lines
_SORTED = 50  # batches whose lines are sorted by length together


def training_lines(data: Path) -> list[Plain]:
    """Nothing of the eval split is among them."""
    loose = [(Prompt(clean(text)), _tidy(code)) for text, code in spoc.loose_lines(data)]
    lines = [*_lines(spoc.programs(data, "train", held_out="eval")), *loose]
    if not (lines := [(prompt, code) for prompt, code in lines if prompt.text and code]):
        raise C3POError(f"{data}: no lines to train on outside the eval split")
    return lines


def development_lines(data: Path) -> list[Plain]:
    """They draw the loss curve, and decide nothing."""
    lines = [(prompt, code) for prompt, code in _lines(spoc.programs(data, "dev")) if prompt.text and code]
    return lines[:: max(1, len(lines) // _DEVELOPMENT)]


def fit_masking(lines: Sequence[Plain], is_numbered: bool, seed: int) -> Masking:
    tokens = [split(prompt.text) for prompt, _ in lines]
    counts = Counter(token for line in tokens for token in line)
    words = [word for word, count in counts.most_common() if count > 1]  # the rest teach it unknown words
    masking = Masking(is_numbered, {word: number for number, word in enumerate(words)})
    rows = [row for line in tokens for row in masking.features(line)]
    copied = [
        each for line, (_, code) in zip(tokens, lines, strict=True) for each in labels(line, split(code))
    ]
    masking.nodes = fit_tree(rows, copied, random_state=seed)
    return masking


def in_batches[Item](
    items: Sequence[Item], size: int, length: Callable[[Item], int], rng: random.Random
) -> list[list[Item]]:
    """One pass in random order, with lines of like length together."""
    mixed, span = rng.sample(items, len(items)), size * _SORTED
    ordered = [
        each for at in range(0, len(mixed), span) for each in sorted(mixed[at : at + span], key=length)
    ]
    batches = [ordered[at : at + size] for at in range(0, len(ordered), size)]
    return rng.sample(batches, len(batches))


def _lines(programs: Iterable[list[spoc.Row]]) -> Iterator[Plain]:
    for program in programs:
        rows = ["    " * row.indent + row.code for row in program]
        for at, row in enumerate(program):
            yield Prompt(clean(row.text), *around(rows, at, at)), _tidy(row.code)


def _tidy(code: str) -> str:
    return join_tokens(without_braces(code))

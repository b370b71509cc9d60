"""Whole files in one convention, for the classifier to tell apart."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from c3po import spoc
from c3po.cpp.syntax import lex
from c3po.program import Convention
from c3po.read.text import clean
from c3po.read.words import split_words
from c3po.training.pair import Pair
from c3po.training.synthetic.grammar import STYLES
from c3po.training.synthetic.negatives import SILENCE

File = tuple[list[str], Convention]

_DECLARES = re.compile(r"(?:const|unsigned|int|long|double|float|char|bool|string|vector|map|set)\b.*;$")
_CONTROL = frozenset({"if", "else", "for", "while", "return", "do"})


def written_files() -> list[File]:
    _, *programs = (SILENCE / "programs.txt").read_text(encoding="utf-8").split("\n== ")
    split = (program.strip().splitlines() for program in programs)
    return [([clean(line) for line in lines], cast(Convention, name)) for name, *lines in split]


def wording(pair: Pair) -> list[str]:
    """The words of a line, less its names and whatever else the code copies."""
    copied = set(lex(pair.code)) - _CONTROL
    return [word.text for word in split_words(pair.text) if word.kind == "word" and word.text not in copied]


def files(generated: Mapping[str, list[Pair]], written: Sequence[Pair], rng: random.Random) -> Iterator[File]:
    """An endless stream in every convention but SPoC's. `generated` holds the lines of each style."""
    programs = written_files()
    pools = _pools(generated, written, programs)
    while True:
        lines, convention = rng.choice(programs)
        lines = [line for line in lines if rng.random() < 0.85]
        if rng.random() < 0.75:
            pairs = rng.choices(rng.choice(pools[convention]), k=rng.randint(3, 20))
            lines = lines * (rng.random() < 0.4) + _texts(pairs, convention, rng)
        if convention == "plain" and rng.random() < 0.35:
            lines += ["int main()", *["return 0;"] * (rng.random() < 0.6)]
        if rng.random() < 0.4:
            lines = [line.replace("←", "<-") for line in lines]
        yield lines, convention


def spoc_files(programs: Sequence[list[spoc.Row]], rng: random.Random) -> Iterator[File]:
    """Each program, and for some a person's sketch in the same words: it declares in C++, or not at all."""
    for program in programs:
        typed = [line.strip() for line in spoc.as_typed(program).splitlines()]
        yield typed, "spoc"
        rows = spoc.typed_rows(program)
        if rng.random() < 0.2 and any(_DECLARES.match(row.code) for row in rows):
            in_cpp = rng.random() < 0.5
            lines = (
                row.code * in_cpp if _DECLARES.match(row.code) else line
                for row, line in zip(rows, typed, strict=True)
            )
            yield [line for line in lines if line], "plain"


def _pools(
    generated: Mapping[str, list[Pair]], written: Sequence[Pair], programs: list[File]
) -> dict[Convention, list[list[Pair]]]:
    """The generator lends a dialect plain English wherever it has no words of its own. Real files do not."""
    own = defaultdict[Convention, set[str]](set)
    for lines, convention in programs:
        own[convention].update(word.text for line in lines for word in split_words(line))
    pools = defaultdict[Convention, list[list[Pair]]](list)
    for convention in own:
        groups = [pairs for style, pairs in generated.items() if STYLES[style] == convention]
        usual = [[pair for pair in pairs if own[convention].issuperset(wording(pair))] for pairs in groups]
        natural = [pair for pair in written if pair.convention == convention]
        pools[convention] = [pairs for pairs in [*usual, natural, *groups * (convention == "plain")] if pairs]
    return pools


def _texts(pairs: list[Pair], convention: Convention, rng: random.Random) -> list[str]:
    """Capital keywords, colons and lines of C++ are habits of plain files too."""
    roll = rng.random() if convention == "plain" else 1
    if roll < 0.25:
        return [clean(_shouted(pair)) for pair in pairs]
    if roll < 0.4:
        return [clean(pair.text).rstrip(":") + ":" * (pair.role == "head") for pair in pairs]
    return [pair.code if roll < 0.55 and rng.random() < 0.4 else clean(pair.text) for pair in pairs]


def _shouted(pair: Pair) -> str:
    words = set(wording(pair)) - {"output"}  # which in capitals is a mark of Cambridge
    return re.sub(r"\w+", lambda match: match[0].upper() if match[0] in words else match[0], pair.text)

"""Fits the confidence of a translation to how often held-out lines come out right."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from c3po import spoc
from c3po.choose.confidence import signs
from c3po.choose.meaning import meaning
from c3po.choose.ranking import Place, rank
from c3po.combine.fill import Combined, spell
from c3po.lines import QUICK, LineModel
from c3po.training.human import program_pairs
from c3po.training.noise import roughen
from c3po.training.normalise import normalise
from c3po.training.pair import Pair
from c3po.training.synthetic.generator import Generator
from c3po.training.synthetic.grammar import load_grammar
from c3po.training.synthetic.written import written_pairs


def calibrate(model: LineModel, data: Path, size: int) -> dict[str, float]:
    """Weights for `signs`, from up to `size` lines of each development set; none if all fare alike."""
    rows, labels = [], []
    for pair in _held_out(data, size):
        query, code = pair.example()
        if code and 0 < len(query.tokens) <= model.generator.longest:
            ranked = rank(
                query, model.read([query], QUICK)[query], Place(pair.scope, True, True, False), QUICK.margin
            )
            if ranked:
                rows.append(signs(query, ranked))
                wanted = spell(Combined(code, frozenset()), pair.scope)
                got, wanted = (
                    " ".join(normalise(each, pair.text)) for each in (ranked[0].candidate.code, wanted)
                )
                labels.append(meaning(got) == meaning(wanted))
    if len(set(labels)) < 2:
        return {}
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(
        [list(row.values()) for row in rows], labels
    )
    return {name: round(weight, 4) for name, weight in zip(rows[0], fitted.coef_[0].tolist(), strict=True)}


def _held_out(data: Path, size: int) -> Iterator[Pair]:
    rng = random.Random(1)
    programs = spoc.programs(data, "dev")
    rng.shuffle(programs)
    yield from islice((pair for program in programs for pair in program_pairs(program)), size)
    yield from written_pairs(development=True)[:size]
    generator = Generator(load_grammar(), "calibration", development=True)
    yield from (roughen(generator.pair(), rng) for _ in range(size // 2))

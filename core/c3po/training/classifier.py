"""Fits the classifier: what a line is, and which convention a file follows."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from c3po import spoc
from c3po.classify.classifier import CONVENTIONS, Classifier
from c3po.classify.features import file_features, line_features
from c3po.classify.linear import Features, Weights, buckets
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex, parse_line
from c3po.cpp.types import INT, UNKNOWN
from c3po.read.text import clean
from c3po.training.human import program_pairs
from c3po.training.noise import roughen
from c3po.training.pair import Pair
from c3po.training.synthetic.dialects import files, spoc_files, wording
from c3po.training.synthetic.generator import Generator
from c3po.training.synthetic.grammar import load_grammar
from c3po.training.synthetic.negatives import Negatives, Sample
from c3po.training.synthetic.world import word_lists
from c3po.training.synthetic.written import written_pairs

_PSEUDOCODE, _PROSE, _CPP = range(3)
_SHARES = {"generated": 0.17, "written": 0.2, "human": 0.03, "prose": 0.35, "cpp": 0.25, "files": 0.05}
_WORD = re.compile(r"[A-Za-z]{2,}")
_PLAIN = re.compile(r"[\w ]+")
_BEGUN = {_PROSE: 0.3, _CPP: 0.7}  # the share of lines that are cut short


def fit_classifier(data: Path, out: Path, seed: int, sample: int = 60_000) -> None:
    """Writes the classifier into the model folder `out`, fitted on about `sample` lines."""
    rng = random.Random(seed)
    counts = {kind: round(share * sample) for kind, share in _SHARES.items()}
    programs = spoc.programs(data, "train")
    rng.shuffle(programs)
    styles = _generated(seed, counts["generated"])
    generated = [pair for pairs in styles.values() for pair in pairs]
    human = list(islice(_human(programs), counts["human"]))
    written = written_pairs(development=False)

    negatives = Negatives([*generated, *human, *written], rng)
    words = _common([wording(pair) for pair in negatives.pairs], 3)
    words |= _common([_WORD.findall(remark) for remark in negatives.remarks], 6)
    pairs = [roughen(pair, rng) for pair in [*generated, *rng.choices(written, k=counts["written"])]] + human
    lines = (
        (line_features(clean(text), _unsettled(text, scope, rng), words), label)
        for (text, scope), label in _lines(pairs, negatives, counts)
    )
    texts = [
        *islice(files(styles, written, rng), counts["files"]),
        *spoc_files(programs[: counts["files"]], rng),
    ]
    conventions = ((file_features(text), CONVENTIONS.index(convention)) for text, convention in texts)
    kinds = _fit(lines, (2**17, 3), 5.0)
    Classifier(frozenset(words), kinds, _fit(conventions, (2**15, len(CONVENTIONS)), 0.2)).save(out)


def _generated(seed: int, count: int) -> dict[str, list[Pair]]:
    generator = Generator(load_grammar(), seed)
    styles = defaultdict(list)
    for _ in range(count):
        pair = generator.pair()
        styles[generator.style].append(pair)
    return styles


def _human(programs: list[list[spoc.Row]]) -> Iterator[Pair]:
    for program in programs:
        for pair in program_pairs(program):
            scope = Scope()  # a copy, since the program's own goes on changing
            for name in pair.scope.names():
                scope.declare(name, pair.scope.lookup(name) or UNKNOWN)
            yield replace(pair, scope=scope)


def _common(lines: Iterable[list[str]], fewest: int) -> set[str]:
    counts = Counter(word for line in lines for word in {word.lower() for word in line})
    return {word for word, count in counts.items() if count >= fewest and len(word) > 1} | {"a"}


def _lines(pairs: list[Pair], negatives: Negatives, counts: dict[str, int]) -> Iterator[tuple[Sample, int]]:
    for pair in pairs:
        yield Sample(pair.text, pair.scope), _CPP if _is_cpp(pair) else _PSEUDOCODE
    for label, count, draw in (
        (_PROSE, counts["prose"], negatives.prose),
        (_CPP, counts["cpp"], negatives.cpp),
    ):
        for _ in range(count):
            yield negatives.begun(draw()) if negatives.rng.random() < _BEGUN[label] else draw(), label


def _is_cpp(pair: Pair) -> bool:
    """`f(x)` lacks only its semicolon and `print(x);` may be a call, but `return x` is also English."""
    is_own_code = lex(pair.text.rstrip(";")) == lex(pair.code.rstrip(";"))
    is_call = pair.text.endswith(");") and parse_line(pair.text).ok
    return is_call or (is_own_code and not _PLAIN.fullmatch(pair.text))


def _unsettled(text: str, scope: Scope, rng: random.Random) -> Scope:
    """A real file may lack the line's names, or have names that the line uses as everyday words."""
    roll = rng.random()
    if roll < 0.5:
        return Scope() if roll < 0.04 else scope
    crowded = scope.child()
    for word in _WORD.findall(text):
        if not scope.lookup(word) and rng.random() < (0.4 if word in _names() else 0.03 * (len(word) > 3)):
            crowded.declare(word, rng.choice([INT, UNKNOWN]))
    return crowded


@cache
def _names() -> frozenset[str]:
    return frozenset(word for kind, words in word_lists().items() if kind != "messages" for word in words)


def _fit(rows: Iterable[tuple[Features, int]], shape: tuple[int, int], strength: float) -> Weights:
    """Logistic regression. `shape` is buckets by classes, and `strength` that of the regularisation."""
    size = shape[0]
    values: list[float] = []
    columns: list[int] = []
    starts, labels = [0], []
    for features, label in rows:
        values += features.values()
        columns += buckets(features, size)
        starts.append(len(columns))
        labels.append(label)
    used = np.flatnonzero(np.bincount(columns, minlength=size) > 1)
    matrix = csr_matrix((values, columns, starts), shape=(len(labels), size))[:, used]
    model = LogisticRegression(alpha=strength, fit_intercept=False, tol=5e-4, max_iter=1000).fit(
        matrix, labels
    )
    weights = np.zeros(shape, np.float16)
    weights[np.ix_(used, model.classes_)] = model.coef_.T  # a small sample may lack a class
    return weights

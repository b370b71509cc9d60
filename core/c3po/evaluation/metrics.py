"""BLEU, exact lines and pass@k."""

import math
import re
from collections.abc import Sequence

from sacrebleu.metrics.bleu import BLEU

from c3po.cpp.syntax import without_braces


def bleu_tokens(code: str) -> list[str]:
    """As in the paper's references: each quote mark is a token, and a literal is split at its spaces."""
    return [part for token in without_braces(code) for part in re.findall(r"""["']|[^\s"']+""", token)]


def bleu(outputs: Sequence[str], references: Sequence[str]) -> float:
    """Corpus BLEU-4 between 0 and 1."""
    ours, theirs = ([" ".join(bleu_tokens(code)) for code in side] for side in (outputs, references))
    scorer = BLEU(tokenize="none", smooth_method="none", force=True)
    return scorer.corpus_score(ours, [theirs]).score / 100 if ours else 0.0


def pass_at(k: int, samples: int, passed: int) -> float:
    """The chance that k of the samples include one that passed: unbiased (Chen et al. 2021)."""
    return 1 - math.comb(samples - passed, k) / math.comb(samples, k)


def share(count: int, total: int) -> str:
    return f"{count / total:6.1%}  ({count} of {total})" if total else "     -  (0 of 0)"

"""How likely the chosen reading of a line is to be right. Training fits the weights on held-out lines."""

import math
from collections.abc import Mapping, Sequence

from c3po.choose.meaning import meaning
from c3po.choose.ranking import UNUSABLE, Ranked, with_other_bound
from c3po.generate.vocabulary import Query
from c3po.program import Line, Statement, Status
from c3po.read.rows import wants_body

SURE = 0.9
_CLEAR = 0.97  # a quick search does not see rivals smaller than this leaves room for
_HOPELESS = 0.02
_UNCALIBRATED = {"model": 0.8}


def signs(query: Query, ranked: Sequence[Ranked]) -> dict[str, float]:
    best = ranked[0]
    # `x != 0` is no rival to `x`.
    rivals = [each for each in ranked[1:] if meaning(each.candidate.code) != meaning(best.candidate.code)]
    chance = sum(math.exp(each.chance) for each in ranked if each not in rivals)
    share = 1 / (1 + sum(math.exp(each.candidate.score - best.candidate.score) for each in rivals))
    share = min(share, _CLEAR)
    return {
        "constant": 1.0,
        "model": _log_odds(chance),
        "share": _log_odds(share),
        "faults": float(bool(best.candidate.faults)),
        "dropped": float(bool(best.candidate.dropped)),
        "unread": float(bool(best.unread)),
        "length": math.log(1 + len(query.tokens)),
        "spoc": float(query.convention == "spoc"),
    }


def assess(line: Line, query: Query, ranked: Sequence[Ranked], calibration: Mapping[str, float]) -> Statement:
    """The line's best reading, with how far it can be trusted."""
    hint = ("if it opens a block, indent the block's lines",) * (
        line.role == "statement" and wants_body(line.text)
    )
    if not ranked:
        return Statement("", "untranslated", line, confidence=0.0, reasons=hint)
    best = ranked[0]
    weights = calibration or _UNCALIBRATED
    odds = sum(weights.get(name, 0) * value for name, value in signs(query, ranked).items())
    confidence = 1 / (1 + math.exp(-odds))
    reasons = (
        *(f"'{part}' is left out" for part in best.candidate.dropped),
        *(f"'{word}' is not a word that C3PO knows" for word in best.unread),
        *best.candidate.faults,
        *filter(None, [best.guess]),
        *hint,
    )
    candidates = tuple(with_other_bound([each.candidate for each in ranked], query))
    if confidence < _HOPELESS or best.chance - best.candidate.score >= UNUSABLE:
        return Statement(
            "", "untranslated", line, confidence=confidence, candidates=candidates, reasons=reasons
        )
    status: Status = "sure" if confidence >= SURE and not reasons else "doubtful"
    return Statement(
        best.candidate.code, status, line, confidence=confidence, candidates=candidates, reasons=reasons
    )


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))

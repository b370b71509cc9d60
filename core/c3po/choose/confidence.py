"""How likely the chosen reading of a line is to be right. Training fits the weights on held-out lines."""

import math
from collections.abc import Mapping, Sequence

from c3po.choose.ranking import UNUSABLE, Ranked
from c3po.generate.vocabulary import Query
from c3po.program import Status

SURE = 0.85
_CLEAR = 0.97  # a quick search does not see rivals smaller than this leaves room for
_HOPELESS = 0.02
_UNCALIBRATED = {"model": 0.8}


def signs(query: Query, ranked: Sequence[Ranked]) -> dict[str, float]:
    best = ranked[0]
    share = 1 / sum(math.exp(each.candidate.score - best.candidate.score) for each in ranked)
    share = min(share, _CLEAR)
    return {
        "constant": 1.0,
        "model": _log_odds(math.exp(best.chance)),
        "share": _log_odds(share),
        "faults": float(bool(best.candidate.faults)),
        "dropped": float(bool(best.candidate.dropped)),
        "unread": float(bool(best.unread)),
        "length": math.log(1 + len(query.tokens)),
        "spoc": float(query.convention == "spoc"),
    }


def assess(query: Query, ranked: Sequence[Ranked], calibration: Mapping[str, float]) -> tuple[float, Status]:
    best = ranked[0]
    weights = calibration or _UNCALIBRATED
    odds = sum(weights.get(name, 0) * value for name, value in signs(query, ranked).items())
    confidence = 1 / (1 + math.exp(-odds))
    if confidence < _HOPELESS or best.chance - best.candidate.score >= UNUSABLE:
        return confidence, "untranslated"
    is_whole = not (best.candidate.dropped or best.candidate.faults or best.unread)
    return confidence, "sure" if confidence >= SURE and is_whole else "doubtful"


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))

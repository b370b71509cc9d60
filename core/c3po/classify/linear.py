"""A linear model over hashed features."""

import zlib
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

Features = Mapping[str, float]
Weights = NDArray[np.float16]  # (buckets, classes)


def buckets(features: Iterable[str], size: int) -> list[int]:
    return [zlib.crc32(feature.encode(errors="replace")) % size for feature in features]


def probabilities(weights: Weights, features: Features) -> list[float]:
    """One for each class. There is no intercept: a feature that is always present does its job."""
    scores = np.fromiter(features.values(), float) @ weights[buckets(features, len(weights))]
    odds = np.exp(scores - scores.max())
    return [float(share) for share in odds / odds.sum()]

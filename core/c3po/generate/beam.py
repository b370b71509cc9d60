"""Batched beam search. Shapes are named as in network.py, and the arithmetic of a step is there."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from c3po.generate.config import NEVER, Config
from c3po.generate.vocabulary import COPY, END, PAD, Source, pad_sources

Array = NDArray[Any]


class Engine(Protocol):
    """Runs the network. The memory and the cache stay in the engine's own kind of array.

    The first step is given an empty cache as a NumPy array, and each later one what the last returned.
    """

    def encode(self, features: Array, copies: Array) -> list[Any]: ...

    def step(self, memory: list[Any], cache: Any, *beams: Array) -> tuple[Any, Array, Array]: ...


class Effort(NamedTuple):
    width: int  # of the beam
    margin: float  # a beam this far below a finished one, in log probability, is given up


class Hypothesis(NamedTuple):
    outputs: list[int]
    score: float  # log probability


def beam_search(
    engine: Engine, config: Config, sources: Sequence[Source], effort: Effort, known: int
) -> list[list[Hypothesis]]:
    """Each source's finished outputs, best first. The vocabulary uses `known` of the network's outputs."""
    width = effort.width
    features, copies = pad_sources(sources)
    memory = engine.encode(features, copies)
    banned = np.zeros(config.outputs + copies.shape[1], np.float32)
    banned[[PAD, COPY]] = banned[known : config.outputs] = NEVER

    lines = np.arange(len(sources))  # those still in the batch
    history = np.full((len(sources), width, 1), PAD, np.int64)  # B K T
    scores = np.full((len(sources), width), NEVER, np.float32)  # B K
    scores[:, 0] = 0  # the beams start out equal, so only one may count
    cache = np.zeros(
        (2 * config.decoder_layers, 1, config.heads, 0, config.width // config.heads), np.float32
    )
    rows = np.zeros((len(sources), width), np.int64)  # B K: each beam's row of the cache
    results: list[list[Hypothesis]] = [[] for _ in sources]
    outputs, firsts = history[:, :, 0], lines[:, None] * width  # each line's first row
    while len(lines):
        cache, scores, places = engine.step(memory, cache, rows.ravel(), outputs, scores, banned)
        parents, outputs = np.divmod(places, len(banned))
        rows = parents + firsts
        history = np.concatenate([history.reshape(rows.size, -1)[rows], outputs[:, :, None]], 2)

        ended = outputs == END
        is_too_long = history.shape[2] > config.max_output
        if not (is_too_long or ended.any()):
            continue
        hopeless = scores < np.where(ended, scores, NEVER).max(1, keepdims=True) - effort.margin
        settled = (ended | hopeless).all(1) | is_too_long
        if settled.any():
            for row in np.flatnonzero(settled):
                beams = zip(history[row].tolist(), scores[row].tolist(), strict=True)
                results[lines[row]] = [
                    Hypothesis(beam[1 : beam.index(END)], score)
                    for beam, score in beams
                    if beam[-1] == END and score > NEVER / 2
                ]
            kept = np.flatnonzero(~settled)
            lines, history, scores, rows = lines[kept], history[kept], scores[kept], rows[kept]
            outputs, firsts = outputs[kept], firsts[: len(kept)]
            memory = [part[kept] for part in memory]
    return results

"""Batched beam search. Shapes are named as in network.py."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from c3po.generate.network import NEVER, Network, pad_sources
from c3po.generate.vocabulary import COPY, END, PAD, Source

_MARGIN = 9.0  # a beam this far below a finished one, in log probability, is given up


class Hypothesis(NamedTuple):
    outputs: list[int]
    score: float  # log probability


@torch.inference_mode()
def beam_search(network: Network, sources: Sequence[Source], width: int, known: int) -> list[list[Hypothesis]]:
    """The best finished outputs of each source, best first. The vocabulary uses `known` of the network's outputs."""
    device = network.readout.device
    memory = network.encode(*(part.to(device) for part in pad_sources(sources)))
    size = network.config.outputs + memory.copies.shape[1]
    banned = torch.zeros(size, device=device)
    banned[[PAD, COPY]] = banned[known : network.config.outputs] = NEVER
    stay = torch.full((size,), NEVER, device=device)  # a finished beam repeats END at no cost
    stay[END] = 0

    lines = list(range(len(sources)))  # those still in the batch
    history = torch.full((len(sources), 1, 1), PAD, device=device)  # B K T
    scores = torch.zeros(len(sources), 1, device=device)  # B K
    caches: list[Tensor] = []
    results: list[list[Hypothesis]] = [[] for _ in sources]
    for step in range(1, network.config.max_output + 1):
        last = history[:, :, -1]
        probabilities, caches = network.step(memory, last, caches)  # B K V+S
        gains = torch.where((last == END)[:, :, None], stay, probabilities.log() + banned)
        scores, picked = (scores[:, :, None] + gains).flatten(1).topk(width)  # B K
        rows = torch.arange(len(lines), device=device)[:, None] * last.shape[1] + picked // size  # B K
        outputs = picked % size
        history = torch.cat([history.flatten(0, 1)[rows], outputs[:, :, None]], 2)

        ended = outputs == END
        hopeless = scores < scores.masked_fill(~ended, NEVER).amax(1, keepdim=True) - _MARGIN
        settled = ((ended | hopeless).all(1) | (step == network.config.max_output)).tolist()
        if any(settled):
            for row in (row for row, is_settled in enumerate(settled) if is_settled):
                beams = zip(history[row].tolist(), scores[row].tolist(), strict=True)
                results[lines[row]] = [
                    Hypothesis(beam[1 : beam.index(END)], score) for beam, score in beams if beam[-1] == END and score > NEVER / 2
                ]
            if all(settled):
                break
            kept = torch.tensor([row for row, is_settled in enumerate(settled) if not is_settled], device=device)
            lines = [line for line, is_settled in zip(lines, settled, strict=True) if not is_settled]
            memory, history, scores, rows = memory.rows(kept), history[kept], scores[kept], rows[kept]
        caches = [cache.index_select(1, rows.flatten()) for cache in caches]
    return results

"""Searches a single line on CUDA by replaying recorded graphs.

A step is a hundred tiny kernels, and starting them from Python takes several times as long as they run.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from c3po.generate.beam import Array
from c3po.generate.config import NEVER
from c3po.generate.network import Memory, Network


@dataclass
class _Step:
    graph: torch.cuda.CUDAGraph
    done: torch.cuda.Event
    scores: Array  # in host memory, which the graph itself fills
    places: Array


class Replay:
    """The search of one line at one beam width. Each step has a graph, since the cache grows.

    The graphs pass the beams on among themselves. So the GPU runs a step ahead and never waits for the host.
    """

    def __init__(self, network: Network, features: Array, cache: Array, *beams: Array) -> None:
        """`cache` and `beams` are those of the first step, which are the same for every line."""
        self._network, self._stream, self._pool = network, torch.cuda.Stream(), torch.cuda.graph_pool_handle()
        length = network.config.max_source + 1  # a GPU is no faster on fewer
        self._given = [
            torch.zeros(1, length, features.shape[2], dtype=torch.int64).pin_memory(),
            torch.zeros(1, length, dtype=torch.int64).pin_memory(),
            torch.zeros(network.config.outputs + length).pin_memory(),
        ]
        first = [torch.as_tensor(each, device=network.readout.device) for each in (cache, *beams)]
        torch.cuda.synchronize()
        self._encoder, (self._memory, self._banned) = self._record(self._encode)
        self._beams = [first]  # what each step starts from; a graph needs these kept
        self._steps: list[_Step] = []
        self._taken = self._choices = 0

    def start(self, features: Array, copies: Array, banned: Array) -> None:
        padded = [each.numpy() for each in self._given]
        padded[0][:], padded[1][:], padded[2][:] = 0, 0, NEVER
        length = copies.shape[1]
        padded[0][:, :length], padded[1][:, :length], padded[2][: len(banned)] = features, copies, banned
        self._choices, self._taken = len(banned), 0
        with torch.cuda.stream(self._stream):
            self._encoder.replay()
        self._launch(0)

    def step(self) -> tuple[Array, Array]:
        step = self._steps[self._taken]
        self._taken += 1
        if self._taken < self._network.config.max_output:
            self._launch(self._taken)
        step.done.synchronize()
        parents, outputs = np.divmod(step.places, len(self._banned))
        return step.scores.copy(), parents * self._choices + outputs

    def _launch(self, number: int) -> None:
        if number == len(self._steps):
            self._steps.append(self._record_step())
        with torch.cuda.stream(self._stream):
            self._steps[number].graph.replay()
        self._steps[number].done.record(self._stream)

    def _encode(self) -> tuple[Memory, Tensor]:
        device = self._network.readout.device
        features, copies, banned = (each.to(device, non_blocking=True) for each in self._given)
        return self._network.encode(features, copies), banned

    def _record_step(self) -> _Step:
        cache, rows, last, scores = self._beams[-1]
        found = [torch.zeros_like(each, device="cpu").pin_memory() for each in (scores, last)]

        def step() -> list[Tensor]:
            grown, best, places = self._network.step(self._memory, cache, rows, last, scores, self._banned)
            for host, result in zip(found, (best, places), strict=True):
                host.copy_(result, non_blocking=True)
            return [grown, places[0] // len(self._banned), places % len(self._banned), best]

        graph, beams = self._record(step)
        self._beams.append(beams)
        return _Step(graph, torch.cuda.Event(), *(each.numpy() for each in found))

    def _record[Result](self, work: Callable[[], Result]) -> tuple[torch.cuda.CUDAGraph, Result]:
        graph: Any = torch.cuda.CUDAGraph()
        with torch.cuda.stream(self._stream):
            work()  # libraries set themselves up on first use, which cannot be recorded
            # Graphs may share memory because every line runs them in the order of their recording.
            graph.capture_begin(self._pool, capture_error_mode="thread_local")
            try:
                return graph, work()
            finally:
                graph.capture_end()

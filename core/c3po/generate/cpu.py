"""Runs the network's exported graphs with ONNX Runtime, which on a CPU is faster than PyTorch."""

import os
from collections.abc import Mapping
from typing import Any

from c3po.generate.beam import Array

# ONNX Runtime reports to Microsoft unless this is set before it loads. C3PO sends nothing anywhere.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


class CpuEngine:
    def __init__(self, graphs: Mapping[str, bytes], weights: Mapping[str, Array]) -> None:
        self._encode, self._step = (_Graph(graphs[name], weights) for name in ("encode", "step"))

    def encode(self, features: Array, copies: Array) -> list[Any]:
        return self._encode.run(features, copies)

    def step(self, memory: list[Any], cache: Any, *beams: Array) -> tuple[Any, Array, Array]:
        cache, scores, places = self._step.run(*memory, cache, *beams)
        return cache, scores, places


class _Graph:
    def __init__(self, graph: bytes, weights: Mapping[str, Array]) -> None:
        onnxruntime.disable_telemetry_events()  # for Windows builds that ignore the variable
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a step is too small to share, and idle threads would spin
        options.log_severity_level = 4  # errors are raised as well
        # A graph holds only the names of its weights, each of which it reads as if from a file of that name.
        buffers = [array.astype("<f4") for array in weights.values()]
        options.add_external_initializers_from_files_in_memory(
            list(weights), buffers, [each.nbytes for each in buffers]
        )
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def run(self, *arrays: Array) -> list[Array]:
        return list(self._session.run(None, dict(zip(self._inputs, arrays, strict=True))))

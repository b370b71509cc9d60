"""Traces the network's two serving functions into ONNX graphs, without their weights."""

import io
import warnings
from collections.abc import Callable

import onnx
import torch
from torch import Tensor, nn

from c3po.generate.config import Config
from c3po.generate.network import Memory, Network

# The axes whose sizes vary. The memory's come first, in its order.
_MEMORY = {
    "states": {0: "B", 1: "S"},
    "pointers": {0: "B", 2: "S"},
    "cross": {0: "B", 3: "S"},
    "padding": {0: "B", 2: "S"},
    "copies": {0: "B", 1: "S"},
    "line": {0: "B"},
}
_BEAMS = {
    "cache": {1: "R", 3: "T"},
    "rows": {0: "BK"},
    "last": {0: "B", 1: "K"},
    "scores": {0: "B", 1: "K"},
    "banned": {0: "VS"},
}


class _Call(nn.Module):
    def __init__(self, network: Network, function: Callable[..., tuple[Tensor, ...]]) -> None:
        super().__init__()
        self.network, self.function = network, function

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.function(*inputs))


@torch.no_grad()
def export_graphs(config: Config) -> dict[str, bytes]:
    network = Network(config).eval()
    lines, length, beams, steps = 2, 7, 3, 5  # all different, so that no size is mistaken for another
    source = torch.ones(lines, length, 6, dtype=torch.int64), torch.ones(lines, length, dtype=torch.int64)
    state = (
        torch.zeros(
            2 * config.decoder_layers, lines * beams, config.heads, steps, config.width // config.heads
        ),
        torch.arange(lines * beams),
        torch.zeros(lines, beams, dtype=torch.int64),
        torch.zeros(lines, beams),
        torch.zeros(config.outputs + length),
    )
    step = _Call(
        network, lambda *inputs: network.step(Memory(*inputs[: len(_MEMORY)]), *inputs[len(_MEMORY) :])
    )
    return {
        "encode": _trace(
            _Call(network, network.encode), source, {"features": {0: "B", 1: "S"}, "source": {0: "B", 1: "S"}}
        ),
        "step": _trace(step, (*network.encode(*source), *state), _MEMORY | _BEAMS),
    }


def _trace(call: _Call, inputs: tuple[Tensor, ...], axes: dict[str, dict[int, str]]) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            call,
            inputs,
            file,  # type: ignore[arg-type]  # the tracing exporter takes a file object too
            input_names=list(axes),
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
            do_constant_folding=False,
        )
    model = onnx.load_from_string(file.getvalue())
    for weights in model.graph.initializer:
        onnx.external_data_helper.set_external_data(
            weights, weights.name.removeprefix("network."), 0, len(weights.raw_data)
        )
        weights.ClearField("raw_data")
    for node in model.graph.node:
        node.ClearField("doc_string")  # a stack trace, with the paths of whoever exported it
    return bytes(model.SerializeToString())

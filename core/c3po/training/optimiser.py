"""Muon for the layers' matrices, and Adam for the rest.

PyTorch's own Muon always works in bfloat16, which is very slow on processors that lack it.
"""

from collections.abc import Mapping
from concurrent.futures import Executor

import torch
from torch import Tensor, nn

from c3po.training.precision import has_bfloat16

_MATRIX_RATE = 0.012
_ADAM_RATES = {"readout": 0.002, "input_embedding": 0.02}
_OTHER_RATE = 0.008
_MOMENTUM = 0.93
_DECAY = 0.03
_BETAS = (0.9, 0.98)
_AVERAGING = 0.98


class Optimiser:
    """`state` holds every tensor that a resumed run needs, the running average of the weights included."""

    def __init__(self, network: nn.Module) -> None:
        self.parameters = dict(network.named_parameters())
        self.state = {f"weights/{name}": weights.data for name, weights in self.parameters.items()}
        for name, weights in self.parameters.items():
            self.state[f"average/{name}"] = weights.data.clone()
            for moment in ("first",) if _is_matrix(name) else ("first", "second"):
                self.state[f"{moment}/{name}"] = torch.zeros_like(weights)

    def average(self) -> dict[str, Tensor]:
        return {name: self.state[f"average/{name}"] for name in self.parameters}

    def step(self, gradients: Mapping[str, Tensor], step: int, rate: float, threads: Executor) -> None:
        """`step` counts from 1, and `rate` is the share of the peak learning rates to use."""
        list(threads.map(lambda name: self._update(name, gradients[name], step, rate), self.parameters))

    def _update(self, name: str, gradient: Tensor, step: int, rate: float) -> None:
        weights, first = self.state[f"weights/{name}"], self.state[f"first/{name}"]
        if _is_matrix(name):
            first.lerp_(gradient, 1 - _MOMENTUM)
            update = _orthogonal(gradient.lerp(first, _MOMENTUM))
            scale = max(1, weights.shape[0] / weights.shape[1]) ** 0.5
            weights.mul_(1 - rate * _MATRIX_RATE * _DECAY).sub_(update, alpha=rate * _MATRIX_RATE * scale)
        else:
            second = self.state[f"second/{name}"]
            first.lerp_(gradient, 1 - _BETAS[0])
            second.mul_(_BETAS[1]).addcmul_(gradient, gradient, value=1 - _BETAS[1])
            correction = (1 - _BETAS[1] ** step) ** 0.5 / (1 - _BETAS[0] ** step)
            size = rate * _ADAM_RATES.get(name, _OTHER_RATE) * correction
            weights.addcdiv_(first, second.add(1e-14).sqrt_(), value=-size)
        self.state[f"average/{name}"].lerp_(weights, max(1 - _AVERAGING, 10 / (step + 9)))


def _is_matrix(name: str) -> bool:
    return name.endswith(".weight")


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that push every singular value towards 1."""
    is_tall = matrix.shape[0] > matrix.shape[1]
    x = matrix.T if is_tall else matrix
    x = x.bfloat16() if has_bfloat16(x.device) else x
    gram = x @ x.T
    size = gram.norm().clamp(min=1e-20)  # a tighter bound than the matrix's own norm, which saves a step
    x, gram = x / size.sqrt(), gram / size
    for step in range(4):
        gram = x @ x.T if step else gram
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if is_tall else x

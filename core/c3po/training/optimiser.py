"""Muon for the layers' matrices, and Adam for the rest.

PyTorch's own Muon always works in bfloat16, which is very slow on processors that lack it.
"""

from collections import defaultdict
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
        # A GPU's time goes on starting its kernels, so there the matrices of one shape move together.
        groups = defaultdict[object, list[str]](list)
        for name, weights in self.parameters.items():
            groups[weights.shape if _is_matrix(name) and not weights.is_cpu else name].append(name)
        self._groups = list(groups.values())

    def average(self) -> dict[str, Tensor]:
        return {name: self.state[f"average/{name}"] for name in self.parameters}

    def step(self, gradients: Mapping[str, Tensor], step: int, rate: float, threads: Executor) -> None:
        """`step` counts from 1, and `rate` is the share of the peak learning rates to use."""

        def update(names: list[str]) -> None:
            if _is_matrix(names[0]):
                self._muon(names, [gradients[name] for name in names], rate)
            else:
                self._adam(names[0], gradients[names[0]], step, rate)
            share = max(1 - _AVERAGING, 10 / (step + 9))
            torch._foreach_lerp_(self._of("average", names), self._of("weights", names), share)

        list(threads.map(update, self._groups))

    def _of(self, kind: str, names: list[str]) -> list[Tensor]:
        return [self.state[f"{kind}/{name}"] for name in names]

    def _muon(self, names: list[str], gradients: list[Tensor], rate: float) -> None:
        weights, firsts = self._of("weights", names), self._of("first", names)
        torch._foreach_lerp_(firsts, gradients, 1 - _MOMENTUM)
        updates = _orthogonal(torch.stack(torch._foreach_lerp(gradients, firsts, _MOMENTUM)))
        scale = max(1, updates.shape[1] / updates.shape[2]) ** 0.5
        torch._foreach_mul_(weights, 1 - rate * _MATRIX_RATE * _DECAY)
        torch._foreach_sub_(weights, updates.float().contiguous().unbind(), alpha=rate * _MATRIX_RATE * scale)

    def _adam(self, name: str, gradient: Tensor, step: int, rate: float) -> None:
        weights, first, second = (self.state[f"{kind}/{name}"] for kind in ("weights", "first", "second"))
        first.lerp_(gradient, 1 - _BETAS[0])
        second.mul_(_BETAS[1]).addcmul_(gradient, gradient, value=1 - _BETAS[1])
        correction = (1 - _BETAS[1] ** step) ** 0.5 / (1 - _BETAS[0] ** step)
        size = rate * _ADAM_RATES.get(name, _OTHER_RATE) * correction
        weights.addcdiv_(first, second.add(1e-14).sqrt_(), value=-size)


def _is_matrix(name: str) -> bool:
    return name.endswith(".weight")


def _orthogonal(matrices: Tensor) -> Tensor:
    """Newton-Schulz steps that push every singular value of each matrix towards 1."""
    is_tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if is_tall else matrices
    x = x.bfloat16() if has_bfloat16(x.device) else x
    gram = x @ x.mT
    # A tighter bound than the matrix's own norm, which saves a step.
    size = gram.norm(dim=(1, 2), keepdim=True).clamp(min=1e-20)
    x, gram = x / size.sqrt(), gram / size
    for step in range(4):
        gram = x @ x.mT if step else gram
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.mT if is_tall else x

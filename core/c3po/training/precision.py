"""Training multiplies its large matrices in bfloat16, where the hardware has it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import torch
from torch.nn import functional as F
from torch.overrides import TorchFunctionMode

_ROWS = 32


@cache
def has_bfloat16(device: torch.device) -> bool:
    """It is several times faster where the hardware has it, and far slower where it is emulated."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def mixed_precision(device: torch.device) -> AbstractContextManager[Any]:
    if device.type == "cpu" and has_bfloat16(device):
        return _FewShapes()
    return torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))


class _FewShapes(TorchFunctionMode):
    """Linear layers alone, with their rows padded.

    On a CPU each new shape compiles a kernel, and under autocast that takes longer than the arithmetic.
    """

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if function is not F.linear or kwargs or any(each is not None for each in args[2:]):
            return function(*args, **(kwargs or {}))
        x, weight = args[:2]
        rows = x.flatten(0, -2).bfloat16()
        product = F.linear(F.pad(rows, (0, 0, 0, -len(rows) % _ROWS)), weight.bfloat16())
        return product[: len(rows)].float().view(*x.shape[:-1], -1)

"""Whether training should multiply matrices in bfloat16."""

from functools import cache

import torch


@cache
def has_bfloat16(device: torch.device) -> bool:
    """It is several times faster where the hardware has it, and far slower where it is emulated."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()

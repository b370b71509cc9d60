"""Where the network runs."""

import torch

from c3po.errors import C3POError


def pick_device(name: str) -> torch.device:
    """`auto` is the GPU where there is one."""
    if name == "cpu":
        return torch.device("cpu")
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if name == "auto":
        return torch.device(next((kind for kind in present if present[kind]), "cpu"))
    if name not in present:
        raise C3POError(f"unknown device '{name}': choose auto, cpu, cuda or mps")
    if not present[name]:
        raise C3POError(f"PyTorch finds no {name} device here; use --device cpu")
    return torch.device(name)

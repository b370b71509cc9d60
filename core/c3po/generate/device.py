"""Where the network runs."""

from importlib.metadata import version

from c3po.errors import C3POError


def pick_device(name: str) -> str:
    """`auto` is the GPU where there is one."""
    # PyTorch takes seconds to import, which is wasted on a build that has no GPU support.
    if name == "cpu" or (name == "auto" and version("torch").endswith("+cpu")):
        return "cpu"
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if name == "auto":
        return next((kind for kind in present if present[kind]), "cpu")
    if name not in present:
        raise C3POError(f"unknown device '{name}': choose auto, cpu, cuda or mps")
    if not present[name]:
        raise C3POError(f"PyTorch finds no {name} device here; use --device cpu")
    return name

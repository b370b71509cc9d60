"""Where the network runs."""

import ctypes
import sys
from importlib.metadata import version

from c3po.errors import C3POError


def pick_device(name: str) -> str:
    """`auto` is the GPU where there is one."""
    if name == "cpu" or (name == "auto" and not _may_have_gpu()):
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


def _may_have_gpu() -> bool:
    """PyTorch takes seconds and hundreds of megabytes to import, so it is asked only if it may say yes."""
    build = version("torch").partition("+")[2]
    if sys.platform == "darwin" or build.startswith("rocm"):
        return True
    try:
        return build != "cpu" and bool(
            ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        )
    except OSError:
        return False

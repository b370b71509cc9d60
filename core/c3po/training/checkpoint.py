"""What a run needs to go on after it was stopped or killed, and its loss plot."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from c3po.errors import C3POError
from c3po.files import write_atomically

CHECKPOINT = "checkpoint.safetensors"
CHECKPOINTS = "checkpoints"  # the folder of transformers' own
LOSSES = "loss.json"
_SAVE_SECONDS = 180


@dataclass
class Run:
    seed: int
    rate: float = 1.0  # the share of the peak learning rates that it reaches
    earlier: dict[str, Any] = field(default_factory=dict)  # the record of the run that it started from
    seconds: float = 0.0  # spent on training steps
    steps: int = 0
    lines: int = 0
    chunk: int = 0  # the next chunk of data
    losses: dict[str, list[tuple[float, float]]] = field(
        default_factory=dict
    )  # minutes and loss, by data set
    exact: dict[str, float] = field(default_factory=dict)  # the latest share of exact lines, by data set

    def note(self, losses: Mapping[str, float]) -> None:
        for name, loss in losses.items():
            self.losses.setdefault(name, []).append((self.seconds / 60, loss))

    def next_save(self, minutes: float) -> float:
        """Often enough for a curve, and at the end."""
        return min(self.seconds + min(max(minutes * 60 / 8, 5), _SAVE_SECONDS), minutes * 60)

    def record(self, device: str) -> dict[str, Any]:
        names = {"cpu": f"{os.cpu_count()} CPU cores"}
        return {
            "seed": self.seed,
            "minutes": round(self.seconds / 60, 1),
            "on": torch.cuda.get_device_name() if device == "cuda" else names.get(device, device),
            "steps": self.steps,
            "lines": self.lines,
            "exact": self.exact,
        } | ({"from": self.earlier} if self.earlier else {})

    def plot(self, folder: Path) -> None:
        write_atomically(folder / LOSSES, json.dumps(self.losses).encode())
        figure = Figure(figsize=(7, 4), layout="tight")
        draw_losses(figure.subplots(), self.losses)
        figure.savefig(folder / "loss.png", dpi=100)


def draw_losses(axes: Axes, curves: Mapping[str, list[tuple[float, float]]]) -> None:
    for name, points in curves.items():
        axes.plot(*zip(*points, strict=True), label=name, marker=".")
    axes.set(xlabel="minutes of training", ylabel="loss per output", yscale="log")
    axes.grid(alpha=0.3, which="both")
    axes.legend()


def save_checkpoint(folder: Path, run: Run, state: dict[str, Tensor]) -> None:
    tensors = {name: tensor.cpu() for name, tensor in state.items()}
    write_atomically(folder / CHECKPOINT, save(tensors, {"run": json.dumps(asdict(run))}))


def load_checkpoint(folder: Path, state: dict[str, Tensor]) -> Run:
    """Fills `state` in place."""
    try:
        with safe_open(folder / CHECKPOINT, "pt") as file:
            for name, tensor in state.items():
                tensor.copy_(file.get_tensor(name))
            return Run(**json.loads(file.metadata()["run"]))
    except (OSError, SafetensorError) as error:
        raise C3POError(f"{folder}: no checkpoint to resume from ({error})") from error


def check_unused(folder: Path) -> None:
    if any((folder / name).exists() for name in (CHECKPOINT, CHECKPOINTS, "model.json")):
        raise C3POError(f"{folder}: already holds a model; pass --resume, or choose another folder")

"""What a run needs to go on after it was stopped or killed, and its loss plot."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from c3po.errors import C3POError
from c3po.files import write_atomically

CHECKPOINT = "checkpoint.safetensors"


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


def plot_losses(folder: Path, run: Run) -> None:
    figure = Figure(figsize=(7, 4), layout="tight")
    axes = figure.subplots()
    for name, points in run.losses.items():
        axes.plot(*zip(*points, strict=True), label=name, marker=".")
    axes.set(xlabel="minutes of training", ylabel="loss per output", yscale="log")
    axes.grid(alpha=0.3, which="both")
    axes.legend()
    figure.savefig(folder / "loss.png", dpi=100)

"""The time-boxed loop that every network of our own trains in."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from torch import Tensor

from c3po.training.checkpoint import Run, save_checkpoint

Scores = Mapping[str, tuple[float, float]]  # by development set: the loss, and the share of exact lines


def train_for(
    minutes: float,
    run: Run,
    out: Path,
    state: dict[str, Tensor],
    learn: Callable[[float], tuple[float, int]],
    measure: Callable[[], Scores],
    save: Callable[[], None],
) -> None:
    """`learn` takes a step, given the share of the time that is spent, and returns its loss and its lines."""
    out.mkdir(parents=True, exist_ok=True)
    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task("", total=minutes * 60)
        losses: list[float] = []
        due = 0.0  # the first step is saved at once, so that even an early kill can resume
        while run.seconds < minutes * 60:
            run.steps += 1
            started = time.monotonic()
            loss, lines = learn(run.seconds / (minutes * 60))
            run.seconds += time.monotonic() - started
            run.lines += lines
            losses.append(loss)
            progress.update(bar, completed=run.seconds, description=f"step {run.steps:,}, loss {loss:.3f}")
            if run.seconds >= due:
                scores, loss = measure(), sum(losses) / len(losses)
                run.exact = {name: round(exact, 4) for name, (_, exact) in scores.items()}
                run.note({name: own for name, (own, _) in scores.items()} | {"training": loss})
                save()
                save_checkpoint(out, run, state)
                run.plot(out)
                exact = ", ".join(f"{name} {share:.1%}" for name, share in run.exact.items())
                progress.console.print(
                    f"{run.seconds / 60:.1f} min, {run.lines:,} lines, loss {loss:.3f}; exact: {exact}",
                    soft_wrap=True,
                )
                due, losses = run.next_save(minutes), []

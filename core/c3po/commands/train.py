"""`c3po train`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from c3po.commands.options import NOT_NEGATIVE, POSITIVE, Data, Device


def train(
    *,
    data: Data,
    out: Path,
    minutes: Annotated[float, POSITIVE] = 100.0,
    seed: Annotated[int, NOT_NEGATIVE] = 0,
    resume: bool = False,
    start_from: Annotated[Path | None, Parameter(name="--from")] = None,
    device: Device = "auto",
) -> None:
    """Train a model.

    Parameters
    ----------
    out
        The model folder to write.
    minutes
        How long to train.
    seed
        Seeds the generated data and the first weights.
    resume
        Continue the interrupted run in --out.
    start_from
        Start from the weights of this model folder.
    """
    from c3po.training import trainer

    trainer.train(data, out, minutes=minutes, seed=seed, resume=resume, start_from=start_from, device=device)

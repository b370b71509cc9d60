"""`c3po train`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from c3po.commands.options import NOT_NEGATIVE, POSITIVE, Device
from c3po.commands.terminal import progress_bar, say
from c3po.errors import C3POError


def train(
    *,
    data: Path,
    out: Path,
    recipe: str | None = None,
    base: str | None = None,
    minutes: Annotated[float | None, POSITIVE] = None,
    seed: Annotated[int, NOT_NEGATIVE] = 0,
    resume: bool = False,
    start_from: Annotated[Path | None, Parameter(name="--from")] = None,
    device: Device = "auto",
) -> None:
    """Train a model, or tune one on your own pairs.

    Parameters
    ----------
    data
        A folder laid out like the SPoC archive, or a file of pairs from `c3po phrases mine`.
    out
        The model folder to write.
    recipe
        default; pointer, which is the same network on SPoC alone; or one of the paper's: seq2seq,
        seq2seq-c3po, seq2seq-numbered, attention, attention-c3po, attention-numbered, transformer,
        transformer-c3po. With --base: plain, masked or few-shot.
    base
        Fine-tune this Hugging Face model, by name or folder. A name is downloaded.
    minutes
        How long to train; 100 unless given. Tuning takes as long as it needs, and at most this.
    seed
        Seeds the generated data and the first weights.
    resume
        Continue the interrupted run in --out.
    start_from
        Start from the weights of this model folder; for tuning, the shipped one unless given.
    """
    if not data.exists():
        raise C3POError(f"{data}: No such file or directory")
    if data.is_file():
        if recipe or base:
            raise C3POError(
                "c3po: a file of pairs tunes the default model, so it takes no --recipe or --base"
            )
        if resume:
            raise C3POError("c3po: tuning on a file of pairs cannot be resumed")
        from c3po.training.finetune import finetune

        with progress_bar("steps") as progress:
            outcome = finetune(
                data, out, start_from, minutes=minutes, seed=seed, device=device, progress=progress
            )
        for sample in outcome.skipped:
            say(f"{sample.place}: warning: left out, as the model cannot write this pair or it is too long")
        say(f"c3po: tuned on {outcome.pairs} pairs in {outcome.steps} steps; use it with --model {out}")
        return

    from c3po.training.recipes import train_recipe

    train_recipe(
        data,
        out,
        recipe,
        base,
        minutes=minutes or 100.0,
        seed=seed,
        resume=resume,
        start_from=start_from,
        device=device,
    )

"""`c3po reproduce`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from c3po.commands.options import POSITIVE, Data, Device
from c3po.commands.terminal import say
from c3po.errors import C3POError


def reproduce(
    *,
    data: Data,
    out: Path,
    minutes: Annotated[float, POSITIVE] = 10,
    only: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    base: str | None = None,
    device: Device = "auto",
) -> None:
    """Train and score the systems of the C3PO paper, and print its table with our figures.

    Parameters
    ----------
    out
        The folder for the models, the table and the loss curves. A later run goes on from there.
    minutes
        How long each system trains.
    only
        The rows to fill in, in place of all.
    base
        A Hugging Face model to fine-tune for a row of its own, such as google-t5/t5-small.
    """
    from c3po.evaluation import reproduction

    systems = reproduction.systems(base)
    for name in only or ():
        if name not in systems:
            raise C3POError(f"c3po: the rows are {', '.join(systems)}; '{name}' is not one")
    chosen = {name: system for name, system in systems.items() if not only or name in only}
    print(reproduction.reproduce(data, out, chosen, minutes, device, say), end="")

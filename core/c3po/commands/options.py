"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter, validators

from c3po.commands.terminal import say

if TYPE_CHECKING:
    from c3po.translator import Translator

Model = Annotated[Path | None, Parameter(help="A model folder to use in place of the shipped model.")]
Device = Annotated[Literal["auto", "cpu", "cuda", "mps"], Parameter(help="Where the model runs.")]
Data = Annotated[Path, Parameter(help="A folder laid out like the SPoC archive.")]
NOT_NEGATIVE = Parameter(validator=validators.Number(gte=0))
POSITIVE = Parameter(validator=validators.Number(gt=0))


def load_translator(model: Path | None, device: str = "auto") -> "Translator":
    from c3po.translator import Translator

    return Translator(model, device, notify=lambda text: say(f"c3po: {text}"))

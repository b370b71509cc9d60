"""Which trainer a recipe names. Each is imported when it is needed, since that takes seconds."""

from pathlib import Path

from c3po.errors import C3POError

PAPER = (
    "seq2seq",
    "seq2seq-c3po",
    "seq2seq-numbered",
    "attention",
    "attention-c3po",
    "attention-numbered",
    "transformer",
    "transformer-c3po",
)
OWN = ("default", "pointer")
PRETRAINED = ("plain", "masked", "few-shot")


def train_recipe(
    data: Path,
    out: Path,
    recipe: str | None = None,
    base: str | None = None,
    *,
    minutes: float,
    seed: int = 0,
    resume: bool = False,
    start_from: Path | None = None,
    device: str = "auto",
) -> None:
    known = PRETRAINED if base else (*OWN, *PAPER)
    recipe = recipe or known[0]
    if recipe not in known:
        where = "with" if base else "without"
        raise C3POError(f"c3po: the recipes {where} --base are {', '.join(known)}; '{recipe}' is not one")
    if start_from and recipe != "default":
        raise C3POError("c3po: only the default recipe can start --from another model")

    from c3po.classify.classifier import Classifier
    from c3po.generate.device import pick_device
    from c3po.model import SHIPPED
    from c3po.training.checkpoint import check_unused

    device = pick_device(device)
    if not resume:
        check_unused(out)
    if base:
        from c3po.training.pretrained import train_pretrained

        if not train_pretrained(data, out, base, recipe, minutes, seed, resume, device):
            return
    elif recipe in PAPER:
        from c3po.training.paper import train_paper

        train_paper(data, out, recipe, minutes, seed, resume, device)
    else:
        from c3po.training.trainer import train

        train(data, out, minutes, seed, resume, start_from, device, spoc_only=recipe == "pointer")
    if recipe != "default":  # it only tells pseudocode from prose and C++, which no recipe changes
        Classifier.load(SHIPPED).save(out)

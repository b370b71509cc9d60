"""The C3PO paper's table: each system is trained, and scored on the eval split a line at a time."""

import json
from collections.abc import Callable, Mapping
from itertools import batched
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from c3po import spoc
from c3po.combine.fill import spell
from c3po.commands.terminal import progress_bar
from c3po.cpp.syntax import without_braces
from c3po.evaluation.metrics import bleu
from c3po.files import write_atomically
from c3po.generate.device import pick_device
from c3po.generate.generator import Readings
from c3po.generate.loading import load_generator
from c3po.generate.vocabulary import Query
from c3po.lines import GREEDY, LineModel
from c3po.read.text import clean
from c3po.training.checkpoint import CHECKPOINT, CHECKPOINTS, LOSSES, draw_losses
from c3po.training.human import detached_pairs
from c3po.training.normalise import normalise
from c3po.training.pair import Pair
from c3po.training.recipes import train_recipe


class System(NamedTuple):
    bleu: str  # as published, like the next two
    parameters: str
    vocabularies: str
    recipe: str = ""  # where it is not the row's name
    base: str | None = None


_PLAIN, _MASKED = "6,495 / 5,647", "1,984 / 1,080"
_SYSTEMS = {
    "seq2seq": System("0.44", "20.3M", _PLAIN),
    "seq2seq-c3po": System("0.51", "12.8M", _MASKED),
    "seq2seq-numbered": System("0.54", "", ""),
    "attention": System("0.75", "4.5M", _PLAIN),
    "attention-c3po": System("0.69", "2.5M", _MASKED),
    "attention-numbered": System("0.66", "", ""),
    "transformer": System("0.01", "18.7M", _PLAIN),
    "transformer-c3po": System("0.19", "11.7M", _MASKED),
    "pointer": System("", "", ""),
}
_PRETRAINED = System("CodeT5: 0.85", "", "", "plain")
_RESULT = "result.json"
_TRAINED = "classifier.json"  # the last file that training writes
_AT_ONCE = 960  # lines, between steps of the progress bar
_COLUMNS = ("BLEU", "BLEU, one spelling", "exact lines", "parameters", "vocabularies", "trained")


def systems(base: str | None) -> dict[str, System]:
    return _SYSTEMS | ({Path(base).name: _PRETRAINED._replace(base=base)} if base else {})


def reproduce(
    data: Path,
    out: Path,
    chosen: Mapping[str, System],
    minutes: float,
    device: str,
    say: Callable[[str], None],
) -> str:
    """Fills in the chosen rows that `out` lacks, and returns the table of all that it then has."""
    for name, system in chosen.items():
        folder = out / name
        if (folder / _RESULT).exists():
            continue
        if not (folder / _TRAINED).exists():
            say(f"{name}: training")
            resume = any((folder / each).exists() for each in (CHECKPOINT, CHECKPOINTS))
            train_recipe(
                data,
                folder,
                system.recipe or name,
                system.base,
                minutes=minutes,
                resume=resume,
                device=device,
            )
        say(f"{name}: scoring")
        model = LineModel(load_generator(folder), pick_device(device), say)
        result = _scored(model, data) | {"losses": json.loads((folder / LOSSES).read_bytes())}
        write_atomically(folder / _RESULT, json.dumps(result).encode())
    found = {path.parent.name: json.loads(path.read_bytes()) for path in sorted(out.glob(f"*/{_RESULT}"))}
    results = {name: found[name] for name in [*_SYSTEMS, *found] if name in found}
    _plot(results, out / "losses.png")
    table = _table(results)
    write_atomically(out / "table.md", table.encode())
    return table


def _scored(model: LineModel, data: Path) -> dict[str, Any]:
    programs = spoc.programs(data, "eval")
    pairs = list(detached_pairs(programs))
    references = [row.code for program in programs for row in program if row.text]
    views = {"": [pair.alone() for pair in pairs]}
    if model.generator.sees == "tokens":
        views = {", the line alone": views[""], ", with file context": pairs}
    scores = {view: _figures(_translated(model, lines), references) for view, lines in views.items()}
    return {"scores": scores, "sizes": model.generator.sizes(), "training": model.generator.training}


def _translated(model: LineModel, pairs: list[Pair]) -> list[str]:
    """The generator's own first choice. No check of the choosing stage helps it."""
    generator = model.generator
    queries = [pair.query()._replace(prompt=generator.prompt(clean(pair.text), ())) for pair in pairs]
    fitting = dict.fromkeys(query for query in queries if 0 < len(query.tokens) <= generator.longest)
    found: dict[Query, Readings] = {}
    with progress_bar("lines") as progress:
        for part in batched(sorted(fitting, key=lambda query: len(query.tokens)), _AT_ONCE):
            progress(len(found), len(fitting))
            found.update(model.read(part, GREEDY))
    return [
        spell(found[query].options[0][0], pair.scope) if query in found and found[query].options else ""
        for query, pair in zip(queries, pairs, strict=True)
    ]


def _figures(outputs: list[str], references: list[str]) -> tuple[float, float, float]:
    alike = ([" ".join(normalise(code)) or code for code in side] for side in (outputs, references))
    exact = sum(without_braces(a) == without_braces(b) for a, b in zip(outputs, references, strict=True))
    return bleu(outputs, references), bleu(*alike), exact / len(outputs)


def _table(results: dict[str, Any]) -> str:
    def beside(ours: str, published: str) -> str:
        return f"{ours} ({published})" if published else ours

    rows = [("system", *_COLUMNS), ("---",) * (1 + len(_COLUMNS))]
    for name, result in results.items():
        system, training, (parameters, inputs, outputs) = (
            _SYSTEMS.get(name, _PRETRAINED),
            result["training"],
            result["sizes"],
        )
        rows += [
            (
                f"`{name}`{view}",
                beside(f"{written:.3f}", system.bleu),
                f"{alike:.3f}",
                f"{exact:.1%}",
                beside(f"{parameters / 1e6:.1f}M", system.parameters),
                beside(f"{inputs:,} / {outputs:,}", system.vocabularies),
                f"{training['minutes']:g} min on {training['on']}, {training['lines']:,} lines",
            )
            for view, (written, alike, exact) in result["scores"].items()
        ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\nThe paper's figures are in brackets.\n"


def _plot(results: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(12, 4.5), layout="constrained")
    for axes, lines in zip(figure.subplots(1, 2, sharey=True), ("training", "SPoC dev"), strict=True):
        draw_losses(
            axes, {name: each["losses"][lines] for name, each in results.items() if lines in each["losses"]}
        )
        axes.set_title(lines)
    figure.savefig(path, dpi=90)

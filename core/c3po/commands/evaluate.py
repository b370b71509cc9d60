"""`c3po eval`."""

import random
from pathlib import Path
from typing import Annotated, Literal

from c3po.commands.options import NOT_NEGATIVE, POSITIVE, Data, Device, Model, load_translator
from c3po.commands.terminal import progress_bar
from c3po.errors import C3POError


def evaluate(
    *,
    data: Data,
    split: Literal["dev", "eval", "testp", "testw"],
    sample: Annotated[int | None, POSITIVE] = None,
    seed: int = 0,
    budget: Annotated[int, NOT_NEGATIVE] = 0,
    tests: bool = False,
    samples: Annotated[int, NOT_NEGATIVE] = 0,
    failures: Path | None = None,
    plot: Path = Path("success-by-budget.png"),
    model: Model = None,
    device: Device = "auto",
) -> None:
    """Score a model on SPoC: BLEU, CodeBLEU, exact lines, and programs that compile and pass.

    Parameters
    ----------
    split
        The programs to score.
    sample
        Score this many random programs in place of the whole split.
    seed
        Seeds --sample and --samples.
    budget
        The most compiler runs to spend on a program.
    tests
        Let each problem's public tests guide the search. The hidden tests only ever judge.
    samples
        Draw this many programs from each one's candidates, for pass@k.
    failures
        Write each failed program's wrong lines and its error to this file.
    plot
        Where the plot of success by budget goes, when there is a budget.
    """
    from c3po import spoc
    from c3po.build.compiler import require_compiler

    if tests and not budget:
        raise C3POError("c3po: --tests needs a --budget")
    if plot.suffix not in (".png", ".svg", ".pdf"):
        raise C3POError(f"{plot}: the plot must be a .png, .svg or .pdf file")
    for path in (failures, plot):  # fail now, and not after the long part
        if path and (path.is_dir() or not path.parent.is_dir()):
            raise C3POError(f"{path}: cannot write a file there")
    require_compiler()
    everything = spoc.programs(data, split)
    if not everything:
        raise C3POError(f"{data}: the {split} split is empty")
    programs = random.Random(seed).sample(everything, min(sample, len(everything))) if sample else everything

    from c3po.evaluation import report, scoring, tagging
    from c3po.training.human import detached_pairs

    settings = scoring.Settings(budget, tests, samples, seed)
    translator = load_translator(model, device)
    with progress_bar("programs") as progress:
        results = scoring.score(translator, data, programs, settings, progress)
    tags = tagging.score_tagger(translator.lines.generator, detached_pairs(programs))
    print(report.summary(split, len(everything), results, settings, tags))
    if failures:
        failures.write_text(report.failures(results), encoding="utf-8")
    if budget:
        report.plot(split, results, plot)
        print(f"\nPlot: {plot}")

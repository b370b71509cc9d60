"""Put the results of an evaluation into words, tables and a plot."""

import re
from collections import Counter
from pathlib import Path

from c3po.cpp.syntax import without_braces
from c3po.evaluation.codebleu import code_bleu
from c3po.evaluation.metrics import bleu, pass_at, share
from c3po.evaluation.scoring import Result, Settings, steps
from c3po.evaluation.tagging import Tagging
from c3po.training.normalise import normalise

_KINDS_SHOWN = 10
_OVERLAP = (
    "The shipped model, like any of the default recipe, was trained on all of this split but its dev\n"
    "problems: for such a model these figures do not measure unseen text. Use dev, testp or testw."
)


def summary(
    split: str, split_size: int, results: list[Result], settings: Settings, tagging: Tagging | None = None
) -> str:
    title = f"{split}: {len(results)} of {split_size} programs"
    sections = [
        title + (f", seed {settings.seed}" if len(results) < split_size else ""),
        _OVERLAP if split == "eval" else "",
        _lines(results),
        _tagger(tagging) if tagging else "",
        _programs(results, settings),
        _pass_at_k(results, settings.samples) if settings.samples else "",
        _kinds(results),
    ]
    return "\n\n".join(filter(None, sections))


def failures(results: list[Result]) -> str:
    """For each failed program, its verdict and the lines that differ from the gold code."""
    parts = []
    for result in results:
        if not result.verdict.passed:
            first = result.rows[0]
            parts.append(f"== {first.problem} {first.submission} {first.worker}: {result.verdict}")
            for number, (row, code) in enumerate(zip(result.rows, result.final, strict=True), start=1):
                if row.text and not _same(code, row.code):
                    parts += [f"{number:4}  {row.text}", f"    gold: {row.code}", f"    ours: {code}"]
            parts.append("")
    return "\n".join(parts)


def plot(split: str, results: list[Result], path: Path) -> None:
    from matplotlib.figure import Figure

    counts = _by_budget(results)
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for column, label in enumerate(["compile", "pass the hidden tests"]):
        axes.plot(
            list(counts), [100 * row[column] / len(results) for row in counts.values()], "o-", label=label
        )
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)
    axes.set_xticks(list(counts), [str(budget) for budget in counts])
    axes.set(title=f"{split}, {len(results)} programs", xlabel="compiler runs", ylabel="% of programs")
    axes.set_ylim(0, 102)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=120)


def _same(code: str, gold: str) -> bool:
    return bool(code) and normalise(code) == normalise(gold)


def _lines(results: list[Result]) -> str:
    pairs = [
        (code, row.code)
        for result in results
        for row, code in zip(result.rows, result.first_try, strict=True)
        if row.text
    ]
    outputs, references = [code for code, _ in pairs], [gold for _, gold in pairs]
    written = sum(without_braces(code) == without_braces(gold) for code, gold in pairs)
    return (
        "Lines, first try. Each is chosen with its program in view; the paper's models see the line alone.\n"
        f"  BLEU               {bleu(outputs, references):6.3f}\n"
        f"  CodeBLEU           {code_bleu(outputs, references):6.3f}\n"
        f"  exact, as written  {share(written, len(pairs))}\n"
        f"  exact, normalised  {share(sum(_same(code, gold) for code, gold in pairs), len(pairs))}"
    )


def _tagger(tagging: Tagging) -> str:
    return (
        "Tokens that the copy tagger marks\n"
        f"  precision          {share(tagging.right, tagging.tagged)}\n"
        f"  recall             {share(tagging.right, tagging.copied)}"
    )


def _by_budget(results: list[Result]) -> dict[int, tuple[int, int]]:
    """How many programs compile, and how many pass."""
    counts = {}
    for budget in results[0].verdicts:
        verdicts = [result.verdicts[budget].result() for result in results]
        counts[budget] = sum(one.compiled for one in verdicts), sum(one.passed for one in verdicts)
    return counts


def _programs(results: list[Result], settings: Settings) -> str:
    guide = "the compiler and the public tests" if settings.use_tests else "the compiler"
    title = "Programs, judged on the hidden tests" + (
        f"; {guide} guided the search" if settings.budget else ""
    )
    rows = [
        f"  {budget:6}  {share(compiled, len(results)):24}{share(passed, len(results))}"
        for budget, (compiled, passed) in _by_budget(results).items()
    ]
    return "\n".join([title, f"  budget  {'compile':24}  pass", *rows])


def _pass_at_k(results: list[Result], samples: int) -> str:
    passed = [sum(verdict.result().passed for verdict in result.samples) for result in results]
    rows = [
        f"  pass@{k:<5}{sum(pass_at(k, samples, count) for count in passed) / len(passed):6.1%}"
        for k in steps(samples)
    ]
    return "\n".join([f"From {samples} programs drawn from each one's candidates", *rows])


def _kinds(results: list[Result]) -> str:
    kinds = Counter(_kind(result) for result in results if not result.verdict.passed)
    rows = [f"  {count:6}  {kind}" for kind, count in kinds.most_common(_KINDS_SHOWN)]
    return "\n".join(["Commonest failures", *rows]) if rows else ""


def _kind(result: Result) -> str:
    verdict = result.verdict
    if result.untranslated:
        return "a line was left untranslated"
    if verdict.compiled:
        return verdict.kind
    general = re.split(r" \(| \{|; did you mean", re.sub(r"'[^']*'", "_", verdict.detail))[0]
    return f"{verdict.kind}: {general}"

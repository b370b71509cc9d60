"""Score everyday cases: `python -m c3po.evaluation.cases DIR`."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from c3po.cli import launch, make_app
from c3po.commands.options import Model, load_translator
from c3po.errors import C3POError
from c3po.evaluation.judge import Judge, Verdict, judging, no_output
from c3po.evaluation.metrics import share
from c3po.files import read_text
from c3po.read.text import split_lines

if TYPE_CHECKING:
    from c3po.translator import Translator

Case = dict[str, Any]

_FIELDS = {
    "programs": {"name", "style", "pseudocode", "tests"},
    "comments": {"name", "source", "line", "tests"},
    "prose": {"comment"},
}
_FUNCTION = "#include <iostream>\n\nint main() {{\n    int count = 0;\n    {}\n}}\n"
_COMMENT_LINE = 4  # of _FUNCTION


@dataclass(frozen=True)
class _Attempt:
    code: str
    sure: bool
    verdict: Future[Verdict]


def score_cases(folder: Path, /, *, model: Model = None, failures: bool = False) -> None:
    """Score a model on everyday programs, comments and prose.

    Parameters
    ----------
    folder
        Holds any of programs.jsonl, comments.jsonl and prose.jsonl.
    failures
        Also show each case that failed.
    """
    programs, comments, prose = (_read(folder / f"{name}.jsonl", fields) for name, fields in _FIELDS.items())
    if not (programs or comments or prose):
        raise C3POError(f"{folder}: holds none of {', '.join(f'{name}.jsonl' for name in _FIELDS)}")
    translator = load_translator(model)
    with judging() as judge:
        for cases, section in ((programs, _programs), (comments, _comments)):
            if cases:
                print(*section(translator, judge, cases, failures), sep="\n", flush=True)
    if prose:
        print(*_prose(translator, prose, failures), sep="\n")


def _programs(translator: "Translator", judge: Judge, cases: list[Case], failures: bool) -> Iterator[str]:
    def translate(case: Case) -> tuple[str, bool]:
        translation = translator.translate(case["pseudocode"])
        return translation.code, translation.ok

    attempts = [_attempt(judge, case, partial(translate, case)) for case in cases]
    styles = defaultdict(list)
    for case, attempt in zip(cases, attempts, strict=True):
        styles[case["style"]].append(attempt)
        if failures and not attempt.verdict.result().passed:
            yield f"== {case['name']}: {attempt.verdict.result()}\n{case['pseudocode']}\n--\n{attempt.code}"
    yield "Programs that pass"
    for style, some in [*sorted(styles.items()), ("all", attempts)]:
        yield f"  {style:22}{_passing(some)}"


def _comments(translator: "Translator", judge: Judge, cases: list[Case], failures: bool) -> Iterator[str]:
    from c3po.editing import Document, apply, suggest

    def complete(case: Case) -> tuple[str, bool]:
        suggestion = suggest(translator, Document(case["source"]), case["line"], case["line"])
        if suggestion is None:
            raise C3POError("nothing was suggested")
        return apply(case["source"], suggestion.edits), suggestion.sure

    attempts = [_attempt(judge, case, partial(complete, case)) for case in cases]
    for case, attempt in zip(cases, attempts, strict=True):
        if failures and not attempt.verdict.result().passed:
            lines = split_lines(case["source"])
            added = [line for line in split_lines(attempt.code) if line not in lines]
            title = f"== {case['name']}{' (sure)' * attempt.sure}: {attempt.verdict.result()}"
            yield "\n".join([title, lines[case["line"]], *added, ""])
    sure = [attempt for attempt in attempts if attempt.sure]
    ghosts = sum(_has_ghost_text(translator, case["source"], case["line"]) for case in cases)
    yield "Comments"
    yield f"  pass                  {_passing(attempts)}"
    yield f"  presented as sure     {share(len(sure), len(cases))}"
    yield f"  of those, pass        {_passing(sure)}"
    yield f"  get ghost text        {share(ghosts, len(cases))}"


def _prose(translator: "Translator", cases: list[Case], failures: bool) -> Iterator[str]:
    comments = [case["comment"] for case in cases]
    wrong = [text for text in comments if _has_ghost_text(translator, _FUNCTION.format(text), _COMMENT_LINE)]
    if failures:
        yield from (f"== ghost text on: {text}" for text in wrong)
    yield "Prose"
    yield f"  gets ghost text       {share(len(wrong), len(cases))}"


def _has_ghost_text(translator: "Translator", source: str, line: int) -> bool:
    from c3po.editing import Document, ghost_text

    return ghost_text(translator, Document(source), line, len(split_lines(source)[line])) is not None


def _attempt(judge: Judge, case: Case, produce: Callable[[], tuple[str, bool]]) -> _Attempt:
    try:
        code, sure = produce()
    except Exception as error:
        return _Attempt("", False, no_output(error))
    tests = [(test["input"], test["output"]) for test in case["tests"]]
    return _Attempt(code, sure, judge.submit(code, tests))


def _passing(attempts: list[_Attempt]) -> str:
    return share(sum(attempt.verdict.result().passed for attempt in attempts), len(attempts))


def _read(path: Path, fields: set[str]) -> list[Case]:
    cases = []
    for number, line in enumerate(split_lines(read_text(path)) if path.exists() else (), start=1):
        if not line.strip():
            continue
        try:
            case = json.loads(line)
        except ValueError as error:
            raise C3POError(f"{path}:{number}: not JSON") from error
        if not isinstance(case, dict) or not fields <= case.keys():
            raise C3POError(f"{path}:{number}: a case needs {', '.join(sorted(fields))}")
        cases.append(case)
    return cases


if __name__ == "__main__":
    app = make_app("c3po.evaluation.cases", "Score a model on everyday programs, comments and prose.")
    app.default(score_cases)
    launch(app)

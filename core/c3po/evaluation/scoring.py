"""Translate SPoC programs and have them judged."""

import math
import os
import random
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from c3po import spoc
from c3po.build.compiler import require_compiler
from c3po.build.process import workers
from c3po.build.testing import Case
from c3po.choose.search import best_by_runs
from c3po.choose.trials import Drafter, by_line
from c3po.errors import C3POError
from c3po.evaluation.judge import Judge, RememberingExaminer, Verdict, judging, no_output
from c3po.program import Line, Translation

if TYPE_CHECKING:
    from c3po.translator import Translator

_STEPS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000)


@dataclass(frozen=True)
class Settings:
    budget: int = 0
    use_tests: bool = False
    samples: int = 0
    seed: int = 0


@dataclass
class Result:
    rows: list[spoc.Row]  # one for each line of the text that the translator was given
    first_try: list[str]  # our code for each row
    final: list[str]  # the same, after the search
    verdicts: dict[int, Future[Verdict]] = field(default_factory=dict)  # by budget, from 0 upward
    samples: list[Future[Verdict]] = field(default_factory=list)
    untranslated: bool = False

    @property
    def verdict(self) -> Verdict:
        return self.verdicts[max(self.verdicts)].result()

    def futures(self) -> list[Future[Verdict]]:
        return [*self.verdicts.values(), *self.samples]


def steps(most: int) -> list[int]:
    """The budgets, or the values of k, that a table shows."""
    return [step for step in _STEPS if step < most] + [most] * (most > 0)


def score(
    translator: "Translator",
    data: Path,
    programs: list[list[spoc.Row]],
    settings: Settings,
    progress: Callable[[int, int], None],
) -> list[Result]:
    problems = sorted({program[0].problem for program in programs})
    hidden = {problem: spoc.problem_tests(data, problem, "hidden") for problem in problems}
    public = {name: spoc.problem_tests(data, name, "public") for name in problems if settings.use_tests}
    for problem, tests in hidden.items():
        if not tests:
            raise C3POError(f"{data}: problem {problem} has no hidden tests")
    turn = (
        threading.Lock()
    )  # the translator serves one thread at a time; compilers and programs run meanwhile

    def attempt(program: list[spoc.Row]) -> Result:
        def drafter(wide: bool) -> Drafter:
            with turn:
                draft = translator.drafter(spoc.as_typed(program), wide=wide)

            def in_turn(pins: Mapping[Line, str]) -> Translation:
                with turn:
                    return draft(pins)

            return in_turn

        name = program[0].problem
        return _attempt(drafter, judge, program, public.get(name, []), hidden[name], settings)

    results = []
    with judging() as judge, workers(os.cpu_count() or 1) as pool:
        for result in pool.map(attempt, programs):
            wait(result.futures())
            results.append(result)
            progress(len(results), len(programs))
    return results


def _attempt(
    drafter: Callable[[bool], Drafter],
    judge: Judge,
    program: list[spoc.Row],
    public: list[Case],
    hidden: list[Case],
    settings: Settings,
) -> Result:
    rows = spoc.typed_rows(program)
    result = Result(rows, [""] * len(rows), [""] * len(rows))
    try:
        draft = drafter(False)
        latest = first = draft({})
        result.first_try = _code_by_row(first, len(rows))
        result.verdicts[0] = judge.submit(first.code, hidden)
        if settings.budget:
            found = best_by_runs(
                lambda pins: draft(pins) if pins else first,
                lambda: drafter(True)({}),
                RememberingExaminer(require_compiler(), public),
                settings.budget,
            )
            for budget in steps(settings.budget):
                latest = found[:budget][-1]
                result.verdicts[budget] = judge.submit(latest.code, hidden)
        if settings.samples:
            chance = random.Random(f"{settings.seed} {spoc.as_typed(program)}")
            drawn = _sampled(draft, first, settings.samples, chance)
            result.samples = [judge.submit(translation.code, hidden) for translation in drawn]
        result.final = _code_by_row(latest, len(rows))
        result.untranslated = any(
            statement.status == "untranslated" for statement in by_line(latest).values()
        )
    except Exception as error:
        for budget in [0, *steps(settings.budget)]:
            result.verdicts.setdefault(budget, no_output(error))
    return result


def _code_by_row(translation: Translation, rows: int) -> list[str]:
    found: list[list[str]] = [[] for _ in range(rows)]
    for line, statement in by_line(translation).items():
        if statement.status != "untranslated":
            found[line.number].append(statement.code)
    return [" ".join(parts) for parts in found]


def _sampled(draft: Drafter, first: Translation, count: int, chance: random.Random) -> list[Translation]:
    """Programs in which each line is drawn from its candidates, by the softmax of their scores."""
    statements = by_line(first)
    drawn = []
    for _ in range(count):
        pins: dict[Line, str] = {}
        for line, statement in statements.items():
            if statement.candidates:
                top = max(candidate.score for candidate in statement.candidates)
                weights = [math.exp(candidate.score - top) for candidate in statement.candidates]
                (choice,) = chance.choices(statement.candidates, weights)
                if choice is not statement.candidates[0]:
                    pins[line] = choice.code
        drawn.append(draft(pins) if pins else first)
    return drawn

"""Compile a search's programs, and see how near each comes to passing the tests."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from c3po.build.cache import digest
from c3po.build.compiler import Compiler
from c3po.build.diagnostics import CompileError
from c3po.build.process import Limits
from c3po.build.testing import Case, Failure, run_test

_MOST_FAILURES = 5  # more of them say little more about a program
_LEAST_SECONDS = 0.3
_SLOWDOWN = 5
_OUTPUT_KEPT = 2000  # characters


@dataclass(frozen=True)
class Findings:
    errors: list[CompileError]
    failure: Failure | None = None  # the first
    passed: int = 0
    nearness: float = 0.0  # of the outputs to the expected ones, from 0 to 1
    behaviour: str = ""  # equal for programs that did the same

    @property
    def works(self) -> bool:
        return not self.errors and self.failure is None

    @property
    def bad_lines(self) -> int:
        return len({error.line for error in self.errors})


class Examiner:
    """Serves one search.

    Its programs are near copies of each other, so one that takes far longer than the others is taken to loop
    without end. The first gets the full time, and so does one that is passing, until one such has run out.
    """

    def __init__(self, compiler: Compiler, tests: Sequence[Case]) -> None:
        self.compiler, self.tests = compiler, tests
        self._longest: float | None = None  # wall-clock seconds of a test that did not run out
        self._is_patient = True

    def examine(self, code: str) -> Findings:
        with self.compiler.build(code) as build:
            return Findings(build.errors) if build.errors else self._test(build.program)

    def _test(self, program: Path) -> Findings:
        is_first = self._longest is None
        failures: list[Failure] = []
        passed = 0
        for index in range(len(self.tests)):
            is_passing = passed > 0 and not failures and self._is_patient
            brief = max(_LEAST_SECONDS, _SLOWDOWN * (self._longest or 0))
            start = time.monotonic()
            limits = Limits(wall_seconds=None if is_first or is_passing else brief)
            failure = run_test(program, self.tests, index, limits)
            has_run_out = failure is not None and failure.kind == "time-out"
            self._longest = max(self._longest or 0, 0 if has_run_out else time.monotonic() - start)
            passed += not failure
            failures += [failure] if failure else []
            self._is_patient &= not (has_run_out and is_passing)
            if has_run_out or len(failures) == _MOST_FAILURES:
                break
        if not failures:
            return Findings([], None, passed, 1.0)
        credit = sum(_nearness(failure, self.tests[failure.index][1]) for failure in failures)
        return Findings(
            [],
            replace(failures[0], output=failures[0].output[:_OUTPUT_KEPT]),
            passed,
            (passed + credit) / max(len(self.tests) if has_run_out else 0, passed + len(failures)),
            digest([(failure.index, failure.kind, failure.output.split()) for failure in failures]),
        )


def _nearness(failure: Failure, expected: str) -> float:
    if failure.kind != "wrong output":
        return 0.0
    got, wanted = failure.output.lower().split(), expected.lower().split()
    if "".join(got) == "".join(wanted):
        return 0.9
    return 0.1 + 0.6 * sum(map(_likeness, got, wanted)) / max(len(got), len(wanted))


def _likeness(got: str, wanted: str) -> float:
    with suppress(ValueError, ZeroDivisionError):
        low, high = sorted([abs(float(got)), abs(float(wanted))])
        if got != wanted and math.isfinite(low + high):
            return 0.2 + 0.4 * low / high
    return 1.0 if got == wanted else 0.2

"""Decide whether a program passes its tests, as SPoC results are judged."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass

from c3po.build.cache import Memo, digest
from c3po.build.compiler import require_compiler
from c3po.build.diagnostics import CompileError
from c3po.build.examiner import Examiner, Findings
from c3po.build.process import Limits, workers
from c3po.build.testing import Case, Failure, first_failure

_STANDARDS = ("gnu++17", "gnu++11")


@dataclass(frozen=True)
class Verdict:
    kind: str  # "passed", "compile error", "no output", or the kind of a test's Failure
    detail: str = ""
    code_line: str = ""  # the C++ that the compiler rejected

    @property
    def passed(self) -> bool:
        return self.kind == "passed"

    @property
    def compiled(self) -> bool:
        return self.kind not in ("compile error", "no output")

    def __str__(self) -> str:
        return f"{self.detail or self.kind}" + (f"\n      in: {self.code_line}" if self.code_line else "")


class Judge:
    """Judges in the background, and remembers its verdicts on disk."""

    def __init__(self, pool: Executor) -> None:
        self._pool = pool
        self._compilers = [require_compiler(standard) for standard in _STANDARDS]
        self._asked: dict[str, Future[Verdict]] = {}

    def submit(self, code: str, tests: Sequence[Case]) -> Future[Verdict]:
        key = digest(code, tests, astuple(Limits()), [compiler.identity for compiler in self._compilers])
        if key not in self._asked:
            self._asked[key] = self._pool.submit(self._remembered, key, code, tests)
        return self._asked[key]

    def _remembered(self, key: str, code: str, tests: Sequence[Case]) -> Verdict:
        memo = Memo("verdicts", key)
        with suppress(TypeError):
            return Verdict(*memo.read())
        verdict = self._judge(code, tests)
        # An error that names no line of the program may be the machine's: a full disk, a killed compiler.
        if verdict.compiled or verdict.code_line:
            memo.write(astuple(verdict))
        return verdict

    def _judge(self, code: str, tests: Sequence[Case]) -> Verdict:
        errors: list[CompileError] = []
        for compiler in self._compilers:
            with compiler.build(code) as build:
                if not build.errors:
                    failure = first_failure(build.program, tests)
                    return Verdict(failure.kind, failure.describe(tests)) if failure else Verdict("passed")
                errors += build.errors
        line, text = errors[0].line, errors[0].text
        rejected = "" if line is None else "".join(code.split("\n")[line : line + 1])
        return Verdict("compile error", text, rejected.strip())


class RememberingExaminer(Examiner):
    """Lets an evaluation resume: a remembered trial still counts as a compiler run, but takes no time."""

    def examine(self, code: str) -> Findings:
        memo = Memo("trials", digest(code, self.tests, self.compiler.identity))
        with suppress(TypeError, ValueError):
            errors, failure, *rest = memo.read()
            return Findings([CompileError(*each) for each in errors], failure and Failure(*failure), *rest)
        findings = super().examine(code)
        if all(error.line is not None for error in findings.errors):
            memo.write(astuple(findings))
        return findings


@contextmanager
def judging() -> Iterator[Judge]:
    with workers(os.cpu_count() or 1) as pool:
        yield Judge(pool)


def no_output(error: Exception) -> Future[Verdict]:
    """The verdict on an input that made the translator raise: one failure, and not the end of a long run."""
    verdict: Future[Verdict] = Future()
    verdict.set_result(Verdict("no output", f"{type(error).__name__}: {error}"))
    return verdict

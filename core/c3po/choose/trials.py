"""What both searches work with: changes to a draft, and trials of the programs that result."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from c3po.build.compiler import Compiler
from c3po.build.diagnostics import CompileError
from c3po.build.process import Limits
from c3po.build.testing import Case, Failure, first_failure
from c3po.choose.meaning import meaning
from c3po.program import Candidate, Line, Statement, Translation, walk

Drafter = Callable[[Mapping[Line, str]], Translation]

# Once a program has run out of time its near copies are likely to, so they get less.
_SECONDS_AFTER_TIME_OUT = 1


@dataclass(frozen=True)
class Change:
    line: Line
    candidate: Candidate
    cost: float  # how much less likely it is than the draft's choice


@dataclass(frozen=True)
class Draft:
    changes: Mapping[Line, Change]
    translation: Translation


@dataclass(frozen=True)
class Trial:
    draft: Draft
    errors: list[CompileError]
    failure: Failure | None

    @property
    def works(self) -> bool:
        return not self.errors and self.failure is None


def by_line(translation: Translation) -> dict[Line, Statement]:
    return {statement.line: statement for statement in walk(translation.statements) if statement.line}


def changes_to(line: Line, statement: Statement) -> list[Change]:
    """The other meanings that a line may have, likeliest first."""
    if statement.status == "verbatim":
        return []
    seen = {meaning(statement.code)}
    changes = []
    for candidate in sorted(statement.candidates, key=lambda candidate: -candidate.score):
        if (key := meaning(candidate.code)) not in seen:
            seen.add(key)
            changes.append(Change(line, candidate, max(statement.candidates[0].score - candidate.score, 0)))
    return changes


class Bench:
    """Drafts programs, and compiles and tests each at most once, within a budget of compiler runs."""

    def __init__(
        self, drafter: Drafter, compiler: Compiler, tests: Sequence[Case], budget: int, pool: Executor
    ) -> None:
        self.tests = tests
        self.runs_left = budget
        self._drafter = drafter
        self._compiler = compiler
        self._pool = pool
        self._tried: set[str] = set()
        self._seconds = Limits.seconds

    def draft(self, changes: Iterable[Change]) -> Draft:
        """The program with these changes. Of two changes to one line, the later holds."""
        latest = {change.line: change for change in changes}
        return Draft(latest, self._drafter({line: change.candidate.code for line, change in latest.items()}))

    def claim(self, draft: Draft) -> bool:
        """Spend a run on this program, unless it has had one."""
        if draft.translation.code in self._tried:
            return False
        self._tried.add(draft.translation.code)
        self.runs_left -= 1
        return True

    def run(self, drafts: list[Draft]) -> list[Trial]:
        trials = list(self._pool.map(self._run, drafts))
        if any(trial.failure and trial.failure.kind == "time-out" for trial in trials):
            self._seconds = _SECONDS_AFTER_TIME_OUT
        return trials

    def _run(self, draft: Draft) -> Trial:
        with self._compiler.build(draft.translation.code) as build:
            failure = None if build.errors else first_failure(build.program, self.tests, self._seconds)
        return Trial(draft, build.errors, failure)

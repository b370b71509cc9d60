"""What both searches work with: changes to a draft, and trials of the programs that result."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass

from c3po.build.examiner import Examiner, Findings
from c3po.choose.meaning import meaning
from c3po.choose.variations import Variation
from c3po.cpp.syntax import parse_line
from c3po.program import Candidate, Line, Statement, Translation, walk

Drafter = Callable[[Mapping[Line, str]], Translation]

_POLL = 0.05  # seconds


@dataclass(frozen=True)
class Pin:
    candidate: Candidate
    is_reading: bool = True  # the model offered it; otherwise it departs from the line's words
    needs_tests: bool = False  # that it compiles is no reason to choose it
    safeguards: tuple[Variation, ...] = ()  # harmless variations, which another reading of the line keeps


@dataclass(frozen=True, eq=False)
class Change:
    pins: Mapping[Line, Pin]
    cost: float  # minus the log of the odds that it is needed
    is_harmless: bool = False  # it leaves a right program right

    @property
    def needs_tests(self) -> bool:
        return any(pin.needs_tests for pin in self.pins.values())

    @property
    def key(self) -> Hashable:
        return frozenset((line, pin.candidate.code) for line, pin in self.pins.items())


@dataclass(frozen=True)
class Trial:
    pins: Mapping[Line, Pin]
    translation: Translation
    findings: Findings


def by_line(translation: Translation) -> dict[Line, Statement]:
    return {statement.line: statement for statement in walk(translation.statements) if statement.line}


def is_open(statement: Statement) -> bool:
    """The writer's own C++, and what a taught phrase gave, are never changed."""
    return statement.status != "verbatim" and not any(each.phrase for each in statement.candidates[:1])


def joined(pins: Mapping[Line, Pin], changes: Iterable[Change]) -> dict[Line, Pin]:
    """Of two changes to one line, the later holds."""
    return {**pins, **{line: pin for change in changes for line, pin in change.pins.items()}}


class Bench:
    """Drafts programs, and compiles and tests each at most once, within a budget of compiler runs.

    `waiting` is called again and again while a result is awaited, and may raise.
    """

    def __init__(
        self, drafter: Drafter, examiner: Examiner, budget: int, pool: Executor, waiting: Callable[[], None]
    ) -> None:
        self.runs_left = budget
        self._drafter = drafter
        self._examiner = examiner
        self._pool = pool
        self._waiting = waiting
        self._pinned: set[Hashable] = set()
        self._drafted: set[Hashable] = set()

    def first(self) -> Trial:
        translation = self._drafter({})
        _is_new(_codes(translation), self._drafted)
        return self.finish(self._submit({}, translation))

    def start(self, pins: Mapping[Line, Pin], base: Trial) -> Future[Trial] | None:
        """Spend a run on this program, unless one like it has had one or the pins spoil lines of `base`."""
        codes = {line: pin.candidate.code for line, pin in pins.items()}
        if not all(parse_line(code).ok for code in codes.values()) or not _is_new(codes, self._pinned):
            return None
        translation = self._drafter(codes)
        if _flaws(translation, pins) > _flaws(base.translation, pins):
            return None
        return self._submit(pins, translation) if _is_new(_codes(translation), self._drafted) else None

    def finish(self, started: Future[Trial]) -> Trial:
        while not wait([started], _POLL).done:
            self._waiting()
        return started.result()

    def _submit(self, pins: Mapping[Line, Pin], translation: Translation) -> Future[Trial]:
        self.runs_left -= 1
        return self._pool.submit(lambda: Trial(pins, translation, self._examiner.examine(translation.code)))


def _codes(translation: Translation) -> dict[Line, str]:
    return {line: statement.code for line, statement in by_line(translation).items()}


def _flaws(translation: Translation, pins: Mapping[Line, Pin]) -> int:
    """How many of the other lines are seen to be wrong without a compiler."""
    return sum(
        statement.status == "untranslated" or any(each.faults for each in statement.candidates[:1])
        for line, statement in by_line(translation).items()
        if line not in pins
    )


def _is_new(codes: Mapping[Line, str], seen: set[Hashable]) -> bool:
    key = frozenset((line, meaning(code)) for line, code in codes.items())
    is_new = key not in seen
    seen.add(key)
    return is_new

"""Check a draft with the compiler and the user's tests, and search for a better one when it fails."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from c3po.build.compiler import find_compiler
from c3po.build.diagnostics import CompileError
from c3po.build.examiner import Examiner
from c3po.build.process import workers
from c3po.build.testing import Case
from c3po.choose.changes import Changes
from c3po.choose.explore import PARALLEL, explore
from c3po.choose.repair import repair
from c3po.choose.trials import Bench, Drafter, Trial, by_line
from c3po.program import Line, Message, Translation

Progress = Callable[[int, int], None]  # compiler runs so far, and the budget

DEFAULT_BUDGET = 10
UNCHECKED = Message(0, "found neither g++ nor clang++, so the result is unchecked", "note")
_REPAIRS = 8  # runs, after which the search with tests takes over, whether or not the program compiles


def search(
    draft: Drafter,
    budget: int | None = None,
    tests: Sequence[Case] | None = None,
    progress: Progress | None = None,
    *,
    wide: Callable[[], Translation] | None = None,
) -> Translation:
    """The best program within `budget` compiler runs. Programs are run only when there are tests.

    `progress` is called after each run and while one is awaited. If it raises, the compilers and programs
    are stopped at once. `wide` drafts the program with more readings of each line, once the draft has failed.
    """
    budget = DEFAULT_BUDGET if budget is None else budget
    compiler = find_compiler()
    if budget <= 0:
        return draft({})
    if compiler is None:
        result = draft({})
        note = replace(UNCHECKED, severity="error") if tests else UNCHECKED
        return replace(result, messages=[*result.messages, note])
    return best_by_runs(draft, wide, Examiner(compiler, tests or ()), budget, progress)[-1]


def best_by_runs(
    draft: Drafter,
    wide: Callable[[], Translation] | None,
    examiner: Examiner,
    budget: int,
    progress: Progress | None = None,
) -> list[Translation]:
    """For each compiler run that was spent, what a search with only that many would return."""
    found: list[Translation] = []

    def tell() -> None:
        if progress:
            progress(len(found), budget)

    with workers(PARALLEL) as pool:
        bench = Bench(draft, examiner, budget, pool, tell)
        best = first = bench.first()
        for trial in chain([first], _trials(bench, first, wide, examiner.tests)):
            if _merit(trial, first) > _merit(best, first):
                best = trial
            found.append(_reported(best, first, examiner.tests, len(found) + 1))
            tell()
            if trial.findings.works:
                break
    return found


def _trials(
    bench: Bench, first: Trial, wide: Callable[[], Translation] | None, tests: Sequence[Case]
) -> Iterator[Trial]:
    if not bench.runs_left:
        return
    changes = Changes(first.translation, wide() if wide else first.translation, tests)
    repaired = first
    if first.findings.errors:
        for trial, helped in islice(repair(bench, changes, first, not tests), _REPAIRS if tests else None):
            if helped or not trial.findings.errors:
                repaired = trial
            yield repaired  # a trial with a useless change costs a run, but is no result
    if tests:
        yield from explore(bench, changes, first, repaired)


def _merit(trial: Trial, first: Trial) -> tuple[int, float]:
    """Of programs with equal merit the earliest is returned, as it is the likeliest."""
    findings = trial.findings
    if findings.works:
        return 3, 0
    is_guess = not findings.passed and any(pin.needs_tests for pin in trial.pins.values())
    if is_guess or any(_dropped(trial, first).values()):
        return 0, 0
    # Some wrong programs pass a test by luck, so each line that is changed at a risk must earn its test.
    risks = sum(not pin.safeguards for pin in trial.pins.values())
    return (1, -findings.bad_lines) if findings.errors else (2, findings.passed - 0.9 * risks)


def _dropped(trial: Trial, first: Trial) -> dict[Line, list[str]]:
    """For each line that differs from the first draft, the parts that only the trial leaves out."""
    before, changed = by_line(first.translation), {}
    for line, statement in by_line(trial.translation).items():
        if statement.code != before[line].code:
            new = [trial.pins[line].candidate] if line in trial.pins else statement.candidates[:1]
            old = [part for each in before[line].candidates[:1] if before[line].code for part in each.dropped]
            changed[line] = [part for each in new for part in each.dropped if part not in old]
    return changed


def _reported(trial: Trial, first: Trial, tests: Sequence[Case], runs: int) -> Translation:
    """The trial's program, with a message on each changed line and an error for what is still wrong."""
    translation, findings = trial.translation, trial.findings
    messages = list(translation.messages)
    before, after = by_line(first.translation), by_line(translation)
    if tests and findings.works:
        purpose = "to pass the tests"
    else:
        purpose = "to remove a compiler error" if first.findings.errors else "to pass more tests"
    for line, dropped in _dropped(trial, first).items():
        old, new = before[line].code, after[line].code
        if line in trial.pins and not trial.pins[line].is_reading:
            text = f"changed `{old}` to `{new}` {purpose}, although the line does not say so"
            messages.append(Message(line.number, text))
        else:
            text = f"chose `{new}`" + f" over `{old}`" * bool(old) + f" {purpose}"
            text += f"; it leaves out {', '.join(dropped)}" * bool(dropped)
            messages.append(Message(line.number, text, "note"))
    messages += error_messages(findings.errors, translation)
    if findings.failure:
        messages.append(Message(0, findings.failure.describe(tests), "error"))
    if runs > 1 and not findings.works:
        goal = "passed every test" if tests else "compiled"
        text = f"none of {runs} programs {goal}; this is the best of them"
        messages.append(Message(0, text, "note"))
    return replace(translation, messages=sorted(messages, key=lambda message: message.line))


def error_messages(errors: list[CompileError], translation: Translation) -> list[Message]:
    """The first error of each input line. An error on an added line goes to the next line of the input."""
    first: dict[int, str] = {}
    for error in errors:
        onward = (origin for origin in translation.origins[error.line :] if origin is not None)
        first.setdefault(next(onward, 0), error.text)
    for message in translation.messages:
        if message.severity == "error":  # an untranslated line has been reported already
            first.pop(message.line, None)
    return [Message(number, f"does not compile: {text}", "error") for number, text in first.items()]

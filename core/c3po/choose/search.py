"""Check a draft with the compiler and the user's tests, and search its candidates when it fails."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from c3po.build.compiler import Compiler, find_compiler
from c3po.build.diagnostics import CompileError
from c3po.build.process import workers
from c3po.build.testing import Case
from c3po.choose.explore import PARALLEL, explore
from c3po.choose.repair import repair
from c3po.choose.trials import Bench, Drafter, Trial, by_line
from c3po.program import Message, Translation

Progress = Callable[[int, int], None]  # compiler runs so far, and the budget

DEFAULT_BUDGET = 10
UNCHECKED = Message(0, "found neither g++ nor clang++, so the result is unchecked", "note")


def search(
    draft: Drafter,
    budget: int | None = None,
    tests: Sequence[Case] | None = None,
    progress: Progress | None = None,
) -> Translation:
    """The best program within `budget` compiler runs. Programs are run only when there are tests."""
    budget = DEFAULT_BUDGET if budget is None else budget
    compiler = find_compiler()
    if budget <= 0:
        return draft({})
    if compiler is None:
        result = draft({})
        note = replace(UNCHECKED, severity="error") if tests else UNCHECKED
        return replace(result, messages=[*result.messages, note])
    for runs, best in enumerate(best_so_far(draft, compiler, budget, tests or ()), start=1):
        result = best
        if progress:
            progress(runs, budget)
    return result


def best_so_far(
    draft: Drafter, compiler: Compiler, budget: int, tests: Sequence[Case]
) -> Iterator[Translation]:
    """After each compiler run, what a search with only that many runs would return."""
    with workers(PARALLEL) as pool:
        bench = Bench(draft, compiler, tests, budget, pool)
        untouched = bench.draft([])
        bench.claim(untouched)
        (first,) = bench.run([untouched])
        best = _reported(first, first, tests)
        yield best
        latest = first
        if first.errors:
            for latest, helped in repair(bench, first):
                drops = any(change.candidate.dropped for change in latest.draft.changes.values())
                if latest.works or (helped and not drops):
                    best = _reported(latest, first, tests)
                yield best
        if latest.failure:
            for trial in explore(bench, first, latest):
                if trial.works:
                    yield _reported(trial, first, tests)
                    return
                yield best


def _reported(trial: Trial, first: Trial, tests: Sequence[Case]) -> Translation:
    """The trial's program, with a note on each changed line and an error for what is still wrong."""
    translation = trial.draft.translation
    messages = list(translation.messages)
    before = by_line(first.draft.translation)
    purpose = "to pass the tests" if tests and trial.works else "to remove a compiler error"
    for line, statement in by_line(translation).items():
        if statement.code != before[line].code:
            text = f"chose `{statement.code}` over `{before[line].code}` {purpose}"
            if line in trial.draft.changes and (dropped := trial.draft.changes[line].candidate.dropped):
                text += f"; it leaves out {', '.join(dropped)}"
            messages.append(Message(line.number, text, "note"))
    messages += error_messages(trial.errors, translation)
    if trial.failure:
        messages.append(Message(0, trial.failure.describe(tests), "error"))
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

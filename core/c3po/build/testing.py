"""Run a built program on tests."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from c3po.build.process import Limits, execute
from c3po.errors import C3POError
from c3po.files import read_text

Case = tuple[str, str]  # input and expected output

_SPARE_OUTPUT = 1 << 18  # bytes beyond the expected output, after which a printing loop counts as endless


@dataclass(frozen=True)
class Failure:
    index: int  # of the test
    kind: str  # "wrong output", "crash", "time-out" or "too much output"
    output: str

    def describe(self, tests: Sequence[Case]) -> str:
        given, expected = tests[self.index]
        text = f"{self.kind} on test {self.index + 1} of {len(tests)} (input {_excerpt(given)})"
        if self.kind == "wrong output":
            text += f": expected {_excerpt(expected)}, got {_excerpt(self.output)}"
        return text


def first_failure(program: Path, tests: Sequence[Case], seconds: int = Limits.seconds) -> Failure | None:
    """The first test that fails; no later one is run."""
    failures = (run_test(program, tests, index, Limits(seconds)) for index in range(len(tests)))
    return next(filter(None, failures), None)


def run_test(program: Path, tests: Sequence[Case], index: int, limits: Limits) -> Failure | None:
    """Outputs are compared after splitting on whitespace."""
    given, expected = tests[index]
    limits = replace(limits, output=4 * len(expected) + _SPARE_OUTPUT)
    outcome = execute([str(program)], given, limits, folder=program.parent)
    if outcome.ending != "finished":
        return Failure(index, outcome.ending, "")
    if outcome.output.split() != expected.split():
        return Failure(index, "wrong output", outcome.output)
    return None


def read_tests(folder: Path) -> list[Case]:
    """Each NAME.in of a folder with its NAME.out, in order of name."""
    if not folder.is_dir():
        raise C3POError(f"{folder}: not a folder")
    names = sorted({path.stem for path in folder.glob("*") if path.suffix in (".in", ".out")})
    if not names:
        raise C3POError(f"{folder}: holds no tests (NAME.in with NAME.out)")
    return [(read_text(folder / f"{name}.in"), read_text(folder / f"{name}.out")) for name in names]


def _excerpt(text: str) -> str:
    words = " ".join(text.split())
    return repr(words if len(words) <= 40 else words[:37] + "...")

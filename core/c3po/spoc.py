"""Read a folder laid out like the SPoC archive."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from c3po.errors import C3POError

Split = Literal["train", "dev", "eval", "testp", "testw"]

_PROGRAM_COLUMNS = ["text", "code", "workerid", "probid", "subid", "line", "indent"]
_LOOSE_COLUMNS = ["text", "code"]
_FILES = {
    "eval": "train/split/spoc-train-eval.tsv",
    "testp": "test/spoc-testp.tsv",
    "testw": "test/spoc-testw.tsv",
}


@dataclass(frozen=True, slots=True)
class Row:
    text: str  # empty where nobody wrote pseudocode: `int main() {`, `}`, `return 0;`
    code: str
    worker: str
    problem: str
    submission: str
    line: int
    indent: int


def programs(data: Path, split: Split, held_out: Split = "dev") -> list[list[Row]]:
    """A split's programs. "train" is all of train/, each program once, without the problems of `held_out`."""
    if split == "train":
        unseen = {program[0].problem for program in programs(data, held_out)}
        return [program for program in _all_training(data) if program[0].problem not in unseen]
    if split == "dev":
        return [program for program in programs(data, "eval") if _is_dev(program[0].problem)]
    path = data / _FILES[split]
    found = _programs_in(path)
    if not found:
        raise C3POError(f"{path}: holds no SPoC programs")
    return found


def loose_lines(data: Path) -> list[tuple[str, str]]:
    """Text and code from the two-column files under train/, less what any program there holds."""
    held = {_key(row.text, row.code) for program in _all_training(data) for row in program}
    return [
        (text, code)
        for path in _training_files(data)
        for _, (text, code) in _records(path, _LOOSE_COLUMNS)
        if text.strip() and _key(text, code) not in held
    ]


def typed_rows(program: list[Row]) -> list[Row]:
    """The rows that a user would type: one for each line of `as_typed`."""
    return [row for row in program if row.text or row.code not in ("}", "};")]


def as_typed(program: list[Row]) -> str:
    """The program as a user would type it: indented pseudocode with no closing braces."""
    lines = ("    " * row.indent + (row.text or row.code.removesuffix(" {")) for row in typed_rows(program))
    return "".join(line + "\n" for line in lines)


def problem_tests(data: Path, problem: str, kind: Literal["public", "hidden"]) -> list[tuple[str, str]]:
    """Input and expected output of each of a problem's tests."""
    path = data / "testcases" / problem / f"{problem}_testcases_{kind}.txt"
    parts = re.split(r"###END(?:INPUT|OUTPUT)###\n?", _read(path))
    return list(zip(parts[::2], parts[1::2], strict=False))


def _is_dev(problem: str) -> bool:
    contest = re.match(r"\d+", problem)
    return contest is not None and int(contest[0]) % 6 == 0


def _key(text: str, code: str) -> tuple[str, str]:
    """What stays the same when a line is republished with other spacing or without its braces."""
    return "".join(text.split()), "".join(code.split()).strip("{}")


def _training_files(data: Path) -> list[Path]:
    """The deepest files come first, so that a program keeps the ids that the official split gave it."""
    return sorted((data / "train").rglob("*.tsv"), key=lambda path: (-len(path.parts), path))


def _all_training(data: Path) -> list[list[Row]]:
    unique: dict[tuple[tuple[str, str], ...], list[Row]] = {}
    for path in _training_files(data):
        for program in _programs_in(path):
            unique.setdefault(tuple(_key(row.text, row.code) for row in program if row.text), program)
    if not unique:
        raise C3POError(f"{data}: no SPoC programs under train/")
    return list(unique.values())


def _programs_in(path: Path) -> list[list[Row]]:
    found: list[list[Row]] = []
    for number, (text, code, worker, problem, submission, line, indent) in _records(path, _PROGRAM_COLUMNS):
        if not (line.isdecimal() and indent.isdecimal()):
            raise C3POError(f"{path}:{number}: line and indent must be numbers")
        if int(line) == 0 or not found:
            found.append([])
        found[-1].append(Row(text.strip(), code.strip(), worker, problem, submission, int(line), int(indent)))
    return found


def _records(path: Path, columns: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows of a file with these columns; none from a file with the other known header."""
    header, *lines = _read(path).split("\n")
    if header.split("\t") not in (_PROGRAM_COLUMNS, _LOOSE_COLUMNS):
        raise C3POError(f"{path}:1: expected the columns {', '.join(_PROGRAM_COLUMNS)}")
    rows: Iterable[str] = lines if header.split("\t") == columns else ()
    for number, line in enumerate(rows, start=2):
        fields = line.split("\t")
        if len(fields) == len(columns):
            yield number, fields
        elif line:
            raise C3POError(f"{path}:{number}: expected {len(columns)} fields, found {len(fields)}")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise C3POError(f"{path}: {error.strerror}") from error

"""Inputs of any size for the speed benchmark, made from SPoC programs and everyday cases."""

import json
import random
from collections.abc import Iterator
from itertools import count, cycle
from pathlib import Path
from typing import Any

from c3po import spoc
from c3po.training.human import detached_pairs
from c3po.training.pair import Pair

Program = list[spoc.Row]


class Workloads:
    def __init__(self, data: Path, split: spoc.Split, cases: Path) -> None:
        self.programs = spoc.programs(data, split)
        random.Random(0).shuffle(self.programs)
        self.comments = _rows(cases / "comments.jsonl")
        self.everyday = _rows(cases / "programs.jsonl")

    def lines(self) -> Iterator[Pair]:
        """SPoC's lines in their programs' order, each with its scope."""
        return detached_pairs(self.programs)

    def scattered_lines(self, size: int) -> list[Pair]:
        """One line of each of so many programs."""
        chance = random.Random(0)
        return [chance.choice(list(detached_pairs([each]))) for each in self.programs[:size]]

    def of_length(self, size: int) -> list[Program]:
        return [each for each in self.programs if abs(len(spoc.typed_rows(each)) - size) <= 3]

    def pseudocode(self, size: int) -> str:
        """A program of at least `size` lines: SPoC programs as its functions, and an empty `main`."""
        rows: list[str] = []
        for number, program in self._lone_mains():
            rows += [f"declare function task{number} returning int", *spoc.as_typed(program).splitlines()[1:]]
            if len(rows) + 2 >= size:
                break
        return "\n".join([*rows, "int main()", "    call task0", ""])

    def cpp(self, size: int) -> str:
        """At least `size` lines of C++ functions, to stand above a case's own code."""
        rows: list[str] = []
        for number, program in self._lone_mains():
            rows += [f"int task{number}() {{", *("    " * row.indent + row.code for row in program[1:])]
            if len(rows) >= size:
                break
        return "\n".join([*rows, ""])

    def _lone_mains(self) -> Iterator[tuple[int, Program]]:
        """Programs that are nothing but `main`, so that none clashes with another."""
        lone = (
            each
            for each in self.programs
            if each[0].code == "int main() {" and all(row.indent for row in each[1:-1])
        )
        return zip(count(), cycle(lone))


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]

"""Time `c3po translate` as a whole command: `python benchmarks/search.py SPOC_FOLDER SPLIT`.

It takes programs of about 25 lines, and prints only aggregate figures.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from c3po import spoc

LINES = range(22, 29)
BUDGET = 100


def translate(folder: Path, program: list[spoc.Row], *options: str) -> tuple[float, str]:
    """The command's seconds, and its messages. The folder is its cache too, so the first runs are cold."""
    (folder / "program.txt").write_text(spoc.as_typed(program), encoding="utf-8")
    command = [sys.executable, "-m", "c3po", "translate", "program.txt", *options]
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder)}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return time.perf_counter() - start, done.stderr


def write_tests(folder: Path, tests: list[tuple[str, str]]) -> Path:
    folder.mkdir(exist_ok=True)
    for number, (given, expected) in enumerate(tests):
        (folder / f"{number:03}.in").write_text(given, encoding="utf-8")
        (folder / f"{number:03}.out").write_text(expected, encoding="utf-8")
    return folder


def show(title: str, times: list[float]) -> None:
    figures = f", median {statistics.median(times):.1f} s, longest {max(times):.1f} s" if times else ""
    print(f"{title}: {len(times)} programs{figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", choices=["train", "dev", "eval", "testp", "testw"])
    parser.add_argument("--programs", type=int, default=20, help="how many to time with default settings")
    parser.add_argument("--searches", type=int, default=3, help="how many searches must use every run")
    given = parser.parse_args()
    programs = [
        each for each in spoc.programs(given.data, given.split) if len(spoc.typed_rows(each)) in LINES
    ]
    random.Random(0).shuffle(programs)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        show("default settings", [translate(folder, program)[0] for program in programs[: given.programs]])
        full: list[float] = []
        shorter: list[float] = []
        for program in programs:
            if len(full) == given.searches:
                break
            problem = program[0].problem
            tests = write_tests(folder / problem, spoc.problem_tests(given.data, problem, "public"))
            seconds, messages = translate(folder, program, "--budget", str(BUDGET), "--tests", str(tests))
            (full if f"none of {BUDGET} programs" in messages else shorter).append(seconds)
        show(f"with the public tests, fewer than {BUDGET} runs", shorter)
        show(f"with the public tests, all {BUDGET} runs", full)


if __name__ == "__main__":
    main()

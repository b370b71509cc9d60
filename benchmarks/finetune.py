"""Tune on 200 mined pairs, and score the model: `python benchmarks/finetune.py SPOC_FOLDER [LINES]`.

LINES is how many lines of SPoC's dev split to score; all of them unless given.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sample_project import write_project

from c3po import Translator, spoc
from c3po.cpp.scope import Scope
from c3po.phrases.mining import samples, sources
from c3po.program import Line
from c3po.read.context import scope_at
from c3po.training.human import program_pairs
from c3po.training.normalise import normalise


def is_exact(translator: Translator, line: Line, scope: Scope, convention: str, code: str) -> bool:
    [statement], _ = translator.choose([line], scope, convention)
    return normalise(statement.code, line.text) == normalise(code, line.text)


def held_out(translator: Translator, folder: Path) -> str:
    """Each comment in its file, as in an editor, and alone, as with --snippet."""
    in_file, alone = [], []
    for path in sources(folder):
        text = path.read_text()
        for sample in samples(text, path):
            scope = scope_at(text, int(sample.place.rpartition(":")[2]) - 1, path)
            in_file.append(is_exact(translator, Line(0, sample.comment, "open"), scope, "plain", sample.code))
            [statement] = translator.translate(sample.comment, snippet=True).statements
            alone.append(normalise(statement.code) == normalise(sample.code))
    return f"{sum(in_file)} in their files and {sum(alone)} alone, of {len(alone)}"


def on_spoc(translator: Translator, data: Path, limit: int) -> str:
    """Each line sees the scope that the gold code above it gives."""
    programs = spoc.programs(data, "dev")
    random.Random(0).shuffle(programs)
    marks: list[bool] = []
    for program in programs:
        for pair in program_pairs(program) if len(marks) < limit else ():
            marks.append(is_exact(translator, Line(0, pair.text, pair.role), pair.scope, "spoc", pair.code))
    return f"{sum(marks) / len(marks):.2%} of {len(marks)}"


def main(data: Path, limit: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_project(folder / "src", 200, held_out=False)
        write_project(folder / "held-out", 100, held_out=True)
        c3po = [sys.executable, "-m", "c3po"]
        subprocess.run([*c3po, "phrases", "mine", "src", "--out", "src.pairs"], cwd=folder, check=True)
        start = time.perf_counter()
        subprocess.run([*c3po, "train", "--data", "src.pairs", "--out", "tuned"], cwd=folder, check=True)
        print(f"tuning took {time.perf_counter() - start:.0f} s")
        for label, model in (("before", None), ("after", folder / "tuned")):
            translator = Translator(model, "cpu")
            print(f"{label}: exact held-out lines {held_out(translator, folder / 'held-out')}")
            print(f"{label}: exact lines on SPoC dev {on_spoc(translator, data, limit)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else sys.maxsize)

"""Time what 1,000 phrases add to a line: `python benchmarks/phrases.py`."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

from c3po import Translator
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.program import Line
from c3po.project.finding import project_of

# Every word is shared by many phrases and by ordinary lines, which is the index's worst case.
VERBS = ["add", "set", "print", "read", "sort", "remove", "retire", "send", "check", "move"]
ADJECTIVES = ["old", "new", "first", "last", "spare", "open", "late", "big", "small", "next"]
LINKS = ["to", "from", "in", "into", "of", "with", "by", "at", "on", "for"]
LINES = {
    "no phrase": ["add n to xs", "print the last element of xs", "set total to the sum of xs", "sort xs"],
    "a phrase": ["retire old n from xs", "send late xs[n + 1] to total"],
}


def milliseconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(200):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def main() -> None:
    translator, scope = Translator(device="cpu"), Scope()
    declare("vector<int> xs; int n, total;", scope)

    def translate(text: str, file: Path) -> None:
        translator.choose([Line(0, text)], scope, project=project_of(file))

    with tempfile.TemporaryDirectory() as bare, tempfile.TemporaryDirectory() as taught:
        rows = [
            f'"{verb} {adjective} {{a}} {link} {{b}}" = "{verb}_{adjective}_{link}(a, b);"\n'
            for verb, adjective, link in product(VERBS, ADJECTIVES, LINKS)
        ]
        Path(taught, "c3po.toml").write_text("[phrases]\n" + "".join(rows))
        start = time.perf_counter()
        count = len(project_of(Path(taught)).phrases)
        print(f"{count} phrases are read in {(time.perf_counter() - start) * 1000:.0f} ms, once")
        for kind, lines in LINES.items():
            for text in lines:
                # The model's readings are remembered, so the difference is not lost in its time.
                before, after = (
                    milliseconds(partial(translate, text, Path(each))) for each in (bare, taught)
                )
                print(f"{kind}: {before:.2f} ms without, {after:.2f} ms with ({after - before:+.2f}): {text}")


if __name__ == "__main__":
    main()

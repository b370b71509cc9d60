"""Time every interface beside a small local LLM: `python benchmarks/speed.py SPOC_FOLDER`.

It needs `pip install '.[benchmark]'`, and downloads the peer from Hugging Face.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from speed_server import server
from timing import seconds, show, show_times
from workloads import Workloads

from c3po import Translator, spoc
from c3po.combine.fill import spell
from c3po.editing import Document, apply, suggest
from c3po.evaluation.judge import judging
from c3po.generate.vocabulary import Query
from c3po.lines import GREEDY
from c3po.model import Model
from c3po.program import Line
from c3po.read.tokens import tokenise
from c3po.training.normalise import normalise
from c3po.training.pair import Pair

PARTS = ["peer", "server", "command", "python", "training"]
_PEER_LINES = 150
_BATCH = 10_000  # lines


def peer(work: Workloads, device: str) -> float:
    """The peer's median seconds for a line. It gets less time with the line alone, so that is the figure."""
    from peer import NAME, Peer

    model, ours = Peer(device), Translator(device=device)
    pairs, times, theirs = work.scattered_lines(_PEER_LINES), [], []
    for pair in pairs:
        times.append(seconds(lambda text: theirs.append(model.translate(text)), pair.text))
    median = show_times(f"{NAME}, a SPoC line", times)
    chosen = [ours.choose([Line(0, pair.text, pair.role)], pair.scope, "spoc")[0][0].code for pair in pairs]
    for name, codes in (("the peer", theirs), ("C3PO, which also sees the scope", chosen)):
        exact = sum(normalise(code) == normalise(pair.code) for code, pair in zip(codes, pairs, strict=True))
        show(f"  exact lines, {name}", f"{exact} of {len(pairs)}")

    times, files = [], {"the peer": [], "C3PO": []}
    for case in work.comments:
        rows, line = case["source"].split("\n"), case["line"]
        above = [row for row in rows[:line] if row.strip() and not row.startswith(("#", "using"))]
        start = time.perf_counter()
        code = model.translate("\n".join([*above, rows[line].partition("//")[2].strip()]))
        times.append(time.perf_counter() - start)
        # C3PO adds its own includes and `std::`, so the peer is spared both.
        opening = ["#include <bits/stdc++.h>", "using namespace std;"]
        files["the peer"].append("\n".join([*opening, *rows[: line + 1], code, *rows[line + 1 :]]))
        found = suggest(ours, Document(case["source"]), line, line)
        files["C3PO"].append(apply(case["source"], found.edits if found else ()))
    show_times("an everyday comment, with the code above it", times)
    tests = [[(test["input"], test["output"]) for test in case["tests"]] for case in work.comments]
    with judging() as judge:
        for name, sources in files.items():
            passed = sum(verdict.result().passed for verdict in list(map(judge.submit, sources, tests)))
            show(f"  files that pass, {name}", f"{passed} of {len(tests)}")
    return median


def command(work: Workloads, device: str) -> None:
    with tempfile.TemporaryDirectory() as folder:

        def run(*arguments: str, text: str = "") -> float:
            Path(folder, "input.txt").write_text(text, encoding="utf-8")
            start = time.perf_counter()
            done = subprocess.run(
                [Path(sys.executable).with_name("c3po"), *arguments],
                cwd=folder,
                input=b"",
                capture_output=True,
            )
            assert done.returncode in (0, 1), done.stderr
            return time.perf_counter() - start

        translate = ("translate", "input.txt", "--device", device)
        show_times("--help", [run("--help") for _ in range(9)])
        lines = [pair.text for pair in work.scattered_lines(5)]
        show_times(
            "translate --snippet, one line", [run(*translate, "--snippet", text=text) for text in lines]
        )
        texts = [spoc.as_typed(each) for each in work.of_length(25)[:9]]
        show_times(
            "translate --budget 0, 25 lines", [run(*translate, "--budget=0", text=text) for text in texts]
        )
        show_times("translate, 25 lines", [run(*translate, text=text) for text in texts])
        show_times("run, one line", [run("run", *translate[1:], text=f"print {n}") for n in range(3)])
        small, large = (
            show_times(
                f"translate --budget 0, {size:,} lines",
                [run(*translate, "--budget=0", text=work.pseudocode(size)) for _ in range(repeats)],
            )
            for size, repeats in ((500, 3), (5000, 1))
        )
        show("  against 500 lines", f"{large / small:.1f} times")
        show_times("teach", [run("teach", f"{verb} a", f"{verb}_it(a);") for verb in ("zap", "zip", "zop")])


def python(work: Workloads, device: str) -> None:
    show_times("Translator()", [seconds(Translator, device=device) for _ in range(3)])

    def greedy(translator: Translator, pairs: list[Pair]) -> list[str]:
        queries = [Query(tokenise(p.text, p.scope, "spoc"), p.role, "spoc", p.cues) for p in pairs]
        limit = translator.lines.generator.longest
        found = translator.lines.read([query for query in queries if len(query.tokens) <= limit], GREEDY)
        best = (found[query].options[:1] if query in found else () for query in queries)
        return [spell(code, pair.scope) for each, pair in zip(best, pairs, strict=True) for code, _ in each]

    def fresh() -> Translator:
        translator = Translator(device=device)
        translator.translate("print 1", snippet=True)  # a GPU starts with its first line
        return translator

    pairs, translator = list({pair.text: pair for pair in work.scattered_lines(300)}.values()), fresh()
    show_times("one line, greedy", [seconds(greedy, translator, [pair]) for pair in pairs])
    times = [seconds(translator.translate, pair.text, snippet=True) for pair in pairs]
    show_times("translate(snippet=True), one line", times)
    texts, translator = [spoc.as_typed(each) for each in work.of_length(25)[:30]], fresh()
    show_times(
        "translate(budget=0), 25 lines", [seconds(translator.translate, text, budget=0) for text in texts]
    )
    pairs = list(islice(work.lines(), _BATCH))
    distinct = list({pair.text: pair for pair in pairs}.values())
    for title, some in (("batched greedy, whole programs", pairs), ("  with no line repeated", distinct)):
        show(title, f"{len(some) / seconds(greedy, fresh(), some):,.0f} lines/s (n={len(some)})")


def training(data: Path, device: str) -> None:
    from c3po.training.trainer import train

    with tempfile.TemporaryDirectory() as folder:
        train(data, Path(folder), minutes=1, device=device, sample=2000)
        record = Model.load(Path(folder)).training
    show("training steps", f"{record['lines'] / record['minutes'] / 60:,.0f} lines/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--device", choices=["cpu", "cuda", "mps"], default="cpu")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--tuning", action="store_true", help="use the development inputs, to profile on")
    given = parser.parse_args()
    split, cases = ("dev", "development") if given.tuning else ("testw", "fresh")
    work = Workloads(given.data, split, Path(__file__).parent / "cases" / cases)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, device {given.device}; medians")
    peer_seconds = None
    for part in (part for part in PARTS if part in given.only):
        print(part, flush=True)
        match part:
            case "peer":
                peer_seconds = peer(work, given.device)
            case "server":
                server(work, given.device, peer_seconds)
            case "command":
                command(work, given.device)
            case "python":
                python(work, given.device)
            case "training":
                training(given.data, given.device)


if __name__ == "__main__":
    main()

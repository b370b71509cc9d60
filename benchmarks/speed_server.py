"""Round trips through the real server process."""

import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil
from timing import seconds, show, show_times
from workloads import Workloads

from c3po import spoc

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from lsp_client import Client

_REQUESTS = {
    "inline completion": "textDocument/inlineCompletion",
    "completion": "textDocument/completion",
    "hover": "textDocument/hover",
    "code action, with alternatives": "textDocument/codeAction",
}
_OPENING = re.compile(r"(?:#include.*\n|using namespace.*\n|\n)*")
_EARLIER = "// print 1"  # what the comment says before the edit that is timed
_IDLE = 10  # seconds


def server(work: Workloads, device: str, peer: float | None) -> None:
    starts = [_start(device) for _ in range(5)]
    show_times("initialize answered", [answered for answered, _ in starts])
    show_times("first translation", [translated for _, translated in starts])
    for name, method in _REQUESTS.items():
        small = show_times(name, list(_typing(work, device, method, "")), peer)
        large = show_times("  in a 10,000-line file", list(_typing(work, device, method, work.cpp(10_000))))
        show("  against the small file", f"{large / small:.2f} times")
    with Client("--device", device, options={"diagnostics": False}) as client:
        _ask(client, "textDocument/hover", client.open(_EARLIER), 0, 3)
        _files(client, work)
        client.configure(diagnostics=True)
        client.expect("textDocument/publishDiagnostics", uri=client.open("print 1", "pseudo")["uri"])
        process = psutil.Process(client.process.pid)
        time.sleep(1)
        before = sum(process.cpu_times()[:2])
        time.sleep(_IDLE)
        show("idle, with a file open", f"{(sum(process.cpu_times()[:2]) - before) / _IDLE:.1%} of a core")
        show("resident memory after these files", f"{process.memory_info().rss / 1e6:.0f} MB")


def _start(device: str) -> tuple[float, float]:
    start = time.perf_counter()
    with Client("--device", device) as client:
        answered = time.perf_counter() - start
        assert _ask(client, "textDocument/hover", client.open(_EARLIER), 0, 3)
        return answered, time.perf_counter() - start


def _typing(work: Workloads, device: str, method: str, filler: str) -> Iterator[float]:
    """From an edit to the answer, for each comment that gets one. A new server has none of them cached."""
    with Client("--device", device) as client:
        for case in work.comments:
            opening = _OPENING.match(case["source"]).end()
            rows = (case["source"][:opening] + filler + case["source"][opening:]).split("\n")
            line = case["line"] + filler.count("\n")
            comment, rows[line] = rows[line], rows[line].partition("//")[0] + _EARLIER
            document = client.open("\n".join(rows))
            _ask(client, method, document, line, len(rows[line]))
            start = time.perf_counter()
            _change(client, document, line, comment, 2)
            answer = _ask(client, method, document, line, len(comment))
            taken = time.perf_counter() - start
            if answer and (not isinstance(answer, dict) or answer.get("items", True)):
                yield taken
            client.notify("textDocument/didClose", {"textDocument": document})


def _files(client: Client, work: Workloads) -> None:
    def ask(method: str, text: str) -> float:
        document = client.open(text, "pseudo")
        taken = seconds(client.request, method, {"textDocument": document})
        client.notify("textDocument/didClose", {"textDocument": document})
        return taken

    texts = [case["pseudocode"] for case in work.everyday]
    show_times("preview of an everyday program", [ask("c3po/preview", text) for text in texts[::2]])
    show_times("build of an everyday program", [ask("c3po/build", text) for text in texts[1::2]])
    for text in (spoc.as_typed(work.of_length(25)[0]), work.pseudocode(500)):
        rows = text.splitlines()
        document = client.open(text, "pseudo")
        params = {"textDocument": document}
        show_times(f"first preview of {len(rows)} lines", [seconds(client.request, "c3po/preview", params)])
        times, hovers = [], []
        lines = [number for number, row in enumerate(rows) if row.split()[0] in ("print", "read")]
        for version, line in enumerate(lines[:: max(1, len(lines) // 8)], start=2):
            indent = rows[line].removesuffix(rows[line].lstrip())
            _change(client, document, line, f"{indent}{rows[line].strip()} and then print {version}", version)
            times.append(seconds(client.request, "c3po/preview", params))
            hovers.append(seconds(_ask, client, "textDocument/hover", document, line, len(indent)))
        show_times("  refresh after an edit", times)
        show_times("  hover", hovers)
        client.notify("textDocument/didClose", params)
    commands = (
        {"command": "c3po.translateFile", "arguments": [client.open(case["source"])["uri"]]}
        for case in work.comments[:20]
    )
    times = [seconds(client.request, "workspace/executeCommand", each) for each in commands]
    show_times("translate a whole C++ file", times)


def _change(client: Client, document: dict[str, str], line: int, text: str, version: int) -> None:
    whole = {"start": {"line": line, "character": 0}, "end": {"line": line + 1, "character": 0}}
    changes = [{"range": whole, "text": text + "\n"}]
    client.notify(
        "textDocument/didChange", {"textDocument": document | {"version": version}, "contentChanges": changes}
    )


def _ask(client: Client, method: str, document: dict[str, str], line: int, column: int) -> Any:
    position = {"line": line, "character": column}
    params = {
        "textDocument": document,
        "position": position,
        "range": {"start": position, "end": position},
        "context": {"triggerKind": 2, "diagnostics": []},
    }
    return client.request(method, params)

"""Time uncached hovers through the real server: `python benchmarks/hover.py CASES_FOLDER`."""

import json
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from lsp_client import Client


def hover(client: Client, source: str, line: int) -> float | None:
    """Milliseconds from request to answer, or None if there was nothing to show."""
    position = {"line": line, "character": source.split("\n")[line].index("//") + 3}
    params = {"textDocument": client.open(source), "position": position}
    start = time.perf_counter()
    answer = client.request("textDocument/hover", params)
    return (time.perf_counter() - start) * 1000 if answer else None


def main(folder: Path) -> None:
    cases = [json.loads(line) for line in (folder / "comments.jsonl").read_text("utf-8").splitlines()]
    start = time.perf_counter()
    with Client("--device", "cpu") as client:
        print(f"initialize answered after {time.perf_counter() - start:.2f} s")
        hover(client, "int main() {\n    int warm;\n    // read warm\n}\n", 2)
        print(f"first hover answered after {time.perf_counter() - start:.2f} s")
        # Every case is a new file with a new comment, so no cache can answer.
        times = [taken for case in cases if (taken := hover(client, case["source"], case["line"]))]
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"{len(times)} hovers: median {statistics.median(times):.1f} ms, 95th percentile {slow:.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The real server's memory over mixed requests: `python benchmarks/memory.py [REQUESTS]`. Linux and macOS."""

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from lsp_client import Client

LINES = (
    "read {name}",
    "print {name} + {number}",
    "set {name} to {number}",
    "add {number} to {name}",
    "if {name} > {number} then print {name}",
    'print "{name} {number}"',
)
REQUESTS_PER_ROUND = 10


def resident(client: Client) -> float:
    """Megabytes."""
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(client.process.pid)])) / 1024


def one_round(client: Client, chance: random.Random, padding: str) -> None:
    """Open two files, ask about them, change one and close both. No line has been seen before."""
    name = "".join(chance.choices("bcdfgklmnprstvz", k=6))

    def line() -> str:
        return chance.choice(LINES).format(name=name, number=chance.randrange(10**6))

    comment, bare = f"    // {line()}", f"    {line()}"
    cpp = client.open(f"void f(int {name}) {{\n{comment}\n\n{bare}\n}}\n{padding}")
    pseudo = client.open(f"read {name}\n{line()}\n", "pseudo")
    places = [
        {"textDocument": document, "position": {"line": number, "character": column}}
        for document, number, column in [(cpp, 1, len(comment)), (cpp, 3, len(bare)), (pseudo, 1, 0)]
    ]
    unwanted = client.start("textDocument/hover", places[2])
    client.notify("$/cancelRequest", {"id": unwanted})
    client.reply(unwanted)
    assert client.request("textDocument/hover", places[0])
    client.request("textDocument/inlineCompletion", places[0] | {"context": {"triggerKind": 2}})
    client.request("textDocument/completion", places[1])
    for place in places[1:]:
        selection = {"start": place["position"], "end": place["position"]}
        client.request(
            "textDocument/codeAction", place | {"range": selection, "context": {"diagnostics": []}}
        )
    client.request("workspace/executeCommand", {"command": "c3po.translateFile", "arguments": [cpp["uri"]]})
    client.request("c3po/preview", {"textDocument": pseudo})
    client.replace(pseudo, f"read {name}\n{line()}\n", 2)
    client.request("textDocument/hover", places[2])
    client.request("c3po/preview", {"textDocument": pseudo})
    for document in (cpp, pseudo):
        client.notify("textDocument/didClose", {"textDocument": document})
    client.received.clear()


def measure(requests: int, samples: int, padding: str = "") -> Iterator[tuple[int, float]]:
    """Requests so far and resident megabytes, at even steps. `padding` ends each C++ file."""
    chance, rounds = random.Random(0), max(1, requests // samples // REQUESTS_PER_ROUND)
    with Client("--device", "cpu") as client:
        for sample in range(1, samples + 1):
            for _ in range(rounds):
                one_round(client, chance, padding)
            yield sample * rounds * REQUESTS_PER_ROUND, resident(client)


if __name__ == "__main__":
    for done, megabytes in measure(int(sys.argv[1]) if sys.argv[1:] else 10_000, samples=10):
        print(f"{done:>7,} requests: {megabytes:.1f} MB", flush=True)

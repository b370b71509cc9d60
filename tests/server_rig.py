"""Stand-ins that let a test see, and hold up, what the real server does."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

from lsp_client import Client

DIAGNOSTICS = "textDocument/publishDiagnostics"
CANCELLED, REFUSED = -32800, -32803
ECHO = "read n\nprint n\n"

# Its prints are also the stray output that must not reach the client.
_SPY = """
import os
from c3po.translator import Translator
from c3po_server.main import main

def spy(name):
    method = getattr(Translator, name)
    def spied(self, *args, **kwargs):
        first = " / ".join(line.text for line in args[0]) if name == "choose" else args[0]
        print(name, repr(first), flush=True)
        os.write(1, b"Content-Length: 1\\r\\n")
        if name == "choose" and "gate" in first:
            open("gate").read()
        return method(self, *args, **kwargs)
    setattr(Translator, name, spied)

for name in ("__init__", "choose", "drafter"):
    spy(name)
main()
"""


@contextmanager
def spied(folder, **arguments):
    """A client whose server logs its work. A line with the word `gate` waits until folder/gate is written."""
    os.mkfifo(folder / "gate")
    command = (sys.executable, "-c", _SPY, "--device", "cpu")
    with (
        (folder / "log").open("w") as log,
        Client(command=command, cwd=folder, stderr=log, **arguments) as client,
    ):
        yield client


def work(folder, method):
    """The first argument of each call that the spied server has made to a method of Translator."""
    calls = (line.partition(" ") for line in (folder / "log").read_text().splitlines())
    return [argument for name, _, argument in calls if name == method]


class Tools:
    """A compiler and a formatter that record their runs. The compiler or its program may hang."""

    def __init__(self, folder, hang=None):
        self.folder = folder / "tools"
        self.scratch = folder / "scratch"
        self.folder.mkdir()
        self.scratch.mkdir()
        self._log = self.folder / "log"
        self._log.touch()
        self.install(hang)
        self.environment = os.environ | {
            "PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}",
            "TMPDIR": str(self.scratch),
            "XDG_CACHE_HOME": str(self.folder),
        }

    def install(self, hang):
        hanging = f'sleep 100 & echo "hung $$ $!" >> {self._log}; wait'
        self._script("program", hanging if hang == "program" else "echo 7")
        copy = f'for last; do :; done; cp {self.folder}/program "$last"'
        self._script("g++", hanging if hang == "compiler" else copy)
        self._script("clang-format", "cat")

    def _script(self, name, body):
        (self.folder / name).write_text(f"#!/bin/sh\necho {name} >> {self._log}\n{body}\n")
        (self.folder / name).chmod(0o755)

    def runs(self):
        return self._log.read_text().splitlines()

    def hung(self):
        """Wait until something hangs, and return its process and that one's child."""
        return until(lambda: [int(n) for run in self.runs() if "hung" in run for n in run.split()[1:]])


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def is_running(process):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def sample_tests(folder, given, expected):
    (folder := folder / "samples").mkdir()
    (folder / "1.in").write_text(given)
    (folder / "1.out").write_text(expected)
    return folder


def hover_at(document, line=0):
    return {"textDocument": document, "position": {"line": line, "character": 6}}


def save(client, document):
    client.notify("textDocument/didSave", {"textDocument": document})


def save_cpp(client, *documents):
    params = {"command": "c3po.saveCpp", "arguments": [each["uri"] for each in documents]}
    return client.reply(client.start("workspace/executeCommand", params))

"""The `c3po-server` command."""

import argparse
import gc
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    gc.disable()  # collections would take a fifth of the start
    # The protocol gets private copies of both streams. A stray print then goes to the log, and no library or
    # child process touches the input that is being read, which on Windows can hang the import of numpy.
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _prefer_own_packages()
    arguments = _arguments()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    from c3po_server import actions, diagnostics, programs  # noqa: F401 (importing registers the handlers)
    from c3po_server.options import Options
    from c3po_server.server import server

    server.flags = Options(arguments.model, arguments.device)
    for each in signal.Signals:
        if each.name in ("SIGINT", "SIGTERM", "SIGHUP"):
            signal.signal(each, lambda *_: server.leave())
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    server.start_io(reader, writer)
    server.leave()


def _prefer_own_packages() -> None:
    """The editor's PYTHONPATH is meant for the user's code, where a numbers.py would hide Python's own."""
    foreign = {Path(entry).resolve() for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)}
    foreign.discard(Path(__file__).resolve().parent.parent)
    sys.path.sort(key=lambda entry: Path(entry).resolve() in foreign)


def _arguments() -> argparse.Namespace:
    from importlib.metadata import version

    from c3po_server.options import DEVICES

    parser = argparse.ArgumentParser(
        "c3po-server", description="The C3PO language server, on standard input and output."
    )
    parser.add_argument(
        "--stdio", action="store_true", help="accepted, as editors pass it; there is no other transport"
    )
    parser.add_argument("--model", type=Path, help="a model folder to use in place of the shipped model")
    parser.add_argument("--device", choices=DEVICES, default="auto", help="where the model runs")
    parser.add_argument("--version", action="version", version=version("c3po-lsp"))
    return parser.parse_args()

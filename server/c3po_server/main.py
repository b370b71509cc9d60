"""The `c3po-server` command."""

import argparse
import os
import sys
from pathlib import Path
from typing import NoReturn

from c3po_server import actions  # noqa: F401 (importing registers the handlers)
from c3po_server.options import DEVICES, Options
from c3po_server.server import server


def main() -> NoReturn:
    parser = argparse.ArgumentParser(
        "c3po-server", description="The C3PO language server, on standard input and output."
    )
    parser.add_argument(
        "--stdio", action="store_true", help="accepted, as editors pass it; there is no other transport"
    )
    parser.add_argument("--model", type=Path, help="a model folder to use in place of the shipped model")
    parser.add_argument("--device", choices=DEVICES, default="auto", help="where the model runs")
    parser.add_argument("--version", action="version", version=server.version)
    flags = parser.parse_args()
    server.options = Options(flags.model, flags.device)

    # The protocol gets private copies of both streams. A stray print then goes to the log, and no library or
    # child process touches the input that is being read, which on Windows can hang the import of numpy.
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    server.start_io(reader, writer)
    sys.stderr.flush()
    os._exit(0 if server.protocol._shutdown else 1)  # without waiting for a job that is still running

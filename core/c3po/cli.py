"""The `c3po` command: its subcommands, and how it ends."""

import gc
import io
import os
import signal
import sys
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from c3po.commands.evaluate import evaluate
from c3po.commands.phrases import forget, list_phrases, mine, teach
from c3po.commands.reproduce import reproduce
from c3po.commands.terminal import say
from c3po.commands.train import train
from c3po.commands.translate import run, translate
from c3po.errors import C3POError


def _version() -> str:
    from importlib.metadata import version

    return version("c3po-lsp")


def make_app(name: str, description: str) -> App:
    return App(
        name=name,
        help=description,
        help_format="plaintext",  # Markdown takes as long to import as all the rest
        version=_version,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        exit_on_error=False,
        print_error=False,
    )


def main() -> NoReturn:
    app = make_app("c3po", "Translate pseudocode to C++.")
    app.command(translate, sort_key=0)
    app.command(run, sort_key=1)
    app.command(teach, sort_key=2)
    phrases = App(name="phrases", help="See and remove phrases, and collect pairs to train on.", sort_key=3)
    phrases.command(list_phrases, name="list")
    phrases.command(forget)
    phrases.command(mine)
    app.command(phrases)
    app.command(evaluate, name="eval", sort_key=4)
    app.command(train, sort_key=5)
    app.command(reproduce, sort_key=6)
    launch(app)


def launch(app: App) -> NoReturn:
    """Run the app on the process's arguments, and exit with no traceback for anything that a user did."""
    gc.set_threshold(100_000, 100)  # by default, collections grow faster than a large file does
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Leave by an exception, so that running programs are killed and their folders removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        status = app(sys.argv[1:]) or 0
        sys.stdout.flush()
    except CycloptsError as error:
        say(f"c3po: {' '.join(str(error).split())}")
        status = 2
    except C3POError as error:
        say(str(error))
        status = 2
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush would fail again
        status = 141 if isinstance(error, BrokenPipeError) else 2
        if status == 2:
            say(f"{error.filename or 'c3po'}: {error.strerror or error}")
    sys.exit(status)

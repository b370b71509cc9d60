"""Run a command under limits, and leave no process behind."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Ending = Literal["finished", "crash", "time-out", "too much output"]

_running: set["subprocess.Popen[bytes]"] = set()
_cancelled = threading.Event()


@dataclass(frozen=True)
class Limits:
    seconds: int = 3  # of CPU time, so that a busy machine fails no program
    memory: int = 2 << 30
    output: int = 1 << 20
    file_size: int = 64 << 20


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    status: int
    output: str


def execute(
    command: list[str],
    given: str,
    limits: Limits,
    *,
    folder: Path | None = None,
    environment: Mapping[str, str] | None = None,
    with_stderr: bool = False,
) -> Outcome:
    """Run `command` in `folder` with `given` as its input."""
    command, patience = _limited(command, limits)
    with tempfile.TemporaryFile() as stdin:
        stdin.write(given.encode(errors="replace"))
        stdin.seek(0)
        process = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if with_stderr else subprocess.DEVNULL,
            cwd=folder,
            env=environment,
            start_new_session=True,  # so that its children can be killed with it
        )
    assert process.stdout
    expired = threading.Event()
    with process:
        try:
            _running.add(process)
            threading.Thread(target=_watch, args=(process, patience, expired), daemon=True).start()
            output = process.stdout.read(limits.output + 1)
            if len(output) <= limits.output:
                process.wait()
        finally:
            _kill(process)
            is_cancelled = process not in _running or _cancelled.is_set()
            _running.discard(process)
    if is_cancelled:
        raise CancelledError
    ending: Ending = "crash" if _crashed(process.returncode) else "finished"
    if len(output) > limits.output:
        ending = "too much output"
    elif expired.is_set() or _out_of_time(process.returncode):
        ending = "time-out"
    return Outcome(ending, process.returncode, output.decode(errors="replace"))


@contextmanager
def workers(count: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that call `execute`. Ctrl-C ends their commands at once."""
    pool = ThreadPoolExecutor(count)
    try:
        yield pool
    except (KeyboardInterrupt, SystemExit):
        _cancelled.set()
        for process in list(_running):
            _running.discard(process)
            _kill(process)
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        _cancelled.clear()


def _watch(process: "subprocess.Popen[bytes]", patience: int, expired: threading.Event) -> None:
    """Kill a command that hangs, or the children that hold its output open after it has ended."""
    try:
        process.wait(0 if _cancelled.is_set() else patience)
    except subprocess.TimeoutExpired:
        expired.set()
    if process in _running:
        _kill(process)


if sys.platform == "win32":

    def _limited(command: list[str], limits: Limits) -> tuple[list[str], int]:
        return command, limits.seconds

    def _kill(process: "subprocess.Popen[bytes]") -> None:
        process.kill()

    def _crashed(status: int) -> bool:
        return status >= 0xC0000000

    def _out_of_time(status: int) -> bool:
        return False

else:

    def _limited(command: list[str], limits: Limits) -> tuple[list[str], int]:
        """The command under the shell's limits, and the wall-clock seconds after which it counts as hung."""
        # A shell, because preexec_fn is unsafe beside threads. macOS has no -v.
        script = (
            f"ulimit -c 0; ulimit -t {limits.seconds}; ulimit -f {limits.file_size // 512};"
            f' ulimit -v {limits.memory // 1024}; exec "$@"'
        )
        return ["/bin/sh", "-c", script, "sh", *command], 10 * limits.seconds

    def _kill(process: "subprocess.Popen[bytes]") -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)

    def _crashed(status: int) -> bool:
        return status < 0

    def _out_of_time(status: int) -> bool:
        return -status in (signal.SIGXCPU, signal.SIGKILL)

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

_running: dict["subprocess.Popen[bytes]", threading.Event] = {}  # each with the signal that stops its pool
_interrupted = threading.Event()


class _Worker(threading.local):
    def __init__(self) -> None:
        self.stopped = threading.Event()


_worker = _Worker()


@dataclass(frozen=True)
class Limits:
    seconds: int = 3  # of CPU time, so that a busy machine fails no program
    memory: int = 2 << 30
    output: int = 1 << 20
    file_size: int = 64 << 20
    wall_seconds: float | None = None  # a limit finer than whole seconds, for a program that should be quick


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
            _running[process] = _worker.stopped
            patience = 0 if _is_cancelled() else limits.wall_seconds or patience
            threading.Thread(target=_watch, args=(process, patience, expired), daemon=True).start()
            output = process.stdout.read(limits.output + 1)
            if len(output) <= limits.output:
                process.wait()
        finally:
            _kill(process)
            _running.pop(process, None)
    if _is_cancelled():
        raise CancelledError
    ending: Ending = "crash" if _crashed(process.returncode) else "finished"
    if len(output) > limits.output:
        ending = "too much output"
    elif expired.is_set() or _out_of_time(process.returncode):
        ending = "time-out"
    return Outcome(ending, process.returncode, output.decode(errors="replace"))


@contextmanager
def workers(count: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that call `execute`. Leaving ends their commands at once, and Ctrl-C those of every pool."""
    stopped, is_interrupt = threading.Event(), False
    pool = ThreadPoolExecutor(count, initializer=setattr, initargs=(_worker, "stopped", stopped))
    try:
        yield pool
    except (KeyboardInterrupt, SystemExit):
        is_interrupt = True
        _interrupted.set()
        raise
    finally:
        stopped.set()
        for process, owner in list(_running.items()):
            if is_interrupt or owner is stopped:
                owner.set()
                _kill(process)
        pool.shutdown(cancel_futures=True)
        if is_interrupt:
            _interrupted.clear()


def _is_cancelled() -> bool:
    return _interrupted.is_set() or _worker.stopped.is_set()


def _watch(process: "subprocess.Popen[bytes]", patience: float, expired: threading.Event) -> None:
    """Kill a command that hangs, or the children that hold its output open after it has ended."""
    try:
        process.wait(patience)
    except subprocess.TimeoutExpired:
        expired.set()
    if process in _running:
        _kill(process)


if sys.platform == "win32":

    def _limited(command: list[str], limits: Limits) -> tuple[list[str], float]:
        return command, limits.seconds

    def _kill(process: "subprocess.Popen[bytes]") -> None:
        process.kill()

    def _crashed(status: int) -> bool:
        return status >= 0xC0000000

    def _out_of_time(status: int) -> bool:
        return False

else:

    def _limited(command: list[str], limits: Limits) -> tuple[list[str], float]:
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

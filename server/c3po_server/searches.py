"""Searches with the compiler. They run beside the model's thread, which they use only to draft."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING

from c3po.build.process import workers
from c3po.build.testing import read_tests
from c3po.program import Line, Translation

if TYPE_CHECKING:
    from c3po.choose.search import Progress
    from c3po.choose.trials import Drafter

_POLL = 0.02  # seconds
_PATIENCE = 1.0  # seconds that an exit waits for a search to clear up


class Searches:
    """One at a time, since each keeps two cores busy and a stop ends every command of the process."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="c3po-search")
        self._busy = Lock()
        self._closed = False

    async def run(
        self, drafter: "Drafter", budget: int, tests: Path | None, progress: "Progress"
    ) -> Translation:
        """Cancelling this ends the compiler or program that is running. `progress` is called on the loop."""
        loop, cancelled = asyncio.get_running_loop(), Event()

        def is_stopped() -> bool:
            return self._closed or cancelled.is_set()

        def draft(pins: Mapping[Line, str]) -> Translation:
            if is_stopped():
                raise CancelledError
            return drafter(pins)

        def report(runs: int, budget: int) -> None:
            loop.call_soon_threadsafe(lambda: None if is_stopped() else progress(runs, budget))

        def job() -> Translation:
            from c3po.choose.search import search  # slow, like all that translates

            return search(draft, budget, read_tests(tests) if tests else None, report)

        try:
            return await loop.run_in_executor(self._executor, self._supervise, job, is_stopped)
        finally:
            cancelled.set()

    def close(self) -> None:
        """Before the process ends: leave no compiler, program or temporary folder behind.

        A signal handler calls this too, so it must never wait for a lock that the main thread may hold.
        """
        self._closed = True
        self._busy.acquire(timeout=_PATIENCE)

    def _supervise(self, job: Callable[[], Translation], is_stopped: Callable[[], bool]) -> Translation:
        with self._busy, ThreadPoolExecutor(max_workers=1) as thread:
            result = thread.submit(job)
            while not wait([result], _POLL).done:
                if is_stopped():
                    with suppress(SystemExit), workers(1):
                        raise SystemExit  # as on Ctrl+C, `workers` ends every command that is running
        return result.result()

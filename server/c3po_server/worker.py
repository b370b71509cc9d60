"""The one thread that loads and runs the model."""

import asyncio
import gc
import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from c3po.errors import C3POError
from c3po_server.messages import Status

if TYPE_CHECKING:
    from c3po.translator import Translator

_Model = tuple[Path | None, str]  # a folder and a device


class Worker:
    """Jobs run in order, after the model has loaded. One that is cancelled while it waits never runs."""

    def __init__(self, report: Callable[[Status], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._report = report
        self._wanted: _Model | None = None
        self._translator: Translator | None = None
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="c3po")

    def use(self, model: _Model | None) -> None:
        """Later jobs get this model. With None it is unloaded, and jobs that still wait do not run."""
        if model != self._wanted:
            self._wanted = model
            if model:
                self._report(Status("loading"))
            self._executor.submit(self._load, model)

    def submit[Result](self, job: Callable[["Translator"], Result | None]) -> Future[Result | None]:
        """For any thread. The result is None if there is no model."""
        return self._executor.submit(
            lambda: job(self._translator) if self._translator and self._wanted else None
        )

    async def run[Result](self, job: Callable[["Translator"], Result | None]) -> Result | None:
        return await asyncio.wrap_future(self.submit(job))

    def _load(self, model: _Model | None) -> None:
        def tell(status: Status) -> None:
            self._loop.call_soon_threadsafe(lambda: self._report(status) if model is self._wanted else None)

        if self._translator:
            self._translator = None
            gc.unfreeze()
            gc.collect()
        if not model or not self._wanted:
            return
        try:
            from c3po.editing import ghost_text  # noqa: F401 (so that no request waits for the import)
            from c3po.translator import Translator  # slow, above all with a GPU

            self._translator = Translator(*model, lambda text: tell(Status("ready", "cpu", text)))
            gc.freeze()  # or each collection would walk all that was loaded, in the middle of a request
            tell(Status("ready", self._translator.lines.device))
        except C3POError as error:
            tell(Status("error", message=str(error)))
        except Exception as error:
            logging.exception("Loading the model failed")
            tell(Status("error", message=f"cannot load the model: {error}"))

"""The one thread that loads and runs the model."""

import asyncio
import gc
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from lsprotocol.types import MessageType

from c3po.errors import C3POError
from c3po_server.options import Options

if TYPE_CHECKING:
    from c3po.translator import Translator

_Result = TypeVar("_Result")


class Worker:
    """Jobs run in order, after the model has loaded. One that is cancelled while it waits never runs."""

    def __init__(self, options: Options, show: Callable[[str, MessageType], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._show = show
        self._translator: Translator | None = None
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="c3po")
        # Soon, so that the answer to `initialize` goes out first.
        self._loop.call_soon(self._executor.submit, self._load, options)

    async def run(self, job: Callable[["Translator"], _Result | None]) -> _Result | None:
        """None if the model could not be loaded."""
        return await self._loop.run_in_executor(
            self._executor, lambda: job(self._translator) if self._translator else None
        )

    def _load(self, options: Options) -> None:
        try:
            from c3po.translator import Translator  # slow, above all with a GPU

            self._translator = Translator(
                options.model, options.device, lambda text: self._tell(text, MessageType.Warning)
            )
            gc.freeze()  # or each collection would walk all that was loaded, in the middle of a request
        except C3POError as error:
            self._tell(str(error), MessageType.Error)
        except Exception as error:
            logging.exception("Loading the model failed")
            self._tell(f"cannot load the model: {error}", MessageType.Error)

    def _tell(self, text: str, kind: MessageType) -> None:
        self._loop.call_soon_threadsafe(self._show, text, kind)

"""End the server when its editor is gone, even if the editor's children keep the pipe open."""

import os
import threading
import time
from collections.abc import Callable

_INTERVAL = 0.25  # seconds


def exit_with(editor: int | None, leave: Callable[[], None]) -> None:
    """Watch the editor's process. One that we cannot see, as from inside a container, is not watched."""
    # On Windows, signal 0 is Ctrl+C; there the end of the input has to do.
    if editor and editor > 0 and os.name == "posix" and _is_alive(editor):
        threading.Thread(target=_watch, args=(editor, leave), daemon=True).start()


def _watch(editor: int, leave: Callable[[], None]) -> None:
    while _is_alive(editor):
        time.sleep(_INTERVAL)
    leave()


def _is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True

"""The handlers for a pseudocode file as a whole: its preview, its build, and saving it as C++."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from c3po.commands.out_dir import RECORD, OutDir
from c3po.errors import C3POError
from c3po.program import Translation
from c3po.project.settings import Project
from c3po_server import translations
from c3po_server.convert import Snapshot
from c3po_server.messages import BUILD, PREVIEW, SAVE_CPP, ProgramParams
from c3po_server.options import user_path
from c3po_server.server import Server, server


@server.feature(PREVIEW)
async def preview(ls: Server, params: ProgramParams) -> dict[str, Any]:
    with _refusals():
        snapshot, project = _pseudocode(ls, params.text_document.uri)
        return _described(snapshot, await translations.draft(ls, snapshot, project))


@server.feature(BUILD)
async def build(ls: Server, params: ProgramParams) -> dict[str, Any]:
    with _refusals():
        snapshot, project = _pseudocode(ls, params.text_document.uri)
        tests = user_path(params.tests) if params.tests else None
        if tests and (path := snapshot.document.path):
            tests = path.parent / tests
        title = "C3PO: searching with tests" if tests else "C3PO: building"
        with _progress(ls, params.work_done_token, title) as progress:
            translation = await translations.build(ls, snapshot, project, tests, progress)
    ls.protocol.announce(snapshot.uri, "build")
    return _described(snapshot, translation) | {"ok": translation.ok}


@server.command(SAVE_CPP)
async def save_cpp(ls: Server, *uris: str) -> dict[str, Any]:
    """With no argument, as some editors run commands, it takes the one pseudocode file that is open."""
    opened = [uri for uri, each in ls.protocol.snapshots.items() if each.document.language == "pseudo"]
    with _refusals():
        if len(uris or opened) != 1:
            raise C3POError("name one pseudocode file by its URI, or have only one open")
        snapshot, project = _pseudocode(ls, (uris or opened)[0])
        if not (path := snapshot.document.path):
            raise C3POError("save the pseudocode first, so that the C++ has a place")
        target = path.with_name(f"{path.stem}.cpp")
        # A link that came with the workspace could point at any file of the user's.
        if link := next((each for each in (target, path.with_name(RECORD)) if each.is_symlink()), None):
            raise C3POError(f"{link}: is a link; move or delete it first")
        folder = OutDir(path.parent, [path], force=False)
        compiles = ls.options.trusted and ls.options.budget
        translation = await (translations.build if compiles else translations.draft)(ls, snapshot, project)
        folder.write(path, translation.code)
    ls.protocol.announce(snapshot.uri, "build")
    if translation.ok:
        ls.show(f"wrote {target.name}", types.MessageType.Info)
    else:
        ls.show(f"wrote {target.name}, but it has errors", types.MessageType.Warning)
    return _described(snapshot, translation) | {"ok": translation.ok, "uri": target.as_uri()}


def _pseudocode(ls: Server, uri: str) -> tuple[Snapshot, Project]:
    snapshot = ls.protocol.snapshots.get(uri)
    if not snapshot or snapshot.document.language != "pseudo":
        raise C3POError("this needs an open pseudocode file")
    if not (project := ls.project(uri)):
        raise C3POError("C3PO is switched off for this file, or its c3po.toml is broken")
    return snapshot, project


def _described(snapshot: Snapshot, translation: Translation) -> dict[str, Any]:
    return {
        "version": snapshot.version,
        "code": translation.code,
        "origins": translation.origins,
        "messages": [asdict(message) for message in translation.messages],
    }


@contextmanager
def _refusals() -> Iterator[None]:
    """What the user can put right fails the request with one line."""
    try:
        yield
    except C3POError as error:
        place = "" if error.line is None else f"line {error.line + 1}: "
        text = str(error).replace("--force overwrites it", "move or delete it first")
        raise JsonRpcException(place + text, types.LSPErrorCodes.RequestFailed) from None
    except OSError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None


@contextmanager
def _progress(
    ls: Server, token: types.ProgressToken | None, title: str
) -> Iterator[Callable[[int, int], None]]:
    """The progress bar of the current request. Its cancel button cancels the request."""
    if token is None:
        yield lambda runs, budget: None
        return
    bars, request = ls.work_done_progress, asyncio.current_task()
    assert request

    def report(runs: int, budget: int) -> None:
        text = f"{runs} of at most {budget} compiler runs"
        bars.report(token, types.WorkDoneProgressReport(message=text, percentage=100 * runs // budget))

    bars.begin(token, types.WorkDoneProgressBegin(title, cancellable=True, percentage=0))
    bars.tokens[token].add_done_callback(lambda _: request.cancel())
    try:
        yield report
    finally:
        bars.end(token, types.WorkDoneProgressEnd())

"""Diagnostics for pseudocode files. C++ files never get any."""

import asyncio
import logging
from collections.abc import Awaitable
from functools import partial

from lsprotocol import types

from c3po.editing.document import Position
from c3po.errors import C3POError
from c3po.program import Message, Translation
from c3po.project.settings import Project
from c3po_server import translations
from c3po_server.convert import Snapshot
from c3po_server.documents import Event
from c3po_server.server import Server, server

MAX_LINES = 500  # nobody asked for this draft, so hovers must not wait long for it
_PAUSE = 0.4  # seconds without a change
_PROJECT_INTERVAL = 1.0  # seconds; few editors can be told to watch c3po.toml
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}

_checks: dict[str, asyncio.Task[None]] = {}


def _restart(ls: Server, uri: str, event: Event) -> None:
    """Whatever happens to a document ends its check, so nothing is published for an older text."""
    if previous := _checks.pop(uri, None):
        previous.cancel()
    snapshot = ls.protocol.snapshots.get(uri)
    if snapshot and snapshot.document.language == "pseudo" and ls.options.diagnostics:
        _checks[uri] = asyncio.create_task(_check(ls, snapshot, event))
    elif previous:
        ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


async def _check(ls: Server, snapshot: Snapshot, event: Event) -> None:
    if event == "change":
        await asyncio.sleep(_PAUSE)
    options = ls.options
    compiles = event == "save" and options.compile_on_save and options.trusted and options.budget > 0
    while True:
        project = ls.project(snapshot.uri)
        await _diagnose(ls, snapshot, project, compiles)
        while ls.project(snapshot.uri) == project:
            await asyncio.sleep(_PROJECT_INTERVAL)
        compiles = False


async def _diagnose(ls: Server, snapshot: Snapshot, project: Project | None, compiles: bool) -> None:
    if not project:
        _publish(ls, snapshot, [])
    elif translations.has_more_lines(snapshot, MAX_LINES):
        text = f"a file of more than {MAX_LINES} lines is not checked as you edit it"
        _publish(ls, snapshot, [Message(0, text, "note")])
    else:
        _publish(ls, snapshot, await _messages(translations.draft(ls, snapshot, project)))
        if compiles:
            _publish(ls, snapshot, await _messages(translations.build(ls, snapshot, project)))


async def _messages(translating: Awaitable[Translation]) -> list[Message]:
    try:
        return (await translating).messages
    except translations.NoModel:  # the reason has been shown
        return []
    except C3POError as error:
        return [Message(error.line or 0, str(error), "error")]
    except Exception:
        logging.exception("Checking a file failed")
        return [Message(0, "checking this file failed; the server's log says why", "note")]


def _publish(ls: Server, snapshot: Snapshot, messages: list[Message]) -> None:
    found = [_diagnostic(snapshot, message) for message in messages]
    ls.text_document_publish_diagnostics(
        types.PublishDiagnosticsParams(snapshot.uri, found, snapshot.version)
    )


def _diagnostic(snapshot: Snapshot, message: Message) -> types.Diagnostic:
    document = snapshot.document
    line = min(message.line, len(document.lines) - 1)
    start = Position(line, document.start(line).column + len(document.indent(line)))
    return types.Diagnostic(
        range=snapshot.range(start, document.end(line)),
        message=message.text,
        severity=_SEVERITIES[message.severity],
        source="c3po",
    )


server.protocol.listeners.append(partial(_restart, server))

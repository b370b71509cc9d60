"""The open documents. pygls splits lines at form feeds too, so its own copies are not used."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Literal

from cattrs import Converter
from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import lsp_method
from pygls.uris import to_fs_path

from c3po.editing.document import Document, Edit, apply
from c3po_server.convert import Snapshot
from c3po_server.protocol import Protocol

Event = Literal["open", "change", "save", "close", "build", "settings"]


def path_of(uri: str) -> Path | None:
    return Path(name) if (name := to_fs_path(uri)) else None


class DocumentProtocol(Protocol):
    """Keeps an immutable snapshot of each open document, which a request can hold while the text changes."""

    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        self.snapshots: dict[str, Snapshot] = {}
        self.trusted = True
        self.listeners: list[Callable[[str, Event], None]] = []

    def announce(self, uri: str, event: Event) -> None:
        for listener in self.listeners:
            listener(uri, event)

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        is_pseudo = item.language_id == "pseudo" or item.uri.endswith(".pseudo")
        document = Document(item.text, path_of(item.uri), "pseudo" if is_pseudo else "cpp", self.trusted)
        encoding = types.PositionEncodingKind(self.workspace.position_encoding).value
        self.snapshots[item.uri] = Snapshot(item.uri, item.version, document, encoding)
        self.announce(item.uri, "open")

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        if snapshot := self.snapshots.get(params.text_document.uri):
            for change in params.content_changes:
                text = change.text
                if isinstance(change, types.TextDocumentContentChangePartial):
                    edit = Edit(
                        snapshot.position(change.range.start), snapshot.position(change.range.end), text
                    )
                    text = apply(snapshot.document.text, [edit])
                snapshot = replace(snapshot, document=replace(snapshot.document, text=text))
            self.snapshots[snapshot.uri] = replace(snapshot, version=params.text_document.version)
            self.announce(snapshot.uri, "change")

    @lsp_method(types.TEXT_DOCUMENT_DID_SAVE)
    def lsp_text_document__did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        self.announce(params.text_document.uri, "save")

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self.snapshots.pop(params.text_document.uri, None)
        self.announce(params.text_document.uri, "close")

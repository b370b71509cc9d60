"""The language server: its state, and what every handler needs."""

import os
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from c3po.errors import C3POError
from c3po.project.finding import project_of
from c3po.project.settings import Project
from c3po_server.documents import DocumentProtocol, path_of
from c3po_server.lifetime import exit_with
from c3po_server.messages import STATUS, Status
from c3po_server.options import Options
from c3po_server.searches import Searches
from c3po_server.worker import Worker

if TYPE_CHECKING:
    from c3po.translator import Translator


class Server(LanguageServer):
    protocol: DocumentProtocol
    worker: Worker

    def __init__(self) -> None:
        super().__init__("c3po", version("c3po-lsp"), protocol_cls=DocumentProtocol)
        self.flags = Options()  # from the command line
        self.options = Options()
        self.searches = Searches()
        self._status: Status | None = None
        self._refusal = ("", "")  # the last one shown, and its document
        self._broken: dict[Path | None, str] = {}  # for a folder, what is wrong with its c3po.toml

    @property
    def takes_versions(self) -> bool:
        workspace = self.client_capabilities.workspace
        return bool(workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes)

    def show(self, text: str, kind: types.MessageType) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"C3PO: {text}"))

    def project(self, uri: str) -> Project | None:
        """None where C3PO is switched off, or c3po.toml is broken. A handler then does nothing."""
        project = self._project_at(path_of(uri) or self._untitled()) if self.options.enabled else None
        if project:
            self.worker.use((self.options.model, self.options.device))
        return project

    async def ask[Result](
        self, uri: str, job: Callable[["Translator"], Result | None], *, quietly: bool = False
    ) -> Result | None:
        """Run a job. Input over a limit is reported once, and not at each move of the cursor."""
        if not self.project(uri):
            return None
        try:
            return await self.worker.run(job)
        except C3POError as error:
            if not quietly and self._refusal != (str(error), uri):
                self._refusal = (str(error), uri)
                self.show(str(error), types.MessageType.Warning)
            return None

    def apply_options(self) -> None:
        """Load the model ahead of the first request, unless nothing in sight may use it."""
        if not any(map(self.project, ["untitled:", *self.protocol.snapshots])):
            self.worker.use(None)
            cause = "the project's c3po.toml" if self.options.enabled else "the settings"
            self.report(Status("off", message=f"switched off by {cause}"))
        for uri in self.protocol.snapshots:
            self.protocol.announce(uri, "settings")

    def report(self, status: Status) -> None:
        if status == self._status:
            return
        self._status = status
        if self.options.status:
            self.protocol.notify(STATUS, status)
        if status.message and status.state != "off":
            is_error = status.state == "error"
            self.show(status.message, types.MessageType.Error if is_error else types.MessageType.Warning)

    def leave(self) -> NoReturn:
        """End the process from any thread, without waiting for a job of the model."""
        self.searches.close()
        os._exit(0 if self.protocol._shutdown else 1)

    def _untitled(self) -> Path | None:
        """A document that is not a file belongs to the workspace's project."""
        root = self.workspace.root_uri or next(iter(self.workspace.folders), None)
        folder = path_of(root) if root else None
        return folder / "untitled" if folder else None

    def _project_at(self, file: Path | None) -> Project | None:
        folder = file.parent if file else None
        try:
            project = project_of(file)
        except C3POError as error:
            if str(error) not in self._broken.values():
                self.show(str(error), types.MessageType.Error)
            self._broken[folder] = str(error)
            return None
        if mended := self._broken.get(folder):
            self._broken = {other: fault for other, fault in self._broken.items() if fault != mended}
        return project if project.enabled else None


server = Server()


@server.feature(types.INITIALIZE)
def initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.options = ls.flags.updated(params.initialization_options, ls.flags, at_start=True)
    ls.protocol.trusted = ls.options.trusted
    ls.worker = Worker(ls.report)
    exit_with(params.process_id, ls.leave)


@server.feature(types.INITIALIZED)
def initialized(ls: Server, params: types.InitializedParams) -> None:
    ls.apply_options()


@server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def configure(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    options = ls.options.updated(params.settings, ls.flags)
    if options != ls.options:
        ls.options = options
        ls.apply_options()

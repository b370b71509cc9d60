"""The language server: its state, and what every handler needs."""

from collections.abc import Callable
from importlib.metadata import version
from typing import TYPE_CHECKING, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from c3po.errors import C3POError
from c3po_server.documents import DocumentProtocol
from c3po_server.lifetime import exit_with
from c3po_server.options import Options
from c3po_server.worker import Worker

if TYPE_CHECKING:
    from c3po.translator import Translator

_Result = TypeVar("_Result")


class Server(LanguageServer):
    protocol: DocumentProtocol
    worker: Worker

    def __init__(self) -> None:
        super().__init__("c3po", version("c3po-lsp"), protocol_cls=DocumentProtocol)
        self.options = Options()
        self._refusal = ("", "")  # the last one shown, and its document

    @property
    def takes_versions(self) -> bool:
        workspace = self.client_capabilities.workspace
        return bool(workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes)

    def show(self, text: str, kind: types.MessageType) -> None:
        self.window_show_message(types.ShowMessageParams(kind, f"C3PO: {text}"))

    async def ask(
        self, uri: str, job: Callable[["Translator"], _Result | None], *, quietly: bool = False
    ) -> _Result | None:
        """Run a job. Input over a limit is reported once, and not at each move of the cursor."""
        try:
            return await self.worker.run(job)
        except C3POError as error:
            if not quietly and self._refusal != (str(error), uri):
                self._refusal = (str(error), uri)
                self.show(str(error), types.MessageType.Warning)
            return None


server = Server()


@server.feature(types.INITIALIZE)
def initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.options = ls.options.updated(params.initialization_options, ls.options, at_start=True)
    ls.protocol.trusted = ls.options.trusted
    ls.worker = Worker(ls.options, ls.show)
    exit_with(params.process_id)

"""The language server and its handlers."""

from collections.abc import Callable
from importlib.metadata import version
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from c3po.editing import ghost_text, suggest
from c3po.editing.ghost import after_accepting
from c3po.editing.suggestions import Suggestion
from c3po.errors import C3POError
from c3po_server import convert
from c3po_server.documents import DocumentProtocol
from c3po_server.lifetime import exit_with
from c3po_server.options import Options
from c3po_server.worker import Worker

if TYPE_CHECKING:
    from c3po.translator import Translator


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
        self, uri: str, job: Callable[["Translator"], Suggestion | None], *, quietly: bool = False
    ) -> Suggestion | None:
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
    ls.options = ls.options.updated(params.initialization_options)
    ls.protocol.trusted = ls.options.trusted
    ls.worker = Worker(ls.options, ls.show)
    exit_with(params.process_id)


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
async def code_action(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    snapshot = ls.protocol.snapshots.get(params.text_document.uri)
    if not snapshot or types.CodeActionKind.QuickFix not in (
        params.context.only or [types.CodeActionKind.QuickFix]
    ):
        return []
    first, last = snapshot.selected_lines(params.range)
    found = await ls.ask(snapshot.uri, lambda model: suggest(model, snapshot.document, first, last))
    return convert.code_actions(snapshot, found, ls.takes_versions) if found else []


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if not (snapshot := ls.protocol.snapshots.get(params.text_document.uri)):
        return None
    line = params.position.line
    found = await ls.ask(
        snapshot.uri, lambda model: suggest(model, snapshot.document, line, line, preview=True)
    )
    return convert.hover(snapshot, found) if found else None


@server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())
async def inline_completion(
    ls: Server, params: types.InlineCompletionParams
) -> list[types.InlineCompletionItem]:
    if not (snapshot := ls.protocol.snapshots.get(params.text_document.uri)):
        return []
    at = snapshot.position(params.position)
    invoked = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
    found = await ls.ask(
        snapshot.uri,
        lambda model: ghost_text(model, snapshot.document, *at, invoked=invoked),
        quietly=not invoked,
    )
    return [convert.inline_item(snapshot, found, ls.options.append_ghost_text)] if found else []


@server.command(convert.ACCEPTED)
async def accepted(ls: Server, uri: str, line: int, code: str, pseudocode: str) -> None:
    snapshot = ls.protocol.snapshots.get(uri)
    if snapshot and (edits := after_accepting(snapshot.document, line, code, pseudocode)):
        edit = snapshot.workspace_edit(edits, ls.takes_versions)
        await ls.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))

"""The handlers that offer translations in place: code actions, hovers and completions."""

from lsprotocol import types

from c3po.editing import ghost_text, suggest
from c3po.editing.ghost import after_accepting
from c3po_server import convert
from c3po_server.server import Server, server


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

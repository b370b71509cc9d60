"""The handlers that offer translations in place: code actions, hovers and completions."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from lsprotocol import types

from c3po import editing
from c3po.editing.document import Document, Edit
from c3po.errors import C3POError
from c3po_server import convert
from c3po_server.convert import Snapshot
from c3po_server.server import Server, server

if TYPE_CHECKING:
    from c3po.editing.suggestions import Suggestion

_KIND = types.CodeActionKind.QuickFix


class _Target(NamedTuple):
    """An open document as a request finds it."""

    snapshot: Snapshot
    document: Document  # with its project, and with what C3PO has written in it


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([_KIND]))
async def code_action(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    target = _target(ls, params.text_document.uri)
    if not target or _KIND not in (params.context.only or [_KIND]):
        return []
    snapshot, document = target
    first, last = snapshot.selected_lines(params.range)
    found = await ls.ask(snapshot.uri, lambda model: editing.suggest(model, document, first, last))
    if not ls.takes_versions and _has_changed(ls, snapshot):
        return []
    actions = []
    if found:
        for each in found.choices:
            snapshot.memory.expect(document, each.edits, each.earlier)
        actions = convert.code_actions(snapshot, found, ls.takes_versions)
        actions.append(convert.translate_file_action(snapshot.uri))
    # A comment that reads as prose may be a phrase too, but it is not worth a light bulb.
    is_invoked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    if (found or is_invoked) and document.path and (lesson := editing.lesson_at(document, first, last)):
        actions.append(convert.teach_action(snapshot.uri, lesson))
    return actions


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    if not (target := _target(ls, params.text_document.uri)):
        return None
    (snapshot, document), line = target, params.position.line
    found = await ls.ask(
        snapshot.uri, lambda model: editing.suggest(model, document, line, line, preview=True)
    )
    return convert.hover(snapshot, found) if found else None


@server.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())
async def inline_completion(
    ls: Server, params: types.InlineCompletionParams
) -> list[types.InlineCompletionItem]:
    target = _target(ls, params.text_document.uri)
    invoked = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
    if not target or not (found := await _completion(ls, target, params.position, invoked)):
        return []
    target.snapshot.memory.expect(target.document, found.edits[-1:], found.earlier)  # includes come later
    return [convert.inline_item(target.snapshot, found, ls.options.append_ghost_text)]


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
async def completion(ls: Server, params: types.CompletionParams) -> types.CompletionList | None:
    """Ghost text for editors that have none. They do not say whether the user asked or only typed."""
    features = ls.client_capabilities.text_document
    if features and features.inline_completion or not (target := _target(ls, params.text_document.uri)):
        return None
    snapshot, items = target.snapshot, []
    if found := await _completion(ls, target, params.position, invoked=False):
        snapshot.memory.expect(target.document, found.edits, found.earlier)
        items.append(convert.completion_item(snapshot, found, snapshot.position(params.position)))
    return types.CompletionList(is_incomplete=True, items=items)  # the next letter may change everything


@server.command(convert.ACCEPTED)
async def accepted(ls: Server, uri: str, line: int, code: str, pseudocode: str) -> None:
    target = _target(ls, uri)
    if target and (edits := editing.after_accepting(target.document, line, code, pseudocode)):
        target.snapshot.memory.expect(target.document, edits, ())
        await _apply(ls, target.snapshot, edits, "Accept the translation")


@server.command(convert.TRANSLATE_FILE)
async def translate_whole_file(ls: Server, uri: str) -> None:
    if not (target := _target(ls, uri)):
        return
    snapshot, document = target
    answer = await ls.ask(uri, lambda model: [editing.translate_file(model, document)])
    if not answer:  # it was refused, and the user has been told why
        return
    [found] = answer
    if found:
        snapshot.memory.expect(document, found.edits, found.earlier)
        if _has_changed(ls, snapshot) or not await _apply(ls, snapshot, found.edits, "Translate the file"):
            ls.show(
                "the file changed while it was translated, so it was left alone.", types.MessageType.Warning
            )
            return
    ls.show(
        editing.summary(found),
        types.MessageType.Warning if found and not found.sure else types.MessageType.Info,
    )


@server.command(convert.TEACH)
async def remember(ls: Server, uri: str, pseudocode: str, code: str) -> None:
    from c3po.phrases.teaching import teach  # slow, like all that translates

    target = _target(ls, uri)
    if not target or not target.document.path:
        return
    try:
        slots = await asyncio.to_thread(teach, target.document.path, pseudocode, code)
    except C3POError as error:
        ls.show(f"cannot remember this: {error}", types.MessageType.Error)
        return
    ls.show(editing.learnt(pseudocode, slots), types.MessageType.Info)
    ls.apply_options()  # what is shown for the open documents may change with the phrase


def _target(ls: Server, uri: str) -> _Target | None:
    snapshot = ls.protocol.snapshots.get(uri)
    if not snapshot or not (project := ls.project(uri)):
        return None
    return _Target(snapshot, replace(snapshot.document, project=project, earlier=snapshot.memory.earlier))


def _has_changed(ls: Server, snapshot: Snapshot) -> bool:
    return ls.protocol.snapshots.get(snapshot.uri) is not snapshot


async def _completion(
    ls: Server, target: _Target, position: types.Position, invoked: bool
) -> "Suggestion | None":
    """A completion cannot carry a version, so one for a text that has changed since is not sent."""
    if not ls.options.ghost_text:
        return None
    (snapshot, document), at = target, target.snapshot.position(position)
    found = await ls.ask(
        snapshot.uri,
        lambda model: editing.ghost_text(model, document, *at, invoked=invoked),
        quietly=not invoked,
    )
    return None if _has_changed(ls, snapshot) else found


async def _apply(ls: Server, snapshot: Snapshot, edits: Sequence[Edit], label: str) -> bool:
    edit = snapshot.workspace_edit(edits, ls.takes_versions)
    return (await ls.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, label))).applied

"""Between the protocol's values and the core's. Positions are counted in the client's encoding only here."""

from dataclasses import dataclass

from lsprotocol import types

from c3po.editing.describing import markdown, title
from c3po.editing.document import Document, Edit, Position
from c3po.editing.suggestions import Suggestion

ACCEPTED = "c3po.ghostTextAccepted"  # the command that runs after ghost text is accepted

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Snapshot:
    """One version of an open document."""

    uri: str
    version: int
    document: Document
    encoding: str

    def position(self, at: types.Position) -> Position:
        """Past the end means the end, and the middle of a character its start."""
        lines = self.document.lines
        if at.line >= len(lines):
            return self.document.end(len(lines) - 1)
        column = units = 0
        for char in lines[at.line][: at.character]:
            units += self._width(char)
            column += units <= at.character
        return Position(at.line, column)

    def selected_lines(self, selection: types.Range) -> tuple[int, int]:
        """A selection that ends at the start of a line does not take that line in."""
        start, end = sorted([self.position(selection.start), self.position(selection.end)])
        return start.line, end.line - (end.line > start.line and end.column == 0)

    def range(self, start: Position, end: Position) -> types.Range:
        return types.Range(
            *(
                types.Position(at.line, self._width(self.document.lines[at.line][: at.column]))
                for at in (start, end)
            )
        )

    def workspace_edit(self, edits: tuple[Edit, ...] | list[Edit], is_versioned: bool) -> types.WorkspaceEdit:
        changes = [types.TextEdit(self.range(edit.start, edit.end), edit.text) for edit in edits]
        if not is_versioned:
            return types.WorkspaceEdit(changes={self.uri: changes})
        target = types.OptionalVersionedTextDocumentIdentifier(uri=self.uri, version=self.version)
        return types.WorkspaceEdit(
            document_changes=[types.TextDocumentEdit(text_document=target, edits=changes)]
        )

    def _width(self, text: str) -> int:
        codec, size = _CODECS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // size


def code_actions(snapshot: Snapshot, suggestion: Suggestion, is_versioned: bool) -> list[types.CodeAction]:
    return [
        types.CodeAction(
            title=title(each),
            kind=types.CodeActionKind.QuickFix,
            is_preferred=each is suggestion,
            edit=snapshot.workspace_edit(each.edits, is_versioned),
        )
        for each in (suggestion, *suggestion.alternatives)
    ]


def hover(snapshot: Snapshot, suggestion: Suggestion) -> types.Hover:
    document, lines = snapshot.document, suggestion.lines
    start = Position(lines[0], document.start(lines[0]).column + len(document.indent(lines[0])))
    content = types.MarkupContent(types.MarkupKind.Markdown, markdown(suggestion))
    return types.Hover(content, snapshot.range(start, document.end(lines[-1])))


def inline_item(snapshot: Snapshot, suggestion: Suggestion, appends: bool) -> types.InlineCompletionItem:
    """With `appends`, the code of a bare line is shown below it, and the line goes once it is accepted."""
    document, edit, pseudocode = snapshot.document, suggestion.edits[-1], ""
    line = edit.start.line
    if appends and edit.start != edit.end:
        pseudocode, end = document.content(line), document.end(line)
        edit = Edit(end, end, document.newline + document.lines[line][: edit.start.column] + edit.text)
    arguments = [snapshot.uri, line, suggestion.code, pseudocode]
    command = types.Command(title="Tidy up", command=ACCEPTED, arguments=arguments)
    return types.InlineCompletionItem(
        insert_text=edit.text,
        filter_text=document.lines[line][edit.start.column : edit.end.column] or None,
        range=snapshot.range(edit.start, edit.end),
        command=command if pseudocode or suggestion.headers else None,
    )

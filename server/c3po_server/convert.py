"""Between the protocol's values and the core's. Positions are counted in the client's encoding only here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lsprotocol import types

from c3po import editing
from c3po.editing.document import Document, Edit, Position
from c3po.editing.memory import Memory

if TYPE_CHECKING:
    from c3po.editing.lessons import Lesson
    from c3po.editing.suggestions import Suggestion

ACCEPTED = "c3po.ghostTextAccepted"  # the command that runs after ghost text is accepted
TRANSLATE_FILE = "c3po.translateFile"
TEACH = "c3po.teach"

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Snapshot:
    """One version of an open document."""

    uri: str
    version: int
    document: Document
    encoding: str
    memory: Memory = field(default_factory=Memory)  # each version hands it on to the next

    def __post_init__(self) -> None:
        self.memory.follow(self.document)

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

    def text_edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        return [types.TextEdit(self.range(edit.start, edit.end), edit.text) for edit in edits]

    def workspace_edit(self, edits: Iterable[Edit], is_versioned: bool) -> types.WorkspaceEdit:
        changes = self.text_edits(edits)
        if not is_versioned:
            return types.WorkspaceEdit(changes={self.uri: changes})
        target = types.OptionalVersionedTextDocumentIdentifier(uri=self.uri, version=self.version)
        return types.WorkspaceEdit(
            document_changes=[types.TextDocumentEdit(text_document=target, edits=changes)]
        )

    def _width(self, text: str) -> int:
        codec, size = _CODECS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // size


def code_actions(snapshot: Snapshot, suggestion: "Suggestion", is_versioned: bool) -> list[types.CodeAction]:
    return [
        types.CodeAction(
            title=editing.title(each),
            kind=types.CodeActionKind.QuickFix,
            is_preferred=each is suggestion,
            edit=snapshot.workspace_edit(each.edits, is_versioned),
        )
        for each in suggestion.choices
    ]


def translate_file_action(uri: str) -> types.CodeAction:
    return _command_action("Translate the whole file to C++", TRANSLATE_FILE, uri)


def teach_action(uri: str, lesson: "Lesson") -> types.CodeAction:
    text = f"Remember this translation: {editing.shortened(lesson.code)}"
    return _command_action(text, TEACH, uri, lesson.pseudocode, lesson.code)


def _command_action(text: str, name: str, *arguments: str) -> types.CodeAction:
    command = types.Command(title=text, command=name, arguments=arguments)
    return types.CodeAction(text, types.CodeActionKind.QuickFix, is_preferred=False, command=command)


def hover(snapshot: Snapshot, suggestion: "Suggestion") -> types.Hover:
    document, lines = snapshot.document, suggestion.lines
    start = Position(lines[0], document.start(lines[0]).column + len(document.indent(lines[0])))
    content = types.MarkupContent(types.MarkupKind.Markdown, editing.markdown(suggestion))
    return types.Hover(content, snapshot.range(start, document.end(lines[-1])))


def inline_item(snapshot: Snapshot, suggestion: "Suggestion", appends: bool) -> types.InlineCompletionItem:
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
        command=command if pseudocode or suggestion.edits[:-1] else None,
    )


def completion_item(snapshot: Snapshot, suggestion: "Suggestion", cursor: Position) -> types.CompletionItem:
    """Editors match an item's filter against what it replaces, so it replaces even a comment's text."""
    document, (*others, edit) = snapshot.document, suggestion.edits
    indent = document.start(cursor.line).column + len(document.indent(cursor.line))
    start = min(edit.start, Position(cursor.line, indent))
    row = document.lines[cursor.line]
    [change] = snapshot.text_edits([Edit(start, edit.end, row[start.column : edit.start.column] + edit.text)])
    return types.CompletionItem(
        label=editing.shortened(suggestion.code),
        kind=types.CompletionItemKind.Text,  # Helix indents the lines of a Snippet a second time
        detail="C3PO",
        documentation=types.MarkupContent(types.MarkupKind.Markdown, editing.markdown(suggestion)),
        filter_text=row[start.column : cursor.column] or None,
        insert_text_format=types.InsertTextFormat.PlainText,
        insert_text_mode=types.InsertTextMode.AsIs,
        text_edit=change,
        additional_text_edits=snapshot.text_edits(others),
    )

"""Ghost text. Nobody asked for it, so it keeps quiet in doubt."""

from dataclasses import replace
from typing import TYPE_CHECKING

from c3po.editing.cues import (
    code_of,
)
from c3po.editing.document import Document, Edit, Position
from c3po.editing.includes import include_edits
from c3po.editing.passage import Passage
from c3po.editing.suggestions import Suggestion, assemble, draft_of, find_passages
from c3po.editing.unasked import is_good, is_wanted
from c3po.editing.writing import write
from c3po.render.includes import missing

if TYPE_CHECKING:
    from c3po.translator import Translator


def ghost_text(
    translator: "Translator", document: Document, line: int, column: int, *, invoked: bool = False
) -> Suggestion | None:
    """The last edit is the ghost text: it replaces a bare line, or else inserts at the cursor."""
    if line >= len(document.lines) or document.lines[line][column:].strip():
        return None
    source = line - 1 if line and not document.content(line) and document.comment(line - 1) else line
    passages = find_passages(translator, document, source, source)
    if not passages or passages[0].last != source or passages[0].body or passages[0].replaces:
        return None
    passage = passages[0]
    if not passage.is_comment and (passage.first != line or code_of(document, line)[-1:] == "{"):
        return None
    if not invoked and not is_wanted(translator, document, passage):
        return None
    draft = draft_of(translator, document, passage)
    if not draft or not invoked and not is_good(document, draft):
        return None
    suggestion = assemble(document, [draft], [write(document, draft, formatted=False)])
    # Ghost text has no way to show doubt, or to take in a brace on the next line.
    if not suggestion.sure or suggestion.edits[-1].end.line != source:
        return None
    edit = _at_cursor(
        document, suggestion.edits[-1], Position(line, min(column, len(document.lines[line]))), passage
    )
    # Short of the code's own column, Tab is meant as indentation.
    if edit.text.startswith("\t") or not invoked and edit.text.startswith(" "):
        return None
    return replace(suggestion, edits=(*suggestion.edits[:-1], edit))


def after_accepting(document: Document, line: int, code: str, pseudocode: str) -> list[Edit]:
    """What ghost text cannot do itself: add includes, and remove the bare `pseudocode` above it."""
    start = line + bool(pseudocode)
    if code.partition("\n")[0].strip() not in [row.strip() for row in document.lines[start : line + 2]]:
        return []  # the text has changed since
    edits = include_edits(document, missing(code, document.text), line) if document.language == "cpp" else []
    if pseudocode and document.content(line) == pseudocode:
        edits.append(Edit(document.start(line), Position(start, 0), ""))
    return edits


def _at_cursor(document: Document, edit: Edit, cursor: Position, passage: Passage) -> Edit:
    indent = document.indent(passage.first)
    if not passage.is_comment:
        start = Position(cursor.line, edit.start.column + len(indent) * edit.text.startswith(indent))
        return Edit(start, edit.end, edit.text.removeprefix(indent))
    if cursor.line == passage.last:
        return Edit(cursor, cursor, edit.text)
    typed = document.lines[cursor.line][: cursor.column]
    text = edit.text.removeprefix(document.newline)
    if indent.startswith(typed):
        return Edit(cursor, cursor, text.removeprefix(typed))
    return Edit(cursor, cursor, text.replace(document.newline + indent, document.newline + typed).lstrip())

"""Ghost text. Nobody asked for it, so it keeps quiet in doubt."""

from dataclasses import replace
from typing import TYPE_CHECKING

from c3po.cpp.syntax import lex, parse_line
from c3po.editing.cues import (
    CLEARLY,
    code_of,
    is_annotation,
    is_inside_statement,
    is_statement,
    is_under_bare_head,
    neighbour,
)
from c3po.editing.document import Document, Edit, Position
from c3po.editing.follows import code_follows
from c3po.editing.includes import include_edits
from c3po.editing.passage import Passage
from c3po.editing.suggestions import Suggestion, assemble, draft_of, find_passages
from c3po.editing.writing import Draft
from c3po.program import walk
from c3po.render.includes import missing

if TYPE_CHECKING:
    from c3po.translator import Translator

_LIKELY = 0.7  # that a comment is pseudocode; a bare line must be so clearly
_DEFINITIONS = frozenset({"function_definition", "struct_specifier", "class_specifier", "enum_specifier"})
_DECLARATIONS = frozenset({"declaration", "field_declaration", "alias_declaration", "type_definition"})


def ghost_text(
    translator: "Translator", document: Document, line: int, column: int, *, invoked: bool = False
) -> Suggestion | None:
    """The last edit is the ghost text: it replaces a bare line, or else inserts at the cursor."""
    if line >= len(document.lines) or document.lines[line][column:].strip():
        return None
    source = line - 1 if line and not document.content(line) and document.comment(line - 1) else line
    passages = find_passages(translator, document, source, source)
    if not passages or passages[0].last != source or passages[0].body:
        return None
    passage = passages[0]
    if not passage.is_comment and (passage.first != line or code_of(document, line)[-1:] == "{"):
        return None
    if not invoked and not _is_wanted(translator, document, passage):
        return None
    draft = draft_of(translator, passage)
    if not draft or not invoked and not _is_good(document, draft):
        return None
    suggestion = assemble(document, [draft], formatted=False)
    if not suggestion.sure:  # ghost text has no way to show doubt
        return None
    edit = _at_cursor(
        document, suggestion.edits[-1], Position(line, min(column, len(document.lines[line]))), passage
    )
    if not invoked and edit.text.startswith("\t"):  # Tab would accept it, where the user meant to indent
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


def _is_wanted(translator: "Translator", document: Document, passage: Passage) -> bool:
    """What can be told before the model is run."""
    lines = [line for line in walk(passage.lines) if line.text]
    if passage.is_comment:
        if is_inside_statement(document, passage.last) or _is_in_paragraph(translator, document, passage):
            return False
    elif _may_be_cpp(lines[0].text):
        return False
    if document.language == "pseudo":
        return True
    threshold = _LIKELY if passage.is_comment else CLEARLY
    return translator.classifier.judge(lines[0].text, passage.scope).pseudocode >= threshold


def _may_be_cpp(text: str) -> bool:
    """Whether a bare line could be C++ that is still being typed."""
    words = lex(text)
    is_open = any(words.count(opener) != words.count(closer) for opener, closer in ("()", "[]"))
    return len(words) < 2 or words[-1] in (";", "{", "}") or is_open or is_statement(text + ";")


def _is_in_paragraph(translator: "Translator", document: Document, passage: Passage) -> bool:
    """Whether a comment is part of a sentence of prose, or of a note, that runs over several lines."""

    def is_prose(comment: str) -> bool:
        return (
            is_annotation(comment)
            or translator.classifier.judge(comment.strip(), passage.scope).prose >= CLEARLY
        )

    above = document.comment(passage.first - 1) if passage.first else None
    below = document.comment(passage.last + 1) if passage.last + 1 < len(document.lines) else None
    if above and not above.rstrip().endswith((".", ":", "!", "?")) and is_prose(above):
        return True
    return bool(below and below.strip()[:1].islower() and is_prose(below))


def _is_good(document: Document, draft: Draft) -> bool:
    passage, statements = draft.passage, draft.translated
    if any(each.status == "verbatim" for each in statements):
        return False
    typed, code = lex(passage.lines[0].text), statements[0].code
    if document.language == "pseudo":
        return True
    if not _can_stand(document, passage, code):
        return False
    if passage.is_comment:
        return not (code_follows(document, draft) or _would_steal_body(document, passage))
    # Where the translation only adds to what was typed, that was the start of C++.
    rest = iter(lex(code))
    return not all(word in rest for word in typed if word not in ("std", "::"))


def _can_stand(document: Document, passage: Passage, code: str) -> bool:
    fragment = parse_line(code)
    if passage.scope.returns is not None:  # in a function
        return fragment.kind != "function_definition"
    # Out here, a comment directly above code describes that code.
    below = passage.last + 1
    if passage.is_comment and below < len(document.lines) and code_of(document, below) not in ("", "};", "}"):
        return False
    return all(node.type in _DEFINITIONS | _DECLARATIONS for node in fragment.nodes)


def _would_steal_body(document: Document, passage: Passage) -> bool:
    """Below a head without braces, new code would push out the statement that is its body now."""
    below = next(document.code_lines(passage.last, 1), passage.last)
    is_body = (
        document.indent(below) == document.indent(passage.first)
        or neighbour(document, passage.last, 1) == "{"
    )
    return below > passage.last and is_body and is_under_bare_head(document, passage.first)

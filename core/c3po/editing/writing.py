"""Turn the statements of a passage into an edit that fits its file."""

from dataclasses import dataclass, replace
from textwrap import dedent

from c3po.choose.completion import complete_snippet
from c3po.choose.inference import Inference
from c3po.editing.cues import code_of, is_under_bare_head, split_braces
from c3po.editing.document import Document, Earlier, Edit, Position
from c3po.editing.kept import has_placeholder, placeholder, restore, set_aside
from c3po.editing.passage import Passage
from c3po.program import Message, Statement, walk
from c3po.render.blocks import render
from c3po.render.formatter import format_lines
from c3po.render.names import code_only


@dataclass(frozen=True)
class Draft:
    """A passage with the C++ chosen for each of its lines."""

    passage: Passage
    statements: list[Statement]
    inference: Inference

    @property
    def translated(self) -> list[Statement]:
        """The statements of its pseudocode, those that failed included."""
        return [
            each
            for each in walk(self.statements)
            if each.line and each.line.text and each.line.number not in self.passage.kept
            if each.status != "verbatim" or self.passage.is_comment
        ]

    @property
    def untranslated(self) -> set[int]:
        """The lines for which no code is written."""
        failed = (each.line for each in self.translated if each.line and each.status == "untranslated")
        return {line.number for line in walk(failed)}


@dataclass(frozen=True)
class Written:
    edit: Edit
    code: str  # what the edit writes, without the file's indentation
    new_code: str  # without the user's own lines
    messages: list[Message]
    earlier: Earlier  # how it is to be remembered; its comments are none if the code stands under none


def write(document: Document, draft: Draft, formatted: bool, *, marked: bool = False) -> Written:
    """With `marked`, a doubtful line says so in a comment, which also keeps its pseudocode."""
    passage = draft.passage
    statements, notes = complete_snippet(
        _settled(draft.statements, passage, marked), passage.scope, draft.inference, document.text
    )
    if passage.has_braces:
        statements[-1] = replace(statements[-1], is_block=False)
    elif passage.body:
        statements[-1] = replace(statements[-1], body=[placeholder(passage.body)])
    elif not passage.is_comment:
        statements = set_aside(document, passage, statements, passage.kept | _failed(draft))
    is_crowded = sum(not each.code.startswith(("else", "while")) for each in statements) > 1
    if is_crowded and document.language == "cpp" and is_under_bare_head(document, passage.first):
        statements = [Statement("", body=statements, is_block=True)]
    indent = document.indent(passage.first)
    rendered = render(statements, document.style, indent, not passage.is_comment, passage.scope.names())
    rows = [row for row, _ in rendered]
    # The formatter needs whole statements, and could merge a placeholder into another line.
    is_whole = not (passage.has_braces or passage.prefix or has_placeholder(rows))
    if formatted and document.trusted and document.path and is_whole:
        rows = format_lines(rows, document.path)
    new_code, rows = "\n".join(rows), restore(document, rows)
    edit = _edit(document, passage, rows)
    if not passage.has_braces and (end := _spare_brace(document, edit, rows[-1])):
        edit = replace(edit, end=end)
    if passage.is_comment and not passage.replaces and would_steal_body(document, passage):
        notes.append(Message(passage.last, "the statement below would no longer be the body of its head"))
    comments = range(passage.first, passage.last + 1) if passage.is_comment else range(0)
    earlier = Earlier(comments, new_code * is_whole, _head(draft, new_code) * (not passage.prefix))
    return Written(edit, dedent("\n".join(rows)), new_code, [*passage.messages, *notes], earlier)


def would_steal_body(document: Document, passage: Passage) -> bool:
    """Below a head without braces, new code would push out the statement that is its body now."""
    below = next(document.code_lines(passage.last, 1), passage.last)
    is_body = document.indent(below) == document.indent(passage.first) or code_of(document, below) == "{"
    return below > passage.last and is_body and is_under_bare_head(document, passage.first)


def _head(draft: Draft, code: str) -> str:
    """The code up to its brace, if the pseudocode is the head of a block and nothing more."""
    if [each.is_block for each in draft.translated] != [True]:
        return ""
    if draft.passage.has_braces:
        return code
    head, _, rest = code.rpartition("{")
    body, _, tail = rest.rpartition("}")
    is_empty = all(not row.strip() or has_placeholder([row]) for row in body.split("\n"))
    return head.rstrip() if is_empty and tail in ("", ";") else ""


def _spare_brace(document: Document, edit: Edit, last_row: str) -> Position | None:
    """The end of a `}` on the next line that closes nothing yet, and is the one that our block ends with."""
    below = edit.end.line + 1
    if last_row.strip() not in ("}", "};") or below == len(document.lines):
        return None
    code = code_only(document.text) if document.lines[below].startswith(last_row) else ""
    return Position(below, len(last_row)) if code.count("}") > code.count("{") else None


def _settled(statements: list[Statement], passage: Passage, marked: bool) -> list[Statement]:
    """Copies in which a line with no translation is the user's text, or is gone if that is a comment."""
    result = []
    for each in statements:
        assert each.line
        if passage.is_comment and (each.status == "untranslated" or not each.line.text):
            continue
        if each.status == "doubtful" and marked:
            comment = "  // ".join(filter(None, [each.line.text, each.line.comment]))
            each = replace(each, line=replace(each.line, comment=comment))
        elif each.status == "doubtful":  # the editor has shown the doubt, so it leaves no mark in the file
            each = replace(each, status="sure")
        each = replace(each, body=_settled(each.body, passage, marked))
        if each.line and (each.status == "untranslated" or each.line.number in passage.kept):
            each = replace(each, code=each.line.text, status="verbatim", candidates=())
        result.append(each)
    return result


def _failed(draft: Draft) -> set[int]:
    """The lines of which no part was translated."""
    lines = [
        (each.line.number, each.status == "untranslated" and not each.body)
        for each in draft.translated
        if each.line
    ]
    return {number for number, failed in lines if failed} - {number for number, failed in lines if not failed}


def _edit(document: Document, passage: Passage, rows: list[str]) -> Edit:
    first, newline = passage.first, document.newline
    if passage.is_comment:
        end = passage.replaces or document.end(passage.body[-1] if passage.body else passage.last)
        return Edit(document.end(passage.last), end, "".join(newline + row for row in rows))
    start, end, text = document.start(first), document.end(passage.last), newline.join(rows)
    code = code_of(document, first)
    own = split_braces(code)[1]
    if passage.prefix or passage.has_braces:  # the line keeps its braces and its comment
        start = Position(first, document.lines[first].index(code) + len(passage.prefix))
        end = Position(first, start.column + len(own)) if passage.has_braces else end
        tail = "" if passage.has_braces else document.lines[first][start.column + len(own) :]
        return Edit(start, end, text.lstrip() + tail)
    return Edit(start, end, text)

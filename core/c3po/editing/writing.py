"""Turn the statements of a passage into an edit that fits its file."""

from dataclasses import dataclass, replace
from textwrap import dedent

from c3po.choose.completion import complete_snippet
from c3po.choose.inference import Inference
from c3po.editing.cues import code_of, is_under_bare_head, split_braces
from c3po.editing.document import Document, Edit, Position
from c3po.editing.kept import has_placeholder, placeholder, restore, set_aside
from c3po.editing.passage import Passage
from c3po.program import Message, Statement, walk
from c3po.render.blocks import render
from c3po.render.formatter import format_lines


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


@dataclass(frozen=True)
class Written:
    edit: Edit
    code: str  # what the edit writes, without the file's indentation
    new_code: str  # without the user's own lines
    messages: list[Message]


def write(document: Document, draft: Draft, formatted: bool) -> Written:
    passage = draft.passage
    statements, notes = complete_snippet(
        _settled(draft.statements, passage), passage.scope, draft.inference, document.text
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
    closer = split_braces(code_of(document, passage.first))[0]
    # The formatter needs whole statements, and could merge a placeholder into another line.
    is_whole = not (passage.has_braces or closer or has_placeholder(rows))
    if formatted and document.trusted and document.path and is_whole:
        rows = format_lines(rows, document.path)
    new_code, rows = "\n".join(rows), restore(document, rows)
    messages = [*passage.messages, *notes]
    return Written(_edit(document, passage, rows), dedent("\n".join(rows)), new_code, messages)


def _settled(statements: list[Statement], passage: Passage) -> list[Statement]:
    """Copies in which a line with no translation is the user's text, or is gone if that is a comment."""
    result = []
    for each in statements:
        assert each.line
        if passage.is_comment and (each.status == "untranslated" or not each.line.text):
            continue
        # Doubt is shown in the editor, and leaves no mark in the file.
        status = "sure" if each.status == "doubtful" else each.status
        each = replace(each, status=status, body=_settled(each.body, passage))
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
        end = document.end(passage.body[-1] if passage.body else passage.last)
        return Edit(document.end(passage.last), end, "".join(newline + row for row in rows))
    start, end, text = document.start(first), document.end(passage.last), newline.join(rows)
    code = code_of(document, first)
    closer, own, _ = split_braces(code)
    if first == passage.last and (closer or passage.has_braces):  # the line keeps its braces and its comment
        start = Position(first, document.lines[first].index(code) + len(closer))
        end = Position(first, start.column + len(own)) if passage.has_braces else end
        tail = "" if passage.has_braces else document.lines[first][start.column + len(own) :]
        return Edit(start, end, text.lstrip() + tail)
    return Edit(start, end, text)

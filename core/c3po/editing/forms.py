"""The other form of an edit: bare pseudocode kept as a comment, or a comment that gives way to its code."""

import re
from collections.abc import Iterator
from dataclasses import replace
from textwrap import dedent

from c3po.editing.cues import code_of, split_braces
from c3po.editing.document import Document, Edit
from c3po.editing.passage import Passage
from c3po.editing.writing import Draft, Written
from c3po.program import walk

_SPLICE = re.compile(r"(?:\\|\?\?/)$")  # would make the next line part of the comment


def with_comment(document: Document, draft: Draft, written: Written) -> Written:
    """The pseudocode stands above its code, as a comment that can be translated again."""
    passage, edit = draft.passage, written.edit
    start, indent = document.start(passage.first), document.indent(passage.first)
    if edit.start == start and not passage.has_braces:
        rows = dedent("\n".join(_pseudocode(document, passage))).split("\n")
    else:
        rows = [split_braces(code_of(document, passage.first))[1]]
    comments = "".join(
        f"{indent}// {row}{' //' * bool(_SPLICE.search(row))}{document.newline}" for row in rows
    )
    before = document.lines[start.line][start.column : edit.start.column]
    earlier = replace(written.earlier, comments=range(start.line, start.line + len(rows)))
    return replace(written, edit=Edit(start, edit.end, comments + before + edit.text), earlier=earlier)


def _pseudocode(document: Document, passage: Passage) -> Iterator[str]:
    """Its rows, with those lines of C++, such as a bare `else`, under which they stand."""
    heads = {
        line.number: line.text
        for line in walk(passage.lines)
        if any(inner.text and inner.number not in passage.kept for inner in walk(line.body))
    }
    for number in range(passage.first, passage.last + 1):
        if number not in passage.kept:
            yield document.indent(number) + document.content(number).lstrip("} ").removesuffix("{").rstrip()
        elif number in heads:
            yield document.indent(number) + heads[number]


def without_comment(document: Document, draft: Draft, written: Written) -> Written:
    """The code takes the place of the comments. Those that it does not say, such as prose, stay."""
    passage, edit = draft.passage, written.edit
    lines = [each.line for each in draft.translated if each.line]
    stays = {line.number for line in lines if line.comment} | passage.remarks | draft.untranslated
    start = document.start(passage.first)
    rows = [document.indent(line) + document.content(line) for line in sorted(stays)]
    text = document.newline.join([*rows, edit.text.removeprefix(document.newline)])
    earlier = replace(written.earlier, comments=range(0))
    return replace(written, edit=Edit(start, edit.end, text), earlier=earlier)

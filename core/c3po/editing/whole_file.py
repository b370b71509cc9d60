"""Translate all the pseudocode of a document in one edit."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from c3po.editing.cpp_passages import cpp_passages
from c3po.editing.cues import code_of, is_annotation, is_unfinished
from c3po.editing.document import Document, Edit
from c3po.editing.passage import Passage
from c3po.editing.suggestions import Suggestion, assemble, check_size, drafts_of
from c3po.editing.unasked import can_stand, is_good, is_wanted
from c3po.editing.writing import Draft, write
from c3po.program import walk
from c3po.render.names import code_only

if TYPE_CHECKING:
    from c3po.translator import Translator

_STATEMENT = re.compile(r"^(?!using ).*;[ \t\r]*$", re.MULTILINE)  # a sign that the file holds C++


def translate_file(translator: "Translator", document: Document) -> Suggestion | None:
    """Pseudocode alone becomes a program. Among C++, it is translated where it stands."""
    check_size(document)
    if document.language == "pseudo":
        return _program(translator, document)
    passages = list(_passages(translator, document))
    drafts = list(drafts_of(translator, document, passages, partial(_is_needed, document)))
    placed = [draft for draft in drafts if _has_a_place(document, draft)]
    if len(placed) < len(drafts) and not _STATEMENT.search(code_only(document.text)):
        return _program(translator, document)
    written = [write(document, draft, formatted=True, marked=True) for draft in placed]
    return assemble(document, placed, written) if placed else None


def _is_needed(document: Document, draft: Draft) -> bool:
    if not draft.passage.is_comment:
        return True
    is_sure = all(each.status == "sure" for each in draft.translated) and not draft.passage.messages
    return is_sure and is_good(document, draft)


def _has_a_place(document: Document, draft: Draft) -> bool:
    """Statements outside any function have none."""
    codes = (each.code for each in draft.statements if each.code and each.status != "verbatim")
    return all(can_stand(document, draft.passage, code) for code in codes)


def _program(translator: "Translator", document: Document) -> Suggestion | None:
    program = translator.translate(document.text, budget=0, project=document.project)
    statements = tuple(each for each in walk(program.statements) if each.status != "verbatim")
    if not any(each.code for each in statements):
        return None
    lines = range(len(document.lines))
    edit = Edit(document.start(0), document.end(lines[-1]), program.code.replace("\n", document.newline))
    return Suggestion((edit,), program.code, lines, statements, {}, (), tuple(program.messages))


def _passages(translator: "Translator", document: Document) -> Iterator[Passage]:
    """Bare pseudocode, and the comments that would get ghost text."""
    done = -1
    for run in _runs(document):
        if (first := max(run.start, done + 1)) < run.stop:
            found = cpp_passages(translator, document, first, run[-1])
            for passage in found:
                is_new = passage.first > done and not (passage.replaces or passage.body)
                if is_new and (
                    _is_plainly_bare(document, passage) or is_wanted(translator, document, passage)
                ):
                    yield passage
            done = max([run[-1], *(passage.last for passage in found)])


def _is_plainly_bare(document: Document, passage: Passage) -> bool:
    """Outside functions, what does not parse is mostly C++ with macros, unless laid out as pseudocode."""
    lines = [line for line in walk(passage.lines) if line.text and line.number not in passage.kept]
    is_outline = len(lines) > 1 and not code_of(document, passage.first).endswith(("{", ";"))
    return not passage.is_comment and (passage.scope.returns is not None or is_outline)


def _runs(document: Document) -> Iterator[range]:
    """Stretches of comments, and of lines that are not finished C++. Blank lines do not end the latter."""
    run, kind = range(0), ""
    for line in range(len(document.lines)):
        own = _kind(document, line) if document.content(line) else kind * (kind == "bare")
        if own != kind:
            yield from [run] * bool(kind)
            run, kind = range(line, line), own
        run = range(run.start, line + 1)
    yield from [run] * bool(kind)


def _kind(document: Document, line: int) -> str:
    if (comment := document.comment(line)) is not None:
        return "" if is_annotation(comment) else "comment"
    return "bare" * is_unfinished(document, line)

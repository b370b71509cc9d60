"""Find the lines that a cursor or a selection means in a .pseudo file."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from c3po.cpp.scope import Scope
from c3po.editing.cues import carries_on, code_of, is_end_marker
from c3po.editing.document import Document
from c3po.editing.passage import Passage
from c3po.program import Convention, Line, Statement, walk
from c3po.read.layout import read_layout

if TYPE_CHECKING:
    from c3po.translator import Translator

_last: "WeakKeyDictionary[Translator, tuple[object, Scope]]" = WeakKeyDictionary()


def pseudo_passages(translator: "Translator", document: Document, first: int, last: int) -> list[Passage]:
    """The selected lines with their whole blocks, each with the scope that the lines above it give."""
    tree, messages = read_layout(document.text)
    convention = translator.classifier.convention([line.text for line in walk(tree) if line.text])
    passages = []
    for lines in _runs(tree, range(first, last + 1)):
        start, stop = lines[0].number, max(line.number for line in walk(lines))
        stop = _with_end_markers(document, start, stop) if any(line.body for line in lines) else stop
        written = {line.number for line in walk(lines) if line.text}
        kept = (
            frozenset(number for number in range(start, stop + 1) if not code_of(document, number)) - written
        )
        own = [message for message in messages if start <= message.line <= stop]
        scope = _scope_above(translator, document, tree, start, convention)
        if len(lines) == 1 and not lines[0].body and lines[0].role in ("statement", "head"):
            lines, own = [replace(lines[0], role="open")], []
        passages.append(Passage(start, stop, lines, scope, convention, kept=kept, messages=own))
    return passages


def _runs(siblings: list[Line], selected: range) -> Iterator[list[Line]]:
    """The outermost selected lines, as runs of siblings."""
    chosen = [index for index, line in enumerate(siblings) if line.text and line.number in selected]
    start, stop = (chosen[0], chosen[-1] + 1) if chosen else (len(siblings), len(siblings))
    while chosen and start > 0 and _is_attached(siblings[start]):
        start -= 1
    while stop < len(siblings) and _is_attached(siblings[stop]):
        stop += 1
    for line in siblings[:start]:
        yield from _runs(line.body, selected)
    if chosen:
        yield siblings[start:stop]


def _is_attached(line: Line) -> bool:
    return line.role == "until" or carries_on(line.text)


def _with_end_markers(document: Document, first: int, last: int) -> int:
    """Take in the markers below that close the passage's own blocks."""

    def errors(stop: int) -> int:
        _, messages = read_layout("\n".join(document.lines[first : stop + 1]))
        return sum(message.severity == "error" for message in messages)

    for line in document.code_lines(last, 1):
        code = code_of(document, line)
        is_outer = len(document.indent(line)) < len(document.indent(first))
        if is_outer or not (code == "}" or is_end_marker(code)) or errors(line) > errors(last):
            break
        last = line
    return last


def _scope_above(
    translator: "Translator", document: Document, tree: list[Line], number: int, convention: Convention
) -> Scope:
    def above(lines: list[Line]) -> list[Line]:
        return [replace(line, body=above(line.body)) for line in lines if line.number < number]

    def is_around(line: Line) -> bool:
        return any(inner.number >= number for inner in walk(line.body))

    def enter(statements: list[Statement], lines: list[Line], scope: Scope) -> Scope:
        for statement, line in zip(statements, lines, strict=False):
            assert statement.line
            if line.number >= number:
                break
            inner = enter(statement.body, line.body, inference.assume(statement.code, statement.line, scope))
            if is_around(line):
                return inner
        return scope

    # While a line is typed, those above it stay as they are.
    shape = tuple((each.text, each.role, len(each.body)) for each in walk(above(tree)))
    around = tuple(each.number for each in walk(tree) if each.number < number and is_around(each))
    project = document.project
    key = shape, around, convention, project
    if translator not in _last or _last[translator][0] != key:
        # The preview or the diagnostics have usually just translated the whole file.
        whole = translator.drafted(document.text, convention, project)
        statements, inference = whole or translator.choose(above(tree), Scope(), convention, project)
        _last[translator] = key, enter(statements, tree, Scope())
    return _last[translator][1]

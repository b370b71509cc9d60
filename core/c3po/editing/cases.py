"""Braces for a `case` that gets a declaration: C++ forbids the jump past it to a later label."""

import re
from dataclasses import dataclass, replace

from c3po.cpp.outline import outline
from c3po.editing.document import Document, Edit, Position
from c3po.read.context import Scopes

_LABELS = re.compile(r"(?:\s*(?:case\b(?:'(?:\\.|[^'\\])+'|::|[^:'])++|default\s*):)+")


@dataclass(frozen=True)
class Case:
    label: Position  # the end of its colon
    stop: int  # the line of the next label


def unbraced_case(document: Document, line: int, code: str) -> Case | None:
    """The case that needs braces once `code` stands on the line."""
    if document.language != "cpp":
        return None
    number, _ = document.sections.at(line)
    piece, start = document.sections.pieces[number], document.sections.starts[number]
    case = piece.fact(_cases).get(line - start)
    declares = case and Scopes(code + "\n;").at(code.count("\n") + 2).names()
    return (
        Case(Position(case.label.line + start, case.label.column), case.stop + start)
        if case and declares
        else None
    )


def brace_edits(document: Document, case: Case) -> list[Edit]:
    newline, indent = document.newline, document.indent(case.label.line)
    is_below = document.style.brace_below and case.label == document.end(case.label.line)
    last = case.stop - 1
    while not document.content(last) or document.content(last).startswith("#if"):
        last -= 1
    # The empty line below a comment may be where its code goes.
    is_taken = document.comment(last) is not None and not document.content(last + 1)
    closer = Position(last + 1 + is_taken, 0)
    return [
        Edit(case.label, case.label, newline + indent + "{" if is_below else " {"),
        Edit(closer, closer, indent + "}" + newline),
    ]


def with_braces(document: Document, cases: list[Case], edits: list[Edit]) -> list[Edit]:
    """The braces of the cases, and then the edits."""
    braces, edits = list[Edit](), list(edits)
    owners = {
        line: index for index, edit in enumerate(edits) for line in range(edit.start.line, edit.end.line + 1)
    }

    def around(at: Position) -> int | None:
        index = owners.get(at.line)
        return index if index is not None and edits[index].start < at < edits[index].end else None

    for case in dict.fromkeys(cases):
        opener, closer = brace_edits(document, case)
        if around(closer.start) is not None:  # the labels are rewritten, and get their braces that way
            continue
        if (index := around(opener.start)) is None:
            braces.append(opener)
        else:  # an edit carries the label along
            label = document.lines[case.label.line][: case.label.column]
            edits[index] = replace(edits[index], text=edits[index].text.replace(label, label + " {", 1))
        braces.append(closer)
    return [*braces, *edits]


def _cases(source: str) -> dict[int, Case]:
    """By line, the case that it is directly in, if another label follows."""
    rows, found = source.split("\n"), outline(source if "case" in source or "default" in source else "")
    cases: dict[int, Case] = {}
    blocks: list[tuple[Position | None, list[int]]] = [(None, [])]  # the last label, and the lines since
    previous = -1
    for word, line in zip(found.words, found.lines, strict=True):
        label, lines = blocks[-1]
        lines += range(previous + 1, line + 1)
        if line > previous and word in ("case", "default") and (match := _LABELS.match(rows[line])):
            cases |= dict.fromkeys(lines[:-1], Case(label, line)) if label else {}
            blocks[-1] = Position(line, match.end()), [line]
        elif word == "{":
            blocks.append((None, []))
        elif word == "}" and len(blocks) > 1:
            blocks.pop()
        previous = line
    return cases

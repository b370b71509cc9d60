"""Carry the user's own lines through rendering byte for byte, each stretch as one placeholder statement."""

import re
from dataclasses import replace

from c3po.cpp.syntax import lex
from c3po.editing.cues import carries_on, code_of
from c3po.editing.document import Document
from c3po.editing.passage import Passage
from c3po.program import Line, Statement, walk

_PLACEHOLDER = re.compile(r"\s*c3po_kept_(\d+)_(\d+);")


def placeholder(lines: range) -> Statement:
    return Statement(f"c3po_kept_{lines.start}_{lines.stop};", "verbatim")


def has_placeholder(rows: list[str]) -> bool:
    return any(map(_PLACEHOLDER.fullmatch, rows))


def restore(document: Document, rows: list[str]) -> list[str]:
    """Rendered rows, with the document's lines in place of their placeholders."""
    restored = []
    for row in rows:
        match = _PLACEHOLDER.fullmatch(row)
        restored += document.lines[int(match[1]) : int(match[2])] if match else [row]
    return restored


def set_aside(
    document: Document, passage: Passage, statements: list[Statement], kept: frozenset[int]
) -> list[Statement]:
    """The statements with placeholders for the `kept` lines, but for those that frame translated ones."""
    stretches = _stretches(document, passage, kept)
    hidden = {number for stretch in stretches for number in stretch}
    stretches.reverse()

    def visit(siblings: list[Statement]) -> list[Statement]:
        result, added = (
            list[Statement](),
            list[Statement](),
        )  # added declarations stay with the line after them
        for statement in siblings:
            if (line := statement.line) is None:
                added.append(statement)
                continue
            is_attached = line.role in ("case", "until") or carries_on(line.text)
            if line.number in hidden or not is_attached:
                while stretches and stretches[-1].start < line.number:
                    result.append(placeholder(stretches.pop()))
            result += added
            added.clear()
            if line.number not in hidden:
                result.append(replace(statement, body=visit(statement.body)))
            elif stretches and stretches[-1].start == line.number:
                result.append(placeholder(stretches.pop()))
        return result + added

    return visit(statements) + [placeholder(stretch) for stretch in reversed(stretches)]


def _stretches(document: Document, passage: Passage, kept: frozenset[int]) -> list[range]:
    """Whole statements, comments and blank lines among the kept lines."""
    frames = {line.number for line in walk(passage.lines) if _is_frame(document, line, kept)}
    found: list[range] = []
    start, depth = None, 0
    for number in range(passage.first, passage.last + 1):
        code = "" if number in document.opaque else code_of(document, number)
        is_frame = number in frames or start is None and code.startswith(("{", "}"))
        if number not in kept or is_frame:
            start, depth = None, 0
            continue
        start = number if start is None else start
        depth += lex(code).count("{") - lex(code).count("}")
        is_whole = number not in passage.kept or code[-1:] in ("", ";", "}") or code[0] == "#"
        if depth == 0 and is_whole and not {number, number + 1} <= document.opaque:
            found.append(range(start, number + 1))
            start = None
    return found


def _is_frame(document: Document, line: Line, kept: frozenset[int]) -> bool:
    """Whether a line must be rendered: it holds translated lines, or its body needs braces that it lacks."""
    if line.role in ("until", "case") or any(inner.number not in kept for inner in walk(line.body)):
        return True
    body = [inner for inner in line.body if inner.text]
    rows = range(line.number, body[0].number + 1) if len(body) > 1 else ()
    return bool(rows) and not any("{" in lex(code_of(document, row)) for row in rows[:-1])

"""Find the pseudocode that a cursor or a selection means in a C++ file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING

from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex, parse_line
from c3po.editing.cues import (
    carries_on,
    code_of,
    is_end_marker,
    is_pseudocode,
    is_request,
    is_under_bare_head,
    is_unfinished,
    may_be_pseudocode,
    neighbour,
    opens_block,
    split_braces,
)
from c3po.editing.document import Document, Earlier, Position
from c3po.editing.passage import Passage, read_rows
from c3po.program import Line, Message, walk
from c3po.read.context import Scopes, scope_at
from c3po.read.rows import mask
from c3po.read.text import clean

if TYPE_CHECKING:
    from c3po.translator import Translator


def cpp_passages(
    translator: "Translator", document: Document, first: int, last: int, scopes: Scopes | None = None
) -> list[Passage]:
    """The bare pseudocode among the lines, or else their comments. All have the scope at `first`."""
    selected = range(first, last + 1)
    if not any(document.comment(line) or may_be_pseudocode(document, line) for line in selected):
        return []
    scope = scopes.at(first) if scopes else scope_at(document.text, first, document.path)
    is_bare = cache(lambda line: is_pseudocode(translator, document, line, scope))
    passages = list(_bare_passages(document, selected, scope, is_bare))
    for passage in passages:
        if len(texts := [line.text for line in walk(passage.lines) if line.number not in passage.kept]) > 1:
            passage.convention = translator.classifier.convention(texts)
    is_asked = cache(lambda line: is_request(translator, document, line, scope))
    passages = passages or list(_comment_passages(document, selected, scope, is_asked))
    # The reader takes some rows, such as `#if`, for comments or for mere marks of layout.
    return [passage for passage in passages if any(line.text for line in walk(passage.lines))]


def _width(text: str) -> int:
    return len(text.expandtabs(4)) - len(text.expandtabs(4).lstrip())


def _bare_passages(
    document: Document, selected: range, scope: Scope, is_bare: Callable[[int], bool]
) -> Iterator[Passage]:
    done = selected.start - 1
    for line in selected:
        if line <= done or not is_bare(line) or is_end_marker(code := code_of(document, line)):
            continue
        head = next(document.code_lines(line, -1), -1)
        first = head if head > done and is_under_bare_head(document, line) else line
        closer, text, opener = split_braces(code)
        is_opened = (
            bool(opener) or opens_block(document, text) and neighbour(document, line, 1).startswith("{")
        )
        is_lone = closer or is_opened and len(selected) == 1
        done = line if is_lone else max(line, _last_line(document, first, selected[-1], is_bare))
        if done == line and (is_opened or closer):
            lone = Line(line, clean(text), "head" if is_opened else "open")
            yield Passage(line, line, [lone], scope, has_braces=is_opened, prefix=closer)
            continue
        own = range(first, done + 1)
        rows = [document.indent(n) + "// ..." if n in document.opaque else document.lines[n] for n in own]
        lines, messages = read_rows(rows, first)
        if (
            lines[1:] and lines[0].role == "open" and opens_block(document, lines[0].text)
        ):  # only comments are under it
            lines = [replace(lines[0], role="head", body=lines[1:])]
        kept = frozenset(number for number in own if not is_bare(number)) - {
            # Under a head in pseudocode, `return x * x` is no half-typed C++.
            inner.number
            for outer in walk(lines)
            for inner in outer.body
            if is_bare(outer.number)
            and is_unfinished(document, inner.number)
            and not parse_line(inner.text).ok
        }
        divided = (each.number for each in walk(lines) if each.number not in kept and "//" in mask(each.text))
        messages += [Message(number, "// is taken as a division, not as a comment") for number in divided]
        yield Passage(first, done, lines, scope, kept=kept, messages=messages)


def _last_line(document: Document, first: int, limit: int, is_bare: Callable[[int], bool]) -> int:
    """Where a passage ends: at its last pseudocode, or past `limit` with the body of a head."""
    base = _width(document.indent(first))
    last, depth, is_in_block, ends_in_block = first, 0, False, False
    for line in document.code_lines(first - 1, 1):
        code, width = code_of(document, line), _width(document.indent(line))
        words = lex(code)
        is_inside = depth > 0 or is_in_block and (width > base or width == base and carries_on(code))
        if depth == 0 and (words[:1] == ["}"] or width < base or line > limit and not is_inside):
            break
        if depth == 0 and width == base and code != "{":
            is_in_block = (line == first or is_inside or is_bare(line)) and opens_block(document, code)
        depth += words.count("{") - words.count("}")
        if depth < 0:
            break
        if depth == 0 and (is_inside or is_bare(line)):
            last, ends_in_block = line, is_in_block
    return _body_end(document, last, base) if ends_in_block else last


def _body_end(document: Document, last: int, base: int) -> int:
    """After its last plain line, a body may go on with comments, or with a literal of several lines."""
    for line in range(last + 1, len(document.lines)):
        is_text = document.comment(line) is not None or line in document.opaque
        if not ({line - 1, line} <= document.opaque or is_text and _width(document.indent(line)) > base):
            break
        last = line
    return last


def _comment_passages(
    document: Document, selected: range, scope: Scope, is_asked: Callable[[int], bool]
) -> Iterator[Passage]:
    done = -1
    for line in selected:
        if line <= done or not is_asked(line):
            continue
        run = _comment_block(document, line, selected[-1], is_asked)
        earlier = _earlier(document, run)
        if earlier:  # its code stands for all of its comments, so they are translated together again
            run = range(min(run.start, earlier.comments.start), earlier.comments.stop)
        first, done = run[0], run[-1]
        remarks = frozenset(n for n in run if not is_asked(n) and document.content(n).strip("/ {}"))
        rows = ["" if n in remarks else document.comment(n) or "" for n in run]
        lines, messages = read_rows(
            [document.indent(n) + row for n, row in zip(run, rows, strict=True)], first
        )
        passage = Passage(first, done, lines, scope, is_comment=True, remarks=remarks, messages=messages)
        is_head = len(lines) == 1 and not lines[0].body and opens_block(document, lines[0].text)
        if earlier and (again := _in_place_of(document, passage, earlier, is_head)):
            passage = again
        elif is_head:
            passage = _with_body(document, passage)
        done = max([done, *passage.body[-1:]])  # its edit carries the body along
        yield passage


def _earlier(document: Document, run: range) -> Earlier | None:
    """The translation of any of these comments, if nothing but comments has come between."""
    for each in document.earlier:
        is_touched = each.comments.start < run.stop <= each.comments.stop
        if is_touched and all(document.comment(line) is not None for line in each.comments):
            return each
    return None


def _in_place_of(document: Document, passage: Passage, earlier: Earlier, is_head: bool) -> Passage | None:
    """The passage as it replaces an earlier translation, or None if the user has edited that since."""
    code = earlier.comments.stop
    rows = earlier.whole.split("\n")
    if earlier.whole and document.lines[code : code + len(rows)] == rows:
        return replace(passage, replaces=document.end(code + len(rows) - 1))
    rows = earlier.head.split("\n")
    below = "\n".join(document.lines[code : code + len(rows) + 1])
    if is_head and earlier.head and re.match(re.escape(earlier.head) + r"\s*\{", below):
        passage.lines[0].role = "head"
        return replace(passage, has_braces=True, replaces=Position(code + len(rows) - 1, len(rows[-1])))
    return None


def _comment_block(document: Document, line: int, limit: int, is_asked: Callable[[int], bool]) -> range:
    """The selected comments from `line` on, and the rest of the blocks that they are part of."""

    def text(number: int) -> str:
        return (document.comment(number) or "").strip()

    def width(number: int) -> int:
        return _width(document.indent(number) + (document.comment(number) or ""))

    first = line
    for above in takewhile(lambda number: document.comment(number) is not None, range(line - 1, -1, -1)):
        is_outer = width(above) < width(first) or width(above) == width(first) and _goes_on(text(first))
        if is_outer and opens_block(document, text(above)) and is_asked(above):
            first = above
    last, is_in_block = first, opens_block(document, text(first))
    for below in range(first + 1, len(document.lines)):
        depth = width(below) - width(first)
        is_inside = is_in_block and (depth > 0 or depth == 0 and _goes_on(text(below)))
        if document.comment(below) is None or below > limit and not is_inside:
            break
        is_in_block = (
            opens_block(document, split_braces(text(below))[1])
            or text(below) == "{"
            or depth > 0
            and is_in_block
        )
        last = below
    return range(first, last + 1)


def _goes_on(comment: str) -> bool:
    return carries_on(comment) or comment.startswith(("{", "}"))


def _with_body(document: Document, passage: Passage) -> Passage:
    """A comment is a head if a brace follows it, or C++ that is indented further than its surroundings."""
    last = passage.last
    base = _width(document.indent(last))
    below = list(takewhile(lambda n: _width(document.indent(n)) > base, document.code_lines(last, 1)))
    above = next(document.code_lines(last, -1), None)
    is_outdented = above is not None and base < _width(document.indent(above)) + code_of(
        document, above
    ).endswith("{")
    if neighbour(document, last, 1).startswith("{"):
        passage = replace(passage, has_braces=True)
    elif below and not is_outdented:
        passage = replace(passage, body=range(last + 1, _body_end(document, below[-1], base) + 1))
    else:
        return passage
    passage.lines[0].role = "head"
    return passage

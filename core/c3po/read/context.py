"""The scope at a line of a real C++ file, which may be half-typed and hold bare pseudocode."""

import re
from bisect import bisect_left
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from c3po.cpp.declarations import declare, descend
from c3po.cpp.declarators import is_type_name
from c3po.cpp.outline import RECORD_WORDS, Outline, outline
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, encode, lex, parse_line
from c3po.cpp.types import CONTAINERS
from c3po.read.sections import Piece, sections
from c3po.read.text import with_line_feeds

MAX_HEADERS = 100
MAX_HEADER_BYTES = 1_000_000
_MAX_FOLDERS_UP = 4
_MAX_STATEMENT_LINES = 12  # how far back the start of a statement is sought, after lines that are not C++
_INCLUDE = re.compile(r'#\s*include\s*"([^"\n]+)"')
_ATTRIBUTE = re.compile(r"\[ \[ [^][]*\] \]")  # as its tokens are joined


class _Header(NamedTuple):
    path: Path
    version: tuple[int, int]  # its time of change and its size, so that caches notice an edit


def scope_at(source: str, line: int, path: Path | None = None) -> Scope:
    """What is visible at the start of the zero-based `line`. `path` locates the file's own headers."""
    found = sections(source)
    number, own_line = found.at(line)
    return Scopes(found.pieces[number].outline, path, found.pieces[:number]).at(own_line)


class Scopes:
    """The scopes of many lines in one walk down a file. A scope holds only until the next is asked for."""

    def __init__(
        self, source: str | Outline, path: Path | None = None, above: tuple[Piece, ...] = ()
    ) -> None:
        self._reader = _Reader(source)
        self._path, self._above = path, above
        self._root = Scope().continued()
        earlier = (piece.outline for piece in above if "#" in piece.text)
        self._includes = [(-1, name) for each in earlier for _, name in _includes(each.words)]
        self._includes += _includes(self._reader.words)
        self._included = -1  # how many of them the walk has passed
        self._cursor = 0
        self._braced: list[tuple[int, int, Scope]] = []  # a closing token, its block, and the scope outside

    def at(self, line: int) -> Scope:
        """What is visible at the start of `line`, which is not above the line asked for before."""
        reader = self._reader
        self._cursor = cursor = reader.outline.first_on(line)
        included = bisect_left(self._includes, (cursor, ""))
        if included > self._included:
            headers: list[_Header] = []
            if self._path:
                _collect(self._includes[:included], self._path, set(), headers)
            self._root.parent, self._included = _scope_above(tuple(headers), self._above), included
        while self._braced and self._braced[-1][0] < cursor:
            closer, block, outside = self._braced.pop()
            reader.reached[block] = closer, outside
        return reader.read(self._root, cursor)

    def brace(self, stop: int) -> None:
        """Go on as if a block opened at the last line asked for, and closed above the line `stop`."""
        reader = self._reader
        closer, (start, scope) = reader.outline.first_on(stop), reader.reached[reader.innermost]
        if not self._braced or self._braced[-1][0] != closer:
            self._braced.append((closer, reader.innermost, scope))
            reader.reached[reader.innermost] = start, scope.child()

    def rewrite(self, code: str, stop: int, is_head: bool) -> None:
        """Go on as if `code` stood from the last line asked for up to `stop`, or headed the next braces."""
        reader = self._reader
        scope = reader.reached[reader.innermost][1]
        written = _Reader(code + "\n{" * is_head)
        inner = written.read(scope, len(written.words) if is_head else None)
        if is_head:
            with suppress(ValueError):  # the braces may be in a part that is switched off
                reader.entered[reader.words.index("{", self._cursor)] = inner
        elif (after := reader.outline.first_on(stop)) > self._cursor:
            reader.reached[reader.innermost] = after, scope


def _includes(words: list[str]) -> list[tuple[int, str]]:
    """The token and the name of each of the file's own headers."""
    directives = ((at, _INCLUDE.match(word)) for at, word in enumerate(words) if word[0] == "#")
    return [(at, match[1]) for at, match in directives if match]


def _collect(
    names: list[tuple[int, str]], includer: Path, seen: set[Path | tuple[Path, str]], headers: list[_Header]
) -> None:
    """Add the named headers to `headers`, each after those that it includes."""
    for _, name in names:
        request = (includer.parent, name)
        if request in seen or len(seen) >= 4 * MAX_HEADERS or len(headers) >= MAX_HEADERS:
            continue
        seen.add(request)
        if (header := _locate(name, includer)) and header.path not in seen:
            seen.add(header.path)
            _collect(_read_header(header)[1], header.path, seen, headers)
            headers.append(header)


def _locate(name: str, includer: Path) -> _Header | None:
    for folder in includer.absolute().parents[:_MAX_FOLDERS_UP]:
        for inner in ("", "include", "src"):
            candidate = folder.joinpath(inner, name)
            with suppress(OSError):
                if candidate.is_file() and (status := candidate.stat()).st_size <= MAX_HEADER_BYTES:
                    return _Header(candidate.resolve(), (status.st_mtime_ns, status.st_size))
    return None


@lru_cache(maxsize=2 * MAX_HEADERS)
def _read_header(header: _Header) -> tuple["_Reader", list[tuple[int, str]]]:
    try:
        reader = _Reader(header.path.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        reader = _Reader("")
    return reader, _includes(reader.words)


@lru_cache(maxsize=8)
def _scope_of(headers: tuple[_Header, ...]) -> Scope:
    scope = Scope()
    for header in headers:
        _read_header(header)[0].read(scope, None)
    return scope


@lru_cache(maxsize=8)
def _scope_above(headers: tuple[_Header, ...], pieces: tuple[Piece, ...]) -> Scope:
    scope = _scope_of(headers).child()
    for piece in pieces:
        _Reader(piece.outline).read(scope, None)
    return scope


class _Reader:
    """Declares a file's statements one by one, and enters only records and the blocks around the cursor."""

    def __init__(self, source: str | Outline) -> None:
        self.outline = (
            outline(with_line_feeds(source.removeprefix("\ufeff"))) if isinstance(source, str) else source
        )
        self.words = self.outline.words
        # What earlier cursors have read, so that a later one goes on from there.
        self.reached: dict[int, tuple[int, Scope]] = {}  # by a block's first token: the next one to read
        self.entered: dict[int, Scope] = {}  # by `{`
        self.innermost = 0  # the block of the last cursor

    def read(self, scope: Scope, cursor: int | None) -> Scope:
        """Declare what precedes the token `cursor`, or everything, and return the scope there."""
        with suppress(RecursionError):
            return self._block(0, len(self.words), scope, cursor)
        return scope

    def _block(self, start: int, stop: int, scope: Scope, cursor: int | None) -> Scope:
        if cursor is None:
            for span in self.outline.statements(start, stop):
                self._statement(span, scope)
            return scope
        self.innermost = start
        unread, scope = self.reached.setdefault(start, (start, scope))
        for span in self.outline.statements(unread, stop):
            if cursor <= span.start:
                break
            is_closed = self.words[span[-1]] in (";", "}") and self._brace_around(span, span.stop) is None
            if cursor < span.stop or (cursor == span.stop and not is_closed):
                return self._around(span, scope, cursor)
            self._statement(span, scope)
            self.reached[start] = span.stop, scope
        return scope

    def _brace_around(self, span: range, cursor: int) -> int | None:
        """The outermost `{` of a statement that is open at the cursor."""
        at = span.start
        while at < cursor:
            closer = self.outline.closers[at] if self.words[at] == "{" else at
            # A block whose `}` is missing ends at its last token, and the cursor may still be in it.
            if self.words[at] == "{" and cursor <= closer + (self.words[closer : closer + 1] != ["}"]):
                return at
            at = closer + 1
        return None

    def _around(self, span: range, scope: Scope, cursor: int) -> Scope:
        brace = self._brace_around(span, cursor)
        if brace is None:  # perhaps after a head whose body has no braces
            head = self._finished(range(span.start, cursor), scope, is_head=True)
            return declare(head, scope) if head and parse_line(head).is_head else scope
        stop = self._end_of(brace)
        if brace not in self.entered:
            inner = self.entered[brace] = self._enter(span, brace, scope)
            if inner.record and "namespace" not in self.words[span.start : brace]:
                self._block(brace + 1, stop, inner, None)  # a method sees the members below it too
        return self._block(brace + 1, stop, self.entered[brace], cursor)

    def _end_of(self, brace: int) -> int:
        closer = self.outline.closers[brace]
        return min(closer + (self.words[closer : closer + 1] != ["}"]), len(self.words))

    def _enter(self, span: range, brace: int, scope: Scope) -> Scope:
        """Declare the head that precedes a brace, and return the scope inside."""
        head = range(span.start, brace)
        words = self.words[span.start : brace]
        if words[-1:] == ["namespace"] or words[-2:] == ["extern", '"C"']:
            return scope
        if words[:1] == ["typedef"] and words[-1] in RECORD_WORDS:  # named after its body
            return declare(f"struct {self.words[span[-2]]}", scope)
        open_calls = sum(self.words[at] == "(" and self.outline.closers.get(at, 0) > brace for at in head)
        if not open_calls:
            return declare(self._finished(head, scope, is_head=True), scope)
        code = self._finished(head, scope, ending="{;}" + ")" * open_calls + ";")  # a lambda as an argument
        fragment = parse_line(code)
        inside = fragment.shift + len(encode(code.rpartition("{")[0])) + 1
        return descend(fragment.nodes, inside, scope).child()

    def _statement(self, span: range, scope: Scope) -> None:
        brace = next((at for at in span if self.words[at] == "{"), None)
        head = self.words[span.start : brace] if brace is not None else []
        is_record = not RECORD_WORDS.isdisjoint(head) and ")" not in head and "=" not in head[-1:]
        if brace is not None and "enum" not in head and (is_record or "namespace" in head or '"C"' in head):
            self._block(brace + 1, self._end_of(brace), self._enter(span, brace, scope), None)
            if head[0] == "typedef" and head[-1] in RECORD_WORDS:
                return
        if brace is not None and ")" in head and "=" not in head and self.words[span[-1]] != ";":
            # A function, or a statement whose names are all its own.
            last = max(at for at in self._outer(span) if self.words[at] == "{") if ":" in head else brace
            declare(self._finished(range(span.start, last), scope, is_head=True), scope)
        else:
            declare(self._finished(span, scope), scope)

    def _outer(self, span: range) -> list[int]:
        """The tokens of a statement, without directives and without what its braces hold."""
        found, at = [], span.start
        while at < span.stop:
            if at == span.start or self.words[at][0] != "#":
                found.append(at)
            at = (self.outline.closers[at] if self.words[at] == "{" else at) + 1
        return found

    def _code(self, tokens: list[int]) -> str:
        """Tokens as one line. Braces are emptied, but for an enum's, and a short value for an `auto`."""
        words = [self.words[at] for at in tokens]
        is_enum, is_auto = "enum" in words, "auto" in words and "=" in words
        for index, at in enumerate(tokens):
            if words[index] == "{":
                stop = self._end_of(at)
                is_short = stop - at < 50 and self.outline.lines[stop - 1] == self.outline.lines[at]
                kept = self.words[at + 1 : stop] if is_enum or (is_auto and is_short) else []
                words[index] = " ".join(["{", *(word for word in kept if word[0] != "#"), "}"])
        return _ATTRIBUTE.sub("", " ".join(words)).replace("\\\n", " ")

    def _finished(self, span: range, scope: Scope, ending: str = "", is_head: bool = False) -> str:
        """The code of the statement that ends `span`. Unfinished lines before it are declared on the way."""
        tokens, lines = self._outer(span), self.outline.lines
        if not tokens or self.words[tokens[0]][0] == "#":
            return self._code(tokens)
        starts = [n for n, at in enumerate(tokens) if n == 0 or lines[at] > self._last_line(tokens[n - 1])]
        rows = [tokens[start:stop] for start, stop in zip(starts, [*starts[1:], None], strict=True)]
        if not is_head and self.words[tokens[-1]] == "{":
            ending = ";"
        for row in dict.fromkeys([0, *range(len(rows))[-_MAX_STATEMENT_LINES:]]):
            code = self._parsed(tokens[starts[row] :], ending)
            is_stray_word = len(rows[row]) == 1 and row + 1 < len(rows) and not is_head
            if code and self._declares_plausibly(code, scope, is_doubtful=is_stray_word):
                self._declare_unfinished(rows[:row], scope)
                return code
        self._declare_unfinished(rows, scope)
        return ""

    def _last_line(self, at: int) -> int:
        last = self._end_of(at) if self.words[at] == "{" else at
        return self.outline.lines[min(last, len(self.words) - 1)]

    def _parsed(self, tokens: list[int], ending: str) -> str:
        """The tokens as code that parses, if need be without macros like the API of `class API Widget`."""
        words = self.words
        plain = [at for at in tokens[:-1] if not (words[at].isupper() and words[at + 1].isidentifier())]
        codes = (self._code(kept) + ending for kept in (tokens, [*plain, tokens[-1]]))
        return next((code for code in codes if parse_line(code).ok), "")

    def _declare_unfinished(self, rows: list[list[int]], scope: Scope) -> None:
        """Declare lines that lack their semicolon: `int n = 0` counts, and `read n` does not."""
        for row in rows:
            code = self._code(row).removesuffix(";").removesuffix("=") + ";"
            if self._declares_plausibly(code, scope, is_doubtful=True) and parse_line(code).ok:
                declare(code, scope)

    @staticmethod
    def _declares_plausibly(code: str, scope: Scope, is_doubtful: bool) -> bool:
        """False of `read n;` and `set n = 1;`, which parse as declarations of n."""
        first, second, *_ = *lex(code)[:2], "", ""
        if not (first.isidentifier() and second.isidentifier()) or first in KEYWORDS:
            return True
        if is_type_name(first, scope) and (first not in CONTAINERS or scope.lookup(first)):
            return True
        # A type from a header that we did not read seldom is one plain word and hides a visible name.
        return not is_doubtful and not (first.isalpha() and first.islower() and scope.lookup(second))

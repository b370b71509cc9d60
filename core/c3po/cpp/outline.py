"""A C++ file cut into statements by its brackets and semicolons alone.

A parser's recovery from one half-typed line can lose the rest of the file. Cutting first confines the damage
to a statement, and lets the reader pass over whole bodies without parsing them.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from c3po.cpp.syntax import TOKEN

_PIECE = re.compile(r"^[ \t]*\#(?:\\\n|/\*.*?\*/|[^\n])* | \n | " + TOKEN.pattern, TOKEN.flags | re.MULTILINE)
_DISABLED = re.compile(r"#\s*if\s+0\b")
_CONDITIONAL = re.compile(r"#\s*(if|el|endif)")
_INDENT = re.compile(r"[ \t]*")
_AFTER_BRACE = frozenset({";", ",", ")", ".", "{", "else", "catch"})  # these continue a statement
RECORD_WORDS = frozenset({"struct", "class", "union", "enum"})


@dataclass
class Outline:
    words: list[str] = field(default_factory=list)  # tokens; a whole directive is one
    lines: list[int] = field(default_factory=list)  # the line of each
    closers: dict[int, int] = field(default_factory=dict)  # for each `{`, and each `(` that is closed

    def first_on(self, line: int) -> int:
        """The index of the first token that is not above `line`."""
        return bisect_left(self.lines, line)

    def statements(self, start: int, stop: int) -> Iterator[range]:
        """The tokens of each statement of one block."""
        at, is_record = start, False
        while at < stop:
            word, last = self.words[at], min(self.closers.get(at, at), stop - 1)
            is_record = word in RECORD_WORDS or (is_record and word != "(")
            at = last + 1
            if word == "{":
                following = self.words[at] if at < stop else ";"
                names_follow = is_record and at < stop and self.lines[at] == self.lines[last]
                if following in _AFTER_BRACE or names_follow:
                    continue
            if word in (";", "{", "}") or (word.startswith("#") and last == start):
                yield range(start, at)
                start, is_record = at, False
        if start < stop:
            yield range(start, stop)


def outline(source: str) -> Outline:
    """The outline of `source`, whose lines end in line feeds."""
    found = Outline()
    indents = []
    line, disabled, indent = 0, 0, _indent(source, 0)
    for match in _PIECE.finditer(source):
        word = match[0].strip()
        if disabled:
            step = conditional[1] if (conditional := _CONDITIONAL.match(word)) else ""
            disabled += (step == "if") - (step == "endif" or (step == "el" and disabled == 1))
        elif _DISABLED.match(word):
            disabled = 1
        elif word and not word.startswith(("//", "/*")):
            found.words.append(word)
            found.lines.append(line)
            indents.append(indent)
        line += match[0].count("\n")
        if not word:
            indent = _indent(source, match.end())
    _pair(found, indents)
    return found


def _indent(source: str, at: int) -> int:
    return len(match[0].expandtabs(4)) if (match := _INDENT.match(source, at)) else 0


def _pair(found: Outline, indents: list[int]) -> None:
    """Pair the brackets. When a brace is missing, indentation says where."""
    words, lines = found.words, found.lines
    by_indent = words.count("{") != words.count("}")
    blocks: list[tuple[int, int, list[int]]] = [(-1, -1, [])]  # a `{`, its head's indent, its open `(`s
    indent = 0
    for at, word in enumerate(words):
        if at == 0 or lines[at] != lines[at - 1]:
            indent = indents[at]
            is_label = word.startswith("#") or word in ("case", "public", "protected", "private", "default")
            while by_indent and not is_label and indent < blocks[-1][1] + (word != "}"):
                opener, outer, _ = blocks[-1]
                if indent == outer and (opener + 1 == at or indents[opener + 1] <= outer):
                    break  # a body that is not indented, as in a namespace
                found.closers[blocks.pop()[0]] = at - 1
            if by_indent and word == "}" and indent > blocks[-1][1]:
                continue
        if word == "(":
            blocks[-1][2].append(at)
        elif word == ")" and blocks[-1][2]:
            found.closers[opener := blocks[-1][2].pop()] = at
            indent = indents[opener]
        elif word == "{":
            blocks.append((at, indent, []))
        elif word == "}" and len(blocks) > 1:
            found.closers[blocks.pop()[0]] = at
    found.closers |= {opener: len(words) for opener, _, _ in blocks[1:]}

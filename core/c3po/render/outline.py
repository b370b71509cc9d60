"""Statements as a tree with one C++ statement or head in each node."""

import re
from dataclasses import dataclass, field

from c3po.cpp.syntax import tokens
from c3po.program import Statement
from c3po.render.spacing import block_braces

_WITH_CONDITION = ("if", "for", "while", "switch", "catch")


@dataclass(eq=False)
class Node:
    text: str  # empty on a comment, and on the head of a bare block
    source: Statement | None = None
    body: list["Node"] = field(default_factory=list)
    is_block: bool = False
    is_first: bool = False  # of its statement's nodes, so it carries the comment

    @property
    def keyword(self) -> str:
        """The first word, or "else if"."""
        match = re.match(r"else\s+if\b|\w+", self.text)
        return " ".join(match[0].split()) if match else ""

    @property
    def is_verbatim(self) -> bool:
        return self.source is not None and self.source.status == "verbatim"

    @property
    def is_untranslated(self) -> bool:
        return self.source is not None and self.source.status == "untranslated"

    @property
    def is_comment(self) -> bool:
        return not (self.text or self.is_block or self.is_untranslated)


def outline(statements: list[Statement]) -> list[Node]:
    nodes: list[Node] = []
    for statement in statements:
        own = _nodes(statement)
        siblings = nodes
        if own[0].keyword.startswith("else") or own[0].keyword == "catch":
            siblings = _place_of_else(nodes) if own[0].keyword != "catch" else nodes
            _tuck_comments(nodes)
        siblings += own
    return nodes


def _nodes(statement: Statement) -> list[Node]:
    code, body = statement.code, outline(statement.body)
    is_label = bool(re.match(r"case\b|default\s*:", code)) and code.endswith(":")
    if statement.status in ("verbatim", "untranslated") or not code or is_label:
        is_block = is_label or (statement.is_block or bool(body)) and not code.endswith((";", "}"))
        nodes = [Node(code, statement, is_block=is_block and bool(code or body))]
        host = nodes[0] if nodes[0].is_block else None
    else:
        splitter = _Splitter(statement)
        nodes = splitter.statements() or [Node(code, statement)]
        host = splitter.open_head or (nodes[-1] if nodes[-1].is_block else None)
        if splitter.open_head and not body and not statement.is_block:
            splitter.open_head.is_block = False  # its braces are in the file already
    nodes[0].is_first = True
    (host.body if host else nodes).extend(body)
    return nodes


def last_code(nodes: list[Node]) -> Node | None:
    return next((node for node in reversed(nodes) if not node.is_comment), None)


def _place_of_else(nodes: list[Node]) -> list[Node]:
    """The list that ends in the outermost `if` still without an `else`."""
    siblings = nodes
    while last := last_code(siblings):
        if last.keyword in ("if", "else if") or last.is_untranslated:
            return siblings
        siblings = last.body
    return nodes


def _tuck_comments(nodes: list[Node]) -> None:
    """Comments above an `else` go to the end of the block before it."""
    last = last_code(nodes)
    if last and last.is_block:
        comments = []
        while nodes[-1] is not last:
            comments.append(nodes.pop())
        last.body += reversed(comments)


class _Splitter:
    """Cuts one line of code at its statements, and keeps the spacing within them."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._found = tokens(statement.code)
        self._words = [match[0] for match in self._found]
        self._blocks = block_braces(self._words)
        self._at = 0
        self.open_head: Node | None = None  # the head that the line ends in

    def statements(self, inside: bool = False) -> list[Node]:
        nodes = []
        while self._peek() and not (inside and self._peek() == "}"):
            nodes += self._one()
        return nodes

    def _peek(self) -> str:
        return self._words[self._at] if self._at < len(self._words) else ""

    def _take(self, start: int) -> Node:
        end = self._found[min(self._at, len(self._found)) - 1].end()
        return Node(self._statement.code[self._found[start].start() : end], self._statement)

    def _one(self) -> list[Node]:
        """One statement. The `else` of an `if` and the `while` of a `do` are further nodes."""
        start, word = self._at, self._peek()
        if word == "else" and self._words[start + 1 : start + 2] == ["if"]:
            self._at, word = start + 1, "if"
        if word in _WITH_CONDITION:
            self._skip_until(")")
        elif word in ("else", "do", "try"):
            self._at += 1
        elif not self._skip_to_body():
            return [self._take(start)]
        if self._peek() == ";" or word == "switch" and self._peek():
            self._skip_until(";" if self._peek() == ";" else "}")
            return [self._take(start)]
        head = self._take(start)
        head.is_block = True
        if self._peek() == "{":
            self._at += 1
            head.body = self.statements(inside=True)
            self._at += 1
            self._at += self._peek() == ";"
        elif self._peek():
            head.body = self._one()
        else:
            self.open_head = head
        follows = {"if": "else", "do": "while", "try": "catch", "catch": "catch"}.get(word)
        return [head, *self._one()] if self._peek() == follows else [head]

    def _skip_until(self, end: str) -> None:
        """Go past the first `end` outside brackets."""
        depth = 0
        while word := self._peek():
            self._at += 1
            depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
            if word == end and depth <= 0:
                return

    def _skip_to_body(self) -> bool:
        """Go past a plain statement, or stop where the body of a function or record is due and say so."""
        start = self._at
        self._skip_until(";")
        words = self._words[start : self._at]
        brace = next((i for i, word in enumerate(words) if word == "{"), None)
        if brace is None:
            return not self._peek() and words[-1] != ";"
        head = words[:brace]
        is_record = head[:1] in (["struct"], ["class"]) and "=" not in head
        is_function = start + brace in self._blocks and head.count("(") == head.count(")") > 0
        if is_record and words[-2] == "}" or is_function and not {"=", "return"} & {*head[: head.index("(")]}:
            self._at = start + brace
            return True
        return False

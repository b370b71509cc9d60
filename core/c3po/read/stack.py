"""The blocks that are open while a text is read, and what is said of those that are never closed."""

from dataclasses import dataclass
from typing import Literal

from c3po.errors import C3POError
from c3po.program import Line, Message
from c3po.read.habits import Habits, is_code
from c3po.read.rows import (
    Row,
    has_inline_body,
    head_kind,
    pattern,
    split_first_statement,
)

MAX_DEPTH = 200

_LOOPS = ("for", "while", "loop", "repeat")
_FITS = {
    "loop": _LOOPS,
    "for": ("for", "loop"),
    "while": ("while", "loop", "repeat"),
    "function": ("function", ""),
}
_FITS |= {"program": ("program", "function"), "record": ("record", "")}
_END_NAMES = {
    "for": "ENDFOR or NEXT",
    "repeat": "UNTIL",
    "switch": "ENDCASE",
    "loop": "END",
    "record": "ENDTYPE",
}
BRANCH = pattern(r"\b(?:if|unless|when|whether|elif|elsif|elseif)\b")


@dataclass
class Block:
    row: Row  # its head, or the first `if` of its chain
    kind: str
    body: list[Line]
    line: Line | None = None  # None where the body is the parent's, as between BEGIN and END
    # What ends it: a dedent, a marker, its own brace or END whatever the indentation, or one statement.
    ends: Literal["dedent", "marker", "bracket", "statement"] = "dedent"
    inner: int = 0  # the indentation of its body
    opener: str = ""  # "open" after a brace, "begin" after BEGIN
    links: int = 0  # how many `else if` came before it; some writers close each of them


class BlockStack:
    def __init__(self, rows: list[Row]) -> None:
        self.lines: list[Line] = []
        self.messages: list[Message] = []
        self._code = [row for row in rows if is_code(row)]
        self._habits = Habits.of(self._code)
        self._stack = [Block(Row(0, -1, ""), "", self.lines, ends="bracket")]
        self._waiting: list[tuple[int, Line]] = []  # comments and directives, placed with the next code
        self._unmarked: list[Message] = []  # warnings, in case the text closes its other blocks with markers
        self._at = -1  # the row being read, among the rows of code

    @property
    def _top(self) -> Block:
        return self._stack[-1]

    def _follows_if(self, row: Row, kind: str) -> bool:
        """Whether this `else` has an `if` just above it, in the same block, that no marker has closed."""
        top = self._top
        if kind != "else" or not top.body or self._code[self._at - 1].mark == "end":
            return False
        is_label = top.kind == "case" and row.indent <= top.row.indent and self._habits.indents
        return bool(BRANCH.search(top.body[-1].text)) and not is_label

    def _has_ended(self, block: Block, row: Row, is_label: bool = False) -> bool:
        if block.kind == "case":
            return self._has_ended(self._stack[-2], row, is_label)
        if block.ends == "statement":
            return bool(block.body) and not self._follows_if(row, head_kind(row.text))
        if block.ends == "marker":
            return row.indent < block.row.indent - 1 and self._habits.indents
        slack = block.inner - block.row.indent > 2 and row.indent - block.row.indent == 1  # a stray space
        is_own_label = block.kind == "switch" and is_label and row.indent == block.row.indent
        return block.ends == "dedent" and (row.indent <= block.row.indent or slack) and not is_own_label

    def _dedent(self, row: Row, is_label: bool = False) -> None:
        while self._has_ended(self._top, row, is_label):
            self._close_to(len(self._stack) - 1)

    def _close_to(self, depth: int) -> None:
        """Close blocks that have no marker of their own, and report those that need one."""
        while len(self._stack) > depth:
            top = self._top
            while self._waiting and top.ends == "dedent" and self._waiting[0][0] > top.row.indent:
                top.body.append(self._waiting.pop(0)[1])
            block = self._pop()
            if block.line and block.kind != "case" and block.ends != "statement":
                self._report(block)

    def _report(self, block: Block) -> None:
        row = block.row
        end = {"open": "'}'", "begin": "END"}.get(block.opener) or _END_NAMES.get(
            block.kind, "END" + block.kind.upper()
        )
        missing = f"missing {end} for '{row.text if len(row.text) <= 40 else row.text[:37] + '...'}'"
        if block.ends != "dedent":
            self.messages.append(
                Message(row.number, f"{missing}: close the block, or indent its body", "error")
            )
        elif not block.body and block.line and block.line.number != self._code[-1].number:
            self.messages.append(Message(row.number, "nothing is indented under this line", "error"))
        elif block.opener:
            if self._habits.braces or block.opener == "begin":
                self.messages.append(Message(row.number, f"{missing}: its indentation was followed"))
        elif block.kind not in ("", "repeat"):
            self._unmarked.append(Message(row.number, f"{missing}: its indentation was followed"))

    def _push(self, block: Block) -> None:
        self._stack.append(block)
        if len(self._stack) > MAX_DEPTH + 1 and (
            sum(bool(block.line) for block in self._stack) > MAX_DEPTH or len(self._stack) > 2 * MAX_DEPTH
        ):
            raise C3POError(f"blocks are nested more than {MAX_DEPTH} levels deep", block.row.number)

    def _pop(self) -> Block:
        block = self._stack.pop()
        line = block.line
        if line and line.role != "case" and (block.body or block.opener or not has_inline_body(line.text)):
            line.role = "head"
            line.text, first = split_first_statement(line.text)
            if first:
                line.body.insert(0, Line(line.number, first))
        return block

    def _flush(self) -> None:
        if self._top.kind != "switch":
            self._top.body += [line for _, line in self._waiting]
            self._waiting.clear()


def fits(marker: Row, block: Block) -> bool:
    if marker.mark == "close" or block.opener == "open":
        return marker.mark == "close" and block.opener == "open"
    if marker.closes == "any":
        return (
            block.kind != "case"
            and block.ends != "statement"
            and (block.opener == "begin" or block.kind != "repeat")
        )
    return block.kind in _FITS.get(marker.closes, (marker.closes,))

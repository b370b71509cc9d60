"""Build the tree of lines from indentation, end markers and braces, in any mix."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from c3po.errors import C3POError
from c3po.program import Line, Message
from c3po.read.habits import Habits, is_code, opens_deeper
from c3po.read.labels import label_length
from c3po.read.rows import (
    Row,
    column_after,
    has_inline_body,
    head_kind,
    is_sure_head,
    pattern,
    split_first_statement,
    wants_body,
)

MAX_DEPTH = 200

_LOOPS = ("for", "while", "loop", "repeat")
_FITS = {"loop": _LOOPS, "for": ("for", "loop"), "while": ("while", "loop", "repeat"), "function": ("function", "")}
_FITS |= {"program": ("program", "function"), "record": ("record", "")}
_END_NAMES = {"for": "ENDFOR or NEXT", "repeat": "UNTIL", "switch": "ENDCASE", "loop": "END", "record": "ENDTYPE"}
_TAIL = pattern(r"(?:(?:loop|repeat)\s+)?(?:(?P<until>until)|while|as\ long\ as)\b")
_BRANCH = pattern(r"\b(?:if|unless|when|whether|elif|elsif|elseif)\b")


@dataclass
class _Block:
    row: Row  # its head, or the first `if` of its chain
    kind: str
    body: list[Line]
    line: Line | None = None  # None where the body is the parent's, as between BEGIN and END
    # What ends it: a dedent, a marker, its own brace or END whatever the indentation, or one statement.
    ends: Literal["dedent", "marker", "bracket", "statement"] = "dedent"
    inner: int = 0  # the indentation of its body
    opener: str = ""  # "open" after a brace, "begin" after BEGIN
    links: int = 0  # how many `else if` came before it; some writers close each of them


class Nester:
    """Reads the rows once, with a stack of the blocks that are open."""

    def __init__(self, rows: list[Row]) -> None:
        self.lines: list[Line] = []
        self.messages: list[Message] = []
        self._code = [row for row in rows if is_code(row)]
        self._habits = Habits.of(self._code)
        self._stack = [_Block(Row(0, -1, ""), "", self.lines, ends="bracket")]
        self._waiting: list[tuple[int, Line]] = []  # comments and directives, placed with the next code
        self._unmarked: list[Message] = []  # warnings, in case the text closes its other blocks with markers
        self._closed_by_marker = False
        self._spare_ends = 0
        self._at = -1
        for row in rows:
            self._read(row)
        self._close_to(1)
        self._flush()
        self.messages += self._unmarked if self._closed_by_marker else []
        self.messages.sort(key=lambda message: message.line)

    @property
    def _top(self) -> _Block:
        return self._stack[-1]

    @property
    def _next(self) -> Row | None:
        return self._code[self._at + 1] if self._at + 1 < len(self._code) else None

    def _read(self, row: Row) -> None:
        if not is_code(row):
            self._waiting.append((row.indent, Line(row.number, row.text, comment=row.comment)))
            return
        self._at += 1
        if row.mark in ("open", "begin", "section"):
            self._read_opener(row)
        elif not row.mark or not self._read_closer(row):
            self._read_code(row)
            return
        if row.comment:
            self._waiting.append((row.indent, Line(row.number, "", comment=row.comment)))

    def _read_opener(self, row: Row) -> None:
        rigid = row.mark in self._habits.balanced
        block = self._top
        is_fresh = not block.opener and (not block.body or block.kind == "function" and row.mark == "begin")
        if row.mark != "section" and block.line and block.kind != "case" and is_fresh:
            block.opener = row.mark
        else:
            self._dedent(row)
            self._flush()
            block = _Block(row, "program", self._top.body, opener=row.mark)
            if row.mark == "open" and len(self._stack) > 1 and self._top.kind != "case":
                block.line = Line(row.number, "", "head", block.body[:0])  # a scope of its own, in C++
                self._top.body.append(block.line)
                block.body = block.line.body
            self._push(block)
        following = self._next
        block.inner = following.indent if following else 0
        block.ends = "bracket" if rigid else "dedent" if block.inner > block.row.indent else "marker"

    def _read_closer(self, row: Row) -> bool:
        """False if the row turns out to be a statement, as "end loop" is inside an `if`."""
        top, following = self._top, self._next
        if row.loose and top.line and top.ends == "dedent" and not top.opener and row.indent >= top.inner:
            if not (row.closes == "function" == top.kind):
                return False
        depth = self._find(row)
        if depth is not None:
            self._close_to(depth + 1)
            self._flush()
            block = self._pop()
            self._closed_by_marker |= bool(block.line) and not block.opener
            self._spare_ends = block.links
            return True
        before = self._code[self._at - 1] if self._at else row
        if self._spare_ends and row.closes == "if":
            self._spare_ends -= 1
        elif row.loose and row.closes in ("any", "program") and not self._depth_at(row):
            is_last = following is None or head_kind(following.text) == "function"
            return is_last or self._habits.markers and row.closes == "any" and self._stray(row)
        elif before.mark or not head_kind(before.text) or before.indent != row.indent:
            return (not row.loose or self._habits.markers and row.closes != "program") and self._stray(row)
        return True

    def _stray(self, row: Row) -> bool:
        self.messages.append(Message(row.number, f"'{row.text}' closes nothing: no such block is open here", "error"))
        return True

    def _depth_at(self, row: Row) -> int:
        return sum(bool(b.line) and (b.ends != "dedent" or row.indent > b.row.indent) for b in self._stack)

    def _find(self, row: Row) -> int | None:
        """Where on the stack the block is that a marker closes: of those that fit, the nearest in indentation."""
        fitting = []
        for depth in range(len(self._stack) - 1, 0, -1):
            block = self._stack[depth]
            if _fits(row, block):
                if block.ends == "bracket":
                    if not fitting:
                        return depth
                    break
                fitting.append(depth)
            elif block.ends == "bracket":
                break
        if not fitting:
            return None
        if row.loose and self._next is None and self._stack[fitting[-1]].opener == "begin":
            if self._stack[fitting[0]].ends == "marker":
                return fitting[-1]  # the program's END does not stand in for a missing ENDIF
        depth = min(fitting, key=lambda depth: abs(self._stack[depth].row.indent - row.indent))
        block, following = self._stack[depth], self._next
        inside = block.ends == "dedent" and row.indent >= block.inner
        if inside and following and following.indent > block.row.indent:
            return None
        is_stop = row.closes == "program" and row.loose
        return None if is_stop and self._depth_at(row) > bool(block.line) and following else depth

    def _read_code(self, row: Row) -> None:
        kind = head_kind(row.text)
        label = label_length(row.text)
        chain = self._close_branch(row, kind) if kind in ("else", "catch") else None
        if chain:
            row = replace(row, indent=min(row.indent, chain.row.indent))
        else:
            self._dedent(row, bool(label))
        if label and not chain and self._top.kind in ("switch", "case") and not self._follows_if(row, kind):
            self._read_label(row, label)
            return
        line = Line(row.number, row.text, comment=row.comment)
        is_tail = self._close_repeat(row)
        self._flush()
        self._top.body.append(line)
        if is_tail:
            line.role = "until"
            return
        block = self._block_for(row, line, chain)
        if block:
            self._push(block)
        elif self._top.kind == "record":
            line.role = "field"

    def _block_for(self, row: Row, line: Line, chain: _Block | None) -> _Block | None:
        """The block that a line opens, if it opens one."""
        kind, following, habits = head_kind(row.text), self._next, self._habits
        kind = {"else": "if", "catch": "try"}.get(kind, kind)
        if kind == "switch" and following and not following.mark and not label_length(following.text):
            kind = ""
        block = _Block(row, kind, line.body, line, inner=following.indent if following else 0)
        if chain:
            block.row, block.links = chain.row, chain.links + bool(_BRANCH.search(row.text))
        if following and opens_deeper(row, following, habits):
            return block
        if kind == "switch" and not habits.markers and following and following.indent == row.indent:
            block.inner += 1
            return block
        block.ends = "marker"
        if chain and not chain.opener and habits.markers and (chain.ends == "marker" or not wants_body(row.text)):
            return block if chain.ends == "marker" else None
        if not kind or has_inline_body(row.text):
            return None
        is_sure = is_sure_head(row.text)
        if following and following.mark == "end" and following.indent == row.indent and _fits(following, block):
            return block if is_sure or not habits.indents else None
        if habits.balanced and not habits.markers and kind != "function" and (is_sure or row.text.endswith(")")):
            block.ends = "statement"
            return block
        if not habits.indents and following and (habits.markers or is_sure or row.text.split()[0].isupper()):
            return block
        if kind == "function" and "begin" in habits.balanced or is_sure and habits.markers:
            return block
        if is_sure:
            line.role = "head"
            block.ends, block.inner = "dedent", row.indent + 1
            return block
        return None

    def _close_branch(self, row: Row, kind: str) -> _Block | None:
        """Close the `if` or `try` that this `else` or `catch` carries on, where it is still open."""
        wanted = "if" if kind == "else" else "try"
        while True:
            top = self._top
            if top.kind == wanted and not top.opener and self._ends_branch(row, top):
                self._flush()
                return self._pop()
            if not self._has_ended(top, row):
                return None
            self._close_to(len(self._stack) - 1)

    def _ends_branch(self, row: Row, block: _Block) -> bool:
        if block.ends == "dedent" and row.indent < block.inner:
            outer = self._stack[-2]  # a half-indented ELSE goes with the nearer IF
            return row.indent >= block.row.indent or block.row.indent - row.indent == 1 < row.indent - outer.row.indent
        if block.ends == "dedent":
            return self._habits.markers and not self._follows_if(row, "else") or block.row.text.lower().endswith(
                " then"
            ) and not any(_BRANCH.search(line.text) for line in block.body)
        assert block.line
        is_last_branch = head_kind(block.line.text) == "else" and not _BRANCH.search(block.line.text)
        pairs_inline = self._follows_if(row, "else") and (block.ends == "statement" or has_inline_body(row.text))
        return row.indent >= block.row.indent and not is_last_branch and not pairs_inline

    def _follows_if(self, row: Row, kind: str) -> bool:
        """Whether this `else` has an `if` just above it, in the same block, that no marker has closed."""
        top = self._top
        if kind != "else" or not top.body or self._code[self._at - 1].mark == "end":
            return False
        is_label = top.kind == "case" and row.indent <= top.row.indent and self._habits.indents
        return bool(_BRANCH.search(top.body[-1].text)) and not is_label

    def _close_repeat(self, row: Row) -> bool:
        """Whether the row is the condition at the foot of a repeat or do block, which is then closed."""
        tail, following = _TAIL.match(row.text), self._next
        if not tail or following and opens_deeper(row, following, self._habits):
            return False
        if is_sure_head(row.text) or has_inline_body(row.text.rstrip("; ")):
            return False
        if not tail["until"] and row.number in self._habits.closed_whiles:
            return False
        above = self._top.body[-1] if self._top.body else None
        if not (above and above.role == "head" and head_kind(above.text) == "repeat"):
            depth = self._find(replace(row, mark="end", closes="repeat"))
            if depth is None or self._stack[depth].ends == "dedent" and not tail["until"]:
                return False
            self._close_to(depth + 1)
            above = self._pop().line
        assert above
        above.body += [line for _, line in self._waiting]
        self._waiting.clear()
        return True

    def _read_label(self, row: Row, length: int) -> None:
        if self._top.kind == "case":
            self._pop()
        rest = row.text[length:]
        line = Line(row.number, row.text[:length].rstrip(), "case", comment="" if rest else row.comment)
        if self._top.body:  # only labels stand directly in a switch
            self._top.body[-1].body += [line for _, line in self._waiting]
            self._waiting.clear()
        self._top.body.append(line)
        self._push(_Block(row, "case", line.body, line, "marker"))
        if rest:
            self._read_code(replace(row, indent=column_after(row, length, self._next), text=rest))

    def _has_ended(self, block: _Block, row: Row, is_label: bool = False) -> bool:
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

    def _report(self, block: _Block) -> None:
        row = block.row
        end = {"open": "'}'", "begin": "END"}.get(block.opener) or _END_NAMES.get(block.kind, "END" + block.kind.upper())
        missing = f"missing {end} for '{row.text if len(row.text) <= 40 else row.text[:37] + '...'}'"
        if block.ends != "dedent":
            self.messages.append(Message(row.number, f"{missing}: close the block, or indent its body", "error"))
        elif not block.body and self._at + 1 < len(self._code) + (self._code[-1].number != row.number):
            self.messages.append(Message(row.number, "nothing is indented under this line", "error"))
        elif block.opener:
            if self._habits.braces or block.opener == "begin":
                self.messages.append(Message(row.number, f"{missing}: its indentation was followed"))
        elif block.kind not in ("", "repeat"):
            self._unmarked.append(Message(row.number, f"{missing}: its indentation was followed"))

    def _push(self, block: _Block) -> None:
        self._stack.append(block)
        if len(self._stack) > MAX_DEPTH + 1 and (
            sum(bool(block.line) for block in self._stack) > MAX_DEPTH or len(self._stack) > 2 * MAX_DEPTH
        ):
            raise C3POError(f"blocks are nested more than {MAX_DEPTH} levels deep", block.row.number)

    def _pop(self) -> _Block:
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


def _fits(marker: Row, block: _Block) -> bool:
    if marker.mark == "close" or block.opener == "open":
        return marker.mark == "close" and block.opener == "open"
    if marker.closes == "any":
        return block.kind != "case" and block.ends != "statement" and (block.opener == "begin" or block.kind != "repeat")
    return block.kind in _FITS.get(marker.closes, (marker.closes,))

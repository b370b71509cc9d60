"""Build the tree of lines from indentation, end markers and braces, in any mix."""

from dataclasses import replace

from c3po.program import Line, Message
from c3po.read.habits import is_code, opens_deeper
from c3po.read.labels import label_length
from c3po.read.rows import (
    Row,
    column_after,
    has_inline_body,
    head_kind,
    is_sure_head,
    pattern,
    wants_body,
)
from c3po.read.stack import BRANCH, Block, BlockStack, fits

_TAIL = pattern(r"(?:(?:loop|repeat)\s+(?:again\s+)?)?(?:(?P<until>until)|while|as\ long\ as)\b")
_STARTS_LOOP = pattern(r"(?:start|begin)\ (?:(?:a|the)\ )?loop:?$")


class Nester(BlockStack):
    """Reads the rows once, and decides what each opens and closes."""

    def __init__(self, rows: list[Row]) -> None:
        super().__init__(rows)
        self._closed_by_marker = False
        self._spare_ends = 0
        for row in rows:
            self._read(row)
        self._close_to(1)
        self._flush()
        self.messages += self._unmarked if self._closed_by_marker else []
        self.messages.sort(key=lambda message: message.line)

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
            block = Block(row, "program", self._top.body, opener=row.mark)
            if row.mark == "open" and len(self._stack) > 1 and self._top.kind != "case":
                block.line = Line(row.number, "", "head")  # a scope of its own, in C++
                self._top.body.append(block.line)
                block.body = block.line.body
            self._push(block)
        following = self._next
        block.inner = following.indent if following else 0
        block.ends = "bracket" if rigid else "dedent" if block.inner > block.row.indent else "marker"

    def _read_closer(self, row: Row) -> bool:
        """False if the row turns out to be a statement, as "end loop" is inside an `if`."""
        following = self._next
        if row.loose and self._is_in_body(row):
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

    def _is_in_body(self, row: Row) -> bool:
        """Whether a marker is indented as a statement of some block, with no block there for it to close."""
        for block in reversed(self._stack):
            if block.ends != "dedent" or block.opener or row.indent == block.row.indent and fits(row, block):
                return False
            if row.indent >= block.inner:
                is_last = self._next is None or self._next.indent <= block.row.indent
                return not (is_last and row.closes == block.kind == "function")
        return False

    def _stray(self, row: Row) -> bool:
        self.messages.append(
            Message(row.number, f"'{row.text}' closes nothing: no such block is open here", "error")
        )
        return True

    def _depth_at(self, row: Row) -> int:
        return sum(bool(b.line) and (b.ends != "dedent" or row.indent > b.row.indent) for b in self._stack)

    def _find(self, row: Row) -> int | None:
        """The depth of the block that a marker closes: of those that fit, the nearest in indentation."""
        fitting: list[int] = []
        for depth in range(len(self._stack) - 1, 0, -1):
            block = self._stack[depth]
            if block.ends == "bracket":
                if fits(row, block) and (row.closes == "any" or not fitting):
                    return depth
                break
            if fits(row, block):
                fitting.append(depth)
        if not fitting:
            return None
        is_final = row.loose and self._next is None and self._stack[fitting[-1]].opener == "begin"
        if is_final and self._stack[fitting[0]].ends == "marker":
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

    def _block_for(self, row: Row, line: Line, chain: Block | None) -> Block | None:
        """The block that a line opens, if it opens one."""
        kind, following, habits = head_kind(row.text), self._next, self._habits
        kind = {"else": "if", "catch": "try"}.get(kind, kind)
        if kind == "switch" and following and not following.mark and not label_length(following.text):
            kind = ""
        block = Block(row, kind, line.body, line, inner=following.indent if following else 0)
        if chain:
            block.row, block.links = chain.row, chain.links + bool(BRANCH.search(row.text))
        if following and opens_deeper(row, following, habits):
            return block
        if kind == "switch" and not habits.markers and following and following.indent == row.indent:
            block.inner += 1
            return block
        block.ends = "marker"
        if (
            chain
            and not chain.opener
            and habits.markers
            and (chain.ends == "marker" or not wants_body(row.text))
        ):
            return block if chain.ends == "marker" else None
        if not kind or has_inline_body(row.text):
            return None
        is_sure = is_sure_head(row.text)
        if (
            following
            and following.mark == "end"
            and following.indent == row.indent
            and fits(following, block)
        ):
            return block if is_sure or not habits.indents else None
        if habits.single_bodies and kind != "function" and (is_sure or row.text.endswith(")")):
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

    def _close_branch(self, row: Row, kind: str) -> Block | None:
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

    def _ends_branch(self, row: Row, block: Block) -> bool:
        if block.ends == "dedent" and row.indent < block.inner:
            outer = self._stack[-2]  # a half-indented ELSE goes with the nearer IF
            return (
                row.indent >= block.row.indent
                or block.row.indent - row.indent == 1 < row.indent - outer.row.indent
            )
        if block.ends == "dedent":
            # An ELSE as deep as the body, as under a half-indented THEN.
            is_explicit = self._habits.markers or block.row.text.lower().endswith(" then")
            return is_explicit and not self._follows_if(row, "else")
        assert block.line
        is_last_branch = head_kind(block.line.text) == "else" and not BRANCH.search(block.line.text)
        pairs_inline = self._follows_if(row, "else") and (
            block.ends == "statement" or has_inline_body(row.text)
        )
        return row.indent >= block.row.indent and not is_last_branch and not pairs_inline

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
        is_repeat = above is not None and (
            head_kind(above.text) == "repeat" or _STARTS_LOOP.match(above.text)
        )
        if not (above and above.role == "head" and is_repeat):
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
        self._push(Block(row, "case", line.body, line, "marker"))
        if rest:
            self._read_code(replace(row, indent=column_after(row, length, self._next), text=rest))

"""Whether SPoC's bare `print x` ends the line. What is printed next shows it."""

import re
from typing import Literal

from tree_sitter import Node

from c3po.choose.declarations.holes import Lattice
from c3po.choose.declarations.model import Program, Site
from c3po.choose.declarations.values import Values
from c3po.cpp.syntax import child, operator, parts, text
from c3po.cpp.types import CHAR, LONG_LONG, is_number
from c3po.program import walk

_Next = Literal["separator", "gap", "value", ""]  # a gap is a space that is printed alone

_SAYS_SEPARATOR = re.compile(r"line|endl|\\n|space|blank|\" \"|' '")
_SEPARATOR = re.compile(r"""endl|["'](?: |\\n).*""")
_ENDS_APART = re.compile(r""".*(?: |\\n)["']""")
_ENDS_LINE = re.compile(r'.+ endl|.{2,}\\n"')
_LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")


def mend_line_ends(program: Program) -> None:
    if program.convention == "spoc":
        _LineEnds(program).settle(program.roots, "")


class _LineEnds:
    def __init__(self, program: Program) -> None:
        self.program, self.values = program, Values(program, Lattice(LONG_LONG))
        # A writer who asks for a line end after one value would have asked for it after the others.
        self.is_explicit = any(
            _SAYS_SEPARATOR.search(site.wording) and _ENDS_LINE.fullmatch(" ".join(map(text, items)))
            for site in walk(program.roots)
            for items in _outputs(site)
        )

    def settle(self, block: list[Site], after: _Next) -> _Next:
        """Settles the outputs of a block, given what is printed after it. Returns its own first output."""
        first: _Next = ""
        following, is_before_else = after, False
        for site in reversed(block):
            following = following if is_before_else else first or after
            if site.fragment.kind == "return_statement":
                first = after = ""
            is_function = site.fragment.kind == "function_definition"
            inner = self.settle(site.body, "" if is_function else following)
            if outputs := _outputs(site):
                self._mend(site, outputs[-1], following)
                inner = "separator" if _SEPARATOR.fullmatch(text(outputs[0][0])) else "value"
                inner = "gap" if list(map(text, outputs[0])) in (['" "'], ["' '"]) else inner
            if inner == "gap" and site.fragment.kind in _LOOPS and len(site.body) > 1:
                inner = "value"  # the gap stands between the loop's values
            first = "" if is_function else inner or first
            is_before_else = site.fragment.kind == "else_clause"
        return first

    def _mend(self, site: Site, items: list[Node], following: _Next) -> None:
        has_end = text(items[-1]) == "endl"
        shown = items[:-1] if has_end else items
        if not shown or site.is_settled or _SAYS_SEPARATOR.search(site.wording) or len(_outputs(site)) > 1:
            return
        last = shown[-1]
        is_letter = self.values.exact(site, last) == CHAR or re.fullmatch(r'"[^ \d]"', text(last))
        is_sign = last.type == "string_literal" and not text(last)[1:-1].replace(" ", "").isalnum()
        is_piece = is_letter or (self.is_explicit and is_sign)
        values = [each for each in shown if text(each) != '" "']
        is_word = len(shown) > len(values) > 1 and all(
            self.values.exact(site, each) == CHAR for each in values
        )
        if following in ("separator", "gap") or (following and is_piece) or is_word:
            if has_end:
                has_numbers = any(self._is_number(site, each) for each in shown)
                kept = shown if has_numbers or not values else values
                site.replace(items[0], " << ".join(map(text, kept)), items[-1])
                self.program.doubt(site, "this is printed with no line end, as part of a longer line")
        elif (
            not (has_end or following or _ENDS_APART.fullmatch(text(last)))
            and site.function is self.program.main
        ):
            repeats = any(
                each.fragment.kind in _LOOPS and "cin" not in each.statement.code for each in site.outward()
            )
            is_value = last.type.endswith("literal") or is_number(self.values.exact(site, last))
            if is_value and not (is_letter and repeats):
                site.replace(last, f"{text(last)} << endl")

    def _is_number(self, site: Site, item: Node) -> bool:
        found = self.values.exact(site, item)
        return not found.name or (is_number(found) and found != CHAR)


def _outputs(site: Site) -> list[list[Node]]:
    """The items of each `cout << a << b;` of a line."""
    found = []
    for node in site.nodes() if "cout" in site.statement.code else ():
        chain, items = next(iter(parts(node)), None) if node.type == "expression_statement" else None, []
        while chain and operator(chain) == "<<":
            items.append(parts(chain)[-1])
            chain = child(chain, "left")
        if items and text(chain) == "cout":
            found.append(items[::-1])
    return found

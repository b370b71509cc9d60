"""Weak evidence for a type: the company that a value keeps. It fills holes, and changes nothing else."""

import re

from tree_sitter import Node

from c3po.choose.declarations.access import is_input
from c3po.choose.declarations.evidence import ADDS, SEARCHES, Evidence
from c3po.choose.declarations.model import (
    Site,
    arguments,
    bare,
    called,
    index_of,
    receiver,
)
from c3po.cpp import library
from c3po.cpp.expressions import COMPARISONS
from c3po.cpp.syntax import child, operator, parts, text
from c3po.cpp.types import (
    BOOL,
    CHAR,
    DOUBLE,
    MAPS,
    STRING,
    UNKNOWN,
    Type,
    argument,
    is_integer,
    is_number,
)

_TAKES = {"stoi": STRING, "stol": STRING, "stoll": STRING, "stod": STRING, "stof": STRING}
_TAKES |= {name: CHAR for name, header in library.HEADERS.items() if header == "cctype"}
_TAKES |= dict.fromkeys(("floor", "ceil", "round", "trunc", "fabs"), DOUBLE)


class Hints(Evidence):
    """Each public method is one rank of evidence, consulted only when those above it have settled."""

    def comparisons(self, site: Site, node: Node) -> None:
        """A value is of the type that it is compared with, or passed as."""
        if node.type == "binary_expression" and operator(node) in COMPARISONS:
            self._alike(site, node)
        elif node.type == "case_statement" and (label := child(node, "value")):
            switch = site.parent
            if switch and switch.fragment.kind == "switch_statement":
                subject = child(child(switch.fragment.nodes[-1], "condition"), "value")
                self.flow(
                    switch,
                    subject,
                    self.value(site, next(iter(parts(label)), label) if operator(label) else label),
                    weak=True,
                )
        elif node.type == "subscript_expression":
            base = self.exact(site, child(node, "argument"))
            if base.name in MAPS or base.name in ("vector", "deque", "array", "string", "[]"):
                wanted = argument(base) if base.name in MAPS else self.lattice.integer
                self._hint(site, index_of(node), wanted)
        elif node.type == "call_expression":
            self._passed(site, node)
        elif node.type == "assignment_expression" and operator(node) == "=":
            self._hint(site, child(node, "right"), self.exact(site, child(node, "left")))
        elif (function := self.program.returns.get((site, node))) and parts(node):
            self._hint(site, parts(node)[0], function.result.written)
        elif node.type == "init_declarator" and (variable := site.variable(child(node, "declarator"))):
            self._hint(site, child(node, "value"), variable.written)

    def arithmetic(self, site: Site, node: Node) -> None:
        symbol = operator(node).rstrip("=") if operator(node) not in COMPARISONS else ""
        if node.type == "update_expression":
            self._hint(site, child(node, "argument"), self.lattice.integer)
        elif symbol in ("+", "-", "*", "/", "%") and len(sides := parts(node)) == 2:
            for side, other in (sides, sides[::-1]):
                found = self.exact(site, other)
                if found == CHAR and symbol == "-":
                    self._hint(site, side, CHAR)
                elif symbol != "/" and self._shows_decimals(site, other):
                    self._decimal(site, side)
                elif (symbol != "+" or (is_number(found) and found != CHAR)) and (
                    symbol != "-" or self.exact(site, other).name != "iterator"
                ):
                    self._hint(site, side, self.lattice.integer)

    def joins(self, site: Site, node: Node) -> None:
        """What is joined to text is text, unless arithmetic has shown it to be a number."""
        if operator(node) in ("+", "+=") and any(self.is_text(site, side) for side in parts(node)):
            for side in parts(node):
                self._hint(site, side, STRING)
        elif node.type in ("condition_clause", "unary_expression") and operator(node) in ("", "!"):
            subject = site.variable(child(node, "value") or child(node, "argument"))
            if subject and subject.kind in ("parameter", "field"):
                self.assign(subject, BOOL, weak=True)

    def _passed(self, site: Site, call: Node) -> None:
        name, given = called(call), arguments(call)
        if function := self.program.callee(call):
            wanted = [parameter.type for parameter in function.parameters]
        elif owner := receiver(call):
            found = self.exact(site, owner)
            takes_item = name in (*ADDS, *SEARCHES) and len(given) == 1 and found != STRING
            wanted = [argument(found)] if takes_item and not (name == "insert" and found.name in MAPS) else []
        elif name in ("max", "min") and len(given) == 2:
            wanted = [self.exact(site, each) for each in reversed(given)]
        else:
            wanted = [signature.type for signature in next(iter(site.scope.signatures(name)), ())]
            wanted = wanted or [_TAKES.get(name, UNKNOWN)]
        for value, type_ in zip(given, wanted, strict=False):
            self._hint(site, value, type_)

    def _alike(self, site: Site, node: Node) -> None:
        sides = parts(node)
        for side, other in (sides, sides[::-1]) if len(sides) == 2 else ():
            if other.type == "number_literal" and self._shows_decimals(site, other, whole_too=True):
                self._decimal(site, side)
            self._hint(site, side, self.value(site, other))

    def _hint(self, site: Site, node: Node | None, type_: Type) -> None:
        if node and type_.name not in ("iterator", "{}", "void"):
            self.flow(site, node, self.lattice.widen(type_), weak=True)

    def _shows_decimals(self, site: Site, node: Node, whole_too: bool = False) -> bool:
        """`x * 0.2` shows that decimals are meant; `x * 1.0` only makes a division real."""
        found = self.exact(site, node)
        if not is_number(found) or is_integer(found) or self.is_rounded(site, node):
            return False
        if node.type == "number_literal":
            return whole_too or not re.fullmatch(r"1(00)?\.0*", text(node))
        return node.type == "identifier"

    def _decimal(self, site: Site, node: Node) -> None:
        """Only a value that comes from outside can turn out to have decimals."""
        variable = site.variable(bare(node))
        if variable and any(is_input(use.site, use.node) for use in variable.uses):
            self.assign(variable, DOUBLE)
        else:
            self._hint(site, node, DOUBLE)

"""The types of expressions while variables are still being typed, and the flow of a type into a variable."""

from collections.abc import Callable

from tree_sitter import Node

from c3po.choose.declarations.access import ELEMENT_METHODS
from c3po.choose.declarations.holes import SOME_KEY, Lattice, depth, fill, has_holes, is_whole, shape
from c3po.choose.declarations.model import (
    Program,
    Site,
    Variable,
    arguments,
    bare,
    called,
    index_of,
    receiver,
)
from c3po.cpp.expressions import type_of
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import child, operator, parts, text
from c3po.cpp.types import (
    CHAR,
    DOUBLE,
    LONG_LONG,
    MAPS,
    STRING,
    UNKNOWN,
    Type,
    argument,
    element,
    indexed,
    is_integer,
    is_number,
)

_ROUNDERS = ("floor", "ceil", "round", "trunc")
_MAX_DEPTH = 6  # `xs.push_back(xs)` has no fixed point
_PAIR = ("first", "second")


class Values:
    def __init__(self, program: Program, lattice: Lattice) -> None:
        self.program = program
        self.lattice = lattice
        self.on_change: Callable[[Variable], None] = lambda variable: None

    def scope(self, site: Site) -> Scope:
        scope = site.scope.child()
        for variable in site.variables.values():
            if not (variable.suffix and f"{variable.name}(" in site.statement.code):
                scope.declare(variable.name, variable.type)
        return scope

    def exact(self, site: Site, node: Node | None) -> Type:
        """The type that C++ gives an expression, or what is known of it."""
        if node is None:
            return UNKNOWN
        if variable := site.variable(node):
            return variable.type
        if node.type == "subscript_expression":
            base = self.exact(site, child(node, "argument"))
            return argument(base, 1) if base.name == "?" else indexed(base)
        if node.type == "call_expression" and (function := self.program.callee(node)):
            return function.result.type
        return type_of(node, self.scope(site))

    def item(self, site: Site, container: Node | None) -> Type:
        found = self.exact(site, container)
        if found.name == "initializer_list":
            return self.lattice.widen(argument(found))
        return argument(found, 1) if found.name == "?" and argument(found) == UNKNOWN else element(found)

    def value(self, site: Site, node: Node | None) -> Type:
        """The type that a new variable needs to hold what the writer means by an expression."""
        if node is None:
            return UNKNOWN
        node, name = bare(node), called(bare(node))
        if node.type == "initializer_list" or (name in ("make_pair", "make_tuple") and not receiver(node)):
            items = tuple(self.value(site, part) for part in (arguments(node) if name else parts(node)))
            return Type(name.removeprefix("make_") or "{}", items)
        if node.type == "conditional_expression":
            branches = (self.value(site, child(node, field)) for field in ("consequence", "alternative"))
            return self.lattice.join(*branches)
        if name in ("toupper", "tolower") or (operator(node) == "+" and self._is_shifted_letter(site, node)):
            return CHAR
        found = self.exact(site, node)
        if found.name in ("vector", "deque") and has_holes(found) and len(arguments(node)) == 2:
            found = fill(found, self.filled(site, found.name, arguments(node)))
        if operator(node) == "+" and self.is_text(site, node):
            return STRING
        if found == DOUBLE and self.lattice.integer == LONG_LONG and self.is_rounded(site, node):
            return LONG_LONG
        return self.lattice.widen(found)

    def filled(self, site: Site, container: str, given: list[Node]) -> Type:
        """A container built from a size and a value, or from two iterators."""
        last = self.value(site, given[-1])
        return Type(container, (argument(last) if last.name == "iterator" else last,))

    def is_text(self, site: Site, node: Node) -> bool:
        node = bare(node)
        if operator(node) == "+" and node.type == "binary_expression":
            return any(self.is_text(site, part) for part in parts(node))
        return node.type == "string_literal" or self.exact(site, node) == STRING

    def is_rounded(self, site: Site, node: Node) -> bool:
        """Whether a number is whole, though C++ may compute it as a double."""
        node = bare(node)
        if node.type == "number_literal" and "e" in text(node).lower() and "x" not in text(node).lower():
            mantissa, _, exponent = text(node).lower().partition("e")
            return exponent.isdecimal() and len(mantissa.partition(".")[2]) < int(exponent) <= 18
        if called(node) in _ROUNDERS:
            return len(arguments(node)) == 1
        if called(node) in ("pow", "max", "min", "abs"):
            is_inverse = called(node) == "pow" and any(
                text(part).startswith("-") for part in arguments(node)[1:]
            )
            return not is_inverse and all(self.is_rounded(site, part) for part in arguments(node))
        if operator(node) in ("+", "-", "*"):
            return all(self.is_rounded(site, part) for part in parts(node))
        found = self.exact(site, node)
        return is_integer(found) or (
            found == UNKNOWN and site.variable(node) is not None
        )  # until shown otherwise

    def _is_shifted_letter(self, site: Site, node: Node) -> bool:
        sides = sorted(parts(node), key=lambda part: part.type == "char_literal")
        return len(sides) == 2 and sides[1].type == "char_literal" and is_whole(self.exact(site, sides[0]))

    def flow(self, site: Site, node: Node | None, type_: Type, weak: bool = False) -> None:
        """Make the variable behind an expression such as `a[i].x` able to hold `type_` there."""
        if node is None or type_ == UNKNOWN:
            return
        node = bare(node)
        owner = child(node, "argument")
        if variable := site.variable(node):
            self.assign(variable, type_, weak)
        elif node.type == "subscript_expression":
            self.flow(site, owner, shape(self.key(site, node), type_), weak)
        elif node.type == "field_expression":
            name, record = text(child(node, "field")), self.exact(site, owner)
            fields = self.program.fields.get(
                (argument(record) if operator(node) == "->" else record).name, {}
            )
            if name in fields:
                self.assign(fields[name], type_, weak)
            elif name in _PAIR and operator(node) == ".":
                self.flow(
                    site,
                    owner,
                    Type("pair", tuple(type_ if name == each else UNKNOWN for each in _PAIR)),
                    weak,
                )
        elif node.type == "call_expression" and (function := self.program.callee(node)):
            if type_.args:
                self.assign(function.result, type_, weak)
        elif (
            node.type == "call_expression"
            and called(node) in ELEMENT_METHODS
            and self.exact(site, receiver(node)).name not in MAPS
        ):
            self.flow(site, receiver(node), shape(UNKNOWN, type_), weak)

    def key(self, site: Site, subscript: Node) -> Type:
        found = self.value(site, index_of(subscript))
        return SOME_KEY if found == UNKNOWN else found

    def assign(self, variable: Variable, type_: Type, weak: bool = False) -> None:
        """Join evidence into a variable's type. Weak evidence only fills holes."""
        if not has_holes(variable.written) or (weak and not has_holes(variable.type)):
            return
        if variable.is_integral and is_number(type_) and not is_integer(type_):
            type_ = self.lattice.integer
        joined = self.lattice.join(variable.type, type_)
        self.settle(variable, fill(variable.type, joined) if weak else joined)

    def settle(self, variable: Variable, type_: Type) -> None:
        type_ = fill(variable.written, type_)
        if type_ != variable.type and depth(type_) <= _MAX_DEPTH:
            variable.type = type_
            self.on_change(variable)

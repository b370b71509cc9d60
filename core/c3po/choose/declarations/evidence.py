"""Firm evidence for a type: the values that a variable is given, and the operations done on it."""

import re

from tree_sitter import Node

from c3po.choose.declarations.access import ITERATOR_METHODS
from c3po.choose.declarations.holes import TUPLES, conflict, has_holes, is_whole, shape
from c3po.choose.declarations.model import (
    Declaration,
    Function,
    Site,
    Variable,
    arguments,
    bare,
    called,
    receiver,
)
from c3po.choose.declarations.values import Values
from c3po.choose.declarations.words import is_fraction
from c3po.cpp import library
from c3po.cpp.syntax import child, operator, parts, text
from c3po.cpp.types import (
    BOOL,
    CHAR,
    DOUBLE,
    INT,
    LONG_LONG,
    MAPS,
    STRING,
    UNKNOWN,
    Type,
    argument,
    element,
    is_integer,
    is_number,
)

# The container that a method calls for, if nothing says otherwise. Its last argument is an item.
ADDS = {
    "push_back": "vector",
    "emplace_back": "vector",
    "push_front": "deque",
    "push": "stack",
    "emplace": "stack",
}
_NEEDS = {
    "pop_back": "vector",
    "resize": "vector",
    "assign": "vector",
    "pop_front": "deque",
    "pop": "stack",
    "front": "queue",
    "back": "vector",
}
SEARCHES = ("count", "find", "insert", "erase", "lower_bound", "upper_bound")
_TEXT_METHODS = frozenset(library.MEMBERS["string"]) - {*library.MEMBERS["vector"], *library.MEMBERS["set"]}
_FORMATS = {"d": INT, "i": INT, "lld": LONG_LONG, "f": DOUBLE, "lf": DOUBLE, "c": CHAR}
_INTEGRAL = ("%", "%=", "&", "|", "^", "&=", "|=", "^=", "<<=", ">>=")
_SAYS_WHOLE = re.compile(r"\b(div|floor|integer|whole|quotient|down)\b|//|⌊")


class Evidence(Values):
    def flows(self, site: Site, node: Node) -> None:
        """Values that are stored, and operations that only some containers have."""
        match node.type:
            case "assignment_expression":
                self._assignment(site, node)
            case "subscript_expression":
                self.flow(site, child(node, "argument"), shape(self.key(site, node)))
            case "field_expression" if text(child(node, "field")) in ("first", "second"):
                if operator(node) == "." and not site.scope.member_type(text(child(node, "field"))):
                    self.flow(site, child(node, "argument"), Type("pair", (UNKNOWN, UNKNOWN)))
            case "call_expression":
                self._call(site, node)
            case "compound_literal_expression":
                self._members(site, self.exact(site, node), child(node, "value"))
            case "field_initializer" if fields := self.program.fields.get(site.scope.record):
                if (member := fields.get(text(parts(node)[0]))) and (given := parts(parts(node)[-1])):
                    self._store(site, member, given[0])
                    self.flow(site, given[0], member.type, weak=True)
            case "return_statement" if (function := self.program.returns.get((site, node))) and parts(node):
                self._store(site, function.result, parts(node)[0])
            case "identifier" if variable := site.variable(node):
                for declaration in variable.declarations:
                    if declaration.site is site and declaration.part.start_byte <= node.start_byte:
                        self._declared(variable, declaration, node)

    def mark_integral(self, site: Site, node: Node) -> None:
        operands = parts(node) if operator(node) in _INTEGRAL else []
        if node.type == "subscript_expression":
            operands = parts(child(node, "indices"))
        elif node.type == "array_declarator":
            operands = node.children_by_field_name("size")
        while operands:
            operand = operands.pop()
            if variable := site.variable(operand):
                variable.is_integral = True
            elif operand.type in ("binary_expression", "parenthesized_expression"):
                operands += parts(operand)

    def real_division(self, site: Site, variable: Variable, value: Node) -> Node | None:
        """The integer division in what is stored in a variable named like `average`."""
        may_hold = variable.written in (UNKNOWN, DOUBLE) and not variable.is_integral
        if not (may_hold and is_fraction(variable.name) and self.program.may_repair(site)):
            return None
        node = bare(value)
        if operator(node) == "*" and len(parts(node)) == 2:
            node = next((bare(side) for side in parts(node) if operator(bare(side)) == "/"), node)
        if operator(node) != "/" or _SAYS_WHOLE.search(site.wording):
            return None
        return node if all(is_integer(self.exact(site, side)) for side in parts(node)) else None

    def _store(self, site: Site, variable: Variable, value: Node) -> None:
        self.assign(
            variable, DOUBLE if self.real_division(site, variable, value) else self.value(site, value)
        )
        self._match(site, value, variable.type)

    def _match(self, site: Site, value: Node, type_: Type) -> None:
        """Containers do not convert, so one that is stored has the very type of its destination."""
        if value.type == "initializer_list":
            self._members(site, type_, value)
        elif type_.args and type_.name not in ("*", "[]", "function", "iterator"):
            found = self.exact(site, value)
            if has_holes(found) or not conflict(found, type_):
                self.flow(site, value, type_)

    def _members(self, site: Site, record: Type, braces: Node | None) -> None:
        fields = self.program.fields.get(record.name, {}).values()
        for member, value in zip(fields, parts(braces), strict=False):
            self._store(site, member, value)
        for value in parts(braces) if not fields else ():
            if value.type == "initializer_list":
                self._members(site, element(record), value)

    def _put(self, site: Site, target: Node, value: Node) -> None:
        if variable := site.variable(target):
            self._store(site, variable, value)
        else:
            self.flow(site, target, self.value(site, value))
            self._match(site, value, self.exact(site, target))

    def _assignment(self, site: Site, node: Node) -> None:
        left, right = child(node, "left"), child(node, "right")
        if left is None or right is None:
            return
        if called(left) == "tie":
            targets, source = arguments(left), self.value(site, right)
            self._unpacked(site, right, len(targets))
            for index, target in enumerate(targets):
                self.flow(site, target, self.lattice.widen(self._part(site, source, index)))
        elif operator(node) == "=":
            is_step = operator(right) in ("+", "-") and text(child(right, "left")) == text(left)
            if not (is_step and self.exact(site, left) == CHAR and "'" not in text(right)):
                self._put(site, left, right)
        elif (found := self.value(site, right)) == STRING or (is_number(found) and not is_integer(found)):
            self.flow(site, left, found)
        elif (
            found == CHAR
            and operator(node) == "+="
            and (whole := site.variable(left))
            and not whole.has("set")
        ):
            self.flow(site, left, STRING)
        elif is_whole(found) and self.exact(site, left) == BOOL:
            self.flow(site, left, found)

    def _unpacked(self, site: Site, source: Node | None, count: int, each: bool = False) -> None:
        found = self.item(site, source) if each else self.exact(site, source)
        if found.name == "{}":
            wanted = Type("pair" if count == 2 else "tuple", (UNKNOWN,) * count)
            self.flow(site, source, shape(UNKNOWN, wanted) if each else wanted)

    def _part(self, site: Site, whole: Type, index: int) -> Type:
        if whole.name in (*TUPLES, "{}"):
            return argument(whole, index)
        members = [each for each in site.scope.members(whole).values() if each.name != "function"]
        return argument(Type("", tuple(members)), index) if members else element(whole)

    def _declared(self, variable: Variable, declaration: Declaration, name: Node) -> None:
        site, found = declaration.site, declaration.found
        is_loop = declaration.node.type == "for_range_loop"
        source = child(declaration.node, "right") if is_loop else found.value
        source = source or child(declaration.node, "default_value") or child(declaration.node, "value")
        if (
            source is None
            or not found.name
            or not found.name.start_byte <= name.start_byte < found.name.end_byte
        ):
            return
        if is_loop:
            self.flow(site, source, shape())
        given = self.item(site, source) if is_loop else self.exact(site, source)
        if found.name != name:
            self._unpacked(site, source, len(parts(found.name)), is_loop)
            given = self._part(site, given, parts(found.name).index(name))
        elif is_loop and variable.type.name not in TUPLES and (has_holes(given) or given.args):
            self.flow(site, source, shape(UNKNOWN, variable.type), weak=True)
        if variable.kind in ("bound", "deduced") or found.name != name:
            if found.type == UNKNOWN and given.name not in ("", "initializer_list"):
                if len(variable.declarations) == 1 and not variable.floats:
                    variable.written = given
                self.settle(variable, self.lattice.join(given, variable.type))
        elif source.type not in ("argument_list", "parameter_list"):
            self._store(site, variable, source)
        elif len(parts(source)) == 2 and variable.written.name in ("vector", "deque"):
            self.assign(variable, self.filled(site, variable.written.name, parts(source)))

    def _call(self, site: Site, call: Node) -> None:
        name, given, owner = called(call), arguments(call), receiver(call)
        if function := self.program.callee(call):
            for parameter, value in zip(function.parameters, given, strict=False):
                self._argument(site, parameter, value)
        elif owner:
            self._method(site, name, owner, given)
        elif name == "getline" and len(given) > 1:
            self.flow(site, given[1], STRING)
        elif name == "swap" and len(given) == 2:
            for side, other in (given, given[::-1]):
                self.flow(site, side, self.exact(site, other))
        elif name in ("printf", "scanf") and given:
            for code, value in zip(
                re.findall(r"%[-+\d.]*(l*[a-z])", text(given[0])), given[1:], strict=False
            ):
                self.flow(
                    site,
                    child(value, "argument") if operator(value) == "&" else value,
                    _FORMATS.get(code, UNKNOWN),
                )
        elif name == "fill" and len(given) == 3:
            self.flow(site, receiver(given[0]), shape(UNKNOWN, self.value(site, given[2])))
        elif given and called(given[0]) in ITERATOR_METHODS:
            for callback in self.program.functions.get(text(given[-1]), ()):
                self._callback(callback, self.item(site, receiver(given[0])))

    def _callback(self, function: Function, item: Type) -> None:
        for parameter in function.parameters:
            self.assign(parameter, self.lattice.widen(item))

    def _argument(self, site: Site, parameter: Variable, value: Node) -> None:
        if parameter.is_reference and not parameter.is_const:
            self.assign(parameter, self.exact(site, value) if site.variable(value) else UNKNOWN)
            if value.type in ("subscript_expression", "field_expression"):
                self.assign(parameter, self.exact(site, value))
            if not conflict(self.exact(site, value), parameter.type):
                self.flow(site, value, parameter.type)
        if parameter.written.name in ("[]", "*"):
            self.flow(site, value, shape(UNKNOWN, argument(parameter.type)))
            self.assign(parameter, Type(parameter.written.name, (self.item(site, value),)))
        elif not (parameter.is_reference and is_number(parameter.type)):
            self._store(site, parameter, value)

    def _method(self, site: Site, name: str, owner: Node, given: list[Node]) -> None:
        found = self.exact(site, owner)
        item = self.value(site, given[-1]) if given else UNKNOWN
        if name.startswith("emplace") and len(given) > 1:
            item = Type("{}", tuple(self.value(site, each) for each in given))
        is_positional = name == "insert" and len(given) > 1
        if name in ADDS or is_positional or (name in ("assign", "resize") and len(given) == 2):
            item = argument(item) if item.name == "iterator" else item
            self.flow(
                site, owner, Type(ADDS.get(name, "vector"), (item,)) if found.name not in MAPS else UNKNOWN
            )
            if given and found.name not in MAPS:
                self._match(site, given[-1], self.item(site, owner))
        elif name in _NEEDS and not (name == "back" and found.name == "queue"):
            is_list = name == "front" and found.name not in ("stack", "queue")
            self.flow(site, owner, shape() if is_list else Type(_NEEDS[name], (UNKNOWN,)))
        elif name in SEARCHES and len(given) == 1 and item.name != "iterator":
            is_entry = name == "insert" and found.name in MAPS and len(item.args) == 2
            self.flow(site, owner, Type(found.name, item.args) if is_entry else Type("set", (item,)))
        elif name in _TEXT_METHODS:
            self.flow(site, owner, STRING)
        elif name in ("size", "empty", "clear", *ITERATOR_METHODS):
            self.flow(site, owner, shape())

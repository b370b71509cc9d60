"""What is wrong with a line of C++ in its scope, found without a compiler."""

import re
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from c3po.cpp import library
from c3po.cpp.calls import mismatch
from c3po.cpp.declarations import DECLARATIONS, bind, enter
from c3po.cpp.declarators import RECORDS, declarators
from c3po.cpp.expressions import CASTS, owner_type, type_of
from c3po.cpp.misuse import INPUT_STREAMS, member_misuses, type_misuses
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, Fragment, child, descendants, lex, operator, parse_line, parts, text
from c3po.cpp.types import UNKNOWN, is_number, parse_type
from c3po.program import Line

Kind = Literal[
    "syntax",
    "undeclared",  # a name is read, but is neither in scope nor in the library
    "unset",  # an undeclared name is only given a value, so its declaration can be inferred
    "redeclared",
    "member",
    "type",
    "mismatch",  # `max` or the like on numbers of two types, which completion mends
]

_NAMES = frozenset({"identifier", "type_identifier", "true", "false"})
_GROWERS = frozenset({"push_back", "emplace_back", "push_front", "push", "insert", "emplace"})
# Nodes that name nothing from the scope, or whose names we cannot follow.
_OPAQUE = frozenset(
    {"qualified_identifier", "using_declaration", "attribute_declaration", "template_parameter_list"}
    | {"structured_binding_declarator", "destructor_name", "enumerator_list", "namespace_alias_definition"}
)
_BOUND = DECLARATIONS | {"type_definition", "alias_declaration", "enum_specifier"}
_DIRECTIVE = re.compile(r'#\s*include\s*[<"]|#(?:define|undef|if|ifn?def|elif|else|endif|pragma|error)\b')
# C++ has members of these names, but pseudocode more often means those of Python or Java.
_FOREIGN_MEMBERS = frozenset({"append", "sort", "reverse", "remove", "get", "put", "set", "replace"})
_NOT_CPP = ("syntax", "member", "type", "mismatch")
_FOREIGN_VALUES = frozenset({"true", "false", "null", "nil", "none", "infinity"})


@dataclass(frozen=True)
class Fault:
    kind: Kind
    text: str  # in plain words
    name: str = ""  # the name or member at fault, where there is one


def faults(code: str, scope: Scope) -> list[Fault]:
    """The faults of one line, in reading order. `scope` is left as it is."""
    return _Checker(parse_line(code), scope).faults


def is_cpp(line: Line, scope: Scope) -> bool:
    """Whether a line is finished C++ already, to be passed through untouched."""
    if line.text.startswith("#"):
        return bool(_DIRECTIVE.match(line.text))
    fragment, words = parse_line(line.text), lex(line.text)
    if words == [";"]:
        return True
    if not fragment.ok or not fragment.nodes or "do" in words[1:][-1:]:  # as in `while (x) do`
        return False
    if line.role != "head" and words[-1] == "]":  # `xs = [a, b]` is a list, not the head of a lambda
        return False
    if line.role == "until":
        if fragment.is_head or fragment.kind != "while_statement":
            return False
    elif words[0] == "using" or (words[-1] == ";" and "std" in words and "::" in words):
        return True
    checker = _Checker(fragment, scope)
    if checker.is_foreign or any(fault.kind in _NOT_CPP for fault in checker.faults):
        return False
    return not any(_looks_foreign(node, scope) for top in fragment.nodes for node in descendants(top))


def _looks_foreign(node: Node, scope: Scope) -> bool:
    """Whether a node that passes as C++ is more likely pseudocode."""
    if node.type == "field_expression":
        name = text(child(node, "field"))
        is_usual = name in library.MEMBER_NAMES and name not in _FOREIGN_MEMBERS
        return not (is_usual or owner_type(node, scope).name or scope.member_type(name))
    return node.type == "labeled_statement"


class _Checker:
    """One walk over a line, in a scope of its own."""

    def __init__(self, fragment: Fragment, scope: Scope) -> None:
        self.faults: list[Fault] = []
        self.is_foreign = False  # it names a function, a type or a constant that C++ does not have
        self._outer = scope
        self._missing = scope.child()  # names already reported
        self._top = self._missing.child()
        if not fragment.ok:
            self._report("syntax", "this is not valid C++")
            return
        try:
            # A lone `template <...>` has nothing to check.
            is_prefix = fragment.kind == "template_declaration" and fragment.code.rstrip().endswith(">")
            for node in () if is_prefix else fragment.nodes:
                self._visit(node, self._top)
        except RecursionError:
            self._report("syntax", "this is nested too deeply")

    def _report(self, kind: Kind, message: str, name: str = "") -> None:
        if (fault := Fault(kind, message, name)) not in self.faults:
            self.faults.append(fault)

    def _visit(self, node: Node, scope: Scope) -> None:
        kind = node.type
        if kind in _NAMES:
            self._check_name(node, scope)
            return
        if kind in _OPAQUE or kind.startswith("preproc"):
            bind(node, scope)
            return
        for message in type_misuses(node, scope):
            self._report("type", message)
        if kind == "call_expression" and (message := mismatch(node, scope)):
            self._report("mismatch", message)
        if kind == "field_expression":
            for message in member_misuses(node, scope):
                self._report("member", message, text(child(node, "field")))
        elif kind in DECLARATIONS:
            self._check_declaration(node, scope)
        # Entering a record declares it, and the walk declares its members as it reaches them.
        if kind in _BOUND:
            bind(node, scope)
        inner = enter(node, scope)
        children = node.named_children
        # The value comes first, so that `x = x + 1` reads x before it sets it.
        for part in reversed(children) if kind == "assignment_expression" else children:
            self._visit(part, scope if kind == "for_range_loop" and part == child(node, "right") else inner)

    def _check_declaration(self, node: Node, scope: Scope) -> None:
        here = [scope, self._outer] if scope is self._top else [scope]
        seen = set()
        for found in declarators(node, scope):
            name = text(found.name)
            if child(node, "type") is None:
                is_special = not name.isidentifier() or any(one.record == name for one in here)
                if not is_special and not (
                    name.isupper() and scope.signatures(name) and scope.returns is None
                ):
                    self._report("syntax", "this is not valid C++")
                return
            is_binding = found.name is not None and found.name.type == "structured_binding_declarator"
            for one in map(text, parts(found.name)) if is_binding else [name]:
                is_overload = found.parameters is not None and bool(scope.signatures(one))
                is_taken = one in seen or any(place.declared_here(one) for place in here)
                if one in KEYWORDS:
                    self._report("syntax", f"'{one}' is a C++ keyword", one)
                elif is_taken and not is_overload and not scope.record:
                    self._report("redeclared", f"'{one}' is already declared", one)
                seen.add(one)
            names = [each.name for each in found.parameters or () if each.name]
            for twice in {one for one in names if names.count(one) > 1}:
                self._report("redeclared", f"'{twice}' is already declared", twice)
            if found.name and text(child(found.name.parent, "size")) == name:
                self._report("type", f"'{name}' cannot be its own size", name)

    def _check_name(self, node: Node, scope: Scope) -> None:
        name, parent = text(node), node.parent
        if parent is None or scope.lookup(name) is not None or _is_declarator(node, parent):
            return
        if parent.type in RECORDS and child(parent, "body"):
            return
        is_called = parent.type == "template_function" or child(parent, "function") == node
        is_type = node.type == "type_identifier"
        if name in KEYWORDS:
            if not is_called and not is_type and node.type == "identifier":
                self._report("syntax", f"'{name}' is a C++ keyword", name)
            return
        if _is_standard(node, parent, is_called or is_type) or name in CASTS or is_number(parse_type(name)):
            return
        # In `vector<int> v(n)` the grammar takes n for the type of a parameter.
        may_be_value = parent.type == "parameter_declaration" and not _in_definition(parent)
        self.is_foreign |= is_called or (is_type and not may_be_value) or name.lower() in _FOREIGN_VALUES
        if _is_set(node, scope):
            self._report("unset", f"'{name}' is not declared yet", name)
        else:
            self._report("undeclared", f"'{name}' is not declared", name)
        self._missing.declare(name, UNKNOWN)


def _is_declarator(node: Node, parent: Node) -> bool:
    """Whether a name is being declared here, as a prototype's parameter or a lambda's capture is."""
    if parent.type == "lambda_capture_initializer":
        return child(parent, "left") == node
    return parent.type == "reference_declarator" or child(parent, "declarator") == node


def _in_definition(parameter: Node) -> bool:
    """Whether a parameter surely is one: it has a name, or its function has a body."""
    owner = parameter.parent
    while owner and owner.type.endswith(("_list", "declarator")):
        owner = owner.parent
    named = child(parameter, "declarator")
    return (named is not None and named.type == "identifier") or owner is None or owner.type != "declaration"


def _is_standard(node: Node, parent: Node, is_function_or_type: bool) -> bool:
    """Whether a name means the library's here. In `count + 1` and `left = 0` it is the writer's own."""
    name = text(node)
    if name.startswith("__"):  # the compiler's own
        return True
    if name in library.VALUES:
        is_manipulator = not library.VALUES[name].name and name not in ("NULL", "nullopt", "ignore")
        return not is_manipulator or (operator(parent) in ("<<", ">>") and child(parent, "right") == node)
    if is_function_or_type:
        return name in library.NAMES
    is_last_argument = parent.type == "argument_list" and node.next_named_sibling is None
    algorithm = text(child(parent.parent, "function")).removeprefix("std::")
    return name in library.FUNCTIONS and is_last_argument and library.takes_range(algorithm)


def _is_set(node: Node, scope: Scope) -> bool:
    """Whether a name, or an element of it, is here assigned, read into or added to."""
    while node.parent and node.parent.type == "subscript_expression":
        node = node.parent
    parent = node.parent
    if parent is None:
        return False
    if parent.type == "assignment_expression":
        return operator(parent) == "=" and child(parent, "left") == node
    if parent.type == "binary_expression":
        source = type_of(child(parent, "left"), scope).name
        return operator(parent) == ">>" and (source in INPUT_STREAMS or source.endswith("stream"))
    if parent.type == "field_expression":
        return text(child(parent, "field")) in _GROWERS
    if operator(parent) == "&" and parent.parent:
        parent = parent.parent
    function = text(child(parent.parent, "function")) if parent.type == "argument_list" else ""
    return function in ("tie", "scanf") or (function == "getline" and parts(parent)[1:2] == [node])

"""Reading a declarator: the `*name[3]` or `name(int a)` that follows a type."""

from dataclasses import dataclass

from tree_sitter import Node

from c3po.cpp import library
from c3po.cpp.scope import Parameter, Scope, Signature
from c3po.cpp.syntax import child, parts, text
from c3po.cpp.types import UNKNOWN, VOID, Type, parse_type

RECORDS = frozenset({"struct_specifier", "class_specifier", "union_specifier", "enum_specifier"})


@dataclass
class Declarator:
    type: Type
    name: Node | None = None  # an identifier, a qualified one, an operator or a structured binding
    value: Node | None = None  # what follows `=`, or the arguments of its constructor
    parameters: Signature | None = None  # of a function
    is_reference: bool = False
    is_const: bool = False


def base_type(node: Node, scope: Scope) -> Type:
    """The type that a declaration starts with."""
    specifier = child(node, "type")
    if specifier and specifier.type in RECORDS:
        return Type(text(child(specifier, "name")))
    return parse_type(text(specifier), scope)


def declarators(node: Node, scope: Scope) -> list[Declarator]:
    """What a declaration, a parameter, a function definition or a range-for declares."""
    base = base_type(node, scope)
    const = any(part.type == "type_qualifier" and text(part).startswith("const") for part in node.children)
    found = node.children_by_field_name("declarator")
    return [_read(part, node, Declarator(base, is_const=const), scope) for part in found]


def parameters(node: Node | None, scope: Scope) -> Signature:
    """The contents of a parameter list."""
    found = []
    for part in node.children if node and text(node) != "(void)" else ():
        if part.type in ("...", "variadic_parameter_declaration"):
            found.append(Parameter("...", UNKNOWN, is_optional=True))
        elif part.type.endswith("parameter_declaration"):
            one = next(iter(declarators(part, scope)), None) or Declarator(base_type(part, scope))
            is_optional = part.type.startswith("optional")
            found.append(Parameter(text(one.name), one.type, one.is_reference, one.is_const, is_optional))
    return tuple(found)


def is_type_name(name: str, scope: Scope) -> bool:
    found = scope.lookup(name)
    return found.name == "type" if found else name in library.TYPES


def _read(node: Node | None, owner: Node, found: Declarator, scope: Scope) -> Declarator:
    while node:
        kind = node.type.removeprefix("abstract_")
        inner = child(node, "declarator")
        if kind == "init_declarator":
            found.value = child(node, "value")
        elif kind == "pointer_declarator":
            found.type, found.is_const, found.parameters = Type("*", (found.type,)), False, None
        elif kind == "array_declarator":
            found.type = Type("[]", (found.type,))
        elif kind in ("reference_declarator", "parenthesized_declarator"):
            found.is_reference |= kind == "reference_declarator"
            inner = next(iter(parts(node)), None)
        elif kind == "function_declarator":
            listed = child(node, "parameters")
            if owner.type == "declaration" and found.type != VOID and _holds_values(listed, scope):
                found.value = listed
            else:
                found.parameters = parameters(listed, scope)
                result = trailing_type(node, scope) or found.type
                found.type = Type("function", (result, *(one.type for one in found.parameters)))
        else:
            found.name = node
            break
        node = inner
    return found


def trailing_type(declarator: Node | None, scope: Scope) -> Type | None:
    """The type after the `->` of a function or a lambda."""
    found = [part for part in parts(declarator) if part.type == "trailing_return_type"]
    return parse_type(text(found[0]).removeprefix("->"), scope) if found else None


def _holds_values(listed: Node | None, scope: Scope) -> bool:
    """Whether this is the `(n)` of `vector<int> v(n)`, which the grammar takes for a parameter list."""
    first = next(iter(parts(listed)), None)
    specifier = child(first, "type")
    if specifier is None or specifier.type not in ("type_identifier", "qualified_identifier"):
        return False
    name = text(specifier).rpartition("::")[2]
    if is_type_name(name, scope):
        return False
    inner = child(first, "declarator")
    return inner is None or inner.type.startswith("abstract") or scope.lookup(name) is not None

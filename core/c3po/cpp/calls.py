"""Calls whose arguments do not fit the function."""

from collections.abc import Iterator

from tree_sitter import Node

from c3po.cpp import library
from c3po.cpp.conversions import cast_misuses, clash, conversion_misuses, described, family, is_plain
from c3po.cpp.expressions import owner_type, type_of
from c3po.cpp.scope import Scope, Signature
from c3po.cpp.syntax import child, parts, text
from c3po.cpp.types import (
    BOOL,
    MAPS,
    SEQUENCES,
    SETS,
    Type,
    argument,
    element,
    is_integer,
    is_number,
    parse_type,
)

_TAKE_ITEM = frozenset({"find", "count", "fill", "remove", "lower_bound", "upper_bound", "binary_search"})
_TAKE_FUNCTION = frozenset(
    {"sort", "stable_sort", "max_element", "min_element", "unique", "count_if", "find_if"}
)
_PLACES = ("iterator", "*", "[]")


def call_misuses(node: Node, scope: Scope) -> Iterator[str]:
    function, values = child(node, "function"), parts(child(node, "arguments"))
    name = text(function)
    own = scope.lookup(name)
    if function and function.type == "field_expression":
        yield from _member_call(owner_type(function, scope), text(child(function, "field")), values, scope)
    elif function and function.type in ("primitive_type", "sized_type_specifier"):
        if len(values) > 1:
            yield _count(name, len(values))
        yield from (message for value in values for message in cast_misuses(value, parse_type(name), scope))
    elif is_plain(callee := type_of(function, scope)) or callee.name in _PLACES:
        yield f"'{name}' is {described(callee)}, not a function"
    elif name in library.FUNCTIONS and not own:
        yield from _library_call(name, values, scope)
    elif signatures := scope.signatures(name):
        fitting = [signature for signature in signatures if _takes(signature, len(values))]
        if not fitting and len(values) not in library.ARGUMENT_COUNTS.get(name, ()):
            yield _count(name, len(values))
        elif fitting and len(signatures) == 1 and name not in library.FUNCTIONS:
            for value, parameter in zip(values, fitting[0], strict=False):
                yield from conversion_misuses(value, parameter.type, scope)


def _takes(signature: Signature, count: int) -> bool:
    needed = sum(not parameter.is_optional for parameter in signature)
    return needed <= count and (count <= len(signature) or any(one.name == "..." for one in signature))


def _count(name: str, count: int) -> str:
    return f"'{name}' does not take {count} argument{'s' * (count != 1)}"


def mismatch(node: Node, scope: Scope) -> str:
    """The fault of `max(n, big)`, whose values must have one type. Completion can give them that."""
    name = text(child(node, "function"))
    if name not in ("max", "min", "__gcd") or scope.lookup(name):
        return ""
    types = [type_of(value, scope) for value in parts(child(node, "arguments"))]
    if len(types) == len(set(types)) == 2 and all(map(is_number, types)) and any(map(is_integer, types)):
        return f"'{name}' needs values of one type, not {described(types[0])} and {described(types[1])}"
    return ""


def _library_call(name: str, values: list[Node], scope: Scope) -> Iterator[str]:
    types = [type_of(value, scope) for value in values]
    counts = library.ARGUMENT_COUNTS.get(name)
    if counts and len(types) not in counts:
        yield _count(name, len(types))
    elif name in ("max", "min") and len(types) != 2:
        if types[0].name != "initializer_list" and (len(types) == 1 or is_number(types[2])):
            yield _count(name, len(types))
    elif name in ("max", "min", "swap"):
        if clash(*types):
            yield f"'{name}' does not apply to {described(types[0])} and {described(types[1])}"
    elif library.takes_range(name):
        yield from _algorithm(name, values, types, scope)
    elif name in ("memset", "memcpy"):
        if is_plain(types[0]):
            yield f"'{name}' does not apply to {described(types[0])}"
    elif name in ("begin", "end", "size"):
        if is_number(types[0]):
            yield f"'{name}' does not apply to {described(types[0])}"
    elif library.HEADERS.get(name) in ("cmath", "cctype"):
        yield from (f"'{name}' does not apply to {described(one)}" for one in types[:1] if clash(one, BOOL))
    else:
        yield from _parameters(name, values, scope)


def _algorithm(name: str, values: list[Node], types: list[Type], scope: Scope) -> Iterator[str]:
    ends = types[: 1 if name.endswith("_n") else 2]
    if any(is_plain(end) or end.name == "function" for end in ends):
        yield f"'{name}' takes a range: a beginning and an end"
    elif name in _TAKE_ITEM and len(values) == 3:
        yield from conversion_misuses(values[2], element(types[0]), scope)
    elif name in _TAKE_FUNCTION and len(values) == 3 and (family(types[2]) or types[2].name in _PLACES):
        yield f"'{text(values[2])}' is {described(types[2])}, not a function"


def _parameters(name: str, values: list[Node], scope: Scope) -> Iterator[str]:
    for value, wanted in zip(values, library.PARAMETERS.get(name, ()), strict=False):
        yield from conversion_misuses(value, wanted, scope)


def _member_call(owner: Type, name: str, values: list[Node], scope: Scope) -> Iterator[str]:
    if scope.body(owner) or library.member_type(owner, name) is None:
        return
    counts = library.MEMBER_ARGUMENT_COUNTS.get(name)
    is_keyed = owner.name in SETS or owner.name in MAPS
    if counts and len(values) not in counts and not (owner.name == "string" and len(values) > counts[0] > 0):
        yield _count(name, len(values))
    elif name in ("insert", "erase") and owner.name in SEQUENCES:
        if is_plain(type_of(values[0], scope)) or (name == "insert" and len(values) == 1):
            yield f"'{name}' on {described(owner)} takes an iterator first"
    elif name == "insert" and owner.name == "string" and len(values) == 1:
        yield _count(name, 1)
    elif name in ("substr", "precision"):
        yield from _parameters(name, values, scope)
    elif len(values) == 1 and (name.startswith("push") or name == "insert"):
        yield from conversion_misuses(values[0], element(owner), scope)
    elif len(values) == 1 and is_keyed and name in ("count", "find", "at", "lower_bound", "upper_bound"):
        yield from conversion_misuses(values[0], argument(owner), scope)

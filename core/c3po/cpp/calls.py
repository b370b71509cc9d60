"""Calls whose arguments do not fit the function."""

from collections.abc import Iterator

from tree_sitter import Node

from c3po.cpp import library
from c3po.cpp.conversions import clash, conversion_misuses, described, is_plain
from c3po.cpp.expressions import owner_type, type_of
from c3po.cpp.scope import Scope, Signature
from c3po.cpp.syntax import child, parts, text
from c3po.cpp.types import (
    BOOL,
    MAPS,
    SEQUENCES,
    SETS,
    STRINGS,
    Type,
    argument,
    element,
    is_integer,
    is_number,
)

_TAKE_TEXT = frozenset({"strlen", "strcmp", "atoi", "puts", "stoi", "stol", "stoll"})


def call_misuses(node: Node, scope: Scope) -> Iterator[str]:
    function, values = child(node, "function"), parts(child(node, "arguments"))
    name = text(function)
    own = scope.lookup(name)
    if function and function.type == "field_expression":
        yield from _member_call(owner_type(function, scope), text(child(function, "field")), values, scope)
    elif own and (is_plain(own) or own.name == "[]"):
        yield f"'{name}' is {described(own)}, not a function"
    elif name in library.FUNCTIONS:
        yield from () if own else _library_call(name, [type_of(value, scope) for value in values])
    elif signatures := scope.signatures(name):
        fitting = [signature for signature in signatures if _takes(signature, len(values))]
        if not fitting:
            yield _count(name, len(values))
        elif len(signatures) == 1:
            for value, parameter in zip(values, fitting[0], strict=False):
                yield from conversion_misuses(value, parameter.type, scope)


def _takes(signature: Signature, count: int) -> bool:
    needed = sum(not parameter.is_optional for parameter in signature)
    return needed <= count and (count <= len(signature) or any(one.name == "..." for one in signature))


def _count(name: str, count: int) -> str:
    return f"'{name}' does not take {count} argument{'s' * (count != 1)}"


def _library_call(name: str, types: list[Type]) -> Iterator[str]:
    counts = library.ARGUMENT_COUNTS.get(name)
    header = library.HEADERS.get(name)
    if counts and len(types) not in counts:
        yield _count(name, len(types))
    elif name in ("max", "min"):
        if (len(types) == 1 and types[0].name != "initializer_list") or any(map(is_number, types[2:])):
            yield _count(name, len(types))
        elif len(set(types)) == 2 and all(map(is_number, types)) and any(map(is_integer, types)):
            yield f"'{name}' needs values of one type, not {described(types[0])} and {described(types[1])}"
    elif library.takes_range(name):
        if any(map(is_plain, types[: 1 if name.endswith("_n") else 2])):
            yield f"'{name}' takes a range: a beginning and an end"
    elif header in ("cmath", "cctype") or name == "to_string":
        yield from (f"'{name}' does not apply to {described(one)}" for one in types[:1] if clash(one, BOOL))
    elif name in _TAKE_TEXT and (is_number(types[0]) or (header != "string" and types[0].name in STRINGS)):
        yield f"'{name}' does not apply to {described(types[0])}"


def _member_call(owner: Type, name: str, values: list[Node], scope: Scope) -> Iterator[str]:
    if not is_plain(owner) or scope.body(owner) or library.member_type(owner, name) is None:
        return
    counts = library.MEMBER_ARGUMENT_COUNTS.get(name)
    is_keyed = owner.name in SETS or owner.name in MAPS
    if counts and len(values) not in counts and not (owner.name == "string" and len(values) > counts[0] > 0):
        yield _count(name, len(values))
    elif name in ("insert", "erase") and owner.name in SEQUENCES:
        if is_plain(type_of(values[0], scope)) or (name == "insert" and len(values) == 1):
            yield f"'{name}' on {described(owner)} takes an iterator first"
    elif len(values) == 1 and (name.startswith("push") or name == "insert"):
        yield from conversion_misuses(values[0], element(owner), scope)
    elif len(values) == 1 and is_keyed and name in ("count", "find", "at", "lower_bound", "upper_bound"):
        yield from conversion_misuses(values[0], argument(owner), scope)

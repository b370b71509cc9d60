"""Which types surely do not convert to one another, and how to say so."""

from collections.abc import Iterator

from tree_sitter import Node

from c3po.cpp.expressions import type_of
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import text
from c3po.cpp.types import (
    BOOL,
    C_STRING,
    CONTAINERS,
    STRINGS,
    VOID,
    Type,
    decayed,
    is_number,
)

COMPOUNDS = CONTAINERS - {"initializer_list", "valarray"} | {"pair", "tuple"}


def family(type_: Type) -> str:
    """Types of different families do not convert to one another. Empty where we cannot tell."""
    if is_number(type_):
        return "number"
    if type_.name in STRINGS or decayed(type_) == C_STRING:
        return "text"
    return type_.name if type_.name in COMPOUNDS or type_ == VOID else ""


def clash(a: Type, b: Type) -> bool:
    for one, other in ((a, b), (b, a)):
        is_place = other.name in ("iterator", "*", "[]") and not family(other)
        if family(one) and is_place and one.name not in ("*", "[]"):
            return True
    return bool(family(a) and family(b)) and family(a) != family(b) and {a.name, b.name} != {"pair", "tuple"}


def is_plain(type_: Type) -> bool:
    """Whether a value is a number, a string or a standard container, whose operators we know."""
    return type_.name != "*" and type_.name != "[]" and bool(family(type_))


def conversion_misuses(value: Node | None, target: Type, scope: Scope) -> Iterator[str]:
    """Giving a value to a variable, a parameter or a container."""
    source = type_of(value, scope)
    is_null = text(value) == "0" and target.name == "*"
    is_wrong = clash(source, target) or (source.name in STRINGS and decayed(target) == C_STRING)
    is_wrong |= source.name in ("istream", "ostream") and bool(family(target))
    if is_wrong and not is_null and not (target == BOOL and decayed(source).name == "*"):
        yield f"'{text(value)}' is {described(source)}, not {described(target)}"


def cast_misuses(value: Node | None, target: Type, scope: Scope) -> Iterator[str]:
    if is_number(target) and type_of(value, scope).name not in ("*", "istream"):
        yield from conversion_misuses(value, target, scope)


def described(type_: Type) -> str:
    """A type in a sentence: "an int", "a vector"."""
    name = "string" if type_ == C_STRING else {"[]": "array", "*": "pointer"}.get(type_.name, type_.name)
    return f"{'an' if name[:1] in 'aeio' or name[:2] == 'un' else 'a'} {name}"

"""C++ types, as far as translation needs them."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from c3po.cpp.syntax import lex

if TYPE_CHECKING:
    from c3po.cpp.scope import Scope


class Type(NamedTuple):
    """A type without `const`, `&` or `std::`, and with aliases resolved.

    `name` is a built-in type in one spelling ("int", "long long", "unsigned", "size_t", "double"), a
    library or user type ("string", "vector", "Point") with its template types in `args`, or one of these:

    - "[]", a C array, and "*", a pointer: `args` is the element
    - "iterator": `args` is the element
    - "function": `args` is the result, then the parameters
    - "type", for a name that is itself a type: `args` is the type that it names
    - "", for a name that exists but whose type is not known

    A template argument that is a value, as in `array<int, 3>`, is a Type named by its text.
    """

    name: str
    args: tuple["Type", ...] = ()


UNKNOWN = Type("")
VOID = Type("void")
BOOL = Type("bool")
CHAR = Type("char")
INT = Type("int")
LONG_LONG = Type("long long")
SIZE = Type("size_t")
DOUBLE = Type("double")
STRING = Type("string")
C_STRING = Type("*", (CHAR,))  # the type of a string literal

MAPS = frozenset({"map", "multimap", "unordered_map", "unordered_multimap"})
SETS = frozenset({"set", "multiset", "unordered_set", "unordered_multiset"})
SEQUENCES = frozenset({"vector", "deque", "array", "list", "forward_list", "initializer_list", "valarray"})
ADAPTORS = frozenset({"stack", "queue", "priority_queue"})
CONTAINERS = MAPS | SETS | SEQUENCES | ADAPTORS
STRINGS = frozenset({"string", "string_view"})
POINTERS = frozenset({"*", "unique_ptr", "shared_ptr", "optional", "iterator"})  # what `->` applies to

# Both in order of conversion rank.
_INTEGERS = (
    *("bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long"),
    *("long long", "unsigned long", "size_t", "unsigned long long", "__int128"),
)
_FLOATS = ("float", "double", "long double")
_RANK = {name: rank for rank, name in enumerate(_INTEGERS + _FLOATS)}
_SAME = {
    "int8_t": "signed char",
    "uint8_t": "unsigned char",
    "int16_t": "short",
    "uint16_t": "unsigned short",
    "int32_t": "int",
    "uint32_t": "unsigned",
    "int64_t": "long long",
    "uint64_t": "unsigned long long",
    "ptrdiff_t": "long",
    "auto": "",
}
_BUILT_IN = frozenset({"signed", "unsigned", "short", "long", "int", "char", "double"})
_IGNORED = frozenset(
    {"const", "constexpr", "volatile", "static", "struct", "class", "enum", "typename", "&", "&&"}
)
_MAX_DEPTH = 40


def is_integer(type_: Type) -> bool:
    """True of `bool` and `char` too."""
    return type_.name in _INTEGERS


def is_number(type_: Type) -> bool:
    return type_.name in _RANK


def is_known(type_: Type) -> bool:
    """Whether a type is free of holes."""
    return bool(type_.name) and all(map(is_known, type_.args))


def argument(type_: Type, index: int = 0) -> Type:
    return type_.args[index] if index < len(type_.args) else UNKNOWN


def element(type_: Type) -> Type:
    """What iterating over a value gives; also what a pointer, an iterator or an adaptor holds."""
    if type_.name in STRINGS:
        return CHAR
    if type_.name in MAPS:
        return Type("pair", (argument(type_), argument(type_, 1)))
    if type_.name in CONTAINERS or type_.name in POINTERS or type_.name == "[]":
        return argument(type_)
    return UNKNOWN


def indexed(type_: Type) -> Type:
    """What `value[i]` gives."""
    if type_.name in MAPS:
        return argument(type_, 1)
    if type_.name == "bitset":
        return BOOL
    return UNKNOWN if type_.name in SETS or type_.name in ADAPTORS else element(type_)


def decayed(type_: Type) -> Type:
    return Type("*", type_.args) if type_.name == "[]" else type_


def common(a: Type, b: Type) -> Type:
    """A type that holds values of both; holes in one are filled from the other. UNKNOWN if there is none."""
    if a == b or not b.name:
        return a
    if not a.name:
        return b
    if is_number(a) and is_number(b):
        return max(a, b, key=lambda number: _RANK[number.name])
    if {decayed(a), decayed(b)} <= {STRING, C_STRING, CHAR}:
        return STRING
    if a.name == b.name and len(a.args) == len(b.args):
        return Type(a.name, tuple(map(common, a.args, b.args)))
    return UNKNOWN


def spell(type_: Type) -> str:
    """The type as C++ without `std::`. A hole is `auto`, and so is an iterator."""
    name, args = type_.name, [spell(arg) for arg in type_.args]
    if name in ("", "iterator"):
        return "auto"
    if name in ("*", "[]"):
        return args[0] + name
    if name == "type":
        return args[0]
    if name == "function" and args:
        return f"function<{args[0]}({', '.join(args[1:])})>"
    return f"{name}<{', '.join(args)}>" if args else name


def parse_type(text: str, scope: "Scope | None" = None) -> Type:
    """The type that `text` spells, with the aliases of `scope` resolved. `auto` is UNKNOWN."""
    return _resolved(_parse(text), scope) if scope else _parse(text)


def _resolved(type_: Type, scope: "Scope") -> Type:
    named = scope.lookup(type_.name)
    if named and named.name == "type" and argument(named).name != type_.name:
        return argument(named)
    return Type(type_.name, tuple(_resolved(arg, scope) for arg in type_.args)) if type_.args else type_


@lru_cache(maxsize=4096)
def _parse(text: str) -> Type:
    words = [
        part for word in lex(text) if word not in _IGNORED for part in (word if word == ">>" else [word])
    ]
    if "decltype" in words or sum(map(words.count, "<(*[")) > _MAX_DEPTH:
        return UNKNOWN
    return _read(words[::-1])


def _read(stack: list[str]) -> Type:
    """Take one type from a reversed list of tokens."""
    words = []
    while stack and stack[-1] not in ("<", ">", ",", "(", ")", "*", "["):
        words.append(stack.pop())
    type_ = _named(words)
    if stack and stack[-1] == "<":
        args = _read_list(stack)
        type_ = args[0] if type_.name == "function" and args else Type(type_.name, args)
    while stack and stack[-1] not in (">", ",", ")"):
        if stack[-1] == "(":
            type_ = Type("function", (type_, *_read_list(stack)))
        elif (word := stack.pop()) == "::":
            is_iterator = bool(stack) and stack.pop().endswith("iterator")
            type_ = Type("iterator", (element(type_),)) if is_iterator else UNKNOWN
        elif word == "[":
            type_ = Type("[]", (type_,))
            while stack and stack.pop() != "]":
                pass
        elif word == "*":
            type_ = Type("*", (type_,))
    return type_


def _read_list(stack: list[str]) -> tuple[Type, ...]:
    args = []
    while stack and stack.pop() not in (">", ")"):
        if stack and stack[-1] not in (">", ")"):
            args.append(_read(stack))
    return tuple(args)


def _named(words: list[str]) -> Type:
    if words and words[0] in _BUILT_IN:
        if "double" in words:
            return Type("long double" if "long" in words else "double")
        size = " ".join(word for word in words if word in ("char", "short", "long"))
        if "unsigned" in words:
            return Type(f"unsigned {size}".strip())
        return Type("signed char" if size == "char" and "signed" in words else size or "int")
    name = "".join(words).removeprefix("::").removeprefix("std::")
    if name.endswith("::iterator"):
        return Type("iterator", (CHAR if name == "string::iterator" else UNKNOWN,))
    return SIZE if name.endswith("::size_type") else Type(_SAME.get(name, name))

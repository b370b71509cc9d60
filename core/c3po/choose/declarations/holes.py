"""Types that are only partly known, and how two pieces of evidence about one type combine."""

from dataclasses import dataclass

from c3po.cpp.types import BOOL, CHAR, LONG_LONG, MAPS, STRING, UNKNOWN, Type, common, is_integer, is_number

# Two shapes that C++ lacks. "?" can be indexed or iterated, and holds the index and the element.
# "{}" is a braced list, and its arguments are the items.
SHAPES = ("?", "{}")
SOME_KEY = Type("...")  # an index whose type is not known yet
TUPLES = ("pair", "tuple")

# Where evidence disagrees, the later kind wins: a list that is pushed at the front is a deque, and what is
# searched is a set only until it proves to be more. Any other kind was written, and beats these.
_KINDS = ("?", "{}", "set", "stack", "queue", "vector", "deque", "map", "string")


def shape(index: Type = UNKNOWN, item: Type = UNKNOWN) -> Type:
    return Type("?", (index, item))


def has_holes(type_: Type) -> bool:
    return type_ in (UNKNOWN, SOME_KEY) or type_.name in SHAPES or any(map(has_holes, type_.args))


def can_spell(type_: Type) -> bool:
    return (
        not has_holes(type_)
        and type_.name not in ("iterator", "function", "type")
        and all(map(can_spell, type_.args))
    )


def is_whole(type_: Type) -> bool:
    return is_integer(type_) and type_ not in (BOOL, CHAR)


def conflict(a: Type, b: Type) -> bool:
    """Whether no one variable can hold values of both types."""
    if has_holes(a) or has_holes(b) or (is_number(a) and is_number(b)):
        return False
    return a.name != b.name or len(a.args) != len(b.args) or any(map(conflict, a.args, b.args))


def depth(type_: Type) -> int:
    return 1 + max(map(depth, type_.args), default=0)


def fill(pattern: Type, type_: Type) -> Type:
    """`pattern`, with its holes taken from `type_`."""
    if pattern in (UNKNOWN, SOME_KEY) or pattern.name in SHAPES:
        return type_
    if pattern.name == type_.name and len(pattern.args) == len(type_.args):
        args = tuple(map(fill, pattern.args, type_.args))
        if pattern.name == "priority_queue":  # its container and its comparison hold the same items
            args = (args[0], *(fill(arg, Type(arg.name, args[:1])) for arg in pattern.args[1:]))
        return Type(pattern.name, args)
    return pattern


@dataclass(frozen=True)
class Lattice:
    integer: Type  # what an integer is when nobody wrote its type

    def widen(self, type_: Type) -> Type:
        """The type for a new variable that is given a value of `type_`."""
        if type_.name in ("*", "[]") and type_.args == (CHAR,):
            return STRING
        if type_.name == "priority_queue" and type_.args[2:] in ((Type("greater"),), (Type("less"),)):
            return Type(type_.name, (*type_.args[:2], Type(type_.args[2].name + "<>")))
        if type_.name == "[]":
            return Type("*", type_.args)
        return LONG_LONG if self.integer == LONG_LONG and is_whole(type_) else type_

    def join(self, a: Type, b: Type) -> Type:
        if a == b or UNKNOWN in (a, b):
            return b if a == UNKNOWN else a
        if SOME_KEY in (a, b):
            return b if a == SOME_KEY else a
        if is_number(a) and is_number(b):
            # In a program, any integer but `long long` comes from a written type that has to be matched.
            exact = [
                type_
                for type_ in (a, b)
                if is_whole(type_) and type_ != LONG_LONG and self.integer == LONG_LONG
            ]
            return exact[0] if exact else common(a, b)
        if a.name == b.name and len(a.args) == len(b.args):
            return Type(a.name, tuple(map(self.join, a.args, b.args)))
        if STRING in (a, b) and not any(type_.args and type_.name not in _KINDS[:3] for type_ in (a, b)):
            return STRING
        weak, strong = sorted((b, a), key=lambda t: _KINDS.index(t.name) if t.name in _KINDS else len(_KINDS))
        if weak.name == "?":
            return self._indexed(strong, *weak.args)
        if weak.name == "{}":
            return self._braced(strong, weak.args)
        if weak.name in _KINDS and weak.args and strong.args:
            return Type(strong.name, (self.join(strong.args[0], weak.args[0]), *strong.args[1:]))
        return a

    def _indexed(self, type_: Type, index: Type, item: Type) -> Type:
        if type_.name == "{}":
            if not type_.args:
                return shape(index, item)
            keyed = index in (STRING, CHAR) and all(each.name == "{}" for each in type_.args)
            return self._braced(Type("map", (index, item)) if keyed else Type("vector", (item,)), type_.args)
        if type_.name == "set" and index != UNKNOWN:
            type_ = Type("map", (*type_.args, UNKNOWN))
        if type_.name in MAPS:
            return type_ if index == UNKNOWN else self.join(type_, Type(type_.name, (index, item)))
        if type_.args and type_.name not in TUPLES:
            return Type(type_.name, (self.join(type_.args[0], item), *type_.args[1:]))
        return type_

    def _braced(self, type_: Type, items: tuple[Type, ...]) -> Type:
        if type_.name == "{}":
            type_, items = Type("vector", (UNKNOWN,)), (*type_.args, *items)
        if (
            type_.name == "set"
            and items
            and all(item.name == "{}" for item in items)
            and len(items[0].args) == 2
            and type_.args[0].name not in ("", *SHAPES, *TUPLES, "vector")
        ):
            type_ = Type("map", (*type_.args, UNKNOWN))  # searched by key, and filled with pairs
        if type_.name in TUPLES:
            return self.join(type_, Type(type_.name, items)) if len(items) == len(type_.args) else type_
        for item in items:
            if type_.name not in MAPS:
                type_ = self._indexed(type_, UNKNOWN, item)
            elif len(item.args) == 2:
                type_ = self._indexed(type_, *item.args)
        return type_

    def settle(self, type_: Type, sparse: bool, leaf: Type = UNKNOWN) -> Type:
        """Turns shapes into containers, and other holes into `leaf`. A `sparse` table has no known size."""
        args = tuple(self.settle(arg, sparse, leaf) for arg in type_.args)
        if type_.name == "?":
            keyed = type_.args[0] == STRING or (type_.args[0] != UNKNOWN and sparse)
            return Type("map", args) if keyed else Type("vector", args[1:])
        if type_.name == "{}":
            if len({"number" if is_number(arg) and arg != CHAR else arg.name for arg in args} - {""}) > 1:
                return Type("pair" if len(args) == 2 else "tuple", args)
            return self.settle(self._braced(Type("vector", (UNKNOWN,)), type_.args), sparse, leaf)
        return leaf if type_ in (UNKNOWN, SOME_KEY) else Type(type_.name, args)

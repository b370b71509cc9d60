"""The standard library: its names, their headers and their types. The tables are in library.toml."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import reduce
from importlib.resources import files

from c3po.cpp.types import INT, UNKNOWN, Type, argument, common, decayed, element, parse_type

_DATA = tomllib.loads(files("c3po.cpp").joinpath("library.toml").read_text(encoding="utf-8"))


def _typed(table: Mapping[str, str]) -> dict[str, Type]:
    return {name: parse_type(type_) for names, type_ in table.items() for name in names.split()}


def _merged(section: str) -> dict[str, Type]:
    return {name: type_ for table in _DATA[section].values() for name, type_ in _typed(table).items()}


def _headers() -> dict[str, str]:
    lists = [*_DATA["types"].items()]
    for section in ("values", "functions"):
        lists += [(header, " ".join(table)) for header, table in _DATA[section].items() if header]
    return {name: header for header, names in lists for name in names.split()}


def _members() -> dict[str, dict[str, Type]]:
    members: dict[str, dict[str, Type]] = {}
    for owners, table in _DATA["members"].items():
        for owner in owners.split():
            members.setdefault(owner, {}).update(_typed(table))
    return members


def _counts(section: str) -> dict[str, range]:
    bounds = {name: key.split() for key, names in _DATA[section].items() for name in names.split()}
    return {name: range(int(least), int(most) + 1) for name, (least, most) in bounds.items()}


HEADERS: Mapping[str, str] = _headers()  # "sort" -> "algorithm"; the compiler's builtins have none
TYPES = frozenset(name for names in _DATA["types"].values() for name in names.split())
VALUES: Mapping[str, Type] = _merged("values")
FUNCTIONS: Mapping[str, Type] = _merged("functions")  # patterns: `call_type` fills them in
MEMBERS: Mapping[str, Mapping[str, Type]] = _members()  # by type; patterns: `member_type` fills them in
MEMBER_NAMES = frozenset(name for members in MEMBERS.values() for name in members)
DATA_MEMBERS = frozenset({"first", "second", "npos"})  # all other members are called
ARGUMENT_COUNTS: Mapping[str, range] = _counts("arguments")
MEMBER_ARGUMENT_COUNTS: Mapping[str, range] = _counts("member_arguments")
PARAMETERS: Mapping[str, tuple[Type, ...]] = {
    name: tuple(map(parse_type, types.split(",")))
    for names, types in _DATA["parameters"].items()
    for name in names.split()
}
NAMES = frozenset({*TYPES, *VALUES, *FUNCTIONS})
# The names that take `std::`.
STD_NAMES = frozenset(
    {name for name in NAMES if not name.isupper() and not name.startswith("__")} - {*_DATA["global"].split()}
    | {*_DATA["qualified"].split()}
)


def member_type(owner: Type, name: str) -> Type | None:
    """The type of a standard type's member, or what calling it gives. None if it has no such member."""
    pattern = MEMBERS.get(owner.name, {}).get(name)
    return _filled(pattern, [owner], UNKNOWN) if pattern else None


def call_type(name: str, arguments: Sequence[Type], given: Type = UNKNOWN) -> Type:
    """What a standard function gives; `given` is its template argument."""
    return _filled(FUNCTIONS.get(name, UNKNOWN), arguments, given)


def takes_range(name: str) -> bool:
    """Whether a standard function works on iterators, as `sort` does and `max` does not."""
    is_algorithm = HEADERS.get(name) in ("algorithm", "numeric")
    return is_algorithm and name not in ("max", "min", "minmax", "clamp", "gcd", "lcm", "__gcd", "__lg")


def _filled(pattern: Type, arguments: Sequence[Type], given: Type) -> Type:
    if pattern.args == (Type("Args"),):
        return Type(pattern.name, tuple(arguments))
    if pattern.args:
        return Type(pattern.name, tuple(_filled(arg, arguments, given) for arg in pattern.args))
    first, second, third = (decayed(type_) for type_ in [*arguments, UNKNOWN, UNKNOWN, UNKNOWN][:3])
    if pattern.name == "Common":
        values = [element(first)] if first.name == "initializer_list" else arguments[:2]
        return given if given.name else reduce(common, values, UNKNOWN)
    stand_ins = {
        "Self": first,
        "Item": element(first),
        "First": argument(first),
        "Second": argument(first, 1),
        "Arg2": second,
        "Arg3": third,
        "Given": given,
        "Promoted": common(first, INT) if first.name else UNKNOWN,
    }
    return stand_ins.get(pattern.name, pattern)

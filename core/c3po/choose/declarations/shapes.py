"""Declarations whose shape the uses contradict: a number that is indexed, a vector that never gets a size."""

from tree_sitter import Node

from c3po.choose.declarations.forms import array_sizes, dimensions, is_loop_counter, sized, subscripted
from c3po.choose.declarations.holes import has_holes
from c3po.choose.declarations.model import Declaration, Program, Site, Use, Variable, call_around
from c3po.cpp.syntax import child, operator, parts, text
from c3po.cpp.types import CHAR, LONG_LONG, STRING, Type, is_integer, is_number, spell

_ROOM = ("1000005", "2005", "205", "45")  # for each of one, two, three or four dimensions
_Change = tuple[str, str]  # a type and a declarator


def mend_shapes(program: Program) -> None:
    changes: dict[tuple[Site, Node], dict[Node, _Change]] = {}
    sizes: set[Variable] = set()
    for variable in reversed(program.variables):  # so that a size is met after what needs it
        if len(variable.declarations) != 1 or variable.is_implicit:
            continue
        first = variable.declarations[0]
        site = first.site
        change = None
        if first.node.type == "declaration" and program.may_revise(site) and not is_loop_counter(first):
            change = (
                _constant(program, variable, first)
                if variable in sizes
                else _reshaped(program, variable, first)
            )
        if change:
            changes.setdefault((site, first.node), {})[first.part] = change
        if variable in sizes or (site.parent is None and array_sizes(first.part)):
            inside = range(first.part.start_byte, first.part.end_byte)
            sizes |= {each for start, each in site.variables.items() if start in inside}
    for (site, node), changed in changes.items():
        declarators = node.children_by_field_name("declarator")
        written = site.text(node).partition(text(child(node, "type")))[0] + text(child(node, "type"))
        pieces = (changed.get(part, (written, text(part))) for part in declarators)
        site.replace(node, " ".join(f"{type_} {declarator};" for type_, declarator in pieces))


def _constant(program: Program, variable: Variable, first: Declaration) -> _Change | None:
    """The size of a global array has to be a constant integer."""
    is_fixed = first.found.value and all(use.access == "read" for use in variable.uses[1:])
    if not is_fixed or first.site.parent or variable.written.args:
        return None
    if is_number(variable.written) and not is_integer(variable.written) and _is_size(variable):
        program.doubt(first.site, f"'{variable.name}' is the size of an array, so it is a whole number")
        return "const int", text(first.part)
    return None if variable.is_const else (f"const {text(child(first.node, 'type'))}", text(first.part))


def _is_size(variable: Variable) -> bool:
    return any(use.node in array_sizes(use.node.parent or use.node) for use in variable.uses)


def _reshaped(program: Program, variable: Variable, first: Declaration) -> _Change | None:
    layers, leaf = [], variable.written
    if variable.is_vector:
        leaf = first.found.type
    while leaf.name in ("[]", "vector") and leaf.args:
        layers.append(leaf.name)
        leaf = leaf.args[0]
    uses, name, value = variable.uses[1:], variable.name, first.found.value
    if not uses or variable.is_reference or variable.is_const:
        return None
    depths = [len(subscripted(use.node)) - 1 for use in uses]
    if (
        layers == ["[]"]
        and is_number(leaf)
        and leaf != CHAR
        and not max(depths)
        and any(map(_is_scalar, uses))
    ):
        program.doubt(first.site, f"'{name}' is used as one number, so it is no array")
        return spell(leaf), name
    wanted = _wanted(leaf, layers, uses) if is_number(leaf) else leaf
    type_ = wanted
    for layer in reversed(layers):
        type_ = Type(layer, (type_,)) if layer == "vector" else type_
    declarator = name + "".join(f"[{text(size)}]" for size in array_sizes(first.part))
    reason = f"'{name}' is used as {spell(type_)}" if wanted != leaf else ""
    count = min(*depths, dimensions(type_) or 0, len(_ROOM))
    is_unsized = type_.name == "vector" and "[]" not in layers and (not layers or not value) and count
    if layers == ["[]"] and declarator == name and not value:
        type_, is_unsized, count = Type("vector", (type_,)), True, 1
    if is_unsized and not has_holes(type_):
        count = min(count, spell(type_).split("<")[:count].count("vector"))
        room = [_ROOM[count - 1]] * count
        declarator += sized(room, type_)
        reason = f"'{name}' is indexed but has no size, so it gets room for {' by '.join(room)} items"
    elif value and layers[:1] == ["vector"] and parts(value):
        declarator += f"({text(parts(value)[0])})"
    if not reason:
        return None
    program.doubt(first.site, reason)
    return spell(type_), declarator


def _is_scalar(use: Use) -> bool:
    is_pointer = call_around(use.node) or operator(use.node.parent) in ("+", "-")
    return use.access in ("set", "update") and not is_pointer


def _wanted(number: Type, layers: list[str], uses: list[Use]) -> Type:
    """What the uses take a number to be, which lies under these layers of arrays and vectors."""
    extra, members, is_plain = 0, set(), False
    for use in uses:
        path = subscripted(use.node)
        extra = max(extra, len(path) - 1 - len(layers))
        if len(path) - 1 == len(layers):
            member = text(child(path[-1].parent, "field"))
            members.add(member)
            is_plain |= not member
    members.discard("")
    if number == CHAR and extra < 2 and (extra or members & {"size", "length", "substr"}):
        return STRING
    if is_plain and layers[-1:] != ["vector"]:
        return number  # so it is the other uses that are wrong
    if members & {"first", "second"}:
        return Type("pair", (number, number))
    is_list = not layers or layers[-1] == "vector" or "push_back" in members
    for _ in range(max(extra, "push_back" in members)):
        number = Type("vector", (number,)) if is_list else Type("map", (LONG_LONG, number))
    return number

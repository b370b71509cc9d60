"""Vectors of size n that the writer indexes from 1 to n."""

from collections.abc import Iterator

from tree_sitter import Node

from c3po.choose.declarations.forms import loop_of
from c3po.choose.declarations.linking import parameter_for
from c3po.choose.declarations.model import Program, Site, Variable, arguments, called, index_of
from c3po.cpp.syntax import child, operator, parts, text
from c3po.program import Message


def grow_one_based(program: Program) -> list[Message]:
    if program.convention in ("spoc", "python", "ap"):
        return []
    notes = []
    for variable in program.variables:
        for site, size, level in _sizes(variable):
            limits = set(_limits(program, variable, level, {variable}))
            if text(size) in limits and not site.is_verbatim:
                grown = str(int(text(size)) + 1) if text(size).isdecimal() else f"{site.text(size)} + 1"
                site.replace(size, grown)
                note = (
                    f"'{variable.name}' is indexed from 1 to {text(size)}, so it has room for {grown} items"
                )
                notes.append(Message(site.number, note, "note"))
    return notes


def _sizes(variable: Variable) -> Iterator[tuple[Site, Node, int]]:
    """The sizes with which a vector is built, each with its dimension."""
    for use in variable.uses if variable.type.name == "vector" else ():
        parent = use.node.parent
        value = child(parent, "right") or child(parent, "value") or child(parent, "parameters")
        level = 0
        while use.access == "set" and value and (value.type.endswith("_list") or called(value) == "vector"):
            given = arguments(value) or parts(value)
            if not given or value.type == "initializer_list":
                break
            yield use.site, given[0], level
            value, level = given[1] if len(given) > 1 else None, level + 1


def _limits(program: Program, variable: Variable, level: int, seen: set[Variable]) -> Iterator[str]:
    """The last values of the loops from 1 that index a variable, here or in a function that it goes to."""
    for use in variable.uses:
        node: Node | None = use.node
        for _ in range(level + 1):
            node = (
                node.parent if node and node.parent and node.parent.type == "subscript_expression" else None
            )
        counter = use.site.variable(index_of(node)) if node else None
        for loop in (loop_of(each.node) for each in counter.uses if each.access == "set") if counter else ():
            condition = child(loop, "condition")
            starts_at_one = text(child(loop, "initializer")).rstrip(";").endswith("= 1")
            if (
                starts_at_one
                and operator(condition) == "<="
                and text(child(condition, "left")) == (counter and counter.name)
            ):
                yield text(child(condition, "right"))
        parameter = parameter_for(program, use)
        if parameter and parameter not in seen:
            seen.add(parameter)
            yield from _limits(program, parameter, level, seen)

"""`sort a` on a C array means the part of it that was filled."""

from tree_sitter import Node

from c3po.choose.declarations.access import is_input
from c3po.choose.declarations.forms import array_sizes, subscripted
from c3po.choose.declarations.model import Program, Site, Use, Variable, arguments, called, index_of
from c3po.cpp import library
from c3po.cpp.syntax import child, lex, operator, parts, text
from c3po.cpp.types import CHAR, element
from c3po.program import walk


def mend_ranges(program: Program) -> None:
    for site in walk(program.roots):
        for call in site.nodes() if not site.is_settled else ():
            given = arguments(call)
            if library.takes_range(called(call)) and len(given) > 1 and (array := _whole(site, *given[:2])):
                _mend(program, site, call, array)


def _whole(site: Site, first: Node, last: Node) -> Variable | None:
    """The array of a range whose end the line does not give."""
    if (called(first), called(last)) == ("begin", "end") and arguments(first):
        array = site.variable(arguments(first)[0])
    else:
        end = child(last, "right")
        is_invented = end and end.type == "number_literal" and text(end) not in lex(site.wording)
        array = site.variable(first) if is_invented and text(child(last, "left")) == text(first) else None
    return array if array and array.written.name == "[]" and element(array.written) != CHAR else None


def _mend(program: Program, site: Site, call: Node, array: Variable) -> None:
    declaration = array.declarations[0]
    sizes = array_sizes(declaration.part)
    whole = ("0", text(sizes[0])) if sizes else None
    fills = [
        use
        for use in array.uses
        if use.access == "touch" and use.function is site.function and use.site.number < site.number
    ]
    fills.sort(key=lambda use: not is_input(use.site, subscripted(use.node)[-1]))
    is_reset = called(call) in ("fill", "iota")
    start, end = next(filter(None, map(_extent, () if is_reset else fills)), whole) or ("", "")
    first, last = arguments(call)[:2]
    # `begin` does not apply to an array whose size is a variable.
    size = declaration.site.variable(sizes[0]) if sizes else None
    is_fixed = end.isdecimal() or (size is not None and size.is_const)
    if not end or ((start, end) == whole and is_fixed and called(first)):
        return
    site.replace(first, f"{array.name}{f' + {start}' * (start != '0')}, {array.name} + {end}", last)
    if (start, end) != whole:
        program.doubt(site, f"'{array.name}' is taken from {start} up to {end}, as far as it was filled")


def _extent(use: Use) -> tuple[str, str] | None:
    """The first position that a line fills, and the one after its last."""
    path = subscripted(use.node)
    index = index_of(path[1]) if len(path) > 1 else None
    if index and operator(index) == "++":
        count = text(child(index, "argument"))
        return ("1", f"{count} + 1") if text(index).startswith("++") else ("0", count)
    counter = use.site.variable(index)
    if counter is None:
        return None
    settings = [each for each in counter.uses if each.access == "set" and each.site.number <= use.site.number]
    start = text(parts(settings[-1].node.parent)[-1]) if settings else "0"
    for around in use.site.outward():
        for loop in around.nodes():
            condition = (
                child(loop, "condition") if loop.type in ("for_statement", "while_statement") else None
            )
            condition = child(condition, "value") or condition
            if operator(condition) in ("<", "<=") and around.variable(child(condition, "left")) is counter:
                end = text(child(condition, "right"))
                end = f"({end})" if {"<<", ">>", "?"} & set(lex(end)) else end
                return (start, end + " + 1" * (operator(condition) == "<=")) if start.isdecimal() else None
    is_count = any(each.access == "update" and each.site.parent is use.site.parent for each in counter.uses)
    return ("0", counter.name) if is_count else None

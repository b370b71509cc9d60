"""What C++ leaves to chance: numbers that start unset, and arrays too large for the stack."""

from math import prod

from tree_sitter import Node

from c3po.choose.declarations.access import is_input
from c3po.choose.declarations.forms import array_sizes, inline_statement, loop_of
from c3po.choose.declarations.model import Declaration, Program, Site, Variable
from c3po.cpp.syntax import descendants, text
from c3po.cpp.types import is_number

_LARGE = 200_000  # items; a few such arrays fill a stack of 8 MB


def starts_unset(program: Program, declaration: Declaration, variable: Variable) -> bool:
    """Whether a local is declared without a value, and may be read before it gets one."""
    site = declaration.site
    if declaration.found.value or variable.kind != "local" or variable.is_global or site.is_verbatim:
        return False
    if len(variable.uses) < 2:
        return False
    first = variable.uses[1]
    if variable.type.name == "[]":
        item = variable.type
        while item.name == "[]":
            item = item.args[0]
        count = _items(declaration)
        # Only GCC gives a value to an array whose size is a variable, and SPoC assumes GCC.
        return is_number(item) and (count < _LARGE if count else program.convention == "spoc")
    if first.access != "set":
        return first.access != "touch"
    holder = inline_statement(first)
    is_certain = first.site.parent is site.parent and (holder is None or holder in first.site.fragment.nodes)
    return not (is_certain or loop_of(first.node) or is_input(first.site, first.node))


def is_too_large(program: Program, declaration: Declaration) -> bool:
    """Whether an array is best made static, which changes nothing else in the outermost block of `main`."""
    site = declaration.site
    is_outermost = site.parent is (program.main.site if program.main else None)
    if not is_outermost or site.is_verbatim or declaration.node not in site.fragment.nodes:
        return False
    return _items(declaration) >= _LARGE


def _items(declaration: Declaration) -> float:
    """Roughly how many items an array has; 0 if that is not a constant."""
    return prod(_value(declaration.site, size) for size in array_sizes(declaration.part))


def _value(site: Site, node: Node) -> float:
    values = []
    for part in descendants(node):
        if variable := site.variable(part):
            first = variable.declarations[0] if variable.is_const else None
            is_earlier = first and (first.site is not site or first.part.end_byte <= node.start_byte)
            values.append(
                _value(first.site, first.found.value) if first and first.found.value and is_earlier else 0
            )
        elif part.type == "number_literal":
            values.append(_number(text(part)))
    if not all(values) or not values:
        return 0
    if "<<" in text(node):
        return 2.0 ** min(max(values), 64)
    return prod(values) if "*" in text(node) else max(values)


def _number(literal: str) -> float:
    try:
        return abs(float(literal.rstrip("uUlL").replace("'", ""))) or 1
    except ValueError:
        return _LARGE  # in hexadecimal

"""Tell which candidates differ only in spelling, so that a search spends no compiler run on them."""

import re
from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache

from tree_sitter import Node

from c3po.cpp.syntax import TOKEN, child, lex, parse_line, parts, text

_ITEM = re.compile(r"\bfor \([\w ]+&? (\w+) : ")
_PRINTED_ITEM = re.compile(r"\bfor \((?:const )?auto& (\w+ : \w+\) cout(?: << [\w.]+| << \"[^\"]*\")+;)$")
_MIRRORED = {">": "<", ">=": "<="}
_INTEGER_WORDS = {"int", "long", "short", "signed", "unsigned"}


@lru_cache(maxsize=4096)
def meaning(code: str) -> Hashable:
    """A value that is equal for two lines when they do the same in ways that are easy to see."""
    fragment = parse_line(_plain(code))
    with suppress(RecursionError):
        if fragment.ok:
            return tuple(map(_shape, fragment.nodes))
    return tuple(lex(code))


def _plain(code: str) -> str:
    """Without the choices that the model leaves to chance, such as the name of a loop's own variable."""
    code = code.replace("__gcd(", "gcd(")
    if parse_line(code).is_head:  # its body may use that name, or change the item
        return code
    code = _PRINTED_ITEM.sub(r"for (auto \1", code)
    names = {name: f"_{number}" for number, name in enumerate(_ITEM.findall(code))}
    return TOKEN.sub(lambda token: names.get(token[0], token[0]), code) if names else code


def _shape(node: Node) -> Hashable:
    inside = parts(node)
    operator = text(child(node, "operator"))
    if node.type in ("parenthesized_expression", "compound_statement") and len(inside) == 1:
        return _shape(inside[0])
    if node.type == "condition_clause" and len(inside) == 1:
        return _condition(inside[0])
    if node.type == "update_expression" and _is_discarded(node):
        return ("=", _shape(inside[0]), (operator[0], _shape(inside[0]), "1"))
    if node.type == "assignment_expression":
        target, value = _shape(inside[0]), _shape(inside[-1])
        return ("=", target, value if operator == "=" else (operator[:-1], target, value))
    if node.type == "unary_expression" and operator in ("!", "not"):
        return ("==", _shape(inside[0]), "0")
    if node.type == "binary_expression":
        return _binary(operator, inside[0], inside[-1])
    if node.type == "sized_type_specifier" and _INTEGER_WORDS.issuperset(words := lex(text(node))):
        return " ".join(sorted(word for word in words if word not in ("int", "signed"))) or "int"
    if not node.children or node.type.endswith("literal"):
        return text(node)
    return (node.type, *map(_shape, node.children))


def _binary(operator: str, left: Node, right: Node) -> Hashable:
    if operator in ("&&", "||"):
        return (operator, _condition(left), _condition(right))
    if operator in _MIRRORED:
        return (_MIRRORED[operator], _shape(right), _shape(left))
    return (operator, _shape(left), _shape(right))


def _condition(node: Node) -> Hashable:
    shape = _shape(node)
    if isinstance(shape, tuple) and shape[:1] + shape[2:] == ("!=", "0"):
        shape = shape[1]
    return shape


def _is_discarded(node: Node) -> bool:
    parent = node.parent
    return parent is not None and (parent.type == "expression_statement" or child(parent, "update") == node)

"""The type of an expression."""

from functools import reduce

from tree_sitter import Node

from c3po.cpp import library
from c3po.cpp.declarators import is_type_name, parameters, trailing_type
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import child, operator, parse_line, parts, text
from c3po.cpp.types import (
    BOOL,
    C_STRING,
    CHAR,
    DOUBLE,
    INT,
    LONG_LONG,
    POINTERS,
    SIZE,
    STRING,
    UNKNOWN,
    VOID,
    Type,
    argument,
    common,
    decayed,
    element,
    indexed,
    is_number,
    parse_type,
)

COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">=", "not_eq"})
CASTS = frozenset({"static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"})

_LOGICAL = frozenset({"&&", "||", "and", "or", "!", "not"})
_FIXED = {
    "char_literal": CHAR,
    "string_literal": C_STRING,
    "raw_string_literal": C_STRING,
    "concatenated_string": C_STRING,
    "true": BOOL,
    "false": BOOL,
    "sizeof_expression": SIZE,
    "delete_expression": VOID,
}
# The field whose type a node shares.
_SAME_AS = {"assignment_expression": "left", "update_expression": "argument", "comma_expression": "right"}


def type_of(expression: str | Node | None, scope: Scope) -> Type:
    """The type of an expression, or UNKNOWN. A braced list is an `initializer_list`."""
    if isinstance(expression, str):
        fragment = parse_line(f"return {expression};")
        expression = next(iter(parts(fragment.nodes[0])), None) if fragment.ok else None
    try:
        return _type(expression, scope)
    except RecursionError:
        return UNKNOWN


def _type(node: Node | None, scope: Scope) -> Type:
    if node is None:
        return UNKNOWN
    match node.type:
        case kind if kind in _FIXED:
            return _FIXED[kind]
        case kind if kind in _SAME_AS:
            return _type(child(node, _SAME_AS[kind]), scope)
        case "identifier" | "this":
            return scope.lookup(text(node)) or library.VALUES.get(text(node), UNKNOWN)
        case "qualified_identifier":
            return _qualified(node, scope)
        case "number_literal":
            return _number(text(node))
        case "parenthesized_expression":
            return _type(next(iter(parts(node)), None), scope)
        case "subscript_expression":
            return indexed(_type(child(node, "argument"), scope))
        case "field_expression":
            return _member(node, scope)
        case "call_expression":
            return _call(node, scope)
        case "binary_expression":
            left, right = _type(child(node, "left"), scope), _type(child(node, "right"), scope)
            return binary_type(left, operator(node), right)
        case "unary_expression" | "pointer_expression":
            return _unary(operator(node), _type(child(node, "argument"), scope))
        case "conditional_expression":
            return common(_type(child(node, "consequence"), scope), _type(child(node, "alternative"), scope))
        case "cast_expression" | "compound_literal_expression":
            return parse_type(text(child(node, "type")), scope)
        case "new_expression":
            return Type("*", (parse_type(text(child(node, "type")), scope),))
        case "initializer_list":
            items = [_type(part, scope) for part in parts(node)] or [UNKNOWN]
            shared = reduce(common, items)
            fits = all(common(shared, item) == shared for item in items)
            return Type("initializer_list", (shared if fits else UNKNOWN,))
        case "lambda_expression":
            return _lambda(node, scope)
        case "user_defined_literal":
            return STRING if text(node).endswith('"s') else UNKNOWN
    return UNKNOWN


def _number(literal: str) -> Type:
    digits = literal.lower().replace("'", "").lstrip("+-")
    base = {"0x": 16, "0b": 2}.get(digits[:2], 10)
    if "." in digits or ("p" if base == 16 else "e") in digits:
        return {"f": Type("float"), "l": Type("long double")}.get(digits[-1], DOUBLE)
    value = digits.rstrip("ul")
    suffix = digits[len(value) :]
    if suffix:
        return parse_type("unsigned " * ("u" in suffix) + "long " * suffix.count("l"))
    try:
        return INT if int(value, base) < 2**31 else LONG_LONG
    except ValueError:
        return UNKNOWN


def _unary(sign: str, operand: Type) -> Type:
    if sign in _LOGICAL:
        return BOOL
    if sign == "&":
        return Type("*", (operand,))
    if sign == "*":
        return element(operand)
    return common(operand, INT) if is_number(operand) else operand


def binary_type(left: Type, sign: str, right: Type) -> Type:
    """The type of `left sign right`. Arithmetic on an unknown operand is unknown."""
    if sign in COMPARISONS or sign in _LOGICAL:
        return BOOL
    if sign in ("<<", ">>"):
        return common(left, INT) if is_number(left) else left
    if is_number(left) and is_number(right):
        return common(common(left, right), INT)
    if sign == "+" and STRING in (left, right):
        return STRING
    left, right = decayed(left), decayed(right)
    if left.name in ("*", "iterator"):
        if sign == "-" and right.name == left.name:
            return Type("long")
        return left if is_number(right) else UNKNOWN
    if right.name in ("*", "iterator") and is_number(left):
        return right
    return left if left == right and left.name in ("bitset", "complex") else UNKNOWN


def owner_type(node: Node, scope: Scope) -> Type:
    """The type in which the member of `a.b` or `a->b` is sought."""
    owner = type_of(child(node, "argument"), scope)
    if operator(node) == "->":
        return argument(owner) if owner.name in POINTERS or owner.name == "[]" else UNKNOWN
    return owner


def _member(node: Node, scope: Scope) -> Type:
    owner, name = owner_type(node, scope), text(child(node, "field"))
    if scope.body(owner):
        return scope.members(owner).get(name, UNKNOWN)
    found = library.member_type(owner, name)
    if not owner.name and name in ("size", "length", "empty"):
        found = (
            library.member_type(STRING, name)
            if node.parent and node.parent.type == "call_expression"
            else None
        )
    if found is None:
        return UNKNOWN
    return found if name in library.DATA_MEMBERS else Type("function", (found,))


def _qualified(node: Node, scope: Scope) -> Type:
    path, _, name = text(node).rpartition("::")
    if path in ("", "std"):
        return library.VALUES.get(name) or (not path and scope.lookup(name)) or UNKNOWN
    owner = parse_type(path, scope)
    if owner.name == "numeric_limits":
        return Type("function", (argument(owner),))
    return SIZE if name == "npos" else scope.members(owner).get(name, UNKNOWN)


def _call(node: Node, scope: Scope) -> Type:
    function = child(node, "function")
    if function is None:
        return UNKNOWN
    spelled = text(function)
    if function.type in ("primitive_type", "sized_type_specifier") or spelled in ("unsigned", "long"):
        return parse_type(spelled)
    is_standard = spelled.startswith("std::")
    name, _, given = spelled.removeprefix("std::").partition("<")
    if not name.isidentifier() or (given and not given.endswith(">")):
        if function.type == "parenthesized_expression" and is_type_name(spelled[1:-1], scope):
            return parse_type(spelled[1:-1], scope)
        return _result(_type(function, scope))
    if name in CASTS:
        return parse_type(given[:-1], scope)
    if is_type_name(name, scope):
        return parse_type(spelled, scope)
    own = None if is_standard else scope.lookup(name)
    if own:
        return _result(own)
    arguments = [_type(part, scope) for part in parts(child(node, "arguments"))]
    if name == "get" and given[:-1].isdecimal() and arguments:
        return (
            element(arguments[0]) if arguments[0].name == "array" else argument(arguments[0], int(given[:-1]))
        )
    return library.call_type(name, arguments, parse_type(given[:-1], scope))


def _result(callee: Type) -> Type:
    return argument(callee) if callee.name in ("function", "type") else UNKNOWN


def _lambda(node: Node, scope: Scope) -> Type:
    declarator = child(node, "declarator")
    signature = parameters(child(declarator, "parameters"), scope)
    result = trailing_type(declarator, scope)
    if result is None:
        inner = scope.child()
        for parameter in signature:
            inner.declare(parameter.name, parameter.type)
        body = parts(child(node, "body"))
        is_simple = len(body) == 1 and body[0].type == "return_statement"
        result = _type(next(iter(parts(body[0])), None), inner) if is_simple else UNKNOWN
    return Type("function", (result, *(parameter.type for parameter in signature)))

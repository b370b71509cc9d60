"""Uses of a value that its type rules out. A type that is not known rules out nothing."""

from collections.abc import Iterator
from itertools import permutations

from tree_sitter import Node

from c3po.cpp import library
from c3po.cpp.calls import call_misuses
from c3po.cpp.conversions import (
    COMPOUNDS,
    cast_misuses,
    clash,
    conversion_misuses,
    described,
    family,
    is_plain,
)
from c3po.cpp.declarations import UNSEEN_BASE
from c3po.cpp.declarators import Declarator, declarators
from c3po.cpp.expressions import COMPARISONS, owner_type, type_of
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import child, operator, parts, text
from c3po.cpp.types import (
    ADAPTORS,
    POINTERS,
    SEQUENCES,
    SETS,
    STRINGS,
    VOID,
    Type,
    argument,
    decayed,
    element,
    is_integer,
    is_number,
    spell,
)
from c3po.cpp.wellformed import malformed

INPUT_STREAMS = frozenset({"istream", "ifstream", "istringstream"})
_OUTPUT_STREAMS = frozenset({"ostream", "ofstream", "ostringstream"})
_TEMPLATES = COMPOUNDS | {"function", "bitset", "optional", "unique_ptr", "shared_ptr"}
_INDEXED = STRINGS | {"vector", "deque", "array", "[]", "*", "bitset"}
_ORDERINGS = frozenset({"<", "<=", ">", ">="})
_ARITHMETIC = frozenset({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"})
_LITERALS = frozenset({"number_literal", "string_literal", "char_literal", "true", "false"})
_EFFECTS = frozenset({"<<", ">>", "&&", "||", "and", "or"})


def member_misuses(node: Node, scope: Scope) -> Iterator[str]:
    """What is wrong with `a.b` or `a->b`."""
    subject, name = child(node, "argument"), text(child(node, "field"))
    holder, owner = type_of(subject, scope), owner_type(node, scope)
    is_called = node.parent is not None and child(node.parent, "function") == node
    members = scope.members(owner)
    if operator(node) == "->" and (is_plain(holder) or scope.body(holder)):
        if "operator->" not in scope.members(holder):
            yield f"'{text(subject)}' is not a pointer, so it takes '.'"
    elif owner.name in POINTERS and name not in library.MEMBERS.get(owner.name, {"base"}):
        yield f"'{text(subject)}' is {described(owner)}, so it takes '->'"
    elif not name.isidentifier() or owner.name in POINTERS:
        return
    elif scope.body(owner):
        if members and name not in members and UNSEEN_BASE not in members:
            yield f"{spell(owner)} has no member '{name}'"
    elif is_number(owner) or owner.name == "[]" or owner.name in library.MEMBERS:
        if library.member_type(owner, name) is None:
            yield f"{described(owner)} has no member '{name}'"
        elif is_called == (name in library.DATA_MEMBERS):
            yield f"'{name}' is not a function" if is_called else f"'{name}' needs its parentheses"


def type_misuses(node: Node, scope: Scope) -> Iterator[str]:
    """What will not compile, or is surely a mistake, in this node itself."""
    match node.type:
        case "binary_expression":
            yield from _binary(node, scope)
        case "assignment_expression":
            yield from _assignment(node, scope)
        case "update_expression":
            target = child(node, "argument")
            yield from _changed(target, scope)
            if is_plain(type_ := type_of(target, scope)) and not is_number(type_):
                yield f"'{operator(node)}' does not apply to {described(type_)}"
        case "subscript_expression":
            yield from _subscript(node, scope)
        case "call_expression":
            yield from call_misuses(node, scope)
        case "declaration" | "field_declaration" | "function_definition" | "parameter_declaration":
            for found in declarators(node, scope):
                yield from _declared(found, child(node, "type"), scope)
        case "return_statement":
            yield from _return(next(iter(parts(node)), None), scope)
        case "for_range_loop":
            over = type_of(child(node, "right"), scope)
            if is_number(over) or over.name in ADAPTORS or over.name in ("pair", "tuple", "bitset"):
                yield f"a loop cannot go over {described(over)}"
        case "condition_clause" if node.parent and node.parent.type != "switch_statement":
            yield from _condition(child(node, "value"), scope)
        case "conditional_expression":
            yield from _condition(child(node, "condition"), scope)
            first, second = (type_of(child(node, field), scope) for field in ("consequence", "alternative"))
            if clash(first, second) or any(
                a.name == "ostream" and family(b) for a, b in permutations((first, second))
            ):
                yield f"one choice is {described(first)} and the other {described(second)}"
        case "cast_expression":
            yield from cast_misuses(child(node, "value"), type_of(node, scope), scope)
        case "pointer_expression" | "unary_expression":
            type_ = type_of(child(node, "argument"), scope)
            if is_plain(type_) and operator(node) != "&" and (operator(node) == "*" or not is_number(type_)):
                yield f"'{operator(node)}' does not apply to {described(type_)}"
        case "expression_statement":
            yield from (f"'{text(value)}' does nothing" for value in parts(node) if _is_idle(value))
    yield from malformed(node)


def _is_idle(value: Node) -> bool:
    if value.type == "binary_expression":
        return operator(value) not in _EFFECTS
    is_macro = text(value).isupper()  # which may stand for a statement
    return value.type in (*_LITERALS, "unary_expression") or (value.type == "identifier" and not is_macro)


def _condition(value: Node | None, scope: Scope) -> Iterator[str]:
    type_ = type_of(value, scope)
    if value and value.type == "assignment_expression" and operator(value) == "=":
        yield "this condition assigns; '==' compares"
    elif (is_plain(type_) and not is_number(type_)) or (type_.name == "ostream" and operator(value) == "<<"):
        yield f"{described(type_)} is not a condition"


def _binary(node: Node, scope: Scope) -> Iterator[str]:
    sign, first, second = operator(node), child(node, "left"), child(node, "right")
    left, right = type_of(first, scope), type_of(second, scope)
    if scope.lookup(f"operator{sign}") or not first or not second:
        return
    if left.name in INPUT_STREAMS or left.name in _OUTPUT_STREAMS:
        yield from _stream(left, sign, second, scope)
    elif any(operator(first) in chain and sign in chain for chain in (_ORDERINGS, {"=="})):
        yield "comparisons do not chain in C++"
    elif sign in COMPARISONS:
        is_null = "0" in (text(first), text(second)) and "*" in (decayed(left).name, decayed(right).name)
        if clash(left, right) and not is_null:
            yield f"{described(left)} cannot be compared with {described(right)}"
    elif sign in _ARITHMETIC and (family(left) or sign not in ("<<", ">>")):  # or it may be a stream
        yield from _arithmetic(left, sign, right)
        if sign == "<<" and is_number(left) and text(second) == "endl":
            yield f"{described(left)} is not a stream"


def _arithmetic(left: Type, sign: str, right: Type) -> Iterator[str]:
    for one, other in ((left, right), (right, left)):
        if is_number(one):
            wrong = sign not in "+-*/" and not is_integer(one)
        elif one.name in ("*", "[]", "iterator"):
            is_place = other.name in ("*", "[]", "iterator")
            wrong = sign not in "+-" or (is_place if sign == "+" else one is right and is_number(left))
        elif one.name in STRINGS:
            wrong = sign != "+" or (is_number(other) and other.name != "char")
        else:
            wrong = is_plain(one)
        if wrong:
            yield f"'{sign}' does not apply to {described(one)}" + (
                f" and {described(other)}" if other.name else ""
            )
            return


def _stream(stream: Type, sign: str, value: Node, scope: Scope) -> Iterator[str]:
    type_ = type_of(value, scope)
    is_input = stream.name in INPUT_STREAMS
    if sign not in ("<<", ">>"):
        return
    if is_input != (sign == ">>"):
        yield f"'{sign}' does not apply to {described(stream)}"
    elif type_.name in COMPOUNDS or type_ == VOID or (type_.name == "[]" and not _is_text(type_)):
        yield f"a whole {described(type_).split(maxsplit=1)[1]} cannot be {'read' if is_input else 'printed'}"
    elif is_input and text(value) in ("endl", "cin"):
        yield f"'{text(value)}' cannot be read into"
    elif is_input:
        yield from _changed(value, scope)


def _is_text(array: Type) -> bool:
    return element(array).name in ("", "char", "unsigned char", "signed char")


def _changed(target: Node | None, scope: Scope) -> Iterator[str]:
    is_computed = target is not None and (
        target.type == "binary_expression"
        or (target.type == "update_expression" and target.children[0].is_named)
        or (
            target.type == "call_expression"
            and is_number(library.FUNCTIONS.get(text(child(target, "function")), VOID))
        )
    )
    if target and (target.type in _LITERALS or is_computed and is_number(type_of(target, scope))):
        yield f"{text(target)} is not a variable"
    while target and target.type in ("subscript_expression", "field_expression"):
        target = child(target, "argument")
        if type_of(target, scope).name in ("", *POINTERS):
            return
    if target and target.type == "identifier" and scope.is_const(text(target)):
        yield f"'{text(target)}' is a constant"


def _assignment(node: Node, scope: Scope) -> Iterator[str]:
    sign, target, value = operator(node), child(node, "left"), child(node, "right")
    left, right = type_of(target, scope), type_of(value, scope)
    yield from _changed(target, scope)
    if node.parent and node.parent.type == "binary_expression":
        yield "the left side of this assignment is not a variable"
    elif left.name == "string" and is_integer(right) and sign in ("=", "+="):
        # Either takes a character, and arithmetic on characters gives an int.
        if value and value.type == "number_literal":
            yield f"'{text(value)}' is {described(right)}, not a string"
    elif (
        sign == "="
        and left.name == "[]"
        and (value and value.type == "string_literal" or right.name not in ("", "*", "[]"))
    ):
        yield "an array cannot be assigned"
    elif sign == "=":
        yield from conversion_misuses(value, left, scope)
    elif not scope.lookup(f"operator{sign}") and sign[:-1] in _ARITHMETIC:
        yield from _arithmetic(left, sign[:-1], right)
        if is_number(left):
            yield from conversion_misuses(value, left, scope)


def _subscript(node: Node, scope: Scope) -> Iterator[str]:
    subject, index = type_of(child(node, "argument"), scope), next(iter(parts(child(node, "indices"))), None)
    position = type_of(index, scope)
    if subject.name in ("map", "unordered_map"):
        yield from conversion_misuses(index, argument(subject), scope)
    elif subject.name in _INDEXED:
        # A container's `[]` converts a floating-point position; that of an array does not.
        is_valid = is_integer if subject.name in ("[]", "*") else is_number
        if family(position) and not is_valid(position):
            yield f"{described(position)} is not a position"
    elif is_plain(subject) or subject.name == "function":
        yield f"'{text(child(node, 'argument'))}' is {described(subject)}, which cannot be indexed"


def _declared(found: Declarator, specifier: Node | None, scope: Scope) -> Iterator[str]:
    name, value = text(specifier), found.value
    named = scope.lookup(name)
    is_list = value is not None and value.type.endswith("_list")
    if named and named.name not in ("type", "") and not scope.body(Type(name)):
        yield f"'{name}' is not a type"
    elif not named and name in _TEMPLATES:
        if not is_list or len(parts(value)) < 2:
            yield f"'{name}' needs the type of what it holds"
    elif value and not is_list:
        yield from conversion_misuses(value, found.type, scope) if found.type.name != "[]" else ()
    elif value and is_number(found.type) and len(parts(value)) > 1:
        yield f"{described(found.type)} takes one value"
    elif value and value.type == "argument_list" and found.type.name == "vector" and len(parts(value)) == 2:
        size, filling = parts(value)
        if is_number(type_of(size, scope)):
            yield from conversion_misuses(filling, element(found.type), scope)
    elif value and value.type == "initializer_list" and found.type.name in SETS | SEQUENCES | {"[]"}:
        for item in parts(value) if family(element(found.type)) and not _is_text(found.type) else ():
            yield from conversion_misuses(item, element(found.type), scope)


def _return(value: Node | None, scope: Scope) -> Iterator[str]:
    if scope.returns is None or not scope.returns.name:
        return
    if value is None:
        if scope.returns != VOID:
            yield f"this function must return {described(scope.returns)}"
    elif scope.returns != VOID:
        yield from conversion_misuses(value, scope.returns, scope)
    elif value.type not in ("call_expression", "comma_expression") or type_of(value, scope).name not in (
        "",
        "void",
    ):
        yield "a void function returns no value"

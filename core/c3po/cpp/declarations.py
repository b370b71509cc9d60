"""What code declares, and which scopes it opens."""

from collections.abc import Iterable
from contextlib import suppress

from tree_sitter import Node

from c3po.cpp.declarators import RECORDS, Declarator, declarators, is_type_name, parameters, trailing_type
from c3po.cpp.expressions import type_of
from c3po.cpp.scope import Parameter, Scope
from c3po.cpp.syntax import child, lex, parse_line, parts, text
from c3po.cpp.types import INT, UNKNOWN, Type, argument, decayed, element, is_known, is_number, parse_type

DECLARATIONS = frozenset({"declaration", "field_declaration", "function_definition"})
# A member of this name marks a record that may have more members than we know of.
UNSEEN_BASE = "..."

# Nodes whose children declare into the scope around them.
_TRANSPARENT = frozenset(
    {"condition_clause", "init_statement", "case_statement", "labeled_statement", "linkage_specification"}
    | {"declaration_list", "preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif"}
)
# Nodes whose head and body are one scope, so that the body cannot declare the head's names again.
_SHARE_BODY = frozenset(
    {"function_definition", "lambda_expression", "for_statement", "for_range_loop", "catch_clause"}
)
_OPEN_SCOPE = frozenset(
    {"if_statement", "else_clause", "while_statement", "switch_statement", "do_statement"}
)


def declare(code: str, scope: Scope) -> Scope:
    """Add what a line declares to `scope`, and return the scope for its body."""
    fragment = parse_line(code)
    with suppress(RecursionError):
        if fragment.is_head:
            inner = descend(fragment.nodes, fragment.end + 1, scope)
            return scope.child() if inner is scope else inner
        for node in fragment.nodes if fragment.ok or code.rstrip().endswith(";") else ():
            bind(node, scope)
    return scope.child()


def descend(nodes: Iterable[Node], offset: int, scope: Scope) -> Scope:
    """Declare what precedes the byte `offset` among `nodes`, and return the scope at that byte."""
    for node in nodes:
        if node.start_byte >= offset:
            break
        is_around = offset < node.end_byte
        if not is_around or node.type not in _TRANSPARENT and node.type != "namespace_definition":
            bind(node, scope)
        if is_around:
            return descend(node.named_children, offset, enter(node, scope))
    return scope


def bind(node: Node, scope: Scope) -> None:
    """Declare the names that `node` leaves behind for the statements after it."""
    match node.type:
        case kind if kind in _TRANSPARENT:
            for part in node.named_children:
                bind(part, scope)
        case kind if kind in DECLARATIONS or kind == "type_definition":
            _bind_declaration(node, scope)
        case "enum_specifier":
            _bind_enum(node, scope)
        case kind if kind in RECORDS or kind == "namespace_definition":
            # `class Foo;` must not hide a definition that is visible already.
            if (body := child(node, "body")) or not scope.body(Type(text(child(node, "name")))):
                inner = enter(node, scope)
                for part in parts(body):
                    bind(part, inner)
        case "template_declaration":
            with scope.with_holes(_template_names(node)):
                for part in parts(node)[1:]:
                    bind(part, scope)
        case "alias_declaration":
            scope.declare_alias(text(child(node, "name")), parse_type(text(child(node, "type")), scope))
        case "using_declaration":
            _bind_using(lex(text(node))[1:-1], scope)
        case "preproc_def":
            _bind_macro(text(child(node, "name")), text(child(node, "value")).strip(), scope)
        case "preproc_function_def":
            names = [word for word in lex(text(child(node, "parameters"))) if word not in "(,)"]
            signature = tuple(Parameter(name, UNKNOWN, is_optional=name == "...") for name in names)
            scope.declare_function(text(child(node, "name")), UNKNOWN, signature)


def enter(node: Node, scope: Scope) -> Scope:
    """The scope for the children of `node`, holding its parameters or its range variable."""
    kind = node.type
    if kind in RECORDS or kind == "namespace_definition":
        return _enter_record(node, scope)
    if kind == "compound_statement":
        return scope if node.parent and node.parent.type in _SHARE_BODY else scope.child()
    is_template = kind == "template_declaration" and parts(node)[-1].type not in RECORDS
    if kind not in _SHARE_BODY and kind not in _OPEN_SCOPE and not is_template:
        return scope
    inner = scope.child()
    signature: Iterable[Parameter] = ()
    if kind == "function_definition":
        for function in declarators(node, scope):
            inner = _enter_owner(function, scope).child()
            # Read again: the parameters of `Foo::bar` may use the aliases of Foo.
            function = declarators(node, inner)[0]
            signature, inner.returns = function.parameters or (), argument(function.type)
    elif kind == "lambda_expression":
        signature = parameters(child(child(node, "declarator"), "parameters"), scope)
        inner.returns = trailing_type(child(node, "declarator"), scope) or UNKNOWN
        for capture in parts(child(node, "captures")):
            if name := child(capture, "left"):
                inner.declare(text(name), type_of(child(capture, "right"), scope))
    elif kind == "catch_clause":
        signature = parameters(child(node, "parameters"), scope)
    elif kind == "for_range_loop":
        for variable in declarators(node, scope):
            _bind_variable(variable, element(type_of(child(node, "right"), scope)), inner)
    elif kind == "template_declaration":
        for hole in _template_names(node):
            inner.declare_alias(hole, UNKNOWN)
        signature = parameters(child(node, "parameters"), inner)
    for parameter in signature:
        if parameter.name.isidentifier():
            inner.declare(parameter.name, parameter.type, const=parameter.is_const)
    return inner


def _enter_record(node: Node, scope: Scope) -> Scope:
    name = text(child(node, "name"))
    if not name or node.type == "enum_specifier":
        return scope if node.type == "namespace_definition" else scope.child()
    for step in name.partition("<")[0].split("::"):
        earlier = scope.body(Type(step.strip()))
        scope = scope.declare_record(step.strip())
        if earlier and earlier is not scope and node.type == "namespace_definition":
            scope.use(earlier)
    if node.parent and node.parent.type == "template_declaration":
        for hole in _template_names(node.parent):
            scope.declare_alias(hole, UNKNOWN)
    for clause in parts(node):
        for base in parts(clause) if clause.type == "base_class_clause" else ():
            if body := scope.body(parse_type(text(base), scope)):
                scope.use(body)
            elif base.type != "access_specifier":
                scope.declare(UNSEEN_BASE, UNKNOWN)
    return scope


def _enter_owner(function: Declarator, scope: Scope) -> Scope:
    """The scope around a function: with its class's members and `this`, if it is a method."""
    steps = [step.partition("<")[0].strip() for step in text(function.name).split("::")[:-1]]
    around = scope.child()
    for step in steps:
        if body := scope.body(Type(step)):
            around.use(body)
    if owner := steps[-1] if steps else scope.record:
        around.declare("this", Type("*", (Type(owner),)))
    return around


def _bind_declaration(node: Node, scope: Scope) -> None:
    specifier = child(node, "type")
    if specifier is None:  # a constructor, a destructor or a conversion
        return
    if specifier.type in RECORDS and child(specifier, "body"):
        bind(specifier, scope)
    for found in declarators(node, scope):
        name = text(found.name)
        if node.type == "type_definition":
            if specifier.type in RECORDS and not found.type.name:  # typedef struct { ... } Point;
                body = scope.declare_record(name)
                for part in parts(child(specifier, "body")):
                    bind(part, body)
            else:
                scope.declare_alias(name, found.type)
        elif found.parameters is None:
            value = found.value or child(node, "value") or child(node, "default_value")
            _bind_variable(found, UNKNOWN if is_known(found.type) else _initial_type(value, scope), scope)
        elif name.isidentifier() or name.startswith("operator"):
            scope.declare_function(name.replace(" ", ""), argument(found.type), found.parameters)


def _initial_type(value: Node | None, scope: Scope) -> Type:
    if value and value.type == "argument_list":
        value = parts(value)[0] if len(parts(value)) == 1 else None
    return type_of(value, scope)


def _bind_variable(found: Declarator, initial: Type, scope: Scope) -> None:
    """Declare a variable, or each name of a structured binding. `initial` fills in an `auto`."""
    if found.name and found.name.type == "structured_binding_declarator":
        fields = [
            type_ for type_ in scope.members(initial).values() if type_.name not in ("function", "type")
        ]
        types = Type("tuple", tuple(fields) or initial.args)
        for index, name in enumerate(parts(found.name)):
            type_ = element(initial) if initial.name in ("array", "[]") else argument(types, index)
            scope.declare(text(name), type_, const=found.is_const)
    elif text(found.name).isidentifier():
        type_ = found.type
        if not type_.name:
            type_ = initial if found.is_reference else decayed(initial)
        elif type_ == Type("*", (UNKNOWN,)) and initial.name == "*":
            type_ = initial
        scope.declare(text(found.name), type_, const=found.is_const)


def _bind_enum(node: Node, scope: Scope) -> None:
    name = text(child(node, "name"))
    body = scope.declare_record(name) if name else scope
    is_scoped = any(part.type in ("class", "struct") for part in node.children)
    for enumerator in parts(child(node, "body")):
        for holder in [body] if is_scoped else [body, scope]:
            holder.declare(text(child(enumerator, "name")), Type(name) if name else INT, const=True)


def _bind_using(words: list[str], scope: Scope) -> None:
    if len(words) < 2:
        return
    if words[0] == "namespace":
        if body := scope.body(Type(words[-1])):
            scope.use(body)
    elif words[0] != "std":
        scope.declare(words[-1], scope.members(Type("".join(words[:-2]))).get(words[-1], UNKNOWN))


def _bind_macro(name: str, value: str, scope: Scope) -> None:
    words = lex(value.replace("std::", ""))
    if words and "(" not in words and (is_type_name(words[0], scope) or is_number(Type(words[0]))):
        scope.declare_alias(name, parse_type(value, scope))
    else:
        type_ = type_of(" ".join(words), scope)
        scope.declare(name, type_, const=is_number(type_) and not value.isidentifier())


def _template_names(node: Node) -> list[str]:
    """The type parameters of a template."""
    found = (part for part in parts(child(node, "parameters")) if "type_parameter" in part.type)
    return [text(parts(part)[0]) for part in found if parts(part)]

"""Questions about the form of a statement or a declaration."""

from tree_sitter import Node

from c3po.choose.declarations.model import Declaration, Site, Use
from c3po.cpp.declarations import bind, declare
from c3po.cpp.declarators import RECORDS
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import child, descendants, parse_line
from c3po.cpp.types import ADAPTORS, SETS, Type, indexed, is_number, spell
from c3po.program import Statement

TYPE_DEFINITIONS = RECORDS | {
    "type_definition",
    "alias_declaration",
    "using_declaration",
    "namespace_definition",
}


def defines_type(node: Node) -> bool:
    specifier = child(node, "type")
    has_body = specifier is not None and specifier.type in RECORDS and child(specifier, "body") is not None
    return has_body or node.type in TYPE_DEFINITIONS or node.type.startswith("preproc")


def declare_types(statements: list[Statement], scope: Scope) -> None:
    """Declare the records, aliases and macros of a program, wherever they stand."""
    for statement in statements:
        fragment = parse_line(statement.code)
        if scope.record or (fragment.is_head and fragment.kind in TYPE_DEFINITIONS):
            inner = declare(statement.code, scope)
            declare_types(statement.body if inner.record else [], inner)
            continue
        for node in filter(defines_type, fragment.nodes):
            bind(node, scope)
        declare_types(statement.body, scope)


def is_plain_assignment(use: Use) -> bool:
    """Whether a type in front of this mention would make a declaration of it."""
    assignment = use.node.parent
    if use.access != "set" or assignment is None or assignment.type != "assignment_expression":
        return False
    around = assignment.parent
    return around is not None and (
        around.type == "expression_statement" or child(around, "initializer") == assignment
    )


def inline_statement(use: Use) -> Node | None:
    """The statement that holds a mention, if it is in the body of a head on the same line."""
    node = use.node
    while node.parent and node not in use.site.fragment.nodes:
        if node.type.endswith(("_statement", "_loop")) or node.type == "declaration":
            return node
        node = node.parent
    return None


def parameter_list(function: Node) -> Node | None:
    return next((node for node in descendants(function) if node.type == "parameter_list"), None)


def array_sizes(declarator: Node) -> list[Node]:
    """The sizes of `a[n][m]`, outermost first."""
    sizes, node = [], child(declarator, "declarator") if declarator.type == "init_declarator" else declarator
    while node and node.type == "array_declarator":
        sizes += node.children_by_field_name("size")
        node = child(node, "declarator")
    return sizes[::-1]


def sized(sizes: list[str], vector: Type) -> str:
    """The `(n, vector<int>(m))` that gives a vector these sizes."""
    inner = f", {spell(vector.args[0])}{sized(sizes[1:], vector.args[0])}" if sizes[1:] else ""
    return f"({sizes[0]}{inner})" if sizes else ""


def subscripted(name: Node) -> list[Node]:
    """`a`, `a[i]` and `a[i][j]`, as far as they go."""
    path = [name]
    while (parent := path[-1].parent) and parent.type == "subscript_expression":
        path.append(parent)
    return path


def dimensions(type_: Type) -> int | None:
    """How many times a value can be indexed, if that is known."""
    if is_number(type_) or type_.name in (*SETS, *ADAPTORS, "pair"):
        return 0
    inner = dimensions(indexed(type_)) if indexed(type_).name else None
    return None if inner is None else inner + 1


def loop_of(node: Node) -> Node | None:
    """The `for` in whose head a node stands."""
    while node.parent and not node.type.endswith("_statement"):
        node = node.parent
    return node if node.type == "for_statement" else None


def is_loop_counter(declaration: Declaration) -> bool:
    return child(declaration.node.parent, "initializer") == declaration.node


def is_definition(site: Site) -> bool:
    """Whether a line can only stand at file scope, or is best there: a function, a type or a directive."""
    nodes = site.fragment.nodes
    return is_prototype(site) or any(defines_type(node) or is_function(node) for node in nodes)


def is_function(node: Node) -> bool:
    return node.type in ("function_definition", "template_declaration")


def is_prototype(site: Site) -> bool:
    if site.fragment.kind != "declaration" or any(
        each.kind != "parameter" for each in site.variables.values()
    ):
        return False
    return parameter_list(site.fragment.nodes[-1]) is not None


def is_loose(site: Site) -> bool:
    """Whether a top-level line has to be run, and so belongs in `main`."""
    if not site.fragment.nodes:
        return site.statement.status == "untranslated" or bool(site.body)
    return not is_definition(site) and any(node.type != "declaration" for node in site.fragment.nodes)

"""What a mention of a name does to its value."""

from tree_sitter import Node

from c3po.choose.declarations.model import Access, Site, arguments, call_around, called
from c3po.cpp.syntax import child, descendants, operator, parts, text

_READING = """size length empty count find rfind find_first_of find_last_of find_first_not_of
find_last_not_of substr compare c_str lower_bound upper_bound equal_range cbegin cend test
any all none to_string str"""
_READING_METHODS = frozenset(_READING.split())
ITERATOR_METHODS = frozenset({"begin", "end", "rbegin", "rend"})
ELEMENT_METHODS = frozenset({"at", "front", "back", "top"})
_CHANGING = """sort stable_sort partial_sort nth_element reverse fill fill_n iota generate replace
replace_if shuffle rotate unique remove remove_if partition stable_partition
next_permutation prev_permutation transform copy make_heap push_heap pop_heap partial_sum
inplace_merge iter_swap for_each"""
_CHANGING_ALGORITHMS = frozenset(_CHANGING.split())


def access_of(site: Site, name: Node) -> Access:
    node = whole_path(name)
    access = _access(site, node)
    if node != name and access != "read":
        return "touch"
    return access


def whole_path(node: Node) -> Node:
    """The `a[i].x` that starts with `a`."""
    while (parent := node.parent) is not None:
        if parent.type == "field_expression" and child(parent.parent, "function") == parent:
            if parent.parent is None or called(parent.parent) not in ELEMENT_METHODS:
                break
            parent = parent.parent
        elif parent.type not in ("subscript_expression", "field_expression", "parenthesized_expression"):
            break
        node = parent
    return node


def is_input(site: Site, node: Node) -> bool:
    """Whether `node` is read from a stream."""
    parent, call = node.parent, call_around(node)
    if call:
        return called(call) == "getline" and arguments(call)[1:2] == [node]
    if parent is None or operator(parent) != ">>" or child(parent, "right") != node or text(node) == "ws":
        return False
    stream = chain = parent
    while operator(stream) == ">>":
        stream = child(stream, "left") or node
    while chain.parent and operator(chain.parent) == ">>":
        chain = chain.parent
    if text(stream).endswith("cin") or (chain.parent and chain.parent.type == "expression_statement"):
        return True
    variable = site.variable(stream)
    if variable is None:
        return "stream" in (found.name if (found := site.scope.lookup(text(stream))) else "")
    return "stream" in variable.written.name or "stream" in text(variable.uses[0].node.parent)


def _access(site: Site, node: Node) -> Access:
    parent = node.parent
    if parent is None:
        return "read"
    if parent.type == "assignment_expression" and child(parent, "left") == node:
        reads = (part for top in parts(parent)[1:] for part in descendants(top) if part.type == "identifier")
        again = any(text(part) == text(node) and child(part.parent, "function") != part for part in reads)
        return "set" if operator(parent) == "=" and not again else "update"
    if parent.type == "update_expression":
        return "update"
    if is_input(site, node):
        return "set"
    if parent.type == "pointer_expression" and operator(parent) == "&":
        return "set" if "scanf" in called(call_around(parent)) else "touch"
    if parent.type == "field_expression" and parent.parent:
        return "touch" if _changes_receiver(parent.parent) else "read"
    if parent.type in ("for_range_loop", "init_declarator"):
        declarator, owner = child(parent, "declarator"), parent if child(parent, "type") else parent.parent
        is_alias = declarator is not None and declarator.type == "reference_declarator"
        return "touch" if is_alias and not text(owner).removeprefix("for (").startswith("const") else "read"
    accesses: dict[str, Access] = {"tie": "set", "swap": "update"}
    return accesses.get(called(call_around(node)), "read")


def _changes_receiver(call: Node) -> bool:
    if called(call) not in ITERATOR_METHODS:
        return called(call) not in _READING_METHODS
    while call.parent and call.parent.type == "binary_expression":
        call = call.parent
    return called(call_around(call)) in _CHANGING_ALGORITHMS

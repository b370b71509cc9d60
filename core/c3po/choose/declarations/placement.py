"""Where each variable is declared, and the text of its declaration."""

from tree_sitter import Node

from c3po.choose.declarations.forms import (
    array_sizes,
    inline_statement,
    is_loop_counter,
    is_loose,
    is_plain_assignment,
    sized,
)
from c3po.choose.declarations.holes import can_spell, has_holes
from c3po.choose.declarations.linking import is_static
from c3po.choose.declarations.model import Declaration, Program, Site, Variable, arguments
from c3po.choose.declarations.storage import is_too_large, starts_unset
from c3po.cpp.syntax import child, parts, text
from c3po.cpp.types import BOOL, CONTAINERS, LONG_LONG, UNKNOWN, Type, is_number, spell
from c3po.program import walk

# A value may have to outlive one pass of a loop, and no declaration can stand between the cases of a switch.
_REPEATING = (
    "for_statement",
    "for_range_loop",
    "while_statement",
    "do_statement",
    "switch_statement",
    "case_statement",
)


class Placement:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.order = {site: index for index, site in enumerate(walk(program.roots))}
        calls = (
            site for function in program.all_functions() for site, _ in function.calls if not site.function
        )
        self.first_call = min(map(self.order.__getitem__, calls), default=len(self.order))
        self.is_complete = program.main is not None and not any(map(is_loose, program.roots))
        self.demoted: set[tuple[Site, Node]] = set()  # declarators that become assignments

    def run(self) -> None:
        variables = [each for each in self.program.variables if each.kind in ("local", "deduced", "field")]
        nodes: dict[tuple[Site, Node], dict[Node, tuple[Declaration, Variable]]] = {}
        for variable in self.program.variables:
            for declaration in variable.declarations:
                if declaration.node.type in ("declaration", "field_declaration"):
                    nodes.setdefault((declaration.site, declaration.node), {})[declaration.part] = (
                        declaration,
                        variable,
                    )
                    self._consider(variable, declaration)
        for variable in variables:
            if (
                variable.is_implicit
                or (variable.declarations[0].site, variable.declarations[0].part) in self.demoted
            ):
                self._declare(variable)
        for (site, node), found in sorted(nodes.items(), key=lambda item: -item[0][1].start_byte):
            self._rewrite(
                site, node, [found[part] for part in sorted(found, key=lambda part: part.start_byte)]
            )

    def _consider(self, variable: Variable, declaration: Declaration) -> None:
        site = declaration.site
        is_first = declaration is variable.declarations[0] and not variable.is_implicit
        must_move = variable.is_global and not self._can_export(variable, site, declaration.part)
        if not is_first or variable.floats or must_move:
            together = (
                declaration.node.children_by_field_name("declarator") if is_loop_counter(declaration) else ()
            )
            self.demoted |= {(site, part) for part in (declaration.part, *together)}

    def _can_export(self, variable: Variable, site: Site, node: Node) -> bool:
        """Whether a global can take its first value with it to file scope."""
        if site.parent is None and self.is_complete:
            return True
        if any(each.site is site and is_loop_counter(each) for each in variable.declarations):
            return False
        is_constant = variable.written.name == "[]" or variable.is_const
        runs_first = site.parent is None and (self.order[site] < self.first_call or not variable.is_implicit)
        return (is_constant or runs_first) and is_static(self.program, site, node)

    def _declare(self, variable: Variable) -> None:
        first = variable.uses[0]
        site, assignment = first.site, first.node.parent
        can_merge = variable.is_implicit and not variable.floats and is_plain_assignment(first)
        if can_merge and variable.is_global and assignment:
            is_whole_line = site.fragment.nodes == (assignment.parent,)
            can_merge = site.is_global = is_whole_line and self._can_export(variable, site, assignment)
        if can_merge and assignment:
            self._merge(variable, site, assignment)
        elif variable.is_global:
            site.exported.append(_blank(variable))
        elif not variable.floats and (holder := inline_statement(first)) and not _is_loop_head(holder):
            site.prefix(holder, _blank(variable) + " ")
        else:
            self._insert(variable)

    def _merge(self, variable: Variable, site: Site, assignment: Node) -> None:
        value = child(assignment, "right")
        spelled = spell(variable.type) if can_spell(variable.type) else "auto"
        if variable.type.name in CONTAINERS and text(value) == "{}":
            site.replace(assignment, f"{spelled} {variable.spelling}")
        elif variable.type.args and site.text(child(value, "function")) == spelled:
            given = site.text(child(value, "arguments")) if arguments(value) else ""
            site.replace(assignment, f"{spelled} {variable.spelling}{given}")
        else:
            site.prefix(assignment, f"{spelled} ")

    def _insert(self, variable: Variable) -> None:
        sites = [use.site for use in variable.uses]
        site, last = min(sites, key=self.order.__getitem__), max(sites, key=self.order.__getitem__)
        function = variable.function
        if function and site is function.site and (body := child(function.node, "body")) and parts(body):
            site.prefix(parts(body)[0], _blank(variable) + " ")  # a function on one line
            return
        if variable.floats:
            around = set(last.outward())
            site = next(each for each in site.outward() if each in around or each.parent in (None, *around))
            for each in site.outward():
                if function and each is function.site:
                    break
                site = each if each.fragment.kind in _REPEATING else site
        while site.previous and _continues(site):
            site = site.previous
        site.before.append(_blank(variable))

    def _rewrite(self, site: Site, node: Node, found: list[tuple[Declaration, Variable]]) -> None:
        """Fill the holes of a declaration, and take out what is declared elsewhere."""
        specifier = child(node, "type")
        if specifier is None or len(found) != len(node.children_by_field_name("declarator")):
            return
        qualifiers = "".join(
            text(part) + " " for part in node.children if part.end_byte <= specifier.start_byte
        )
        is_whole_line = site.fragment.nodes == (node,)
        stays = [(site, declaration.part) not in self.demoted for declaration, _ in found]
        site.is_global |= (
            is_whole_line
            and site.parent is None
            and all(stays)
            and all(variable.is_global for _, variable in found)
        )
        kept = [self._kept(declaration, variable, specifier) for declaration, variable in found]
        is_exported = [
            variable.is_global and not site.is_global and not (self.is_complete and site.parent is None)
            for _, variable in found
        ]
        if all(stays) and not any(is_exported) and len({type_ for type_, _ in kept}) == 1:
            if not (qualifiers or any(variable.is_global for _, variable in found)) and any(
                is_too_large(self.program, declaration) for declaration, _ in found
            ):
                site.prefix(node, "static ")
            for (declaration, _), (_, declarator) in zip(found, kept, strict=True):
                site.replace(declaration.part, declarator)
            if kept[0][0] != site.text(specifier):
                site.replace(specifier, kept[0][0])
            return
        pieces: list[str] = []
        for (declaration, variable), (type_, declarator), stay, export in zip(
            found, kept, stays, is_exported, strict=True
        ):
            if stay:
                (site.exported if export else pieces).append(f"{qualifiers}{type_} {declarator};")
            elif assignment := _assignment(declaration, variable):
                pieces.append(assignment + ";")
        if is_loop_counter(found[0][0]):
            pieces = [", ".join(piece.removesuffix(";") for piece in pieces) + ";"]
        is_lone_body = (
            node not in site.fragment.nodes
            and node.parent is not None
            and node.parent.type != "compound_statement"
        )
        site.replace(node, " ".join(pieces) or ";" * is_lone_body)

    def _kept(self, declaration: Declaration, variable: Variable, specifier: Node) -> tuple[str, str]:
        """The type and the declarator with which a declaration stays one."""
        site, found, type_ = declaration.site, declaration.found, variable.type
        declarator = site.text(declaration.part)
        if variable.is_vector:
            return spell(type_), variable.spelling + _sized(declaration, type_)
        if starts_unset(self.program, declaration, variable):
            declarator += _zero(type_)
        while type_.name in ("[]", "*") and found.type.name in ("[]", "*"):
            type_ = type_.args[0]
        is_open = "auto" in text(specifier) and variable.kind != "deduced" and has_holes(found.type)
        return spell(type_) if is_open and can_spell(type_) else site.text(specifier), declarator


def _is_loop_head(holder: Node) -> bool:
    return holder.parent is None or holder.parent.type != "compound_statement"


def _continues(site: Site) -> bool:
    """Whether nothing may come between a line and the one before it."""
    nodes, previous = site.fragment.nodes, site.previous
    if not site.statement.code or (nodes and nodes[0].type in ("else_clause", "catch_clause")):
        return True
    return previous is not None and previous.fragment.kind == "do_statement" and previous.fragment.is_head


def _zero(type_: Type) -> str:
    if type_.name == "[]":
        return " = {}"
    if type_ == BOOL:
        return " = false"
    return " = 0" if is_number(type_) else " = nullptr" if type_.name == "*" else ""


def _blank(variable: Variable) -> str:
    """A declaration that gives a variable no value but its type's zero."""
    type_ = variable.type
    if can_spell(type_) or (type_.name == "function" and not has_holes(type_)):
        is_record = not type_.args and not is_number(type_) and type_.name != "string"
        return f"{spell(type_)} {variable.spelling}{_zero(type_) or '{}' * is_record};"
    for use in variable.uses:
        value = child(use.node.parent, "right") or child(use.node.parent, "value")
        if use.access == "set" and value and value != use.node:
            return f"decay_t<decltype({use.site.text(value)})> {variable.spelling}{{}};"
    return f"{spell(LONG_LONG)} {variable.spelling} = 0;"


def _sized(declaration: Declaration, type_: Type) -> str:
    """What makes a vector of the size and the contents of a C array."""
    site, value = declaration.site, declaration.found.value
    sizes = [site.text(size) for size in array_sizes(declaration.part)]
    if value and (not sizes or len(parts(value)) > 1):
        return f" = {site.text(value)}"
    return sized(sizes, type_)


def _assignment(declaration: Declaration, variable: Variable) -> str:
    site, found, type_ = declaration.site, declaration.found, variable.type
    value = site.text(found.value)
    if found.name and found.name.type == "structured_binding_declarator":
        return f"tie({', '.join(map(site.text, parts(found.name)))}) = {value}"
    if variable.is_vector:
        value = _sized(declaration, type_)
        value = value.removeprefix(" = ") if value.startswith(" = ") else spell(type_) + value
    elif found.value and found.value.type in ("argument_list", "parameter_list"):
        value = value if is_number(type_) or type_ == UNKNOWN else spell(type_) + value
    elif not value and not is_number(type_) and not variable.is_implicit:
        value = "{}" if len(variable.declarations) > 1 or variable.floats else ""
    return value and f"{variable.spelling} = {value}"

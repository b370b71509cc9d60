"""Which mentions of a name are one variable.

An assignment to an unknown name declares it in its block, as a declaration would. A mention that finds
nothing visible joins the variables of that name in blocks that have closed. The result floats, and is
placed later.
"""

import re
from dataclasses import dataclass, field

from tree_sitter import Node

from c3po.choose.declarations.access import access_of
from c3po.choose.declarations.forms import (
    array_sizes,
    declare_types,
    inline_statement,
    is_loop_counter,
    is_plain_assignment,
    loop_of,
    parameter_list,
)
from c3po.choose.declarations.holes import has_holes
from c3po.choose.declarations.model import Declaration, Function, Kind, Program, Site, Use, Variable
from c3po.cpp.declarations import enter
from c3po.cpp.declarators import RECORDS, Declarator, declarators, is_type_name
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import BLOCKS, child, descendants, parse_line, parts, text
from c3po.cpp.types import UNKNOWN, argument, is_number
from c3po.program import Statement

_STREAMS = ("cin", "cout", "cerr", "clog", "endl")
_BRANCHES = ("if_statement", "else_clause", "while_statement", "do_statement")


@dataclass(eq=False)
class Frame:
    """A function, or the top level."""

    function: Function | None
    names: dict[str, Variable] = field(default_factory=dict)  # those of its outermost block
    closed: dict[str, list[Variable]] = field(default_factory=dict)
    shared: set[str] = field(default_factory=set)  # named by a `global` line
    called: set[str] = field(default_factory=set)  # names used as functions or as templates


@dataclass(eq=False)
class _Block:
    parent: "_Block | None"
    frame: Frame
    scope: Scope
    names: dict[str, Variable] = field(default_factory=dict)
    in_lambda: bool = False

    def child(self, scope: Scope | None = None) -> "_Block":
        return _Block(self, self.frame, scope or self.scope, in_lambda=self.in_lambda)

    def close(self) -> None:
        for name, variable in self.names.items():
            if variable.kind != "bound" and variable.function is self.frame.function:
                self.frame.closed.setdefault(name, []).append(variable)

    def find(self, name: str) -> Variable | None:
        return self.names.get(name) or (self.parent.find(name) if self.parent else None)


class Binder:
    def __init__(self, program: Program, statements: list[Statement]) -> None:
        self.program = program
        self.frames = [Frame(None)]
        self.hiders: set[Variable] = set()  # visible where a function of their name is called
        declare_types(statements, program.scope)
        top = _Block(None, self.frames[0], program.scope, self.frames[0].names)
        program.roots = self._statements(statements, None, top)

    def _statements(self, statements: list[Statement], parent: Site | None, block: _Block) -> list[Site]:
        sites: list[Site] = []
        for statement in statements:
            previous = sites[-1] if sites else None
            site = Site(
                statement, parse_line(statement.code), parent, previous, block.scope, block.frame.function
            )
            sites.append(site)
            if shared := re.fullmatch(
                r"(?:global|nonlocal) (.*)", statement.line.text if statement.line else ""
            ):
                block.frame.shared.update(re.findall(r"\w+", shared[1]))
            for node in site.fragment.nodes:
                self._visit(site, node, block)
            if statement.body and not site.body:  # under a line that is not translated, or does not parse
                inner = block.child()
                site.body = self._statements(statement.body, site, inner)
                inner.close()
        return sites

    def _visit(self, site: Site, node: Node | None, block: _Block) -> None:
        if node is None or node.start_byte > site.fragment.end:
            return
        match node.type:
            case "identifier":
                self._mention(site, node, block)
            case "type_identifier":
                self._type_name(site, node, block)
            case "declaration" | "field_declaration":
                self._declaration(site, node, block)
            case "function_definition" if not text(node).startswith(("=", "(")):
                self._function(site, node, block)
            case "lambda_expression" | "catch_clause" | "for_range_loop" | "for_statement":
                self._opening(site, node, block)
            case "assignment_expression":
                self._visit(site, child(node, "right"), block)
                self._visit(site, child(node, "left"), block)
            case kind if kind in BLOCKS and kind != "enumerator_list":
                self._body(site, node, block.child())
            case kind if kind in RECORDS - {"enum_specifier"} or kind == "namespace_definition":
                self._body(site, child(node, "body"), block.child(enter(node, block.scope)))
            case "template_declaration":
                for part in parts(node)[1:]:
                    self._visit(site, part, block.child(enter(node, block.scope)))
            case "qualified_identifier" | "goto_statement" | "enum_specifier" | "using_declaration":
                pass
            case kind if not kind.startswith("preproc"):
                if kind == "return_statement" and not block.in_lambda:
                    self.program.returns[site, node] = block.frame.function
                    if block.frame.function:
                        block.frame.function.returns.append((site, node))
                for part in parts(node):
                    if kind in _BRANCHES and part.type.endswith(("_statement", "declaration")):
                        self._body(site, part, block.child())
                    else:
                        self._visit(site, part, block)

    def _body(self, site: Site, node: Node | None, block: _Block) -> None:
        if node and node.start_byte == site.fragment.end:
            site.body = self._statements(site.statement.body, site, block)
        elif node:
            for part in parts(node) if node.type in BLOCKS else [node]:
                self._visit(site, part, block)
        if block.names is not block.frame.names and not block.scope.record:
            block.close()

    def _opening(self, site: Site, node: Node, block: _Block) -> None:
        """A head whose own variables share a block with its body."""
        inner = block.child()
        inner.in_lambda |= node.type == "lambda_expression"
        body = child(node, "body")
        if node.type == "for_statement":
            for part in parts(node)[:-1]:
                self._visit(site, part, inner)
        elif node.type == "for_range_loop":
            self._visit(site, child(node, "right"), block)
            self._declare_all(site, node, inner, "bound")
        else:
            for part in parts(child(child(node, "declarator") or node, "parameters")):
                self._declare_all(site, part, inner, "bound")
            for capture in parts(child(node, "captures")):
                if name := child(capture, "left"):
                    inner.names[text(name)] = Variable(text(name), block.frame.function, "bound")
                self._visit(site, child(capture, "right") or capture, block)
        self._body(site, body, inner)

    def _function(self, site: Site, node: Node, block: _Block) -> None:
        found = next(iter(declarators(node, block.scope)), Declarator(UNKNOWN))
        name, written = text(found.name), argument(found.type)
        function = Function(name, site, node, Variable(name, None, "result", written, written), written)
        function.is_method = bool(block.scope.record) or not name.isidentifier()
        self.program.functions.setdefault(name, []).append(function)
        frame = Frame(function)
        self.frames.append(frame)
        inner = _Block(block, frame, enter(node, block.scope), frame.names)
        for part in parts(parameter_list(node)):
            function.parameters += self._declare_all(site, part, inner, "parameter") or [
                Variable("", function)
            ]
            function.required += part.type == "parameter_declaration" and text(part) != "void"
        for part in parts(node):
            if part.type == "field_initializer_list":
                self._visit(site, part, inner)
        self._body(site, child(node, "body"), inner)

    def _declaration(self, site: Site, node: Node, block: _Block) -> None:
        self._visit(site, child(node, "type"), block)
        self._declare_all(site, node, block, "field" if block.scope.record else "local")
        self._visit(site, child(node, "value"), block)

    def _declare_all(self, site: Site, node: Node, block: _Block, kind: Kind) -> list[Variable]:
        variables = []
        for part, found in zip(
            node.children_by_field_name("declarator"), declarators(node, block.scope), strict=True
        ):
            if found.name is None or (found.parameters is not None and kind != "parameter"):
                continue
            declaration = Declaration(site, node, part, found)
            for size in array_sizes(part):
                self._visit(site, size, block)
            is_binding = found.name.type == "structured_binding_declarator"
            own_kind = kind
            if (
                kind == "local"
                and found.type == UNKNOWN
                and found.value
                and (is_binding or found.is_reference or self._says_auto(site))
            ):
                own_kind = "deduced"
            self._visit(site, found.value, block)
            for name in parts(found.name) if is_binding else [found.name]:
                variables.append(self._declare(name, declaration, block, own_kind))
                if any(
                    child(each.parent, "function") == each and text(each) == text(name)
                    for each in descendants(part)
                ):
                    self.hiders.add(variables[-1])
        return variables

    def _says_auto(self, site: Site) -> bool:
        """Whether `auto` is the writer's own, and not a hole."""
        return site.is_verbatim or (self.program.convention == "spoc" and "auto" in site.wording)

    def _declare(self, node: Node, declaration: Declaration, block: _Block, kind: Kind) -> Variable:
        name, found = text(node), declaration.found
        earlier = block.names.get(name)
        outer = block.frame.names.get(name)
        if outer and outer.floats and outer.has("set") and not is_loop_counter(declaration):
            earlier = earlier or outer  # it may yet be placed in this very block
        if earlier and kind in ("local", "deduced") and _can_reuse(earlier, found):
            variable = earlier
            if variable.written == UNKNOWN and variable.kind == "local":
                variable.written = variable.type = found.type
        else:
            variable = Variable(name, block.frame.function, kind, found.type, found.type)
            variable.is_reference = found.is_reference
            variable.suffix = earlier.suffix + "_" if earlier and kind in ("local", "deduced") else ""
            self.program.variables.append(variable)
            block.names[name] = variable
            if kind == "field":
                variable.record = block.scope.record
                self.program.fields.setdefault(block.scope.record, {})[name] = variable
        variable.declarations.append(declaration)
        self._record(variable, Use(declaration.site, node, "set", block.frame.function))
        return variable

    def _type_name(self, site: Site, node: Node, block: _Block) -> None:
        """What the grammar calls a type may be a size, as in `vector<int> v(n)` and `bitset<N>`."""
        if node.parent and node.parent.type == "template_type":
            block.frame.called.add(text(node))
        elif not is_type_name(text(node), block.scope):
            is_argument = node.parent is not None and node.parent.type == "parameter_declaration"
            if is_argument or block.find(text(node)):
                self._mention(site, node, block)

    def _mention(self, site: Site, node: Node, block: _Block) -> None:
        name, frame = text(node), block.frame
        variable = block.find(name)
        parent = node.parent
        if child(parent, "function") == node or (parent and parent.type == "template_function"):
            frame.called.add(name)
            if variable and (variable.type.name == "function" or _holds_lambda(variable)):
                self._record(variable, Use(site, node, "read", frame.function))
            elif variable:
                self.hiders.add(variable)
            return
        if variable is None and (name in _STREAMS or block.scope.lookup(name)):
            return
        use = Use(site, node, access_of(site, node), frame.function)
        if variable and variable.function is not frame.function:
            is_own = use.access == "set" and variable.is_implicit and name not in frame.shared
            if is_own or frame.closed.get(name):
                variable = None
            elif variable.is_implicit:
                frame.names[name] = variable
        self._record(variable or self._introduce(use, block), use)

    def _introduce(self, use: Use, block: _Block) -> Variable:
        name, frame = text(use.node), block.frame
        variable = Variable(name, frame.function, is_implicit=True)
        self.program.variables.append(variable)
        holder = inline_statement(use)
        in_braces = holder is None or (
            holder.parent is not None and holder.parent.type == "compound_statement"
        )
        in_head = block.parent is not None and not is_plain_assignment(use) and loop_of(use.node)
        if use.access == "set" and (in_braces or is_plain_assignment(use)) and not in_head:
            block.names[name] = variable
            return variable
        closed = frame.closed.pop(name, [])
        counters = [each for each in closed if any(map(is_loop_counter, each.declarations))]
        if use.access == "set":
            closed = [each for each in closed if each not in counters]
        elif closed and closed[-1] in counters:
            closed = closed[-1:]
        for each in closed:
            same_type = UNKNOWN in (each.written, closed[-1].written) or each.written == closed[-1].written
            if same_type and (each not in counters or each is closed[-1]):
                variable.absorb(each)
        variable.floats = True
        frame.names[name] = variable
        return variable

    def _record(self, variable: Variable, use: Use) -> None:
        variable.uses.append(use)
        use.site.variables[use.node.start_byte] = variable


def _holds_lambda(variable: Variable) -> bool:
    first = variable.uses[0].node.parent if variable.uses else None
    value = child(first, "right") or child(first, "value")
    return (
        variable.written == UNKNOWN if value is None and not variable.is_implicit else text(value)[:1] == "["
    )


def _can_reuse(earlier: Variable, found: Declarator) -> bool:
    """Whether a second declaration can be an assignment to the first."""
    if found.is_reference or "[]" in (found.type.name, earlier.written.name):
        return False
    if earlier.is_const or earlier.is_reference:
        return False
    a, b = earlier.written, found.type
    return (
        UNKNOWN in (a, b) or a == b or (is_number(a) and is_number(b)) or (a.name == b.name and has_holes(b))
    )

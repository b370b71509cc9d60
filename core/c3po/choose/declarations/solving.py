"""Runs the evidence to a fixed point, and settles what it leaves open."""

from collections import Counter, deque

from c3po.choose.declarations.access import is_input, whole_path
from c3po.choose.declarations.hints import Hints
from c3po.choose.declarations.holes import SHAPES, Lattice, has_holes
from c3po.choose.declarations.model import Program, Site, Variable
from c3po.choose.declarations.words import suggested_type
from c3po.cpp.syntax import text
from c3po.cpp.types import CHAR, INT, LONG_LONG, STRING, UNKNOWN, VOID, Type
from c3po.program import walk

_MAX_CHANGES = 24  # contradictory evidence could move a type back and forth for ever


class Solver:
    """Gives every variable of `program` the type that the evidence shows. `guess` settles the others."""

    def __init__(self, program: Program, snippet: bool) -> None:
        evidence = Hints(program, Lattice(program.scope.integer or (INT if snippet else LONG_LONG)))
        self.evidence, self.program, self.snippet = evidence, program, snippet
        evidence.on_change = self._changed
        self.ranks = (evidence.flows, evidence.comparisons, evidence.arithmetic, evidence.joins)
        self.nodes = {site: site.nodes() for site in walk(self.program.roots)}
        self.changes: Counter[Variable] = Counter()
        self.mentions: dict[str, dict[Site, None]] = {}  # of functions and members
        self.owners = {
            each: function
            for function in self.program.all_functions()
            for each in (function.result, *function.parameters)
        }
        for site, nodes in self.nodes.items():
            for node in nodes:
                evidence.mark_integral(site, node)
                if node.type.endswith("identifier") and not site.variable(node):
                    self.mentions.setdefault(text(node), {})[site] = None
        telling = self._telling()
        self.queues = [deque(telling) for _ in self.ranks]
        self.queued = [set(telling) for _ in self.ranks]
        for function in self.program.all_functions():
            if not function.gives_value:
                self.evidence.assign(function.result, VOID)
            self._changed(function.result)
        self._drain()

    def guess(self) -> None:
        lattice, functions = self.evidence.lattice, self.program.all_functions()
        # A variable is settled before the parameters that it is passed to, and those before what is computed.
        variables = [each for each in self.program.variables if each.kind in ("local", "field")]
        variables += [each for each in self.program.variables if each.kind == "parameter"]
        results = [function.result for function in functions]
        for variable in variables:
            if variable.type.name in (*SHAPES, "set") and self._is_read_in(variable):
                self._settle(variable, STRING)
        for variable in variables:
            self._name_inputs(variable)
        for variable in variables + results:
            self._settle(variable, self._shaped(variable))
        for variable in sorted(variables, key=lambda each: each.kind == "local"):
            if variable.type == UNKNOWN and not self._is_computed(variable):
                self._settle(variable, suggested_type(variable.name) or lattice.integer)
        for variable in variables + results:
            if variable.type != UNKNOWN and not (self.snippet and self._is_computed(variable, braces=False)):
                self._settle(variable, lattice.settle(self._shaped(variable), False, lattice.integer))

    def _telling(self) -> list[Site]:
        """The lines that may fill a hole. In a program that states its types, these are few."""
        if self.program.fields:
            return list(self.nodes)
        sites = {site for name in self.program.functions for site in self.mentions.get(name, ())}
        sites.update(site for site, _ in self.program.returns)
        return [
            site
            for site in self.nodes
            if site in sites
            or site.statement.code.startswith("case")
            or any(has_holes(each.written) for each in site.variables.values())
        ]

    def _name_inputs(self, variable: Variable) -> None:
        """With no evidence, what is read from the input is what its name suggests, or else an integer."""
        for use in variable.uses:
            path = whole_path(use.node)
            if not is_input(use.site, path) or not has_holes(variable.type):
                continue
            found = self.evidence.exact(use.site, path)
            name = text(path.children[-1]) if path.type == "field_expression" else variable.name
            if path.type == "subscript_expression":
                name = name.removesuffix("s")
            if found == UNKNOWN or found.name in SHAPES:
                guess = STRING if found != UNKNOWN else suggested_type(name) or self.evidence.lattice.integer
                self.evidence.flow(use.site, path, guess)
                self._drain()

    def _shaped(self, variable: Variable) -> Type:
        found = variable.type
        if (
            variable.kind == "parameter"
            and found.name == "?"
            and (
                found.args[1] == CHAR
                or (found.args[1] == UNKNOWN and suggested_type(variable.name) == STRING)
            )
        ):
            return STRING
        return self.evidence.lattice.settle(found, sparse=variable.kind != "parameter")

    def _is_read_in(self, variable: Variable) -> bool:
        return any(is_input(use.site, use.node) for use in variable.uses)

    def _is_computed(self, variable: Variable, braces: bool = True) -> bool:
        """Whether an assignment decides its type, so that `auto` can stand for what is not known."""
        for use in variable.uses if variable.kind == "local" else ():
            parent = use.node.parent
            if use.access == "set" and parent and parent.type in ("assignment_expression", "init_declarator"):
                return braces or ("{" not in text(parent) and "auto" not in text(parent))
        return False

    def _settle(self, variable: Variable, type_: Type) -> None:
        self.evidence.settle(variable, type_)
        self._drain()

    def _changed(self, variable: Variable) -> None:
        self.changes[variable] += 1
        sites = [use.site for use in variable.uses]
        if function := self.owners.get(variable):
            (function.site.scope if function.is_method else self.program.scope).declare(
                function.name, function.type
            )
            sites += [*self.mentions.get(function.name, ()), *(site for site, _ in function.returns)]
        elif variable.kind == "field":
            if body := self.program.scope.body(Type(variable.record)):
                body.declare(variable.name, variable.type)
            sites += self.mentions.get(variable.name, ())
        for queue, queued in zip(self.queues, self.queued, strict=True):
            for site in sites if self.changes[variable] <= _MAX_CHANGES else ():
                if site not in queued:
                    queued.add(site)
                    queue.append(site)

    def _drain(self) -> None:
        while (rank := next((rank for rank, queue in enumerate(self.queues) if queue), None)) is not None:
            site = self.queues[rank].popleft()
            self.queued[rank].remove(site)
            for node in self.nodes[site]:
                self.ranks[rank](site, node)

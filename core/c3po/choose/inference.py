"""The types that a whole program gives to its names, for the next walk through its lines."""

import re
from dataclasses import replace
from weakref import WeakKeyDictionary

from c3po.choose.declarations.forms import declare_types
from c3po.choose.declarations.holes import SHAPES, fill, has_holes
from c3po.choose.declarations.linking import link
from c3po.choose.declarations.model import Program, Site, Variable
from c3po.choose.declarations.revision import revise
from c3po.choose.declarations.solving import Solver
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Parameter, Scope
from c3po.cpp.syntax import lex, parse_line
from c3po.cpp.types import UNKNOWN, VOID, Type, argument
from c3po.program import Convention, Line, Statement, walk

_SAYS_LIST = re.compile(r"(?i)\[|\b(?:list|array|vector|sequence)\b")
_ANY_MORE = (Parameter("...", UNKNOWN, is_optional=True),)


def infer(
    statements: list[Statement],
    outer: Scope,
    convention: Convention,
    *,
    snippet: bool = False,
    guess: bool = True,
) -> "Inference":
    """Without `guess`, a type for which there is no evidence stays unknown."""
    statements = statements if snippet else list(map(_hopeful, statements))
    solver = Solver(revise(statements, outer, convention, snippet), snippet)
    if guess:
        solver.guess()
    return Inference(solver, {each.line: each.code for each in walk(statements)})


def _hopeful(statement: Statement) -> Statement:
    """A line that is untranslated for a fault may be the evidence that a declaration is wrong."""
    code = statement.code or next((each.code for each in statement.candidates[:1] if each.faults), "")
    code = code if parse_line(code).ok else statement.code
    return replace(statement, code=code, body=list(map(_hopeful, statement.body)))


class Inference:
    """Two inferences are equal when they give the same types, so that another walk would change nothing."""

    def __init__(self, solver: Solver | None = None, codes: dict[Line | None, str] | None = None) -> None:
        self._codes = codes or {}  # before revision
        self._solver = solver or Solver(Program("plain", Scope()), snippet=False)
        self._program = program = self._solver.program
        self.convention = program.convention
        self.outer = program.scope.parent  # with the names and the integer type that the project adds
        self._sites = {site.statement.line: site for site in walk(program.roots)}
        self._functions = {function.site.statement.line: function for function in program.all_functions()}
        self._homes: WeakKeyDictionary[Scope, Scope] = (
            WeakKeyDictionary()
        )  # a block's function, or the top level
        # What was inferred, by name; where functions differ over a name, `types_at` tells them apart.
        self.types = {
            each.name: each.type for each in reversed(program.variables) if each.written != each.type
        }
        self.types |= {function.name: function.type for function in program.all_functions()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Inference) and self._summary() == other._summary()

    def guessed(self) -> "Inference":
        """With the types settled that had no evidence. This one is not to be used again."""
        self._solver.guess()
        return Inference(self._solver, self._codes)

    def types_at(self, line: Line) -> dict[str, Type]:
        """The types of the program's own variables that a line mentions."""
        site = self._sites.get(line)
        return {each.name: each.type for each in site.variables.values()} if site else {}

    def predeclare(self, scope: Scope) -> None:
        """Make visible what may be used before its definition. Defining it is then no redeclaration."""
        program, ahead = self._program, scope.child()
        declare_types([site.statement for site in program.roots], ahead)
        for record, fields in program.fields.items():
            ahead.declare_record(record, {name: field.type for name, field in fields.items()})
        for function in program.all_functions():
            if not function.is_method and function is not program.main:
                signature = tuple(
                    Parameter(
                        each.name, each.type, each.is_reference, each.is_const, index >= function.required
                    )
                    for index, each in enumerate(function.parameters)
                )
                signature += _ANY_MORE * (function.name in program.open_ended)
                for name in (function.name, *self._slips_for(function.name)):
                    ahead.declare_function(name, function.result.type, signature)
        for variable in program.variables:
            if variable.is_global and any(
                use.site.number < variable.uses[0].site.number for use in variable.uses
            ):
                ahead.declare(variable.name, variable.type)
        scope.use(ahead)

    def assume(self, code: str, line: Line, scope: Scope) -> Scope:
        """Declare what a line declares or sets, and return the scope for its body."""
        site, known = self._sites.get(line), self.types_at(line)
        if site and self._codes.get(line) == code:
            code = site.statement.code
        else:
            site = self._alone(code, line, scope)
        body = declare(code, scope)
        home = self._homes.get(scope, scope)
        for variable in dict.fromkeys(site.variables.values()) if site else ():
            type_ = _shown(known.get(variable.name, variable.type))
            if type_ == UNKNOWN and code.endswith("= {};") and _SAYS_LIST.search(line.text):
                type_ = Type("vector", (UNKNOWN,))
            owner = body.owner(variable.name)
            if site and _is_introduced(variable, site):
                home.declare(variable.name, type_)
            elif owner and any(each.site is site for each in variable.declarations):
                found = owner.lookup(variable.name) or UNKNOWN
                type_ = fill(type_, found) if variable.written == UNKNOWN else fill(found, type_)
                for name in (variable.name, *self._slips_for(variable.name)):
                    if name == variable.name or owner.lookup(name) is None:
                        owner.declare(name, type_, const=owner.is_const(variable.name))
        function = self._functions.get(line)
        if function and (head := scope.lookup(function.name)) and scope.declared_here(function.name):
            scope.declare(function.name, fill(head, function.type))
            if function.name in self._program.open_ended and scope.signatures(function.name):
                signature = (*scope.signatures(function.name)[-1], *_ANY_MORE)
                scope.declare_function(function.name, argument(fill(head, function.type)), signature)
            if body.returns == UNKNOWN and function.result.type != VOID:
                body.returns = function.result.type
        if parse_line(code).kind not in ("function_definition", "template_declaration") and not body.record:
            self._homes[body] = home
        return body

    def _slips_for(self, name: str) -> list[str]:
        """The model reads a slip best when it sees it in scope, with the type of what was meant."""
        program = self._program
        return [
            slip for slip, meant in program.slips.items() if meant == name and slip not in program.functions
        ]

    def _alone(self, code: str, line: Line, scope: Scope) -> Site | None:
        """A line that this inference has not seen, analysed by itself."""
        if not lex(code):
            return None
        snippet = self._solver.snippet
        program = link([Statement(code, "sure", line)], scope, self.convention, snippet)
        if any(has_holes(variable.written) for variable in program.variables):
            Solver(program, snippet)
        return program.roots[0]

    def _summary(self) -> list[tuple[str, Type, bool, bool]]:
        variables = [*self._program.variables, *(each.result for each in self._program.all_functions())]
        return [(each.name, each.type, each.floats, each.is_global) for each in variables]


def _is_introduced(variable: Variable, site: Site) -> bool:
    """Whether a variable outlives its block from this line on."""
    first = next((use for use in variable.uses if use.access != "read"), variable.uses[0])
    return (variable.is_implicit or variable.floats) and first.site is site


def _shown(type_: Type) -> Type:
    """A type without the shapes that only inference understands."""
    return UNKNOWN if type_.name in (*SHAPES, "...") else Type(type_.name, tuple(map(_shown, type_.args)))

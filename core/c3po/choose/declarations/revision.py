"""Later lines revise earlier ones. Each step rewrites some lines, and the next reads the result afresh."""

import re
from dataclasses import replace

from tree_sitter import Node

from c3po.choose.declarations.arrangement import rebuild
from c3po.choose.declarations.forms import dimensions, is_loop_counter, loop_of, subscripted
from c3po.choose.declarations.holes import Lattice
from c3po.choose.declarations.linking import link
from c3po.choose.declarations.model import Declaration, Function, Program, Site, Variable, arguments
from c3po.choose.declarations.outputs import mend_line_ends
from c3po.choose.declarations.ranges import mend_ranges
from c3po.choose.declarations.shapes import mend_shapes
from c3po.choose.declarations.signatures import reopen_results
from c3po.choose.declarations.slips import mend_slips
from c3po.choose.declarations.values import Values
from c3po.choose.declarations.words import names_type
from c3po.cpp.conversions import clash
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import child, descendants, lex, parts, text
from c3po.cpp.types import INT, LONG_LONG, UNKNOWN, VOID
from c3po.program import Convention, Statement, walk

_SAYS_WIDTH = re.compile(r"\b(?:ints?|long\w*|short|unsigned|ll|u?int\d+\w*|\d+.?bits?)\b")


def revise(statements: list[Statement], outer: Scope, convention: Convention, snippet: bool) -> Program:
    """The linked program. A snippet is taken as it is, since the rest of its file is not revised with it."""
    program = link(statements, outer, convention, snippet)
    for step in () if snippet else _STEPS:
        step(program)
        if any(site.is_edited for site in walk(program.roots)):
            before, program = program, link(rebuild(program.roots, program, set()), outer, convention, False)
            program.doubts, program.slips, program.open_ended = before.doubts, before.slips, before.open_ended
    reopen_results(program, snippet)
    return program


def _open_guesses(program: Program) -> None:
    """For SPoC's lines the model writes a type even where the writer gave none. The uses know better."""
    if program.convention != "spoc":
        return
    for function in program.all_functions():
        if (
            function is not program.main
            and function.written_result in (INT, VOID)
            and _is_guess(function.site)
        ):
            _open(function.site, function.node)
    for variable in program.variables:
        for each in variable.declarations if variable.kind == "local" else ():
            if (
                _is_guess(each.site)
                and each.found.value
                and len(each.node.children_by_field_name("declarator")) == 1
            ):
                _open_variable(variable, each)
        _part_counters(program, variable)


def _widen(program: Program) -> None:
    """A writer of SPoC's style who only ever says "integer" does not mean 32 bits by it."""
    if program.convention != "spoc" or program.scope.integer == INT:
        return
    sites = [site for site in walk(program.roots) if not (program.main and site is program.main.site)]
    for site in () if any(_SAYS_WIDTH.search(site.wording) for site in sites) else sites:
        for node in site.nodes():
            # Not in `int(x)` or `long int`.
            is_alone = node.parent and node.parent.type not in ("call_expression", "sized_type_specifier")
            if node.type == "primitive_type" and text(node) == "int" and is_alone:
                site.replace(node, "long long")


def _part_counters(program: Program, variable: Variable) -> None:
    """A loop that would restart the counter of a loop around it gets a counter of its own."""
    starts = {use.site: use for use in variable.uses if use.access == "set" and loop_of(use.node)}
    for site, use in starts.items():
        is_nested = site.parent and any(each in starts for each in site.parent.outward())
        is_alone = use.node.parent is not None and child(loop_of(use.node), "initializer") == use.node.parent
        if is_nested and is_alone and not site.is_settled:
            site.prefix(use.node, "auto ")
            program.doubt(
                site, f"a loop around this one also counts with '{variable.name}', so this has its own"
            )


def _is_guess(site: Site) -> bool:
    return not site.is_settled and not names_type(site.wording)


def _open(site: Site, declaration: Node) -> None:
    if written := child(declaration, "type"):
        site.replace(written, "auto")


def _open_variable(variable: Variable, declaration: Declaration) -> None:
    site, node, found = declaration.site, declaration.node, declaration.found
    is_element = found.type.name == "[]" and not text(found.value).startswith(("{", '"'))
    if is_loop_counter(declaration):
        is_long = any(each.written in (LONG_LONG, UNKNOWN) for each in _in_head(site, node))
        if is_long and found.type == INT:
            _open(site, node)
    elif variable.floats or is_element or variable.name in lex(text(found.value)):
        site.replace(node, f"{text(declaration.part)};")  # it was an assignment
    elif found.type in (INT, LONG_LONG):
        _open(site, node)
        if (
            found.is_const
            and "const" not in site.wording
            and any(use.access != "read" for use in variable.uses[1:])
        ):
            site.replace(node, f"auto {text(declaration.part)};")


def _in_head(site: Site, counter: Node) -> list[Variable]:
    head = (part for top in parts(counter.parent)[:-1] for part in descendants(top))
    return [variable for variable in map(site.variable, head) if variable]


def _open_clashes(program: Program) -> None:
    """Heads that the rest of the program rules out."""
    values = Values(program, Lattice(LONG_LONG))
    for function in program.all_functions():
        if function is not program.main and function.site.body and not function.site.is_verbatim:
            _open_head(values, function)
    for overloads in program.functions.values():
        _keep_one_definition(program, overloads)
    for site in walk(program.roots):
        above = site.previous
        if above and site.fragment.kind == "else_clause" and _may_be_if(above) and program.may_revise(above):
            above.replace(above.fragment.nodes[-1].children[0], "if")
            program.doubt(above, "an 'else' follows, so this is read as an 'if'")


def _keep_one_definition(program: Program, overloads: list[Function]) -> None:
    """An empty definition beside a full one was its prototype or, inside a function, a call."""
    full = {each.type.args[1:] for each in overloads if each.site.body}
    for function in overloads:
        site, body = function.site, child(function.node, "body")
        is_empty = not site.body and not parts(body) and not site.is_settled
        if is_empty and function.type.args[1:] in full and not function.is_method:
            is_call = site.parent is not None and not function.parameters
            head = site.statement.code.partition("{")[0].strip()
            site.replace(function.node, f"{function.name}();" if is_call else f"{head};")
            site.statement = replace(site.statement, is_block=False)
            role = "calls" if is_call else "declares"
            program.doubt(site, f"'{function.name}' is defined elsewhere, so this only {role} it")


def _may_be_if(site: Site) -> bool:
    is_loop = site.fragment.kind == "while_statement" and not site.wording.startswith("while")
    return is_loop and "if" not in lex(site.statement.code)


def _open_head(values: Values, function: Function) -> None:
    site, result = function.site, function.written_result
    returned = [values.exact(place, value) for place, node in function.returns for value in parts(node)]
    if result != VOID and returned and all(clash(each, result) and each != VOID for each in returned):
        _open(site, function.node)
        values.program.doubt(site, f"'{function.name}' is given the type of what it returns")
    for index, parameter in enumerate(function.parameters):
        given = [
            values.exact(place, each)
            for place, call in function.calls
            for each in arguments(call)[index : index + 1]
        ]
        is_indexed = dimensions(parameter.written) == 0 and any(
            subscripted(use.node)[1:] for use in parameter.uses
        )
        if parameter.declarations and (
            is_indexed or (given and all(clash(each, parameter.written) for each in given))
        ):
            site.replace(parameter.declarations[0].node, f"auto {parameter.name}")
            values.program.doubt(site, f"'{parameter.name}' is given the type that its uses show")


_STEPS = (_open_guesses, _widen, mend_slips, mend_shapes, _open_clashes, mend_ranges, mend_line_ends)

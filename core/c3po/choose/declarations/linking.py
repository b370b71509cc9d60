"""What only the whole program shows about a name: that it is shared, clashes, or is never set."""

from tree_sitter import Node

from c3po.choose.declarations.access import whole_path
from c3po.choose.declarations.binding import Binder, Frame
from c3po.choose.declarations.forms import defines_type
from c3po.choose.declarations.model import (
    Function,
    Program,
    Site,
    Use,
    Variable,
    arguments,
    call_around,
    called,
    receiver,
)
from c3po.choose.declarations.words import is_near, is_taken
from c3po.cpp import library
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import descendants, operator
from c3po.cpp.types import CHAR, Type
from c3po.program import Convention, Statement, walk

_OPERATIONS = ("binary_expression", "subscript_expression", "subscript_argument_list", "update_expression")


def link(statements: list[Statement], outer: Scope, convention: Convention, snippet: bool) -> Program:
    program = Program(convention, outer.child())
    binder = Binder(program, statements)
    for site in walk(program.roots):
        for node in site.nodes():
            if node.type == "call_expression" and (function := program.callee(node)):
                function.calls.append((site, node))
    _share(program, binder.frames)
    program.variables = [variable for variable in program.variables if variable.uses]
    _drop_unset(program, snippet)
    callees = {frame.function: frame.called for frame in binder.frames}
    if not snippet:
        _mark_globals(program)
    for variable in program.variables:
        if variable.written.name == "[]" and variable.kind == "local":
            _mark_vector(program, variable)
        is_function = variable.name in program.functions or variable.name in library.NAMES
        hides = variable in binder.hiders or (
            variable.is_implicit and variable.name in callees[variable.function]
        )
        clashes = variable.is_global and (is_function or is_taken(variable.name))
        if variable.kind != "field" and ((is_function and hides) or clashes) and not variable.suffix:
            variable.suffix = "_"
    return program


def parameter_for(program: Program, use: Use) -> Variable | None:
    """The parameter to which a variable, or a part of it, is passed."""
    path = whole_path(use.node)
    call = call_around(path)
    function = program.callee(call) if call and call.type == "call_expression" else None
    return function.parameters[arguments(call).index(path)] if function else None


def near_name(program: Program, variable: Variable) -> str | None:
    """A known name for which this one may be a slip."""
    known = [
        each for each in program.variables if each.function in (None, variable.function) and each.has("set")
    ]
    if variable.has("touch"):  # `words` is not a slip for the `word` that is added to it
        known = [each for each in known if each.has("touch") or each.written.args]
    names = [each.name for each in known] + variable.uses[0].site.scope.names()
    return next((name for name in names if name != variable.name and is_near(name, variable.name)), None)


def _share(program: Program, frames: list[Frame]) -> None:
    top = frames[0]
    main = next((frame for frame in frames if frame.function and frame.function.name == "main"), top)
    for frame in frames[1:]:
        for variable in _implicit(frame):
            is_unset = variable.uses[0].access != "set"
            other = top.names.get(variable.name)
            if other is None and is_unset:
                other = main.names.get(variable.name) or next(iter(top.closed.get(variable.name, ())), None)
            if other and other is not variable and other.uses and frame.function:
                is_shared = variable.name in frame.shared or not variable.has("read")
                if is_unset or is_shared or _is_state(program, other, frame.function):
                    other.floats |= other.function is None and other is not top.names.get(variable.name)
                    other.absorb(variable)
    # What is still only read was set by another function.
    setters: dict[str, list[Variable]] = {}
    for frame in frames[1:]:
        for variable in {*frame.names.values(), *_implicit(frame)}:
            if variable.kind in ("local", "deduced") and variable.has("set", "update", "touch"):
                setters.setdefault(variable.name, []).append(variable)
    for frame in frames:
        for variable in _implicit(frame):
            is_shared = variable.name in frame.shared
            if is_shared or not variable.has("set", "update", "touch"):
                found = [
                    each for each in setters.get(variable.name, ()) if each is not variable and each.uses
                ]
                if found and variable.name not in library.VALUES:
                    found[0].absorb(variable)


def _implicit(frame: Frame) -> list[Variable]:
    found = [*frame.names.values(), *(each for closed in frame.closed.values() for each in closed)]
    return [each for each in found if each.is_implicit and each.uses and each.function is frame.function]


def _is_state(program: Program, variable: Variable, function: Function) -> bool:
    """Whether a procedure that sets and reads a name means the top-level variable of that name."""
    if not variable.has("set", "update", "touch"):
        return True
    comes_first = variable.uses[0].site.number < function.site.number
    return comes_first and not function.gives_value and program.convention != "python"


def _drop_unset(program: Program, snippet: bool) -> None:
    kept = []
    for variable in program.variables:
        outputs = (parameter_for(program, use) for use in variable.uses)
        if variable.has("set") or any(parameter and parameter.is_reference for parameter in outputs):
            kept.append(variable)
            continue
        is_changed = variable.has("update", "touch") and not snippet
        is_repeated = len({use.site for use in variable.uses}) > 1
        if is_changed and (is_repeated or not near_name(program, variable)):
            kept.append(variable)
            continue
        for use in variable.uses:
            del use.site.variables[use.node.start_byte]
        if not _is_standard(variable) and variable.name not in program.functions:
            program.unset.append(variable)
    program.variables = kept


def _is_standard(variable: Variable) -> bool:
    """In `left + 1` and `count[i]`, a name of the library's is the writer's own."""
    if variable.name not in ("left", "right") and (
        variable.name in library.VALUES or variable.name not in library.NAMES
    ):
        return variable.name in library.NAMES
    parents = (use.node.parent for use in variable.uses)
    # The grammar may take `bitset<8>(x)` for two comparisons.
    innocent = ("<<", "<", ">") if variable.name in library.TYPES else ("<<",)
    return not any(each and each.type in _OPERATIONS and operator(each) not in innocent for each in parents)


def is_static(program: Program, site: Site, node: Node) -> bool:
    """Whether a declarator or a value can be worked out before `main` starts."""
    return all(
        part.type != "call_expression"
        or not (program.callee(part) or receiver(part) or called(part) == "getchar")
        for part in descendants(node)
    ) and all(each.is_constant for each in _read_in(site, node))


def _read_in(site: Site, node: Node) -> list[Variable]:
    """The variables that a node mentions, besides those that it declares."""
    found = (site.variable(part) for part in descendants(node))
    inside = range(node.start_byte, node.end_byte)
    return [
        each
        for each in found
        if each and not (each.uses[0].site is site and each.uses[0].node.start_byte in inside)
    ]


def _in_type(use: Use) -> bool:
    return any(map(defines_type, [*use.site.outward()][-1].fragment.nodes))


def _mark_globals(program: Program) -> None:
    for variable in program.variables:
        if (
            variable.is_const
            and len(variable.declarations) == 1
            and not (variable.floats or variable.function)
        ):
            variable.is_constant = is_static(
                program, variable.declarations[0].site, variable.declarations[0].part
            )
    for variable in reversed(program.variables):  # so that a constant comes after those that need it
        _mark_shared(variable)
        first = next(iter(variable.declarations), None)
        if variable.function is None and variable.kind in ("local", "deduced"):
            site = variable.uses[0].site
            is_outermost = site.parent is None and not (first and first.node not in site.fragment.nodes)
            is_table = first and variable.written.name == "[]" and is_static(program, site, first.part)
            variable.is_global |= is_outermost and bool(
                is_table or (program.main and (first or variable.floats or not site.fragment.is_head))
            )
        if variable.is_global and first and is_static(program, first.site, first.part):
            for constant in _read_in(first.site, first.part):
                constant.is_global = True


def _mark_shared(variable: Variable) -> None:
    owner = variable.function
    for use in variable.uses:
        user = use.function
        if variable.kind in ("bound", "field") or (user is owner and (owner or not _in_type(use))):
            continue
        around = [site for site in use.site.outward() if owner and site is owner.site]
        if around and owner and owner.name != "main":
            while user and user is not owner:
                user.is_lambda, user = True, user.site.function
        elif variable.kind != "parameter":
            variable.is_global = True


def _mark_vector(program: Program, variable: Variable) -> None:
    """A C array cannot be assigned, nor passed with its size."""
    passed = (parameter_for(program, use) for use in variable.uses if whole_path(use.node) == use.node)
    as_container = any(parameter and parameter.written.name in ("", "vector") for parameter in passed)
    first = variable.declarations[0]
    is_late = variable.is_global and not is_static(program, first.site, first.part)
    if variable.floats or is_late or (as_container and variable.written.args != (CHAR,)):
        variable.is_vector = True
        variable.written = variable.type = _as_vector(variable.written)


def _as_vector(type_: Type) -> Type:
    return Type("vector", (_as_vector(type_.args[0]),)) if type_.name == "[]" else type_

"""Names that nothing declares, taken for the declared names that they were meant to be, or for parameters."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from tree_sitter import Node

from c3po.choose.declarations.forms import dimensions, parameter_list, subscripted
from c3po.choose.declarations.holes import Lattice
from c3po.choose.declarations.model import (
    Function,
    Program,
    Site,
    Use,
    Variable,
    arguments,
    call_around,
)
from c3po.choose.declarations.values import Values
from c3po.choose.declarations.words import is_near
from c3po.cpp import library
from c3po.cpp.declarators import is_type_name
from c3po.cpp.expressions import COMPARISONS
from c3po.cpp.syntax import child, lex, operator, parts, text
from c3po.cpp.types import CHAR, LONG_LONG, MAPS, STRING, argument
from c3po.program import walk

_ENOUGH = 0.85  # of likeness, and of the signs below
_MOST = 100  # undeclared names; each is compared with every variable
_SIGN = 0.25  # that a declared name is wanting a use, or that an undeclared one cannot work by itself


@dataclass
class _Stray:
    """The mentions of an undeclared name in one function."""

    name: str
    uses: list[Use]
    is_borrowed: bool  # `main` has a variable of its name

    @property
    def is_unset(self) -> bool:
        return not any(use.access in ("set", "touch") for use in self.uses)

    @property
    def is_lost(self) -> bool:
        return self.is_unset or all(use.access != "read" for use in self.uses)


def mend_slips(program: Program) -> None:
    values = Values(program, Lattice(LONG_LONG))
    left: dict[Function | None, list[_Stray]] = {}
    taken: set[Variable] = set()
    for stray in _strays(program)[:_MOST]:
        scores = {each: _score(program, stray, each, each in taken) for each in program.variables}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= _ENOUGH:
            taken.add(best)
            for use in stray.uses:
                _rename(program, use.site, use.node, best.name)
        elif (
            len(stray.name) == 1
            and stray.is_unset
            and all(_meets_letter(values, use.site, use.node) for use in stray.uses)
        ):
            for use in stray.uses:
                _quote(program, use.site, use.node)
        elif stray.uses[0].access != "set":
            left.setdefault(stray.uses[0].function, []).append(stray)
    unmatched: dict[str, list[tuple[Site, Node]]] = {}
    for site in filter(program.may_revise, walk(program.roots)):
        for node in site.nodes():
            if _is_bare_digit(values, site, node):
                _quote(program, site, node)
            target = child(node, "function")
            if target and target.type == "identifier" and not (program.callee(node) or site.variable(target)):
                unmatched.setdefault(text(target), []).append((site, node))
    for name, calls in unmatched.items():
        if name not in library.NAMES and not is_type_name(name, program.scope):
            is_own = any(each in left for each in program.functions.get(name, ()))
            calls[:] = [each for each in calls if is_own or not _mend_call(program, *each, name)]
    for function in program.all_functions():
        if function is not program.main and program.may_revise(function.site):
            is_overload = function.calls or function.name in library.NAMES
            calls = [] if is_overload and function not in left else unmatched.get(function.name, [])
            _add_parameters(program, function, left.get(function, []), calls)


def _strays(program: Program) -> list[_Stray]:
    """In SPoC every name is declared, and no function sees those of `main`. Elsewhere neither is so."""
    is_strict = program.convention == "spoc"
    found: dict[tuple[str, Function | None], _Stray] = {}
    for variable in [*program.unset, *(program.variables if is_strict else ())]:
        in_main = variable.function is not None and variable.function is program.main
        for use in variable.uses:
            is_borrowed = in_main and bool(variable.declarations) and use.function is not program.main
            if (is_borrowed or not variable.declarations) and program.may_revise(use.site):
                stray = _Stray(variable.name, [], is_borrowed)
                found.setdefault((variable.name, use.function), stray).uses.append(use)
    return sorted(found.values(), key=lambda each: (each.uses[0].site.number, each.uses[0].node.start_byte))


def _likeness(program: Program, a: str, b: str) -> float:
    if is_near(a, b):
        return _ENOUGH
    return SequenceMatcher(None, a.lower(), b.lower()).ratio() if program.convention == "spoc" else 0


def _score(program: Program, stray: _Stray, variable: Variable, is_taken: bool) -> float:
    is_parameter = variable.kind == "parameter"
    if variable.name == stray.name or (stray.is_borrowed and not is_parameter):
        return 0
    if not all(_is_visible(program, variable, use) for use in stray.uses):
        return 0
    depth, room = max(len(subscripted(use.node)) - 1 for use in stray.uses), dimensions(variable.written)
    is_whole_array = variable.written.name == "[]" and not depth
    if (room is not None and depth > room) or (is_whole_array and not call_around(stray.uses[0].node)):
        return 0
    if variable.is_const and not all(use.access == "read" for use in stray.uses):
        return 0
    others = {use.access for use in variable.uses[1:]}
    has_value = is_parameter or variable.is_implicit or variable.declarations[0].found.value is not None
    is_idle = not is_taken and ("read" not in others or (others == {"read"} and not has_value))
    if not others and not is_taken and (stray.is_unset if is_parameter else depth and depth == room):
        return _ENOUGH + _likeness(program, stray.name, variable.name)  # it fits whatever its name
    if stray.is_borrowed or not (is_idle or stray.is_lost):
        return 0
    return _likeness(program, stray.name, variable.name) + _SIGN * (is_idle + stray.is_lost)


def _is_visible(program: Program, variable: Variable, use: Use) -> bool:
    first = variable.uses[0].site
    if variable.kind == "field" or variable.function not in (None, use.function):
        return False
    if variable.is_implicit:
        return program.convention != "spoc" and first.number < use.site.number
    home = first if first.fragment.kind != "declaration" else first.parent
    return first.number <= use.site.number and home in (None, *use.site.outward())


def _rename(program: Program, site: Site, node: Node, name: str) -> None:
    site.replace(node, name)
    program.slips[text(node)] = name
    program.doubt(site, f"'{text(node)}' is unknown, so it is read as '{name}'")


def _meets_letter(values: Values, site: Site, node: Node) -> bool:
    """Whether a node is compared with a character, subtracted from one, or the key of a map of them."""
    parent = node.parent
    if parent and parent.type == "subscript_argument_list":
        table = values.exact(site, child(parent.parent, "argument"))
        return table.name in MAPS and argument(table) == CHAR
    is_paired = operator(parent) in (*COMPARISONS, "-", "+") and child(parent, "right") == node
    return is_paired and values.exact(site, child(parent, "left")) == CHAR


def _is_bare_digit(values: Values, site: Site, node: Node) -> bool:
    """SPoC's writers leave the quotes off `s[i] - '0'` and `s[i] == '7'`."""
    if node.type != "number_literal" or len(text(node)) > 1 or values.program.convention != "spoc":
        return False
    sign, holder = operator(node.parent), child(child(node.parent, "left"), "argument")
    if site.is_settled or not _meets_letter(values, site, node):
        return False
    if sign in ("-", "+"):
        return sign + text(node) == "-0"
    return not sign or (values.exact(site, holder) == STRING and (text(node) != "0" or sign in ("==", ">=")))


def _quote(program: Program, site: Site, node: Node) -> None:
    site.replace(node, f"'{text(node)}'")
    program.doubt(site, f"{text(node)} is read as the character '{text(node)}'")


def _mend_call(program: Program, site: Site, call: Node, name: str) -> bool:
    scores = {
        function.name: _likeness(program, name, function.name) + _SIGN * (1 + (not function.calls))
        for function in program.all_functions()
        if function.required <= len(arguments(call)) <= len(function.parameters)
        and not (function.is_method or function is program.main)
    }
    best = max(scores, key=scores.__getitem__, default="")
    if not best or scores[best] < _ENOUGH or (name not in program.functions and site.scope.lookup(name)):
        return False
    _rename(program, site, call.children[0], best)
    return True


def _add_parameters(
    program: Program, function: Function, strays: list[_Stray], calls: list[tuple[Site, Node]]
) -> None:
    """What a function reads and never gets is what its calls pass and it has no name for."""
    listed, site = parameter_list(function.node), function.site
    if listed is None or not (strays or calls):
        return
    missing = [stray.name for stray in sorted(strays, key=lambda stray: stray.is_borrowed)]
    shared = {each.name for line in walk([site]) for each in line.variables.values() if each.function is None}
    written = [text(part) for part in parts(listed) if text(part) != "void"]
    added: list[str] = []
    for index in range(max(len(written), *(len(arguments(call)) for _, call in calls), 0)):
        if index < len(written) and function.parameters[index].name:
            continue
        passed = [
            word for _, call in calls for each in arguments(call)[index:][:1] for word in lex(text(each))
        ]
        # Best is a missing name that is passed in this place, as in a recursive call.
        options = [
            *(word for word in passed if word in missing),
            *missing,
            *(word for word in passed if word in shared),
        ]
        options += [f"unused{index + 1}"] * (program.convention == "spoc")
        if (name := next((each for each in options if each not in added), None)) is None:
            return
        added.append(name)
        written[index : index + 1] = [f"{written[index] if index < len(written) else 'auto'} {name}"]
    if added:
        site.replace(listed, f"({', '.join(written)})")
        program.doubt(site, f"'{function.name}' gets parameters that are not named here: {', '.join(added)}")
    elif not all(stray.is_borrowed for stray in strays):
        program.open_ended.add(function.name)

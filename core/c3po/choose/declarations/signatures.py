"""The heads of functions: their results, their parameters, and how those are passed."""

from tree_sitter import Node

from c3po.choose.declarations.access import whole_path
from c3po.choose.declarations.forms import parameter_list
from c3po.choose.declarations.holes import can_spell, conflict, has_holes
from c3po.choose.declarations.linking import parameter_for
from c3po.choose.declarations.model import Function, Program, Site, Variable, arguments, called
from c3po.choose.declarations.values import Values
from c3po.cpp.syntax import child, lex, parts, text
from c3po.cpp.types import CONTAINERS, INT, MAPS, STRING, UNKNOWN, VOID, Type, is_number, spell
from c3po.program import Message

_PLACES = ("identifier", "subscript_expression", "field_expression", "pointer_expression")


def reopen_results(program: Program, snippet: bool) -> None:
    """Where the returns of a function contradict its result, let them decide it."""
    for function in program.all_functions():
        result = function.result
        is_unused = all(
            call.parent and call.parent.type == "expression_statement" for _, call in function.calls
        )
        if function is program.main:
            result.written = result.type = INT
        elif function.site.is_verbatim or (snippet and not function.site.body):
            continue
        elif (
            function.gives_value
            if result.written == VOID
            else is_number(result.written) and is_unused and not function.gives_value
        ):
            result.written = result.type = UNKNOWN


def write_signatures(values: Values) -> None:
    program = values.program
    changed = _changed_parameters(program)
    for function in program.all_functions():
        generic = []
        for index, parameter in enumerate(function.parameters):
            if not parameter.declarations:
                continue
            spelled = spell(parameter.type)
            if _is_generic(values, function, index):
                spelled = f"T{index + 1}"
                generic.append(f"typename {spelled}")
            _write_parameter(program, function, index, spelled, parameter in changed)
        if generic:
            function.site.prefix(function.node, f"template <{', '.join(generic)}> ")
        if not generic or not function.gives_value:
            _write_result(function)
        _close(program, function)
    for (site, node), owner in program.returns.items():
        in_main = owner is program.main and owner is not None
        if not parts(node) and in_main:
            site.replace(node, "return 0;")
        elif not parts(node) and owner and owner.result.type not in (VOID, UNKNOWN):
            site.replace(node, "return {};")


def _close(program: Program, function: Function) -> None:
    """Running off the end of a function that has a result is undefined; newer compilers make it a crash."""
    site = function.site
    if (
        function is program.main
        or site.is_verbatim
        or function.result.type in (VOID, UNKNOWN)
        or not site.body
    ):
        return
    if _leaves(site.body):
        return
    last = site.body[-1]
    value = parts(last.fragment.nodes[-1]) if last.fragment.kind == "expression_statement" else []
    if value and program.callee(value[0]) is function:
        last.prefix(value[0], "return ")
        program.doubt(last, f"'{function.name}' has a result, so this value is returned")
    else:
        last.after.append("return {};")
        program.doubts.append(Message(site.number, f"'{function.name}' may end without a result", "note"))


def _leaves(block: list[Site]) -> bool:
    """Whether every way through a block may be taken to end in a return."""
    for site in reversed(
        [site for site in block if site.statement.status == "untranslated" or site.statement.code]
    ):
        words = lex(site.statement.code)
        is_branch = site.fragment.kind in ("if_statement", "else_clause")
        if not is_branch:
            is_endless = words[:4] in (["while", "(", "true", ")"], ["for", "(", ";", ";"])
            return (
                is_endless
                or not words
                or not {"return", "throw", "exit", "switch", "catch"}.isdisjoint(
                    words[:1] if "for" in words or "while" in words else words
                )
            )
        is_last = site is block[-1]
        has_default = "else" in words and "if" not in words[words.index("else") :]
        if (is_last and not has_default) or not (_leaves(site.body) if site.body else "return" in words):
            return False
        if words[0] == "if":
            return True
    return False


def _write_result(function: Function) -> None:
    site, result, written = function.site, function.result.type, child(function.node, "type")
    declarator = child(function.node, "declarator")
    if written is None or declarator is None:
        return
    if function.is_lambda:
        listed = parameter_list(function.node)
        name = site.text(child(declarator, "declarator"))
        passed = ", ".join(
            _parameter_type(site.text(part), each)
            for part, each in zip(parts(listed), function.parameters, strict=True)
        )
        site.before.append(f"function<{spell(result)}({passed})> {name};")
        site.replace(written, f"{name} = [&]{site.text(listed)} -> {spell(result)}", declarator)
    elif can_spell(result) and result != function.written_result:
        site.replace(written, spell(result))


def _parameter_type(declaration: str, parameter: Variable) -> str:
    before, _, after = declaration.partition("=")[0].rpartition(parameter.spelling)
    return (before.strip() + after.strip()) or declaration


def _is_object(program: Program, type_: Type) -> bool:
    return type_.name in CONTAINERS or program.scope.body(type_) is not None


def _changed_parameters(program: Program) -> set[Variable]:
    """Those that a function changes in place, by itself or through another function."""
    parameters = [each for function in program.all_functions() for each in function.parameters]
    givers: dict[Variable, list[Variable]] = {}
    pending = []
    for parameter in parameters:
        for use in parameter.uses:
            by_element = whole_path(use.node) != use.node
            if use.access == "touch" and (by_element or parameter.type != STRING):
                pending.append(parameter)
            if taker := parameter_for(program, use):
                givers.setdefault(taker, []).append(parameter)
        if parameter.is_reference and not parameter.is_const:
            pending.append(parameter)
    changed: set[Variable] = set()
    while pending:
        parameter = pending.pop()
        if parameter not in changed:
            changed.add(parameter)
            pending += givers.get(parameter, ())
    return changed


def _is_generic(values: Values, function: Function, index: int) -> bool:
    """Whether a parameter without a type is given values that no one type can hold, or that has no name."""
    parameter = function.parameters[index]
    if function.is_lambda or text(child(parameter.declarations[0].node, "type")) != "auto":
        return False
    given = (
        values.value(site, each)
        for site, call in function.calls
        for each in arguments(call)[index : index + 1]
    )
    return parameter.written == UNKNOWN and (
        not can_spell(parameter.type) or any(conflict(each, parameter.type) for each in given)
    )


def _write_parameter(
    program: Program, function: Function, index: int, spelled: str, is_changed: bool
) -> None:
    parameter = function.parameters[index]
    declaration = parameter.declarations[0]
    site, found, written = declaration.site, declaration.found, child(declaration.node, "type")
    type_ = parameter.type
    is_hole = has_holes(found.type) and "auto" in text(written)
    if written is None:
        return
    if found.type.name in ("[]", "*"):
        if is_hole:
            site.replace(written, spell(type_.args[0]))
        return
    is_big = _is_object(program, type_) or type_ == STRING
    by_reference = is_big and is_changed and not found.is_reference and "byval" not in site.wording
    by_reference &= is_hole or program.may_repair(site)
    spelled = spelled if is_hole else text(written)
    # A reference cannot bind to a temporary.
    temporaries = _temporaries(function, index)
    if is_hole and found.is_reference and not found.is_const and temporaries:
        site.replace(declaration.node, f"{spelled} {parameter.spelling}")
    elif (
        by_reference
        and child(declaration.node, "default_value") is None
        and (not temporaries or (len(temporaries) < len(function.calls) and can_spell(type_)))
    ):
        site.replace(written, f"{spelled}&")
        for (
            caller,
            value,
        ) in temporaries:  # other callers must see the change; an assignment gives a reference
            caller.replace(value, f"{spell(type_)}() = {caller.text(value)}")
    elif (
        is_hole
        and is_big
        and not (is_changed or found.is_reference or found.is_const)
        and _can_be_const(parameter)
    ):
        site.replace(written, f"const {spelled}&")
    elif is_hole:
        site.replace(written, spelled)


def _temporaries(function: Function, index: int) -> list[tuple[Site, Node]]:
    return [
        (site, value)
        for site, call in function.calls
        for value in arguments(call)[index : index + 1]
        if value.type not in _PLACES and called(value) not in ("at", "front", "back")
    ]


def _can_be_const(parameter: Variable) -> bool:
    return not _holds_map(parameter.type) and all(use.access == "read" for use in parameter.uses[1:])


def _holds_map(type_: Type) -> bool:
    """`m[key]` does not compile on a const map, and a record may hold one."""
    is_record = not type_.args and not is_number(type_) and type_ != STRING
    return type_.name in MAPS or is_record or any(map(_holds_map, type_.args))

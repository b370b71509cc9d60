"""Adds what the writer left out: declarations, signatures, prototypes and `main`."""

from c3po.choose.declarations.arrangement import Arrangement, rebuild
from c3po.choose.declarations.linking import near_name
from c3po.choose.declarations.model import Program, Variable
from c3po.choose.declarations.placement import Placement
from c3po.choose.declarations.repairs import Repairs
from c3po.choose.declarations.revision import revise
from c3po.choose.declarations.signatures import write_signatures
from c3po.choose.declarations.sizes import grow_one_based
from c3po.choose.declarations.solving import Solver
from c3po.choose.inference import Inference
from c3po.cpp.scope import Scope
from c3po.program import Message, Statement


def complete_program(
    statements: list[Statement], inference: Inference
) -> tuple[list[Statement], list[Message]]:
    """A whole program, as new statements."""
    program = revise(statements, inference.outer or Scope(), inference.convention, snippet=False)
    messages = _edit(program, snippet=False)
    messages += [message for variable in program.unset if (message := _never_set(program, variable))]
    return Arrangement(program).run(), sorted(messages, key=lambda message: message.line)


def complete_snippet(
    statements: list[Statement], scope: Scope, inference: Inference, source: str = ""
) -> tuple[list[Statement], list[Message]]:
    """Lines for the file `source`, where `scope` is visible. A name that they never set is taken to exist."""
    program = revise(statements, inference.outer or scope, inference.convention, snippet=True)
    messages = _edit(program, snippet=True, source=source)
    return rebuild(program.roots, program, set()), messages


def _edit(program: Program, snippet: bool, source: str = "") -> list[Message]:
    solver = Solver(program, snippet)
    solver.guess()
    Repairs(solver.evidence, source).run()
    notes = grow_one_based(program)
    Placement(program).run()
    write_signatures(solver.evidence)
    return [*dict.fromkeys(program.doubts), *notes]


def _never_set(program: Program, variable: Variable) -> Message | None:
    # The writer's own C++ may use a library name or a macro that we do not know; the compiler is its judge.
    sites = [use.site for use in variable.uses if not use.site.is_verbatim and use.site.fragment.ok]
    if near := near_name(program, variable):
        return Message(
            variable.uses[0].site.number, f"'{variable.name}' is never set; did you mean '{near}'?"
        )
    return Message(sites[0].number, f"'{variable.name}' is never set", "error") if sites else None

"""The whole pipeline behind one class."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from c3po.build.testing import read_tests
from c3po.choose.around import NOTHING, Around
from c3po.choose.completion import complete_program
from c3po.choose.inference import Inference
from c3po.choose.search import Progress, search
from c3po.choose.select import Selector
from c3po.classify.classifier import Classifier
from c3po.cpp.scope import Scope
from c3po.cpp.types import UNKNOWN, Type
from c3po.errors import C3POError
from c3po.generate.device import pick_device
from c3po.generate.loading import load_generator
from c3po.lines import LineModel
from c3po.model import SHIPPED
from c3po.phrases.applying import Taught, masked
from c3po.program import Convention, Line, Message, Statement, Translation, walk
from c3po.project.settings import Project
from c3po.project.template import Template
from c3po.read.layout import read_layout
from c3po.read.rows import is_action
from c3po.read.text import clean
from c3po.recent import Recent
from c3po.render.blocks import render
from c3po.render.source import render_program
from c3po.render.style import Style

_REMEMBERED = 3000  # choices of a line; a file of 500 lines makes about 1,500
_TITLE = re.compile(r"(?!.* (?:is|are|be|equals) )[A-Z][\w '-]*")


@contextmanager
def _refusing_deep_code() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise C3POError(
            "an expression is too long or too deeply nested; split it into several lines"
        ) from None


class Translator:
    """Translates pseudocode to C++. Use one from one thread at a time.

    `model` is a model folder, by default the shipped one, and `device` is auto, cpu, cuda or mps. `notify`
    is told when a GPU fails and the CPU takes over. Bad input and damaged models raise `c3po.C3POError`.
    """

    def __init__(
        self,
        model: Path | str | None = None,
        device: str = "auto",
        notify: Callable[[str], None] | None = None,
    ) -> None:
        folder = Path(model) if model else SHIPPED
        self.lines = LineModel(load_generator(folder), pick_device(device), notify or warnings.warn)
        self.classifier = Classifier.load(folder)
        self._known = Recent[Statement](_REMEMBERED)
        self._drafted = Recent[tuple[list[Statement], Inference]](1)

    def translate(
        self,
        text: str,
        *,
        snippet: bool = False,
        budget: int | None = None,
        tests: Path | None = None,
        convention: Convention | None = None,
        progress: Progress | None = None,
        project: Project = Project(),
    ) -> Translation:
        """A whole program, checked with at most `budget` compiler runs; or with `snippet`, just the lines."""
        if not snippet:
            return search(
                self.drafter(text, convention, project),
                budget,
                read_tests(tests) if tests else None,
                progress,
                wide=lambda: self.drafter(text, convention, project, wide=True)({}),
            )
        lines, problems = self._read(text, project)
        convention = convention or project.convention or self._convention(text, lines)
        selector = self._selector(Scope(), convention, project, snippet=True, names_exist=True)
        with _refusing_deep_code():
            statements, _ = selector.select(lines, {})
        rendered = render(statements, Style(), comments=False)
        code = "".join(line + "\n" for line, _ in rendered)
        return Translation(
            code, statements, [origin for _, origin in rendered], _sorted(problems, statements)
        )

    def drafter(
        self,
        text: str,
        convention: Convention | None = None,
        project: Project = Project(),
        *,
        wide: bool = False,
    ) -> Callable[[Mapping[Line, str]], Translation]:
        """A function that drafts the whole program, with some of its lines pinned to given code.

        With `wide`, the lines that are not sure get more alternatives, for a search.
        """
        lines, problems = self._read(text, project)
        convention = convention or project.convention or self._convention(text, lines)
        template = Template(project.template) if project.template else None
        selector = self._selector(template.scope if template else Scope(), convention, project)
        selector.wide = wide

        @_refusing_deep_code()
        def draft(pins: Mapping[Line, str]) -> Translation:
            statements, inference = selector.select(lines, pins)
            if not (pins or wide or template):
                self._drafted.keep((text, convention, project), (statements, inference))
            program, notes = complete_program(statements, inference)
            code, origins = template.render(program) if template else render_program(program, Style())
            return Translation(code, statements, origins, _sorted([*problems, *notes], statements))

        return draft

    @_refusing_deep_code()
    def choose(
        self,
        lines: list[Line],
        scope: Scope,
        convention: Convention = "plain",
        project: Project = Project(),
        outside: Around = NOTHING,
    ) -> tuple[list[Statement], Inference]:
        """The C++ of lines that go between the code `outside`, where `scope` is visible.

        The project's convention, where it has one, replaces the inferred `convention`.
        """
        convention = project.convention or convention
        selector = self._selector(scope, convention, project, snippet=True)
        selector.outside = outside
        return selector.select(lines, {})

    def drafted(
        self, text: str, convention: Convention, project: Project
    ) -> tuple[list[Statement], Inference] | None:
        """The chosen lines of the last whole program, if that was this one."""
        return self._drafted.get((text, project.convention or convention, project))

    def is_taught(self, text: str, scope: Scope, project: Project) -> bool:
        """Whether a line, or a comment without its `//`, asks for one of the project's phrases.

        The classifier has never seen those and may call them prose, so ask this first: such a line is
        pseudocode. It runs no network, and costs nothing in a project without phrases.
        """
        rest = masked(clean(text), scope, project.phrases) if project.phrases else None
        return rest is not None and (not rest[0] or self.classifier.judge(*rest).prose < 0.5)

    def _selector(
        self,
        scope: Scope,
        convention: Convention,
        project: Project,
        *,
        snippet: bool = False,
        names_exist: bool = False,
    ) -> Selector:
        outer = scope.child()
        for name in self.lines.generator.training.get("names", ()):  # a tuned model writes these unasked
            if not scope.lookup(name):
                outer.declare(name, UNKNOWN)
        outer.integer = Type(project.integer) if project.integer else None
        taught = Taught(project.phrases, outer, convention) if project.phrases else None
        return Selector(
            self.lines, self.classifier, outer, convention, self._known, snippet, names_exist, taught=taught
        )

    def _read(self, text: str, project: Project) -> tuple[list[Line], list[Message]]:
        """The layout alone cannot tell an unmarked title from a first step, so the classifier is asked."""
        lines, problems = read_layout(text)
        if len(lines) > 1 and not lines[0].body and lines[1].number > lines[0].number + 1:
            first = lines[0]
            is_words = _TITLE.fullmatch(first.text) and not is_action(first.text)
            is_words = is_words and not self.is_taught(first.text, Scope(), project)
            if is_words and (" " not in first.text or self.classifier.judge(first.text, Scope()).prose > 0.5):
                lines[0] = Line(first.number, "", comment=f"{first.text} {first.comment}".strip())
                problems.append(Message(first.number, "taken as the title", "note"))
        return lines, problems

    def _convention(self, text: str, lines: list[Line]) -> Convention:
        found = self.classifier.convention([line.text for line in walk(lines) if line.text])
        # The classifier sees no braces, and SPoC's `main` has none.
        return "plain" if found == "spoc" and re.search(r"main\(\)\s*\{", text) else found


def _sorted(messages: list[Message], statements: list[Statement]) -> list[Message]:
    return sorted([*messages, *_doubts(statements)], key=lambda message: message.line)


def _doubts(statements: list[Statement]) -> Iterator[Message]:
    for statement in walk(statements):
        if statement.line and statement.status == "untranslated":
            yield Message(statement.line.number, f"cannot translate this line{_reasons(statement)}", "error")
        elif statement.line and statement.status == "doubtful":
            others = " or ".join(f"`{candidate.code}`" for candidate in statement.candidates[1:3])
            text = f"check `{statement.code}` ({statement.confidence:.0%} sure{_reasons(statement)})"
            yield Message(statement.line.number, text + f"; it may mean {others}" * bool(others))


def _reasons(statement: Statement) -> str:
    return "".join(f"; {reason}" for reason in statement.reasons)

"""Sets a program into the project's template."""

from dataclasses import replace

from c3po.cpp.scope import Scope
from c3po.cpp.syntax import tokens
from c3po.cpp.types import VOID
from c3po.program import Statement
from c3po.project.format import DEFINITIONS, MAIN
from c3po.read.context import scope_at
from c3po.render.blocks import Row, render
from c3po.render.includes import missing
from c3po.render.names import own_names
from c3po.render.source import render_program
from c3po.render.style import detect_style


class Template:
    def __init__(self, text: str) -> None:
        self._lines = text.strip("\n").split("\n")
        gaps = [line.strip() for line in self._lines]
        self._definitions, self._main = gaps.index(DEFINITIONS), gaps.index(MAIN)
        self._code = "\n".join("" if line.strip() in (DEFINITIONS, MAIN) else line for line in self._lines)
        self._style = detect_style(f"#include <version>\n{self._code}")  # it is C++, whatever it includes
        self._is_void = scope_at(self._code, self._main).returns == VOID
        self.scope: Scope = scope_at(self._code, self._definitions)

    def render(self, program: list[Statement]) -> tuple[str, list[int | None]]:
        """As `render_program`, for a program that has its `main`."""
        main = next((each for each in program if each.is_block and " main(" in each.code), None)
        if main is None:  # the writer's own, on one line
            return render_program(program, self._style)
        code, origins = render_program([each for each in program if each is not main], self._style)
        # The includes and the using directive are the template's business.
        definitions = [
            (text, origin)
            for text, origin in zip(code.split("\n"), origins, strict=False)
            if origin is not None or not text.startswith(("#include", "using namespace"))
        ]
        while definitions and not definitions[0][0]:
            del definitions[0]
        steps = main.body[:-1] if main.body and main.body[-1].code == "return 0;" else main.body
        indent = self._lines[self._main].partition(MAIN)[0]
        names = own_names(code)
        body = render([*map(self._fitted, steps)], self._style, indent, names=names)
        rows: list[Row] = [(line, None) for line in self._lines]
        rows[self._main : self._main + 1] = body
        is_spaced = not definitions and not self._lines[self._definitions + 1].strip()
        rows[self._definitions : self._definitions + 1 + is_spaced] = definitions
        whole = "\n".join(text for text, _ in rows)
        top = whole.count("\n", 0, tokens(whole)[0].start())  # below a comment that heads the file
        rows[top:top] = [(f"#include <{header}>", None) for header in missing(whole, whole)]
        return "".join(text + "\n" for text, _ in rows), [origin for _, origin in rows]

    def _fitted(self, step: Statement) -> Statement:
        """The steps of `main` may go into a function that returns nothing, such as `solve`."""
        if not self._is_void or "[&]" in step.code:
            return step
        words = tokens(step.code)
        code = step.code
        for first, value, last in reversed([*zip(words, words[1:], words[2:], strict=False)]):
            if (first[0], value[0], last[0]) == ("return", "0", ";"):
                code = code[: first.end()] + code[last.start() :]
        return replace(step, code=code, body=[*map(self._fitted, step.body)])

"""Find the pseudocode lines that may have caused a compiler's error."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from c3po.build.diagnostics import CompileError
from c3po.cpp.declarations import declare
from c3po.cpp.library import HEADERS
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, lex
from c3po.cpp.types import Type
from c3po.program import Line, Statement, Translation

# How much less likely than the line of the error itself a declaration is to be the cause.
_NAMED_IN_ERROR = 2.0
_USED_ON_LINE = 3.5
_UNKNOWN = re.compile(r"'(\w+)' was not declared|undeclared identifier '(\w+)'")
_QUOTED = re.compile(r"'([^']*)'")


@dataclass
class Suspicion:
    doubt: float = 0.0
    names: set[str] = field(default_factory=set)  # the declarations in question; none on the error's own line
    unknown: set[str] = field(default_factory=set)  # the names that the compiler did not find on this line


Suspects = dict[Line, Suspicion]
Places = dict[int | str, Suspects]  # a place is an input line, or an added line's text


def _source_line(error: CompileError, translation: Translation) -> int | None:
    """The input line that an error is on. A line that was added has none."""
    if error.line is None or not 0 <= error.line < len(translation.origins):
        return None
    return translation.origins[error.line]


@lru_cache(maxsize=4096)
def declared(code: str) -> dict[str, Type | None]:
    """The names that a line declares, for the lines after it or for its body."""
    inner = declare(code, Scope())
    return {name: inner.lookup(name) for name in inner.names()}


class Blame:
    """An index of where a program's names come from."""

    def __init__(self, statements: dict[Line, Statement]) -> None:
        self._lines: dict[int, list[Line]] = defaultdict(list)
        self._declarers: dict[str, list[Line]] = defaultdict(list)
        self._first_use: dict[str, Line] = {}
        self._returns_to: dict[Line, Line] = {}
        self._previous = {after: before for line in statements for before, after in pairwise(line.body)}
        for line, statement in statements.items():
            self._lines[line.number].append(line)
            readings = {statement.code, *(candidate.code for candidate in statement.candidates)}
            for name in {name for code in readings for name in declared(code)}:
                self._declarers[name].append(line)
            for name in _names(statement.code) - HEADERS.keys():
                self._first_use.setdefault(name, line)
            if function := (line if function_name(statement) else self._returns_to.get(line)):
                self._returns_to.update(dict.fromkeys(line.body, function))
        self._statements = statements

    def suspects(self, errors: list[CompileError], translation: Translation) -> Places:
        """For each place with an error, its suspects."""
        code = translation.code.split("\n")
        places: Places = {}
        for error in errors:
            number = _source_line(error, translation)
            written = code[error.line] if error.line is not None and error.line < len(code) else error.text
            suspects = places.setdefault(written if number is None else number, {})
            own = [] if number is None else self._lines[number]
            for line in own:
                suspects.setdefault(line, Suspicion()).unknown.update(
                    map("".join, _UNKNOWN.findall(error.text))
                )
                if "else" in lex(written) and line in self._previous:
                    suspects.setdefault(self._previous[line], Suspicion(_NAMED_IN_ERROR))
            quoted = _names(" ".join(_QUOTED.findall(error.text)))
            used = _names(written)
            causes = [(line, name) for name in sorted(used) for line in self._origins(name, number)]
            causes += [(line, name) for line in self._functions(own) for name in self._declared(line)]
            for line, name in causes:
                if line not in own:
                    suspicion = suspects.setdefault(line, Suspicion(_USED_ON_LINE))
                    suspicion.names.add(name)
                    if name in quoted:
                        suspicion.doubt = _NAMED_IN_ERROR
        return places

    def _origins(self, name: str, number: int | None) -> list[Line]:
        """The line that declares a name or could, or else the first use, from which its type was inferred."""
        declarers = self._declarers.get(name, [])
        before = [line for line in declarers if number is None or line.number <= number]
        first = [self._first_use[name]] if name in self._first_use else []
        return before[-2:] or declarers[:1] or first

    def _functions(self, lines: list[Line]) -> list[Line]:
        """The heads of the functions that these lines return from."""
        returning = (line for line in lines if "return" in lex(self._statements[line].code))
        return [self._returns_to[line] for line in returning if line in self._returns_to]

    def _declared(self, line: Line) -> list[str]:
        return list(declared(self._statements[line].code))


def _names(code: str) -> set[str]:
    return {token for token in lex(code) if token.isidentifier()} - KEYWORDS


def function_name(statement: Statement) -> str:
    """The name of the function whose head this is, or nothing."""
    names = declared(statement.code) if statement.body else {}
    return next((name for name, kind in names.items() if kind and kind.name == "function"), "")

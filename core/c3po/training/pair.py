"""A line of training data, whatever its source."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from c3po.cpp.scope import Scope
from c3po.cpp.types import Type
from c3po.generate.vocabulary import Query
from c3po.program import Convention, Role
from c3po.read.surroundings import Cues
from c3po.read.text import clean
from c3po.read.tokens import tokenise
from c3po.training.align import as_said
from c3po.training.normalise import normalise


class Example(NamedTuple):
    query: Query
    code: tuple[str, ...]  # normalised tokens; none where the code does not parse


@dataclass(frozen=True)
class Pair:
    text: str
    code: str
    role: Role
    convention: Convention
    scope: Scope
    cues: Cues = ()

    def alone(self) -> "Pair":
        """With nothing of its program."""
        return Pair(self.text, self.code, "open", self.convention, Scope())

    def query(self) -> Query:
        return Query(
            tokenise(clean(self.text), self.scope, self.convention), self.role, self.convention, self.cues
        )

    def example(self) -> Example:
        query, code = self.query(), normalise(self.code, self.text)
        return Example(query, tuple(as_said(code, query.tokens) if self.convention == "spoc" else code))


def scope_of(types: Mapping[str, Type]) -> Scope:
    scope = Scope()
    for name, type_ in types.items():
        scope.declare(name, type_)
    return scope

"""A line of training data, whatever its source."""

from dataclasses import dataclass
from typing import NamedTuple

from c3po.cpp.scope import Scope
from c3po.generate.vocabulary import Query
from c3po.program import Convention, Role
from c3po.read.text import clean
from c3po.read.tokens import tokenise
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

    def example(self) -> Example:
        query = Query(tokenise(clean(self.text), self.scope, self.convention), self.role, self.convention)
        return Example(query, tuple(normalise(self.code, self.text)))

"""A line of training data, whatever its source."""

from dataclasses import dataclass

from c3po.cpp.scope import Scope
from c3po.program import Convention, Role


@dataclass(frozen=True)
class Pair:
    text: str
    code: str
    role: Role
    convention: Convention
    scope: Scope

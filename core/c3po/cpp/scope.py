"""The names that are visible at a place in a program."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from c3po.cpp.types import POINTERS, UNKNOWN, Type, argument


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str  # empty when it has none; "..." stands for any number of arguments
    type: Type
    is_reference: bool = False
    is_const: bool = False
    is_optional: bool = False


Signature = tuple[Parameter, ...]


def fold(name: str) -> str:
    """One spelling for `errorCount`, `error_count` and `ERROR_COUNT`."""
    return name.lower().replace("_", "")


class Scope:
    """One block, record or namespace, and through its parents all that surrounds it."""

    def __init__(self, parent: "Scope | None" = None, record: str = "") -> None:
        self.parent = parent
        self.record = record  # the record or namespace whose body this is
        self.returns: Type | None = parent.returns if parent and not record else None
        self.integer: Type | None = parent.integer if parent else None  # the project's default
        self._types: dict[str, Type] = {}
        self._constants: set[str] = set()
        self._signatures: dict[str, list[Signature]] = {}
        self._folded: dict[str, str] = {}
        self._used: list[Scope] = []  # base classes, and namespaces opened with `using`
        self._records: dict[str, Scope] = {}
        self._members: dict[str, Type] = {}  # of all records declared here
        self._folded_members: dict[str, str] = {}
        self._stamp = 0  # a hash of all that was declared here, or in a record here
        self._continues = False

    def child(self) -> "Scope":
        return Scope(self)

    def continued(self) -> "Scope":
        """The rest of this block, in a scope of its own so that this one stays as it is."""
        rest = Scope(self)
        rest._continues = True
        return rest

    def fingerprint(self) -> Hashable:
        """Equal for scopes in which the same is visible, so that work on a line need not be done again."""
        return tuple([scope._stamp for scope in self._chain() if scope._stamp])

    def place(self) -> Hashable:
        """A fingerprint that also tells what a line may declare or return here."""
        return self.fingerprint(), self._stamp, self._continues, self.record, self.returns

    def declare(self, name: str, type_: Type, *, const: bool = False) -> None:
        self._note(name, type_, const)
        self._types[name] = type_
        self._folded[fold(name)] = name
        if const:
            self._constants.add(name)
        else:
            self._constants.discard(name)
        if self.record and self.parent:
            for outer in self.parent._outward():
                outer._members[name] = type_
                outer._folded_members[fold(name)] = name

    def declare_function(self, name: str, result: Type, parameters: Signature) -> None:
        """Declare a function, or one more overload of it."""
        self.declare(name, Type("function", (result, *(parameter.type for parameter in parameters))))
        self._note(parameters)
        earlier = [each for scope in self._earlier() for each in scope._signatures.get(name, ())]
        known = self._signatures.setdefault(name, earlier)
        if parameters not in known:
            known.append(parameters)

    def declare_alias(self, name: str, type_: Type) -> None:
        self.declare(name, Type("type", (type_,)))

    def declare_record(self, name: str, members: Mapping[str, Type] | None = None) -> "Scope":
        """Declare or reopen a record or a namespace. What is declared in the result becomes its member."""
        self.declare_alias(name, Type(name))
        body = self._records.get(name)
        if body is None or body.parent is not self:
            body = Scope(self, name)
        for outer in self._outward():
            outer._records[name] = body
        for member, type_ in (members or {}).items():
            body.declare(member, type_)
        return body

    def use(self, other: "Scope") -> None:
        """Make the names of a base class or a namespace visible here."""
        self._note(other._stamp)
        self._used += [scope for scope in (other, *other._used) if scope not in self._used]

    @contextmanager
    def with_holes(self, names: Iterable[str]) -> Iterator[None]:
        """For a while, let `names` stand for unknown types, as a template's parameters do."""
        hidden = {name: self._types.get(name) for name in names}
        self._types |= dict.fromkeys(hidden, Type("type", (UNKNOWN,)))
        yield
        for name, type_ in hidden.items():
            if type_:
                self._types[name] = type_
            else:
                del self._types[name]

    def owner(self, name: str) -> "Scope | None":
        """The scope in which the visible `name` was declared."""
        scope: Scope | None = self
        while scope:  # the innermost loop of all checks, so it does without `_chain`
            if name in scope._types:
                return scope
            for used in scope._used:
                if name in used._types:
                    return used
            scope = scope.parent
        return None

    def lookup(self, name: str) -> Type | None:
        owner = self.owner(name)
        return owner._types[name] if owner else None

    def declared_here(self, name: str) -> bool:
        return name in self._types or any(name in earlier._types for earlier in self._earlier())

    def is_const(self, name: str) -> bool:
        owner = self.owner(name)
        return owner is not None and name in owner._constants

    def signatures(self, name: str) -> list[Signature]:
        """The parameters of each declaration of a function."""
        owner = self.owner(name)
        return owner._signatures.get(name, []) if owner else []

    def is_reference(self, function: str, index: int) -> bool:
        """Whether `function` may change its argument number `index` through a reference."""
        found = (signature[index] for signature in self.signatures(function) if index < len(signature))
        return any(parameter.is_reference and not parameter.is_const for parameter in found)

    def body(self, type_: Type) -> "Scope | None":
        """The scope of a user's record or namespace."""
        name = type_.name.rpartition("::")[2]
        return next((scope._records[name] for scope in self._chain() if name in scope._records), None)

    def members(self, type_: Type) -> Mapping[str, Type]:
        """The members of a user's record, inherited ones included, or of the record that it points to."""
        body = self.body(argument(type_) if type_.name in POINTERS else type_)
        scopes = [*reversed(body._used), body] if body else []
        return {name: member for scope in scopes for name, member in scope._types.items()}

    def member_type(self, name: str) -> Type | None:
        """The type of a member of that name in any visible record."""
        return next((scope._members[name] for scope in self._chain() if name in scope._members), None)

    def find(self, folded: str) -> str | None:
        """The visible name, or else the member, that `fold` turns into `folded`."""
        member = None
        for scope in self._chain():
            if folded in scope._folded:
                return scope._folded[folded]
            member = member or scope._folded_members.get(folded)
        return member

    def names(self) -> list[str]:
        """Every visible name, innermost scope first."""
        return list(dict.fromkeys(name for scope in self._chain() for name in scope._types))

    def _earlier(self) -> list["Scope"]:
        """The scopes that hold earlier parts of this very block or namespace."""
        if self._continues and self.parent:
            return [self.parent]
        return [scope for scope in self._used if scope.record == self.record] if self.record else []

    def _note(self, *facts: Hashable) -> None:
        for scope in self._outward() if self.record else (self,):
            scope._stamp = hash((scope._stamp, self.record, facts))

    def _chain(self) -> list["Scope"]:
        chain: list[Scope] = []
        scope: Scope | None = self
        while scope:
            chain.append(scope)
            chain += scope._used
            scope = scope.parent
        return chain

    def _outward(self) -> Iterator["Scope"]:
        """This scope and those around it, up to the first that is not a record or a namespace."""
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent if scope.record else None

"""A program as declaration inference sees it: lines that can be edited, and the variables that they share."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from tree_sitter import Node

from c3po.cpp.declarators import Declarator
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import Fragment, child, encode, parts, text
from c3po.cpp.types import UNKNOWN, Type
from c3po.program import Convention, Message, Statement

# "update" changes the value that is there; "touch" changes an element or a member.
Access = Literal["read", "set", "update", "touch"]

# C++ types a "deduced" variable by itself. A "bound" one also cannot leave its loop or lambda.
Kind = Literal["local", "deduced", "bound", "parameter", "field", "result"]


@dataclass(eq=False)
class Site:
    """One statement, with the edits that will be made to it."""

    statement: Statement
    fragment: Fragment
    parent: "Site | None"
    previous: "Site | None"
    scope: Scope  # what is visible here besides the program's variables
    function: "Function | None"
    body: list["Site"] = field(default_factory=list)
    variables: dict[int, "Variable"] = field(default_factory=dict)  # by the byte at which the name starts
    before: list[str] = field(default_factory=list)  # declarations to add ahead of it
    after: list[str] = field(default_factory=list)  # statements to add behind it
    exported: list[str] = field(default_factory=list)  # declarations to add at file scope
    is_global: bool = False  # the whole line belongs at file scope
    _edits: list[tuple[int, int, str]] = field(default_factory=list)
    _prefixes: list[tuple[int, int, str]] = field(default_factory=list)

    @property
    def is_verbatim(self) -> bool:
        is_taught = any(each.as_taught for each in self.statement.candidates[:1])
        return self.statement.status == "verbatim" or is_taught

    @property
    def is_settled(self) -> bool:
        """Whether the writer or a search chose this code, so that it holds no guess of the model's."""
        return self.is_verbatim or self.statement.is_pinned

    @property
    def is_edited(self) -> bool:
        return bool(self._edits or self._prefixes)

    @property
    def number(self) -> int:
        return self.statement.line.number if self.statement.line else 0

    @property
    def wording(self) -> str:
        """The pseudocode, in lower case."""
        return self.statement.line.text.lower() if self.statement.line else ""

    @property
    def code(self) -> str:
        return self._edited(self.fragment.shift, self.fragment.end, self._prefixes + self._edits).strip()

    def nodes(self) -> tuple[Node, ...]:
        return self.fragment.inner

    def outward(self) -> Iterator["Site"]:
        site: Site | None = self
        while site:
            yield site
            site = site.parent

    def variable(self, node: Node | None) -> "Variable | None":
        return self.variables.get(node.start_byte) if node and node.type in NAMES else None

    def text(self, node: Node | None) -> str:
        """The text of a node, with the edits inside it."""
        return (
            self._edited(node.start_byte, min(node.end_byte, self.fragment.end), self._edits) if node else ""
        )

    def replace(self, node: Node, new: str, last: Node | None = None) -> None:
        """Replace a node, or the nodes up to `last`. Edit inner nodes first: their edits are overwritten."""
        start, end = node.start_byte, min((last or node).end_byte, self.fragment.end)
        self._edits = [edit for edit in self._edits if not (start <= edit[0] and edit[1] <= end)]
        self._edits.append((start, end, new))

    def prefix(self, node: Node, new: str) -> None:
        self._prefixes.append((node.start_byte, node.start_byte, new))

    def _edited(self, start: int, end: int, edits: list[tuple[int, int, str]]) -> str:
        source = b" " * self.fragment.shift + encode(self.fragment.code)
        pieces = []
        for left, right, new in sorted(edits, key=lambda edit: edit[:2]):
            if start <= left and right <= end:
                pieces += [source[start:left].decode(), new]
                start = right
        return "".join(pieces) + source[start:end].decode()


@dataclass(frozen=True, eq=False)
class Use:
    site: Site
    node: Node
    access: Access
    function: "Function | None"


@dataclass(frozen=True, eq=False)
class Declaration:
    site: Site
    node: Node  # the whole declaration, parameter or range-for
    part: Node  # this variable's declarator
    found: Declarator


@dataclass(eq=False)
class Variable:
    name: str
    function: "Function | None"
    kind: Kind = "local"
    written: Type = UNKNOWN  # what the code says of its type
    type: Type = UNKNOWN
    uses: list[Use] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    is_implicit: bool = False  # its first mention is not a declaration
    floats: bool = False  # no mention of it is in a place to declare it for all the others
    is_global: bool = False
    is_constant: bool = False  # known before `main` starts
    is_integral: bool = False  # used where only an integer compiles
    is_vector: bool = False  # written as a C array, but has to be a vector
    is_reference: bool = False
    record: str = ""  # of a field
    suffix: str = ""  # tells it from another thing of its name

    @property
    def spelling(self) -> str:
        return self.name + self.suffix

    @property
    def is_const(self) -> bool:
        return any(each.found.is_const for each in self.declarations)

    def has(self, *accesses: Access) -> bool:
        return any(use.access in accesses for use in self.uses)

    def absorb(self, other: "Variable") -> None:
        for use in other.uses:
            use.site.variables[use.node.start_byte] = self
        self.uses += other.uses
        self.declarations += other.declarations
        if self.written == UNKNOWN:
            self.written = self.type = other.written
        other.uses = []


@dataclass(eq=False)
class Function:
    name: str
    site: Site
    node: Node
    result: Variable
    written_result: Type
    parameters: list[Variable] = field(default_factory=list)
    required: int = 0  # how many of them have no default
    returns: list[tuple[Site, Node]] = field(default_factory=list)
    calls: list[tuple[Site, Node]] = field(default_factory=list)
    is_method: bool = False
    is_lambda: bool = False  # defined inside another function, whose variables it uses

    @property
    def type(self) -> Type:
        return Type("function", (self.result.type, *(parameter.type for parameter in self.parameters)))

    @property
    def gives_value(self) -> bool:
        return any(parts(node) for _, node in self.returns)


@dataclass
class Program:
    convention: Convention
    scope: Scope  # its records, aliases and macros, inside the scope that surrounds it
    roots: list[Site] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    unset: list[Variable] = field(default_factory=list)  # names that cannot be declared
    functions: dict[str, list[Function]] = field(default_factory=dict)
    fields: dict[str, dict[str, Variable]] = field(default_factory=dict)  # by record
    returns: dict[tuple[Site, Node], Function | None] = field(
        default_factory=dict
    )  # those of lambdas are left out
    doubts: list[Message] = field(default_factory=list)  # the guesses of revision
    slips: dict[str, str] = field(default_factory=dict)  # names as they were written, and as they were meant
    open_ended: set[str] = field(default_factory=set)  # functions that seem to lack parameters

    @property
    def main(self) -> Function | None:
        return next((each for each in self.functions.get("main", ()) if not each.is_method), None)

    def all_functions(self) -> list[Function]:
        return [function for overloads in self.functions.values() for function in overloads]

    def callee(self, call: Node) -> Function | None:
        """The program's own function that a call expression calls."""
        target = child(call, "function")
        member = child(target, "field")
        count = len(arguments(call))
        for function in self.functions.get(text(member or target), ()):
            if function.required <= count <= len(function.parameters) and (function.is_method or not member):
                return function
        return None

    def may_repair(self, site: Site) -> bool:
        """Whether a line that would compile may be changed to mean what pseudocode means by it."""
        return not site.is_verbatim and self.convention != "spoc"

    def may_revise(self, site: Site) -> bool:
        """Whether a line may be changed where the program cannot work. In SPoC, C++ is pseudocode too."""
        return not site.is_verbatim or (self.convention == "spoc" and not site.statement.candidates)

    def doubt(self, site: Site, reason: str) -> None:
        """Mark a line whose new code is a guess."""
        site.statement = replace(site.statement, status="doubtful")
        self.doubts.append(Message(site.number, reason))


NAMES = ("identifier", "type_identifier")  # the grammar takes the `n` of `vector<int> v(n)` for a type


def arguments(call: Node | None) -> list[Node]:
    return parts(child(call, "arguments"))


def called(call: Node | None) -> str:
    """The name of the function or the method that a call expression calls."""
    target = child(call, "function")
    return text(child(target, "field") or target).removeprefix("std::").partition("<")[0]


def receiver(call: Node | None) -> Node | None:
    """The `xs` of `xs.size()`."""
    target = child(call, "function")
    return child(target, "argument") if target and target.type == "field_expression" else None


def call_around(node: Node) -> Node | None:
    """The call of which `node` is an argument."""
    return node.parent.parent if node.parent and node.parent.type == "argument_list" else None


def index_of(subscript: Node) -> Node | None:
    return next(iter(parts(child(subscript, "indices"))), None)


def bare(node: Node) -> Node:
    """An expression without the parentheses round it."""
    while node.type == "parenthesized_expression" and parts(node):
        node = parts(node)[0]
    return node

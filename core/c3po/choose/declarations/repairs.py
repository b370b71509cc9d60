"""Small changes to expressions that their types make certain."""

import re
from functools import cached_property

from tree_sitter import Node

from c3po.choose.declarations.evidence import Evidence
from c3po.choose.declarations.holes import can_spell, fill, is_whole
from c3po.choose.declarations.model import (
    Site,
    arguments,
    bare,
    call_around,
    called,
    index_of,
    receiver,
)
from c3po.choose.declarations.words import is_taken
from c3po.cpp import library
from c3po.cpp.expressions import COMPARISONS
from c3po.cpp.syntax import child, descendants, lex, operator, parts, text
from c3po.cpp.types import (
    C_STRING,
    CHAR,
    DOUBLE,
    INT,
    LONG_LONG,
    SIZE,
    STRING,
    UNKNOWN,
    Type,
    argument,
    common,
    element,
    is_integer,
    is_number,
    spell,
)
from c3po.program import walk

_ZEROS = {LONG_LONG: "0LL", DOUBLE: "0.0"}
_ONE_CHARACTER = re.compile(r"""["']([^\\"']|\\.)["']""")


class Repairs:
    def __init__(self, values: Evidence, surroundings: str) -> None:
        self.surroundings = surroundings  # the file that a snippet goes into
        self.values, self.program = values, values.program
        # A writer's own overload of a library function is left alone; a translated one could lose to it.
        self.renamed = {
            function
            for function in self.program.all_functions()
            if is_taken(function.name) and not function.is_method and self.program.may_repair(function.site)
        }

    def run(self) -> None:
        for site in walk(self.program.roots):
            for node in reversed(site.nodes()):  # inner nodes first
                new = self._needed(site, node)
                if new is None and not site.is_verbatim and site.fragment.ok:
                    new = self._repaired(site, node)
                if new is not None:
                    site.replace(node, new)

    def _needed(self, site: Site, node: Node) -> str | None:
        """What follows from our own declarations, and so applies to every line."""
        if node.type == "sizeof_expression" and parts(node):
            array = site.variable(bare(parts(node)[0]))
            if array and array.is_vector:
                return f"({array.spelling}.size() * sizeof({array.spelling}[0]))"
        if variable := site.variable(node):
            is_array = variable.is_vector or variable.type.name == "vector"
            if is_array and self._wants_pointer(node, variable.is_vector):
                return f"{variable.spelling}.data()"
            return variable.spelling if variable.suffix else None
        if node.type == "identifier" and (overloads := self.program.functions.get(text(node))):
            is_callee = child(node.parent, "function") == node
            function = self.program.callee(node.parent) if node.parent and is_callee else overloads[0]
            return f"{text(node)}_" if function in self.renamed else None
        if (
            node.type in ("template_function", "template_type")
            and "auto" in lex(text(node))
            and node.parent
            and node.parent.type in ("call_expression", "compound_literal_expression")
        ):
            found = self._expected(site, node.parent)
            return spell(found) if can_spell(found) else None
        return None

    def _wants_pointer(self, node: Node, was_array: bool) -> bool:
        call = call_around(node)
        if call and (function := self.program.callee(call)):
            return function.parameters[arguments(call).index(node)].written.name in ("*", "[]")
        takes_range = library.HEADERS.get(called(call)) in ("algorithm", "numeric", "cstring")
        return was_array and (takes_range or operator(node.parent) in ("+", "-"))

    def _expected(self, site: Site, node: Node) -> Type:
        """The type of a construction with holes, such as `vector<auto>(n)`, from where its value goes."""
        parent, call, wanted = node.parent, call_around(node), UNKNOWN
        if function := self.program.returns.get((site, parent)) if parent else None:
            wanted = function.result.type
        elif call and call.type == "init_declarator":
            wanted = element(self.values.exact(site, child(call, "declarator")))
        elif call and (function := self.program.callee(call)):
            wanted = function.parameters[arguments(call).index(node)].type
        elif call:
            wanted = (
                self.values.item(site, receiver(call))
                if receiver(call)
                else element(self._expected(site, call))
            )
        elif parent:
            wanted = self.values.exact(site, child(parent, "left") or child(parent, "declarator"))
        found = fill(fill(self.values.exact(site, node), wanted), self.values.value(site, node))
        return self.values.lattice.settle(found, False, self.values.lattice.integer)

    def _repaired(self, site: Site, node: Node) -> str | None:
        if self._is_real_division(site, node):
            left, right = parts(node)
            return f"static_cast<double>({site.text(bare(left))}) / {site.text(right)}"
        match node.type:
            case "call_expression":
                return self._call(site, node)
            case "binary_expression" if operator(node) in COMPARISONS:
                self._comparison(site, node)
            case "binary_expression" | "assignment_expression" if operator(node) in ("+", "+="):
                self._concatenation(site, node)
            case "subscript_expression" if self.program.convention == "ap":
                self._count_from_one(site, node)
            case "initializer_list":
                self._narrow(site, node)
        return None

    def _is_real_division(self, site: Site, node: Node) -> bool:
        value = node
        while operator(node) == "/" and (parent := value.parent) and not parent.type.endswith("_statement"):
            if parent.type in ("assignment_expression", "init_declarator"):
                target = site.variable(child(parent, "left") or child(parent, "declarator"))
                return target is not None and self.values.real_division(site, target, value) == node
            value = parent
        function = self.program.returns.get((site, value.parent)) if value.parent else None
        return function is not None and self.values.real_division(site, function.result, value) == node

    def _call(self, site: Site, call: Node) -> str | None:
        name, given, target = text(child(call, "function")), arguments(call), child(call, "function")
        if target is None or self.program.callee(call):
            return None
        if name in ("max", "min", "clamp", "__gcd"):
            is_list = len(given) == 1 and given[0].type == "initializer_list"
            types = {self.values.exact(site, each) for each in (parts(given[0]) if is_list else given)}
            if len(types) > 1 and all(map(is_number, types)):
                widest = max(types, key=lambda type_: sum(common(type_, other) == type_ for other in types))
                site.replace(target, f"{name}<{spell(LONG_LONG if widest == SIZE else widest)}>")
        elif name == "accumulate" and len(given) > 2 and text(given[2]) in ("0", "1", '""'):
            item = element(self.values.exact(site, given[0]))
            if item == STRING and text(given[2]) != "1" and len(given) == 3:
                site.replace(given[2], "string()")
            elif item in _ZEROS and text(given[2]) != '""':
                site.replace(given[2], _ZEROS[item].replace("0", text(given[2]), 1))
        elif name == "getline" and len(given) > 1:
            if text(given[0]) == "cin" and self._follows_extraction(site):
                site.replace(given[0], "cin >> ws")
            if self.values.exact(site, given[1]).name == "[]":
                stream, array, *rest = map(site.text, given)
                stream = f"({stream})" if " " in stream else stream
                return f"{stream}.getline({', '.join([array, f'sizeof({array})', *rest])})"
        elif name in ("toupper", "tolower") and operator(call.parent) in ("<<", "+"):
            is_joined = call.parent is not None and self.values.is_text(site, call.parent)
            if is_joined or (operator(call.parent) == "<<" and self.program.may_repair(site)):
                return f"static_cast<char>({site.text(call)})"
        elif called(call) in ("size", "length") and receiver(call) and self._may_wrap(site, call):
            return f"static_cast<int>({site.text(call)})"
        return None

    def _follows_extraction(self, site: Site) -> bool:
        """Whether `cin >> x` may have left a line end, which `getline` would take for an empty line."""
        return self.program.may_repair(site) and "getline" not in site.wording and self._extracts

    @cached_property
    def _extracts(self) -> bool:
        codes = [self.surroundings, *(site.statement.code for site in walk(self.program.roots))]
        return any(re.search(r"\bcin\s*>>", code) for code in codes)

    def _may_wrap(self, site: Site, size: Node) -> bool:
        """Whether this is the size in `i < v.size() - 1`, which is huge when `v` is empty."""
        difference = size.parent
        if difference is None or operator(difference) != "-" or not self.program.may_repair(site):
            return False
        while difference.parent and (
            operator(difference.parent) in ("+", "-", "/")
            or difference.parent.type == "parenthesized_expression"
        ):
            difference = difference.parent
        if operator(difference.parent) not in ("<", "<=", ">", ">="):
            return False
        return any(
            self.values.exact(site, side) in (INT, LONG_LONG)
            for side in parts(difference.parent)
            if side != difference
        )

    def _comparison(self, site: Site, node: Node) -> None:
        """A literal of one character takes the quotes of what it is compared with."""
        sides = parts(node)
        for side, other in (sides, sides[::-1]) if len(sides) == 2 else ():
            if literal := _ONE_CHARACTER.fullmatch(text(side)):
                quote = {CHAR: "'", STRING: '"'}.get(self.values.exact(site, other))
                if quote and not text(side).startswith(quote):
                    site.replace(side, quote + literal[1] + quote)

    def _concatenation(self, site: Site, node: Node) -> None:
        sides = parts(node)
        if len(sides) != 2 or not any(self.values.is_text(site, side) for side in sides):
            return
        types = [self.values.exact(site, side) for side in sides]
        is_append = operator(node) == "+="
        if is_append and (types[0] != STRING or not self.program.may_repair(site)):
            return
        for side, found in zip(sides, types, strict=True):
            letters = (self.values.value(site, part) == CHAR for part in descendants(side))
            if (
                is_number(found)
                and not self.values.is_text(site, side)
                and self.values.value(site, side) != CHAR
            ):
                is_letter = bare(side).type == "binary_expression" and is_integer(found) and any(letters)
                if not (is_letter and is_append):
                    site.replace(
                        side, f"{'static_cast<char>' if is_letter else 'to_string'}({site.text(bare(side))})"
                    )
            elif (
                not is_append
                and found == INT
                and bare(side).type == "binary_expression"
                and not self.values.is_text(site, side)
            ):
                site.replace(side, f"static_cast<char>({site.text(bare(side))})")
        if not is_append and set(types) <= {C_STRING, CHAR} and sides[0].type != "binary_expression":
            literal = sides[types.index(C_STRING)]
            site.replace(literal, f"string({site.text(literal)})")

    def _count_from_one(self, site: Site, subscript: Node) -> None:
        index = index_of(subscript)
        if index is None or self.values.exact(site, child(subscript, "argument")).name not in (
            "vector",
            "deque",
            "string",
        ):
            return
        if text(index).isdecimal():
            site.replace(index, str(int(text(index)) - 1))
        elif operator(index) == "+" and text(child(index, "right")) == "1":
            site.replace(index, site.text(child(index, "left")))
        else:
            is_loose = index.type in ("conditional_expression", "assignment_expression") or operator(
                index
            ) in ("<<", ">>", "&", "|", "^")
            site.replace(index, f"({site.text(index)}) - 1" if is_loose else f"{site.text(index)} - 1")

    def _narrow(self, site: Site, braces: Node) -> None:
        """Braces do not narrow an inferred `long long` to a member that was written as `int`."""
        parent, call = braces.parent, call_around(braces)
        if parent is None or not self.program.may_repair(site):
            return
        if call:
            target = self.values.item(site, receiver(call))
        else:
            target = self.values.exact(site, child(parent, "left") or child(parent, "declarator") or parent)
        members = [each for each in site.scope.members(target).values() if each.name != "function"]
        if target.name in ("vector", "set", "deque"):
            members = [argument(target)] * len(parts(braces))
        for value, member in zip(parts(braces), members, strict=False):
            found = self.values.exact(site, value)
            if (
                is_number(member)
                and is_whole(found)
                and found != member
                and value.type != "number_literal"
                and (not is_integer(member) or common(found, member) != member or found == SIZE)
            ):
                site.replace(value, f"static_cast<{spell(member)}>({site.text(value)})")

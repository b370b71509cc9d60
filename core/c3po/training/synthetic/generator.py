"""Expands the phrase tables' rules into pairs of pseudocode and C++."""

import random
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from c3po.cpp import library
from c3po.cpp.syntax import KEYWORDS
from c3po.cpp.types import Type, spell
from c3po.program import Role
from c3po.training.pair import Pair
from c3po.training.synthetic import precedence
from c3po.training.synthetic.grammar import STYLES, Grammar, Parts, Phrasing, Rule, Slot
from c3po.training.synthetic.world import World

ROLES: dict[str, Role] = {
    "stmt": "statement",
    "line": "statement",
    "head": "head",
    "until": "until",
    "case": "case",
    "field": "field",
}
_CATEGORY_SHARES = [52, 22, 22, 1.4, 1.3, 1.3]
_STYLE_SHARES = [25, 15, 10, 20, 8, 11, 8, 14]
_SLOT = re.compile(r"\$([A-Za-z]\w*)", re.ASCII)
# A range-for whose one-line body changes its variable has to take it by reference.
_CHANGED_ITEM = re.compile(r"for \(auto (?=(\w+) : .*(?:[{;] \1(?: [-+*/%^|&]?= |\+\+|--)|cin[^;]* >> \1\b))")
_SAID_SLOT = re.compile(r"\$(\w+)\0")
_MAX_DEPTH = 14
_COMMONEST_WORDS = 60
_FLATTENED = frozenset(
    {"stmt", "line", "calc", "head"}
)  # common rules are soon learnt, so rare ones get more turns
_MAX_WORDS = 28
_MAX_PART_WORDS = 19

Bindings = dict[str, Type]


class DeadEnd(Exception):
    """No rule fits a slot."""


@dataclass(frozen=True)
class _Piece:
    text: str
    code: str
    is_expression: bool = True


class Generator:
    """With `development`, it makes only pairs that use a phrasing which training never sees."""

    def __init__(self, grammar: Grammar, seed: int | str, development: bool = False) -> None:
        self.grammar = grammar
        self.rng = random.Random(seed)
        self.development = development
        self._rules: dict[tuple[str, Type | None, str], tuple[list[Rule], list[float]]] = {}
        # Any word of the tables may be somebody's variable, apart from the commonest.
        counts = grammar.word_counts.most_common()[_COMMONEST_WORDS:]
        self._words = [
            word
            for word, _ in counts
            if len(word) > 3 and word.isascii() and word.isalpha() and word not in KEYWORDS | library.NAMES
        ]
        self._start("student")

    def pair(self) -> Pair:
        while True:
            [category] = self.rng.choices(list(ROLES), _CATEGORY_SHARES)
            [style] = self.rng.choices(list(STYLES), _STYLE_SHARES)
            self._start(style)
            try:
                piece = self._fill(Slot(category, None), 0, set())
            except DeadEnd:
                continue
            if self._held_out == self.development and piece.text.count(" ") < _MAX_WORDS:
                return self._pair(piece, ROLES[category])

    def part(self, category: str, taken: set[str]) -> Pair:
        """An expression in SPoC's style, whose names are none of `taken`, to splice into another line."""
        while True:
            self._start("crowd")
            self.world.taken |= taken
            with suppress(DeadEnd):
                piece = self._fill(Slot(category, None), 0, set())
                if not self._held_out and piece.text.count(" ") < _MAX_PART_WORDS:
                    return Pair(piece.text, piece.code, "head", "spoc", self.world.scope(False))

    def example(self, rule: Rule) -> tuple[Pair, Type | None]:
        """One use of this very rule and the type that it has there, for checking the tables."""
        self._start(self.rng.choice(sorted(rule.only or STYLES)))
        bindings: Bindings = {}
        wanted = self._resolve(rule.type, rule, bindings) if rule.type else None
        piece = self._expand(rule, bindings, 0)
        return self._pair(piece, ROLES.get(rule.category, "statement")), wanted and self.world.real(wanted)

    def _start(self, style: str) -> None:
        self.style = style
        self.world = World(self.rng, self._words)
        self._held_out = self._has_calc = False

    def _pair(self, piece: _Piece, role: Role) -> Pair:
        world = self.world
        defines_record = re.search(rf"(?:struct|class|using|enum) {world.record}\b", piece.code)
        code = _CHANGED_ITEM.sub("for (auto& ", piece.code)
        return Pair(piece.text, code, role, STYLES[self.style], world.scope(not defines_record))

    def _fill(self, slot: Slot, depth: int, siblings: set[str]) -> _Piece:
        category, type_ = slot.category, slot.type
        if depth > _MAX_DEPTH:
            raise DeadEnd(category)
        if category == "expr":
            # Most lines have one computed value, and few have more.
            simple = self.rng.random() < (0.85 if self._has_calc else 0.45 + 0.08 * depth)
            category = "atom" if simple or not self._fitting("calc", type_)[0] else "calc"
        self._has_calc |= category == "calc" and type_ != Type("bool")
        if name := self._built_in(category, type_, siblings):
            return _Piece(name, f'"{name}"' if category == "words" else name)
        rules, weights = self._fitting(category, type_)
        for rule in self.rng.choices(rules, cum_weights=weights, k=3) if rules else []:
            bindings: Bindings = {}
            if rule.type and type_:
                _unify(rule.type, type_, rule, bindings)
            try:
                return self._expand(
                    rule, bindings, depth + (len(rule.slots) > 1 or category == "calc"), siblings
                )
            except DeadEnd:
                continue
        raise DeadEnd(f"{category} {type_ and spell(type_)}")

    def _built_in(self, category: str, wanted: Type | None, siblings: set[str]) -> str | None:
        world, type_ = self.world, wanted or Type("int")
        match category:
            case "target" if self.rng.random() < 0.4 and self.style != "crowd":
                return world.add(world.undeclared, type_)
            case "var" | "target":
                return world.variable(type_, siblings)
            case "new":
                return world.add(world.bound, wanted)
            case "counter":
                return world.add(world.bound, type_, "counters")
            case "member":
                return world.add(world.members, type_, "members")
            case "function":
                return world.add(world.declared, Type("function", (wanted or Type("void"),)))
            case "newfunction":
                return world.add({}, None, "functions")
            case "record":
                return world.record
            case "literal":
                return world.literal(type_)
            case "number":
                return str(self.rng.choice([self.rng.randrange(2, 11), self.rng.randrange(2, 200)]))
            case "words":
                return world.words()
            case "label":
                return f'"{world.words()}{self.rng.choice([" ", ": ", ": ", " = "])}"'
        return None

    def _fitting(self, category: str, type_: Type | None) -> tuple[list[Rule], list[float]]:
        key = (category, type_, self.style)
        if key not in self._rules:
            rules = [
                rule
                for rule in self.grammar.rules.get(category, [])
                if (not rule.only or self.style in rule.only)
                and (not rule.type or not type_ or _unify(rule.type, type_, rule, {}))
            ]
            self._rules[key] = (
                rules,
                list(
                    accumulate(
                        rule.weight ** (0.7 if category in _FLATTENED else 1) * self._appeal(rule)
                        for rule in rules
                    )
                ),
            )
        return self._rules[key]

    def _appeal(self, rule: Rule) -> float:
        """Dialects mostly use the rules that they have their own words for."""
        if rule.only or any(self.style in phrasing.styles for phrasing in rule.phrasings):
            return 1
        if all(phrasing.styles for phrasing in rule.phrasings):
            return 0.15
        is_glue = len(rule.phrasings[0].parts) == 1
        return 0.25 if STYLES[self.style] in ("python", "cambridge", "ap") and not is_glue else 1

    def _expand(self, rule: Rule, bindings: Bindings, depth: int, siblings: set[str] | None = None) -> _Piece:
        siblings = set(siblings or ()) if len(rule.slots) == 1 else set()
        pieces: dict[str, _Piece] = {}
        for name, slot in rule.slots.items():
            type_ = slot.type and self._resolve(slot.type, rule, bindings)
            pieces[name] = self._fill(Slot(slot.category, type_), depth, siblings)
            siblings.add(pieces[name].code)
        wrapped: set[str] = set()

        def code_of(match: re.Match[str]) -> str:
            if match[1].isupper():
                return spell(self.world.real(self._resolve(Type(match[1]), rule, bindings)))
            piece = pieces[match[1]]
            needed = precedence.level_needed(rule.code[: match.start()], rule.code[match.end() :])
            if not piece.is_expression or (level := precedence.level(piece.code)) >= needed:
                return piece.code
            # "a + b is even" and "print a < b" need no brackets in words; "(a + b) times c" does.
            if rule.category == "calc" and (rule.type != Type("bool") or level < precedence.ARITHMETIC):
                wrapped.add(match[1])
            return f"({piece.code})"

        code = _SLOT.sub(code_of, rule.code)
        template = self._say(self._choose(rule.phrasings).parts)

        def text_of(match: re.Match[str]) -> str:
            if match[1].isupper():
                return code_of(match)
            piece = pieces[match[1]]
            before, after = template[: match.start()], template[match.end() :]
            is_tight = piece.is_expression and precedence.level(piece.code) < precedence.level_needed(
                before, after
            )
            return f"({piece.text})" if match[1] in wrapped or is_tight else piece.text

        text = _SAID_SLOT.sub(text_of, template)
        passed_on = pieces.get(
            rule.code[1:]
        )  # a rule whose code is one slot is as much an expression as that slot
        is_expression = rule.category in ("calc", "atom", "cond") or bool(
            passed_on and passed_on.is_expression
        )
        return _Piece(re.sub(" {2,}", " ", text).strip(), code, is_expression)

    def _choose(self, phrasings: list[Phrasing]) -> Phrasing:
        own = [phrasing for phrasing in phrasings if self.style in phrasing.styles]
        general = [p for p in phrasings if not p.styles and (self.development or not p.held_out)]
        roll = self.rng.random()
        own_share = (
            0.85
            if STYLES[self.style] in ("python", "cambridge", "ap")
            else len(own) / (len(own) + len(general) / 2 or 1)
        )
        if own and roll < own_share:
            options = own
        elif roll < 0.95 and general:
            options = general
        else:  # people mix styles
            options = [p for p in phrasings if not p.held_out]
        chosen = self.rng.choice(options)
        self._held_out |= chosen.held_out
        return chosen

    def _say(self, parts: Parts) -> str:
        said = []
        for part in parts:
            if not isinstance(part, str):
                said.append(self._say(self.rng.choice(part)))
            elif part.startswith("@") and len(part) > 1:
                said.append(self._say(self._choose(self.grammar.words[part[1:]]).parts))
            else:  # the mark keeps a slot's name apart from any letters that follow it
                said.append(part + "\0" * (part.startswith("$") and len(part) > 1))
        return "".join(said)

    def _resolve(self, pattern: Type, rule: Rule, bindings: Bindings) -> Type:
        name = pattern.name
        if not _is_variable(pattern):
            return Type(name, tuple(self._resolve(arg, rule, bindings) for arg in pattern.args))
        if name not in bindings:
            choice = self.rng.choice(rule.limits.get(name) or self.grammar.sets["value"])
            bindings[name] = self._resolve(choice, rule, bindings)
        return bindings[name]


def _is_variable(pattern: Type) -> bool:
    return len(pattern.name) == 1 and pattern.name.isupper()


def _unify(pattern: Type, type_: Type, rule: Rule, bindings: Bindings) -> bool:
    if not _is_variable(pattern):
        return (pattern.name, len(pattern.args)) == (type_.name, len(type_.args)) and all(
            _unify(part, arg, rule, bindings) for part, arg in zip(pattern.args, type_.args, strict=True)
        )
    if pattern.name in bindings:
        return bindings[pattern.name] == type_
    limits = rule.limits.get(pattern.name)
    bindings[pattern.name] = type_
    return not limits or any(_unify(limit, type_, rule, bindings) for limit in limits)

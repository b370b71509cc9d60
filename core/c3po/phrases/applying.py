"""Translates a line that holds taught phrases.

A phrase that is the whole line needs no model. One inside a larger line gives way to a stand-in name, which
the model copies like any other, and its code takes the stand-in's place afterwards.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count

from c3po.choose.checks import faults
from c3po.choose.ranking import Place
from c3po.cpp.declarations import declare
from c3po.cpp.expressions import type_of
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex, parse_line
from c3po.cpp.types import BOOL, UNKNOWN, VOID, is_number
from c3po.phrases.filling import expand, fill, repeated_effects
from c3po.phrases.matching import Match, matches
from c3po.phrases.phrase import Phrase, Phrasebook, Slot
from c3po.phrases.values import outline, value_tokens
from c3po.program import Candidate, Convention, Line, Statement
from c3po.render.spacing import join_tokens

Modelled = Callable[[Line, Place], Statement]  # the model's own translation of a line

_PLAUSIBLE = 0.3  # below this confidence, the words round a phrase or in its slot are not pseudocode
_FOREIGN = re.compile(
    r"\*\*|//|\^|<>|\[ ?-|[<>].* [<>]|(?<![\w.>:])(?:len|str|int|ord|chr|sum|length|size)\("
    r"|\b(?:True|False|TRUE|FALSE|null|nil)\b|\.(?:size|length|len)\b(?!\()"
)


@dataclass(frozen=True)
class Taught:
    phrases: Phrasebook
    outer: Scope  # where the names of a phrase's code are declared, once it is used
    convention: Convention

    def __call__(self, line: Line, place: Place, modelled: Modelled) -> Statement | None:
        """None where the line holds no phrase."""
        found = matches(line.text, place.scope, self.phrases)
        if not found:
            return None
        reading = _Reading(self, line, replace(place, scope=place.scope.child()), modelled)
        statement = reading.read(found)
        if statement is None:
            return None
        missing = {name for phrase in reading.used for name in phrase.names if not place.scope.lookup(name)}
        problems = [
            fault
            for fault in faults(statement.code, place.scope)
            if fault.name not in missing and fault.kind != "unset"
            if not (fault.kind == "undeclared" and place.names_exist)
        ]
        # "add 1 to total" is not the taught "add order to book", as a number has no members.
        is_misfit = any(fault.kind in ("syntax", "member", "type") for fault in problems)
        if is_misfit and modelled(line, place).status == "sure":
            return None
        for name in missing:
            self.outer.declare(name, UNKNOWN)
        if line.role == "head" and not parse_line(statement.code).is_head:
            reading.doubts.append("lines are indented under this one, but it opens no block")
        return reading.judged(statement, tuple(fault.text for fault in problems))


def masked(text: str, scope: Scope, phrases: Phrasebook) -> tuple[str, Scope] | None:
    """The line with a stand-in for each phrase, and a scope that has them. None where it holds no phrase."""
    scope, original = scope.child(), text
    while found := matches(text, scope, phrases):
        match = found[0]
        if match.is_whole and (match.phrase.kind != "expression" or isinstance(match.phrase.parts[0], str)):
            return "", scope
        if match.is_whole:  # "the order is stale" remarks on something, and asks for nothing
            return None
        if match.phrase.kind == "head":
            return _body_of(match), scope
        text = _stand_in(match, match.phrase.line.removesuffix(";"), text, scope)[1]
    return None if text == original else (text, scope)


def _stand_in(match: Match, code: str, text: str, scope: Scope) -> tuple[str, str]:
    """Declares a name for the match, and returns it and the line that has it."""
    names = (f"taughtPart{number}" for number in count(1))
    name = next(each for each in names if each not in text and not scope.lookup(each))
    if match.phrase.kind == "statement":
        scope.declare_function(name, VOID, ())
        return name, f"{match.before} {name}() {match.after}".strip()
    found = type_of(code, scope)
    scope.declare(name, BOOL if found == UNKNOWN and isinstance(match.phrase.parts[0], Slot) else found)
    gap = "" if match.before.endswith(("(", "[")) else " "
    return name, f"{match.before}{gap}{name}{' ' * match.after[:1].isalpha()}{match.after}".strip()


def _body_of(match: Match) -> str:
    return re.sub(r"(?i)^[,: ]*(?:(?:do|then)\b)?", "", match.after).strip()


@dataclass
class _Reading:
    taught: Taught
    line: Line
    place: Place
    modelled: Modelled
    used: list[Phrase] = field(default_factory=list)
    copied: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    confidence: float = 1.0
    is_sure: bool = True
    expressions: dict[str, str] = field(default_factory=dict)  # by stand-in
    statements: dict[str, str] = field(default_factory=dict)
    locals: Scope = field(default_factory=Scope)

    def read(self, found: list[Match]) -> Statement | None:
        text = self.line.text
        while options := self._best(found):
            (match, code), *rivals = options
            self._note(match, rivals)
            if match.is_whole:
                return self._whole(options)
            if match.phrase.kind == "head":
                return self._headed(code, _body_of(match))
            if match.phrase.kind == "expression":
                code = code.removesuffix(";")
            name, text = _stand_in(match, code, text, self.place.scope)
            (self.statements if match.phrase.kind == "statement" else self.expressions)[name] = code
            declare(code, self.locals)
            found = matches(text, self.place.scope, self.taught.phrases)
        return self._surrounded(text) if self.used else None

    def judged(self, statement: Statement, problems: tuple[str, ...]) -> Statement:
        reasons = tuple(dict.fromkeys([*self.doubts, *problems]))
        phrase = "; ".join(dict.fromkeys(each.pseudocode for each in self.used))
        copied = dict.fromkeys([*statement.candidates[0].copied, *self.copied])
        shown = tuple(each for each in copied if self._stand_ins.isdisjoint(lex(each)))
        best, *others = (
            replace(each, phrase=each.phrase or phrase, copied=shown) for each in statement.candidates
        )
        return Statement(
            statement.code,
            "sure" if self.is_sure and not reasons else "doubtful",
            self.line,
            confidence=self.confidence / (2 if reasons else 1),
            candidates=(replace(best, faults=problems), *others),
            reasons=reasons,
        )

    @property
    def _stand_ins(self) -> set[str]:
        return {*self.expressions, *self.statements}

    def _best(self, found: list[Match]) -> list[tuple[Match, str]]:
        """The first match that can be filled, and those as good as it that give other code."""
        options: dict[str, Match] = {}
        for match in found:
            if options and match.rank != next(iter(options.values())).rank:
                break
            if code := self._filled(match):
                options.setdefault(code, match)
        return [(match, code) for code, match in options.items()]

    def _note(self, match: Match, rivals: list[tuple[Match, str]]) -> None:
        self.used.append(match.phrase)
        self.copied += match.values.values()
        for rival, _ in rivals:
            other = "in another way" if rival.phrase is match.phrase else f"'{rival.phrase.pseudocode}'"
            self.doubts.append(f"it fits the phrase '{match.phrase.pseudocode}', and also {other}")
        last = match.phrase.parts[-1]
        if match.is_open and isinstance(last, Slot):
            value = match.values[last.name]
            if is_number(type_of(value, self.place.scope)):
                self.doubts.append(f"the phrase takes only '{value}'; brackets would let it take more")

    def _filled(self, match: Match) -> str | None:
        values = {}
        for name, written in match.values.items():
            value = self._value(written)
            if value is None:
                return None
            values[name] = value
        # The scope of the reading lies inside the line's own.
        blocks = (self.locals, self.place.scope.parent or self.locals)
        code = fill(match.phrase, values, lambda name: any(each.declared_here(name) for each in blocks))
        if code:
            self.doubts += [
                f"`{each}` is evaluated more than once" for each in repeated_effects(match.phrase, values)
            ]
        return code

    def _value(self, written: str) -> str | None:
        scope = self.place.scope
        tokens = value_tokens(written, scope)
        code = join_tokens(
            [
                word
                for each in tokens
                for word in lex(each.text if each.match or each.is_literal else each.raw)
            ]
        )
        is_real_division = "/" in lex(code) and self.taught.convention not in ("plain", "spoc")
        is_foreign = _FOREIGN.search(re.sub(r'"(?:[^"\\]|\\.)*"', '""', code)) or is_real_division
        _, is_worded, unknown = outline(tokens)
        if is_foreign or is_worded:
            # What a value means does not depend on what its function returns.
            inner = scope.child()
            inner.returns = None
            for name in unknown:  # they are reported once the whole line is known
                inner.declare(name, UNKNOWN)
            statement = self._asked(
                Line(self.line.number, f"return {written}"), replace(self.place, scope=inner)
            )
            value = re.fullmatch(r"return (.*);", statement.code) if statement else None
            if not value or ";" in lex(value[1]) or (len(lex(value[1])) == 1 < len(tokens)):
                return None
            code = value[1]
        whole = expand(f"_({code});", self.expressions, self.statements)
        return whole[2:-2] if whole and parse_line(whole).ok else None

    def _asked(self, line: Line, place: Place) -> Statement | None:
        """The model's translation, if it has understood every word."""
        statement = self.modelled(line, place)
        if not statement.code or statement.confidence < _PLAUSIBLE:
            return None
        # A word that was left out or not known is quoted in a reason that is no fault of the code.
        if any(each[0] == "'" and each not in statement.candidates[0].faults for each in statement.reasons):
            return None
        self.confidence *= statement.confidence
        self.is_sure &= statement.status == "sure"
        return statement

    def _whole(self, options: list[tuple[Match, str]]) -> Statement:
        code = options[0][1]
        best = Candidate(code, 0.0, as_taught=True)
        rivals = (replace(best, code=other, phrase=rival.phrase.pseudocode) for rival, other in options[1:])
        return Statement(code, candidates=(best, *rivals))

    def _headed(self, head: str, body: str) -> Statement | None:
        """A taught head with its body on the same line."""
        line = Line(self.line.number, body)
        self.place = replace(self.place, scope=declare(head, self.place.scope).child(), may_break=True)
        self.line, whole = line, self.line
        known = len(self.used)
        inner = self.read(found) if (found := matches(body, self.place.scope, self.taught.phrases)) else None
        self.line = whole
        if inner is None and len(self.used) == known:
            inner = self._asked(line, self.place)
        if inner is None or parse_line(inner.code).is_head:
            return None
        code = f"{head} {{ {inner.code} }}"
        return Statement(code, candidates=(Candidate(code, 0.0),))

    def _surrounded(self, text: str) -> Statement | None:
        statement = self._asked(replace(self.line, text=text), self.place)
        if statement is None:
            return None
        needed = self._stand_ins.intersection(lex(text))
        candidates = []
        for each in statement.candidates:
            words = set(lex(each.code))
            # Code that is nothing but the stand-ins has lost the words round them.
            is_bare = words <= {*needed, *"();"} and len(needed) == 1
            code = (
                None
                if is_bare or not needed <= words
                else expand(each.code, self.expressions, self.statements)
            )
            if code:
                candidates.append(replace(each, code=code))
            elif each is statement.candidates[0]:
                return None
        placed = (fault for fault in statement.candidates[0].faults if "declared" not in fault)
        self.doubts += (fault for fault in placed if self._stand_ins.isdisjoint(re.findall(r"\w+", fault)))
        return Statement(candidates[0].code, candidates=tuple(candidates))

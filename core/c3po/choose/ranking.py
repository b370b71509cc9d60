"""Scores a line's readings against its scope, its place in the layout and its own words."""

import math
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from tree_sitter import Node

from c3po.choose.checks import Fault, faults, is_cpp
from c3po.choose.declarations.words import is_near
from c3po.choose.symbols import as_spelt
from c3po.combine.fill import Combined, spell
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import child, lex, parse_line, text
from c3po.generate.generator import Readings
from c3po.generate.vocabulary import Query
from c3po.program import Candidate, Line
from c3po.read.tokens import Token

UNUSABLE = 20.0
BREAKABLE = frozenset({"for", "while", "do", "switch"})
_PENALTIES = {
    "syntax": UNUSABLE,
    "undeclared": 3.0,
    "unset": 0.0,
    "redeclared": 3.0,
    "member": 7.0,
    "type": 6.0,
    "mismatch": 0.0,
}
_INVENTED_NAME = 8.0
_MISPLACED = 7.0
_DROPPED = 4.0  # more than an undeclared name, or leaving the name out would look like the cure
_EXPECTED = 0.8  # the tagger's chance above which a token must be in the code
_NAME_AS_TEXT = 5.0
_AS_WRITTEN = math.log(0.3)  # so it stands in only where the model has no better idea
_UNLIKE_CPP = re.compile(r"\^|\*\*|//|<-|\[ -|\bnot\b|^[^(=]*,")  # valid there, but meant otherwise
_OTHER_BOUND = 4.0
_BOUND = re.compile(r"(for \([^;]*; [^;<>]+ [<>])(=?)( [^;&|]+)(?=;)")
_SETTLED = frozenset(
    {
        "inclusive",
        "exclusive",
        "inclusively",
        "exclusively",
        "including",
        "excluding",
        "range",
        "than",
        "times",
    }
    | {"<", "<=", ">", ">=", "..<", "..="}
)


@dataclass(frozen=True)
class Place:
    """Where a line stands."""

    scope: Scope
    may_be_else: bool
    may_break: bool
    names_exist: bool  # unknown names are taken to be declared elsewhere

    def fingerprint(self) -> Hashable:
        return self.scope.place(), self.may_be_else, self.may_break, self.names_exist


@dataclass(frozen=True)
class Ranked:
    candidate: Candidate
    chance: float  # the model's own log probability
    unread: tuple[str, ...]  # words that the model does not know and did not copy
    guess: str = ""  # what was assumed of the line's spelling


def rank(query: Query, readings: Readings, place: Place, margin: float) -> list[Ranked]:
    """Best first. Readings that cannot come within `margin` of the best are not looked at."""
    ranked: dict[str, Ranked] = {}
    for combined, chance in sorted(
        [*readings.options, *_as_written(query, place)], key=lambda option: -option[1]
    ):
        if any(other.candidate.score - margin >= chance for other in ranked.values()):
            break
        code = as_spelt(spell(combined, place.scope), query.tokens)
        problems = list(_problems(code, combined, query, place))
        dropped = _dropped(combined, query, readings)
        score = chance - sum(penalty for _, penalty in problems) - _DROPPED * len(dropped)
        copied = dict.fromkeys(
            t.raw
            for t, c in zip(query.tokens, readings.chances, strict=True)
            if t.text in combined.copied and (c > 0.5 or t.match or t.is_literal)
        )
        candidate = Candidate(code, score, tuple(copied), dropped, tuple(said for said, _ in problems))
        ranked.setdefault(
            code, Ranked(candidate, chance, tuple(w for w in readings.strange if w not in combined.copied))
        )
    best_first = sorted(ranked.values(), key=lambda each: -each.candidate.score)
    return [each for each in best_first if each.candidate.score >= best_first[0].candidate.score - margin]


def with_other_bound(candidates: list[Candidate], query: Query) -> list[Candidate]:
    """Where it is open whether a loop includes its end, the other reading is the first alternative."""
    best = candidates[0]
    bound = _BOUND.search(best.code)
    if not bound or any(token.raw.lower() in _SETTLED for token in query.tokens):
        return candidates
    before, equals, limit = bound.groups()
    # "to n - 1" was written `< n`, so its other reading is `< n - 1`.
    is_shifted = (
        not equals and "- 1" in " ".join(token.text for token in query.tokens) and "- 1" not in best.code
    )
    flipped = f"{before}{limit} - 1" if is_shifted else before + "=" * (not equals) + limit
    code = best.code.replace(bound[0], flipped, 1)
    other = next(
        (each for each in candidates if each.code == code), replace(best, code=code, score=-math.inf)
    )
    other = replace(other, score=max(other.score, best.score - _OTHER_BOUND))
    return [best, other, *(each for each in candidates[1:] if each.code != code)]


def _as_written(query: Query, place: Place) -> Iterator[tuple[Combined, float]]:
    """A line that lacks only its semicolon may well mean what it means in C++."""
    tokens = query.tokens
    has_words = any(a.shape.startswith("word") and b.shape.startswith("word") for a, b in pairwise(tokens))
    if has_words or query.role not in ("statement", "open"):
        return
    code = " ".join(token.text if token.match else token.raw for token in tokens) + ";"
    is_real_division = "/" in code and query.convention not in ("plain", "spoc")
    if not (is_real_division or _UNLIKE_CPP.search(code)) and is_cpp(Line(0, code), place.scope):
        yield Combined(tuple(lex(code)), frozenset(token.text for token in tokens)), _AS_WRITTEN


def _problems(code: str, combined: Combined, query: Query, place: Place) -> Iterator[tuple[str, float]]:
    found = faults(code, place.scope)
    yield from (
        (fault.text, penalty) for fault in found if (penalty := _penalty(fault, combined, query, place))
    )
    if any(fault.kind == "syntax" for fault in found):
        return
    fragment = parse_line(code)
    if query.role == "head" and not fragment.is_head:
        yield "lines are indented under this one, but it opens no block", _MISPLACED
    elif query.role in ("statement", "field", "until") and fragment.is_head:
        yield "this opens a block, but no lines are indented under it", _MISPLACED
    elif query.role != "until" and code.endswith(");") and _has_empty_body(fragment.nodes[-1]):
        yield "this has no body; indent the lines that belong to it", _MISPLACED
    if (query.role == "case") != code.startswith(("case ", "default:")) and query.role != "open":
        yield "a switch holds labels, and nothing else does", _MISPLACED
    if code.startswith("else") and not place.may_be_else:
        yield "there is no 'if' before this 'else'", _MISPLACED
    words = set(combined.parts)
    for token in query.tokens:
        if token.shape.startswith("word") and _is_name_as_text(token, words, query, place.scope):
            yield f"'{token.raw}' is taken as text", _NAME_AS_TEXT
    if not place.may_break and words & {"break", "continue"} and not words & BREAKABLE:
        yield "this is not inside a loop", _MISPLACED


def _has_empty_body(statement: Node) -> bool:
    body = child(statement, "body") or child(statement, "consequence")
    return text(body) == ";"


def _is_name_as_text(token: Token, words: set[str], query: Query, scope: Scope) -> bool:
    """Whether the code prints or compares a word itself, where a variable is the likelier meaning."""
    quoted = f'"{token.raw}"'
    if quoted not in words or any(other.text == quoted for other in query.tokens):
        return False
    is_slip = (
        len(token.raw) > 3 and token.raw.islower() and any(is_near(name, token.raw) for name in scope.names())
    )
    return token.match == "exact" or token.text in words or token.raw == "it" or is_slip


def _penalty(fault: Fault, combined: Combined, query: Query, place: Place) -> float:
    if fault.kind not in ("undeclared", "unset"):
        return _PENALTIES[fault.kind]
    is_written = (
        any(fault.name in re.findall(r"\w+", copy) for copy in combined.copied) or "_" in fault.name[1:]
    )
    if not is_written:
        return _INVENTED_NAME
    if place.names_exist:
        return 0.0
    # SPoC's writers declare everything, so there a name that is merely set is as suspect as one that is read.
    return _PENALTIES["undeclared" if query.convention == "spoc" else fault.kind]


def _dropped(combined: Combined, query: Query, readings: Readings) -> tuple[str, ...]:
    """The names and literals that the tagger expects, and that the code leaves out."""
    code = "".join(combined.parts)
    missing = (
        token.raw
        for token, chance in zip(query.tokens, readings.chances, strict=True)
        if chance > _EXPECTED
        and token.text not in combined.copied
        and not (token.shape in ("chain", "group") and token.text.replace(" ", "") in code)
    )
    return tuple(dict.fromkeys(missing))

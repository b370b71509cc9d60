"""Splices people's lines into longer ones, where dropped operands are the usual fault."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from c3po.cpp.declarations import declare
from c3po.cpp.expressions import type_of
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex
from c3po.cpp.types import UNKNOWN, is_number
from c3po.render.spacing import join_tokens
from c3po.training.normalise import normalise
from c3po.training.pair import Pair, scope_of
from c3po.training.synthetic import precedence
from c3po.training.synthetic.generator import Generator

_MAX_WORDS = 42
_ARITHMETIC = frozenset("+-*/%")
_EDGES = frozenset({"<", ">", "<=", ">=", "==", "!=", "&&", "||", ",", "<<", "?", ":"})
_BEFORE_OPERAND = _EDGES | _ARITHMETIC | {"=", "+=", "-=", "*=", "/=", "%=", "return", "(", "["}
_AFTER_OPERAND = _EDGES | _ARITHMETIC | {";", ")", "]"}
_IMPLIED = frozenset({"a", "0", "1", "2"})
_TAKES_VARIABLES = frozenset({"swap", "getline", "sizeof", "memset", "cin"})
_SAID_OPERATOR = r"[-+*/%^&|]|\b(?:plus|minus|times|mod|modulo|modulus|multiplied|divided|over)\b"
_TIGHT_BEFORE = re.compile(rf"(?:{_SAID_OPERATOR})(?: by| with)? ?$")
_TIGHT_AFTER = re.compile(rf" ?(?:{_SAID_OPERATOR})")
_VALUE = re.compile(r"(?:(?:set|let|change) (\S+) (?:to|be) |(\w+) ?= ?|return )(.+)")
_CONDITION = re.compile(r"if (.+?)(?:,? then| do the following|:)?")
_DECLARATION = re.compile(r"((?:const )?(?:int|long long|double|bool|char|string)) (\w+(?:[,;[]| =).*)")
_SIGN = re.compile(r" ([-+*/%<>]|[<>=!]?=) ")


class Recombiner:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        tidy = (replace(pair, code=join_tokens(normalise(pair.code, pair.text))) for pair in pairs)
        self.lines = list(filter(_is_faithful, tidy))
        self.heads = [
            p for p in self.lines if p.role == "head" and re.match(r"(if|while|for|else)\b", p.code)
        ]
        self.simple = [p for p in self.lines if p.role == "statement" and _is_simple(p)]
        self.conditions = list(_conditions(self.heads))
        self.values = list(_values(self.simple))
        self.declarations = defaultdict[str, list[Pair]](list)
        for pair in self.lines:
            if match := _DECLARATION.fullmatch(pair.code):
                self.declarations[match[1]].append(pair)

    def pair(self, generator: Generator) -> Pair | None:
        """None where the lines drawn do not fit together."""
        rng = generator.rng
        if not (self.heads and self.simple and self.conditions and self.values and self.declarations):
            return None
        roll = rng.random()
        pair: Pair | None
        if roll < 0.2:
            head = self._compound(generator) if roll < 0.05 else rng.choice(self.heads)
            body = _sequence(rng.choices(self.simple, k=rng.choice([1, 1, 1, 2, 2, 3])), rng)
            joint = rng.choice([", ", ", ", ", ", " then ", ", then ", " "])
            pair = head and body and _joined(head, body, joint, f"{head.code} {{ {body.code} }}")
            pair = pair and replace(pair, role="statement")
        elif roll < 0.35:
            pair = self._compound(generator)
        elif roll < 0.43:
            pair = self._declaration(rng)
        elif roll < 0.46:
            pair = _sequence(rng.choices(self.simple, k=2), rng)
        else:
            pair = self._widened(rng.choice(self.lines), generator)
        if pair and rng.random() < 0.2:
            pair = self._widened(pair, generator) or pair
        return _respaced(pair, rng) if pair and pair.text.count(" ") < _MAX_WORDS else None

    def _compound(self, generator: Generator) -> Pair | None:
        """A head whose condition joins several."""
        rng = generator.rng
        parts = [
            rng.choice(self.conditions) if rng.random() < 0.7 else generator.part("longtest", set())
            for _ in range(rng.choice([1, 2, 2, 2, 3, 3, 4]))
        ]
        whole: Pair | None = parts[0]
        for part in parts[1:]:
            word, sign = rng.choice([("and", "&&")] * 5 + [("or", "||")] * 4 + [("&&", "&&"), ("||", "||")])
            whole = whole and _joined(whole, part, f" {word} ", f"{whole.code} {sign} {part.code}")
            if whole and part is not parts[-1] and rng.random() < 0.2:
                whole = _parenthesised(whole)
        word = rng.choice(["if", "if", "if", "else if", "while"])
        return whole and replace(whole, text=f"{word} {whole.text}", code=f"{word} ({whole.code})", cues=())

    def _declaration(self, rng: random.Random) -> Pair | None:
        [base] = rng.choices(list(self.declarations), [len(each) for each in self.declarations.values()])
        first, second = rng.choices(self.declarations[base], k=2)
        code = f"{first.code.removesuffix(';')},{second.code.removeprefix(base)}"
        return _joined(first, second, rng.choice([", ", " and ", "; "]), code)

    def _widened(self, pair: Pair, generator: Generator) -> Pair | None:
        """The line with an expression in place of one of its names or numbers."""
        rng, code = generator.rng, lex(pair.code)
        places = list(_operands(pair, code))
        if not places:
            return None
        at, said = rng.choice(places)
        before, after = pair.text[: said.start()], pair.text[said.end() :]
        is_tight = bool(
            _ARITHMETIC & {code[at - 1], code[at + 1]}
            or _TIGHT_BEFORE.search(before)
            or _TIGHT_AFTER.match(after)
        )
        if rng.random() < 0.3:
            value = rng.choice(self.values)
            value = _parenthesised(value) if is_tight else value
        else:
            taken = set(re.findall(r"\w+", f"{pair.text} {pair.code}".lower()))
            value = generator.part("longclosed" if is_tight else "longvalue", taken)
        joined = _joined(pair, value, "", " ".join([*code[:at], value.code, *code[at + 1 :]]))
        return joined and replace(joined, text=before + value.text + after)


def _is_faithful(pair: Pair) -> bool:
    """Whether words and code have the same names and numbers. Splicing would multiply a writer's slip."""
    said, written = (
        {word for word in re.findall(r"\w+", each) if pair.scope.lookup(word) or word.isdecimal()} - _IMPLIED
        for each in (pair.text, pair.code)
    )
    return said == written


def _operands(pair: Pair, code: list[str]) -> Iterator[tuple[int, re.Match[str]]]:
    """The numbers that are only read, and that the words and the code each have once."""
    for at in range(1, len(code) - 1) if _TAKES_VARIABLES.isdisjoint(code) else ():
        part = code[at]
        is_operand = code[at - 1] in _BEFORE_OPERAND and code[at + 1] in _AFTER_OPERAND
        if is_operand and (part.isdecimal() or is_number(pair.scope.lookup(part) or UNKNOWN)):
            said = list(re.finditer(rf"(?<![\w.'\"]){part}(?![\w.'\"])", pair.text))
            if len(said) == code.count(part) == 1:
                yield at, said[0]


def _conditions(heads: Sequence[Pair]) -> Iterator[Pair]:
    for pair in heads:
        said = _CONDITION.fullmatch(pair.text)
        if (
            said
            and pair.code.startswith("if (")
            and not re.search(r"\|\||&&|\?|\b(?:and|or|then|do)\b", pair.code + said[1])
        ):
            yield replace(pair, text=said[1], code=pair.code[4:-1])


def _values(statements: Sequence[Pair]) -> Iterator[Pair]:
    """The computed numbers that lines assign or return, in their writers' words."""
    for pair in statements:
        said = _VALUE.fullmatch(pair.text.rstrip(";"))
        start = said and (f"{said[1] or said[2]} = " if said[1] or said[2] else "return ")
        if said and start and pair.code.startswith(start) and pair.code.count(";") == 1:
            code = pair.code[len(start) : -1]
            is_computed = len(lex(code)) > 2 and precedence.level(code) >= precedence.ARITHMETIC
            if is_computed and is_number(type_of(code, pair.scope)):
                yield replace(pair, text=said[3], code=code)


def _is_simple(pair: Pair) -> bool:
    return bool(pair.code) and not (
        re.match(r"(if|else|for|while|do|return)\b.*[({]", pair.code) or _declared(pair)
    )


def _declared(pair: Pair) -> set[str]:
    return set(declare(pair.code, Scope()).names())


def _sequence(statements: Sequence[Pair], rng: random.Random) -> Pair | None:
    whole: Pair | None = statements[0]
    for statement in statements[1:]:
        if not whole or re.search(r"\b(?:return|break|continue)\b", whole.code):
            return None
        joint = rng.choice([" and ", " and ", ", ", " then ", " and then ", "; "])
        whole = _joined(whole, statement, joint, f"{whole.code} {statement.code}")
    return whole


def _joined(first: Pair, second: Pair, joint: str, code: str) -> Pair | None:
    """None where one name would be two things."""
    types = {name: first.scope.lookup(name) or UNKNOWN for name in first.scope.names()}
    own = _declared(first)
    for name in second.scope.names():
        type_ = second.scope.lookup(name) or UNKNOWN
        if name not in own and types.setdefault(name, type_) != type_:
            return None
    if _DECLARATION.fullmatch(second.code) and _declared(second) & (own | types.keys()):
        return None
    return replace(first, text=first.text + joint + second.text, code=code, scope=scope_of(types))


def _parenthesised(part: Pair) -> Pair:
    return replace(part, text=f"({part.text})", code=f"({part.code})")


def _respaced(pair: Pair, rng: random.Random) -> Pair:
    roll = rng.random()
    if roll > 0.2 or re.search("['\"]", pair.text):
        return pair
    text = _SIGN.sub(r"\1", pair.text) if roll < 0.13 else pair.text.replace("(", "( ").replace(")", " )")
    return replace(pair, text=text)

"""Splices lines of one SPoC program into longer lines, where dropped operands are the usual fault."""

import random
from collections.abc import Sequence

from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex
from c3po.program import Role
from c3po.read.tokens import Token, tokenise
from c3po.training.normalise import normalise
from c3po.training.pair import Example

_OPERATORS = {
    "+": ["+"] * 6 + ["plus"],
    "-": ["-"] * 6 + ["minus"],
    "*": ["*"] * 6 + ["times"],
    "/": ["/"] * 6 + ["divided by"],
    "%": ["%", "%", "mod", "modulo"],
}
_COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")
_BEFORE_OPERAND = ("=", "+=", "-=", "return", *_COMPARISONS)
_AFTER_OPERAND = (";", ")", ",", "&&", "||")
_INTRODUCERS = ("to", "than", "is", "by", "equals", "return", *_BEFORE_OPERAND)


def recombine(program: Sequence[Example], rng: random.Random) -> Example | None:
    """None where the lines drawn do not fit together."""
    simple = [e for e in program if e.query.role == "statement" and _is_simple(e.code)]
    heads = [e for e in program if e.query.role == "head" and e.code[0] in ("if", "while", "for", "else")]
    conditions = [
        e for e in heads if e.code[0] == "if" == e.query.tokens[0].raw and not {"&&", "||"} & {*e.code}
    ]
    roll = rng.random()
    if roll < 0.35 and heads and simple:
        head, body = rng.choice(heads), rng.sample(simple, min(len(simple), rng.choice([1, 1, 1, 2])))
        tokens = head.query.tokens + _words(rng.choice([",", ",", "then", ", then", ""])) + _joined(body, rng)
        return _example(
            head, tokens, [*head.code, "{", *(part for e in body for part in e.code), "}"], "statement"
        )
    if roll < 0.55 and len(conditions) > 1:
        chosen = rng.sample(conditions, min(len(conditions), rng.choice([2, 2, 3, 4])))
        tokens, code = chosen[0].query.tokens, list(chosen[0].code[:-1])
        for other in chosen[1:]:
            word, operator = rng.choice([("and", "&&"), ("or", "||")])
            tokens += _words(word) + other.query.tokens[1:]
            code += [operator, *other.code[2:-1]]
        is_clean = all(token.raw not in ("then", ":", "do") for token in tokens)
        return _example(chosen[0], tokens, [*code, ")"], "head") if is_clean else None
    if roll < 0.6 and len(simple) > 1:
        both = rng.sample(simple, 2)
        return _example(both[0], _joined(both, rng), [*both[0].code, *both[1].code], "statement")
    return _with_longer_operand(rng.choice(program), program, rng)


def _with_longer_operand(example: Example, program: Sequence[Example], rng: random.Random) -> Example | None:
    tokens, code = example.query.tokens, example.code
    operands = [t for e in program for t in e.query.tokens if _is_operand(t)]
    places = [
        (at, code.index(token.text))
        for at, token in enumerate(tokens)
        if _is_operand(token)
        and at > 0
        and tokens[at - 1].raw in _INTRODUCERS
        and code[1:-1].count(token.text)
        == code.count(token.text)
        == sum(t.text == token.text for t in tokens)
        == 1
        and (
            at + 1 == len(tokens)
            or tokens[at + 1].raw in (",", "and", "or", "then", "inclusive", "exclusive")
        )
    ]
    places = [
        (at, to) for at, to in places if code[to - 1] in _BEFORE_OPERAND and code[to + 1] in _AFTER_OPERAND
    ]
    if not places:
        return None
    at, to = rng.choice(places)
    said, written = _expression(operands, rng, rng.randint(2, 6))
    return _example(
        example,
        tokens[:at] + said + tokens[at + 1 :],
        [*code[:to], *written, *code[to + 1 :]],
        example.query.role,
    )


def _expression(
    operands: Sequence[Token], rng: random.Random, size: int
) -> tuple[tuple[Token, ...], list[str]]:
    if size == 1:
        operand = rng.choice(operands)
        return (operand._replace(spaced=True),), lex(operand.text)
    split = rng.randrange(1, size)
    operator = rng.choice("+++---***//%")
    (left, left_code), (right, right_code) = (
        _expression(operands, rng, part) for part in (split, size - split)
    )
    if size - split > 1 and rng.random() < 0.4:
        right = (
            *_words("("),
            right[0]._replace(spaced=False),
            *right[1:],
            _words(")")[0]._replace(spaced=False),
        )
        right_code = ["(", *right_code, ")"]
    return left + _words(rng.choice(_OPERATORS[operator])) + right, [*left_code, operator, *right_code]


def _is_operand(token: Token) -> bool:
    return token.shape.startswith("number") or (
        token.kinds[0] in ("int", "long long") and token.shape != "group"
    )


def _is_simple(code: Sequence[str]) -> bool:
    return code[0] not in ("if", "else", "for", "while", "do", "int", "long", "const", "string", "vector")


def _words(text: str) -> tuple[Token, ...]:
    return tuple(token._replace(spaced=token.raw != ",") for token in tokenise(text, Scope()))


def _joined(examples: Sequence[Example], rng: random.Random) -> tuple[Token, ...]:
    tokens: tuple[Token, ...] = ()
    for example in examples:
        first, *rest = example.query.tokens
        joint = _words(rng.choice(["and", ",", "then", "and then"])) if tokens else ()
        tokens += (*joint, first._replace(spaced=True), *rest)
    return tokens


def _example(like: Example, tokens: tuple[Token, ...], code: Sequence[str], role: Role) -> Example:
    return Example(
        like.query._replace(tokens=tokens, role=role), tuple(normalise(" ".join(code), " ".join(code)))
    )

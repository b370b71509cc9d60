"""The gaps and the false leads in what a real file tells the model of a line."""

import random
import re
from functools import cache

from c3po.read.tokens import Token
from c3po.training.pair import Example
from c3po.training.synthetic.world import word_lists

_TYPE_WORD = re.compile("int|long|string|char|bool|double|vector|array")
_STRANGE = "qzxjkvwqzxjkvw"  # stands for a word that the model has never seen
_NAME_SHAPES = ("word", "word", "word compound", "word letter", "word capital", "chain")
_BY_CONVENTION = frozenset({"for", "cout", "ceil", "floor", "pow"})
_NOT_A_NAME = ("", "", "")


def blur(example: Example, rng: random.Random) -> Example:
    """Hides types and words, and moves lines that mean the same everywhere between conventions."""
    query, code = example
    roll = rng.random()
    if roll < (0.1 if query.convention == "spoc" else 0.17):
        names = [
            token.text
            for token in query.tokens
            if token.match and token.shape.startswith("word") and token.kinds[0] not in ("type", "function")
        ]
        hidden = rng.choice(names) if names else None
        is_undeclared = roll < 0.025 and query.convention != "spoc"
        tokens = [
            _hidden(t, is_undeclared, keeps_outer=roll > 0.13) if t.text == hidden else t
            for t in query.tokens
        ]
        query = query._replace(tokens=tuple(tokens))
    words = [
        at
        for at, t in enumerate(query.tokens)
        if t.shape in ("word", "word capital") and not t.match and len(t.raw) > 3
    ]
    if words and rng.random() < 0.025 * len(words):
        at = rng.choice(words)
        if not any(query.tokens[at].raw in part for part in code):
            strange = query.tokens[at]._replace(text=_STRANGE, raw=_STRANGE[: len(query.tokens[at].raw)])
            query = query._replace(tokens=(*query.tokens[:at], strange, *query.tokens[at + 1 :]))
    if rng.random() < 0.15 and query.convention != "spoc":
        query = query._replace(tokens=tuple(_shadowing(token, code, rng) for token in query.tokens))
    query = query._replace(tokens=tuple(_in_other_scope(token, code, rng) for token in query.tokens))
    if query.role in ("statement", "head") and rng.random() < 0.12:
        query = query._replace(role="open")
    if _BY_CONVENTION.isdisjoint(code) and rng.random() < 0.3:
        sets_new_name = any(
            not t.match and t.shape.startswith("word") and t.text in code for t in query.tokens
        )
        if query.convention == "spoc" and (
            not sets_new_name or any(_TYPE_WORD.match(t.raw) for t in query.tokens)
        ):
            query = query._replace(convention="plain")
        elif query.convention == "plain" and not sets_new_name and rng.random() < 0.3:
            query = query._replace(convention="spoc")
    if query.convention != "spoc" or rng.random() < 0.1:
        query = query._replace(cues=())
    return Example(query, code)


def _hidden(token: Token, is_undeclared: bool, keeps_outer: bool) -> Token:
    if is_undeclared:
        return token._replace(kinds=("", "", ""), match="")
    outer, inner, _ = token.kinds
    return token._replace(
        kinds=(outer, "unknown", "unknown" * (outer == "map"))
        if keeps_outer and inner
        else ("unknown", "", "")
    )


def _in_other_scope(token: Token, code: tuple[str, ...], rng: random.Random) -> Token:
    """A name may look any way, and "a" or "sum" may also be a name in scope that the line does not mean."""
    if token.match == "exact" and token.shape in _NAME_SHAPES and token.kinds[0] not in ("type", "function"):
        kinds = token.kinds
        if not {"int", "long"}.intersection(code) and rng.random() < 0.2:
            outer, inner, third = ({"int": "long long", "long long": "int"}.get(kind, kind) for kind in kinds)
            kinds = outer, inner, third
        return token._replace(
            shape=rng.choice(_NAME_SHAPES) if rng.random() < 0.15 else token.shape, kinds=kinds
        )
    kinds = _likely_names().get(token.text, _NOT_A_NAME)
    if kinds[0] and not token.match and rng.random() < 0.07 and token.text not in code:
        return token._replace(match="member" if rng.random() < 0.15 else "exact", kinds=kinds)
    return token


@cache
def _likely_names() -> dict[str, tuple[str, str, str]]:
    lists = word_lists()
    kinds = {
        "functions": ("function", "void", ""),
        "containers": ("vector", "int", ""),
        "flags": ("bool", "", ""),
        "strings": ("string", "", ""),
        "characters": ("char", "", ""),
        "nouns": ("int", "", ""),
        "members": ("int", "", ""),
        "numbers": ("int", "", ""),
    }
    return {name: kind for group, kind in kinds.items() for name in lists[group]}


def _shadowing(token: Token, code: tuple[str, ...], rng: random.Random) -> Token:
    """A parameter or the variable of a range-for may have the name of a variable outside."""
    at = code.index(token.text) if token.text in code[1:-1] and not token.match else 0
    is_bound = (
        at and code[at - 1] in ("auto", "&", "int", "char", "string") and code[at + 1] in (":", ",", ")")
    )
    if is_bound and (code[at + 1] == ":" or code[-1] == ")") and rng.random() < 0.6:
        return token._replace(
            match="exact", kinds=(rng.choice(["int", "long long", "string", "char", "record"]), "", "")
        )
    return token

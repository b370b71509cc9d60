"""The small irregularities of real writing, and the gaps in what a file tells of its names."""

import random
import re
from dataclasses import replace
from functools import cache

from c3po.cpp.syntax import lex
from c3po.read.text import LITERAL
from c3po.read.tokens import Token
from c3po.training.pair import Example, Pair
from c3po.training.synthetic.world import word_lists

_WORD = re.compile(rf"{LITERAL.pattern} | (?<![\w.\[])(?P<word>[A-Za-z]\w*)", re.VERBOSE)
_OPENERS = ["now", "then", "next", "next,", "finally", "finally,", "first,", "also", "just", "we", "now we", "lastly,", "after that,", "at the end,", "simply", "please", "and", "let's", "go ahead and", "to start,", "afterwards"]  # fmt: skip
_BEFORE_THE = re.compile(
    r"\b(?:to|of|from|by|in|into|onto|than|with|and|if|while|set|print|show|display|output|read|add|get|return|increase|sort|for|is) $"
)
_TYPE_WORD = re.compile("int|long|string|char|bool|double|vector|array")
_STRANGE = "qzxjkvwqzxjkvw"  # stands for a word that the model has never seen
_NAME_SHAPES = ("word", "word", "word compound", "word letter", "word capital", "chain")
_NOT_A_NAME = ("", "", "")
_ENGLISH = re.compile(r"[a-z]{2,} [a-z]{2,}")


def roughen(pair: Pair, rng: random.Random) -> Pair:
    """The same pair, as somebody might really type it."""
    text = re.sub(
        r"(?<=[a-z])_\b", "", pair.text
    )  # a name that is a C++ keyword has its underscore only in code
    code = set(lex(pair.code))
    is_english = bool(_ENGLISH.search(text))
    if is_english:
        text = _with_pronoun(text, pair, rng)
    literals = " ".join(part for part in code if part[0] in "\"'")
    the, capitals, typos = (rng.random() < chance for chance in (0.2 * is_english, 0.04, 0.05))

    def roughen_word(match: re.Match[str]) -> str:
        word = match[0]
        if not match["word"]:
            return _requoted(word, pair, rng)
        is_alone = not text.startswith(("(", "[", "."), match.end())
        if word in code and (pair.scope.lookup(word) or "_" in word) and is_alone:
            if (
                is_english
                and "_" in word
                and text.count(word) == 1
                and rng.random() < 0.25
                and " " + word in text
            ):
                word = (
                    word.replace("_", " ")
                    if word.islower()
                    and (pair.scope.lookup(word) or f"{word} =" in pair.code or f">> {word};" in pair.code)
                    else word
                )
            elif len(word) > 1 and pair.scope.lookup(word) and rng.random() < 0.02:
                word = word.lower() if word[0].isupper() else word.capitalize()
        if match[0] in code or match[0] + "_" in code or re.search(rf"\b{match[0]}\b", literals):
            is_name = pair.scope.lookup(match[0]) or f"{match[0]} = " in pair.code
            return (
                "the " + word
                if the and is_name and len(word) > 1 and _BEFORE_THE.search(text, 0, match.start())
                else word
            )
        if typos and len(word) > 4 and rng.random() < 0.4:
            word = _typo(word, rng)
        return word.upper() if capitals else word

    text = _WORD.sub(roughen_word, text)
    if is_english and pair.role == "statement" and rng.random() < 0.05:
        text = f"{rng.choice(_OPENERS)} {text}"
    first = re.match(r"\w+", text)
    if (
        first
        and rng.random() < 0.15
        and first[0] not in literals
        and (first[0] not in code or first[0] in ("if", "while", "for", "else", "return"))
    ):
        text = text[0].upper() + text[1:]
    if text[-1:] not in ":.;,":
        ends = {":": 0.2} if pair.role in ("head", "case") else {".": 0.1 * is_english, ";": 0.03}
        text += next((end for end, chance in ends.items() if rng.random() < chance), "")
    return replace(pair, text=text)


def blur(example: Example, rng: random.Random) -> Example:
    """Hides types and words that may be unknown, and moves lines that mean the same everywhere between conventions."""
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
    if "for" not in code and "cout" not in code and rng.random() < 0.3:
        sets_new_name = any(
            not t.match and t.shape.startswith("word") and t.text in code for t in query.tokens
        )
        if query.convention == "spoc" and (
            not sets_new_name or any(_TYPE_WORD.match(t.raw) for t in query.tokens)
        ):
            query = query._replace(convention="plain")
        elif query.convention == "plain" and not sets_new_name and rng.random() < 0.3:
            query = query._replace(convention="spoc")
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
    """A name may look any way, and a word such as "a", "sum" or "first" may also be a name that the line does not mean."""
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


def _with_pronoun(text: str, pair: Pair, rng: random.Random) -> str:
    """ "if n is even, halve it", and "while q has items and its front is 0"."""
    subject = next(
        (m for m in _WORD.finditer(text) if m["word"] and m[0] != "a" and pair.scope.lookup(m[0])), None
    )
    if not subject or rng.random() > 0.4:
        return text
    rest, again = re.subn(rf"(?<=[a-z] ){subject[0]}(?=$| [a-z]|,)", "it", text[subject.end() :], count=1)
    if again and rng.random() < 0.7:
        rest = re.sub(
            r"(?:the )?(size|length|front|back|top|(?:first|last) \w+) (?:of|in) it\b", r"its \1", rest
        )
    return text[: subject.end()] + rest if '"' not in text else text


def _requoted(literal: str, pair: Pair, rng: random.Random) -> str:
    """People do not tell 'a' from "a", and sometimes leave the quotes out."""
    if (
        literal[0] != "'"
        or len(literal) != 3
        or not re.search(f"(?:[=!<>]=|\\] =|case|,) {re.escape(literal)}", pair.code)
    ):
        return literal
    roll = rng.random()
    return f'"{literal[1]}"' if roll < 0.2 else literal[1] if roll < 0.25 and literal[1] != " " else literal


def _typo(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    before, letter, after = word[:at], word[at], word[at + 1 :]
    return rng.choice([before + after, before + letter * 2 + after, before + after[0] + letter + after[1:]])

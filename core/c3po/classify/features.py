"""What the classifier sees of a line, and of a file."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from c3po.classify.linear import Features
from c3po.cpp import library
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, lex, parse_line
from c3po.read.tokens import Token, tokenise
from c3po.read.words import Word, split_words

_LONGEST = 300  # characters; the start of a longer line tells enough
_ENDING = re.compile(r"(?<=[a-z]{2})(?:(?<!s)s|ed|ing|ly|ion|able)$")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def line_features(text: str, scope: Scope, known: Container[str]) -> Features:
    """`known` holds the words that pseudocode is made of. Any other is a new name or a sign of prose."""
    text = text.strip()[:_LONGEST]
    is_in_string = '"' in lex(text)
    text += '"' * is_in_string
    tokens = tokenise(text, scope)
    words = [_word(token, known) for token in tokens]
    first, last = (words[0], words[-1]) if words else ("", "")
    names = min(sum(word.startswith("<name") for word in words), 3)
    rare = min(len({t.raw for t, word in zip(tokens, words, strict=True) if word == "<rare>"}), 5)
    length = len(words).bit_length()
    syntax = _cpp_syntax(text) + " in a string" * is_in_string
    endings = [_ending(token) for token in tokens]
    features = [
        "",
        *_runs("word", words, 3),
        *_runs("shape", [_shape(token) for token in tokens], 3),
        *_runs("ending", endings, 2),
        *(f"spelled {bool(t.match)} {t.raw.lower()}" for t in tokens if t.shape.startswith("word")),
        *(f"typed {a} {t.kinds[0]}" for a, t in zip(["", *words], tokens, strict=False) if t.match),
        *(f"names {names} {other}" for other in ("", first, f"rare {rare}", f"length {length}")),
        *(f"rare {rare} {other}" for other in ("", first, f"length {length}")),
        *(f"syntax {syntax} {other}" for other in ("", f"first {first}", f"last {last}", f"length {length}")),
        f"length {length} {first}",
    ]
    return dict.fromkeys(features, 1.0)


def file_features(texts: Sequence[str]) -> Features:
    """Each mark counts by the share of lines that have it, under a root so that a rare one still tells."""
    counts = Counter[str]()
    for text in texts:
        counts.update(_marks(text[:_LONGEST]))
    return {"": 1.0, **{mark: (count / len(texts)) ** 0.5 for mark, count in counts.items()}}


@lru_cache(maxsize=1024)
def _marks(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_runs("mark", [_mark(word) for word in split_words(text)], 2)))


def _cpp_syntax(text: str) -> str:
    """Whether a line parses as C++: "whole", "begun" if it would once it is closed, or else "not"."""
    words = lex(text)
    if not words:
        return "not"
    if parse_line(text).ok:
        return "whole"
    closers: list[str] = []
    for word in words:
        if word in _CLOSERS:
            closers.append(_CLOSERS[word])
        elif [word] == closers[-1:]:
            closers.pop()
    operand = "" if re.search(r"""(?:[\w"'()\]{};]|\+\+|--)$""", text) else " _"
    return "begun" if parse_line(text + operand + "".join(reversed(closers)) + ";").ok else "not"


def _runs(kind: str, items: list[str], longest: int) -> Iterator[str]:
    padded = ["<start>", *items, "<end>"]
    yield from (f"{kind} {item}" for item in items)
    for size in range(2, longest + 1):
        yield from (f"{kind} {' '.join(padded[at : at + size])}" for at in range(len(padded) - size + 1))


def _word(token: Token, known: Container[str]) -> str:
    if token.is_literal:
        return f"<{token.shape.split()[0]}>"
    if token.match:
        return "<name>"
    if token.shape == "symbol" or token.raw.lower() in known:
        return token.raw.lower()
    return (
        "<new>"
        if token.shape == "chain" or "letter" in token.shape or "compound" in token.shape
        else "<rare>"
    )


def _shape(token: Token) -> str:
    if token.shape == "symbol":
        return " " * token.spaced + token.raw
    if token.raw in KEYWORDS:
        return "keyword"
    return "name" if token.match else "library" if token.raw in library.NAMES else token.shape


def _ending(token: Token) -> str:
    """Prose says "sorts", "sorted" and "sorting" where a command says "sort"."""
    ending = _ENDING.search(token.raw)
    return "name" if token.match else ending[0] if ending else ""


def _mark(word: Word) -> str:
    if word.kind not in ("word", "symbol"):
        return f"<{word.kind}>"
    return "<letter>" if word.kind == "word" and len(word.text) == 1 else word.text

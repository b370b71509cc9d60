"""A line's words, tied to the names in scope, become the tokens that the model sees and copies."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from weakref import ref

from c3po.cpp import library, types
from c3po.cpp.expressions import type_of
from c3po.cpp.scope import Scope, fold
from c3po.cpp.syntax import KEYWORDS
from c3po.cpp.types import UNKNOWN, Type
from c3po.program import Convention
from c3po.read.runs import runs
from c3po.read.words import Word, is_character, split_words
from c3po.render.spacing import join_tokens

_LONGEST_NAME = 4  # in words
_SMALL_WORDS = frozenset({"a", "the", "by", "to", "in", "of", "on", "at", "for", "is", "has", "not"})
_KINDS = {
    **dict.fromkeys(("short", "unsigned", "size_t", "unsigned short", "unsigned char"), "int"),
    **dict.fromkeys(("long", "unsigned long", "unsigned long long", "__int128"), "long long"),
    **dict.fromkeys(("float", "long double"), "double"),
    **dict.fromkeys(("shared_ptr", "unique_ptr"), "unique_ptr"),
    **dict.fromkeys(("istream", "ifstream", "fstream"), "ifstream"),
    **dict.fromkeys(("ostream", "ofstream"), "ofstream"),
    "string_view": "string",
    "array": "vector",
    "multimap": "map",
    "": "unknown",
}


class Token(NamedTuple):
    text: str  # what a copy of it puts in the C++
    raw: str  # as it was written
    shape: str
    match: str  # how it is in scope: "" (not at all), "exact", "loose" or "member"
    kinds: tuple[
        str, str, str
    ]  # of its type, that type's element, and the element's element or a map's value
    spaced: bool

    @property
    def is_literal(self) -> bool:
        return self.shape.startswith(("number", "string", "char"))


def tokenise(line: str, scope: Scope, convention: Convention = "plain", new: str = "") -> tuple[Token, ...]:
    """A run such as `dp[i][j + 1]` or `(a + b) * c` is one token. `new` is shown as not in scope."""
    return _tokenised(line, _Visible(scope.fingerprint(), ref(scope)), convention, new)


@dataclass(frozen=True)
class _Visible:
    """A scope as a key. The classifier, the model and each later pass all ask about the same line."""

    fingerprint: Hashable
    scope: Callable[[], Scope | None] = field(compare=False)  # weak, so that no closed file is kept


@lru_cache(maxsize=2048)
def _tokenised(line: str, visible: _Visible, convention: Convention, new: str) -> tuple[Token, ...]:
    scope = visible.scope()
    assert scope
    tokens = [
        t._replace(match="", kinds=("", "", "")) if t.text == new else t
        for t in _named(split_words(line, scope.lookup), scope)
    ]
    return tuple(
        _joined(tokens[start:end], shape, scope) if end > start + 1 else tokens[start]
        for start, end, shape in runs(tokens, convention)
    )


def _named(words: list[Word], scope: Scope) -> list[Token]:
    written = {word.text for word in words}
    tokens, at = [], 0
    while at < len(words):
        word = words[at]
        if word.kind != "word":
            tokens.append(Token(word.text, word.text, _shape(word), "", ("", "", ""), word.spaced))
            at += 1
            continue
        name, count = _name_at(words, at, scope, written)
        raw = "".join(" " * (w.spaced and n > 0) + w.text for n, w in enumerate(words[at : at + count]))
        follows_dot = at > 0 and words[at - 1].text in (".", "->") and not word.spaced
        found, member = None if follows_dot else scope.lookup(name), scope.member_type(name)
        match = (
            ("exact" if name.rstrip("_") == raw.rstrip("_") else "loose")
            if found
            else "member"
            if member
            else ""
        )
        shape = _shape(Word(name if count > 1 else raw, "word", False))
        tokens.append(Token(name, raw, shape, match, _kinds(found or member, scope), word.spaced))
        at += count
    return tokens


def _name_at(words: list[Word], at: int, scope: Scope, written: set[str]) -> tuple[str, int]:
    """The name that the words from `at` refer to, and how many words it takes."""
    first = words[at].text
    end = at + 1
    while end + 1 < len(words) and words[end].text == "-" and words[end + 1].kind == "word":
        if words[end].spaced or words[end + 1].spaced:
            break
        end += 2
    is_called = end < len(words) and words[end].text == "("
    if end > at + 1 and not scope.lookup(first):  # MERGE-SORT(A) is one name
        joined = "_".join(word.text for word in words[at:end:2])
        last = words[end - 1].text
        if known := scope.find(fold(joined)):
            return known, end - at
        if (
            is_called
            and len(first) > 1
            and not scope.lookup(last)
            and (first[0].isupper() or last not in library.NAMES)
        ):
            return joined, end - at
    for count in range(_LONGEST_NAME, 1, -1):
        run = words[at : at + count]
        if len(run) == count and all(word.kind == "word" for word in run):
            known = scope.find(fold("".join(word.text for word in run)))
            if (
                known
                and known not in written
                and _spells(run, known, words[at - 1].text if at else "", scope)
            ):
                return known, count
            initials = "".join(word.text[0] for word in run)  # depth first search
            is_long = count > 2 and all(len(word.text) > 3 for word in run)
            if is_long and (scope.lookup(initials) or UNKNOWN).name == "function":
                return initials, count
    if first in KEYWORDS:
        return first + "_", 1
    if len(first) > 1 and not scope.lookup(first) and not scope.member_type(first):
        known = scope.find(fold(first))
        # `point` beside a type `Point`, or `max` beside a constant `MAX`, is another word and not a slip.
        if known and known not in written and not _is_type(known, scope):
            is_other_word = (is_called and first in library.NAMES) or (
                first.isupper() != known.isupper() and known.isalpha() and _words_of(known) == 1
            )
            return first if is_other_word else known, 1
    return first, 1


def _spells(run: list[Word], name: str, before: str, scope: Scope) -> bool:
    """Whether words that have a name's letters mean that name. "by city" and "add item" may well not."""
    kind = (scope.lookup(name) or UNKNOWN).name
    if _words_of(name) != len(run) or kind == "type":
        return False
    if kind == "function":
        return before.lower() in ("", "call") and not any(scope.lookup(word.text) for word in run)
    return run[0].text.lower() not in _SMALL_WORDS or before.lower() in ("the", "set", "if", "while", "not")


def _words_of(name: str) -> int:
    return len(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


def _is_type(name: str, scope: Scope) -> bool:
    return (scope.lookup(name) or UNKNOWN).name == "type"


def _joined(run: list[Token], shape: str, scope: Scope) -> Token:
    parts: list[str] = []
    brackets: list[str] = []
    for token in run:
        if token.text in ("(", "["):
            brackets.append(token.text)
        elif token.text in (")", "]"):
            brackets.pop()
        is_arrow = (
            token.text == "." and shape == "chain" and type_of(" ".join(parts), scope).name in types.POINTERS
        )
        is_next_index = token.text == "," and brackets[-1] == "["
        parts += ["->"] if is_arrow else ["]", "["] if is_next_index else [token.text]
    text = join_tokens(parts).replace(".length()", ".size()")
    raw = "".join(" " * token.spaced + token.raw for token in run).strip()
    kinds = (
        run[-1].kinds
        if shape == "chain" and run[-1].match == "member"
        else _kinds(type_of(text, scope), scope)
    )
    return Token(text, raw, shape, "exact", kinds, run[0].spaced)


def _kinds(type_: Type | None, scope: Scope) -> tuple[str, str, str]:
    if type_ is None:
        return "", "", ""
    inner = type_.args[0] if type_.args else None
    has_two = type_.name in types.MAPS or type_.name == "pair"
    third = types.argument(type_, 1) if has_two else inner.args[0] if inner and inner.args else None
    return _kind(type_, scope), _kind(inner, scope), _kind(third, scope)


def _kind(type_: Type | None, scope: Scope) -> str:
    if type_ is None:
        return ""
    return "record" if scope.body(type_) else _KINDS.get(type_.name, type_.name)


def _shape(word: Word) -> str:
    text = word.text
    if word.kind == "number":
        if text.isdecimal():
            return "number digit" if len(text) == 1 else "number" if len(text) < 10 else "number big"
        return "number real" if "." in text else "number other"
    if word.kind == "string":
        edges = (
            " before" * text.startswith('" ')
            + " after" * text.endswith(' "')
            + " line" * text.endswith('\\n"')
        )
        return "string" + (" single" if is_character(text[1:-1]) else edges)
    if word.kind != "word":
        return word.kind
    case = " upper" if text.isupper() else " capital" if text[0].isupper() else ""
    is_compound = not text.replace("'", "").isalpha() or not (text.isupper() or text[1:] == text[1:].lower())
    return "word" + (" letter" + case if len(text) == 1 else " compound" if is_compound else case)

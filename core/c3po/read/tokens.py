"""A line's words, tied to the names in scope, become the tokens that the model sees and copies."""

import re
from itertools import pairwise
from typing import NamedTuple

from c3po.cpp import library, types
from c3po.cpp.expressions import type_of
from c3po.cpp.scope import Scope, fold
from c3po.cpp.syntax import KEYWORDS
from c3po.cpp.types import UNKNOWN, Type
from c3po.program import Convention
from c3po.read.words import Word, is_character, split_words
from c3po.render.spacing import join_tokens

_LONGEST_NAME = 4  # in words
_OPERATORS = frozenset("+-*/%")
_SIGNS = "= == != <> < > <= >= , : ; && || ? ← := <- += -= *="
_BEFORE_GROUP = frozenset(
    f"{_SIGNS} ( to than is be as equals print output display return if while value assign add set".split()
)
_AFTER_GROUP = frozenset(
    f"{_SIGNS} ) . is to and or then do else inclusive exclusive equals print if".split()
)
_PROPERTIES = library.MEMBER_NAMES - {"first", "second"} | {
    "fi",
    "se",
    "len",
    "append",
    "pb",
    "keys",
    "values",
    "items",
}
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
    """A symbolic run such as `dp[i][j + 1]` or `(a + b) * c` is one token. `new` is a name to show as not in scope."""
    tokens = [
        t._replace(match="", kinds=("", "", "")) if t.text == new else t
        for t in _named(split_words(line, scope.lookup), scope)
    ]
    # Outside these conventions `/` gives a real number, so the model has to see it.
    operators = _OPERATORS if convention in ("plain", "spoc") else _OPERATORS - {"/"}
    # `A[1], ..., A[n]` and `del d[k]` are about the parts of a chain, so those must stay apart.
    is_elided = any(a.text == "," and b.text == "..." for a, b in pairwise(tokens))
    grouped, at = [], 0
    while at < len(tokens):
        before = tokens[at - 1].raw.lower() if at else ""
        end, shape = _chain_end(tokens, at), "chain"
        if is_elided or (before in ("del", "delete", "remove", "erase") and tokens[at].kinds[1]):
            end = at + 1
        elif before in _BEFORE_GROUP and (group_end := _group_end(tokens, at, operators)) > end:
            end, shape = group_end, "group"
        grouped.append(_joined(tokens[at:end], shape, scope) if end > at + 1 else tokens[at])
        at = end
    return tuple(grouped)


def _group_end(tokens: list[Token], start: int, operators: frozenset[str]) -> int:
    """The end of arithmetic that can be copied whole: no word around it could bind tighter than its operators."""
    end = _expression_end(tokens, start, operators, numeric=True)
    after = tokens[end].raw.lower() if end < len(tokens) else ","
    depth = signs = 0
    is_wrapped = True
    for token in tokens[start:end]:
        is_wrapped &= depth > 0 or token is tokens[start]
        depth += (token.text == "(") - (token.text == ")")
        signs += token.text in operators
    if start > 1 and tokens[start - 2].raw.lower() in ("ceil", "ceiling", "round"):  # of a real quotient
        return start
    if tokens[start - 1].text == "to" and tokens[end - 1].text == "1":  # "to n - 1" becomes `< n`
        return start
    is_worth = signs > 1 or (signs == 1 and tokens[start - 1].text == "(" and after == ")")
    return end if is_worth and after in _AFTER_GROUP and not is_wrapped else start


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
            if known and known not in written and _words_of(known) == count and not _is_type(known, scope):
                return known, count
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


def _words_of(name: str) -> int:
    return len(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


def _is_type(name: str, scope: Scope) -> bool:
    return (scope.lookup(name) or UNKNOWN).name == "type"


def _chain_end(tokens: list[Token], start: int) -> int:
    at = start + 1
    if not tokens[start].match and _is_member_access(
        tokens, at
    ):  # of a variable that the line itself declares
        return at + 2
    # The parts of `new array[n]` are needed apart, and `p[0]` of a pair is not C++.
    if (
        not tokens[start].match
        or tokens[start].kinds[0] == "type"
        or (tokens[start].kinds[0] in ("pair", "tuple") and at < len(tokens) and tokens[at].text == "[")
    ):
        return at
    while at + 1 < len(tokens) and not tokens[at].spaced:
        mark, following = tokens[at].text, tokens[at + 1]
        if mark == "[":
            end = _expression_end(tokens, at + 1)
            while at + 1 < end < len(tokens) - 1 and tokens[end].text == ",":  # A[i, j]
                end = max(_expression_end(tokens, end + 1), end + 1)
            if end in (at + 1, len(tokens)) or tokens[end].text != "]" or tokens[end - 1].text == ",":
                break
            at = end + 1
        elif mark in (".", "->") and not following.spaced and following.shape.startswith("word"):
            is_called = at + 2 < len(tokens) and tokens[at + 2].text == "("
            if is_called or (following.text in _PROPERTIES and following.match != "member"):
                break
            at += 2
        else:
            break
    return at


def _is_member_access(tokens: list[Token], dot: int) -> bool:
    run = tokens[dot - 1 : dot + 2]
    if (
        len(run) < 3
        or run[1].text != "."
        or run[1].spaced
        or run[2].spaced
        or not run[0].shape.startswith("word")
    ):
        return False
    is_called = any(token.text == "(" for token in tokens[dot + 2 : dot + 3])
    # The variable of a sort key's lambda is replaced, so its member is needed alone.
    is_key = any(token.text == "lambda" for token in tokens[:dot])
    return (run[2].match == "member" or run[2].text in ("first", "second")) and not (is_called or is_key)


def _expression_end(
    tokens: list[Token], start: int, operators: frozenset[str] = _OPERATORS, numeric: bool = False
) -> int:
    """The end of the arithmetic from `start`. With `numeric`, only of operands known to be numbers."""
    at = end = start
    while at < len(tokens):
        token = tokens[at]
        if token.text == "(":
            at = _expression_end(tokens, at + 1, operators, numeric)
            if at == len(tokens) or tokens[at].text != ")" or tokens[at - 1].text == "(":
                break
            at += 1
        elif token.shape.startswith("word") and (token.match or token.raw not in KEYWORDS):
            is_number = token.kinds[0] in ("int", "long long", "double", "char", "unknown")
            at, first = _chain_end(tokens, at), at
            if numeric and not (token.match and (is_number or at > first + 1)):
                break
        elif token.shape.startswith(("number", "char")) or (token.is_literal and not numeric):
            at += 1
        else:
            break
        end = at
        if at == len(tokens) or tokens[at].text not in operators:
            break
        at += 1
    return end


def _joined(run: list[Token], shape: str, scope: Scope) -> Token:
    parts: list[str] = []
    for token in run:
        is_arrow = (
            token.text == "." and shape == "chain" and type_of(" ".join(parts), scope).name in types.POINTERS
        )
        parts += ["->"] if is_arrow else ["]", "["] if token.text == "," else [token.text]
    text = join_tokens(parts)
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

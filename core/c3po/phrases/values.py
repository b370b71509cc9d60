"""Tells a value, which a slot may take, from prose, which it may not.

Each token becomes a letter, and a value is a string of letters that a small grammar accepts:
n a known name, a literal or something in brackets; u an unknown name; b a known bool; m a member's name;
f a word such as "size"; e "element" before its index; l "of" or "in"; j the "and" of "sum of a and b";
o an operator; ~ a sign; p a word such as "squared"; c a comparison; w a word of one; q "empty"; & and, or;
! not; t and : the parts of a conditional; ? a token that no value holds.
"""

import re
from typing import NamedTuple

from c3po.cpp.scope import Scope
from c3po.phrases.words import WORDS
from c3po.read.tokens import Token, tokenise

_SYMBOLS = {"~": "+ - * & ! ~ ++ --", "o": "/ % | ^ << >> ** //", "c": "== != <> < > <= >=", "&": "&& ||"}
_SIGNS = {sign: letter for letter, signs in _SYMBOLS.items() for sign in signs.split()}
_SIGNS |= {"?": "t", ":": ":", "'s": "'", "f": ""}  # the last is that of a format string
_TERM = r"~*(?:(?:f+|m)l|f*e[nu]l)*[nubm](?:'(?:f+|[numb]))*p?"
_SUM = rf"{_TERM}(?:[oj~]{_TERM})*"
# An unknown word after "is" is likelier an adjective than a variable.
_TEST = rf"(?:!*(?:{_SUM}(?:c{_SUM}|w+q|(?:ww+|w(?!u)){_SUM})|~*b))"
_ARITHMETIC = re.compile(_SUM)
_VALUE = re.compile(rf"{_SUM}|{_TEST}(?:&{_TEST})*")
_SYMBOLIC = r"~*[nubm]p?(?:[oc&~]~*[nubm]p?)*"
_CPP = re.compile(rf"{_SYMBOLIC}(?:t{_SYMBOLIC}:{_SYMBOLIC})*")
_OPERANDS = tuple("nubmpq")


class Outline(NamedTuple):
    letters: str
    is_worded: bool  # words join its operands
    unknown: list[str]  # the names that are not in scope


def value_tokens(text: str, scope: Scope) -> list[Token]:
    return [token for token in tokenise(text, scope) if token.raw.lower() != "the"]


def is_value(text: str, scope: Scope, *, conditions: bool = True) -> bool:
    letters, is_worded, _ = outline(value_tokens(text, scope))
    if not conditions:
        return bool(_ARITHMETIC.fullmatch(letters))
    return bool(_VALUE.fullmatch(letters) or (not is_worded and _CPP.fullmatch(letters)))


def outline(tokens: list[Token], in_brackets: bool = False) -> Outline:
    letters, is_worded = "", False
    unknown: list[str] = []
    pairs = at = 0
    while at < len(tokens):
        token, word = tokens[at], tokens[at].raw.lower()
        follows_operand = letters.endswith(_OPERANDS)
        at += 1
        if word in ("(", "[", "{"):
            end = _closing(tokens, at)
            inside = [outline(part, in_brackets=True) for part in _items(tokens[at:end])]
            is_worded |= any(each.is_worded for each in inside)
            unknown += (name for each in inside for name in each.unknown)
            is_sound = end < len(tokens) and all(
                _VALUE.fullmatch(a) or _CPP.fullmatch(a) for a, _, _ in inside
            )
            # A call or an index is part of the operand before it.
            letters = (letters[:-1] if follows_operand and not token.spaced else letters) + "?n"[is_sound]
            at = end + 1
        elif word in (".", "->", "::") and follows_operand and at < len(tokens) and not tokens[at].spaced:
            letters, at = letters[:-1] + "n", at + 1
        elif word in ("++", "--") and follows_operand:
            letters += "p"
        elif token.is_literal or token.shape in ("chain", "group"):
            letters += "b" if token.kinds[0] == "bool" else "n"
        elif token.shape == "symbol":
            letters += _SIGNS.get(word, "?")
            is_worded |= word in ("'s", "f")
        elif word in ("it", "this") and (in_brackets or letters.endswith("~")):
            letters += "n"
        else:
            after = [each.raw.lower() for each in tokens[at : at + 2]]
            letter = _word(token, letters, after, pairs > 0)
            pairs += (letter == "f" and word in WORDS["pairs"]) - (letter == "j")
            is_worded |= letter not in ("n", "u", "b", "m")
            unknown += [token.text] * (letter == "u" and after[:1] != ["("])
            letters += letter
    return Outline(letters, is_worded, unknown)


def _word(token: Token, before: str, after: list[str], in_pair: bool) -> str:
    word, following = token.raw.lower(), "".join(after[:1])
    if before.endswith(_OPERANDS):
        if word in ("and", "or"):
            return "j" if in_pair and word == "and" else "&"
        if word in WORDS["links"] and re.search(r"(?:m|e[nu])$", before):
            return "l"
        return _first(word, {"o": "operators", "p": "suffixes", "w": "comparisons"}) or "?"
    if before.endswith("f") and word in WORDS["links"]:
        return "l"
    if before.endswith("o") and word == "by":
        return ""
    if before.endswith("w") and not token.match:
        if word == "or" and following == "equal":
            return "w"
        if letter := _first(word, {"q": "properties", "w": "comparisons"}):
            return letter
    if word in WORDS["functions"] and (
        following in WORDS["links"] or following in WORDS["functions"] or before.endswith("'")
    ):
        return "f"
    if word in WORDS["indexed"] and after[1:] and after[1] in WORDS["links"]:
        return "e"
    if token.match:
        return "m" if token.match == "member" else "b" if token.kinds[0] == "bool" else "n"
    if word == "not" or (word in WORDS["prefixes"] and after):
        return "!" if word == "not" else "~"
    if word in WORDS["vague"] and following not in ("(", ".", "->"):
        return "?"
    return "n" if word in ("true", "false", "nullptr") else "u"


def _first(word: str, lists: dict[str, str]) -> str:
    return next((letter for letter, name in lists.items() if word in WORDS[name]), "")


def _depth(token: Token) -> int:
    return (token.raw in ("(", "[", "{")) - (token.raw in (")", "]", "}"))


def _closing(tokens: list[Token], start: int) -> int:
    depth = 1
    for at in range(start, len(tokens)):
        depth += _depth(tokens[at])
        if not depth:
            return at
    return len(tokens)


def _items(tokens: list[Token]) -> list[list[Token]]:
    """What stands between the outermost commas."""
    items: list[list[Token]] = [[]] if tokens else []
    depth = 0
    for token in tokens:
        depth += _depth(token)
        if token.raw == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    return items

"""The small irregularities of real writing."""

import random
import re
from dataclasses import replace

from c3po.cpp.syntax import lex
from c3po.read.text import LITERAL
from c3po.training.pair import Pair

_WORD = re.compile(rf"{LITERAL.pattern} | (?<![\w.\[])(?P<word>[A-Za-z]\w*)", re.VERBOSE)
_OPENERS = (
    *("now", "then", "next", "next,", "finally", "finally,", "first,", "also", "just", "we", "now we", "and"),
    *(
        "lastly,",
        "after that,",
        "at the end,",
        "simply",
        "please",
        "let's",
        "go ahead and",
        "to start,",
        "afterwards",
    ),
)
_BEFORE_THE = re.compile(
    r"\b(?:to|of|from|by|in|into|onto|than|with|and|if|while|set"
    r"|print|show|display|output|read|add|get|return|increase|sort|for|is) $"
)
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

"""Splits a line of pseudocode into words, literals and symbols."""

import re
from collections.abc import Callable
from typing import NamedTuple

_PIECE = re.compile(
    r"""(?P<pattern> (?<!\S) [-+|#*=~^_:.] (?:[-+|#*=~^_:./()] | [A-Za-z](?![A-Za-z])){4,} (?!\S) )
    | (?P<format> \bf"(?:[^"\\]|\\.)*" | \bf'(?:[^'\\]|\\.)*' )
    | (?P<string> "(?:[^"\\]|\\.)*" | (?<![\w\])])'(?:[^'\\]|\\.)*'(?!\w) | '(?:[^'\\]|\\.)'(?!\w) )
    | (?P<number> (?:0[xX][\da-fA-F]+ | 0[bB][01]+ | \d{1,3}(?:['_]\d{3})+
                   | (?:\d+(?:\.\d+|\.(?=\ ?[*/]))? | (?<![\w.\])])\.\d+)(?:[eE][+-]?\d+)?)
                 [uUlLf]{0,3} (?![^\W²³]) | \d+(?=[a-z]{3,}\b) )
    | (?P<word> [^\W\d²³]+n't\b | [^\W²³]+ )
    | (?P<symbol> (?<=[\w\])])'s\b | <<= | >>= | //= | \*\*= | \.\.[.<=]? | -> | <-(?!\d) | := | ::
                  | \+\+ | -- | << | >> | && | \|\| | \*\* | // | <> | [-+*/%&|^<>=!]= | \\n | \S )""",
    re.VERBOSE,
)
_FIELD = re.compile(r"(?<!\{)\{([^{}]+)\}")
_PRODUCT = re.compile(r"(\d+)([a-ce-zA-CE-Z])")  # 2n, but not the 2d of a table
_ONE_CHARACTER = re.compile(r"[\x00-\x7f]|\\.")


class Word(NamedTuple):
    text: str  # a literal is spelled as in C++
    kind: str  # "string", "char", "number", "word", "symbol", or "pattern" for text drawn with signs
    spaced: bool  # whether a space comes before it


def split_words(line: str, is_name: Callable[[str], object] = lambda _: False) -> list[Word]:
    """A string whose `{fields}` are all names is a format string, even without its `f`."""
    words: list[Word] = []
    for match in _PIECE.finditer(line):
        text, kind = match[0], match.lastgroup or ""
        spaced = line[match.start() - 1 : match.start()].isspace()
        if kind == "pattern" and not _is_drawing(text, is_name):
            first, *rest = split_words("(" + text, is_name)[1:]
            words += [first._replace(spaced=spaced), *rest]
        elif kind == "format":
            words += _format_string(text[2:-1], spaced)
        elif (
            kind == "string"
            and (fields := _FIELD.findall(text))
            and all(is_name(re.split(r"\W", f)[0]) for f in fields)
        ):
            words += _format_string(text[1:-1], spaced)
        elif kind == "string":
            words.append(_literal(text[1:-1], text[0] == "'", spaced))
        elif kind == "word" and (product := _PRODUCT.fullmatch(text)) and is_name(product[2]):
            words += [
                Word(product[1], "number", spaced),
                Word("*", "symbol", False),
                Word(product[2], "word", False),
            ]
        elif kind == "word" and text[1:] == "th" and is_name(text[0]) and not is_name(text):  # the kth
            words += [Word(text[0], "word", spaced), Word("th", "word", False)]
        elif text == "::" and words and words[-1].text == "std":
            words.pop()
        else:
            words.append(Word(_number(text) if kind == "number" else text, kind, spaced))
    return words


def quote(content: str, mark: str = '"') -> str:
    """A C++ literal. Escapes in `content` are kept, and whatever would end the literal is escaped."""
    escaped = re.sub(r"\\.|[\\\"']", lambda m: "\\" + m[0] if m[0] in (mark, "\\") else m[0], content)
    return mark + escaped + mark


def is_character(content: str) -> bool:
    return _ONE_CHARACTER.fullmatch(content) is not None


def _is_drawing(text: str, is_name: Callable[[str], object]) -> bool:
    """`+-----+` and `|o.o|` are drawings, and `-a*(b+c)` is not."""
    letters = re.findall("[A-Za-z]", text)
    return len(text) - len(letters) > 3 and text[-1] != "(" and not any(map(is_name, letters))


def _literal(content: str, single_quoted: bool, spaced: bool) -> Word:
    if single_quoted and is_character(content):
        return Word(f"'{content}'", "char", spaced)
    return Word(quote(content), "string", spaced)


def _number(text: str) -> str:
    # To C++, a leading zero would mean octal.
    return re.sub(r"^0+(?=\d)", "", re.sub("['_]", "", text))


def _format_string(content: str, spaced: bool) -> list[Word]:
    """`f"{a} of {b}"` reads as `f(a + " of " + b)`, so that its names can be copied."""
    words = [Word("f", "symbol", spaced), Word("(", "symbol", False)]
    for index, part in enumerate(_FIELD.split(content)):
        if part:
            plain = part.replace("{{", "{").replace("}}", "}")
            words += split_words(part) if index % 2 else [_literal(plain, False, True)]
            words.append(Word("+", "symbol", True))
    return [*words[: max(len(words) - 1, 2)], Word(")", "symbol", False)]

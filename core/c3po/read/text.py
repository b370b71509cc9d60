"""Undo what word processors and keyboards do to plain text."""

import re
import unicodedata

# A single quote delimits only away from letters, so that "isn't" and "a's size" hold no literal.
LITERAL = re.compile(
    r"""
      "(?:[^"\\]|\\.)*"
    | '(?:[^'\\]|\\.)'(?!\w)
    | (?<![\w)\]])'(?:[^'\\]|\\.|(?<=\w)'(?=\w))*+'(?!\w)
    """,
    re.VERBOSE,
)

# Word processors guess which way a quote curls, so either form may open or close.
_ANY_LITERAL = re.compile(
    LITERAL.pattern
    + r"""
    | [“”„«＂](?P<double>(?:[^“”"»＂]|"[^“”"]*")*+)[“”»＂]
    | ["“”](?P<mixed>[^"“”]*)["“”]
    | (?<![\w)\]])['‘’‚＇](?P<single>(?:[^'‘’＇]|(?<=\w)['’](?=\w))*+)['‘’＇](?!\w)
    """,
    re.VERBOSE,
)

_FORMS = {
    "": "\ufeff\u00ad\u2060"
    + "".join(map(chr, [*range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2066, 0x206A)])),
    " ": "\u00a0\u1680\u2028\u2029\u202f\u205f\u3000"
    + "".join(map(chr, [*range(9), 11, 12, *range(14, 32), *range(0x7F, 0xA0), *range(0x2000, 0x200B)])),
    "'": "‘’‚′ʼ´",
    '"': "“”„″",
    "-": "‐‑‒–—―−",
    "<=": "≤⩽≦",
    ">=": "≥⩾≧",
    "!=": "≠",
    ":=": "≔",
    "*": "×·∗⋅∙✕",
    "/": "÷∕⁄",
    "←": "⟵⇐⟸⬅🡐🡨\uf0df\uf0ac",  # the last two are the arrows of Word's Wingdings and Symbol fonts
    "->": "→⟶",
    "...": "…⋯",
}
_PLAIN = {ord(form): plain for plain, forms in _FORMS.items() for form in forms}
_PLAIN |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full-width forms

_LOGIC = {"∧": " and ", "∨": " or ", "¬": "not "}
_LOGIC_SIGN = re.compile(r"(?:(?<=\S) )?([∧∨]) ?|(¬) ?")
_DECREMENT = re.compile(r"(?<=[\w\]])[–—](?=\s*(?:[;)]|$))")  # "i--" after autocorrection


def split_lines(text: str) -> list[str]:
    """Lines as an editor counts them: a text that ends in a line end has an empty last line."""
    return with_line_feeds(text).split("\n")


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def clean(line: str) -> str:
    """The line in plain characters. The inside of a literal stays as it is."""
    if line.isascii() and line.isprintable():
        return line
    parts = []
    start = 0
    for match in _ANY_LITERAL.finditer(line):
        parts += [_plain(line[start : match.start()]), _straight(match)]
        start = match.end()
    return "".join([*parts, _plain(line[start:])])


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFC", _DECREMENT.sub("--", text)).translate(_PLAIN)
    return _LOGIC_SIGN.sub(lambda match: _LOGIC[match[1] or match[2]], text)


def _straight(literal: re.Match[str]) -> str:
    if literal.lastgroup is None:
        return literal[0]
    inside = literal[literal.lastgroup]
    if literal.lastgroup == "single":
        return f"'{inside}'"
    return '"' + re.sub(r'(?<!\\)"', r'\\"', inside) + '"'

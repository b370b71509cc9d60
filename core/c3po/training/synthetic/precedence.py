"""Whether an expression needs parentheses where a rule puts it."""

import re

_LEVELS = [
    "= += -= *= /= %= ^= |= &= <<= >>=",
    "? :",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== !=",
    "< > <= >=",
    "<< >>",
    "+ -",
    "* / %",
]
_BINARY = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators.split()}
ARITHMETIC = _BINARY["+"]
_UNARY = len(_LEVELS)
_POSTFIX = _UNARY + 1
_TOKEN = re.compile(r""""(?:\\.|[^"])*"|'(?:\\.|[^'])*'|[(\[{}\])]|(?<= )[-+*/%^|&<>=!?:]+(?= )""")
_CAST = re.compile(r"\((?:int|double|char|long long|float)\)")


def level(code: str) -> int:
    """How tightly the expression binds. Tables put spaces round binary operators and no others."""
    lowest = _UNARY if code[:1] in "-!*~&" or _CAST.match(code) else _POSTFIX
    depth = 0
    for token in _TOKEN.findall(code):
        depth += (token in "([{") - (token in ")]}")
        if depth == 0:
            lowest = min(lowest, _BINARY.get(token, lowest))
    return lowest


def level_needed(before: str, after: str) -> int:
    """The loosest expression that may stand between these two stretches of a rule's code."""
    if after.startswith((".", "[", "->", "++", "--")):
        return _POSTFIX
    if before.endswith(("-", "!", "*", "~", "&")) or _CAST.search(before[-11:]) and before.endswith(")"):
        return _UNARY
    left = before.rstrip().rpartition(" ")[2] if before.endswith(" ") else ""
    right = after.lstrip().partition(" ")[0] if after.startswith(" ") else ""
    on_left = _BINARY.get(left, -1)
    return max(on_left + (on_left > _BINARY["&&"]), _BINARY.get(right, -1) + (right == "?"))

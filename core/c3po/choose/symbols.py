"""What a line spells in symbols is not open to reading: its grouping, and its number of decimals."""

import re
from collections.abc import Iterator, Sequence

from c3po.cpp.syntax import child, lex, operator, parse_line, parts, text, tokens
from c3po.read.tokens import Token

_RANKS = {
    sign: rank
    for rank, signs in enumerate(["|", "^", "&", "<< >>", "+ -", "* / %"], start=1)
    for sign in signs.split()
}
_FORMAT = re.compile(r"\.(\d+)f")  # as in Python's `{x:.2f}`
_ASSOCIATIVE = {("+", "+"), ("+", "-"), ("*", "*"), ("|", "|"), ("^", "^"), ("&", "&")}


def as_spelt(code: str, line: Sequence[Token]) -> str:
    decimals = {found[1] for token in line if (found := _FORMAT.fullmatch(token.raw))}
    if len(decimals) == 1:
        code = re.sub(r"(?<=<< setprecision\()\d+", decimals.pop(), code)
    if not any(token.raw in _RANKS or token.shape == "group" for token in line):
        return code
    said = [part for token in line for part in lex(token.text)]
    for group in _groups(said):
        code = _with_parentheses(code, group)
    return _unfolded(code, said)


def _groups(said: list[str]) -> Iterator[list[str]]:
    """The arithmetic inside each pair of parentheses."""
    opened = []
    for at, part in enumerate(said):
        if part == "(":
            opened.append(at + 1)
        elif part == ")" and opened:
            group = said[opened.pop() : at]
            is_printed = any(word == "endl" or word.endswith('"') for word in group)
            if not (is_printed or _RANKS.keys().isdisjoint(group)):
                yield group


def _with_parentheses(code: str, group: list[str]) -> str:
    """`(long long)(a + b)` is not `(long long)a + b`."""
    found, words = tokens(code), lex(code)
    starts = _places(group, words)
    alone = parse_line(f"return {' '.join(group)};")
    if len(starts) != 1 or not alone.ok or parts(alone.nodes[0])[0].type != "binary_expression":
        return code
    start, end = found[starts[0]].start(), found[starts[0] + len(group) - 1].end()
    fragment = parse_line(code)
    is_enclosed = code[start - 1 : start] == "(" and code[end : end + 1] == ")"
    if is_enclosed or not fragment.ok or (start, end) in map(fragment.span, fragment.inner):
        return code
    return f"{code[:start]}({code[start:end]}){code[end:]}"


def _unfolded(code: str, said: list[str]) -> str:
    """`x / k + 1` is not `x /= k + 1`."""
    fragment = parse_line(code)
    for node in reversed(fragment.inner):
        left, sign, right = child(node, "left"), operator(node)[:-1], child(node, "right")
        if node.type != "assignment_expression" or sign not in _RANKS or not right:
            continue
        is_looser = right.type == "conditional_expression" or (
            right.type == "binary_expression" and _RANKS.get(operator(right), 0) <= _RANKS[sign]
        )
        value = lex(text(right))
        is_said = _places([*lex(text(left)), sign, *value[:2]], said) and not _places(
            ["(", *value, ")"], said
        )
        if is_looser and is_said and (sign, operator(right)) not in _ASSOCIATIVE:
            start, end = fragment.span(node)
            code = f"{code[:start]}{text(left)} = {text(left)} {sign} {text(right)}{code[end:]}"
    return code


def _places(run: list[str], words: list[str]) -> list[int]:
    return [at for at, word in enumerate(words) if word == run[0] and words[at : at + len(run)] == run]

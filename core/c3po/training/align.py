"""Where people's code and their words differ in ways that mean nothing, the code follows the words."""

from collections.abc import Sequence

from c3po.cpp.syntax import child, lex, parse_line, text
from c3po.read.tokens import Token

_COMPOUND = frozenset({"+=", "-=", "*=", "/=", "%="})


def as_said(code: list[str], tokens: Sequence[Token]) -> list[str]:
    for token in tokens:
        if token.shape in ("group", "chain"):
            run = lex(token.text)
            if not any(code[at : at + len(run)] == run for at in range(len(code))):
                code = _with_run(code, run) or _with_run(_uncompounded(code, run), run) or code
    return _in_said_order(_with_whole_arrays(_printed_as_said(code, tokens), tokens), tokens)


def _with_run(code: list[str], run: list[str]) -> list[str] | None:
    """`run` in place of the code that differs from it only in parentheses."""
    bare = [part for part in run if part not in "()"]
    places = [at for at, part in enumerate(code) if part not in "()"]
    for first in range(len(places) - len(bare) + 1):
        if [code[at] for at in places[first : first + len(bare)]] == bare:
            start, end = places[first], places[first + len(bare) - 1] + 1
            depth = lowest = 0
            for part in code[start:end]:
                depth += (part == "(") - (part == ")")
                lowest = min(lowest, depth)
            opened, closed = ["("] * -lowest, [")"] * (depth - lowest)
            if code[start + lowest : start] == opened and code[end : end + len(closed)] == closed:
                return [*code[: start + lowest], *run, *code[end + len(closed) :]]
    return None


def _uncompounded(code: list[str], run: list[str]) -> list[str]:
    """`x = x + a * b` for `x += a * b`, where `run` starts with `x +`."""
    for at, part in enumerate(code):
        if part in _COMPOUND and part[0] in run:
            sizes = (size for size, sign in enumerate(run) if sign == part[0] and 0 < size <= at)
            if size := next((size for size in sizes if code[at - size : at] == run[:size]), 0):
                return [*code[:at], "=", *run[: size + 1], *code[at + 1 :]]
    return code


def _printed_as_said(code: list[str], tokens: Sequence[Token]) -> list[str]:
    """`0`, `'0'` and `"0"` print alike."""
    said = {token.text.strip("\"'"): token.text for token in tokens if token.is_literal}
    return [
        said.get(part.strip("\"'"), part)
        if before == "<<" and after in ("<<", ";") and part.strip("\"'").isdecimal() and "cout" in code
        else part
        for before, part, after in zip(["", *code], code, [*code[1:], ""], strict=False)
    ]


def _with_whole_arrays(code: list[str], tokens: Sequence[Token]) -> list[str]:
    """ "sort a" does not say where `a` ends. That is worked out from the program, and not guessed."""
    if (
        len(code) < 6
        or code[0] not in ("sort", "reverse")
        or code[3] not in (",", "+")
        or code.count(",") != 1
    ):
        return code
    said = {part for token in tokens for part in lex(token.text)}
    if code[2] not in said or all(part in said for part in code[3:] if part.isalnum() and part != "1"):
        return code
    return lex(f"{code[0]}(begin({code[2]}), end({code[2]}));")


def _in_said_order(code: list[str], tokens: Sequence[Token]) -> list[str]:
    """The variables of a declaration come in the order in which the line names them."""
    nodes = parse_line(" ".join(code)).nodes if "," in code else ()
    if len(nodes) != 1 or nodes[0].type != "declaration":
        return code
    declarators, names = [], []
    for node in nodes[0].children_by_field_name("declarator"):
        declarators.append(lex(text(node)))
        while inner := child(node, "declarator"):
            node = inner
        names.append(text(node))
    said = [token.text for token in tokens]
    if not set(names) <= set(said) or any(set(names).intersection(parts[1:]) for parts in declarators):
        return code
    ordered = sorted(declarators, key=lambda parts: said.index(names[declarators.index(parts)]))
    listed = [part for parts in ordered for part in (",", *parts)][1:]
    return [*code[: -len(listed) - 1], *listed, ";"]

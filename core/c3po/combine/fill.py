"""Turns the generator's outputs, copies included, into a line of C++."""

from collections.abc import Sequence
from typing import NamedTuple

from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex
from c3po.read.tokens import Token
from c3po.read.words import is_character, quote
from c3po.render.spacing import join_tokens

# Outputs that make a literal or a name out of copies.
STRING_START, STRING_END, CHARACTER, GLUE = "<string>", "</string>", "<char>", "<glue>"
# Variables that a translation invents, and the names that they take where those are free.
INVENTED = {
    "_i": "i j k",
    "_j": "j k",
    "_k": "k",
    "_x": "x item element",
    "_y": "y other",
    "_a": "a lhs",
    "_b": "b rhs",
    "_s": "s part",
    "_t": "t temp",
}


class Combined(NamedTuple):
    parts: tuple[str, ...]  # C++ tokens, with invented variables not yet named
    copied: frozenset[str]  # the texts of the line's tokens that it uses


def combine(outputs: Sequence[str], tokens: Sequence[Token]) -> Combined | None:
    """None where the outputs make no sense, as with a string that is never closed."""
    by_text = {token.text: token for token in tokens}
    parts: list[str] = []
    rest = list(reversed(outputs))
    while rest:
        output = rest.pop()
        if output == STRING_START:
            quoted = []
            while rest and rest[-1] != STRING_END:
                quoted.append(rest.pop())
            content = _content(quoted, tokens)
            if not rest or content is None:
                return None
            rest.pop()
            parts.append(quote(content))
        elif output == CHARACTER:
            content = _content([rest.pop()], tokens) if rest else None
            if content is None or not is_character(content):
                return None
            parts.append(quote(content, "'"))
        elif output == GLUE:
            if not (parts and rest and parts[-1].isidentifier() and rest[-1] in by_text):
                return None
            parts[-1] = f"{parts[-1].rstrip('_')}_{by_text[rest.pop()].raw}"
        elif output == STRING_END:
            return None
        else:
            parts += lex(output) if output in by_text else [output]
    return Combined(tuple(parts), frozenset(outputs).intersection(by_text))


def spell(combined: Combined, scope: Scope) -> str:
    """The code, with names for invented variables that hide nothing and clash with nothing."""
    names: dict[str, str] = {}
    for part in combined.parts:
        if part in INVENTED and part not in names and part not in combined.copied:
            taken = {*combined.parts, *names.values()}
            options = [*INVENTED[part].split(), *(f"{part[1]}{number}" for number in range(2, 1000))]
            names[part] = next(
                (name for name in options if name not in taken and not scope.lookup(name)), part
            )
    return join_tokens([names.get(part, part) for part in combined.parts])


def content_of(run: Sequence[Token]) -> str:
    """The text that a run of tokens puts inside a literal."""
    pieces = (token.text[1:-1] if token.shape.startswith(("string", "char")) else token.raw for token in run)
    return "".join(
        " " * (token.spaced and at > 0) + piece
        for at, (token, piece) in enumerate(zip(run, pieces, strict=True))
    )


def _content(texts: list[str], tokens: Sequence[Token]) -> str | None:
    """Only a run of the line's own tokens may become a literal."""
    runs = (tokens[at : at + len(texts)] for at in range(len(tokens)))
    return next((content_of(run) for run in runs if [token.text for token in run] == texts), None)

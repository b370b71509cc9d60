"""Makes a phrase of pseudocode with braced slots, and the C++ that mentions them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from c3po.cpp import library
from c3po.cpp.syntax import Fragment, child, descendants, lex, parse_line, text, tokens
from c3po.errors import C3POError
from c3po.phrases.phrase import Kind, Phrase, Slot, pieces, spelling
from c3po.read.text import clean

_NAMES = ("identifier", "type_identifier")


@lru_cache(maxsize=8192)  # so that an edit to one phrase does not cost a reading of all
def read_phrase(pattern: str, code: str) -> Phrase:
    parts, pseudocode = _parts(clean(pattern))
    if not any(isinstance(part, str) and part[0].isalpha() for part in parts):
        raise C3POError("a phrase needs a word that is not a slot, or it would match every line")
    kind, fragment = parse_code(code)
    slots = {tuple(lex(part.name)): part.name for part in parts if isinstance(part, Slot)}
    places, others = [], []
    end = 0
    for node in operands(fragment):
        if node.start_byte < end:
            continue
        if name := slots.get(tuple(lex(text(node)))):
            places.append((*fragment.span(node), name))
            end = node.end_byte
        elif node.type in _NAMES:
            others.append(node)
    for name in slots.values():
        if name not in (place[2] for place in places):
            raise C3POError(f"the slot {{{name}}} is not in the code")
    own = dict.fromkeys(text(node) for node in others if is_declared(node))
    places += [(*fragment.span(node), text(node)) for node in others if text(node) in own]
    names = dict.fromkeys(name for name in map(text, others) if name not in own and name not in library.NAMES)
    return Phrase(
        pattern, code, pseudocode, parts, kind, fragment.code, tuple(sorted(places)), (*own,), (*names,)
    )


def parse_code(code: str) -> tuple[Kind, Fragment]:
    """The code on one line and without comments. A head loses its brace."""
    found = tokens(code)
    if any(token[0] == "#" for token in found):
        raise C3POError("a phrase's code cannot hold a preprocessor line")
    gaps = [token.start() > before.end() for before, token in zip(found[:1] + found, found, strict=False)]
    line = "".join(" " * gap + token[0] for gap, token in zip(gaps, found, strict=True))
    head = parse_line(re.sub(r" ?\{ ?\}?$", "", line))
    if not line.endswith((";", "{", "}")):
        expression = parse_line(line + ";")
        if expression.ok and [node.type for node in expression.nodes] == ["expression_statement"]:
            return "expression", expression
    if head.ok and head.is_head:
        return "head", head
    whole = parse_line(line)
    if whole.ok and whole.nodes and not line.startswith("}") and not line.endswith("{"):
        return "statement", whole
    if (braced := parse_line(line + ";")).ok and braced.kind == "expression_statement" and line[-1:] == "}":
        return "expression", braced
    raise C3POError("the code is not C++ statements, an expression or the head of a block")


def operands(fragment: Fragment) -> Iterator[Node]:
    """The nodes that a slot or a variable could be, outermost first."""
    for top in fragment.nodes:
        for node in descendants(top):
            is_qualified = node.parent is not None and node.parent.type == "qualified_identifier"
            is_operand = node.type.endswith(("_expression", "_literal", "qualified_identifier"))
            if (is_operand or node.type in (*_NAMES, "true", "false")) and not is_qualified:
                yield node


def is_declared(node: Node) -> bool:
    parent = node.parent
    return parent is not None and (
        parent.type in ("reference_declarator", "structured_binding_declarator")
        or node in parent.children_by_field_name("declarator")
        or (parent.type.endswith("_specifier") and child(parent, "body") is not None)
    )


def _parts(pattern: str) -> tuple[tuple[str | Slot, ...], str]:
    """The words and slots of a pattern, and its text without the braces."""
    parts: list[str | Slot] = []
    plain, done = "", 0
    opened: int | None = None
    for piece in pieces(pattern):
        if piece[0] not in ("{", "}"):
            parts += [spelling(piece)] * (opened is None)
            continue
        if (piece[0] == "{") != (opened is None):
            raise C3POError("the braces round a slot do not pair up")
        if opened is not None:
            parts.append(Slot(pattern[opened : piece.start()].strip()))
        opened = piece.end() if opened is None else None
        plain, done = plain + pattern[done : piece.start()], piece.end()
    if opened is not None:
        raise C3POError("the braces round a slot do not pair up")
    return tuple(parts), (plain + pattern[done:]).strip()

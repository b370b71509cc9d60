"""What the grammar lets through, but a compiler does not: in literals, type names and declarators."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from c3po.cpp.syntax import child, descendants, lex, parts, text

_NUMBER = re.compile(
    r"[-+]?(?:(?:0x[\da-f']+|0b[01']+|[\d']+)[ulz]*|(?:[\d']*\.[\d']*(?:e[-+]?\d+)?|\d+e[-+]?\d+|0x.*p.*)[fl]?)",
    re.IGNORECASE,
)
_SIZED = re.compile(
    r"(?:(?:un)?signed )?(?:char |(?:short |long |long long )?(?:int )?|__int128 )|double long "
)
_ORDER = ("signed", "unsigned", "double", "short", "long")
_TAKE_TWO = frozenset({"pair", "array", "map", "multimap", "unordered_map"})


def malformed(node: Node) -> Iterator[str]:
    """What is wrong with this node itself, whatever is in scope."""
    match node.type:
        case "number_literal" | "user_defined_literal" if text(node).lstrip("+-.")[:1].isdigit():
            if not _NUMBER.fullmatch(text(node)) and not re.fullmatch(r"[\d.]+(?:[mun]?s|min|h)", text(node)):
                yield f"{text(node)} is not a number"
        case "char_literal":
            if "\\" not in text(node) and text(node)[0] == "'" and len(node.text or b"") != 3:
                yield f"{text(node)} is not one character"
        case "sized_type_specifier":
            words = [word for word in lex(text(node)) if word != "const"]
            words.sort(key=lambda word: _ORDER.index(word) if word in _ORDER else len(_ORDER))
            if not _SIZED.fullmatch(" ".join(words) + " "):
                yield f"'{text(node)}' is not a type"
        case "template_type" if (name := text(child(node, "name"))) in _TAKE_TWO:
            count = len(parts(child(node, "arguments")))
            if count < 2 or (count > 2 and name in ("pair", "array")):
                yield f"'{name}' takes two template arguments"
        case "declaration":
            yield from _declaration(node)


def _declaration(node: Node) -> Iterator[str]:
    qualifiers = [
        text(part) for part in node.children if part.type.endswith(("qualifier", "class_specifier"))
    ]
    if len(set(qualifiers)) < len(qualifiers):
        yield "a qualifier is repeated"
    is_constant = qualifiers == ["const"] and child(node, "type") is not None
    for part in node.children_by_field_name("declarator"):
        target, value = child(part, "declarator"), child(part, "value")
        if is_constant and part.type in ("identifier", "array_declarator"):
            yield f"the constant '{text(part)}' needs a value"
        elif value and target and target.type == "array_declarator":
            yield from _array_value(target, value)


def _array_value(array: Node, value: Node) -> Iterator[str]:
    sizes = [text(child(part, "size")) for part in descendants(array) if part.type == "array_declarator"]
    room = int(sizes[0]) if len(sizes) == 1 and sizes[0].isdecimal() else None
    if value.type == "initializer_list":
        count = len(parts(value))
    elif "string" in value.type:
        count = len(re.sub(r"\\(?:[0-7]+|x\w+|.)", "_", text(value))) - 1  # with its terminator
    else:
        yield "an array takes its values in braces"
        return
    if room is not None and count > room:
        yield f"{count} values do not fit in '{text(array)}'"

"""Puts values into a phrase's code, so that each means there what it meant alone."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from tree_sitter import Node

from c3po.cpp.syntax import child, descendants, lex, operator, parse_line, text, tokens
from c3po.phrases.patterns import is_declared
from c3po.phrases.phrase import Phrase, Place
from c3po.phrases.words import WORDS

_COPYING_LOOP = re.compile(r"for \(auto (\w+) :")
_SIMPLE = ("expression_statement", "return_statement", "break_statement", "continue_statement")


def fill(phrase: Phrase, values: Mapping[str, str], is_taken: Callable[[str], bool]) -> str | None:
    """None where a value cannot stand in its place. The code's own variables get names that are free."""
    used = {word for value in values.values() for word in lex(value)}
    new = dict(values)
    for name in phrase.locals:
        options = (f"{name}{number}" if number > 1 else name for number in count(1))
        others = {*used, *new.values(), *lex(phrase.line)} - ({name} - used)
        new[name] = next(each for each in options if each not in others and not is_taken(each))
    for start, end, name in phrase.places:
        place, value = _node_at(phrase.line, start, end), _expression(new[name])
        if place and is_declared(place) and not new[name].isidentifier():
            return None
        if place and _is_written(place) and not _is_variable(value):
            return None
    return _placed(phrase.line, phrase.places, new)


def repeated_effects(phrase: Phrase, values: Mapping[str, str]) -> Iterator[str]:
    """The values that may change something, and that the code evaluates more than once."""
    for name, value in values.items():
        places = [_node_at(phrase.line, a, b) for a, b, each in phrase.places if each == name]
        if (len(places) > 1 or any(map(_is_in_loop, places))) and _has_effect(value):
            yield value


def _has_effect(value: str) -> bool:
    top = _expression(value)
    return top is not None and any(
        node.type in ("assignment_expression", "update_expression", "new_expression", "delete_expression")
        or (
            node.type == "call_expression" and lex(text(child(node, "function")))[-1] not in WORDS["harmless"]
        )
        for node in descendants(top)
    )


def expand(code: str, expressions: Mapping[str, str], statements: Mapping[str, str]) -> str | None:
    """Replaces stand-ins by what they stand for. None where a statement's is not a statement by itself."""
    for name, taught in statements.items():
        if name not in lex(code):
            continue
        calls = list(re.finditer(rf"\b{name}\(\);", code))
        node = _node_at(code, *calls[0].span()) if len(calls) == lex(code).count(name) == 1 else None
        if node is None or node.type != "expression_statement" or node.parent is None:
            return None
        kinds = [each.type for each in parse_line(taught).nodes]
        is_loose = node.parent.type == "compound_statement" or (len(kinds) == 1 and kinds[0] in _SIMPLE)
        code = code.replace(calls[0][0], taught if is_loose else f"{{ {taught} }}")
        # The model could not see whether the statement changes the variable of a loop round it.
        for item in _COPYING_LOOP.findall(code[: calls[0].start()]):
            code = code.replace(f"(auto {item} :", f"(auto& {item} :") if item in lex(taught) else code
    places = [(*token.span(), token[0]) for token in tokens(code) if token[0] in expressions]
    return _placed(code, places, expressions)


def _placed(code: str, places: Sequence[Place], values: Mapping[str, str]) -> str:
    """A value gets parentheses where the parser would not otherwise keep it in one piece."""
    result = code
    for start, end, name in reversed(places):
        value = values[name]
        trial = code[:start] + value + code[end:]
        is_bare = len(lex(value)) == 1 or _node_at(trial, start, start + len(value)) is not None
        result = result[:start] + (value if is_bare else f"({value})") + result[end:]
    return result


def _node_at(code: str, start: int, end: int) -> Node | None:
    fragment = parse_line(code)
    nodes = (node for top in fragment.nodes for node in descendants(top)) if fragment.ok else ()
    return next((node for node in nodes if fragment.span(node) == (start, end)), None)


def _expression(value: str) -> Node | None:
    return _node_at(f"_({value});", 2, 2 + len(value))


def _is_written(node: Node) -> bool:
    parent = node.parent
    return parent is not None and (
        (parent.type == "assignment_expression" and child(parent, "left") == node)
        or parent.type == "update_expression"
        or (parent.type == "pointer_expression" and operator(parent) == "&")
    )


def _is_variable(node: Node | None) -> bool:
    return node is not None and not node.type.endswith(("literal", "binary_expression", "unary_expression"))


def _is_in_loop(node: Node | None) -> bool:
    while node and (parent := node.parent):
        is_once = node in (child(parent, "initializer"), child(parent, "right"))
        if parent.type.startswith(("for_", "while_", "do_", "lambda_")) and not is_once:
            return True
        node = parent
    return False

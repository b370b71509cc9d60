"""Decides what in one example is a slot: the names, literals and expressions that both sides share."""

from collections import Counter

from tree_sitter import Node

from c3po.cpp.syntax import child, descendants, lex, text, tokens
from c3po.phrases.patterns import operands, parse_code
from c3po.phrases.phrase import pieces
from c3po.phrases.words import WORDS

_Span = tuple[int, int]


def with_slots(pseudocode: str, code: str) -> str:
    """The pseudocode, with braces round its slots."""
    kind, fragment = parse_code(code)
    nodes = [node for node in operands(fragment) if _may_vary(node)]
    everywhere = Counter(text(node) for node in nodes)
    chosen: dict[str, list[_Span]] = {}
    for node in nodes:
        written = text(node)
        taken = [span for spans in chosen.values() for span in spans]
        spans = [
            (start, end)
            for start, end in _occurrences(written, pseudocode)
            if not any(start < right and left < end for left, right in taken)
        ]
        inside = Counter(text(part) for part in descendants(node) if part.type == "identifier")
        # `xs[i]` is one slot unless `i` is needed alone, and the 1 of `i += 1` is not that of "from 1".
        is_whole = all(everywhere[name] <= each * everywhere[written] for name, each in inside.items())
        is_mistakable = node.type == "number_literal" and everywhere[written] > len(spans)
        if spans and is_whole and not is_mistakable and len(lex(written)) < len(lex(pseudocode)):
            chosen[written] = spans
    pattern = _braced(pseudocode, chosen)
    while chosen and _is_vague(pattern, kind == "expression"):
        del chosen[min(chosen, key=chosen.__getitem__)]
        pattern = _braced(pseudocode, chosen)
    return pattern


def _may_vary(node: Node) -> bool:
    """A function or a type carries the phrase's meaning, and so does a word such as `cout`."""
    parent = node.parent
    is_called = parent is not None and (
        child(parent, "function") == node or parent.type == "template_function"
    )
    is_fixed = text(node) in ("cin", "cout", "cerr", "clog", "endl")
    # The grammar takes the `m` of `Guard guard(m);` for the type of a parameter.
    is_type = node.type == "type_identifier" and not (
        parent and parent.children == [node] and parent.type == "parameter_declaration"
    )
    return not (is_called or is_fixed or is_type)


def _occurrences(written: str, pseudocode: str) -> list[_Span]:
    wanted, found = lex(written), tokens(pseudocode)
    words = [token[0] for token in found]
    return [
        (found[at].start(), found[at + len(wanted) - 1].end())
        for at in range(len(words))
        if words[at : at + len(wanted)] == wanted and words[at - 1 : at] not in (["."], ["->"], ["'"])
        # The article of "make a copy of a" stands before another word of the phrase.
        if not (written == "a" and words[at + 1 :] and words.count("a") > 1 and _is_noun(words[at + 1]))
    ]


def _is_noun(word: str) -> bool:
    return word[0].isalpha() and word.lower() not in WORDS["small"]


def _braced(pseudocode: str, chosen: dict[str, list[_Span]]) -> str:
    for start, end in sorted((span for spans in chosen.values() for span in spans), reverse=True):
        pseudocode = f"{pseudocode[:start]}{{{pseudocode[start:end]}}}{pseudocode[end:]}"
    return pseudocode


def _is_vague(pattern: str, is_expression: bool) -> bool:
    """Whether the first slot is really the phrase's own word, as in "log text" for `log.write(text)`."""
    words = [piece[0].lower() for piece in pieces(pattern)]
    depth, fixed = 0, []
    for word in words:
        depth += (word == "{") - (word == "}")
        fixed += [word] * (not depth and word != "}")
    if not any(map(_is_noun, fixed)):
        return True
    if words[0] != "{" or words.index("}") + 1 == len(words):
        return False
    following = words[words.index("}") + 1]
    is_verb = following in WORDS["verbs"] or (_is_noun(following) and (is_expression or following[-1] == "s"))
    return not is_verb and (following == "{" or following.isalpha())

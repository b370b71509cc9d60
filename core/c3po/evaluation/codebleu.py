"""CodeBLEU (Ren et al. 2020) on single lines: the mean of four matches with the reference."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from statistics import fmean, geometric_mean

from tree_sitter import Node

from c3po.cpp.syntax import KEYWORDS, child, descendants, operator, parse_line, text, without_braces
from c3po.evaluation.metrics import bleu, bleu_tokens

_KEYWORD_WEIGHT = 5
_FLOWS = {"assignment_expression": ("left", "right"), "init_declarator": ("declarator", "value")}


def code_bleu(outputs: Sequence[str], references: Sequence[str]) -> float:
    def found(parts: Callable[[str], Iterator[Hashable]]) -> float:
        """The share of the references' parts that the outputs have too."""
        shared = wanted = 0
        for ours, theirs in zip(outputs, references, strict=True):
            own = Counter(parts(theirs))
            shared, wanted = shared + (own & Counter(parts(ours))).total(), wanted + own.total()
        return shared / wanted if wanted else 1.0

    grams = [found(_grams(size)) for size in (1, 2, 3, 4)]
    weighted = geometric_mean(grams) if all(grams) else 0.0
    return fmean([bleu(outputs, references), weighted, found(_subtrees), found(_flows)])


def _grams(size: int) -> Callable[[str], Iterator[Hashable]]:
    def grams(code: str) -> Iterator[Hashable]:
        tokens = bleu_tokens(code)
        for at in range(len(tokens) - size + 1):
            weight = _KEYWORD_WEIGHT if size == 1 and tokens[at] in KEYWORDS else 1
            yield from [tuple(tokens[at : at + size])] * weight

    return grams


def _nodes(code: str) -> tuple[Node, ...]:
    return parse_line(" ".join(without_braces(code))).inner


def _subtrees(code: str) -> Iterator[Hashable]:
    """Their shapes, without names or values."""
    return (str(node) for node in _nodes(code) if node.child_count)


def _flows(code: str) -> Iterator[Hashable]:
    """Which variable gets its value from which. They are numbered as they appear, so names do not count."""
    nodes = _nodes(code)
    names = list(dict.fromkeys(text(node) for node in nodes if node.type == "identifier"))

    def variables(node: Node | None) -> list[int]:
        inside = descendants(node) if node else ()
        return [names.index(text(each)) for each in inside if each.type == "identifier"]

    for node in nodes:
        if node.type == "update_expression":
            yield from ((each, each) for each in variables(node)[:1])
        elif node.type in _FLOWS:
            targets, sources = (variables(child(node, field)) for field in _FLOWS[node.type])
            sources += targets[:1] * (operator(node) not in ("", "="))
            yield from ((target, source) for target in targets[:1] for source in sources or [-1])

"""Make a switch mean the same in C++, where cases fall through and labels are integer constants."""

import re
from collections.abc import Iterator
from dataclasses import replace

from c3po.cpp.syntax import lex, parse_line
from c3po.program import walk
from c3po.render.outline import Node, last_code
from c3po.render.spacing import join_tokens

_LOOPS = ("for", "while", "do")
_JUMPS = ("break", "return", "continue", "throw", "goto")


def settle_switches(nodes: list[Node], in_loop: bool = False) -> list[Node]:
    settled = []
    for node in nodes:
        # Outer switches go first, so that they never see a `break` that an inner one was given or hands on.
        parts = _settle(node, in_loop) if node.keyword == "switch" and node.body else [node]
        for part in parts:
            part.body = settle_switches(part.body, in_loop or part.keyword in _LOOPS)
        settled += parts
    return settled


def is_label(node: Node) -> bool:
    return node.keyword in ("case", "default") and node.text.endswith(":")


def declares(case: Node) -> bool:
    return any(node.text.endswith(";") and parse_line(node.text).kind == "declaration" for node in case.body)


def _settle(switch: Node, in_loop: bool) -> list[Node]:
    cases = [node for node in switch.body if is_label(node)]
    filled = [case for case in cases if last_code(case.body)]
    breaks = [node for case in cases for node in _breaks(case.body)]
    is_cpp = switch.is_verbatim and all(case.is_verbatim for case in cases)
    needs_chain = any(
        len(label) > 1 or re.match(r'"|-?\d*\.', label[0]) for case in cases for label in _labels(case)
    )
    if all(node.is_verbatim for node in walk([switch])) or is_cpp and breaks and not needs_chain:
        return [switch]
    if any(node.is_untranslated for node in switch.body):
        return [switch]
    # A writer who does not end each case with `break` means the loop by it.
    is_c_style = all(_jumps(case) for case in filled[:-1]) and any(
        len(case.body) > 1 and case.body[-1] in breaks for case in filled
    )
    names_loop = any(
        node.source and node.source.line and "loop" in node.source.line.text.lower() for node in breaks
    )
    leaves_loop = in_loop and bool(breaks) and (names_loop or not is_c_style)
    # What stands before the first label would never run.
    early = switch.body[: switch.body.index(cases[0])] if cases else []
    switch.body = switch.body[len(early) :]
    if not (needs_chain or leaves_loop):
        for case in cases:
            if (case in filled or case.body or case is cases[-1]) and not _jumps(case):
                case.body.append(Node("break;"))
        return [*early, switch]
    for case in filled:
        last = case.body[-1]
        if last in breaks and (not leaves_loop or is_c_style and _is_plain(last)):
            last.text = ""  # its comment stays
    chain = _chain(switch, cases)
    if not leaves_loop and any(node.text for node in breaks):
        chain = [Node("switch (0)", body=[Node("default:", body=chain, is_block=True)], is_block=True)]
    return [*early, *chain]


def _is_plain(jump: Node) -> bool:
    return not (jump.source and jump.source.line) or jump.source.line.text.lower().rstrip(";") == "break"


def _jumps(case: Node) -> bool:
    last = last_code(case.body)
    return last is not None and (last.keyword in _JUMPS or not last.text and _jumps(last))


def _breaks(nodes: list[Node]) -> Iterator[Node]:
    """The `break` statements that would leave this switch."""
    for node in nodes:
        if node.keyword == "break":
            yield node
        elif node.keyword not in (*_LOOPS, "switch"):
            yield from _breaks(node.body)


def _labels(case: Node) -> list[list[str]]:
    """Each label as its value, or as the two ends of its range. `default` has none."""
    labels: list[list[list[str]]] = []
    for word in lex(case.text):
        if word == "case":
            labels.append([[]])
        elif word == "..." and labels:
            labels[-1].append([])
        elif word not in (":", "default") and labels:
            labels[-1][-1].append(word)
    return [[join_tokens(end) for end in label] for label in labels]


def _chain(switch: Node, cases: list[Node]) -> list[Node]:
    words = lex(switch.text)[2:-1]
    subject, setup = join_tokens(words), ""
    if not re.fullmatch(r"\w+(?:(?:\.|->)\w+|\[\w+\])*", subject):  # evaluate it once, as a switch does
        taken = {word for node in walk([switch]) for word in lex(node.text)}
        name = "subject"
        while name in taken:
            name += "_"
        subject, setup = name, f"const auto {name} = {subject}; "
    chain: list[Node] = []
    default = None
    group: list[Node] = []
    for case in cases:
        group.append(case)
        if not case.body and case is not cases[-1]:
            chain.append(replace(case, text="", is_block=False))  # it shares the next body; its comment stays
            continue
        labels = [label for each in group for label in _labels(each)]
        tests = [
            f"{subject} == {ends[0]}"
            if len(ends) == 1
            else f"{subject} >= {ends[0]} && {subject} <= {ends[1]}"
            for ends in labels
        ]
        tests = [f"({test})" if len(tests) > 1 and "&&" in lex(test) else test for test in tests]
        if any("default" in lex(each.text) for each in group):
            default = case
        else:
            case.text = f"{'else ' * any(node.text for node in chain)}if ({setup}{' || '.join(tests)})"
            chain.append(case)
            setup = ""
        group = []
    comments = [replace(switch, text="", body=[], is_block=False), *(node for node in chain if not node.text)]
    chain = [node for node in chain if node.text]
    if default:
        default.text = "else" if chain else ""
        chain.append(default)
    return comments + chain

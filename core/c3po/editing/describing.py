"""A suggestion in words: the titles of its actions, and its preview in Markdown."""

import re

from c3po.editing.suggestions import Suggestion, rivals
from c3po.program import Statement

_TITLE_CODE = 60  # characters


def title(suggestion: Suggestion) -> str:
    if suggestion.reading:
        code = suggestion.reading
        return f"Translate as: {code if len(code) <= _TITLE_CODE else code[: _TITLE_CODE - 1] + '…'}"
    if failed := sum(each.status == "untranslated" for each in suggestion.statements):
        return f"Translate to C++ (all but {failed} line{'s' * (failed > 1)})"
    return "Translate to C++" if suggestion.sure else "Translate to C++ (not sure: check it)"


def markdown(suggestion: Suggestion) -> str:
    """The user's text appears only inside code spans and blocks, so none of it is read as markup."""
    fence = _fence(suggestion.code, 3)
    verdict = "" if suggestion.sure else "**not sure: check it** · "
    facts = [f"C3PO · {verdict}confidence {min(suggestion.confidence, 0.99):.0%}"]
    if suggestion.copied:
        facts.append("Copied: " + " ".join(map(_span, suggestion.copied)))
    if suggestion.types:
        facts.append(
            "Inferred: " + ", ".join(_span(f"{name}: {type_}") for name, type_ in suggestion.types.items())
        )
    if suggestion.headers:
        facts.append("Includes: " + " ".join(_span(f"<{header}>") for header in suggestion.headers))
    is_lone = len(suggestion.statements) == 1
    for each in suggestion.statements:
        if is_lone or each.status != "sure":
            facts += _doubts(each, "" if is_lone or not each.line else f"Line {each.line.number + 1}: ")
    facts += [f"Line {message.line + 1}: {_span(message.text)}" for message in suggestion.messages]
    return "\n\n".join([f"{fence}cpp\n{suggestion.code}\n{fence}", "  \n".join(facts)])


def _doubts(statement: Statement, place: str) -> list[str]:
    found = ["left as it is"] if statement.status == "untranslated" else []
    found += map(_span, statement.reasons)
    found += [f"Or: {_span(rival.code)}" for rival in rivals(statement)]
    return [place + doubt for doubt in found]


def _span(text: str) -> str:
    fence, padding = _fence(text, 1), " " * ("`" in text)
    return fence + padding + text + padding + fence


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])

"""A suggestion in words: the titles of its actions, and its preview in Markdown."""

import re

from c3po.editing.suggestions import Effect, Suggestion, rivals
from c3po.program import Statement, Status

_TITLE_CODE = 60  # characters
_EFFECTS: dict[Effect, str] = {
    "replaces": ", replacing the earlier translation",
    "unchanged": ", as it is below already",
    "keeps comment": ", keeping the pseudocode as a comment",
    "removes comment": ", removing the comment",
}


def title(suggestion: Suggestion) -> str:
    if suggestion.reading:
        return f"Translate as: {shortened(suggestion.reading)}"
    action = "Translate to C++" + _EFFECTS.get(suggestion.effect, "")
    if failed := _count(suggestion, "untranslated"):
        return f"{action} (all but {_lines(failed)})"
    doubts = ["not sure: check it"] * (not suggestion.sure)
    doubts += ["the code below may do this already"] * (suggestion.effect == "repeats")
    return f"{action} ({'; '.join(doubts)})" if doubts else action


def summary(suggestion: Suggestion | None) -> str:
    """What became of a whole file."""
    if not suggestion:
        return "found no pseudocode to translate."
    doubtful, failed = _count(suggestion, "doubtful"), _count(suggestion, "untranslated")
    parts = [f"translated {_lines(len(suggestion.statements) - failed)}."]
    parts += [f"Check {_lines(doubtful)} marked 'c3po: check'."] * bool(doubtful)
    parts += [f"{_lines(failed)} could not be translated."] * bool(failed)
    return " ".join(parts)


def learnt(pseudocode: str, slots: tuple[str, ...]) -> str:
    varies = f"with the slots {', '.join(slots)}" if slots else "with no slots, so for just these words"
    return f"remembered '{pseudocode}' in c3po.toml, {varies}."


def shortened(code: str) -> str:
    code = " ".join(code.split())
    return code if len(code) <= _TITLE_CODE else code[: _TITLE_CODE - 1] + "…"


def markdown(suggestion: Suggestion) -> str:
    """The user's text appears only inside code spans and blocks, so none of it is read as markup."""
    fence = _fence(suggestion.code, 3)
    verdict = "" if suggestion.sure else "**not sure: check it** · "
    facts = [f"C3PO · {verdict}confidence {min(suggestion.confidence, 0.99):.0%}"]
    facts += [f"Taught phrase: {_span(phrase)}" for phrase in suggestion.phrases]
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


def _count(suggestion: Suggestion, status: Status) -> int:
    return sum(each.status == status for each in suggestion.statements)


def _lines(count: int) -> str:
    return f"{count} line{'s' * (count != 1)}"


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

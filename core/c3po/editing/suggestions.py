"""The translation of a line or a selection, for a user who asked for it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import prod
from typing import TYPE_CHECKING

from c3po.cpp.syntax import parse_line
from c3po.cpp.types import is_known, spell
from c3po.editing.cpp_passages import cpp_passages
from c3po.editing.document import Document, Edit, apply
from c3po.editing.follows import code_follows
from c3po.editing.includes import include_edits
from c3po.editing.passage import Passage
from c3po.editing.pseudo_passages import pseudo_passages
from c3po.editing.writing import Draft, write
from c3po.errors import C3POError
from c3po.program import Candidate, Message, Statement
from c3po.read.context import scope_at
from c3po.read.layout import MAX_TEXT
from c3po.render.includes import missing

if TYPE_CHECKING:
    from c3po.translator import Translator

_ALTERNATIVES = 3
_RIVAL = 3.0  # beside a sure reading, how far below it another may score and still be offered


@dataclass(frozen=True)
class Suggestion:
    edits: tuple[Edit, ...]  # the includes, then the code
    code: str
    lines: range  # of the pseudocode
    statements: tuple[Statement, ...]  # one for each line of pseudocode
    types: Mapping[str, str]  # inferred, by name
    headers: tuple[str, ...]  # included by the edits
    messages: tuple[Message, ...]
    reading: str = ""  # of an alternative: the one line of C++ in which it differs
    alternatives: tuple["Suggestion", ...] = ()

    @property
    def sure(self) -> bool:
        is_clean = all(message.severity == "note" for message in self.messages)
        return is_clean and all(each.status in ("sure", "verbatim") for each in self.statements)

    @property
    def confidence(self) -> float:
        return prod(each.confidence for each in self.statements if each.code)

    @property
    def copied(self) -> list[str]:
        chosen = (each.candidates[0] for each in self.statements if each.code and each.candidates)
        return list(dict.fromkeys(token for candidate in chosen for token in candidate.copied))


def suggest(
    translator: "Translator", document: Document, first_line: int, last_line: int, *, preview: bool = False
) -> Suggestion | None:
    """Translate the pseudocode on some lines. A preview runs no formatter, and builds no alternatives."""
    drafts = list(_drafts(translator, document, find_passages(translator, document, first_line, last_line)))
    if not drafts:
        return None
    suggestion = assemble(document, drafts, formatted=not preview)
    if preview or len(drafts) > 1:
        return suggestion
    weakest = min((each for each in suggestion.statements if each.code), key=lambda each: each.confidence)
    others = (
        replace(assemble(document, [_with(drafts[0], weakest, rival)], formatted=True), reading=rival.code)
        for rival in rivals(weakest)
    )
    return replace(
        suggestion, alternatives=tuple(other for other in others if other.edits != suggestion.edits)
    )


def find_passages(translator: "Translator", document: Document, first: int, last: int) -> list[Passage]:
    if len(document.text.encode(errors="replace")) > MAX_TEXT:
        raise C3POError(f"the file is larger than {MAX_TEXT >> 20} MB")
    last = min(last, len(document.lines) - 1)
    if not any(map(document.content, range(first, last + 1))):
        return []
    find = pseudo_passages if document.language == "pseudo" else cpp_passages
    return find(translator, document, first, last)


def draft_of(translator: "Translator", passage: Passage) -> Draft | None:
    """None if there is no C++ to write."""
    draft = Draft(passage, *translator.choose(passage.lines, passage.scope, passage.convention))
    # The body of a comment that has no translation is not written either.
    written = draft.statements if passage.is_comment else draft.translated
    return draft if any(each.code for each in written) else None


def rivals(statement: Statement) -> list[Candidate]:
    """The other readings of a line that are worth offering."""
    if not statement.code or not statement.candidates:
        return []
    chosen, *others = statement.candidates
    floor = chosen.score - _RIVAL if statement.status == "sure" else float("-inf")
    needs_head = statement.line is not None and statement.line.role == "head"
    return [
        other
        for other in others
        if other.score >= floor and len(other.faults) <= len(chosen.faults)
        if not needs_head or parse_line(other.code).is_head
    ][:_ALTERNATIVES]


def assemble(document: Document, drafts: list[Draft], formatted: bool) -> Suggestion:
    written = [write(document, draft, formatted) for draft in drafts]
    code = "\n".join(each.code for each in written)
    new_code = "\n".join(each.new_code for each in written)
    headers = missing(new_code, document.text) if document.language == "cpp" else []
    lines = range(drafts[0].passage.first, drafts[-1].passage.last + 1)
    types = (item for draft in drafts for item in draft.inference.types.items())
    return Suggestion(
        edits=(*include_edits(document, headers, lines.start), *(each.edit for each in written)),
        code=code,
        lines=lines,
        statements=tuple(each for draft in drafts for each in draft.translated),
        types={name: spell(type_) for name, type_ in types if is_known(type_)},
        headers=tuple(headers),
        messages=tuple(message for each in written for message in each.messages),
    )


def _drafts(translator: "Translator", document: Document, passages: list[Passage]) -> Iterator[Draft]:
    edits: list[Edit] = []
    for index, passage in enumerate(passages):
        if edits and document.language == "cpp":  # it sees what the passages above it will declare
            above = apply(document.text, edits)
            line = passage.first + sum(
                edit.text.count(document.newline) - edit.end.line + edit.start.line for edit in edits
            )
            passage = replace(passage, scope=scope_at(above, line, document.path))
        draft = draft_of(translator, passage)
        if draft and not (len(passages) > 1 and passage.is_comment and code_follows(document, draft)):
            if index + 1 < len(passages):
                edits.append(write(document, draft, formatted=False).edit)
            yield draft


def _with(draft: Draft, target: Statement, rival: Candidate) -> Draft:
    """The draft with another reading of one line."""

    def swap(each: Statement) -> Statement:
        if each is not target:
            return replace(each, body=[swap(inner) for inner in each.body])
        is_block = bool(each.body) or parse_line(rival.code).is_head
        doubt = min(each.confidence, 1 - each.confidence)
        return replace(
            each, code=rival.code, status="doubtful", confidence=doubt, candidates=(rival,), is_block=is_block
        )

    return replace(draft, statements=[swap(each) for each in draft.statements])

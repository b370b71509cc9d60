"""The translation of a line or a selection, for a user who asked for it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import prod
from typing import TYPE_CHECKING, Literal

from c3po.choose.around import NOTHING, around
from c3po.cpp.syntax import parse_line
from c3po.cpp.types import is_known, spell
from c3po.editing.cases import with_braces
from c3po.editing.cpp_passages import cpp_passages
from c3po.editing.document import Document, Earlier, Edit, apply
from c3po.editing.follows import code_follows
from c3po.editing.forms import with_comment, without_comment
from c3po.editing.includes import include_edits
from c3po.editing.passage import Passage
from c3po.editing.pseudo_passages import pseudo_passages
from c3po.editing.writing import Draft, Written, write
from c3po.errors import C3POError
from c3po.program import Candidate, Message, Statement
from c3po.read.context import Scopes, scope_at
from c3po.read.layout import MAX_TEXT
from c3po.render.includes import missing

if TYPE_CHECKING:
    from c3po.translator import Translator

_ALTERNATIVES = 3
_RIVAL = 3.0  # beside a sure reading, how far below it another may score and still be offered

Effect = Literal[
    "new",
    "replaces",  # an earlier translation
    "unchanged",  # the earlier translation is the same
    "repeats",  # the code below the comment seems to do this already, but is not ours to replace
    "keeps comment",
    "removes comment",
]


@dataclass(frozen=True)
class Suggestion:
    edits: tuple[Edit, ...]  # the includes, the braces of cases, then the code
    code: str
    lines: range  # of the pseudocode
    statements: tuple[Statement, ...]  # one for each line of pseudocode
    types: Mapping[str, str]  # inferred, by name
    headers: tuple[str, ...]  # included by the edits
    messages: tuple[Message, ...]
    earlier: tuple[Earlier, ...] = ()  # what to remember once it is applied
    effect: Effect = "new"
    reading: str = ""  # of an alternative: the one line of C++ in which it differs
    alternatives: tuple["Suggestion", ...] = ()
    other_form: "Suggestion | None" = None  # with the pseudocode kept as a comment, or its comment removed

    @property
    def choices(self) -> list["Suggestion"]:
        """This one, and those that are offered beside it."""
        return [self, *self.alternatives, *filter(None, [self.other_form])]

    @property
    def sure(self) -> bool:
        is_clean = all(message.severity == "note" for message in self.messages)
        return is_clean and all(each.status in ("sure", "verbatim") for each in self.statements)

    @property
    def confidence(self) -> float:
        return prod(each.confidence for each in self.statements if each.code)

    @property
    def copied(self) -> list[str]:
        return list(dict.fromkeys(token for candidate in self._chosen for token in candidate.copied))

    @property
    def phrases(self) -> list[str]:
        """The taught phrases that were used."""
        return list(dict.fromkeys(candidate.phrase for candidate in self._chosen if candidate.phrase))

    @property
    def _chosen(self) -> list[Candidate]:
        return [each.candidates[0] for each in self.statements if each.code and each.candidates]


def suggest(
    translator: "Translator", document: Document, first_line: int, last_line: int, *, preview: bool = False
) -> Suggestion | None:
    """Translate the pseudocode on some lines. A preview runs no formatter, and builds no alternatives."""
    passages = find_passages(translator, document, first_line, last_line)

    def written_of(draft: Draft) -> Written | None:
        is_needed = len(passages) == 1 or not draft.passage.is_comment or not _is_repeated(document, draft)
        return write(document, draft, formatted=not preview) if is_needed else None

    is_walked = document.language == "cpp" and len(passages) > 1
    drafts, written = write_all(translator, document, passages, written_of, is_walked)
    if is_walked and len(drafts) == 1:  # its alternatives need a scope that the walk has not moved on from
        drafts, written = write_all(
            translator, document, [_in_scope(document, drafts[0].passage)], written_of
        )
    if not drafts:
        return None
    suggestion = assemble(document, drafts, written)
    if preview:
        return suggestion
    is_comment = drafts[0].passage.is_comment
    convert = without_comment if is_comment else with_comment
    converted = [convert(document, *pair) for pair in zip(drafts, written, strict=True)]
    other_form = replace(
        assemble(document, drafts, converted), effect="removes comment" if is_comment else "keeps comment"
    )
    if len(drafts) > 1:
        return replace(suggestion, other_form=other_form)
    return replace(
        suggestion,
        effect=_effect(document, drafts[0], suggestion),
        alternatives=tuple(_alternatives(document, drafts[0], suggestion)),
        other_form=other_form,
    )


def check_size(document: Document) -> None:
    if len(document.text.encode(errors="replace")) > MAX_TEXT:
        raise C3POError(f"the file is larger than {MAX_TEXT >> 20} MB")


def find_passages(translator: "Translator", document: Document, first: int, last: int) -> list[Passage]:
    check_size(document)
    last = min(last, len(document.lines) - 1)
    if not any(map(document.content, range(first, last + 1))):
        return []
    if document.language == "pseudo":
        return pseudo_passages(translator, document, first, last)
    passages = cpp_passages(translator, document, first, last)
    if len(passages) == 1 and passages[0].first != first:
        return [_in_scope(document, passages[0])]
    return passages


def _in_scope(document: Document, passage: Passage) -> Passage:
    return replace(passage, scope=scope_at(document.text, passage.first, document.path))


def draft_of(translator: "Translator", document: Document, passage: Passage) -> Draft | None:
    """None if there is no C++ to write."""
    outside = around(document.lines, passage.first, passage.last) if document.language == "cpp" else NOTHING
    chosen = translator.choose(passage.lines, passage.scope, passage.convention, document.project, outside)
    draft = Draft(passage, *chosen)
    # The body of a comment that has no translation is not written either.
    written = draft.statements if passage.is_comment else draft.translated
    return draft if any(_says_something(each.code) for each in written) else None


def _says_something(code: str) -> bool:
    """An empty statement is not rendered, so the edit would only delete the user's line."""
    return bool(code.strip("; "))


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
        if parse_line(other.code).is_head or not needs_head and _says_something(other.code)
    ][:_ALTERNATIVES]


def assemble(document: Document, drafts: list[Draft], written: list[Written]) -> Suggestion:
    code = "\n".join(each.code for each in written)
    new_code = "\n".join(each.new_code for each in written)
    headers = missing(new_code, document.text) if document.language == "cpp" else []
    lines = range(drafts[0].passage.first, drafts[-1].passage.last + 1)
    types = (item for draft in drafts for item in draft.inference.types.items())
    edits = with_braces(
        document, [each.case for each in written if each.case], [each.edit for each in written]
    )
    return Suggestion(
        edits=(*include_edits(document, headers, lines.start), *edits),
        code=code,
        lines=lines,
        statements=tuple(each for draft in drafts for each in draft.translated),
        types={name: spell(type_) for name, type_ in types if is_known(type_)},
        headers=tuple(headers),
        messages=tuple(message for each in written for message in each.messages),
        earlier=tuple(each.earlier for each in written if each.earlier.comments),
    )


def write_all(
    translator: "Translator",
    document: Document,
    passages: list[Passage],
    written_of: Callable[[Draft], Written | None],
    is_walked: bool = False,
) -> tuple[list[Draft], list[Written]]:
    """The passages that get code. In a walk down a C++ file, each sees what those above it will declare."""
    scopes = Scopes(document.text, document.path) if is_walked else None
    drafts, writings = [], []
    for passage in passages:
        draft = draft_of(
            translator, document, replace(passage, scope=scopes.at(passage.first)) if scopes else passage
        )
        if not draft or not (written := written_of(draft)):
            continue
        drafts.append(draft)
        writings.append(written)
        if scopes and written.case:
            scopes.brace(written.case.stop)
        if scopes:
            scopes.rewrite(written.code, written.edit.end.line + 1, passage.has_braces)
    return drafts, writings


def _is_repeated(document: Document, draft: Draft) -> bool:
    return not draft.passage.replaces and code_follows(document, draft)


def _effect(document: Document, draft: Draft, suggestion: Suggestion) -> Effect:
    if draft.passage.replaces:
        return "unchanged" if apply(document.text, suggestion.edits) == document.text else "replaces"
    return "repeats" if draft.passage.is_comment and _is_repeated(document, draft) else "new"


def _alternatives(document: Document, draft: Draft, best: Suggestion) -> Iterator[Suggestion]:
    """Other readings of the least certain line."""
    weakest = min((each for each in best.statements if each.code), key=lambda each: each.confidence)
    for rival in rivals(weakest):
        other = _with(draft, weakest, rival)
        found = assemble(document, [other], [write(document, other, formatted=True)])
        if found.edits != best.edits:
            yield replace(found, reading=rival.code)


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

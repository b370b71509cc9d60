"""Whether to translate what the user did not point at: for ghost text, and in a whole file."""

from typing import TYPE_CHECKING

from c3po.cpp.syntax import lex, parse_line
from c3po.editing.cues import (
    CLEARLY,
    code_of,
    is_annotation,
    is_inside_statement,
    is_statement,
)
from c3po.editing.document import Document
from c3po.editing.follows import code_follows
from c3po.editing.passage import Passage
from c3po.editing.writing import Draft, would_steal_body
from c3po.program import walk

if TYPE_CHECKING:
    from c3po.translator import Translator

_LIKELY = 0.7  # that a comment is pseudocode; a bare line must be so clearly
_DEFINITIONS = frozenset({"function_definition", "struct_specifier", "class_specifier", "enum_specifier"})
_DECLARATIONS = frozenset({"declaration", "field_declaration", "alias_declaration", "type_definition"})


def is_wanted(translator: "Translator", document: Document, passage: Passage) -> bool:
    """What can be told before the model is run."""
    lines = [line for line in walk(passage.lines) if line.text]
    if passage.is_comment:
        if is_inside_statement(document, passage.last) or _is_in_paragraph(translator, document, passage):
            return False
    elif _may_be_cpp(lines[0].text):
        return False
    if document.language == "pseudo" or translator.is_taught(lines[0].text, passage.scope, document.project):
        return True
    threshold = _LIKELY if passage.is_comment else CLEARLY
    return translator.classifier.judge(lines[0].text, passage.scope).pseudocode >= threshold


def _may_be_cpp(text: str) -> bool:
    """Whether a bare line could be C++ that is still being typed."""
    words = lex(text)
    is_open = any(words.count(opener) != words.count(closer) for opener, closer in ("()", "[]"))
    return len(words) < 2 or words[-1] in (";", "{", "}") or is_open or is_statement(text + ";")


def _is_in_paragraph(translator: "Translator", document: Document, passage: Passage) -> bool:
    """Whether a comment is part of a sentence of prose, or of a note, that runs over several lines."""

    def is_prose(comment: str) -> bool:
        return (
            is_annotation(comment)
            or translator.classifier.judge(comment.strip(), passage.scope).prose >= CLEARLY
        )

    above = document.comment(passage.first - 1) if passage.first else None
    below = document.comment(passage.last + 1) if passage.last + 1 < len(document.lines) else None
    if above and not above.rstrip().endswith((".", ":", "!", "?")) and is_prose(above):
        return True
    return bool(below and below.strip()[:1].islower() and is_prose(below))


def is_good(document: Document, draft: Draft) -> bool:
    passage, statements = draft.passage, draft.translated
    if any(each.status == "verbatim" for each in statements):
        return False
    typed, code = lex(passage.lines[0].text), statements[0].code
    if document.language == "pseudo":
        return True
    if not can_stand(document, passage, code):
        return False
    if passage.is_comment:
        return not (code_follows(document, draft) or would_steal_body(document, passage))
    # Where the translation only adds to what was typed, that was the start of C++.
    rest = iter(lex(code))
    return not all(word in rest for word in typed if word not in ("std", "::"))


def can_stand(document: Document, passage: Passage, code: str) -> bool:
    fragment = parse_line(code)
    if passage.scope.returns is not None:  # in a function
        return fragment.kind != "function_definition"
    # Out here, a comment directly above code describes that code.
    below = passage.last + 1
    if passage.is_comment and below < len(document.lines) and code_of(document, below) not in ("", "};", "}"):
        return False
    return all(node.type in _DEFINITIONS | _DECLARATIONS for node in fragment.nodes)

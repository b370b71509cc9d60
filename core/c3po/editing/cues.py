"""What one line of a C++ file is: C++, pseudocode, or a comment that asks for nothing."""

import re
from typing import TYPE_CHECKING

from c3po.choose.checks import is_cpp
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex, parse_line, tokens
from c3po.editing.document import Document
from c3po.errors import C3POError
from c3po.phrases.matching import matches
from c3po.program import Line
from c3po.read.layout import MAX_LINE
from c3po.read.markers import split_markers
from c3po.read.rows import Row, head_kind, is_action, wants_body

if TYPE_CHECKING:
    from c3po.translator import Translator

CLEARLY = 0.9  # a probability from the classifier that leaves no real doubt

_CONTINUES = re.compile(r"""(?:<<|>>|&&|\|\||->|[)\],:?="]|\.\w)""")
_BREAKS_OFF = re.compile(r"(?:<<|>>|&&|\|\||[(\[,=?]|\s[-+*/%&|^<>])$")
_SPECIFIER = re.compile(
    r"(?:inline|static|extern|template|typename|virtual|explicit|friend|constexpr|noexcept|namespace)\b"
)
_LABEL = re.compile(r"^(?:case\s+(?:[-\w]+(?:::\w+)*|'[^']+')|default)\s*:\s+")
_TYPE = re.compile(r"(?:void|bool|char|int|long|unsigned|float|double|auto|const|class|struct|\w+::)\b")
_EXPORTED = re.compile(r"(?:class|struct)\s+[A-Z][A-Z0-9_]{2,}\s+[A-Z]")
_BIT_FIELD = re.compile(r"(?:[\w:]+\s+)+\w+\s*:\s*\d+;")
_MACRO = re.compile(r"(?!END)[A-Z0-9]*_[A-Z0-9_]+\b")
_DOCUMENTATION = re.compile(r"[/!]|\s*[@\\][a-z]{2}")
_NOTE = re.compile(
    r"\s*(?:TODO|FIXME|XXX|HACK|NOTE|BUG|NOLINT\w*|(?i:todo|fixme|note|nb|c3po)\s*[:(]|clang-)"
)


def code_of(document: Document, line: int) -> str:
    """A line without its comments at either end."""
    content = document.content(line)
    found = tokens(content)
    return content[found[0].start() : found[-1].end()] if found else ""


def split_braces(code: str) -> tuple[str, str, str]:
    """A line in three: a `}` or a case label, its own text, and the brace of its body."""
    rest = _LABEL.sub("", code.removeprefix("}").lstrip())
    own = rest.removesuffix("{").rstrip()
    return code[: len(code) - len(rest)], own, rest[len(own) :]


def neighbour(document: Document, line: int, step: int) -> str:
    """The nearest code below (step 1) or above (step -1)."""
    return next((code_of(document, number) for number in document.code_lines(line, step)), "")


def is_statement(code: str) -> bool:
    """Whether code is finished C++, whatever its names. A declaration may not be: `read n;` is one."""
    fragment = parse_line(code)
    is_message = bool(re.match(r'(?!return|throw)\w+\s+"', code))  # the grammar takes `print` for a macro
    return code.endswith(";") and fragment.ok and fragment.kind != "declaration" and not is_message


def is_end_marker(text: str) -> bool:
    return bool(text) and [row.mark for row in split_markers([Row(0, 0, text)])] == ["end"]


def carries_on(text: str) -> bool:
    """Whether a line belongs to the block above it, though it is not indented under it."""
    return head_kind(text) in ("else", "catch") or text.lower().startswith("until ") or is_end_marker(text)


def opens_block(document: Document, text: str) -> bool:
    """Whether pseudocode is a head without its body, by its wording or by a taught phrase."""
    phrases = document.project.phrases
    taught = matches(text, Scope(), phrases) if phrases else []
    return wants_body(text) or any(each.phrase.kind == "head" and not each.after for each in taught)


def is_annotation(comment: str) -> bool:
    """Whether a comment is Doxygen, a TODO or the like, or a word to a tool."""
    return bool(_DOCUMENTATION.match(comment) or _NOTE.match(comment))


def is_inside_statement(document: Document, line: int) -> bool:
    """Whether the C++ above a line is unfinished, or the C++ below it carries on."""
    above = neighbour(document, line, -1)
    is_broken_off = bool(_BREAKS_OFF.search(above)) and not above.startswith("#")
    return is_broken_off or bool(_CONTINUES.match(neighbour(document, line, 1)))


def is_under_bare_head(document: Document, line: int) -> bool:
    """Whether a line is the body of a head that has no braces, where only one statement can stand."""
    above = neighbour(document, line, -1)
    first = [word for word in lex(above)[:2] if word != "}"][:1]
    return first in (["if"], ["else"], ["for"], ["while"]) and above[-1] != "{" and parse_line(above).is_head


def may_be_pseudocode(document: Document, line: int) -> bool:
    """A first look at a line, which needs neither its scope nor the model."""
    code = code_of(document, line)
    if (
        not re.search(r"[^\W\d]", code)
        or code[0] == "#"
        or _CONTINUES.match(code)
        or _BREAKS_OFF.search(code)
    ):
        return False
    is_tail = code.rstrip("; {").endswith(")") and code.count(")") > code.count("(") + code[:4].count(")")
    own = lex(split_braces(code)[1])
    is_tail |= own.count("}") > own.count("{")  # a translation would lose that brace
    if is_tail or _is_declaration(code) or len(code) > MAX_LINE and code[-1] in ";{}":
        return False
    return line not in document.opaque and not is_inside_statement(document, line)


def _is_declaration(code: str) -> bool:
    """Whether a line is written as only a C++ declaration is, though it may not parse alone."""
    if _EXPORTED.match(code) or _BIT_FIELD.fullmatch(code):
        return True
    macro = _MACRO.match(code)
    rest = code[macro.end() :].lstrip() if macro else code
    return not rest or bool(_SPECIFIER.match(rest) or macro and _TYPE.match(rest))


def _looks_finished(document: Document, line: int) -> bool:
    """Whether a line parses. `print f(x)` does so only as the head of a function, which would have a body."""
    code = code_of(document, line)
    fragment = parse_line(code)
    is_worded = is_action(code) or head_kind(code) == "function"
    if fragment.kind == "function_definition" and code.endswith(")") and is_worded:
        return fragment.ok and neighbour(document, line, 1).startswith(("{", ":"))
    return fragment.ok and code.endswith((";", "{", "}", ")"))


def is_unfinished(document: Document, line: int) -> bool:
    """Whether a line cannot stand as C++. One that starts with a macro might."""
    is_macro = _MACRO.match(document.content(line)) and "=" not in document.lines[line]
    return not is_macro and may_be_pseudocode(document, line) and not _looks_finished(document, line)


def is_pseudocode(translator: "Translator", document: Document, line: int, scope: Scope) -> bool:
    """Whether a user who asks about a line that is no comment should get a translation."""
    if not may_be_pseudocode(document, line):
        return False
    code = within_limit(code_of(document, line), line)
    if is_end_marker(code):
        return True
    if is_cpp(Line(line, code), scope) or is_statement(code):
        return False
    if translator.is_taught(split_braces(code)[1], scope, document.project):
        return True
    # What parses may be C++ with names that we have not seen, so there the classifier must be clear.
    limit = 1 - CLEARLY if _looks_finished(document, line) else CLEARLY
    return translator.classifier.judge(split_braces(code)[1], scope).cpp < limit


def is_request(translator: "Translator", document: Document, line: int, scope: Scope) -> bool:
    """Whether a user who asks about a comment should get a translation."""
    comment = within_limit(document.comment(line) or "", line)
    if not re.search(r"\w", comment) or is_annotation(comment):
        return False
    text = comment.strip()
    if is_end_marker(text) or translator.is_taught(text, scope, document.project):
        return True
    return translator.classifier.judge(text, scope).prose < CLEARLY


def within_limit(text: str, line: int) -> str:
    if len(text) > MAX_LINE:
        raise C3POError(f"line {line + 1} is longer than {MAX_LINE:,} characters", line)
    return text

"""Give each brace, BEGIN and end marker a row of its own, and fold THEN and DO into their heads."""

import re
from collections.abc import Iterator
from dataclasses import replace

from c3po.read.rows import Row, column_after, has_inline_body, head_kind, mask, outline, pattern, wants_body

_NAMED = {
    "if": "if|else|unless",
    "for": "for(?:\\ ?each|\\ loop)?",
    "while": "while(?:\\ loop)?",
    "loop": "(?:inner\\ |outer\\ )?loop|repeat|do|until",
    "switch": "case|switch|select|match",
    "function": "function|procedure|func|proc|sub|subroutine|def|method|module",
    "record": "type|struct|structure|record|class",
    "try": "try|catch",
    "program": "program|algorithm|main",
}
_END = pattern(
    r"\[?end(?P<gap>[\ _-]*(?:of\ (?:the\ )?)?)(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _NAMED.items())
    + r")(?:\s+(?P<name>\w+))?\]?\s*[;.]?$"
)
_WORDS = {"fi": "if", "od": "loop", "wend": "while", "esac": "switch", "rof": "for"}
_LOOSE_WORDS = {"end": "any", "done": "loop", "next": "for", "stop": "program", "finish": "program"}
_BEGIN = pattern(r"(?:begin|start)(?:\ (?:program|algorithm))?\s*[:.]?$")
_TRAILING_END = pattern(r"[\s;,]+(end[\ _-]?(?:if|while|for)|fi|od|(?<=;\ )(?:done|end|next\ \w+))\s*[;.]?$")
_TRAILING_BEGIN = pattern(r"(?:\b(?:then|do|else)|:)(\s+begin)$")
_PREFIX = pattern(r"(?:then\b[:,]?|do(?!.*\b(?:until|times|nothing|following)\b|.+\w\W+while\b)\b:?)\s*")
_TAIL = pattern(r"(?:\}\s*)?(?:loop\ )?(?:while|until)\b")


def split_markers(rows: list[Row]) -> list[Row]:
    pieces = [piece for row in rows for piece in _pieces(row)]
    code = [row for row in pieces if row.text]
    _fold_prefixes(code)
    names: dict[str, str] = {}  # what NEXT and END may name: loop variables and functions
    for row in code:
        if not row.mark:
            _mark_end(row, names)
        kind = head_kind(row.text)
        if named := re.match(r"(?i)\w+\W+(?:(?:each|int|every)\s+)?(\w+)", row.text):
            names |= {named[1].lower(): kind} if kind in ("for", "function", "record") else {}
    return [part for row in pieces if row.text or row.comment for part in _split_else_loop(row)]


def _pieces(row: Row) -> Iterator[Row]:
    """Most rows are one piece; `} else {` is three."""
    text = row.text
    if row.mark or not text or text.startswith("#"):
        yield row
        return
    before: list[tuple[str, str]] = []
    after: list[tuple[str, str]] = []
    while lead := re.match(r"(?i)\}\s*;?\s*|end\s+(?=else\b)", text):
        before.append((lead[0].strip(), "close" if text[0] == "}" else ""))
        text = text[lead.end() :]
    flat = mask(text)
    surplus = flat.count("}") - flat.count("{")
    while surplus > 0 and (tail := re.search(r"(?<=[;}])\s*\}\s*;?$", flat)):
        after.append(("}", "close"))
        text, flat, surplus = text[: tail.start()], flat[: tail.start()], surplus - 1
    brace = outline(text).rfind("{")
    if (
        surplus == -1
        and brace >= 0
        and not re.search(r"(?i)\b(?:is|equals?|to|print|output)\s*$|=\s*$", flat[:brace])
    ):
        before += [(text[:brace].rstrip(), ""), ("{", "open")]
        text = text[brace + 1 :].lstrip()
    elif begin := _TRAILING_BEGIN.search(flat):
        text, after = text[: begin.start(1)], [("begin", "")]
    elif (end := _TRAILING_END.search(flat)) and _ends_own_line(text[: end.start()], end[1]):
        text = text[: end.start()]
        after = [(end[1], "")] if head_kind(text) in ("", "else") else []
    parts = [part for part in [*before, (text, ""), *after] if part[0]]
    speaker = next((i for i, (_, mark) in enumerate(parts) if not mark), 0)
    for i, (part, mark) in enumerate(parts):
        mark = mark or ("begin" if _BEGIN.match(part) else "")
        inside = ("{", "open") in parts[:i]
        indent = row.indent + (row.text.rindex(part) if inside else 0)
        yield replace(row, indent=indent, text=part, mark=mark, comment=row.comment if i == speaker else "")


def _ends_own_line(text: str, marker: str) -> bool:
    """Whether a trailing marker is one: in "print fi" it is a name."""
    if marker.lower() in ("fi", "od"):
        return bool(re.search(r"(?i)\b(?:then|do|else)\s+\S+(?:\s*\S){2}", text)) and text[-1] not in "=+-*/←"
    return not head_kind(text) or has_inline_body(text)


def _fold_prefixes(code: list[Row]) -> None:
    """THEN or DO under a head moves up to it, and leaves behind what follows it on its line."""
    head = None
    for i, row in enumerate(code):
        prefix = _PREFIX.match(row.text)
        if prefix and head and wants_body(head.text) and not re.search(r"(?i)\b(?:then|do)$", head.text):
            is_then = prefix[0][0] in "tT"
            rest = row.text[prefix.end() :]
            fits = head_kind(head.text) in (("if", "else") if is_then else ("for", "while", "loop"))
            fits = fits and (row.indent > head.indent or not rest or is_then and row.indent == head.indent)
            if fits and (is_then or not _has_tail(code, i)):
                head.text = f"{head.text.rstrip(':,')} {prefix[0].rstrip(':, ')}"
                row.indent = column_after(row, prefix.end(), code[i + 1] if i + 1 < len(code) else None)
                row.text = rest
                row.mark = "begin" if _BEGIN.match(rest) else ""
        head = row if row.text else head


def _has_tail(code: list[Row], i: int) -> bool:
    """Whether the `do` at `i` is closed by a `while` or `until` that has no body of its own."""
    end = next(
        (j for j in range(i + 1, len(code)) if code[j].indent <= code[i].indent and not code[j].mark), None
    )
    if end is None or end == i + 1 or code[end].indent < code[i].indent or not _TAIL.match(code[end].text):
        return False
    below = code[end + 1] if end + 1 < len(code) else code[end]
    return below.indent <= code[end].indent and below.mark != "open" and below.text.lower() != "do"


def _split_else_loop(row: Row) -> Iterator[Row]:
    """Textbooks start a loop on the line of its `else`."""
    match = re.match(r"(?i)else\s+(?=for\b|while\b)", row.text)
    if match and wants_body(row.text[match.end() :]):
        yield replace(row, text=match[0].rstrip())
        row = replace(row, indent=row.indent + 2, text=row.text[match.end() :], comment="")
    yield row


def _mark_end(row: Row, names: dict[str, str]) -> None:
    word, _, name = row.text.lower().rstrip(";. ").partition(" ")
    if end := _END.match(row.text):
        row.closes = next(kind for kind in _NAMED if end[kind])
        if end["name"] and end["name"].lower() not in names and row.closes not in ("program", "function"):
            row.closes = ""
        row.loose = bool(end["gap"]) and row.closes in ("loop", "function", "program")
    elif not name:
        row.closes = _WORDS.get(word) or _LOOSE_WORDS.get(word, "")
        row.loose = word in _LOOSE_WORDS
    elif word == "end" or word == "next" and names.get(name) == "for":
        row.closes = names.get(name, "")
    row.mark = "end" if row.closes else ""

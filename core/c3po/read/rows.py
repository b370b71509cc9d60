"""The rows that layout is read from, and the words that hint at a block.

These cues say only where blocks begin and end. What a line means is the model's business.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from c3po.read.text import LITERAL


@dataclass
class Row:
    """A line of the input, or a part of one."""

    number: int
    indent: int
    text: str
    comment: str = ""
    mark: str = ""  # "open" or "close" for a brace; "begin", "end" or "section" for a word; "" for code
    closes: str = ""  # the kind of block that an end marker names, "any" if it names none
    loose: bool = False  # an end marker that could be a statement too: "end", "end loop", "stop"


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


_VERBS = r"""(?:print\w*|output|display|write\w*|show|say|return|set|let|read|input|add|subtract|multiply
    |divide|increment|decrement|increase|decrease|append|insert|remove|push|pop|swap|exchange|call|break
    |continue|stop|exit|skip|quit|halt|assign|declare|create|sort|reverse|update|put|throw|raise|cout|cin
    |pass|go\ ?to)\b"""
_ASSIGNS = r"(?:←|<-|:=|[-+*/%|&^]=|\+\+|--)"
_ACTION = pattern(rf"{_VERBS} | [\w.]+(?:\[.*?\])?[\w.]*\s*(?:{_ASSIGNS}|=(?!=)) | (?:\+\+|--)\w")
_LATER_ACTION = pattern(rf"\s{_VERBS}(?!\s*(?:[-+*/%<>=!\[.]|is\b|do\b|then\b|to\b|and\b|or\b))")
_ASSIGNMENT = pattern(r"←|:=|[-+*/%]=|\+\+|\s<-\s")
_SEPARATOR = pattern(r"\b(?:then|do)\b:?|(?<!:):(?![:=])|,")
_MORE_NAMES = pattern(r"\w+(?:,|\ (?:and|or|are)\b)")
_FILLER = pattern(r"(?:(?:do|repeat|run|perform)\b\s*)?(?:(?:the\ following|this|these)(?:\ steps?)?)?\W*$")

_HEADS = pattern(
    r"""(?:
      (?P<else>else|elif|elsif|elseif|otherwise)
    | (?P<if>if|unless)
    | (?P<repeat>(?:repeat|do|loop)(?:\ (?:the\ following|this|these)(?:\ steps)?)?(?=\s*:?$))
    | (?P<for>for(?:each|all)?)
    | (?P<while>(?:do\ |loop\ |repeat\ )?(?:while|until)|as\ long\ as)
    | (?P<loop>repeat|loop|forever|iterate|do(?=\ \S+\ times\b)|\w+\ times(?=:?$))
    | (?P<switch>switch|match|select|casewhere|case(?=\ of\b|.*\ of:?$|\ \w+$)|depending\ on|according\ to)
    | (?P<try>try(?=\s*:?$))
    | (?P<catch>catch|except|finally)
    | (?P<record>(?:(?:define|declare|create|typedef)\ (?:an?\ )?)?(?:new\ )?
        (?:struct|structure|record|class|type|union)(?:\ type)?(?:\ called|\ named)?
        (?=\s+\w+\s*(?:$|[:(]|=\s*record|(?:is|has|with|contains|extends|inherits|final)\b))
        | typedef\ struct | \w+\s*(?:=|is\ an?)\s*(?:record|struct)(?=:?$|\ with))
    | (?P<function>(?:(?:define|declare|public|private|recursive)\ (?:an?\ )?)?
        (?:function|procedure|def|func|fn|proc|sub|subroutine|method|algorithm|module)(?=:?\s+\w))
    )\b(?!\s*(?:←|<-|:=|[-+*/]?=|\[|\.\w))""",
)
_SIGNATURE = pattern(r"(?:[\w:<>,*&]+\s+)*[\w:*&~-]+\s*\([^()]*\)\s*(?:const|:)?$")
_SURE = pattern(r"(?:\b(?:then|do)|:|^else|^otherwise|^repeat|^try)$")


@lru_cache(maxsize=4096)
def mask(text: str) -> str:
    """The text with the inside of each literal blanked out, and its length unchanged."""
    return LITERAL.sub(lambda match: '"' + "_" * (len(match[0]) - 2) + '"', text)


@lru_cache(maxsize=4096)
def outline(text: str) -> str:
    """As `mask`, with the inside of brackets blanked out too."""
    depth = 0
    kept = []
    for char in mask(text):
        depth -= char in ")]}" and depth > 0
        kept.append("_" if depth else char)
        depth += char in "([{"
    return "".join(kept)


def head_kind(text: str) -> str:
    """The kind of block that the line's first words name, or ""."""
    match = _HEADS.match(text)
    return match.lastgroup or "" if match else ""


def is_action(text: str) -> bool:
    """Whether the line starts like a plain statement."""
    return bool(_ACTION.match(text))


def is_signature(text: str) -> bool:
    return head_kind(text) == "function" or not is_action(text) and bool(_SIGNATURE.match(outline(text)))


def is_sure_head(text: str) -> bool:
    """Whether the line cannot be complete without a body: `if x then`, `while x:`, `else`."""
    return bool(head_kind(text) and _SURE.search(text))


def has_inline_body(text: str) -> bool:
    """Whether a line that starts like a head goes on to a body."""
    kind, flat = head_kind(text), outline(text)
    if kind in ("function", "record", "switch"):
        return flat.endswith("}") or bool(re.search(r"(?i)(?:\sreturn\s|\)\s*=)", flat))
    if is_sure_head(text):
        return False
    if flat.endswith(";") or flat.endswith("}") and not re.search(r"(?i)(?:\bin|∈|=)\s*\{_*\}$", flat):
        return True
    if kind == "else" and not re.match(r"(?i)(?:el\w*if|\w+,?\s+(?:if|when))\b", flat):
        return not _FILLER.match(re.sub(r"^\w+\W*", "", flat))
    for separator in _SEPARATOR.finditer(flat):
        rest = flat[separator.end() :].lstrip()
        if separator[0] == "," and _MORE_NAMES.match(rest):
            continue
        is_list = separator[0] in (",", ":") and kind in ("for", "loop", "catch")  # for k, v in d; for x : xs
        if (
            separator.start()
            and not _FILLER.match(rest)
            and (not is_list or is_action(rest) or "(" in rest[:9])
        ):
            return not is_list or not re.search(r"(?i)\b(?:in|step)\b", rest) or is_action(rest)
    assignments = len(_ASSIGNMENT.findall(flat)) - (
        kind in ("for", "loop") and "=" not in flat.replace(":=", "")
    )
    return (
        assignments > 0
        or bool(_LATER_ACTION.search(flat.removesuffix(text.split()[-1]) or flat))
        or (
            flat.split()[-1].lower() in ("break", "continue", "return", "stop", "exit")
            and " to " not in flat.lower()
        )
    )


def wants_body(text: str) -> bool:
    return bool(head_kind(text)) and not has_inline_body(text)


def split_first_statement(text: str) -> tuple[str, str]:
    """`else x ← 1` or `if c then x ← 1` as a head and the first statement of its body, which may be ""."""
    match = re.match(r"(?i)(?:else|otherwise)\b[:,]?\s*|(?:if|else|elif)\b.*?\bthen\s+", outline(text))
    if match and not is_action(text[match.end() :]):
        match = re.match(r"(?i)else.*?\bthen\s+", outline(text))
    if match and is_action(text[match.end() :]):
        return text[: match.end()].rstrip(), text[match.end() :]
    return text, ""


def column_after(row: Row, offset: int, following: Row | None) -> int:
    """The indentation that the text from `offset` on would have on a row of its own."""
    column = row.indent + offset
    if following is None or following.indent <= row.indent:
        return column
    if not wants_body(row.text[offset:]):
        return max(column, following.indent)
    return column if following.indent >= column else row.indent + 1

"""Turn what describes a program into comments: its title, section headings and Input/Output lines."""

import re

from c3po.read.rows import Row, head_kind, is_action, is_signature, pattern

_RULE = re.compile(r"([-=_*~])\1{2,}$")
_TITLE = pattern(
    r"(?:algorithm|program(?:me)?|pseudo-?code|title|problem|task|exercise)(?:\s*:(?!=)|\s+[\w\"-]|$)"
)
_EMPHASISED = re.compile(r"\*\*(.+)\*\*:?$")
_SECTION = pattern(r"(?:var|variables|declarations|steps|main\ program|algorithm|pseudo-?code|method)\s*:?$")
_DESCRIPTION = pattern(
    r"""(?:(?P<input>inputs?)|(?P<output>outputs?)|requires?|ensures?|data|result|purpose|description|author
    |(?:pre|post)-?conditions?)\s*:(?!=)\s*(?P<prose>(?:an?|the|two|three|none)\b(?:\ [a-z]|$))?"""
)


def mark_titles(rows: list[Row]) -> list[Row]:
    """Titles and headings become sections: comments that may have lines indented under them."""
    code = [row for row in rows if row.text]
    in_header = first = True
    for i, row in enumerate(code):
        following = code[i + 1 : i + 3]
        if _RULE.match(row.text):
            row.text = ""
        elif in_header and _is_description(row, following):
            _to_comment(row)
        elif following and (
            _SECTION.match(row.text) and not row.indent or first and _is_title(row, code[i + 1 :])
        ):
            _to_comment(row)
            row.mark = "section"
        else:
            first = False
            in_header = is_signature(row.text) and not row.text.endswith(";")
    return [row for row in rows if row.text or row.comment]


def _to_comment(row: Row) -> None:
    row.text, row.comment = "", f"{row.text.strip('*')} {row.comment}".strip()


def _is_description(row: Row, following: list[Row]) -> bool:
    """`Input: n` is a statement, unless `Output: ...` follows at once and the program comes after both."""
    match = _DESCRIPTION.match(row.text)
    if not match or not following:
        return False
    if match["input"]:
        paired = _DESCRIPTION.match(following[0].text)
        return len(following) > 1 and bool(paired and not paired["input"]) or bool(match["prose"])
    return (
        bool(match["output"])
        and '"' not in row.text
        or " " in row.text[match.end() :]
        and "=" not in row.text
    )


def _is_title(row: Row, rest: list[Row]) -> bool:
    below = rest[0].text
    if _TITLE.match(row.text):
        name = re.search(r"([\w-]+)\s*\((.*)\)", row.text)
        if not name or not row.text.lower().startswith("algorithm"):
            return True
        is_called = any(re.search(rf"\b{re.escape(name[1])}\s*\(", other.text) for other in rest)
        body = next((other for other in rest if not _DESCRIPTION.match(other.text)), row)
        has_body = body.indent > row.indent or body.text.lower() in ("begin", "{") or row.text.endswith("{")
        return not is_called and not (has_body and name[2].strip())
    if _EMPHASISED.match(row.text):
        return True
    is_prose = not (head_kind(row.text) or is_signature(row.text) or re.search(r"[=←;:<]", row.text))
    underlined = bool(_RULE.match(below))
    return is_prose and (underlined or below.lower() in ("begin", "start") and not is_action(row.text))

"""Join a statement that runs over several lines. In doubt, lines stay apart."""

import re

from c3po.read.rows import Row, head_kind, is_action, mask, outline, pattern

_DANGLING = pattern(r"(?:[\w)\]\"]\s*(?:[-+*/%&|^?,←]|&&|\|\||<<|>>|[-+*/<>=!:]?=|<-|\s[<>])|\s(?:and|or))$")
# Here the last sign is the character itself: "print *", "if c is (".
_SIGN_AS_TEXT = pattern(r"(?:\b(?:print|output|display|is|not|equals?|to|with|the)\s|==\s?)\W$")
_LEADING = pattern(r"<<|>>|&&|\|\||[-+*/?:]\s|\.[a-z_]|->\w")
_LAMBDA = re.compile(r"(?:[=(,]|\breturn)\s*\[[^\[\]]*\]\s*(?:\(.*\))?[\w\s:<>,*&-]*$")
_BEFORE_LIST = pattern(r"(?:[=←,(\[{]|<-|\breturn|^(?:typedef\s+)?enum\b[\w\s:]*)\s*$")
_LONG_SEARCH = 50


def join_continued(rows: list[Row]) -> list[Row]:
    """A joined row has the number of its first line and the comments of all of them."""
    code = [row for row in rows if row.text]
    last_line: dict[int, int] = {}
    start = searched = 0
    while start < len(code):
        end, depth, settled = start, 0, start
        while True:
            depth += _depth(code[end].text)
            if (
                depth <= 0
                or end == start
                and _opens_block(code, start)
                or _opens_block(code, end, depth)
                and not _holds_braces(code[start:end])
            ):
                settled, depth = end, 0
            if end + 1 == len(code) or depth and start < searched:
                break
            if not (_inside_brackets(code, start, end) if depth else _carries_on(code, start, end)):
                break
            end += 1
        if end - settled > _LONG_SEARCH:
            searched = end  # brackets that never close must not be searched again from every line
        last_line[code[start].number] = code[settled].number
        start = settled + 1
    return _merged(rows, last_line)


def _merged(rows: list[Row], last_line: dict[int, int]) -> list[Row]:
    groups: list[list[Row]] = []
    until = -1
    for row in rows:
        if row.number > until:
            groups.append([])
            until = last_line.get(row.number, row.number)
        groups[-1].append(row)
    for group in groups:
        if len(group) > 1:
            texts = [row.text.removesuffix("\\").rstrip() for row in group if row.text]
            gaps = [
                "" if a[-1:] in "([" or b[:1] in ")]." else " "
                for a, b in zip(texts, texts[1:], strict=False)
            ]
            group[0].text = "".join(text + gap for text, gap in zip(texts, [*gaps, ""], strict=True))
            group[0].comment = " ".join(row.comment for row in group if row.comment)
    return [group[0] for group in groups]


def _depth(text: str) -> int:
    flat = mask(text)
    return sum(map(flat.count, "([{")) - sum(map(flat.count, ")]}"))


def _holds_braces(rows: list[Row]) -> bool:
    return any("{" in mask(row.text) for row in rows)


def _opens_block(code: list[Row], i: int, depth: int | None = None) -> bool:
    """Whether all that is open after this row is the brace of a block, not of a list or a C++ lambda."""
    before, brace, after = outline(code[i].text.lstrip(")]} ")).rpartition("{")
    if not brace or "}" in after or (_depth(code[i].text) if depth is None else depth) != 1:
        return False
    before = before or (code[i - 1].text if i else "")
    following = code[i + 1].text if i + 1 < len(code) else ""
    is_list = (
        _BEFORE_LIST.search(before)
        or code[i].text.endswith(",")
        or following.endswith(",")
        and (not head_kind(before) and not before.rstrip().endswith((")", ";")))
    )
    return not is_list and not _LAMBDA.search(mask(before).replace("_", ""))


def _inside_brackets(code: list[Row], start: int, end: int) -> bool:
    above, below = mask(code[end].text), mask(code[end + 1].text)
    if code[end + 1].indent < code[start].indent or _SIGN_AS_TEXT.search(above) and end == start:
        return False
    if below[0] in ")]{}" or above.endswith("\\"):
        return True
    if above.endswith((";", "{", "}", ")", ":", "else")) and _is_cpp_like(below):
        return True
    hangs = above[-1] in "([{" or _DANGLING.search(above) or _LEADING.match(below) or _is_logic(below)
    hangs = hangs or above[-1] == below[0] == '"'
    return bool(hangs) and not head_kind(below) and (not is_action(below) or above[-1] in ",(")


def _is_cpp_like(text: str) -> bool:
    return text.endswith((";", "{", "}", ",")) or bool(
        re.match(r"(?:if|for|while) ?\(|else\b|case .*:|default:", text)
    )


def _is_logic(text: str) -> bool:
    match = re.match(r"(?i)(?:and|or)\s+(?!then\b)", text)
    return bool(match) and not re.match(r"(?i)\w+\s+(?:print|output|return|set|add|increment)\b", text)


def _carries_on(code: list[Row], start: int, end: int) -> bool:
    first, above, below = code[start], mask(code[end].text), mask(code[end + 1].text)
    if above.endswith("\\"):
        return not _SIGN_AS_TEXT.search(above)
    if above.endswith(";") or first.text.startswith("#") or code[end + 1].indent < first.indent:
        return False
    if _LEADING.match(below) or _is_logic(below) and head_kind(first.text) in ("if", "else", "while"):
        return True
    if re.match(r"template\s*<.*>$", above):
        return True
    if below[0] == "{":
        return not _opens_block(code, end + 1) and bool(_BEFORE_LIST.search(above) or _LAMBDA.search(above))
    if not _DANGLING.search(above) or _SIGN_AS_TEXT.search(above) or head_kind(below):
        return False
    if (
        above.endswith(("&&", "||", "<<", ">>"))
        or re.search(r"(?i)\s(?:and|or)$", above)
        and head_kind(first.text)
    ):
        return not is_action(below) or " = " in below  # `=` compares in a condition
    deeper = code[end + 1].indent > first.indent
    if above.endswith(","):
        return not head_kind(first.text) and (deeper and not is_action(below) or deeper and below[-1] in ",;")
    return (deeper or above.endswith(("+", "←"))) and not is_action(below)

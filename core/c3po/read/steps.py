"""Take step numbers and bullets off lines, and work out the indentation that they leave."""

import re
from dataclasses import dataclass

from c3po.read.rows import head_kind, is_action, is_signature, is_sure_head, pattern, wants_body

_MARKER = pattern(
    r"""(?P<lead>\s*)(?:
      (?P<step>(?:step|line)\s*-?\d+(?:\.\d+)*[a-z]?(?:\s*[:.)-]+|(?=\s|$)))
    | (?P<number>\d+(?:\.\d+)+[.):]?(?=\s+[a-z}]|\s*$) | [(\[]?\d+[a-z]?(?:\.\)|[.)\]])(?=\s|$|[a-z]{2}))
    | (?P<bare>\d+(?:\s?[:|](?!=)|(?=\s|$)))
    | (?P<letter>\(?(?:[a-z]|[ivx]{2,4})[.)](?=\s+[a-z]))
    | (?P<bullet>[•◦▪▫●○■□‣⁃➢➤\uf0b7\uf0a7] | (?:[-*+]|->)(?=\s+\S))
    )\s*"""
)
_LEVEL = 4  # the columns that each dot of "3.1.2" counts for


@dataclass
class _Marker:
    kind: str
    prefix: str  # all that comes before the text
    lead: str
    count: int  # its first number

    def column(self, tab: int, aligned: bool) -> int:
        """Unless the writer aligned the text, going from 9 to 10 must not indent it."""
        prefix = self.prefix if aligned else re.sub(r"\d+|\b[ivx]+\b", "1", self.prefix)
        return len(prefix.expandtabs(tab)) + _LEVEL * len(re.findall(r"\d\.(?=\d)|\d[a-z]", prefix))


def strip_steps(lines: list[str]) -> list[tuple[int, str]]:
    """For each line its indentation and its text."""
    markers = _markers(lines)
    texts = [line[len(m.prefix) if m else 0 :].strip() for line, m in zip(lines, markers, strict=True)]
    tab = _tab_width(lines)
    marked = [marker for marker, text in zip(markers, texts, strict=True) if marker and text]
    aligned = len({m.column(tab, True) for m in marked}) <= len({m.column(tab, False) for m in marked})
    columns = [
        marker.column(tab, aligned) if marker else _width(line, tab)
        for line, marker in zip(lines, markers, strict=True)
    ]
    if marked:
        main = [marker if marker and marker.kind == marked[0].kind else None for marker in markers]
        _place_unmarked(columns, texts, main, tab)
    return list(zip(columns, texts, strict=True))


def _width(line: str, tab: int) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(tab))


def _tab_width(lines: list[str]) -> int:
    """Eight where a head indented by four spaces has a body indented by one tab."""
    pairs = zip(lines, lines[1:], strict=False)
    wide = any(re.match(r" {4}\S", a) and re.match(r"\t\S", b) and wants_body(a.strip()) for a, b in pairs)
    return 8 if wide else 4


def _markers(lines: list[str]) -> list[_Marker | None]:
    markers: list[_Marker | None] = []
    previous = ""
    for line in lines:
        match = _MARKER.match(line)
        marker = None
        if match and match.lastgroup:
            digits = re.search(r"\d{1,9}", match[0])
            marker = _Marker(match.lastgroup, match[0], match["lead"], int(digits[0]) if digits else 1)
            if _carries_on(line, marker, previous):
                marker = None
        markers.append(marker)
        previous = line if line.strip() else previous
    found = [marker for marker in markers if marker]
    mistaken = set() if _are_line_numbers(lines, markers) else {"bare"}
    # Letters are names too, so they count only in a list that starts at "a" or "i".
    if len(found) < 2 or not any(marker.prefix.strip(" \t().").lower() in ("a", "i") for marker in found):
        mistaken.add("letter")
    return [None if marker and marker.kind in mistaken else marker for marker in markers]


def _carries_on(line: str, marker: _Marker, previous: str) -> bool:
    """Whether what looks like a marker is more of the expression above, as in `- b` or `2)`."""
    text = line[len(marker.prefix) :]
    if not previous or _MARKER.match(previous):
        return False
    if marker.prefix.strip() not in "-*+":
        return previous.rstrip().endswith(tuple(",([+-*")) and not (is_action(text) or head_kind(text))
    deeper = len(marker.lead) > len(previous) - len(previous.lstrip())
    return deeper and is_action(previous.strip()) and not is_action(text) and not head_kind(text)


def _are_line_numbers(lines: list[str], markers: list[_Marker | None]) -> bool:
    """Whether `3 ` and `3:` number the lines, and are not case labels, data or the start of a sentence."""
    bare = [(i, marker) for i, marker in enumerate(markers) if marker and marker.kind == "bare"]
    if len(bare) < 2 or any(head_kind(line.strip()) == "switch" for line in lines[: bare[0][0]]):
        return False
    counts = [marker.count for _, marker in bare]
    rising = all(b > a or b == 1 for a, b in zip(counts, counts[1:], strict=False))
    return rising and len(bare) * 3 >= sum(bool(line.strip()) for line in lines)


def _place_unmarked(columns: list[int], texts: list[str], markers: list[_Marker | None], tab: int) -> None:
    """Move the lines that have no marker to where they stand among those that have one."""
    rows = [i for i, text in enumerate(texts) if text]
    # A list under an unmarked head, as in a textbook's procedure, is that head's body.
    listed_under_heads = False
    heading = False
    for i in rows:
        if marker := markers[i]:
            listed_under_heads |= heading and marker.count <= 1
            heading = False
        else:
            heading |= is_signature(texts[i]) or wants_body(texts[i]) or is_sure_head(texts[i])
    above = next(i for i in rows if markers[i])
    shift = None
    for i in rows:
        if markers[i]:
            above, shift = i, None
            continue
        marker = markers[above]
        assert marker
        lead, column = _width(marker.lead, tab), columns[above]
        width = len((marker.prefix.rstrip() + " ").expandtabs(tab)) - lead
        if columns[i] <= lead:
            columns[i] += 0 if listed_under_heads else min(width, column - lead)
            continue
        if shift is None:
            is_body = i > above and (wants_body(texts[above]) or is_signature(texts[above]))
            is_body = is_body and texts[i].lower() not in ("{", "begin")
            shift = 0 if columns[i] > column else column - (lead if is_body else columns[i])
        columns[i] += shift

"""What the rest of a program says about how to read one of its lines.

A writer who says "exclusive" elsewhere includes the end where they do not, and a print needs no line end if
a bare one follows. These are only cues: the model learns from whole programs what they are worth.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from c3po.program import Line

Cues = tuple[str, ...]

_LINE_END = r"new ?line|end ?line|endl|line ?break|(?:next|blank|empty) line|\\n"
_ONLY_LINE_END = re.compile(
    rf"(?:(?:print|output|display|write|put|go|move|out|to|an?|the|cout)\W+)*\W*(?:{_LINE_END})"
    r"(?:\W+(?:character|to|the|stdout|standard|output))*\W*"
)
_LOOP = re.compile(r"(?:for|while|loop|iterate|repeat|do|in a \w+ loop)\b")
_ELSE = re.compile(r"\W*(?:else|otherwise)\b")
_START = re.compile(r"(?:=|from) ?([01]) to ")
_VALUES = {
    "marks": ["".join(marks) for marks in product(("", "i"), ("", "e"), ("", "n"))],
    "starts": ["", "0", "1", "01"],
    "place": [f"{p}{e}" for p in ("top", "main", "function", "loop") for e in ("", " before else")],
    "line end": ["", "next", "later"],
}
CUES = [
    [f"<{name} {value}>" for value in values] for name, values in _VALUES.items()
]  # a line has one of each


def cues_of_tree(lines: list[Line]) -> dict[Line, Cues]:
    flat = list(_flattened(lines, 0))
    found = cues([(depth, line.text) for depth, line in flat])
    return {line: own for (_, line), own in zip(flat, found, strict=True)}


def cues(lines: Sequence[tuple[int, str]]) -> list[Cues]:
    """Four cues for each line of a program, given as depth and text."""
    lines = [(depth, text.lower()) for depth, text in lines]
    whole = "\n".join(text for _, text in lines)
    marks = "i" * ("inclusive" in whole) + "e" * ("exclusive" in whole)
    marks += "n" * bool(re.search(_LINE_END, whole))
    starts = "".join(sorted(set(_START.findall(whole))))
    return [
        (f"<marks {marks}>", f"<starts {starts}>", f"<place {place}{before}>", f"<line end {line_end}>")
        for place, (before, line_end) in zip(_places(lines), reversed(list(_ahead(lines))), strict=True)
    ]


def _places(lines: Sequence[tuple[int, str]]) -> Iterator[str]:
    inside = [(-1, "top")]  # each open block's depth, and the place of its lines
    for depth, text in lines:
        while inside[-1][0] >= depth:
            inside.pop()
        place = inside[-1][1]
        yield place
        if _LOOP.match(text):
            place = "loop"
        elif place == "top":
            place = "main" if "main" in text else "function"
        inside.append((depth, place))


def _ahead(lines: Sequence[tuple[int, str]]) -> Iterator[tuple[str, str]]:
    """From the last line up: whether an else follows it, and when a bare line end does."""
    following: list[tuple[int, bool, str]] = []  # by depth: is the next line an else, and the line end
    for depth, text in reversed(lines):
        while following and following[-1][0] > depth:
            following.pop()
        level, is_else, line_end = following[-1] if following and depth else (-1, False, "")
        yield " before else" * (is_else and level == depth), line_end
        own = "next" if _ONLY_LINE_END.fullmatch(text) else line_end and "later"
        following.append((depth, bool(_ELSE.match(text)), own if depth else ""))


def _flattened(lines: list[Line], depth: int) -> Iterator[tuple[int, Line]]:
    for line in lines:
        if line.text:
            yield depth, line
        yield from _flattened(line.body, depth + 1)

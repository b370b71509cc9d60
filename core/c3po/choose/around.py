"""The code on both sides of a line, for a model that fills in the middle."""

from collections.abc import Sequence

from c3po.program import Statement
from c3po.render.blocks import render
from c3po.render.style import Style

Around = tuple[tuple[str, ...], tuple[str, ...]]  # the lines above, and those below

NOTHING: Around = ((), ())
_ABOVE, _BELOW = 12, 6


def around(rows: Sequence[str], first: int, last: int) -> Around:
    return tuple(rows[max(0, first - _ABOVE) : first]), tuple(rows[last + 1 : last + 1 + _BELOW])


def around_each(statements: list[Statement], outside: Around) -> dict[int, Around]:
    """By line number, from a first draft that stands between the lines `outside`."""
    rendered = render(statements, Style(), comments=False)
    rows = [*outside[0], *(row for row, _ in rendered), *outside[1]]
    places: dict[int, list[int]] = {}
    for at, (_, origin) in enumerate(rendered, start=len(outside[0])):
        if origin is not None:
            places.setdefault(origin, []).append(at)
    return {number: around(rows, own[0], own[0]) for number, own in places.items()}

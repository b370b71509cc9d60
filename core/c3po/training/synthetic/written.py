"""The model-written pairs: whole lines in natural wording. docs/phrase-tables.md describes their format."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import cast, get_args

from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import parse_line
from c3po.errors import C3POError
from c3po.phrases.pairs import read_entries
from c3po.program import Convention, Role
from c3po.training.pair import Pair

PAIRS = Path(__file__).parent / "pairs"
_HELD_OUT = 12  # one pair in this many is kept for the development set


def written_pairs(development: bool) -> list[Pair]:
    pairs = (pair for path in sorted(PAIRS.glob("*.pairs")) for pair in read_pairs(path))
    return [pair for pair in pairs if (zlib.crc32(pair.text.encode()) % _HELD_OUT == 0) == development]


def read_pairs(path: Path) -> Iterator[Pair]:
    scope = Scope()
    convention: Convention = "plain"
    for setting, text, value, place in read_entries(path, ("scope", "convention")):
        if not setting:
            yield Pair(text, value, _role(value), convention, scope)
        elif setting == "scope":
            scope = Scope()
            declare(value, scope)
        elif value in get_args(Convention):
            convention = cast(Convention, value)
        else:
            raise C3POError(f"{place}: there is no convention {value}")


def _role(code: str) -> Role:
    if code.startswith(("case ", "default:")):
        return "case"
    fragment = parse_line(code)
    is_until = (
        fragment.kind == "while_statement"
        and code.endswith(");")
        and code.count(";") == 1
        and fragment.nodes[0].children[-1].child_count == 1
    )
    return "head" if fragment.is_head else "until" if is_until else "statement"

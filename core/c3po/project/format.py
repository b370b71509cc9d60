"""Reads and checks the text of a c3po.toml."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from c3po.errors import C3POError
from c3po.phrases.phrase import Phrasebook
from c3po.program import Convention
from c3po.project.settings import Project

FORMAT = 1
MAIN, DEFINITIONS = "{{main}}", "{{definitions}}"  # the gaps in a template

_TYPES: dict[str, Any] = {
    "format": int,
    "enabled": bool,
    "convention": str,
    "integer": str,
    "template": str,
    "phrases": dict,
}
_WANTED = {int: "a whole number", bool: "true or false", str: "text in quotes", dict: "a [phrases] table"}
_CHOICES = {"convention": get_args(Convention), "integer": ("int", "long long")}


def parse_project(path: Path, text: str) -> Project:
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        line = found[0] if (found := re.search(r"\d+", place)) else text.rstrip().count("\n") + 1
        raise C3POError(f"{path}:{line}: not valid TOML: {cause[:1].lower()}{cause[1:]}") from error

    @contextmanager
    def at(*keys: str) -> Iterator[None]:
        try:
            yield
        except C3POError as error:
            raise C3POError(f"{path}:{_line_of(text, keys)}: {error}") from error

    # The format comes first, as a newer one may have keys that this one lacks.
    for key in sorted(table, key=lambda key: key != "format"):
        with at(key):
            _check(key, table[key])
    phrases = []
    for pattern, code in table.pop("phrases", {}).items():
        from c3po.phrases.patterns import read_phrase  # loads the C++ parser

        with at("phrases", pattern):
            if pattern in _TYPES:
                raise C3POError(f"'{pattern}' is a setting, so it belongs above [phrases]")
            if not isinstance(code, str):
                raise C3POError('a phrase is written as "pseudocode" = "code"')
            phrases.append(read_phrase(pattern, code))
    table.pop("format", None)
    return Project(path, **table, phrases=Phrasebook(phrases))


def _check(key: str, value: Any) -> None:
    if key not in _TYPES:
        near = get_close_matches(key.lower(), _TYPES, 1)
        advice = f"did you mean '{near[0]}'?" if near else f"the keys are {', '.join(_TYPES)}"
        raise C3POError(f"unknown key '{key}'; {advice}")
    if type(value) is not _TYPES[key]:
        raise C3POError(f"'{key}' must be {_WANTED[_TYPES[key]]}")
    if key in _CHOICES and value not in _CHOICES[key]:
        raise C3POError(f"'{key}' cannot be '{value}'; choose from {', '.join(_CHOICES[key])}")
    if key == "format" and value != FORMAT:
        advice = "upgrade C3PO" if value > FORMAT else f"write format = {FORMAT}"
        raise C3POError(f"the file has format {value}, and this C3PO reads format {FORMAT}; {advice}")
    if key == "template":
        gaps = [line.strip() for line in value.split("\n") if MAIN in line or DEFINITIONS in line]
        if gaps != [DEFINITIONS, MAIN]:
            raise C3POError(f"the template needs {DEFINITIONS} and then {MAIN}, each on a line of its own")


def _line_of(text: str, keys: tuple[str, ...]) -> int:
    """No TOML parser keeps a key's place, but the key is new in exactly one of the file's beginnings."""
    lines = text.split("\n")

    def whole(count: int) -> tuple[int, Any]:
        """The most of the first `count` lines that end outside a value, and their table."""
        for end in range(count, 0, -1):
            with suppress(tomllib.TOMLDecodeError):
                return end, tomllib.loads("\n".join(lines[:end]))
        return 0, {}

    def has_key(count: int) -> bool:
        table = whole(count)[1]
        for key in keys[:-1]:
            table = table.get(key, {})
        return keys[-1] in table

    return whole(bisect_left(range(len(lines) + 1), True, key=has_key) - 1)[0] + 1

"""What the words of a name suggest about its type."""

import re
import tomllib
from importlib.resources import files

from c3po.cpp import library
from c3po.cpp.types import Type

_LISTS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
_WORDS = {kind: frozenset(words.split()) for kind, words in _LISTS.items()}


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def suggested_type(name: str) -> Type | None:
    words = _words(name)
    if words and words[0] not in _WORDS["counting"]:
        for kind in ("string", "char"):
            if words[-1] in _WORDS[kind]:
                return Type(kind)
    return None


def is_fraction(name: str) -> bool:
    return not _WORDS["fraction"].isdisjoint(_words(name))


def names_type(wording: str) -> bool:
    """Whether a line of pseudocode has a word that starts like the name of a type."""
    return any(word.startswith(tuple(_WORDS["types"])) for word in _words(wording))


def is_near(a: str, b: str) -> bool:
    """Do the names differ only in case, or by one slip? Short and numbered names are not slips."""
    a, b = a.lower(), b.lower()
    if a == b:
        return True
    if max(len(a), len(b)) < 3 or a.rstrip("0123456789") == b.rstrip("0123456789"):
        return False
    at = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[at:], b[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def is_taken(name: str) -> bool:
    """Would a global of this name clash with the standard library under `using namespace std`?"""
    return name in library.NAMES or name in _WORDS["taken"]

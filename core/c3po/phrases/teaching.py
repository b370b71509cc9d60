"""Adds phrases to a project, and removes them."""

import re
from pathlib import Path
from textwrap import dedent

import tomlkit
from tomlkit.items import String

from c3po.errors import C3POError
from c3po.phrases.patterns import read_phrase
from c3po.phrases.phrase import Phrase, pieces, spelling
from c3po.phrases.slots import with_slots
from c3po.program import walk
from c3po.project.editing import editing_phrases
from c3po.project.finding import NAME, find_settings, repository_of
from c3po.read.layout import read_layout
from c3po.read.text import split_lines


def teach(file: Path, pseudocode: str, code: str) -> tuple[str, ...]:
    """Adds a phrase to the project of `file`, and returns what it took as slots.

    Without a c3po.toml, one is made at the root of the file's repository, or else beside the file.
    """
    phrase = phrase_from(pseudocode, code)
    folder = repository_of(file) or (file if file.is_dir() else file.parent)
    add(find_settings(file) or folder / NAME, phrase)
    return phrase.slots


def phrase_from(pseudocode: str, code: str) -> Phrase:
    """Braces in the pseudocode name the slots. Without any, the slots are what both sides share."""
    if re.search(r"[\ud800-\udfff\x00-\x08\x0b\x0c\x0e-\x1f\x7f]", pseudocode + code):
        raise C3POError("a phrase must be UTF-8 text without control characters")
    plain = " ".join(re.sub(r"^\s*//", "", pseudocode).splitlines()).strip()
    is_marked = any(piece[0] == "{" for piece in pieces(plain))
    code = dedent("\n".join(split_lines(code))).strip()
    # The phrase has to match a line as the layout hands it on: without a step number or a comment.
    as_read = read_phrase(plain, code).pseudocode if is_marked else plain
    lines = [line.text for line in walk(read_layout(as_read)[0]) if line.text]
    if len(lines) != 1 or "\n" in pseudocode.strip():
        raise C3POError("the pseudocode must be one line, and not a word that marks a block")
    return read_phrase(plain if is_marked else with_slots(lines[0], code), code)


def add(path: Path, phrase: Phrase) -> list[Phrase]:
    """Returns the phrases that it replaces, which matched the same lines."""
    with editing_phrases(path) as (table, known):
        replaced = [each for each in known if each.shape == phrase.shape]
        for each in replaced:
            if each.pattern != phrase.pattern:
                del table[each.pattern]
        table[phrase.pattern] = _string(phrase.code)
    return replaced


def forget(path: Path, pseudocode: str) -> list[Phrase]:
    """Removes the phrases with that pseudocode, with or without its braces, and returns them."""
    with editing_phrases(path) as (table, known):
        named = [each for each in known if _words(each.pattern) == _words(pseudocode)]
        named = named or [each for each in known if _words(each.pseudocode) == _words(pseudocode)]
        if not named:
            raise C3POError(f"{path}: no phrase reads '{pseudocode}'; `c3po phrases list` shows them")
        for each in named:
            del table[each.pattern]
    return named


def _words(text: str) -> list[str]:
    return [spelling(piece) for piece in pieces(text)]


def _string(code: str) -> String:
    """The spelling with the fewest escapes."""
    if "\n" in code:
        return tomlkit.string(f"\n{code}\n", multiline=True, literal="'''" not in code)
    return tomlkit.string(code, literal="'" not in code and ('"' in code or "\\" in code))

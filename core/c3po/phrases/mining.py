"""Collects the one-line comments in functions, each with the code under it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope, fold
from c3po.cpp.syntax import lex, parse_line
from c3po.cpp.types import Type, argument, spell
from c3po.editing.document import Document
from c3po.editing.lessons import lesson_at
from c3po.errors import C3POError
from c3po.phrases.pairs import ARROW, Sample
from c3po.phrases.patterns import parse_code
from c3po.read.context import scope_at
from c3po.read.tokens import tokenise

_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp")
_MOST_WORDS = 24
_MOST_TOKENS = 100


def sources(folder: Path) -> Iterator[Path]:
    """The C++ files, but for those in hidden folders."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(names) if name.lower().endswith(_SUFFIXES))
        yield from filter(Path.is_file, paths)


def samples(text: str, path: Path) -> Iterator[Sample]:
    document = Document(text, path)
    for line in range(1, len(document.lines)):
        is_alone = document.comment(line) is not None and document.comment(line - 1) is None
        lesson = lesson_at(document, line, line) if is_alone else None
        if lesson is None or not _is_wording(comment := lesson.pseudocode):
            continue
        scope = scope_at(text, line, path)
        code = _with_following(document, line + 2 + lesson.code.count("\n"), comment, lesson.code)
        if scope.returns is not None and len(lex(code)) <= _MOST_TOKENS:
            names = [word for token in tokenise(comment, scope) if token.match for word in lex(token.text)]
            yield Sample(comment, code, _declarations([*names, *lex(code)], scope), f"{path}:{line + 1}")


def _is_wording(comment: str) -> bool:
    is_code = comment.endswith((";", "{", "}")) and parse_line(comment).ok
    is_short = len(comment.split()) <= _MOST_WORDS
    return comment[0].isalpha() and is_short and not is_code and ARROW not in comment


def _with_following(document: Document, start: int, comment: str, first: str) -> str:
    """The statement, and the lines after it that use what it declares or what else the comment names."""
    kind, fragment = parse_code(first)
    code = fragment.code
    wanted = set(map(fold, re.findall(r"\w+", comment)))
    for line in range(start, len(document.lines)) if kind == "statement" else ():
        try:
            kind, fragment = parse_code(document.content(line))
        except C3POError:  # a blank line, a comment, or part of something longer
            break
        own = Scope()
        declare(code, own)
        words = lex(fragment.code)
        is_named = not (wanted - set(map(fold, lex(code)))).isdisjoint(map(fold, words))
        if kind != "statement" or not (is_named or any(map(own.lookup, words))):
            break
        code += " " + fragment.code
    return code


def _declarations(words: list[str], scope: Scope) -> str:
    """C++ that declares those of the words that are in scope, and their records with the members in use."""
    types = {word: found for word in words if (found := scope.lookup(word))}
    records = {each.name: each for found in types.values() for each in _within(found) if scope.body(each)}
    lines = []
    for name, record in records.items():
        members = (_declaration(*item) for item in scope.members(record).items() if item[0] in words)
        lines.append(" ".join([f"struct {name} {{", *members, "};"]))
    lines += (_declaration(name, found) for name, found in types.items() if found.name != "type")
    return " ".join(line for line in lines if parse_line(line).ok)


def _within(type_: Type) -> Iterator[Type]:
    yield type_
    for each in type_.args:
        yield from _within(each)


def _declaration(name: str, type_: Type) -> str:
    if type_.name == "function":
        return f"{spell(argument(type_))} {name}({', '.join(map(spell, type_.args[1:]))});"
    if type_.name == "[]":
        return _declaration(f"{name}[1]", argument(type_))
    return f"{spell(type_)} {name};"

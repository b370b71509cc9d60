"""A whole source file: includes, the using directive, and definitions set apart."""

import re
from dataclasses import replace

from c3po.cpp.library import STD_NAMES
from c3po.program import Statement, walk
from c3po.render.blocks import Row, render
from c3po.render.includes import missing
from c3po.render.names import own_names, qualify
from c3po.render.style import Style

_USING = "using namespace std;"


def render_program(statements: list[Statement], style: Style) -> tuple[str, list[int | None]]:
    """The text of a program that is already arranged, and for each of its lines the input line behind it."""
    names = own_names("\n".join(statement.code for statement in walk(statements)))
    using = [each for each in statements if " ".join(each.code.split()) == _USING][:1]
    if not using and _collides(statements, names):
        style = replace(style, qualified=True)
    # The writer's includes join ours, as far as no other directive stands in their way.
    barrier = next((i for i, each in enumerate(statements) if re.match(r"#(?!\s*include)", each.code)), None)
    includes = [each for each in statements[:barrier] if each.code.startswith("#")]
    moved = {*includes, *using}
    sections = _sections([each for each in statements if each not in moved], style, names)
    own_includes = render(includes, style)
    code = "\n".join(text for section in [own_includes, *sections] for text, _ in section)
    headers: list[Row] = [(f"#include <{header}>", None) for header in missing(code, code)]
    if not using and not style.qualified and "#include" in code + "#include" * len(headers):
        using = [Statement(_USING)]
    rows: list[Row] = []
    for section in filter(None, [headers + own_includes, render(using, style), *sections]):
        rows += [("", None), *section] if rows else section
    return "".join(text + style.newline for text, _ in rows), [origin for _, origin in rows]


def _collides(statements: list[Statement], names: frozenset[str]) -> bool:
    """Whether the using directive would make a global such as `count` ambiguous, and can be done without."""
    variables = "\n".join(
        each.code for each in statements if not each.is_block and not _is_prototype(each.code)
    )
    relies = any(
        each.status == "verbatim" and qualify(each.code, names) != each.code for each in walk(statements)
    )
    return bool(own_names(variables) & STD_NAMES) and not relies


def _is_prototype(code: str) -> bool:
    return bool(re.fullmatch(r"[^=(]*\((?:|[^()]*\w[&*>]* [&*]?\w[^()]*)\)\s*(?:;|\{.*)", code))


def _sections(statements: list[Statement], style: Style, names: frozenset[str]) -> list[list[Row]]:
    """Each definition with the comments above it, and the runs of other statements between them."""
    groups: list[list[Statement]] = [[]]
    comments: list[Statement] = []
    was_definition = False
    for statement in statements:
        if not statement.code and not statement.body and statement.status != "untranslated":
            comments.append(statement)
            continue
        is_definition = statement.is_block or bool(re.search(r"(?:\) \{.*\}|; \};)$", statement.code))
        if (is_definition or was_definition) and not re.match(r"else\b|catch\b|while\b.*;$", statement.code):
            groups.append([])
        groups[-1] += [*comments, statement]
        comments, was_definition = [], is_definition
    return [render(group, style, names=names) for group in [*groups, comments]]

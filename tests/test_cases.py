"""A declaration under a `case` label: without braces, the jump to a later label does not compile."""

import subprocess

import pytest

from c3po.editing import Document, apply, ghost_text, suggest
from c3po.editing.ghost import after_accepting
from c3po.editing.whole_file import translate_file
from c3po.translator import Translator

READ = "int m = 0;\n    std::cin >> m;"


def switch(cases):
    return f"#include <iostream>\nvoid f(int n) {{\n  switch (n) {{\n{cases}\n  }}\n}}\n"


@pytest.fixture(scope="module")
def translator():
    return Translator(device="cpu")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "  case 1:\n    read m\n    n = m;\n    break;\n\n  default:\n    break;",
            f"  case 1: {{\n    {READ}\n    n = m;\n    break;\n  }}\n\n  default:\n    break;",
        ),
        (
            "  case ':': case 2:  // why\n    n++;\n    // read m\n  case 3:;",
            f"  case ':': case 2: {{  // why\n    n++;\n    // read m\n    {READ}\n  }}\n  case 3:;",
        ),
        ("  case 1: {\n    read m\n  }\n  case 2:;", f"  case 1: {{\n    {READ}\n  }}\n  case 2:;"),
        ("  case 1:\n  case 2:\n    read m", f"  case 1:\n  case 2:\n    {READ}"),
        ("  case 1:\n    read n\n  case 2:;", "  case 1:\n    std::cin >> n;\n  case 2:;"),
    ],
)
def test_the_rest_of_the_case_goes_in_the_braces_where_they_are_needed(translator, before, after):
    text = switch(before)
    line = text[: text.index("read")].count("\n")
    assert apply(text, suggest(translator, Document(text), line, line).edits) == switch(after)


def test_every_form_compiles(translator):
    one_line = switch("  case 1: read m\n    break;\n  case 2:\n    break;")
    found = suggest(translator, Document(one_line), 3, 3)
    results = [apply(one_line, each.edits) for each in (found, found.other_form)]

    case = "    read m\n    n++;\n    read k\n    n += m + k;\n    break;\n"
    several = switch(f"  case 1:\n{case}  case 2:\n{case}  default:\n{case}")
    results.append(apply(several, translate_file(translator, Document(several)).edits))
    results.append(apply(several, suggest(translator, Document(several), 0, 99).edits))

    comment = switch("  case 1:\n    // read m\n    \n  case 2:\n    break;")
    ghost = ghost_text(translator, Document(comment), 5, 4, invoked=True)
    accepted = apply(comment, ghost.edits[-1:])
    results += [apply(comment, ghost.edits)]
    results += [apply(accepted, after_accepting(Document(accepted), 5, ghost.code, ""))]

    source = "".join(text.replace("void f(", f"void f{number}(") for number, text in enumerate(results))
    subprocess.run(["g++", "-fsyntax-only", "-x", "c++", "-"], input=source, text=True, check=True)

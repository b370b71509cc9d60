"""A case is the text before, with `$` at the cursor or at both ends of the selection, and the text after."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c3po.editing import Document, apply, ghost_text, suggest
from c3po.editing.describing import markdown, title
from c3po.editing.document import Edit, Position
from c3po.editing.ghost import after_accepting
from c3po.editing.includes import include_edits
from c3po.errors import C3POError
from c3po.read.text import split_lines
from c3po.translator import Translator

TOP = "#include <iostream>\nusing namespace std;\n\nint main() {\n    int n = 3;\n"
TOO_LONG = "print " + " plus ".join(f"x{i}" for i in range(150))  # for the model, so never translated


@pytest.fixture(scope="module")
def translator():
    return Translator(device="cpu")


def main(body):
    return TOP + "".join(f"    {line}\n" if line else "\n" for line in body.split("\n")) + "}\n"


def marked(text):
    """The text without its marks, and where they were."""
    marks = [Position(n, line.index("$")) for n, line in enumerate(split_lines(text)) if "$" in line]
    return text.replace("$", ""), marks[0], marks[-1]


def asked(translator, text, **options):
    text, start, end = marked(text)
    return suggest(translator, Document(text, **options), start.line, end.line)


def edited(translator, text, **options):
    return apply(text.replace("$", ""), asked(translator, text, **options).edits)


def ghost(translator, text, **options):
    text, cursor, _ = marked(text)
    found = ghost_text(translator, Document(text), *cursor, **options)
    return found and apply(text, found.edits)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$read n", "cin >> n;"),
        ("$read n  // at most 9", "cin >> n;  // at most 9"),
        ("$read m", "int m = 0;\ncin >> m;"),
        ("$// read n", "// read n\ncin >> n;"),
        ("$// n = n * 2;", "// n = n * 2;\nn = n * 2;"),
        ("$while n > 0", "while (n > 0) {\n}"),
        ("$while n > 0\n    read n\nn++;", "while (n > 0) {\n    cin >> n;\n}\nn++;"),
        ("$while n > 0 {  // why\n    n--;\n}", "while (n > 0) {  // why\n    n--;\n}"),
        ("$while n > 0\n{\n    n--;\n}", "while (n > 0)\n{\n    n--;\n}"),
        ("if (n) {\n    n--;\n} else if n > 0 {$\n}", "if (n) {\n    n--;\n} else if (n > 0) {\n}"),
        ("$if n > 0 then\n    read n\nend if\nn++;", "if (n > 0) {\n    cin >> n;\n}\nn++;"),
        ("$while n > 0 {\n    read n\n}$", "while (n > 0) {\n    cin >> n;\n}"),
        ("$// while n > 0\n{\n    n--;\n}", "// while n > 0\nwhile (n > 0)\n{\n    n--;\n}"),
        ("$// while n > 0\n    n--;\nn++;", "// while n > 0\nwhile (n > 0) {\n    n--;\n}\nn++;"),
        (
            "// while n > 0\n//     read n$",
            "// while n > 0\n//     read n\nwhile (n > 0) {\n    cin >> n;\n}",
        ),
        ("$// read m\n// read n$", "// read m\n// read n\nint m = 0;\ncin >> m;\ncin >> n;"),
        ("$// read m\nn++;\n// read m$", "// read m\nint m = 0;\ncin >> m;\nn++;\n// read m\ncin >> m;"),
        (
            "$if n > 0\n    read n\nelse\n    n++;\n    n++;",
            "if (n > 0) {\n    cin >> n;\n} else {\n    n++;\n    n++;\n}",
        ),
        ("$read n\n\nread m$", "cin >> n;\n\nint m = 0;\ncin >> m;"),
        ("$if (n)\n    read n\n    read n$", "if (n) {\n    cin >> n;\n    cin >> n;\n}"),
        ("if (n)\n    $read m", "if (n)\n    {\n        int m = 0;\n        cin >> m;\n    }"),
        (f"$read n\n{TOO_LONG}\nread n$", f"cin >> n;\n{TOO_LONG}\ncin >> n;"),
        ("$while n > 0\n    // later", "while (n > 0) {\n    // later\n}"),
        ('$while n > 0\n    n--;\n    f(R"(\n)");', 'while (n > 0) {\n    n--;\n    f(R"(\n)");\n}'),
        ("switch (n) {\ncase 1: $read n\n}", "switch (n) {\ncase 1: cin >> n;\n}"),
        (
            "$// while n > 0\n    n--;\n    // read n$",
            "// while n > 0\nwhile (n > 0) {\n    n--;\n    // read n\n}",
        ),
        ("$while n > 0\n    return n * n", "while (n > 0) {\n    return n * n;\n}"),
        # No brace is doubled.
        ("$while n > 0 {}", "while (n > 0) {\n}"),
        ("$while n > 0\n    n--;\n}", "while (n > 0) {\n    n--;\n}"),
        ("$// while n > 0\n    n--;\n}  // end", "// while n > 0\nwhile (n > 0) {\n    n--;\n}  // end"),
        ("$if n > 0\n    n--;\n} else {\n}", "if (n > 0) {\n    n--;\n} else {\n}"),
        (
            "$// while n > 0 {\n//   read n\n// }",
            "// while n > 0 {\n//   read n\n// }\nwhile (n > 0) {\n    cin >> n;\n}",
        ),
    ],
)
def test_edit(translator, before, after):
    assert edited(translator, main(before)) == main(after)


@pytest.mark.parametrize(
    "own",
    [
        "n=n+ 1 ;   /* mine */",
        "\n/// why\n",
        "cout << n\n     << n;",
        "unknown(n,\n        n);",
        "if (n)\n{\n  n--;\n}\nelse n++;",
        'auto s = R"(\nread n\n)";',
        "/* one\n   read n */",
        "#ifdef DEBUG\nn++;\n#endif",
    ],
)
def test_cpp_in_a_selection_is_untouched(translator, own):
    assert edited(translator, main(f"$read n\n{own}\nread n$")) == main(f"cin >> n;\n{own}\ncin >> n;")


def test_the_brace_of_an_outer_block_is_not_taken(translator):
    text = "void f(int n) {\n$while n > 0\n}\n"
    assert edited(translator, text) == "void f(int n) {\nwhile (n > 0) {\n}\n}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$read m", "// read m\nint m = 0;\ncin >> m;"),
        ("$while n > 0 {  // why\n    n--;\n}", "// while n > 0\nwhile (n > 0) {  // why\n    n--;\n}"),
        (
            "$if n > 0\n  read n\nelse\n  read n",
            "// if n > 0\n//   read n\n// else\n//   read n\n"
            "if (n > 0) {\n    cin >> n;\n} else {\n    cin >> n;\n}",
        ),
        ("$// read n", "cin >> n;"),
        ("$// read n  // twice", "// read n  // twice\ncin >> n;"),
        ("$// read n\n// TODO: check\n// read n$", "// TODO: check\ncin >> n;\ncin >> n;"),
        (f"$// read n\n// {TOO_LONG}$", f"// {TOO_LONG}\ncin >> n;"),
    ],
)
def test_keeping_or_removing_the_comment(translator, before, after):
    edits = asked(translator, main(before)).other_form.edits
    assert apply(main(before).replace("$", ""), edits) == main(after)


def test_code_that_would_push_out_a_body_is_never_sure(translator):
    assert "no longer be the body" in markdown(asked(translator, main("if (n)\n    $// read n\n    n++;")))
    assert asked(translator, main("if (n) {\n    $// read n\n    n++;\n}")).sure


def test_selection_may_cross_functions(translator):
    text = "$#include <iostream>\nvoid f(int a) {\n  read a\n}\n\nvoid g(int b) {\n  read b\n}$"
    expected = text.replace("$", "").replace("read a", "std::cin >> a;").replace("read b", "std::cin >> b;")
    assert edited(translator, text) == expected


@pytest.mark.parametrize(
    "body",
    [
        "$",
        "$cin >> n;",
        "$print(n);",
        "$Q_OBJECT",
        "$inline bool\nempty() const;",
        "$n++;  // read n",
        "$cout << n\n     << n;",
        "/*\n$// read n\n*/",
        'auto s = R"(\n$// read n\n)";',
        '$cout << "// read n";',
        "$// read n \\",
        "$// read n \\ ",
        "$read n }",
        "$API_EXPORT void f() {",
        "$Widget w(n)",
        "$unsigned ready : 1;",
        "$class API Widget final {",
        "$/// read n",
        "$// TODO: read n",
        "$// This is slow, but we have not found anything better so far.",
        "$end if",
        f"${TOO_LONG}",
    ],
)
def test_nothing_to_translate(translator, body):
    assert asked(translator, main(body)) is None


def test_output_fits_the_file(translator):
    text = "\ufeffint main()\r\n{\r\n\tint n;\r\n\t$while n > 0\r\n\t\tread n\r\n}"
    assert edited(translator, text) == (
        "\ufeff#include <iostream>\r\n\r\nint main()\r\n{\r\n\tint n;\r\n"
        "\twhile (n > 0)\r\n\t{\r\n\t\tstd::cin >> n;\r\n\t}\r\n}"
    )


def test_clang_format_runs_only_for_edits_in_trusted_projects(translator, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    (tmp_path / ".clang-format").write_text("IndentWidth: 4\nSpaceBeforeParens: Never\n")
    text, path = main("$while n > 0\n    read n"), tmp_path / "a.cpp"
    assert edited(translator, text, path=path) == main("while(n > 0) {\n    cin >> n;\n}")
    assert "while (n" in edited(translator, text, path=path, trusted=False)
    assert "while (n" in suggest(translator, Document(text.replace("$", ""), path), 5, 5, preview=True).code


def test_pseudo_file_takes_its_scope_from_above(translator):
    text = "read n\nwhile n > 0\n    $read n\nend while\n"
    assert edited(translator, text, language="pseudo") == text.replace("$read n", "cin >> n;")
    text = "read n\n$while n > 0\n    read n\nend while\nprint n\n"
    assert (
        edited(translator, text, language="pseudo") == "read n\nwhile (n > 0) {\n    cin >> n;\n}\nprint n\n"
    )


def test_a_pseudo_line_uses_the_draft_of_its_file(translator):
    text = "read k\nif k > 2\n    print k\nread n\nprint n\nadd k to n\n"
    alone = suggest(translator, Document(text, language="pseudo"), 4, 4).code
    suggest(translator, Document("print 1", language="pseudo"), 0, 0)
    whole = translator.translate(text, budget=0)
    assert translator.drafted(text, "plain", Document("").project)[0] is whole.statements
    assert suggest(translator, Document(text, language="pseudo"), 4, 4).code == alone == "cout << n << endl;"


def test_limits_are_refused(translator):
    with pytest.raises(C3POError, match="line 6 is longer than 2,000 characters"):
        asked(translator, main("$// print " + "n " * 1000))
    with pytest.raises(C3POError, match="larger than 5 MB"):
        asked(translator, main("$read n") + "\n" * (5 << 20))


def test_descriptions_show_doubt_and_keep_text_as_text(translator):
    suggestion = asked(translator, main(f"$read m\n{TOO_LONG}$\nread n$"))
    assert not suggestion.sure
    assert title(suggestion) == "Translate to C++ (all but 1 line)"
    assert "Inferred: `m: int`" in markdown(suggestion)
    assert "Line 7: left as it is" in markdown(suggestion)
    text = markdown(asked(translator, main('$print "``` [a](b)"')))
    assert text.startswith('````cpp\ncout << "``` [a](b)"')
    assert '```` "``` [a](b)" ````' in text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("// read n$", "// read n\ncin >> n;"),
        ("// read n\n$", "// read n\ncin >> n;"),
        ("// read n$\ncout << n;", "// read n\ncin >> n;\ncout << n;"),
        ("// read m$", "// read m\nint m = 0;\ncin >> m;"),
        ("read n$", "cin >> n;"),
    ],
)
def test_ghost_text(translator, before, after):
    assert ghost(translator, main(before)) == main(after)


@pytest.mark.parametrize(
    "text",
    [
        main("// read$ n"),
        main("// read n\n\n$"),
        main("// read n$\ncin >> n;"),
        main("// read n\n$\nstd::cin>>n;"),
        main("// read m$\nlong m;\ncin >> m;"),
        main("// add 1 to n$\n++n;"),
        main("// cin >> n;$"),
        main("// TODO: tidy this, and then\n// read n$"),
        main("n++;  // read n$"),
        main("if (n)\n    // read n$\n    n++;"),
        main("int v[] = {1,\n    // read n$\n    2};"),
        main("n = n + 1$"),
        main("print(n)$"),
        "int n;\n// read n$\n",
        "int main() {\n\tint n;\n\t// read n\n$\n}",
        "int main() {\n  int n;\n  // read n\n$\n}",
        "int main() {\n  int n;\n  // read n\n $ \n}",
        main("print max(n, 2$)"),
        main("// print max(n, 2$)"),
        main("while n > 0 {$}"),
        main("// while n > 0$\n}"),
    ],
)
def test_ghost_text_keeps_quiet(translator, text):
    assert ghost(translator, text) is None


def test_invoked_ghost_text_is_less_shy(translator):
    assert ghost(translator, main("// n++;$"), invoked=True) == main("// n++;\nn++;")


def test_even_invoked_ghost_text_never_begins_with_a_tab(translator):
    text = "int main() {\n\tint n;\n\t// read n\n%s\n}"
    assert ghost(translator, text % "$", invoked=True) is None
    assert ghost(translator, text % "\t$").endswith(text % "\tstd::cin >> n;")


def test_no_ghost_text_while_cpp_is_typed(translator):
    for line in [
        "for (int i = 0; i < n; ++i) total += i;",
        "if (n > 0) return n;",
        "long long count = n * 2;",
    ]:
        assert not [end for end in range(len(line) + 1) if ghost(translator, main(line[:end] + "$"))]


def test_after_accepting():
    text = "void f(int n) {\n    read n\n    std::cin >> n;\n}"
    edits = after_accepting(Document(text), 1, "std::cin >> n;", "read n")
    assert apply(text, edits) == "#include <iostream>\n\nvoid f(int n) {\n    std::cin >> n;\n}"
    assert after_accepting(Document("void f(int n) {\n    read n\n}"), 1, "std::cin >> n;", "read n") == []


@pytest.mark.parametrize(
    "after",
    [
        "#include <array>\n+#include <vector>\n",
        "#include <vector>\n#include <array>\n+",
        "#include <array>\n+#ifdef X\n#include <list>\n#endif\n",
        "// Licence\n\n#ifndef A_H\n#define A_H\n+\n",
        "#pragma once\n+\n",
        '/* One\n\n   two */\n#include "a.h"\n+\n',
    ],
)
def test_where_an_include_goes(after):
    document = Document(after.replace("+", "") + "int x;")
    edits = include_edits(document, ["map"], len(document.lines) - 1)
    assert apply(document.text, edits) == after.replace("+", "#include <map>\n") + "int x;"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("a\r\n\f\u2028😀"))
def test_apply_counts_lines_as_editors_do(text):
    lines = split_lines(text)
    edits = [Edit(Position(n, 0), Position(n, 99), "x") for n in range(len(lines))]
    assert split_lines(apply(text, edits)) == ["x"] * len(lines)


def test_the_formatter_never_swallows_kept_lines(translator, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    (tmp_path / ".clang-format").write_text("BasedOnStyle: Google\n")
    text = "int g;\n$define a function f that returns an int\n  return g*2;\n"
    assert "\n  return g*2;\n" in edited(translator, text, path=tmp_path / "a.cpp")


def test_slashes_read_as_division_are_never_sure(translator):
    assert not asked(translator, main("$print n // 2")).sure

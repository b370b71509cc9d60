import subprocess
from dataclasses import replace
from textwrap import dedent

import pytest

from c3po.program import Line, Statement
from c3po.render.blocks import render
from c3po.render.includes import missing, needed
from c3po.render.source import render_program
from c3po.render.style import Style


def s(code, *body, status="sure", text="", comment="", number=0):
    line = Line(number, text or code, comment=comment)
    return Statement(code, status, line, list(body), is_block=bool(body))


def cpp(code, *body):
    return s(code, *body, status="verbatim")


def shown(*statements, style=Style(indent="  "), **options):  # noqa: B008
    return "\n".join(text for text, _ in render(list(statements), style, **options))


def squeezed(*statements, **options):
    return " ".join(shown(*statements, **options).split())


def test_one_line_bodies_are_broken_over_lines():
    statement = s("n = 0; for (int i = 0; i < 3; i++) if (i) { a = {1, 2}; b--; } else if (x) y(); else z();")
    assert shown(statement) == dedent("""\
        n = 0;
        for (int i = 0; i < 3; i++) {
          if (i) {
            a = {1, 2};
            b--;
          } else if (x) {
            y();
          } else {
            z();
          }
        }""")


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ([s("if (a) if (b) x;"), s("else y;")], "if (a) { if (b) { x; } } else { y; }"),
        ([s("for (;;) if (b) x;"), s("else", s("y;"))], "for (;;) { if (b) { x; } else { y; } }"),
        ([s("if (a) x;"), s("", comment="no"), s("else y;")], "if (a) { x; // no } else { y; }"),
        ([s("do", s("x;")), s("while (!(c));"), s("while (d);")], "do { x; } while (!(c)); while (d);"),
        ([s("do x; while (c);")], "do { x; } while (c);"),
        (
            [s("struct P", s("int x;")), s("struct Q { int y; };")],
            "struct P { int x; }; struct Q { int y; };",
        ),
        ([s("try", s("x;")), s("catch (...)", s("y;"))], "try { x; } catch (...) { y; }"),
        ([s("cin >> t; while (t--)", s("x;"))], "cin >> t; while (t--) { x; }"),
        ([s("auto f = [&](int a)", s("return a;"))], "auto f = [&](int a) { return a; };"),
        ([s("", cpp("int x;"))], "{ int x; }"),
        ([cpp("if(a)x;  y;")], "if(a)x; y;"),
    ],
)
def test_blocks_bind_as_written(statements, expected):
    assert squeezed(*statements) == expected


def test_lambdas_stay_on_their_line():
    for code in ["sort(b, e, [](int a, int b) { return a > b; });", "auto f = [](int a) { return a; };"]:
        assert shown(s(code)) == code


def test_style_and_origins():
    style = Style("\t", brace_below=True, cuddled_else=False, qualified=True, line_break="'\\n'")
    statements = [s("if (a)", s('cout << "endl" << endl;', number=1)), s("else x;", number=2)]
    assert render(statements, style, " ") == [
        (" if (a)", 0),
        (" {", 0),
        (" \tstd::cout << \"endl\" << '\\n';", 1),
        (" }", 0),
        (" else", 2),
        (" {", 2),
        (" \tx;", 2),
        (" }", 2),
    ]


@pytest.mark.parametrize(
    "expected",
    [
        "std::vector<std::pair<int, std::string>> list(v.size());",
        "int count = std::count(v.begin(), v.end(), std::max(a, size));",
        "std::cout << std::fixed << std::setprecision(2) << p->left << right << INT_MAX;",
        "int a, left; std::cout << left;",
        "size_t n = s.find('a') == std::string::npos ? find(1) : std::get<0>(t);",
        "std::transform(s.begin(), s.end(), s.begin(), ::toupper);",
    ],
)
def test_std_goes_only_on_library_names(expected):
    code = expected.replace("std::", "")
    assert squeezed(s(code), style=Style(qualified=True), names={"right", "find"}) == expected


def test_cases_break_and_get_braces_to_declare():
    switch = s(
        "switch (x)",
        s("case 1:"),
        s("case 2:", s("int y = 1;")),
        s("case 3:", s("return;")),
        s("default:", s("f();")),
    )
    assert (
        squeezed(switch)
        == "switch (x) { case 1: case 2: { int y = 1; break; } case 3: return; default: f(); break; }"
    )


def test_a_cpp_switch_may_fall_through():
    switch = cpp("switch (x)", cpp("case 1:", cpp("f();")), cpp("default:", cpp("g();")))
    assert squeezed(switch) == "switch (x) { case 1: f(); default: g(); }"


def test_ranges_and_strings_become_a_chain():
    ranges = s("switch (f(x))", s("default:", s("c;")), s("case -1: case 2 ... 4:", s("a;"), s("break;")))
    assert squeezed(ranges) == (
        "if (const auto subject = f(x); subject == -1 || (subject >= 2 && subject <= 4)) { a; } else { c; }"
    )
    strings = s("switch (w)", s('case "a:":'), s('case "b":', s("a;")), s('case "c":', s("b;")))
    assert squeezed(strings) == 'if (w == "a:" || w == "b") { a; } else if (w == "c") { b; }'


def test_break_leaves_the_loop_unless_every_case_ends_in_it():
    menu = s("switch (x)", s("case 1:", s("a;")), s("case 0:", s("break;", text="exit the loop")))
    assert squeezed(s("for (;;)", menu)) == "for (;;) { if (x == 1) { a; } else if (x == 0) { break; } }"
    plain = s("switch (x)", s("case 1:", s("a;"), s("break;")), s("case 0:", s("b;")))
    assert squeezed(s("for (;;)", plain)) == "for (;;) { switch (x) { case 1: a; break; case 0: b; break; } }"


def test_doubt_and_untranslated_lines():
    statements = [
        s("x;", status="doubtful", comment="why"),
        s("", s("y;"), status="untranslated", text='say "a\\'),
    ]
    assert shown(*statements).split("\n") == [
        "x;  // why  // c3po: check",
        '#error "c3po could not translate: say \\"a\\\\"',
        "{",
        "  y;",
        "}",
    ]
    assert squeezed(*statements, comments=False) == 'x; say "a\\ { y; }'


def test_needed_headers():
    assert needed("string s; int x = __gcd(1, 2); sort(b, e, greater<int>());") == [
        "algorithm",
        "functional",
        "string",
    ]
    assert needed('int count = 0, max = v.size(); f("vector", count < max); // map<int>') == []
    assert needed("int count; x = count(a, a + n, 1);") == ["algorithm"]


def test_missing_headers():
    code = "std::vector<int> v; std::cout << 1;"
    assert missing(code, "#include <vector>\r\n// #include <iostream>\r\n") == ["iostream"]
    assert missing(code, "#include <bits/stdc++.h>\n") == []


def test_a_program_has_its_includes_once_and_blank_lines():
    function = s("int f()", s("return max(1, 2);", number=3), number=2)
    statements = [
        cpp("#include <iostream>"),
        s("int n;", number=1),
        function,
        s("int main()", s("cout << f();")),
    ]
    code, origins = render_program(statements, Style())
    assert code == dedent("""\
        #include <algorithm>
        #include <iostream>

        using namespace std;

        int n;

        int f() {
            return max(1, 2);
        }

        int main() {
            cout << f();
        }
        """)
    assert origins[:10] == [None, 0, None, None, None, 1, None, 2, 3, 2]


def test_awkward_comments_and_names_compile(tmp_path):
    steps = [
        s("count++;", comment=comment) for comment in ["dir C:\\", "what??/", "*/ \" '", "a\rcount = 9;"]
    ]
    main = s("int main()", *steps, s('printf("%d", max(count, 1));'))
    code, _ = render_program([s("int count = 0;"), main], replace(Style(), newline="\r\n"))
    command = ["g++", "-std=c++17", "-trigraphs", "-x", "c++", "-", "-o", tmp_path / "a"]
    subprocess.run(command, input=code.encode(), check=True)
    assert subprocess.run([tmp_path / "a"], capture_output=True).stdout == b"4"


def test_two_hundred_levels():
    statement = s("x;")
    for _ in range(200):
        statement = s("if (a)", statement)
    assert len(render([statement], Style())) == 401

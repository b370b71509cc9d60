"""Declarations that the writer left out, judged by compiling and running the result."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c3po.choose.completion import complete_program, complete_snippet
from c3po.choose.inference import Inference, infer
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import parse_line
from c3po.cpp.types import spell
from c3po.program import Convention, Line, Statement, walk
from c3po.render.blocks import render
from c3po.render.style import Style

_TEXT = Path(__file__).with_name("declaration_cases.txt").read_text()
CASES = dict(case.rstrip().split("\n", 1) for case in _TEXT.split("\n== ")[1:])
ROWS = [row.strip() for case in CASES.values() for row in case.splitlines() if not re.match(r"[<>+-] ", row)]


def tree(source):
    """Statements from indented lines of code."""
    levels = [[]]
    for number, row in enumerate(source.splitlines()):
        code, depth = row.strip().removeprefix("!"), (len(row) - len(row.lstrip())) // 4
        status = "verbatim" if row.strip().startswith("!") else "sure"
        statement = Statement(code, status, Line(number, code), is_block=parse_line(code).is_head)
        levels[depth].append(statement)
        levels[depth + 1 :] = [statement.body]
    return levels[0]


def codes(statements):
    return [statement.code for statement in walk(statements)]


def complete(source, convention="plain"):
    statements = tree(source)
    return complete_program(statements, infer(statements, Scope(), convention))


def marked(name, mark):
    return re.findall(rf"^{re.escape(mark)} (.*)", CASES[name], re.MULTILINE)


def source_of(name):
    return "\n".join(row for row in CASES[name].splitlines() if not re.match(r"[<>+-] ", row))


def completed(name):
    convention = name.split()[-1]
    return complete(source_of(name), convention if convention in get_args(Convention) else "plain")


def as_text(statements):
    return "\n".join(row for row, _ in render(statements, Style()))


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    """Every case in one executable, since compiling is what takes the time."""
    if not shutil.which("g++"):
        pytest.skip("needs g++")
    headers = "algorithm cmath functional iostream map numeric queue set sstream stack tuple vector"
    source = "".join(f"#include <{header}>\n" for header in headers.split()) + "using namespace std;\n"
    for index, name in enumerate(CASES):
        statements, _ = completed(name)
        next(each for each in statements if each.code == "int main()").body.append(Statement("return 0;"))
        source += f"namespace case{index} {{\n{as_text(statements)}\n}}\n"
    mains = ", ".join(f"case{index}::main" for index in range(len(CASES)))
    source += f"int main(int, char** argv) {{ int (*all[])() = {{{mains}}}; return all[stoi(argv[1])](); }}"
    path = tmp_path_factory.mktemp("cases") / "cases"
    command = ["g++", "-std=c++17", "-pedantic-errors", "-x", "c++", "-", "-o", path]
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return path


@pytest.mark.parametrize("name", CASES)
def test_completed_program_runs(name, binary):
    command = [binary, str(list(CASES).index(name))]
    result = subprocess.run(
        command, input="\n".join(marked(name, "<")), capture_output=True, text=True, timeout=10
    )
    assert result.stdout.splitlines() == marked(name, ">")


@pytest.mark.parametrize("name", CASES)
def test_completed_program_reads_well(name):
    statements, messages = completed(name)
    text = "\n".join(codes(statements))
    assert [piece for piece in marked(name, "+") if piece not in text] == []
    assert [piece for piece in marked(name, "-") if piece in text] == []
    assert [message for message in messages if message.severity != "note"] == []


@pytest.mark.parametrize("name", CASES)
def test_input_is_not_changed_and_no_line_is_lost(name):
    statements = tree(source_of(name))
    before = codes(statements)
    result, _ = complete_program(statements, infer(statements, Scope(), "plain"))
    assert codes(statements) == before
    kept = {statement.line for statement in walk(result)}
    assert {each.code for each in walk(statements) if each.line not in kept} <= {"if (true)", "main();"}


def test_a_complete_program_is_not_touched():
    name = "a complete program is left as it is spoc"
    assert codes(completed(name)[0]) == codes(tree(source_of(name)))


@pytest.mark.parametrize("slip", ["cout << totl;", "totl += 2;", "cout << Total;", "cout << toatl;"])
def test_a_slip_is_a_warning_and_no_new_variable(slip):
    statements, messages = complete(f"total = 0;\n{slip}")
    assert codes(statements) == ["int main()", "long long total = 0;", re.sub(r"[tT]o\w+", "total", slip)]
    [message] = messages
    assert (message.line, message.severity) == (1, "warning")
    assert message.text.endswith("is unknown, so it is read as 'total'")


def test_a_name_that_is_never_set_is_an_error():
    _, [message] = complete("x = 1;\ncout << x << y << INT_MAX << endl;")
    assert (message.line, message.severity, message.text) == (1, "error", "'y' is never set")


def test_a_plural_is_no_slip():
    statements, messages = complete("cin >> word;\nwords.push_back(word);")
    assert "vector<string> words;" in codes(statements)
    assert messages == []


def test_functions_alone_get_a_main():
    assert codes(complete("auto f(auto a)\n    return a * 2;")[0]) == [
        "long long f(long long a)",
        "return a * 2;",
        "int main()",
    ]


def test_verbatim_lines_are_not_repaired():
    statements, _ = complete("big = 1;\n!cout << std::max(1, 2) << max(big, 1);")
    assert codes(statements)[-1] == "cout << std::max(1, 2) << max(big, 1);"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("total = 0;\ntotal += other;\nhits++;", ["int total = 0;", "total += other;", "hits++;"]),
        ("known = 2;", ["known = 2;"]),
        ("copy = known;", ["long copy = known;"]),
        ("n = items.size();", ["size_t n = items.size();"]),
        ("thing = make();", ["auto thing = make();"]),
        ("cin >> n;", ["int n = 0;", "cin >> n;"]),
        ("xs = {1, 2};", ["vector<int> xs = {1, 2};"]),
        ("void f(int a)", ["void f(int a)"]),
        ("int f(int a)", ["int f(int a)"]),
        ("return;", ["return;"]),
    ],
)
def test_snippet(source, expected):
    scope, statements = Scope(), tree(source)
    declare("long known; vector<int> items;", scope)
    inference = infer(statements, scope, "plain", snippet=True)
    result, messages = complete_snippet(statements, scope, inference)
    assert (codes(result), messages) == (expected, [])
    assert scope.names() == ["known", "items"]


def scopes_after(statements, inference):
    """The scope that follows each line, by its code."""
    top, seen = Scope(), {}

    def visit(level, scope):
        for statement in level:
            body = inference.assume(statement.code, statement.line, scope)
            seen[statement.code] = {name: spell(body.lookup(name)) for name in body.names()}
            visit(statement.body, body)

    inference.predeclare(top)
    visit(statements, top)
    return seen


WALKED = """xs = {};
cin >> who;
if (true)
    half = 0.5;
xs.push_back(f(who));
auto f(auto a)
    inner = 1;
    return a + "!";
cout << half;"""


def test_the_empty_inference_types_a_line_by_itself():
    seen = scopes_after(tree(WALKED), Inference())
    assert seen["xs.push_back(f(who));"] == {"xs": "auto", "who": "auto", "half": "double"}
    assert seen['return a + "!";']["inner"] == "long long"
    assert "inner" not in seen["cout << half;"]


def test_a_second_walk_sees_what_later_lines_showed():
    statements = tree(WALKED)
    inference = infer(statements, Scope(), "plain")
    seen = scopes_after(statements, inference)
    assert seen["cin >> who;"] == {"xs": "vector<string>", "who": "string", "f": "function<string(string)>"}
    assert seen["inner = 1;"]["a"] == "string"
    assert inference == infer(statements, Scope(), "plain") != Inference()
    assert spell(inference.types["xs"]) == "vector<string>"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(ROWS), st.integers(0, 2), st.integers(0, 150)), max_size=8))
def test_any_mix_of_whole_and_broken_lines_is_completed(rows):
    depth, lines = -1, []
    for code, wanted, length in rows:
        depth = min(wanted, depth + 1)
        lines.append("    " * depth + (code[:length] or ";"))
    statements = tree("\n".join(lines))
    inference = infer(statements, Scope(), "plain")
    scopes_after(statements, inference)
    complete_snippet(statements, Scope(), inference)
    assert any(code.startswith("int main(") for code in codes(complete_program(statements, inference)[0]))

import pytest

from c3po.cpp import library
from c3po.cpp.declarations import declare
from c3po.cpp.expressions import type_of
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import child, lex, parse_line
from c3po.cpp.types import INT, Type, common, parse_type, spell


def test_lex_keeps_literals_whole_and_drops_comments():
    assert lex(r"""a>>=1e-3+'\''/* x */"b // \"c" // d""") == [
        "a",
        ">>=",
        "1e-3",
        "+",
        r"'\''",
        r'"b // \"c"',
    ]


@pytest.mark.parametrize(
    ("code", "kind", "is_head"),
    [
        ("} else if (x) {", "else_clause", True),
        ("do", "do_statement", True),
        ("while (!(x));", "while_statement", False),
        ("case 0 ... 4:", "case_statement", True),
        ("catch (...)", "catch_clause", True),
        ("auto f(auto a, auto& b)", "function_definition", True),
        ("struct P", "struct_specifier", True),
        ("x = 1; if (x)", "if_statement", True),
        ("public:", "access_specifier", False),
    ],
)
def test_parse_line(code, kind, is_head):
    fragment = parse_line(code)
    assert (fragment.ok, fragment.kind, fragment.is_head) == (True, kind, is_head)


@pytest.mark.parametrize("code", ["int x", "x = 1", "if (x", "x; } void f() { y;"])
def test_unfinished_lines_do_not_parse(code):
    assert not parse_line(code).ok


def test_spans_count_characters():
    fragment = parse_line('f("é"); int x;')
    assert fragment.code[slice(*fragment.span(child(fragment.nodes[1], "type")))] == "int"


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("const long long int&", "long long"),
        ("unsigned int", "unsigned"),
        ("std::map<std::string,vector<int64_t>>", "map<string, vector<long long>>"),
        ("array<int,3>", "array<int, 3>"),
        ("function<int(char*,int)>", "function<int(char*, int)>"),
        ("vector<auto>", "vector<auto>"),
    ],
)
def test_one_spelling(text, spelled):
    assert spell(parse_type(text)) == spelled


def test_common_fills_holes():
    assert spell(common(parse_type("map<auto, int>"), parse_type("map<char, double>"))) == "map<char, double>"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("c + 1", "int"),
        ("n * 1LL", "long long"),
        ("3000000000", "long long"),
        ("n ? 1 : 2.0", "double"),
        ("(ll)n", "long long"),
        ("static_cast<float>(n)", "float"),
        ("grid[0]", "int[]"),
        ("w", "vector<long long>"),
        ("m.begin()->second[0]", "int"),
        ("*max_element(w.begin(), w.end())", "long long"),
        ("accumulate(w.begin(), w.end(), 0.0)", "double"),
        ("make_pair(n, c)", "pair<int, char>"),
        ("get<1>(make_tuple(n, c))", "char"),
        ("make_unique<P>()->name.substr(1) + c", "string"),
        ("half(n)", "double"),
        ("twice(n)", "int"),
        ("vector<int>(n)", "vector<int>"),
        ("{1, 2.5}", "initializer_list<double>"),
        ("numeric_limits<ll>::max()", "long long"),
        ("value", "vector<int>"),
        ("missing + 1", "auto"),
    ],
)
def test_type_of(expression, expected):
    scope = Scope()
    declare("typedef long long ll; int n, grid[3][3]; char c; vector<ll> w(n); double half(int);", scope)
    declare("map<string, vector<int>> m; auto twice = [](int x) { return 2 * x; };", scope)
    declare("string name;", declare("struct P", scope))
    assert spell(type_of(expression, declare("for (auto& [key, value] : m)", scope))) == expected


def test_scope():
    scope = Scope()
    declare("int errorCount;", declare("struct Log", scope))
    body = declare("void f(const int a, int& b, const string& c)", scope)
    assert (body.is_const("a"), body.is_const("b")) == (True, False)
    assert [scope.is_reference("f", index) for index in range(4)] == [False, True, False, False]
    assert body.members(Type("*", (Type("Log"),))) == {"errorCount": INT}
    assert (body.find("errorcount"), body.lookup("errorCount")) == ("errorCount", None)
    assert scope.names() == ["Log", "f"]


def test_library():
    assert (library.HEADERS["setw"], library.HEADERS["INT_MAX"]) == ("iomanip", "climits")
    assert {"sort", "__gcd", "INT_MAX", "assert", "__builtin_clz"} & library.STD_NAMES == {"sort", "__gcd"}

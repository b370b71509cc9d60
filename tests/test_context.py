import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c3po.cpp.expressions import type_of
from c3po.cpp.types import spell
from c3po.read.context import Scopes, scope_at


def scope_of(source, path=None):
    """The scope at the line that holds `@`."""
    return scope_at(source.replace("@", "// here"), source[: source.index("@")].count("\n"), path)


def variables(source, path=None):
    scope = scope_of(source, path)
    types = {name: scope.lookup(name) for name in scope.names()}
    return {name: spell(type_) for name, type_ in types.items() if type_.name not in ("function", "type")}


def test_only_what_is_above_and_around_is_visible():
    source = """
#define LIMIT 10
using ll = long long;
ll total;
void other(int hidden) { int alsoHidden; }
double mean(const std::vector<int>& values,
            [[maybe_unused]] char unit) {
    { int gone; }
    auto copy = values;
    for (size_t i = 0; i < 3; ++i) {
        if (auto it = copy.begin(); i > 0) {
            int gone;
        } else {
            for (auto value : values) {
                @
                int later;
            }
        }
    }
}
"""
    assert variables(source) == {
        "LIMIT": "int",
        "total": "long long",
        "values": "vector<int>",
        "unit": "char",
        "copy": "vector<int>",
        "i": "size_t",
        "it": "auto",
        "value": "int",
    }
    assert spell(scope_of(source).returns) == "double"
    assert spell(scope_of(source).lookup("other")) == "function<void(int)>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("for (int i = 0; i < 3; i++)\n    @\n    f(i);", {"i": "int"}),
        ("for (int i = 0; i < 3; i++)\n    f(i);\n@", {}),
        ("sort(a, b, [](char x, long y) {\n    @\n});", {"x": "char", "y": "long"}),
        ("auto f = [&](char x) {\n    int y;\n    @\n};", {"x": "char", "y": "int"}),
        ("sort(a, b, [](char x) { int y; });\n@", {}),
        ("try {\n    int a;\n} catch (const std::exception& e) {\n    @\n}", {"e": "exception"}),
        ("do {\n    int a;\n    @\n} while (true);", {"a": "int"}),
        ("do {\n    int a;\n} while (true);\nint b{1}, c[] = {1, 2};\n@", {"b": "int", "c": "int[]"}),
        ("switch (1) {\ncase 1:\n    int a;\n    @\n}", {"a": "int"}),
        ("#if 0\nint a;\n#else\nlong b;\n#endif\n/* int c; */\n@", {"b": "long"}),
        ('auto s = R"(\n} int a;\n)";\n@', {"s": "char*"}),
        ("read n\nprint the total\nset x = 5\nint a;\n@", {"a": "int"}),
        ("int a;\nread n\n@", {"a": "int"}),
        ("int a;\nrepeat\na = 1;\nprint a;\n@", {"a": "int"}),
        ("int a = 1\nstd::string s\nlong b;\n@", {"a": "int", "s": "string", "b": "long"}),
        ("int a =\n@", {"a": "int"}),
        ("if (a >\nint b;\nwe don't (know\nlong c;\n@", {"b": "int", "c": "long"}),
        ("read n\nfor (int i = 0; i < n; i++) {\n    print i\n    @\n}", {"i": "int"}),
        ("Widget w;\n@", {"w": "Widget"}),
    ],
)
def test_inside_a_function(body, expected):
    indented = "\n".join(f"    {line}" for line in body.split("\n"))
    assert variables(f"int main() {{\n{indented}\n}}\n") == expected
    assert variables(f"int main() {{\n{indented}\n") == expected


def test_a_missing_brace_does_not_leak_locals():
    source = "void f(int a) {\n    if (a) {\n        int b;\n}\nvoid g(long c) {\n    @\n}\n"
    assert variables(source) == {"c": "long"}


def test_a_method_sees_inherited_members_and_those_below():
    source = """
struct Base { int id; };
template <class T>
class API Box : public Base {
    Q_OBJECT
public:
    Box(int n) : size{n} {}
    void add(T item) {
        @
    }
private:
    std::vector<T> items;
    int size = 0;
};
"""
    assert variables(source) == {
        "item": "auto",
        "this": "Box*",
        "items": "vector<auto>",
        "size": "int",
        "id": "int",
    }


def test_namespaces_enums_and_c_records():
    source = """
namespace geo { struct Point { double x; }; int inside; }
namespace { int local; }
enum Colour { Red, Green };
enum class Mode { Fast };
typedef struct { long key; } Entry;
struct Pair { char a; } both;
int main() {
    geo::Point p;
    Entry e;
    @
}
"""
    assert set(variables(source)) == {"local", "Red", "Green", "both", "p", "e"}
    types = [spell(type_of(code, scope_of(source))) for code in ("p.x", "e.key", "both.a", "Mode::Fast")]
    assert types == ["double", "long", "char", "Mode"]
    assert "inside" in variables(source.replace("Entry e;", "using namespace geo;"))


def test_the_projects_headers(tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "src").mkdir()
    (tmp_path / "include/ids.h").write_text('#include "shop.h"\nusing Id = long;\n')
    shop = tmp_path / "include/shop.h"
    shop.write_text(
        '#include "ids.h"\nnamespace app {\nclass Shop {\n  void add(Id);\n  std::set<Id> ids;\n};\n}'
    )
    source = '#include "shop.h"\nnamespace app {\nclass Shop;\nvoid Shop::add(Id id) {\n  @\n}\n}\n'
    path = tmp_path / "src/shop.cpp"
    assert variables(source, path) == {"id": "long", "this": "Shop*", "ids": "set<long>"}

    shop.write_text(shop.read_text().replace("set", "vector"))
    assert variables(source, path)["ids"] == "vector<long>"


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_headers_that_are_not_files_are_skipped(tmp_path):
    os.mkfifo(tmp_path / "pipe.h")
    names = ["pipe.h", "missing.h", ".", "x" * 5000, "a\0b"]
    source = "".join(f'#include "{name}"\n' for name in names) + "int a;\n@"
    assert variables(source, tmp_path / "a.cpp") == {"a": "int"}


def test_line_ends_and_a_byte_order_mark():
    assert scope_at("\ufeff#define N 1\r\nint a;\rint b;\r\nint c;", 3).names() == ["N", "a", "b"]


def test_a_caller_may_change_its_scope():
    scope_at("int a;\n", 1).declare_record("P")
    assert scope_at("int a;\n", 1).names() == ["a"]


WORDS = "int x f struct typedef enum namespace template auto else do # { } ( ) [ ] < > ; , = : :: \" ' /* é"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*WORDS.split(), "\n", "\n    "]), max_size=25), st.integers(0, 5))
def test_any_text_has_a_scope(words, line):
    assert scope_at("long first;\n" + " ".join(words), line + 1).lookup("first").name == "long"


def test_one_walk_sees_what_a_fresh_reading_sees(tmp_path):
    (tmp_path / "late.h").write_text("long late;\n")
    source = """int a;
namespace n {
struct P {
    int get() {
        return x;
    }
    int x;
};
#include "late.h"
void f(P p) {
    for (int i = 0; i < 3; i++)
        a += i;
    if (a) {
        char c;
        c++;
    } else {
        call([&](int k) {
            a = k;
        });
    }
    double d;
}
}
int b;
"""
    path = tmp_path / "a.cpp"
    scopes = Scopes(source, path)
    for line in range(source.count("\n") + 1):
        walked, fresh = scopes.at(line), scope_at(source, line, path)
        assert (set(walked.names()), walked.returns) == (set(fresh.names()), fresh.returns)


def test_a_prototype_without_parameter_names_is_a_function():
    scope = scope_of("void show(std::string);\nvoid draw(Widget);\n@")
    assert [scope.lookup(name).name for name in ("show", "draw")] == ["function", "function"]

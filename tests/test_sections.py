import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c3po.choose.checks import faults
from c3po.editing.document import Document, Edit, Position, apply, apply_to_lines
from c3po.read.context import Scopes, scope_at
from c3po.read.sections import sections
from c3po.read.text import split_lines

PARTS = [
    "int total{n} = 0;",
    "#include <vector>",
    "using Row{n} = std::vector<double>;",
    "void f{n}(int a{n}) {{\n    long b{n};\n    if (a{n}) {{\n        char c{n};\n\n    }}\n}}",
    "int g{n}()\n{{\nint d{n};\nwhile (d{n}) {{\nbool e{n};\n}}\nfloat h{n};\n}}",
    "struct S{n} {{\n    int x{n};\n    void m{n}() {{\n\n    }}\n    double later{n};\n}};",
    "struct {{\n    int y{n};\n}}\n,other{n};",
    "/*\nvoid gone{n}() {{\n}}\nint hidden{n};\n*/",
    'auto text{n} = R"(\n{{\n}}\nint quoted{n};\n)";',
    "#if 0\nvoid off{n}() {{\n}}\nint disabled{n};\n#endif",
    "#define BLOCK{n} {{ \\\n}}",
]
blocks = st.recursive(
    st.lists(st.sampled_from(PARTS), max_size=4).map("\n".join),
    lambda inner: st.tuples(inner, inner, inner).map(
        lambda parts: "{}\nnamespace space{{n}} {{{{\n{}\n}}}}  // namespace\n{}".format(*parts)
    ),
    max_leaves=4,
)


def visible(scope):
    return {name: scope.lookup(name) for name in scope.names()}, scope.returns, scope.record


@settings(max_examples=60, deadline=None, derandomize=True)
@given(blocks, st.sampled_from(["\n", "\r\n"]))
def test_a_file_in_pieces_has_the_scopes_of_the_whole(template, newline):
    rows = template.split("\n")
    source = newline.join(row.format(n=number) for number, row in enumerate(rows))
    assert "".join(piece.text for piece in sections(source).pieces) == source.replace("\r", "")
    for line in range(len(rows)):
        assert visible(scope_at(source, line)) == visible(Scopes(source).at(line)), line


def test_an_edit_leaves_the_other_pieces_as_they_were_read():
    functions = "".join(f"void f{n}() {{\n    int a;\n}}\n" for n in range(50))
    source = f"namespace app {{\n{functions}}}\n"
    before = sections(source).pieces
    after = sections(source.replace("f20() {", "f20() {\n    if (true) {")).pieces
    assert len(after) == len(before) > 50
    assert sum(old is not new for old, new in zip(before, after, strict=True)) == 1


@pytest.mark.parametrize("around", ["{}", "namespace app {{\n{}}}\n"])
def test_what_an_earlier_piece_declares_is_in_the_same_scope(around):
    source = around.format("int limit;\nvoid put(int a) {\n}\nvoid put(int a, int b);\n// here\n")
    scope = scope_at(source, source.split("\n").index("// here"))
    assert [fault.kind for fault in faults("int limit;", scope)] == ["redeclared"]
    assert not faults("put(1); put(1, 2);", scope.child())


def test_comments_of_several_lines_are_found_in_every_piece():
    assert Document("void f() {\n}\n/*\n}\n*/\nvoid g() {\n}\n/* a\nb */").opaque == {2, 3, 4, 7, 8}


texts = st.lists(st.sampled_from(["a", "é", "\n", "\r", "\r\n", "b" * 1500, "\n" * 40])).map("".join)
positions = st.builds(Position, st.integers(0, 3) | st.integers(0, 90), st.sampled_from([0, 0, 1, 5000]))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(texts, st.lists(positions, min_size=4, max_size=4), st.sampled_from(["", "x", "x\ny"]))
def test_edits_land_where_their_positions_say(text, places, new):
    rows = re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)

    def offset(at):
        own = len(rows[at.line].rstrip("\r\n")) if at.line < len(rows) else 0
        return len("".join(rows[: at.line])) + min(at.column, own)

    a, b, c, d = sorted(places)
    edits = [Edit(a, b, new), Edit(c, d, "z")]
    expected = text[: offset(a)] + new + text[offset(b) : offset(c)] + "z" + text[offset(d) :]
    assert apply(text, edits) == expected
    lines = split_lines(text)
    if new and all(at.line < len(lines) and at.column <= len(lines[at.line]) for at in places):
        assert apply_to_lines(lines, edits) == split_lines(expected)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.read.text import clean
from c3po.read.tokens import tokenise


def scope_of(code):
    scope = Scope()
    declare(code, scope)
    return scope


SCOPE = scope_of(
    "struct Node { int value; Node* next; }; Node* head; int i, j, n, errorCount; const int MAX = 9;"
    "int breadth(int, int); void dfs(int); vector<vector<double>> grid;"
    "map<string, vector<int>> groups; string s;"
)


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        ("print grid[i][j+1]", ["print", "grid[i][j + 1]"]),
        ("grid[i, j] ← 0", ["grid[i][j]", "←", "0"]),
        ("s[1:] + s[-1]", ["s", "[", "1", ":", "]", "+", "s", "[", "-", "1", "]"]),
        ("head.next.value", ["head->next->value"]),
        ("s.length", ["s", ".", "length"]),
        ("(i + n*2) / 2", ["(", "i + n * 2", ")", "/", "2"]),
        ("n = (i + n*2) / 2", ["n", "=", "(i + n * 2) / 2"]),
        ("n = i + j + n mod 2", ["n", "=", "i + j + n", "mod", "2"]),
        ("n = i + j + n squared", ["n", "=", "i", "+", "j", "+", "n", "squared"]),
        ("print breadth(i+1, grid[i,j])", ["print", "breadth(i + 1, grid[i][j])"]),
        ("breadth(i, size of s)", ["breadth", "(", "i", ",", "size", "of", "s", ")"]),
        ("n = abs(i-j) + max(i, 2)", ["n", "=", "abs(i - j) + max(i, 2)"]),
        ("s[s.length() - 1]", ["s[s.size() - 1]"]),
        ("depth first search of i", ["dfs", "of", "i"]),
        ("the jth letter", ["the", "j", "th", "letter"]),
        ("1 to 5exclusive", ["1", "to", "5", "exclusive"]),
        ("print +--o--+ -i*(j+n)", ["print", "+--o--+", "-", "i", "*", "(", "j + n", ")"]),
        ("raise the error count", ["raise", "the", "errorCount"]),
        ("ErrorCount max MAX", ["errorCount", "max", "MAX"]),
        ("MERGE-SORT(s) n-abs(i)", ["MERGE_SORT", "(", "s", ")", "n", "-", "abs", "(", "i", ")"]),
        ("for char in s", ["for_", "char_", "in", "s"]),
        ("n isn't 'a' or 'it\"s'", ["n", "isn't", "'a'", "or_", '"it\\"s"']),
        ('f"{n} of {i}"', ["f", "(", "n", "+", '" of "', "+", "i", ")"]),
        ('"{unknown}"', ['"{unknown}"']),
        ("2n", ["2", "*", "n"]),
        ("1..n 007 1_000 2.5e3", ["1", "..", "n", "7", "1000", "2.5e3"]),
    ],
)
def test_texts(line, texts):
    assert [token.text for token in tokenise(line, SCOPE)] == texts


def test_tokens_carry_their_types():
    kinds = [token.kinds for token in tokenise("groups grid[i] value stranger", SCOPE)]
    assert kinds == [("map", "string", "vector"), ("vector", "double", ""), ("int", "", ""), ("", "", "")]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"[]().,+-*/\\ ←é😀", "i", "grid", "head", "next", "1 ", "->", "x"]), max_size=30
    )
)
def test_no_text_is_lost(pieces):
    line = clean(" ".join(pieces[:3]) + "".join(pieces[3:]))
    assert "".join(token.raw for token in tokenise(line, SCOPE)).replace(" ", "") == line.replace(" ", "")

import pytest

from c3po.choose.symbols import as_spelt
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.read.tokens import tokenise


def mended(line, code):
    scope = Scope()
    declare("int x, k, a, b, v[9];", scope)
    return as_spelt(code, tokenise(line, scope))


@pytest.mark.parametrize(
    ("line", "code", "right"),
    [
        ("set x to x / k + 1", "x /= k + 1;", "x = x / k + 1;"),
        ("if a, v[a] = v[a] * k % 7", "if (a) v[a] *= k % 7;", "if (a) v[a] = v[a] * k % 7;"),
        ("x becomes x - a + b", "x -= a + b;", "x = x - a + b;"),
        ("show (long long)(a + b)", "cout << (long long)a + b;", "cout << (long long)(a + b);"),
        (
            'print(f"{x:.4f}")',
            "cout << fixed << setprecision(2) << x;",
            "cout << fixed << setprecision(4) << x;",
        ),
        ("double (a - b) into x", "x = 2 * a - b;", "x = 2 * (a - b);"),
    ],
)
def test_code_that_departs_from_its_line_s_symbols_is_mended(line, code, right):
    assert mended(line, code) == right


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("set x to x / (k + 1)", "x /= k + 1;"),
        ("divide x by k + 1", "x /= k + 1;"),
        ("x = x + a - b", "x += a - b;"),
        ("x = x - a * b", "x -= a * b;"),
        ("x = x - ((a + b) + k)", "x -= (a + b) + k;"),
        ("print (a + b) and (a * k)", 'cout << a + b << " " << a * k;'),
        ("x = max(a + 1, b)", "x = max(a + 1, b);"),
        ("if (a + b) > k", "if (a + b > k)"),
    ],
)
def test_code_that_means_the_same_is_left(line, code):
    assert mended(line, code) == code

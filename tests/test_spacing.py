import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c3po.cpp.syntax import lex
from c3po.render.spacing import join_tokens

TIDY = r"""
vector<pair<int, int>> v;
map<string, vector<Node*>> m = {};
priority_queue<int, vector<int>, greater<int>> pq;
for (const auto& x : xs) cout << -x << " " << *p << endl;
for (auto& [key, value] : m)
auto [d, u] = pq.top();
for (;;)
for (int i = n - 1; i >= 0; i--)
if (a < b && c > d) ++count;
if (x) *p = a * b & c;
Node* p = new Node{1, nullptr};
void link(Node* a, Node*& b, const Point& c, int** grid)
x = (double)a / (long long)-b + static_cast<int>(c) * sizeof(int) * 2;
sort(v.begin(), v.end(), [&](const P& a, const P& b) { return a.x < b.x; });
auto f = [=](int a) -> int { return p->next->value; };
case -1: case 'a':
case 0 ... 4:
x = a ? -b : !c[i]++;
int a[2][2] = {{1, 2}, {a * b, 4}};
v.push_back({i, j});
return {a, b};
return (a + b) % m;
delete[] p;
bool operator<(const P& other) const
x = - -y + numeric_limits<int>::max();
if (a) { b++; } else { c--; }
cin >> a >> b;
x = f(a * b, c & 1) + N * m;
""".strip().splitlines()


@pytest.mark.parametrize("code", TIDY)
def test_tidy_code_keeps_its_spacing(code):
    assert join_tokens(lex(code)) == code


def test_separate_template_closers_join():
    assert join_tokens(["set", "<", "set", "<", "int", ">", ">", "s", ";"]) == "set<set<int>> s;"


@settings(derandomize=True, max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [
                "a",
                "L",
                "int",
                "1",
                ".5",
                "'c'",
                '"s"',
                "+",
                "-",
                "++",
                "--",
                "*",
                "&",
                "&&",
                "/",
                ".",
                "->",
                ":",
                "::",
                "=",
                "!",
                "<",
                "(",
                ")",
                "[",
                "]",
                "{",
                "}",
                ",",
            ]
        )
    )
)
def test_tokens_never_fuse(tokens):
    assert lex(join_tokens(tokens)) == tokens

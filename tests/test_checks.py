import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from c3po.choose.checks import Fault, faults, is_cpp
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.program import Line

GLOBALS = """
struct P { int x; P* next; int twice() { return 2 * x; } };
int add(int a, int b = 1);
const int N = 5;
"""
LOCALS = """
int n, a[5]; long long big; double d; char c; string s; P p, *ptr; auto hole = elsewhere();
vector<int> v; queue<int> q; set<int> seen; map<string, int> ages; unique_ptr<P> owned;
"""


@pytest.fixture
def scope():
    outer = Scope()
    declare(GLOBALS.replace("\n", " "), outer)
    inner = declare("void run(int given)", outer)
    declare(LOCALS.replace("\n", " "), inner)
    return inner


def each(table):
    return [
        (code.strip(), kind) for kind, codes in table.items() for code in codes.split("\n") if code.strip()
    ]


FAULTY = {
    "syntax": """n = ;
        if (n > )
        n = 1
        run(n)
        int new = 1;""",
    "undeclared": """n = m + 1;
        m = m + 1;
        m++;
        n = count + 1;
        cout << left + 1;
        vector<int> w(m);
        Foo f;
        launch(n);
        n = TRUE;""",
    "unset": """m = 1;
        count = 0;
        cin >> n >> m;
        xs[n] = 1;
        xs.push_back(n);
        getline(cin, line);
        tie(m, n) = make_pair(1, 2);
        for (i = 0; i < n; i++)""",
    "redeclared": """int n;
        int given;
        int m, m;
        auto [n, m] = make_pair(1, 2);""",
    "member": """q.push_back(1);
        n = seen.top();
        n = a.size();
        n = n.size();
        n = v.size;
        ptr.x = 1;
        p->x = 1;
        owned.x = 1;
        p.y = 1;
        ptr->next->y = 1;""",
    "type": """if (s == 'a')
        if (c == "a")
        if (s[0] == "a")
        c = s;
        s = 5;
        string t = 'a';
        s = s + n;
        n[0] = 1;
        cout << v;
        cin >> a;
        cin << n;
        cout << n == 1;
        cout << n ? 1 : 2;
        n = d % 2;
        n(1);
        add(1, 2, 3);
        add(s);
        N = 1;
        cin >> N;
        return n;
        for (int e : n)
        for (int e : q)
        if (0 < n < 5)
        if (n = 1)
        n == 1;
        n = max(1, 2, 3);
        sort(v);
        sort(a, n);
        n = q.pop();
        v.insert(1);
        v.push_back(s);
        ages[1] = 2;
        c = 'ab';
        set m = 5;
        n = 3fff;
        long long long m;
        map<int> m;
        const int m;
        int b[2] = 1;
        int b[2] = {1, 2, 3};
        char t[2] = "ab";
        int b[b];
        int* m = n;
        n = a;
        n = lower_bound(a, a + 5, 1);
        n = strlen(s);
        n = stoi(d);
        n = (int)s;
        n = char(1, 2);
        n = 2();
        n = max(a, n);
        n = n ? "-1" : 1;
        getline(cin, n);
        memset(n, 0, sizeof(n));
        sort(a, a + a + n);
        sort(a, a + 1, a + n);
        n = count(v.begin(), v.end(), s);
        s.insert(c);
        d >>= 1;
        n << endl;
        cin >> n--;
        sqrt(d) -= 1;""",
    "mismatch": """big = max(big, 0);
        big = __gcd(big, n);""",
}
SOUND = """for (int n = 0; n < 3; n++) cin >> a[n];
    if (n) { int m; } else { int m; }
    int m = 1, k = m;
    vector<int> w(n), z(a[0], 1);
    s = c; s += c + 1; s = s + c + "x";
    big = max(big, 0LL) + max<long long>(n, big) + min({n, 1, 2});
    cout << left << setw(3) << s << endl;
    transform(s.begin(), s.end(), s.begin(), toupper);
    sort(v.begin(), v.end(), [&](int l, int r) { return a[l] < a[r]; });
    for (auto& [name, age] : ages) age += name.size();
    owned->x = ptr->next->twice() + add(1);
    hole.anything(hole[1] % 2, hole(s));
    if (s.find(c) != string::npos && ages.find(s)->second)
    while ((c = getchar()) != EOF)
    struct Q { int k; Q(int k) : k(k) {} };
    catch (const exception& e)
    case 0 ... 4:
    template <class T> T same(T t) { return t; }
    enum class Mode { Fast, Slow };
    auto f = [k = n](int l) { return k + l; };
    vector<auto> xs(n + 1);
    n = lower_bound(a, a + 5, 1) - a + (v.end() - v.begin()) + 1e9 + 0x1F + 1'000ULL;
    long unsigned int b[3] = {1, 2}; char t[3] = "a\\n"; const char* u = t + 1;
    while (!n--) s = n ? "a" : s;
    bool found = ptr; found = (bool)(cin >> n);
    return;"""


@pytest.mark.parametrize(("code", "kind"), each(FAULTY))
def test_faults(code, kind, scope):
    assert [fault.kind for fault in faults(code, scope)] == [kind]


@pytest.mark.parametrize("code", SOUND.split("\n"))
def test_sound_code_has_no_fault(code, scope):
    assert faults(code.strip(), scope) == []


def test_a_fault_names_its_cause_and_the_scope_is_kept(scope):
    names = scope.names()
    assert faults("int k; q.push_back(m);", scope) == [
        Fault("member", "a queue has no member 'push_back'", "push_back"),
        Fault("undeclared", "'m' is not declared", "m"),
    ]
    assert scope.names() == names


def test_a_result_is_required():
    (fault,) = faults("return;", declare("int f()", Scope()))
    assert fault.text == "this function must return an int"


FINISHED = {
    True: """#include <vector>
        #define M 3
        using namespace std;
        template <typename T>
        public:
        x = 0;
        int m = add(n);
        s.append("x");
        std::anything(x);
        int main()
        int f(int x)
        while (cin >> x)
        for (int i = 0; i < m; i++)
        else
        struct Q""",
    False: """read n;
        print(x);
        x := 1;
        integer m;
        set m = 5;
        v.pb(x);
        v.append(x);
        xs.append(x);
        sort(v);
        x = True;
        x = 0
        output: x;
        if (n = m)
        while (n < m < k)
        while (n > 0) do
        def f(x)
        F(A, n)
        int f(x)
        function f()
        # include the last one""",
}


@pytest.mark.parametrize(("text", "expected"), each(FINISHED))
def test_is_cpp(text, expected, scope):
    assert is_cpp(Line(0, text), scope) is expected


def test_the_end_of_a_do_loop_needs_its_semicolon(scope):
    assert is_cpp(Line(0, "while (n > 0);", "until"), scope)
    assert not is_cpp(Line(0, "while (n > 0)", "until"), scope)


WORDS = "int auto struct template if else for case return n v s P max cin { } ( ) [ ] < > >> ; , = . : 1 'é'"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=10).map(" ".join))
def test_any_line_can_be_checked_and_declared(code):
    scope = Scope()
    declare("int n; vector<int> v;", scope)
    if any(fault.kind == "syntax" for fault in faults(code, scope)):
        assert not is_cpp(Line(0, code), scope)
    assert declare(code, scope).lookup("n") is not None

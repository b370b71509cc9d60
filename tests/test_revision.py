"""Later lines revise earlier ones, and every guess is said on its line."""

import shutil
import subprocess
from dataclasses import replace

import pytest

from c3po.choose.completion import complete_program, complete_snippet
from c3po.choose.inference import infer
from c3po.cpp.scope import Scope
from c3po.program import walk
from test_completion import as_text, codes, complete, scopes_after, tree

# For each case: its lines, then "+ " before code that must result, and "? " before a line that is in doubt.
# A line's wording follows its code after "  @ ".
_TEXT = """
== a near name
int tmp = 1, best = 0;
? best = max(best, temp);
+ best = max(best, tmp);
== a short name that nothing else uses
int val1, n = 2;
? val = n;
cout << val1;
+ val1 = n;
== an array that goes unused
int at[5][5];
? cin >> grid[1][2];
+ cin >> at[1][2];
== a misnamed parameter, though main has the name
int twice(int argument)
    ? return 2 * n;
int main()
    int n = 3;
    cout << twice(n);
+ return 2 * argument;
== parameters that only the calls and the body show
? int ways()
    if (slot == 0) return left;
    return ways(slot - 1, left + 1);
cout << ways(2, 0);
+ int ways(long long slot, long long left)
== a parameter without a name
? int twice(int)
    return 2 * x;
cout << twice(2);
+ int twice(int x)
== a misspelt call
int bsf(int x)
    return x;
? cout << bfs(1);
+ cout << bsf(1)
== letters and digits without their quotes
string s = "b7";
? int k = s[0] - a, d = s[1] - 0;
? if (s[1] == 7) k = s[0] - 1;
+ int k = s[0] - 'a', d = s[1] - '0';
+ if (s[1] == '7') k = s[0] - 1;
== a number that is indexed
? int n = 1, s;
cin >> s[n];
+ int n = 1; vector<int> s(1000005);
== a vector that is a table of lists
? vector<int> next(250);
next[1].push_back(2);
cout << next[1][0];
+ vector<vector<int>> next
== an array that lacks a dimension
? int table[10];
table[1][2] = 3;
+ map<long long, int> table[10];
== an array of pairs
? int b[10];
cin >> b[0].first;
+ pair<int, int> b[10];
== an array that is a number
? int a[10];
cin >> a;
+ int a;
== the size of a global array
int n = 5;  @ n = 5
char s[n];
int main()
    cin >> s;
+ const long long n = 5;
== types that the line does not give
long long big = 1;
int rate = 9.8;  @ rate = 9.8
int rest = big - 1;  @ set rest to big - 1
int kept = big - 1;  @ integer kept = big - 1
for (int i = 0; i * i < big; i++) rest++;  @ for i = 0 while i * i < big, increment rest
+ double rate = 9.8;
+ long long rest = big - 1;
+ int kept = big - 1;
+ for (long long i = 0;
== a result that the body contradicts
? int name()
    return string("x");
cout << name();
+ string name()
== a recursive call whose result is dropped
int down(int n)
    if (n == 0) return 7;
    ? down(n - 1);
cout << down(2);
+ return down(n - 1);
== a way out without a result
int sign(int n)
    if (n > 0)
        return 1;
cout << sign(2);
+ return {};
== a prototype and a call that were read as definitions
? void solve() {}
int main()
    ? void solve() {}
void solve()
    cout << 1;
+ void solve();
+ solve();
== a while before an else
int k = 1;
? while (k > 0)  @ k greater than 0
    k = 0;
else
    k = 1;
+ if (k > 0)
== the filled part of an array
int n = 3, a[100];
for (int i = 1; i <= n; i++) cin >> a[i];
? sort(begin(a), end(a));
+ sort(a + 1, a + n + 1);
== pieces of one line of output
string s = "ab";
for (int i = 0; i < 2; i++)
    ? cout << s[i] << endl;  @ print s[i]
cout << endl;
cout << 0;  @ print 0
+ cout << s[i];
+ cout << 0 << endl;
== a count before values with gaps between them
int n = 2;
cout << n << endl;  @ print n
for (int i = 0; i < n; i++)
    if (i) cout << " ";
    ? cout << i << endl;  @ print i
cout << endl;
+ cout << n << endl;
+ cout << i;
== nested loops with one counter
for (int i = 0; i < 2; i++)
    ? for (i = 0; i < 3; i++) putchar('x');
+ for (long long i = 0; i < 3; i++)
== locals that may be read unset, and one too large for the stack
int main()
    int n, found, seen[9];
    int big[2000][2000];
    cin >> n;
    if (n) found = 1;
    seen[n] += big[n][n] + found;
+ int n, found = 0, seen[9] = {};
+ static int big[2000][2000];
== a line into an array
char s[9];
getline(cin, s);
+ cin.getline(s, sizeof(s));
"""
CASES = dict(case.rstrip().split("\n", 1) for case in _TEXT.split("\n== ")[1:])


def statements_of(name):
    rows = [row.replace("? ", "", 1) for row in CASES[name].splitlines() if not row.startswith("+ ")]
    statements = tree("\n".join(row.partition("  @ ")[0] for row in rows))
    for statement, row in zip(walk(statements), rows, strict=True):
        statement.line.text = row.split("  @ ")[-1].strip()
    return statements


def revised(statements):
    return complete_program(statements, infer(statements, Scope(), "spoc"))


@pytest.mark.parametrize("name", CASES)
def test_revision_and_its_doubt(name):
    rows = CASES[name].splitlines()
    statements, messages = revised(statements_of(name))
    text = "\n".join(codes(statements))
    assert [row for row in rows if row.startswith("+ ") and row[2:] not in text] == [], text
    doubted = {number for number, row in enumerate(rows) if row.lstrip().startswith("? ")}
    assert {message.line for message in messages if message.severity != "note"} == doubted
    assert {each.line.number for each in walk(statements) if each.status == "doubtful"} == doubted


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_revised_programs_compile():
    source = "".join(f"#include <{header}>\n" for header in ("algorithm", "iostream", "map", "vector"))
    source += "using namespace std;\n"
    for index, name in enumerate(CASES):
        source += f"namespace case{index} {{\n{as_text(revised(statements_of(name))[0])}\n}}\n"
    command = ["g++", "-std=c++17", "-fsyntax-only", "-w", "-x", "c++", "-"]
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_the_next_walk_sees_the_revision():
    statements = tree("int tmp = 1, s;\ncin >> s[temp];")
    seen = scopes_after(statements, infer(statements, Scope(), "spoc"))["int tmp = 1, s;"]
    assert (seen["s"], seen["temp"]) == ("vector<int>", "int")


def test_everyday_pseudocode_may_have_names_that_look_alike():
    statements, messages = complete("tmp = 1;\ntemp = 2;\ncout << temp;")
    assert ("long long temp = 2;" in codes(statements), messages) == (True, [])


def test_the_writers_own_code_and_snippets_are_not_revised():
    source = "!int total = 1, s;\n!cin >> s[totl];"
    assert codes(complete(source)[0])[1:] == codes(tree(source))
    statements = tree("int total = 1;\ncout << totl;")
    result, _ = complete_snippet(statements, Scope(), infer(statements, Scope(), "plain", snippet=True))
    assert codes(result) == codes(statements)


def test_a_line_that_a_search_chose_keeps_its_line_end():
    statements = statements_of("pieces of one line of output")
    [line] = statements[1].body
    statements[1].body = [replace(line, is_pinned=True)]
    assert "cout << s[i] << endl;" in codes(revised(statements)[0])


@pytest.mark.parametrize(("word", "type_"), [("integer", "long long"), ("int", "int")])
def test_a_writer_who_names_no_width_gets_wide_integers(word, type_):
    statements = tree("int main()\n    int n;\n    cin >> n;\n    cout << max(n, 1) + int(2.5);")
    for each, wording in zip(statements[0].body, [f"let n be an {word}", "read n", "print it"], strict=True):
        each.line.text = wording
    result = codes(revised(statements)[0])
    assert result[:2] == ["int main()", f"{type_} n;"]
    assert "int(2.5)" in result[3]
    assert ("max<long long>" in result[3]) == (word == "integer")

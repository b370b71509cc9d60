"""The searches, with the real compiler, over candidates that are written out here."""

import sys
import time
from pathlib import Path

import pytest

from c3po.choose.meaning import meaning
from c3po.choose.search import search
from c3po.choose.variations import variations
from c3po.cpp.syntax import lex, parse_line
from c3po.program import Candidate, Line, Statement, Translation


def drafter(*rows):
    """Each row holds a line's candidates, best first; each scores one less than the one before."""
    table = {
        Line(number, f"line {number}"): tuple(
            code if isinstance(code, Candidate) else Candidate(code, -rank) for rank, code in enumerate(row)
        )
        for number, row in enumerate(rows)
    }

    def draft(pins):
        statements = [
            Statement(pins.get(line, found[0].code), "sure", line, candidates=found)
            for line, found in table.items()
        ]
        code = ["#include <stdio.h>", "int main() {", *(statement.code for statement in statements), "}"]
        return Translation("\n".join(code), statements, [None, None, *range(len(rows)), None], [])

    return draft


def searched(draft, budget=10, tests=None):
    runs = []
    result = search(draft, budget, tests, lambda done, _: runs.append(done))
    return result, [statement.code for statement in result.statements], max(runs, default=0)


def marks(result):
    return [(message.line, message.severity) for message in result.messages]


def test_a_good_draft_takes_one_run_and_is_not_run(tmp_path):
    result, _, runs = searched(drafter([f'fopen("{tmp_path / "ran"}", "w");', "return 0;"]))
    assert (result.messages, runs, list(tmp_path.iterdir())) == ([], 1, [])


def test_several_bad_lines_are_repaired_together():
    draft = drafter(
        ["int a = x;", "int a = 1;"],
        ["int b = y;", "int b = z;", "int b = 2;"],
        ["puts(1, 2);", 'puts("c");'],
        ["return 0;", "return 1;"],
    )
    result, code, runs = searched(draft)
    assert code == ["int a = 1;", "int b = 2;", 'puts("c");', "return 0;"]
    assert runs == 3
    assert marks(result) == [(0, "note"), (1, "note"), (2, "note")]
    assert result.messages[0].text == "chose `int a = 1;` over `int a = x;` to remove a compiler error"


def test_a_declaration_is_blamed_for_the_errors_at_its_uses():
    uses = [[f"a[{index}] = 1;", Candidate(f"a = {index};", -5)] for index in range(3)]
    result, code, runs = searched(drafter(["int a;", "int a[3];"], *uses))
    assert code == ["int a[3];", "a[0] = 1;", "a[1] = 1;", "a[2] = 1;"]
    assert (marks(result), runs) == ([(0, "note")], 2)


@pytest.mark.parametrize("tests", [None, [("", "never")]])
def test_compiling_is_no_reason_to_drop_part_of_a_line(tests):
    draft = drafter(
        ["int a = w;", "int a = 0;"], ["int b = 1 + x;", Candidate("int b = 1;", -1, dropped=("x",))]
    )
    result, code, _ = searched(draft, tests=tests)
    assert code[1] == "int b = 1 + x;"
    assert (1, "error") in marks(result)


def test_what_was_repaired_is_kept_when_the_rest_cannot_be():
    result, code, _ = searched(drafter(["int a = w;", "int a = 0;"], ["x++;", "y++;"]))
    assert code == ["int a = 0;", "x++;"]
    assert marks(result) == [(0, "note"), (0, "note"), (1, "error")]
    assert result.messages[1].text == "none of 3 programs compiled; this is the best of them"
    assert result.messages[2].text == "does not compile: 'x' was not declared in this scope"


SUM = (
    ['int n, sum = 0; scanf("%d", &n);'],
    ["for (int i = 0; i < n; i++)", "for (int i = 0; n > i; ++i)", "for (int i = 0; i <= n; i++)"],
    ["sum += j;", "sum += 1;", "sum += i;"],
    ['printf("%d", sum);'],
)


def test_tests_guide_the_search_after_a_repair():
    result, code, runs = searched(drafter(*SUM), budget=20, tests=[("4", "10"), ("3", "6")])
    assert code[1:3] == ["for (int i = 0; i <= n; i++)", "sum += i;"]
    assert marks(result) == [(1, "note"), (2, "note")]
    assert result.ok and runs < 20


def test_the_budget_holds_and_the_likeliest_program_that_compiles_is_returned():
    result, code, runs = searched(drafter(*SUM), budget=3, tests=[("4", "10")])
    assert (code[1:3], runs) == (["for (int i = 0; i < n; i++)", "sum += 1;"], 3)
    assert result.messages[0].text == "wrong output on test 1 of 1 (input '4'): expected '10', got '4'"


def test_a_wide_draft_adds_readings_and_is_made_only_after_a_failure():
    def wide():
        return drafter(["int a = b + c;", "int a = 2;"])({})

    assert search(drafter(["int a = b + c;"]), wide=wide).statements[0].code == "int a = 2;"
    assert search(drafter(["int a = 1;"]), wide=pytest.fail).ok


def test_a_misspelt_name_is_mended_with_a_warning_and_another_name_is_not_guessed():
    result, code, runs = searched(drafter(["int total = 0;"], ["total++;"], ["totl += 2;"]))
    assert (code[2], marks(result), runs) == ("total += 2;", [(2, "warning")], 2)
    assert result.messages[0].text.startswith("changed `totl += 2;` to `total += 2;` to remove a compiler")
    result, code, runs = searched(drafter(["int total = 0;"], ["total++;"], ["total += fee;"]))
    assert (code[2], marks(result), runs) == ("total += fee;", [(2, "error")], 1)


def test_a_literal_is_spelt_as_the_tests_expect_and_its_fellows_get_the_same_case():
    draft = drafter(['if (getchar() == 49) puts("Yes");'], ['else puts("No");'])
    result, code, runs = searched(draft, tests=[("1", "YES")])
    assert (code, runs) == (['if (getchar() == 49) puts("YES");', 'else puts("NO");'], 2)
    assert marks(result) == [(0, "warning"), (1, "warning")]
    assert searched(drafter(['puts("N0");']), tests=[("", "NO")])[1] == ['puts("NO");']


def test_all_integers_are_widened_in_one_run():
    draft = drafter(["int a = 100000;"], ["int b = a * a;"], ['printf("%lld", b + 0LL);'])
    _, code, runs = searched(draft, tests=[("", "10000000000")])
    assert (code[:2], runs) == (["long long a = 100000;", "long long b = a * a;"], 2)


def test_changes_that_pass_more_tests_add_up_and_a_failed_search_returns_the_best():
    rows = [
        [f'if (n == {n}) puts("{wrong}");', f'if (n == {n}) puts("{right}");']
        for n, wrong, right in [(49, "a", "x"), (50, "b", "y"), (51, "c", "z")]
    ]
    draft = drafter([Candidate("auto n = getchar();", 0, phrase="take n")], *rows)
    tests = [("1", "x"), ("2", "y"), ("3", "z")]
    result, code, runs = searched(draft, tests=tests)
    assert result.ok and code[1:] == [row[1] for row in rows] and runs < 8
    result, code, _ = searched(draft, budget=2, tests=tests)
    assert code[1:] == [rows[0][1], rows[1][0], rows[2][0]]
    assert [message.text for message in result.messages] == [
        "wrong output on test 2 of 3 (input '2'): expected 'y', got 'b'",
        "none of 2 programs passed every test; this is the best of them",
        f"chose `{rows[0][1]}` over `{rows[0][0]}` to pass more tests",
    ]


def test_a_taught_phrase_is_never_varied():
    draft = drafter([Candidate('puts("No");', 0, phrase="refuse")])
    assert searched(draft, tests=[("", "NO")])[1:] == (['puts("No");'], 1)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_progress_that_raises_stops_the_running_program(tmp_path):
    mark = tmp_path / "pid"
    code = f'fscanf(fopen("/proc/self/stat", "r"), "%d", &n); fprintf(f = fopen("{mark}", "w"), "%d", n);'
    draft = drafter(["int n; FILE* f;"], [code], ["fclose(f); for (;;) {}"])
    raised = []

    def progress(runs, budget):
        if mark.exists() and mark.read_text():
            raised.append(time.monotonic())
            raise TimeoutError

    with pytest.raises(TimeoutError):
        search(draft, 10, [("", "1")], progress)
    assert time.monotonic() - raised[0] < 2
    assert not Path("/proc", mark.read_text()).exists()


@pytest.mark.parametrize(
    ("code", "variant"),
    [
        ("for (int i = 1; i <= n; i++)", "for (int i = 0; i < n; i++)"),
        ("for (int i = n; i >= 0; i--)", "for (int i = n - 1; i >= 0; i--)"),
        ("int a, b = 2, c[9];", "int a = 0, b = 2, c[9] = {};"),
        ("int a[n], b = c[1];", "int a[2 * n + 10], b = c[1];"),
        ("long long int a; vector<int> b;", "long long int a; vector<long long> b;"),
        ("cout << a << b;", 'cout << a << " " << b;'),
        ("if (a < b) cout << a[i] + 1;", "if (a < b) cout << a[i] + 1 << endl;"),
        ("if (a >= b && a <= c)", "if (a > b && a < c)"),
        ("d[n++] = x;", "d[++n] = x;"),
        ("d[--n] = x;", "d[n--] = x;"),
        ("cin >> a >> b[i] >> c;", "cin >> a >> c >> b[i];"),
        ("sort(a, a + n);", "sort(a + 1, a + n + 1);"),
        ('if (s == "a < b && int") break;', 'if (s == "a < b && int") continue;'),
    ],
)
def test_variations_parse_and_leave_literals_alone(code, variant):
    found = {each for _, places, whole in variations(code) for each in [*places, whole]}
    assert variant in found
    assert [each for each in found if not parse_line(each).ok] == []
    literals = {token for each in found for token in lex(each) if token.startswith('"')}
    assert literals <= {*lex(code), '" "'}


def test_without_a_compiler_there_is_one_note(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result, _, runs = searched(drafter(["x++;"]))
    assert (marks(result), runs) == ([(0, "note")], 0)
    assert not searched(drafter(["x++;"]), tests=[("", "")])[0].ok


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("x++;", "x = x + 1;", True),
        ("x *= a + b;", "x = x * (a + b);", True),
        ("x *= a + b;", "x = x * a + b;", False),
        ("y = x++;", "y = ++x;", False),
        ("if (a % 2 != 0 && (b > c))", "if (a % 2 && c < b)", True),
        ("while (!n)", "while (n == 0)", True),
        ("y = x != 0;", "y = x;", False),
        ("long long int a;", "long long a;", True),
        ("long a;", "long long a;", False),
        ('puts("a  b");', 'puts("a b");', False),
        ("if (a) { b(); }", "if (a) b();", True),
    ],
)
def test_meaning(one, other, same):
    assert (meaning(one) == meaning(other)) == same

"""The searches, with the real compiler, over candidates that are written out here."""

import pytest

from c3po.choose.meaning import meaning
from c3po.choose.search import search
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
    return result, [statement.code for statement in result.statements], len(runs)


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
    assert marks(result) == [(0, "note"), (1, "error")]
    assert result.messages[1].text == "does not compile: 'x' was not declared in this scope"


SUM = (
    ['int n, sum = 0; scanf("%d", &n);'],
    ["for (int i = 0; i < n; i++)", "for (int i = 0; n > i; ++i)", "for (int i = 0; i <= n; i++)"],
    ["sum += j;", "sum += 1;", "sum += i;"],
    ['printf("%d", sum);'],
)


def test_tests_guide_the_search_after_a_repair():
    result, code, runs = searched(drafter(*SUM), tests=[("4", "10"), ("1", "1")])
    assert code[1:3] == ["for (int i = 0; i <= n; i++)", "sum += i;"]
    assert marks(result) == [(1, "note"), (2, "note")]
    assert runs == 5


def test_the_budget_holds_and_the_likeliest_program_that_compiles_is_returned():
    result, code, runs = searched(drafter(*SUM), budget=3, tests=[("4", "10")])
    assert (code[1:3], runs) == (["for (int i = 0; i < n; i++)", "sum += 1;"], 3)
    assert result.messages[0].text == "wrong output on test 1 of 1 (input '4'): expected '10', got '4'"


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

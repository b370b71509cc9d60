import json

import pytest

from c3po import spoc
from c3po.evaluation import report
from c3po.evaluation.cases import score_cases
from c3po.evaluation.judge import Judge, judging
from c3po.evaluation.metrics import bleu, bleu_tokens, pass_at
from c3po.evaluation.scoring import Settings, score
from c3po.program import Candidate, Line, Statement, Translation


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


class Table:
    """Stands in for the model, so that the right figures are known."""

    readings = {
        "say yes": ['puts("yes");'],
        "say no": ['puts("No");', 'puts("no");'],
        "say what": ["puts(what);"],
    }

    def drafter(self, text, wide):
        line = Line(1, text.split("\n")[1].strip())
        found = tuple(Candidate(code, 0) for code in self.readings[line.text])

        def draft(pins):
            code = pins.get(line, found[0].code)
            statement = Statement(code, "sure", line, candidates=found)
            return Translation(
                f"#include <stdio.h>\nint main() {{\n{code}\n}}", [statement], [None, 0, 1, None], []
            )

        return draft


def test_bleu_tokens_are_the_papers():
    assert " ".join(bleu_tokens('} else if (s == "a b\\n") {')) == 'else if ( s == " a b\\n " )'


def test_bleu():
    assert bleu(["if (a > b)"], ["if (a > b) {"]) == pytest.approx(1)
    assert bleu(["a = b + c ;"], ["a = b + d ;"]) == pytest.approx((5 / 6 * 3 / 5 * 2 / 4 * 1 / 3) ** 0.25)


def test_pass_at_k():
    assert [pass_at(k, 4, 1) for k in (1, 2, 4)] == [0.25, 0.5, 1]
    assert pass_at(3, 4, 0) == 0


def test_the_judge_falls_back_to_the_older_standard_and_remembers(monkeypatch):
    code = '#include <stdio.h>\nvoid f() throw(int) { puts("1"); }\nint main() { f(); }\n'
    with judging() as judge:
        assert judge.submit(code, [("", "1")]).result().passed
        assert judge.submit(code, [("", "2")]).result().kind == "wrong output"
    monkeypatch.delattr(Judge, "_judge")
    with judging() as judge:
        assert judge.submit(code, [("", "1")]).result().passed


def test_a_whole_evaluation(tmp_path):
    programs = []
    for word in ("yes", "no", "what", "nothing"):
        rows = [("", "int main() {", 0), (f"say {word}", f'puts("{word}");', 1), ("", "}", 0)]
        programs.append([spoc.Row(text, code, "01", word, "7", 0, indent) for text, code, indent in rows])
        folder = tmp_path / "testcases" / word
        folder.mkdir(parents=True)
        for kind in ("public", "hidden"):
            (folder / f"{word}_testcases_{kind}.txt").write_text(f"###ENDINPUT###\n{word}\n###ENDOUTPUT###\n")
    settings = Settings(budget=2, use_tests=True, samples=10)
    results = score(Table(), tmp_path, programs, settings, lambda *_: None)

    text = " ".join(report.summary("eval", 9, results, settings).split())
    assert "eval: 4 of 9 programs, seed 0" in text
    assert "was trained on" in text
    assert "exact, as written 25.0% (1 of 4)" in text
    assert (
        "0 50.0% (2 of 4) 25.0% (1 of 4) 1 50.0% (2 of 4) 25.0% (1 of 4) 2 50.0% (2 of 4) 50.0% (2 of 4)"
        in text
    )
    assert "pass@10 50.0%" in text
    assert "1 compile error: _ was not declared in this scope 1 no output: KeyError" in text
    assert '   2  say what\n    gold: puts("what");\n    ours: puts(what);' in report.failures(results)
    report.plot("eval", results, tmp_path / "plot.svg")
    assert "compiler runs" in (tmp_path / "plot.svg").read_text()


def test_everyday_cases_with_the_shipped_model(tmp_path, capsys):
    echo = "create integer n\nread n\nprint n\n"
    source = "#include <iostream>\nint main() {\n    int n = 0;\n    // read n\n    std::cout << n;\n}\n"
    right, wrong = ([{"input": "4", "output": output}] for output in "45")
    files = {
        "programs": [
            {"name": "echo", "style": "a", "pseudocode": echo, "tests": right},
            {"name": "mistaken", "style": "b", "pseudocode": echo, "tests": wrong},
        ],
        "comments": [{"name": "read", "source": source, "line": 3, "tests": right}],
        "prose": [{"comment": "// This was slow on the old machines, for reasons that nobody remembers."}],
    }
    for name, rows in files.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    score_cases(tmp_path, failures=True)
    text = " ".join(capsys.readouterr().out.split())
    assert "== mistaken: wrong output on test 1 of 1" in text
    assert "a 100.0% (1 of 1) b 0.0% (0 of 1) all 50.0% (1 of 2)" in text
    assert "Comments pass 100.0% (1 of 1)" in text
    assert "Prose gets ghost text 0.0% (0 of 1)" in text

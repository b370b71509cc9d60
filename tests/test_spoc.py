import pytest

from c3po import spoc
from c3po.errors import C3POError

HEADER = "text\tcode\tworkerid\tprobid\tsubid\tline\tindent\n"


def program(problem, name, worker="01", submission="7"):
    rows = [
        ("", "int main() {", 0),
        (f"if {name} is odd", f"if ({name} % 2) {{", 1),
        ('print "odd', 'cout << "odd";', 2),
        ("", "}", 1),
        ("", "return 0;", 1),
        ("", "}", 0),
    ]
    return "".join(
        f"{text}\t{code}\t{worker}\t{problem}\t{submission}\t{line}\t{indent}\n"
        for line, (text, code, indent) in enumerate(rows)
    )


@pytest.fixture
def data(tmp_path):
    evaluation = program("12A", "dev") + program("13A", "a")
    other = program("18B", "b") + program("12A", "leak")
    files = {
        "train/split/spoc-train-eval.tsv": HEADER + evaluation,
        "train/split/spoc-train-train.tsv": HEADER + other,
        "train/spoc-train.tsv": HEADER + other + evaluation,
        "train/extra-programs.tsv": HEADER + program("13A", "a", "-1", "x") + program("5A", "c", "-1", "y"),
        "train/extra-lines.tsv": "text\tcode\nif a is odd\tif (a%2)\n"
        "if dev is odd\tif (dev % 2) {\nstop\tbreak;\n",
        "test/spoc-testp.tsv": "not to be read",
        "testcases/13A/13A_testcases_public.txt": "1\n###ENDINPUT###\nodd\n###ENDOUTPUT###\n"
        "###ENDINPUT###\n###ENDOUTPUT###\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_training_counts_each_program_once_and_leaves_out_dev_problems(data):
    found = [(rows[0].problem, rows[0].worker) for rows in spoc.programs(data, "train")]
    assert found == [("13A", "01"), ("18B", "01"), ("5A", "-1")]
    assert [rows[1].text for rows in spoc.programs(data, "dev")] == ["if dev is odd"]


def test_loose_lines_leave_out_what_any_program_holds(data):
    assert spoc.loose_lines(data) == [("stop", "break;")]


def test_as_typed_has_no_braces(data):
    typed = spoc.as_typed(spoc.programs(data, "eval")[1])
    assert typed == 'int main()\n    if a is odd\n        print "odd\n    return 0;\n'


def test_problem_tests(data):
    assert spoc.problem_tests(data, "13A", "public") == [("1\n", "odd\n"), ("", "")]


def test_bad_folders(data):
    with pytest.raises(C3POError, match="spoc-train-eval.tsv: No such file"):
        spoc.programs(data / "missing", "train")
    with pytest.raises(C3POError, match="spoc-testp.tsv:1: expected the columns"):
        spoc.programs(data, "testp")
    (data / "train/more.tsv").write_text(HEADER + "one\ttwo\n")
    with pytest.raises(C3POError, match="more.tsv:2: expected 7 fields, found 2"):
        spoc.programs(data, "train")

import random
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file

from c3po.classify.classifier import Classifier
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.errors import C3POError
from c3po.model import SHIPPED
from c3po.training.classifier import fit_classifier
from c3po.training.synthetic.negatives import Negatives
from c3po.training.synthetic.written import written_pairs

CLASSIFIER = Classifier.load(SHIPPED)
SCOPE = Scope()
declare("vector<int> items; int total, count, limit; string name; map<string, int> ages;", SCOPE)


def share_of_pseudocode(samples, threshold):
    return np.mean([CLASSIFIER.judge(each.text, each.scope).pseudocode >= threshold for each in samples])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("add count to items", "pseudocode"),
        ("Sort the items in descending order.", "pseudocode"),
        ("if total is over the limit, return false", "pseudocode"),
        ("for i ← 1 to count", "pseudocode"),
        ("remove name from ages", "pseudocode"),
        ("if this ever fails, the disk is probably full", "prose"),
        ("for speed, items is never shrunk", "prose"),
        ("TODO: sort items", "prose"),
        ("@param limit the largest total allowed", "prose"),
        ("handle the shutdown sequence", "prose"),
        ("total += items[count];", "cpp"),
        ("for (int i = 0; i < cou", "cpp"),
        ('std::cout << "add count to the', "cpp"),
        ("template <typename Key", "cpp"),
    ],
)
def test_judges_a_line(text, kind):
    assert getattr(CLASSIFIER.judge(text, SCOPE), kind) > 0.6


def test_lines_that_were_never_trained_on():
    pairs = written_pairs(development=True)
    negatives = Negatives(pairs, random.Random(0), development=True)
    assert share_of_pseudocode(pairs, 0.6) > 0.85
    assert share_of_pseudocode([negatives.prose() for _ in range(500)], 0.6) < 0.07
    assert share_of_pseudocode([negatives.begun(negatives.cpp()) for _ in range(500)], 0.9) <= 0.01


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text() | st.text("ab1 \"'\\([{}]);#<"))
def test_any_text_gets_probabilities(text):
    assert sum(CLASSIFIER.judge(text, SCOPE)) == pytest.approx(1)
    assert CLASSIFIER.convention([text] * 3) != "spoc"


def test_deep_nesting_is_no_trouble():
    assert sum(CLASSIFIER.judge("a[" * 1000, SCOPE)) == pytest.approx(1)
    assert sum(CLASSIFIER.judge("(" * 2000, SCOPE)) == pytest.approx(1)


HOUSE_STYLE = (
    "create integers n, s with s = 0 | read n | for i = 0 to n exclusive | increment s by i | print s"
)


@pytest.mark.parametrize(
    ("program", "convention"),
    [
        (f"int main() | {HOUSE_STYLE} | return 0;", "spoc"),
        (HOUSE_STYLE, "plain"),
        (
            "int main() | ask the user for n | for i from 1 to n | add i to the total | show the total",
            "plain",
        ),
        ("DECLARE Age : INTEGER | INPUT Age | Age ← Age + 1 | OUTPUT Age", "cambridge"),
        ("INPUT Size | Half ← Size DIV 2 | IF Half > 3 THEN | OUTPUT Half", "cambridge"),
        ("x ← INPUT() | REPEAT 3 TIMES | x ← x * 2 | DISPLAY(x)", "ap"),
        ("k = int(input()) | for j in range(1, k): | print(j / 2)", "python"),
        ("READ k | s ← 0 | FOR j ← 1 TO k DO | s ← s + j / 2 | PRINT s", "plain"),
        ("SUM(A, n) | s ← 0 | for j ← 1 to n | s ← s + A[j] | return s", "plain"),
        ("read s | if len(s) > 3: print yes | elif s is empty: print no | sort s", "plain"),
        ("DECLARE Age : INTEGER | OUTPUT Age", "plain"),
    ],
)
def test_convention(program, convention):
    assert CLASSIFIER.convention(program.split(" | ")) == convention


@pytest.fixture
def folder(tmp_path):
    for path in SHIPPED.glob("classifier.*"):
        shutil.copy(path, tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("classifier.safetensors", b"junk", "is damaged"),
        ("classifier.json", b"[]", "is damaged"),
        ("classifier.json", b'{"format": 99}', "upgrade C3PO"),
    ],
)
def test_damage_is_reported_in_one_line(folder, name, content, message):
    (folder / name).write_bytes(content)
    with pytest.raises(C3POError, match=message) as caught:
        Classifier.load(folder)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("weights", [np.full((8, 3), np.nan), np.zeros((8, 2)), np.zeros((0, 3))])
def test_unusable_weights_are_damage(folder, weights):
    path = folder / "classifier.safetensors"
    save_file({"files": load_file(path)["files"].copy(), "lines": weights}, path)
    with pytest.raises(C3POError, match="is damaged"):
        Classifier.load(folder)


def test_a_missing_classifier_is_reported(tmp_path):
    with pytest.raises(C3POError, match="cannot read the classifier"):
        Classifier.load(tmp_path)


def test_fitting_is_repeatable_and_learns(tmp_path):
    rows = ["text\tcode\tworkerid\tprobid\tsubid\tline\tindent"]
    for name in "abc":
        lines = [("", "int main() {", 0), (f"create integer {name}", f"int {name};", 1), ("", "}", 0)]
        rows += [
            f"{text}\t{code}\t1\t1A\t{name}\t{at}\t{indent}" for at, (text, code, indent) in enumerate(lines)
        ]
    (tmp_path / "train/split").mkdir(parents=True)
    (tmp_path / "train/split/spoc-train-eval.tsv").write_text("\n".join(rows))

    fitted = []
    for _ in range(2):
        fit_classifier(tmp_path, tmp_path, seed=1, sample=500)
        fitted.append([path.read_bytes() for path in sorted(tmp_path.glob("classifier.*"))])
    assert fitted[0] == fitted[1]
    classifier = Classifier.load(tmp_path)
    assert classifier.judge("set total to count", SCOPE).pseudocode > 0.5
    assert classifier.judge("This is only needed for the tests", SCOPE).prose > 0.5

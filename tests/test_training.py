import json
import subprocess
import sys
import time

import pytest

from c3po import C3POError, Translator
from c3po.training.trainer import train

ROWS = [
    ("", "int main() {", 0),
    ("make an integer {0}", "int {0};", 1),
    ("read {0}", "cin >> {0};", 1),
    ("if {0} is above 3", "if ({0} > 3) {{", 1),
    ("print {0}", "cout << {0} << endl;", 2),
    ("", "}}", 1),
    ("", "}}", 0),
]
SCRIPT = """
import sys
from pathlib import Path
from c3po.generate.network import Config
from c3po.training.trainer import train
if __name__ == "__main__":
    tiny = Config(width=32, hidden=64, heads=2, encoder_layers=1, decoder_layers=1)
    train(Path(sys.argv[1]), Path(sys.argv[2]), minutes=30, config=tiny, sample=1500, device="cpu")
"""


@pytest.fixture
def data(tmp_path):
    lines = ["text\tcode\tworkerid\tprobid\tsubid\tline\tindent"]
    for problem, name in (("1A", "n"), ("2A", "size"), ("6A", "k")):
        for number, (text, code, indent) in enumerate(ROWS):
            code = code if code.endswith("() {") else code.format(name)
            lines.append(f"{text.format(name)}\t{code}\t1\t{problem}\t{problem}1\t{number}\t{indent}")
    split = tmp_path / "data" / "train" / "split"
    split.mkdir(parents=True)
    (split / "spoc-train-eval.tsv").write_text("\n".join(lines) + "\n")
    (tmp_path / "data" / "test").mkdir()
    (tmp_path / "data" / "test" / "spoc-testp.tsv").write_text("reading this would be an error\n")
    return tmp_path / "data"


def test_a_killed_run_resumes_and_its_model_translates(data, tmp_path):
    out, script = tmp_path / "model", tmp_path / "run.py"
    script.write_text(SCRIPT)
    with subprocess.Popen([sys.executable, script, data, out]) as process:
        while process.poll() is None and not (out / "loss.png").exists():
            time.sleep(0.2)
        process.kill()
    before = json.loads((out / "model.json").read_text())

    with pytest.raises(C3POError, match="--resume"):
        train(data, out)
    train(data, out, minutes=before["training"]["minutes"] + 0.2, resume=True, sample=1500, device="cpu")

    after = json.loads((out / "model.json").read_text())
    assert after["training"]["steps"] > before["training"]["steps"] > 0
    assert after["inputs"][: len(before["inputs"])] == before["inputs"]
    assert len(Translator(out, "cpu").translate("read n\nprint n", snippet=True).statements) == 2


def test_resuming_needs_a_run(data, tmp_path):
    with pytest.raises(C3POError, match="cannot read the model"):
        train(data, tmp_path / "nothing", resume=True)

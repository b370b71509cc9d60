import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_built_wheel_translates_outside_the_checkout(tmp_path):
    def run(*command, **options):
        return subprocess.run(
            command, cwd=tmp_path, check=True, capture_output=True, text=True, **options
        ).stdout

    run(
        sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT
    )  # the wheel is built from the sdist
    [wheel] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", "site", wheel)
    tables = Path("c3po/training/synthetic")
    for pattern in ("pairs/*.pairs", "programs/*.programs"):
        shipped, written = (
            {path.name for path in (top / tables).glob(pattern)} for top in (tmp_path / "site", ROOT / "core")
        )
        assert shipped == written != set()
    installed = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    assert run(sys.executable, "-c", "import c3po; print(c3po.__file__)", env=installed).startswith(
        str(tmp_path)
    )

    code = run(
        tmp_path / "site/bin/c3po", "translate", "--budget", "0", ROOT / "examples/sum.pseudo", env=installed
    )
    run("g++", "-std=c++17", "-x", "c++", "-", "-o", "sum", input=code)
    assert run(tmp_path / "sum", input="3\n4 5 6\n").split() == ["15"]

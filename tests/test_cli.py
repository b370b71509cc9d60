"""The command as a process, with the shipped model."""

import json
import subprocess
import sys

import pytest

from c3po.commands.out_dir import RECORD, OutDir
from c3po.errors import C3POError


def c3po(*arguments, folder=None, options=(), given=""):
    command = [sys.executable, *options, "-m", "c3po", *arguments]
    return subprocess.run(command, cwd=folder, input=given, capture_output=True, encoding="utf-8")


def test_help_does_not_import_torch():
    result = c3po("translate", "--help", options=["-X", "importtime"])
    assert result.returncode == 0
    assert "--out-dir" in result.stdout
    assert "torch" not in result.stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("translate gône.txt", "gône.txt: No such file or directory"),
        ("translate sub", "sub: Is a directory"),
        ("translate latin.txt", "latin.txt:2: not UTF-8 text"),
        ("translate", "name a file"),
        ("translate a.txt --budget -1", "--budget"),
        ("translate a.txt --wrong", "--wrong"),
        ("translate a.txt sub/a.md", "needs --out-dir"),
        ("translate a.txt sub/a.md --out-dir out", "would also be written to out/a.cpp"),
        ("translate - --tests sub", "sub: holds no tests"),
        ("run a.txt --tests sub --budget 0", "--budget 0"),
        ("eval --data sub --split testp", "spoc-testp.tsv: No such file"),
        ("translate a.txt --model sub", "sub"),
        ("frobnicate", "frobnicate"),
    ],
)
def test_bad_usage_is_one_line_and_exit_2(tmp_path, arguments, expected):
    (tmp_path / "sub").mkdir()
    for name in ("a.txt", "sub/a.md"):
        (tmp_path / name).write_text("print 1\n")
    (tmp_path / "latin.txt").write_bytes(b"read n\nprint \xe9\n")
    result = c3po(*arguments.split(), folder=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert expected in result.stderr


def test_run(tmp_path):
    (tmp_path / "echo.txt").write_text("create integer n\nread n\nprint n\n")
    result = c3po("run", "echo.txt", folder=tmp_path, given="42\n")
    assert (result.returncode, result.stdout.strip()) == (0, "42")


def test_json():
    result = c3po("translate", "-", "--snippet", "--json", given="\ncreate integer n\n")
    assert [(row["line"], row["code"]) for row in json.loads(result.stdout)["lines"]] == [(2, "int n;")]


def test_empty_input():
    result = c3po("translate", "-")
    assert (result.returncode, result.stderr) == (0, "")


def test_out_dir_overwrites_only_what_it_wrote(tmp_path):
    source, target = tmp_path / "a.txt", tmp_path / "out" / "a.cpp"

    def write(code, force=False):
        OutDir(target.parent, [source], force).write(source, code)
        assert target.read_text() == code

    write("first")
    write("second")
    target.write_text("my edit")
    with pytest.raises(C3POError, match="edited since"):
        write("third")
    write("third", force=True)
    (target.parent / "b.cpp").write_text("mine")
    with pytest.raises(C3POError, match="not written by c3po"):
        OutDir(target.parent, [source, tmp_path / "b.txt"], False)
    with pytest.raises(C3POError, match="would replace an input"):
        OutDir(target.parent, [target], True)


@pytest.mark.parametrize("name", ["a.cpp", RECORD])
@pytest.mark.parametrize("force", [False, True])
def test_out_dir_writes_through_no_link(tmp_path, name, force):
    source, other = tmp_path / "a.txt", tmp_path / "other"
    other.write_text("mine")
    early = OutDir(tmp_path, [source], force)
    (tmp_path / name).symlink_to(other)
    with pytest.raises(C3POError, match=f"{name}: is a link"):
        OutDir(tmp_path, [source], force)
    with pytest.raises(C3POError, match=f"{name}: is a link"):
        early.write(source, "code")
    assert other.read_text() == "mine"


def test_the_command_says_how_to_overwrite(tmp_path):
    for name in ("a.txt", "a.cpp"):
        (tmp_path / name).write_text("print 1\n")
    result = c3po("translate", "a.txt", "--out-dir", ".", folder=tmp_path)
    assert result.stderr == "a.cpp: not written by c3po; --force overwrites it\n"

import os
import shutil
import sys
import time
from pathlib import Path

import pytest

from c3po.build.compiler import Compiler
from c3po.build.diagnostics import CompileError, read_errors
from c3po.build.examiner import Examiner
from c3po.build.headers import PrecompiledHeaders
from c3po.build.testing import first_failure, read_tests
from c3po.errors import C3POError

MOODS = r"""
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main() {
    int mood = getchar();
    if (mood == 'l') for (;;) {}
    if (mood == 'p') for (;;) puts("more");
    if (mood == 'c') abort();
    if (mood == 'm') puts(malloc(3ull << 30) ? "got it" : "refused");
    if (mood == 'f') { int child = fork(); if (child) printf("%d", child); else sleep(100); }
    if (mood == 'w') { fclose(fopen("left-behind", "w")); puts(" 1   2\n"); return 1; }
}
"""


@pytest.fixture(scope="module")
def moods():
    with Compiler(shutil.which("g++")).build(MOODS) as build:
        yield build.program
    assert not build.program.parent.exists()


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return Compiler(shutil.which("g++"))


def errors_of(compiler, code):
    with compiler.build(code) as build:
        return build.errors


@pytest.mark.parametrize(
    ("mood", "kind"), [("l", "time-out"), ("p", "too much output"), ("c", "crash"), ("w", "wrong output")]
)
def test_failures_stop_the_run(moods, mood, kind):
    failure = first_failure(moods, [("-", ""), (mood, "fine"), ("l", "")], seconds=1)
    assert (failure.index, failure.kind) == (1, kind)


def test_a_program_runs_in_its_own_folder_and_spacing_is_ignored(moods):
    assert first_failure(moods, [("w", "1\n2")]) is None
    assert (moods.parent / "left-behind").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and ulimit -v")
def test_memory_is_limited_and_children_are_killed(moods):
    assert first_failure(moods, [("m", "refused")]) is None
    child = Path("/proc", first_failure(moods, [("f", "")]).output, "cmdline")
    for _ in range(200):
        if not child.exists() or not child.read_bytes():
            return
        time.sleep(0.01)
    pytest.fail("the child is still running")


def test_errors_land_on_the_lines_that_caused_them(compiler):
    code = "#include <utility>\nint main() {\n  x = 1;\n  std::pair<void, int> p;\n}\n"
    errors = errors_of(compiler, code)
    assert errors[0] == CompileError(2, "'x' was not declared in this scope")
    assert {error.line for error in errors} == {2, 3}
    undefined = errors_of(compiler, "\nint f(int);\nint main() { return f(1); }\n")
    assert undefined == [CompileError(1, "'f(int)' is not defined")]


def test_clang_names_the_cause_after_the_error():
    output = (
        "In file included from <stdin>:1:\n"
        "/usr/include/c++/pair.h:9:7: error: field has incomplete type 'void'\n"
        "<stdin>:4:24: note: in instantiation of template class 'std::pair<void, int>' requested here\n"
        "<stdin>:6:1: error: expected ';'\n"
    )
    assert [error.line for error in read_errors(output, "")] == [3, 5]


def test_a_precompiled_header_comes_late_and_hides_nothing(compiler, tmp_path):
    body = "int main() { int a[2]{}; return std::accumulate(a, a + 2, 0); }\n"
    code = "#include <numeric>\n" + body
    for expected in (0, 0, 0, 1):
        assert errors_of(compiler, code) == []
        assert len(list(tmp_path.rglob("*.gch"))) == expected
    assert errors_of(compiler, body)
    assert errors_of(compiler, "// #include <numeric>\n" + body)
    (header,) = tmp_path.rglob("*.gch")
    header.write_bytes(header.read_bytes()[:100_000])
    assert errors_of(compiler, code) == []


def test_the_header_that_was_used_longest_ago_makes_room(tmp_path):
    headers = PrecompiledHeaders(tmp_path, lambda _, output: output.write_text("x") > 0)
    for age in range(16):
        (tmp_path / f"old{age}.h.gch").touch()
        os.utime(tmp_path / f"old{age}.h.gch", (100 - age, 100 - age))
    assert [headers.best_for("#include <map>\n") for _ in range(4)] == [None] * 3 + [tmp_path / "map.h"]
    assert {path.name for path in tmp_path.glob("*.gch")} == {
        "map.h.gch",
        *(f"old{n}.h.gch" for n in range(15)),
    }


def test_an_examiner_measures_nearness_and_gives_a_later_endless_loop_little_time(compiler):
    examiner = Examiner(compiler, [("a", "10 x"), ("b", "20 y"), ("c", "30 z")])

    def examined(body):
        return examiner.examine(f"#include <stdio.h>\nint main() {{ {body} }}")

    far, near = examined('puts("1");'), examined('puts("10 x");')
    assert (far.passed, near.passed, near.failure.index) == (0, 1, 1)
    assert 0 < far.nearness < near.nearness < 1
    assert far.behaviour == examined('printf(" 1");').behaviour != near.behaviour
    before = os.times().children_user
    assert examined("for (;;) {}").failure.kind == "time-out"
    assert os.times().children_user - before < 2


def test_read_tests(tmp_path):
    with pytest.raises(C3POError, match="holds no tests"):
        read_tests(tmp_path)
    (tmp_path / "a.b.in").write_bytes(b"1\r\n")
    with pytest.raises(C3POError, match=r"a\.b\.out: No such file"):
        read_tests(tmp_path)
    (tmp_path / "a.b.out").write_text("2\n")
    assert read_tests(tmp_path) == [("1\n", "2\n")]

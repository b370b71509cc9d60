import os
import sys
from pathlib import Path

import pytest

from c3po.render.formatter import format_lines
from c3po.render.style import Style, detect_style

ALLMAN = """\
#include <iostream>
// using namespace std;
int f(int left)
{
\tif (left)
\t{
\t\tstd::cout << '\\n';
\t}
\telse
\t{
\t\tswitch (left)
\t\t{
\t\tcase 1:
\t\t\tbreak;
\t\t}
\t}
}
"""


def test_a_file_shows_its_style():
    expected = Style("\t", True, True, False, False, True, "'\\n'", "\r\n", frozenset({"left"}))
    assert detect_style(ALLMAN.replace("\n", "\r\n"), None) == expected


def test_functions_may_have_their_own_brace_style():
    source = "using namespace std;\nint f()\n{\n  if (a) {\n    b;\n  } else {\n    c;\n  }\n}\n"
    assert detect_style(source, Path("a.cpp")) == Style("  ", function_brace_below=True)


def test_only_cpp_files_need_std():
    assert detect_style("read n\n", Path("a.pseudo")) == Style()
    assert detect_style("", Path("a.hpp")).qualified
    assert detect_style("void f() {\n    using namespace std;\n}\n", Path("a.cpp")).qualified


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    (tmp_path / "src").mkdir()
    return tmp_path


ROWS = ["      if (a) {", "          f(b);", "      }"]


def test_clang_format_keeps_the_place_of_the_lines(project):
    (project / ".clang-format").write_text("IndentWidth: 3\nSpaceBeforeParens: Never\n")
    assert format_lines(ROWS, project / "src" / "a.cpp") == ["      if(a) {", "         f(b);", "      }"]


def test_lines_stay_without_a_usable_configuration(project):
    assert format_lines(ROWS, project / "a.cpp") == ROWS
    (project / ".clang-format").write_text("NoSuchOption: [\n")
    assert format_lines(ROWS, project / "a.cpp") == ROWS

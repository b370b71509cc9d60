"""c3po.toml: finding it, reading it, writing it, and what its settings do."""

import subprocess
import sys
from pathlib import Path

import pytest

from c3po import Translator
from c3po.errors import C3POError
from c3po.phrases.teaching import forget, teach
from c3po.project.finding import project_of
from c3po.project.settings import Project
from test_cli import c3po

SAMPLE = Path(__file__).parent / "samples" / "c3po-format-1.toml"
RETIRE = ("retire order from book", "book.Retire(order.id(), kNow);")
WRITER = """
import sys
from pathlib import Path
from c3po.phrases.teaching import teach
print(flush=True)
sys.stdin.readline()
for n in range(15):
    teach(Path("a.cpp"), f"{sys.argv[1]} x step{n}", "Go(x);")
"""
# Half of the new text reaches the disk, and the writer waits there to be killed.
STALLED = """
import sys
from pathlib import Path
from c3po.phrases.teaching import teach
write = Path.write_bytes
Path.write_bytes = lambda to, data: (write(to, data[: len(data) // 2]), print(flush=True), sys.stdin.read())
teach(Path("a.cpp"), "lose x", "Lose(x);")
"""


@pytest.fixture
def toml(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path / "c3po.toml"


@pytest.fixture(scope="module")
def translator():
    return Translator(device="cpu")


def codes(toml):
    return {phrase.pattern: phrase.code for phrase in project_of(toml).phrases}


def started(script, folder, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


@pytest.mark.parametrize(("mark", "newline"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_format_1_opens_whole_and_survives_a_change(toml, mark, newline):
    original = mark + SAMPLE.read_text().encode().replace(b"\n", newline)
    toml.write_bytes(original)
    project = project_of(toml.parent / "src" / "a.cpp")
    assert (project.path, project.enabled, project.convention) == (toml, False, "python")
    assert project.integer == "long long"
    assert project.template == "#include <cstdint>\n\n{{definitions}}\n\nint main() {\n    {{main}}\n}\n"
    assert [(each.kind, each.slots, each.line) for each in project.phrases] == [
        ("statement", ("order", "book"), RETIRE[1]),
        ("expression", ("order",), "order.age() > kLimit;"),
        ("head", ("order", "book"), "for (auto& order : book.Live())"),
        ("statement", ("orders[i]",), 'Log("late"); Log(orders[i]);'),
    ]
    teach(toml, "ping host", "Ping(host);")
    assert toml.read_bytes() == original + b'"ping {host}" = "Ping(host);"' + newline
    forget(toml, "ping host")
    assert toml.read_bytes() == original


def test_the_search_stops_at_the_repository(tmp_path):
    (tmp_path / "c3po.toml").write_text("enabled = false\n")
    (tmp_path / "repo" / ".git").mkdir(parents=True)
    assert not project_of(tmp_path / "loose" / "a.cpp").enabled
    assert project_of(tmp_path / "repo" / "src" / "a.cpp") == project_of(None) == Project()
    assert teach(tmp_path / "repo" / "src" / "a.cpp", *RETIRE) == ("order", "book")
    assert sorted(path.name for path in (tmp_path / "repo").iterdir()) == [".git", "c3po.toml"]


def test_an_edit_by_hand_is_seen_at_once(toml, translator):
    teach(toml, *RETIRE)
    for name in ("kNow", "kOld"):
        toml.write_text(toml.read_text().replace("kNow", name))
        result = translator.translate("retire q from b", snippet=True, project=project_of(toml))
        assert result.code == f"b.Retire(q.id(), {name});\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('format = 1\n[phrases\n"a" = "b"\n', ":2: not valid TOML"),
        ("format = 1\ntemplate = '''\nint main\n", ":3: not valid TOML"),
        ("shiny = true\n\nformat = 2\n", ":3: the file has format 2, .* upgrade C3PO"),
        ("# integr\n\nintegr = 'int'\n", ":3: unknown key 'integr'; did you mean 'integer'"),
        ("format = 1\n[phrase]\n", ":2: unknown key 'phrase'; did you mean 'phrases'"),
        ('enabled = "no"\n', ":1: 'enabled' must be true or false"),
        ("convention = 'java'\n", ":1: 'convention' cannot be 'java'"),
        ("\ntemplate = '''\nint main() {}\n'''\n", ":2: the template needs"),
        ("[phrases]\nenabled = false\n", ":2: 'enabled' is a setting"),
        (
            "[phrases]\n'go {x}' = '''\nGo(x);\n'''\n'stop {y}' = '''\nStop(x);\n'''\n",
            ":5: the slot {y} is not",
        ),
        ("[phrases]\n'go {x}' = 3\n", ":2: a phrase is written as"),
    ],
)
def test_a_broken_file_is_reported_and_left_alone(toml, text, message):
    toml.write_text(text)
    for action in (lambda: project_of(toml), lambda: teach(toml, *RETIRE), lambda: forget(toml, "go x")):
        with pytest.raises(C3POError, match="c3po.toml" + message):
            action()
    assert toml.read_text() == text


def test_writing_keeps_comments_order_and_rights(toml):
    text = "# ours\n\n[phrases]\n# first\n'go {x}' = 'Go(x);'  # fast\n# second\n'ask {x}' = 'Ask(x);'\n"
    toml.write_text(text)
    toml.chmod(0o640)
    teach(toml, "go x", "Run(x);")
    assert toml.read_text() == text.replace("'Go(x);'", '"Run(x);"')
    forget(toml, "go {x}")
    assert toml.read_text() == text.replace("'go {x}' = 'Go(x);'  # fast\n", "")
    assert toml.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("text", ["", "# ours", "enabled = false", "phrases = {}", "[phrases]\n# none yet"])
def test_teaching_into_a_file_written_by_hand(toml, text):
    toml.write_text(text)
    teach(toml, *RETIRE)
    assert codes(toml) == {"retire {order} from {book}": RETIRE[1]}
    assert toml.read_text().startswith(text.removesuffix("}"))


def test_teaching_the_same_pattern_again_replaces_it(toml):
    teach(toml, *RETIRE)
    teach(toml, "Retire the bid from ledger", "Drop(ledger, bid);")
    assert codes(toml) == {"Retire the {bid} from {ledger}": "Drop(ledger, bid);"}


@pytest.mark.parametrize(
    "code",
    ['Say("é\\n", x);', "Say('\\'', x);", "Say(x);\n\tSay('\\n', \"'''\");", 'Say(x);\nSay("\\\\", """");'],
)
def test_code_comes_back_as_it_was_taught(toml, code):
    teach(toml, "say x", code)
    assert codes(toml)["say {x}"].strip() == code


def test_two_writers_at_once_lose_nothing(toml):
    writers = [started(WRITER, toml.parent, name) for name in ("push", "pull")]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0, 0]
    assert set(codes(toml)) == {f"{name} {{x}} step{n}" for name in ("push", "pull") for n in range(15)}


def test_a_kill_in_mid_write_leaves_the_old_file_and_no_lock(toml):
    teach(toml, *RETIRE)
    before = toml.read_bytes()
    with started(STALLED, toml.parent) as writer:
        assert writer.stdout.readline().strip() == b"" and writer.poll() is None
        writer.kill()
    assert toml.read_bytes() == before
    teach(toml, "ping host", "Ping(host);")
    assert list(codes(toml)) == ["retire {order} from {book}", "ping {host}"]
    assert sorted(path.name for path in toml.parent.iterdir()) == [".git", "c3po.toml"]


def test_the_default_integer(translator):
    for integer in ("int", "long long"):
        code = translator.translate("read n\nprint n * 2\n", budget=0, project=Project(integer=integer)).code
        assert f"    {integer} n" in code


def test_a_template(translator):
    template = """// Ours.
#include <cstdio>
using namespace std;
const int MOD = 7;

{{definitions}}

void solve() {
  {{main}}
}

int main() { solve(); }
"""
    result = translator.translate("read n\nprint n % MOD\n", budget=0, project=Project(template=template))
    lines = result.code.split("\n")
    assert lines[:3] == ["// Ours.", "#include <iostream>", "#include <cstdio>"]
    assert lines[4:7] == ["const int MOD = 7;", "", "void solve() {"]
    assert lines[result.origins.index(1)] == "  cout << n % MOD << endl;"
    assert (result.code.count("main"), result.messages) == (1, [])
    text = "function twice(x)\n    return 2 * x\nread n\nif n < 0\n    return 0\nprint twice(n)\n"
    assert translator.translate(text, budget=1, project=Project(template=template)).ok


def test_the_commands(toml):
    folder = toml.parent
    taught = c3po("teach", *RETIRE, folder=folder)
    shown = f"retire {{order}} from {{book}}\n    {RETIRE[1]}\n"
    assert taught.stdout == f"{shown}slots: order, book\nsaved as a statement in {toml}\n"
    assert c3po("phrases", "list", folder=folder).stdout == shown
    result = c3po("translate", "-", "--snippet", folder=folder, given="retire quote from ledger\n")
    assert (result.stdout, result.stderr) == ("ledger.Retire(quote.id(), kNow);\n", "")
    assert c3po("phrases", "forget", RETIRE[0], folder=folder).returncode == 0
    again = c3po("phrases", "forget", RETIRE[0], folder=folder)
    assert (again.returncode, codes(toml)) == (2, {})


def test_a_link_in_the_way_of_a_write_is_not_followed(toml, tmp_path):
    other = tmp_path / "notes.txt"
    other.write_text("mine")
    toml.with_name("c3po.toml.partial").symlink_to(other)
    teach(toml, "retire order from book", "book.Retire(order);")
    assert other.read_text() == "mine"
    assert len(project_of(toml).phrases) == 1

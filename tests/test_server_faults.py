"""The server under cancellation, at its end, beside foreign modules and beyond its limits."""

import os
import signal
import subprocess

import pytest

from lsp_client import Client
from server_rig import (
    CANCELLED,
    DIAGNOSTICS,
    ECHO,
    REFUSED,
    Tools,
    hover_at,
    is_running,
    sample_tests,
    spied,
    until,
    work,
)

HOVER = "textDocument/hover"


def function(*body):
    return "void f(int n) {\n" + "".join(f"    {line}\n" for line in body) + "}\n"


@pytest.fixture(scope="module")
def client():
    with Client("--device", "cpu") as client:
        yield client


def test_cancelled_requests_are_never_computed_and_prints_go_to_the_log(tmp_path):
    with spied(tmp_path) as client:
        slow = client.start(HOVER, hover_at(client.open(function('// print "gate"')), 1))
        until(lambda: work(tmp_path, "choose"))
        documents = [client.open(function(f"// print n + {number}")) for number in range(50)]
        *unwanted, last = [client.start(HOVER, hover_at(document, 1)) for document in documents]
        for request in unwanted:
            client.notify("$/cancelRequest", {"id": request})
        assert {client.reply(request)["error"]["code"] for request in unwanted} == {CANCELLED}
        (tmp_path / "gate").write_text("")
        assert "n + 49" in client.reply(last)["result"]["contents"]["value"]
        assert client.answered(slow)
    assert work(tmp_path, "choose") == ["'print \"gate\"'", "'print n + 49'"]


@pytest.mark.parametrize(
    ("ending", "hang"),
    [("input", "compiler"), ("editor", "program"), ("signal", "program"), ("exit", "compiler")],
)
def test_exits_mid_search_and_leaves_nothing_behind(tmp_path, ending, hang):
    tools = Tools(tmp_path, hang)
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as editor,
        Client("--device", "cpu", editor=editor.pid, env=tools.environment) as client,
    ):
        document = client.open(ECHO, "pseudo")
        client.start("c3po/build", {"textDocument": document, "tests": str(sample_tests(tmp_path, "7", "7"))})
        hung = tools.hung()
        if ending == "input":
            client.process.stdin.close()
        elif ending == "editor":
            editor.communicate()
        elif ending == "signal":
            client.process.send_signal(signal.SIGTERM)
        else:
            client.request("shutdown", None)
            client.notify("exit", None)
        assert client.process.wait(2) == (ending != "exit")
    until(lambda: not any(map(is_running, hung)), seconds=2)
    assert not list(tools.scratch.glob("c3po*"))


def test_exits_while_the_model_is_busy(tmp_path):
    with spied(tmp_path) as client:
        client.start(HOVER, hover_at(client.open(function('// print "gate"')), 1))
        until(lambda: work(tmp_path, "choose"))
        client.process.stdin.close()
        assert client.process.wait(2) == 1


@pytest.mark.parametrize("path", ["{}", ".", f"{os.pathsep}/nowhere"])
def test_a_workspace_cannot_shadow_imports(tmp_path, path):
    for name in ("numbers", "random", "json", "queue", "numpy", "pygls"):
        (tmp_path / f"{name}.py").write_text("open('imported', 'w'); raise SystemExit")
    environment = os.environ | {"PYTHONPATH": path.format(tmp_path)}
    with Client("--device", "cpu", cwd=tmp_path, root=tmp_path, env=environment) as client:
        found = client.request(HOVER, hover_at(client.open(function("// read n")), 1))
        assert "cin >> n;" in found["contents"]["value"]
    assert not (tmp_path / "imported").exists()


def nested(depth):
    return "".join(" " * level + "if n > 0\n" for level in range(depth)) + " " * depth + "print n\n"


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("read n\nprint " + "n" * 1995, 1, "longer than 2,000 characters"),
        ("print 1\n" * 660_000, 0, "larger than 5 MB"),
        (nested(201), 200, "more than 200 levels"),
    ],
    ids=["line", "file", "nesting"],
)
def test_pseudocode_over_a_limit_is_refused_without_the_model(tmp_path, text, line, reason):
    with spied(tmp_path) as client:
        document = client.open(text, "pseudo")
        [found] = client.expect(DIAGNOSTICS)["diagnostics"]
        assert reason in found["message"] and found["range"]["start"]["line"] == line
        for method in ("c3po/preview", "c3po/build"):
            error = client.reply(client.start(method, {"textDocument": document}))["error"]
            assert error["code"] == REFUSED and reason in error["message"]
        assert client.request(HOVER, hover_at(document, line)) is None
        assert reason in client.expect("window/showMessage")["message"]
    assert work(tmp_path, "choose") == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (function("// read n") + "// padding\n" * 480_000, "larger than 5 MB"),
        (function(*nested(201).splitlines()), "more than 200 levels"),
    ],
    ids=["file", "nesting"],
)
def test_cpp_over_a_limit_is_refused(client, text, reason):
    client.received.clear()
    assert client.request(HOVER, hover_at(client.open(text), 1)) is None
    [shown] = client.sent("window/showMessage")
    assert reason in shown["message"]


def test_a_line_too_long_for_the_model_is_refused_whole(client):
    line = "print " + " and then ".join(["n"] * 150)
    document = client.open(f"read n\n{line}\n", "pseudo")
    preview = client.request("c3po/preview", {"textDocument": document})
    [message] = preview["messages"]
    assert (message["line"], message["severity"]) == (1, "error") and "the limit is" in message["text"]
    assert line in preview["code"] and "cout" not in preview["code"]


def test_a_long_file_is_not_drafted_unasked_and_a_very_long_one_not_at_all(tmp_path):
    with spied(tmp_path) as client:
        client.open("print 1\n" * 501, "pseudo")
        assert "more than 500 lines" in client.expect(DIAGNOSTICS)["diagnostics"][0]["message"]
        request = client.start("c3po/preview", {"textDocument": client.open("print 1\n" * 5001, "pseudo")})
        assert "more than 5,000 lines" in client.reply(request)["error"]["message"]
    assert work(tmp_path, "drafter") == []


@pytest.mark.parametrize("method", [HOVER, "c3po/preview", "c3po/build"])
def test_a_malformed_request_is_answered(client, method):
    assert client.reply(client.start(method, {"textDocument": 3}))["error"]["code"] == -32602
    assert client.request(HOVER, hover_at(client.open(function("// read n")), 1))

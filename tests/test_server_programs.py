"""Pseudocode files as whole programs: diagnostics, the preview, builds and saving as C++."""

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
    save,
    save_cpp,
    spied,
    until,
    work,
)

ERROR = 1
TOO_LONG = "print " + " and then ".join(["n"] * 150)
NO_COMPILE = 'read n\n\nstatic_assert(sizeof(char) == 2, "wide");\nprint n\n'


@pytest.fixture(scope="module")
def client():
    with Client("--device", "cpu") as client:
        yield client


def diagnostics(client, document, **fields):
    return client.expect(DIAGNOSTICS, **document, **fields)["diagnostics"]


def preview(client, document):
    return client.request("c3po/preview", {"textDocument": document})


def test_diagnostics_follow_the_text_and_go_on_close(client):
    cpp = client.open(f"void f(int n) {{\n{TOO_LONG}\n}}\n")
    save(client, cpp)
    line = f'    {TOO_LONG} "😀"'
    document = client.open(f"read n\r\nif n > 0\r\n{line}\r\n", "pseudo")
    [found] = diagnostics(client, document, version=1)
    assert (found["severity"], found["source"]) == (ERROR, "c3po")
    assert found["message"].startswith("cannot translate this line")
    start, end = {"line": 2, "character": 4}, {"line": 2, "character": len(line) + 1}
    assert found["range"] == {"start": start, "end": end}
    client.replace(document, ECHO, 2)
    assert diagnostics(client, document, version=2) == []
    client.replace(document, TOO_LONG, 3)
    assert diagnostics(client, document, version=3)
    for each in (cpp, document):
        client.notify("textDocument/didClose", {"textDocument": each})
    assert diagnostics(client, document) == []
    assert not any(each["uri"] == cpp["uri"] for each in client.sent(DIAGNOSTICS))


def test_diagnostics_are_the_messages_of_the_preview(client):
    document = client.open("read n\nflip n over twice somehow\nsquash n into zork\nprint n\n", "pseudo")
    levels = {"error": 1, "warning": 2, "note": 3}
    found = [
        (d["range"]["start"]["line"], d["message"], d["severity"]) for d in diagnostics(client, document)
    ]
    messages = preview(client, document)["messages"]
    assert found and found == [(each["line"], each["text"], levels[each["severity"]]) for each in messages]


def test_a_burst_of_changes_is_drafted_once_for_diagnostics_and_preview(tmp_path):
    with spied(tmp_path) as client:
        document = client.open("", "pseudo")
        assert diagnostics(client, document, version=1) == []
        for version in range(2, 12):
            client.replace(document, f"print {version}", version)
        assert client.expect(DIAGNOSTICS)["version"] == preview(client, document)["version"] == 11
        assert work(tmp_path, "drafter") == ["''", "'print 11'"]
        client.configure(diagnostics=False)
        assert client.expect(DIAGNOSTICS) == document | {"diagnostics": []}


def test_a_compiler_error_lands_on_its_pseudocode_line_on_save(client):
    document = client.open(NO_COMPILE, "pseudo")
    assert diagnostics(client, document) == []
    save(client, document)
    [found] = until(lambda: [each for each in diagnostics(client, document) if each["severity"] == ERROR])
    assert found["range"]["start"]["line"] == 2
    assert found["message"].startswith("does not compile") and "wide" in found["message"]
    client.replace(document, "\n" + NO_COMPILE, 2)
    assert diagnostics(client, document, version=2) == []


@pytest.mark.parametrize("settings", [{"compileOnSave": False}, {"budget": 0}])
def test_compiling_on_save_can_be_switched_off(tmp_path, settings):
    tools = Tools(tmp_path, hang="compiler")
    with Client("--device", "cpu", options=settings, env=tools.environment) as client:
        document = client.open(ECHO, "pseudo")
        diagnostics(client, document)
        save(client, document)
        diagnostics(client, document)
        client.replace(document, ECHO + "\n", 2)
        diagnostics(client, document, version=2)
    assert tools.runs() == []


def test_a_change_stops_the_compiler_of_a_save(tmp_path):
    tools = Tools(tmp_path, hang="compiler")
    with Client("--device", "cpu", env=tools.environment) as client:
        save(client, document := client.open(ECHO, "pseudo"))
        hung = tools.hung()
        client.replace(document, ECHO + "\n", 2)
        until(lambda: not any(map(is_running, hung)))


def test_preview_ties_each_line_to_its_origin(client):
    found = preview(client, client.open(ECHO, "pseudo"))
    origins = dict(zip(map(str.strip, found["code"].splitlines()), found["origins"], strict=True))
    assert (origins["#include <iostream>"], origins["cin >> n;"]) == (None, 0)
    assert [origin for code, origin in origins.items() if code.startswith("cout << n")] == [1]
    assert (found["version"], found["messages"]) == (1, [])


def test_only_open_pseudocode_has_a_preview(client):
    for document in (client.open("int n;"), {"uri": "file:///nowhere.pseudo"}):
        error = client.reply(client.start("c3po/preview", {"textDocument": document}))["error"]
        assert (error["code"], error["message"]) == (REFUSED, "this needs an open pseudocode file")


def test_build_with_tests_reports_progress(client, tmp_path):
    sample_tests(tmp_path, "7", "7")
    document = client.open(ECHO, "pseudo", tmp_path / "echo.pseudo")
    params = {"textDocument": document, "tests": "samples", "workDoneToken": 0}
    assert client.request("c3po/build", params) == preview(client, document) | {"ok": True}
    begin, report, end = [each["value"] for each in client.sent("$/progress")]
    assert (begin["kind"], report["message"], end["kind"]) == (
        "begin",
        "1 of at most 100 compiler runs",
        "end",
    )
    error = client.reply(client.start("c3po/build", params | {"tests": "none"}))["error"]
    assert error["message"] == f"{tmp_path / 'none'}: not a folder"


def test_a_failed_search_keeps_to_its_budget_and_shows_in_the_file(tmp_path):
    tools, tests = Tools(tmp_path), sample_tests(tmp_path, "8", "8")
    with Client("--device", "cpu", options={"searchBudget": 1}, env=tools.environment) as client:
        document = client.open(ECHO, "pseudo")
        assert diagnostics(client, document) == []
        assert not client.request("c3po/build", {"textDocument": document, "tests": str(tests)})["ok"]
        assert "wrong output" in diagnostics(client, document)[0]["message"]
        assert tools.runs() == ["g++", "program"]
        assert client.request("c3po/build", {"textDocument": document})["ok"]


@pytest.mark.parametrize("hang", ["compiler", "program"])
def test_a_search_lets_hovers_through_and_stops_when_cancelled(tmp_path, hang):
    tools, tests = Tools(tmp_path, hang), sample_tests(tmp_path, "7", "7")
    with Client("--device", "cpu", env=tools.environment) as client:
        document = client.open(ECHO, "pseudo")
        params = {"textDocument": document, "tests": str(tests), "workDoneToken": "bar"}
        build = client.start("c3po/build", params)
        hung = tools.hung()
        assert client.request("textDocument/hover", hover_at(document)) and not client.answered(build)
        if hang == "compiler":
            client.notify("$/cancelRequest", {"id": build})
        else:
            client.notify("window/workDoneProgress/cancel", {"token": "bar"})
        assert client.reply(build)["error"]["code"] == CANCELLED
        assert client.sent("$/progress")[-1]["value"]["kind"] == "end"
        until(lambda: not any(map(is_running, hung)), seconds=5)
        tools.install(hang=None)
        assert client.request("c3po/build", params)["ok"]


def test_save_cpp_overwrites_only_its_own_unedited_file(tmp_path):
    target = tmp_path / "é a.b.cpp"
    with Client("--device", "cpu", options={"budget": 0}) as client:
        document = client.open(ECHO, "pseudo", tmp_path / "é a.b.pseudo")
        target.write_text("mine")
        assert save_cpp(client, document)["error"]["message"] == (
            f"{target}: not written by c3po; move or delete it first"
        )
        assert target.read_text() == "mine"
        target.unlink()
        saved = save_cpp(client)["result"]
        assert (saved["uri"], saved["code"]) == (target.as_uri(), target.read_text())
        client.replace(document, "read m\nprint m\n", 2)
        assert save_cpp(client, document)["result"]["ok"] and "cin >> m;" in target.read_text()
        target.write_text("edited")
        assert "edited since" in save_cpp(client, document)["error"]["message"]
        assert target.read_text() == "edited"
        assert (
            "save the pseudocode first" in save_cpp(client, client.open(ECHO, "pseudo"))["error"]["message"]
        )
        assert "name one pseudocode file" in save_cpp(client)["error"]["message"]


@pytest.mark.parametrize("name", ["a.cpp", ".c3po-outputs.json"])
def test_save_cpp_follows_no_link(client, tmp_path, name):
    (other := tmp_path / "other").write_text("mine")
    (tmp_path / name).symlink_to(other)
    assert (
        "is a link"
        in save_cpp(client, client.open(ECHO, "pseudo", tmp_path / "a.pseudo"))["error"]["message"]
    )
    assert other.read_text() == "mine"

"""Settings, the status, projects that are switched off, and untrusted workspaces."""

import pytest

from c3po.model import SHIPPED
from c3po_server.options import Options
from lsp_client import Client
from server_rig import DIAGNOSTICS, ECHO, REFUSED, Tools, hover_at, sample_tests, save, save_cpp, spied, work

STATUS = "c3po/status"
CPP = "void f(int n) {\n    // read n\n}\n"
END = {"line": 1, "character": 13}


def offers(client, document):
    """The answers to all that an editor asks about the second line."""
    at = {"textDocument": document, "position": END}
    action = {"textDocument": document, "range": {"start": END, "end": END}, "context": {"diagnostics": []}}
    return [
        client.request("textDocument/hover", at),
        client.request("textDocument/inlineCompletion", at | {"context": {"triggerKind": 1}}),
        client.request("textDocument/codeAction", action),
    ]


def states(client):
    return [status["state"] for status in client.sent(STATUS)]


def test_settings_keep_their_value_until_named_and_fall_back_to_the_flags(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    flags = Options(device="cpu")
    start = flags.updated({"model": "~/m", "trusted": False, "c3po": {"budget": 3}}, flags, at_start=True)
    assert start == Options(tmp_path / "m", "cpu", budget=3, trusted=False)
    later = start.updated({"c3po": {"trusted": True, "device": "mps", "ghostText": False}}, flags)
    assert later == Options(tmp_path / "m", "mps", ghost_text=False, budget=3, trusted=False)
    assert later.updated(None, flags) == later
    unusable = {"model": "", "device": [], "ghostText": 0, "budget": -1, "searchBudget": True}
    assert later.updated({"c3po": unusable}, flags) == Options(device="cpu", trusted=False)


def test_model_and_device_change_without_a_restart(tmp_path):
    with Client(options={"status": True, "device": "cpu"}) as client:
        document = client.open(CPP)
        assert client.expect(STATUS, state="ready") == {"state": "ready", "device": "cpu", "message": ""}
        assert states(client) == ["loading"]
        client.configure(model=str(tmp_path))
        assert "cannot read the model" in client.expect(STATUS, state="error")["message"]
        assert not any(offers(client, document))
        client.configure(model=str(SHIPPED))
        assert all(offers(client, document))
        client.received.clear()
        client.configure(budget=3)
        assert all(offers(client, document)) and states(client) == []
        client.configure(device="auto")
        assert all(offers(client, document)) and states(client) == ["loading", "ready"]


def test_a_disabled_server_runs_no_model(tmp_path):
    with spied(tmp_path, options={"status": True, "enabled": False}) as client:
        cpp, pseudo = client.open(CPP), client.open("read n\nprint n +\n" + "x" * 2001, "pseudo")
        assert not any(offers(client, cpp) + offers(client, pseudo))
        assert client.reply(client.start("c3po/build", {"textDocument": pseudo}))["error"]["code"] == REFUSED
        assert client.expect(DIAGNOSTICS)["diagnostics"] == []
        assert states(client) == ["off"] and work(tmp_path, "__init__") == []

        client.configure(enabled=True)
        assert client.expect(DIAGNOSTICS)["diagnostics"] and all(offers(client, cpp))
        client.configure(enabled=False)
        done = work(tmp_path, "choose")
        assert client.expect(DIAGNOSTICS)["diagnostics"] == [] and not any(offers(client, cpp))
        assert states(client) == ["off", "loading", "ready", "off"] and work(tmp_path, "choose") == done


def test_a_project_that_is_switched_off_loads_no_model(tmp_path):
    (settings := tmp_path / "c3po.toml").write_text("enabled = false\n")
    with spied(tmp_path, root=tmp_path, options={"status": True}) as client:
        cpp = client.open(CPP, path=tmp_path / "a.cpp")
        client.open("x" * 2001, "pseudo", tmp_path / "a.pseudo")
        assert not any(offers(client, cpp) + offers(client, client.open(CPP)))
        assert client.expect(DIAGNOSTICS)["diagnostics"] == []
        assert states(client) == ["off"] and work(tmp_path, "__init__") == []
        settings.write_text("enabled = true\n")
        assert client.expect(DIAGNOSTICS)["diagnostics"]  # though the editor has said nothing
        assert all(offers(client, cpp))


def test_a_broken_project_is_reported_once_each_time_it_breaks(tmp_path):
    settings = tmp_path / "c3po.toml"
    with Client("--device", "cpu") as client:
        documents = [client.open(CPP, path=tmp_path / name) for name in ("a.cpp", "inner/b.cpp")]
        for _ in range(2):
            settings.write_text("\nenabled = maybe\n")
            assert not any(offers(client, documents[0]) + offers(client, documents[1]))
            [shown] = client.received
            assert f"{settings}:2" in shown["params"]["message"]
            client.received.clear()
            settings.write_text("")
            assert all(offers(client, documents[0]))


@pytest.mark.parametrize("trusted", [True, False])
def test_only_a_trusted_workspace_runs_tools(tmp_path, trusted):
    tools, tests = Tools(tmp_path), sample_tests(tmp_path, "7", "7")
    (tmp_path / ".clang-format").write_text("BasedOnStyle: LLVM\n")
    with Client("--device", "cpu", options={"trusted": trusted}, env=tools.environment) as client:
        client.configure(trusted=True, budget=5)
        cpp = client.open(CPP, path=tmp_path / "a.cpp")
        pseudo = client.open(ECHO, "pseudo", tmp_path / "b.pseudo")
        save(client, pseudo)
        assert all(offers(client, cpp)) and offers(client, pseudo)[2]
        for document in (cpp, pseudo):
            command = {"command": "c3po.translateFile", "arguments": [document["uri"]]}
            client.reply(client.start("workspace/executeCommand", command))
        assert "cin >> n;" in client.request("c3po/preview", {"textDocument": pseudo})["code"]
        assert save_cpp(client, pseudo)["result"]["ok"]
        built = client.reply(client.start("c3po/build", {"textDocument": pseudo, "tests": str(tests)}))
        assert built["result"]["ok"] if trusted else "trusted workspace" in built["error"]["message"]
        client.request("textDocument/hover", hover_at(pseudo))
    assert set(tools.runs()) == ({"g++", "clang-format", "program"} if trusted else set())

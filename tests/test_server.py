import os

import pytest

from lsp_client import Client

# A form feed and U+2028 end no line, and the emoji has another width in each encoding.
TOP = "// \f \u2028 😀\r\n#include <iostream>\r\nint main() {\r\n    int n;\r\n"
AUTOMATIC = 2


def main(*body):
    return TOP + "".join(f"    {line}\r\n" for line in body) + "}\r\n"


def at(line, character=0):
    return {"line": line, "character": character}


def actions(client, document, start, end=None, **context):
    params = {"textDocument": document, "range": {"start": start, "end": end or start}}
    return client.request("textDocument/codeAction", params | {"context": {"diagnostics": [], **context}})


def edits_of(edit):
    return (
        edit["documentChanges"][0]["edits"] if "documentChanges" in edit else [*edit["changes"].values()][0]
    )


def hover(client, document, line):
    return client.request("textDocument/hover", {"textDocument": document, "position": at(line, 6)})


def inline(client, document, position):
    params = {"textDocument": document, "position": position, "context": {"triggerKind": AUTOMATIC}}
    return client.request("textDocument/inlineCompletion", params)


def change(client, document, start, end, text):
    changes = [{"range": {"start": start, "end": end}, "text": text}]
    client.notify(
        "textDocument/didChange", {"textDocument": document | {"version": 2}, "contentChanges": changes}
    )


@pytest.fixture(scope="module", params=["utf-8", "utf-16", "utf-32"])
def client(request):
    with Client(
        "--stdio", "--device", "cpu", encoding=request.param, versioned=request.param != "utf-32"
    ) as client:
        yield client


@pytest.fixture(scope="module")
def vscode():
    with Client(options={"device": "cpu", "appendGhostText": True}) as client:
        yield client


def test_capabilities(client):
    assert client.capabilities["positionEncoding"] == client.encoding
    assert {"codeActionProvider", "hoverProvider", "inlineCompletionProvider"} <= client.capabilities.keys()


@pytest.mark.parametrize("marker", ["", "// "])
def test_the_three_features(client, marker):
    line = marker + 'print "😀é"'
    text = main(line)
    document, end = client.open(text), at(4, 4 + client.width(line))
    preview = hover(client, document, 4)
    code = preview["contents"]["value"].split("\n")[1]
    assert code.startswith('std::cout << "😀é"')
    assert preview["range"] == {"start": at(4, 4), "end": end}

    expected = main(line, code) if marker else main(code)
    preferred, *others = actions(client, document, end)
    assert preferred["isPreferred"] and not any(other["isPreferred"] for other in others)
    assert client.apply(text, edits_of(preferred["edit"])) == expected
    assert client.apply(text, inline(client, document, end)) == expected


def test_selection_leaves_out_the_line_that_it_only_touches(client):
    text = main("while n > 0", "    read n", "read n")
    edit = actions(client, client.open(text), at(4), at(6))[0]["edit"]
    assert client.apply(text, edits_of(edit)) == main("while (n > 0) {", "    std::cin >> n;", "}", "read n")


def test_incremental_change_after_emoji(client):
    document = client.open(main('print "😀a"'))
    column = client.width('    print "😀')
    change(client, document, at(4, column), at(4, 999), 'b"')
    edit = actions(client, document, at(4))[0]["edit"]
    assert '"😀b"' in edits_of(edit)[0]["newText"]
    if client.encoding == "utf-32":
        assert edit.keys() == {"changes"}
    else:
        assert edit["documentChanges"][0]["textDocument"]["version"] == 2


def test_an_answer_is_for_the_version_that_was_asked_about(vscode):
    document = vscode.open(main("read n"))
    params = {
        "textDocument": document,
        "range": {"start": at(4), "end": at(4)},
        "context": {"diagnostics": []},
    }
    request = vscode.start("textDocument/codeAction", params)
    change(vscode, document, at(0), at(0), "\r\n")
    [answer] = vscode.reply(request)["result"][0]["edit"]["documentChanges"]
    assert (answer["textDocument"]["version"], answer["edits"][0]["range"]["start"]["line"]) == (1, 4)


def test_nothing_on_cpp_unopened_files_or_other_kinds(vscode, tmp_path):
    (path := tmp_path / "a.cpp").write_text(main("read n"))
    document = vscode.open(main("read n"))
    assert hover(vscode, {"uri": path.as_uri()}, 4) is None
    assert hover(vscode, document, 3) is None
    assert hover(vscode, document, 99) is None
    assert actions(vscode, document, at(3)) == []
    assert actions(vscode, document, at(4), only=["source.fixAll"]) == []
    vscode.notify("textDocument/didClose", {"textDocument": document})
    assert hover(vscode, document, 4) is None


def test_pseudo_language(vscode):
    preview = hover(vscode, vscode.open("read n\nread n\n", "pseudo"), 1)
    assert preview["contents"]["value"].startswith("```cpp\ncin >> n;\n```")


def test_accepted_ghost_text_replaces_the_bare_line_and_adds_includes(vscode):
    text = "void f(int n) {\n    read n\n}\n"
    document = vscode.open(text)
    [item] = inline(vscode, document, at(1, 10))
    assert item["insertText"] == "\n    std::cin >> n;"
    change(vscode, document, at(1, 10), at(1, 10), item["insertText"])
    vscode.request(
        "workspace/executeCommand", {key: item["command"][key] for key in ("command", "arguments")}
    )
    edits = edits_of(vscode.received.pop()["params"]["edit"])
    assert (
        vscode.apply(vscode.apply(text, [item]), edits)
        == "#include <iostream>\n\nvoid f(int n) {\n    std::cin >> n;\n}\n"
    )


def test_a_line_over_the_limit_is_refused_once(vscode):
    document = vscode.open(main("print " + "n " * 1000))
    vscode.received.clear()
    assert [hover(vscode, document, 4), actions(vscode, document, at(4))] == [None, []]
    assert [each["params"]["message"] for each in vscode.received] == [
        "C3PO: line 5 is longer than 2,000 characters"
    ]


def test_requests_wait_for_the_model_and_can_be_cancelled(tmp_path):
    os.mkfifo(tmp_path / "model.json")  # so the model goes on loading until the test writes it
    with Client("--model", tmp_path) as client:
        params = {"textDocument": client.open(main("read n")), "position": at(4)}
        requests = [client.start("textDocument/hover", params) for _ in range(50)]
        for request in requests[:-1]:
            client.notify("$/cancelRequest", {"id": request})
        assert {client.reply(request)["error"]["code"] for request in requests[:-1]} == {-32800}
        (tmp_path / "model.json").write_text("{")
        assert client.reply(requests[-1])["result"] is None
        [shown] = client.received
        assert (
            shown["method"] == "window/showMessage" and "the model is damaged" in shown["params"]["message"]
        )
        client.request("shutdown", None)
        client.notify("exit", None)
        assert client.process.wait(10) == 0

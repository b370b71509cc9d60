"""Code actions, completions and commands, through the real server."""

import os
import shutil

import pytest

from c3po.model import SHIPPED
from editor import AUTOMATIC, INVOKED, Editor, GhostClient
from lsp_client import Client

TOP = "#include <iostream>\nusing namespace std;\n\nint main() {\n    int n = 3, k = 4;\n"


def main(body):
    return TOP + "".join(f"    {line}\n" for line in body.split("\n")) + "}\n"


def titles(actions):
    return [action["title"] for action in actions if not action["title"].startswith("Translate as")]


def told(client):
    return [message["message"] for message in client.sent("window/showMessage")]


@pytest.fixture(scope="module")
def client():
    with Client("--device", "cpu") as client:
        yield client


@pytest.fixture(scope="module")
def vscode():
    with GhostClient("--device", "cpu", options={"appendGhostText": True}) as client:
        yield client


def test_what_is_offered(client):
    editor = Editor(client, main("read n\n// read k\nn++;"))
    offered = editor.actions(editor.after("read n"))
    assert titles(offered) == [
        "Translate to C++",
        "Translate to C++, keeping the pseudocode as a comment",
        "Translate the whole file to C++",
    ]
    assert [each["isPreferred"] for each in offered] == [True] + [False] * (len(offered) - 1)
    assert titles(editor.actions(editor.after("read k")))[1] == "Translate to C++, removing the comment"
    assert editor.actions(editor.after("n++")) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_translating_again_replaces(client, newline):
    editor = Editor(client, "void f(int n, int k) {\n    // read m\n    n++;\n}\n".replace("\n", newline))
    editor.choose("read m")
    editor.type("void", f"// 😀{newline}void")
    editor.type("read m", "read k")
    assert editor.choose("read k") == "Translate to C++, replacing the earlier translation"
    function = "void f(int n, int k) {\n    // read k\n    std::cin >> k;\n    n++;\n}\n"
    expected = "#include <iostream>\n\n// 😀\n" + function
    assert editor.text == expected.replace("\n", newline)
    assert editor.choose("read k") == "Translate to C++, as it is below already"
    assert editor.text == expected.replace("\n", newline)


@pytest.mark.parametrize(
    ("changes", "after"),
    [
        ([("cin >> n;", "cin >> n >> ws;")], "// read k\ncin >> k;\ncin >> n >> ws;"),
        ([("cin >> n;", "cin >> n;  // mine")], "// read k\ncin >> k;\ncin >> n;  // mine"),
        ([("cin >> n;", "n++;\n    cin >> n;")], "// read k\ncin >> k;\nn++;\ncin >> n;"),
        ([("cin >> n;", "cin >> n;\n    n++;")], "// read k\ncin >> k;\nn++;"),
        ([("cin >> n;", "cin >> nn;"), ("nn;", "n;")], "// read k\ncin >> k;"),
        ([("    // read n\n", ""), ("    cin", "    // read n\n    cin")], "// read k\ncin >> k;"),
        (
            [("    // read n\n", ""), ("    cin", "    // read n too\n    cin"), (" too", " ")],
            "// read k \ncin >> k;\ncin >> n;",
        ),
    ],
)
def test_code_edited_by_hand_is_never_overwritten(client, changes, after):
    editor = Editor(client, main("// read n"))
    editor.choose("read n")
    for old, new in changes:
        editor.type(old, new)
    editor.type("read n", "read k")
    editor.choose("read k")
    assert editor.text == main(after)


def test_code_that_c3po_did_not_write_is_never_replaced(client):
    editor = Editor(client, main("// read n\ncin >> n;"))
    assert "may do this already" in editor.actions(editor.after("read n"))[0]["title"]
    editor.type("read n", "read k")
    editor.choose("read k")
    assert editor.text == main("// read k\ncin >> k;\ncin >> n;")


def test_an_equal_line_elsewhere_is_not_taken_for_the_translation(client):
    editor = Editor(client, main("// read n\nk++;\ncin >> n;"))
    editor.choose("read n")
    editor.type("k++;\n", "k++;\n    // read k\n")
    editor.choose("read k")
    assert editor.text == main("// read n\ncin >> n;\nk++;\n// read k\ncin >> k;\ncin >> n;")


def test_memory_follows_undo_and_redo_and_ends_with_the_document(client, tmp_path):
    editor = Editor(client, before := main("// read n"), path=tmp_path / "a.cpp")
    editor.choose("read n")
    after = editor.text
    editor.reset(before)
    assert titles(editor.actions(editor.after("read n")))[0] == "Translate to C++"
    editor.reset(after)
    editor.reset(after.replace("read n", "read k"))
    editor.choose("read k")
    assert editor.text == main("// read k\ncin >> k;")
    client.notify("textDocument/didClose", {"textDocument": editor.document})
    editor = Editor(client, editor.text.replace("read k", "read n"), path=tmp_path / "a.cpp")
    editor.choose("read n")
    assert editor.text == main("// read n\ncin >> n;\ncin >> k;")


@pytest.mark.parametrize("before", ["// while n > 0", "// while n > 0\n    n--;"])
def test_a_new_head_keeps_the_body_that_the_user_wrote(client, before):
    editor = Editor(client, main(before))
    editor.choose("n > 0")
    editor.type("(n > 0) {", "(n > 0) {\n        k--;")
    for old, new in [("n > 0", "k > 0"), ("k > 0", "k > 1")]:
        editor.type(old, new)
        editor.choose(new)
        body = "    k--;\n" + "    n--;\n" * ("n--" in before)
        assert editor.text == main(f"// while {new}\nwhile ({new}) {{\n{body}}}")
    editor.type("while k > 1", "read n")
    editor.choose("read n")
    assert editor.text == main(f"// read n\ncin >> n;\nwhile (k > 1) {{\n{body}}}")


def test_comments_that_were_translated_together_are_so_again(client):
    editor = Editor(client, main("// read n\n// read k"))
    editor.choose("read n", until="read k")
    editor.type("read k", "read k\n    // read m")
    editor.choose("read k")
    assert editor.text == main("// read n\n// read k\n// read m\ncin >> n;\ncin >> k;\nint m = 0;\ncin >> m;")


def test_an_alternative_takes_the_place_of_the_first_choice(client):
    editor = Editor(client, main("// frobnicate n with k"))
    editor.choose("with k")
    first = editor.text
    editor.choose("with k", "Translate as")
    other = Editor(client, main("// frobnicate n with k"))
    other.choose("with k", "Translate as")
    # An include that the first choice brought stays, since other code may have come to need it.
    first, second, wanted = (each.partition("int main")[2] for each in (first, editor.text, other.text))
    assert first != second == wanted


def test_pseudocode_kept_as_a_comment_can_be_translated_again(client):
    editor = Editor(client, main("while n > 0\n    read n"))
    editor.choose("n > 0", "keeping")
    editor.type("read n", "read k")
    editor.choose("read k")
    assert editor.text == main("// while n > 0\n//     read k\nwhile (n > 0) {\n    cin >> k;\n}")


def test_accepted_ghost_text_is_remembered_and_not_offered_twice(vscode):
    editor = Editor(vscode, "void f(int n, int k) {\n    // read n\n}\n")
    [item] = editor.inline(editor.after("read n"))
    editor.apply([item])
    editor.run(item["command"])
    editor.type("read n", "read k")
    assert editor.inline(editor.after("read k"), INVOKED) == []
    editor.choose("read k")
    assert (
        editor.text == "#include <iostream>\n\nvoid f(int n, int k) {\n    // read k\n    std::cin >> k;\n}\n"
    )


def test_only_our_own_client_gets_the_form_that_deletes_the_line(client, vscode):
    theirs, ours = (Editor(each, main("read n")) for each in (client, vscode))
    [item] = theirs.inline(theirs.after("read n"))
    assert (item["insertText"], item["filterText"], item.get("command")) == ("cin >> n;", "read n", None)
    [item] = ours.inline(ours.after("read n"))
    ours.apply([item])
    assert ours.text == main("read n\ncin >> n;")
    ours.run(item["command"])
    assert ours.text == main("cin >> n;")


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        ("read n", "read n", "std::cin >> n;"),
        ("// read n", "// read n", "// read n\n    std::cin >> n;"),
        ("// read n\n    ", None, "// read n\n    std::cin >> n;"),
    ],
)
def test_ordinary_completion(client, before, typed, after):
    editor = Editor(client, f"void f(int n) {{\n    {before}\n}}\n")
    cursor = editor.after(before)
    [item] = editor.completions(cursor)
    assert item.get("filterText") == typed
    assert item["kind"] == 1  # Text: Helix would indent a Snippet twice
    assert item["textEdit"]["range"] == {"start": cursor | {"character": 4}, "end": cursor}
    editor.complete(item)
    assert editor.text == f"#include <iostream>\n\nvoid f(int n) {{\n    {after}\n}}\n"


def test_ordinary_completion_is_quiet_on_cpp_and_beside_ghost_text(client, vscode):
    line = "for (int i = 0; i < n; ++i) k += i;"
    for end in range(len(line) + 1):
        editor = Editor(client, main(line[:end]))
        assert editor.completions(editor.at(len(TOP) + 4 + end)) == []
    editor = Editor(vscode, main("read n"))
    assert editor.ask("completion", editor.after("read n")) is None


def test_the_setting_switches_completions_off_and_leaves_the_actions(client):
    editor = Editor(client, main("read n"))
    cursor = editor.after("read n")
    client.configure(ghostText=False)
    answers = editor.inline(cursor), editor.completions(cursor), bool(editor.actions(cursor))
    client.configure(ghostText=True)
    assert answers == ([], [], True)


def test_accepting_a_declaration_braces_its_case_and_is_remembered(vscode):
    editor = Editor(vscode, main("switch (n) {\ncase 1:\n    // read m\ndefault:\n    break;\n}"))
    [item] = editor.inline(editor.after("read m"), INVOKED)
    editor.apply([item])
    editor.run(item["command"])
    assert "case 1: {\n" in editor.text and ">> m;\n    }\n    default:" in editor.text
    editor.type("read m", "read n")
    assert "replacing" in editor.choose("read n")


def test_whole_file(client):
    editor = Editor(client, main("// read m\nn++;\n// read n\ncin >> n;\nread k\n// read k"))
    editor.choose("read k", "whole file")
    assert len(client.sent("workspace/applyEdit")) == 1  # so one undo reverts it
    expected = "// read m\nint m = 0;\ncin >> m;\nn++;\n// read n\ncin >> n;\ncin >> k;\n// read k\ncin >> k;"
    assert editor.text == main(expected)
    assert told(client) == ["C3PO: translated 3 lines."]
    editor.run({"command": "c3po.translateFile", "arguments": [editor.document["uri"]]})
    assert (editor.text, told(client)) == (main(expected), ["C3PO: found no pseudocode to translate."])
    editor.type("// read k", "// read n")
    editor.choose("cin >> k;\n    // read n")
    assert editor.text.endswith("    cin >> k;\n    // read n\n    cin >> n;\n}\n")


def test_no_edit_without_a_version_is_sent_for_a_text_that_has_changed(tmp_path):
    shutil.copytree(SHIPPED, tmp_path, ignore=shutil.ignore_patterns("model.json"), dirs_exist_ok=True)
    os.mkfifo(tmp_path / "model.json")  # so the requests wait until the test writes it
    with Client("--device", "cpu", "--model", tmp_path, versioned=False) as client:
        editor = Editor(client, main("read n"))
        at, document = editor.after("read n"), {"textDocument": editor.document}
        requests = [
            (
                "textDocument/codeAction",
                document | {"range": {"start": at, "end": at}, "context": {"diagnostics": []}},
            ),
            (
                "textDocument/inlineCompletion",
                document | {"position": at, "context": {"triggerKind": AUTOMATIC}},
            ),
            ("textDocument/completion", document | {"position": at}),
            (
                "workspace/executeCommand",
                {"command": "c3po.translateFile", "arguments": [editor.document["uri"]]},
            ),
        ]
        numbers = [client.start(*request) for request in requests]
        editor.type("int main", "\nint main")
        client.request("textDocument/hover", {"textDocument": {"uri": "untitled:none"}, "position": at})
        (tmp_path / "model.json").write_bytes((SHIPPED / "model.json").read_bytes())
        answers = [client.reply(number)["result"] for number in numbers]
        assert answers == [[], [], {"isIncomplete": True, "items": []}, None]
        assert client.sent("workspace/applyEdit") == []
        assert "changed" in told(client)[0]


def test_tidying_up_after_ghost_text_spares_a_line_that_has_changed(vscode):
    editor = Editor(vscode, main("read n"))
    [item] = editor.inline(editor.after("read n"))
    editor.apply([item])
    editor.type("read n", "read n and k")
    editor.run(item["command"])
    assert editor.text == main("read n and k\ncin >> n;")


def test_a_project_that_is_switched_off_gets_nothing(client, tmp_path):
    (tmp_path / "c3po.toml").write_text("format = 1\nenabled = false\n")
    editor = Editor(client, main("// read n\nk++;"), path=tmp_path / "a.cpp")
    at = editor.after("read n")
    answers = editor.actions(at), editor.inline(at), editor.ask("hover", at), editor.ask("completion", at)
    assert answers == ([], [], None, None)

"""Teaching a phrase from the editor, and the project's settings, through the real server."""

import pytest

from c3po.editing import Document
from c3po.editing.lessons import Lesson, lesson_at
from editor import AUTOMATIC, Editor
from lsp_client import Client

TOP = '#include "book.h"\n\nvoid f(Book& book, Book& ledger, Order order, Order quote, int n) {\n'
EXAMPLE = "// retire order from book\nbook.Retire(order.id(), kNow);"
RETIRED = "ledger.Retire(quote.id(), kNow);"


def function(body):
    return TOP + "".join(f"    {line}\n" for line in body.split("\n")) + "}\n"


@pytest.fixture(scope="module")
def client():
    with Client("--device", "cpu") as client:
        yield client


@pytest.mark.parametrize(
    ("body", "lines", "code"),
    [
        ("// do it\na();\nb();", (0, 0), "a();"),
        ("// do it\na();\nb();", (1, 1), "a();"),
        ("// do it\na();\nb();", (0, 2), "a();\nb();"),
        ("// do it\na(1,\n  2);\nb();", (0, 0), "a(1,\n  2);"),
        ("// do it\nif (n) {\n  a();\n}\nelse b();\nc();", (0, 0), "if (n) {\n  a();\n}\nelse b();"),
        ("// for each live order\nfor (auto o : live) {\n  a();\n}", (0, 0), "for (auto o : live) {"),
        ("// do it\n\na();", (0, 0), None),
        ("// do it", (0, 0), None),
        ("// do it\nread the number n", (0, 0), None),
        ("// TODO: do it\na();", (0, 0), None),
        ("// do it\na();\nb();", (2, 2), None),
    ],
)
def test_what_the_code_under_a_comment_is(body, lines, code):
    expected = code and Lesson(body.split("\n")[0][3:], code)
    assert lesson_at(Document(function(body)), *(line + 3 for line in lines)) == expected


def test_a_remembered_phrase_is_in_effect_at_once_and_only_in_its_project(client, tmp_path):
    (tmp_path / "ours").mkdir()
    editor = Editor(
        client, function(f"{EXAMPLE}\n\n// retire quote from ledger"), path=tmp_path / "ours/a.cpp"
    )
    assert (
        editor.choose("from book", "Remember") == "Remember this translation: book.Retire(order.id(), kNow);"
    )
    assert [each["message"] for each in client.sent("window/showMessage")] == [
        "C3PO: remembered 'retire order from book' in c3po.toml, with the slots order, book."
    ]
    cursor = editor.after("from ledger")
    assert "Taught phrase: `retire order from book`" in editor.ask("hover", cursor)["contents"]["value"]
    assert [item["insertText"] for item in editor.inline(cursor)] == [f"\n    {RETIRED}"]
    assert editor.inline(editor.after("from book")) == []

    bare = Editor(client, function("retire quote from ledger"), path=tmp_path / "ours/b.cpp")
    bare.choose("from ledger")
    assert bare.text == function(RETIRED)
    other = Editor(client, function("// retire quote from ledger"), path=tmp_path / "c.cpp")
    assert "kNow" not in str(other.actions(other.after("from ledger")))


def test_a_taught_head_takes_its_body(client, tmp_path):
    (tmp_path / "c3po.toml").write_text('format = 1\n[phrases]\n"holding {book}" = "if (book.Lock())"\n')
    editor = Editor(client, function("holding ledger\n    n++;\nn--;"), path=tmp_path / "a.cpp")
    editor.choose("holding ledger")
    assert editor.text == function("if (ledger.Lock()) {\n    n++;\n}\nn--;")


def test_prose_is_offered_for_teaching_only_on_request(client, tmp_path):
    text = function("// This is slow, but we have not found anything better so far.\nn++;")
    editor, unsaved = Editor(client, text, path=tmp_path / "a.cpp"), Editor(client, text)
    at = editor.after("slow")
    assert [each["title"] for each in editor.actions(at)] == ["Remember this translation: n++;"]
    assert editor.actions(at, trigger=AUTOMATIC) == unsaved.actions(at) == []


def test_a_phrase_that_cannot_be_taught_says_why(client, tmp_path):
    editor = Editor(client, function("// 1 + 2\nn = 1 + 2;"), path=tmp_path / "a.cpp")
    editor.choose("// 1 + 2", "Remember")
    [shown] = client.sent("window/showMessage")
    assert shown["message"].startswith("C3PO: cannot remember this: a phrase needs a word")
    assert not (tmp_path / "c3po.toml").exists()


@pytest.mark.parametrize("integer", ["int", "long long"])
@pytest.mark.parametrize("name", ["a.cpp", "a.pseudo"])
def test_the_integer_type_of_the_project_is_used(client, tmp_path, name, integer):
    (tmp_path / "c3po.toml").write_text(f'format = 1\ninteger = "{integer}"\n')
    text = function("read m") if name == "a.cpp" else "read m\n"
    for title in ("Translate to C++", "whole file"):
        editor = Editor(client, text, path=tmp_path / name)
        editor.choose("read m", title)
        assert f"{integer} m" in editor.text

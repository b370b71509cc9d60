"""Random documents and edits, through the real server, in each position encoding."""

import random
import re

import pytest

from editor import INVOKED, LINE_END, Editor
from lsp_client import Client

ODD = ["😀", "é", "𝔘", "中", "\f", "\u2028", "\u0085", "\v", " ", "\t", "a", "e\u0301"]
BREAKS = ["\n", "\r\n", "\r"]
INCLUDES = re.compile(r"(?:#include <\w+>(?:\r\n|\r|\n)+)+")


@pytest.fixture(scope="module", params=["utf-8", "utf-16", "utf-32"])
def client(request):
    with Client("--device", "cpu", encoding=request.param) as client:
        yield client


def noise(rng, pieces, longest=6):
    return "".join(rng.choices(pieces, k=rng.randint(0, longest)))


def place(rng, text):
    """An offset that a position can name: not inside a CRLF."""
    offset = rng.randint(0, len(text))
    return offset - (text[max(offset - 1, 0) : offset + 1] == "\r\n")


def server_text(editor):
    """The server's copy of the lines, read back by having them all kept inside a translated block."""
    editor.splice(0, 0, "void f(int n) {\n  // while n > 0\n    n--;\n    /* ")
    editor.splice(len(editor.text), len(editor.text), " */\n    n--;\n}")
    [edit] = editor.edits_of(editor.actions(editor.after("n > 0"))[0]["edit"])
    return edit["newText"]


def test_the_server_holds_the_text_that_the_client_holds(client):
    rng = random.Random(1)
    for _ in range(40):
        editor = Editor(client, noise(rng, ODD + BREAKS, 30))
        for _ in range(12):
            start, stop = sorted([place(rng, editor.text), place(rng, editor.text)])
            editor.splice(start, rng.choice([start, start, stop]), noise(rng, ODD + BREAKS))
        lines = LINE_END.split(editor.text)
        echoed = server_text(editor)
        assert echoed[echoed.index("/* ") + 3 : echoed.index(" */")].split("\n") == lines


def row(rng):
    """A line, and whether it is pseudocode that an edit may replace."""
    text = noise(rng, ODD)
    return rng.choice(
        [
            ("read n", True),
            (f'print "x{text}"', True),
            (f'// print "x{text}"', True),
            ("// read n", True),
            ("while n > 0", True),
            ("// while n > 0", True),
            (f'f("{text}");', False),
            (f"n++;  // {text}", False),
            (f"/* {text} */ n--;", False),
            (f"/// {text}", False),
            ("", False),
        ]
    )


def offers(editor, line, end):
    """Each way to translate a line, as its edits."""
    for action in editor.actions({"line": line, "character": 0}):
        if "edit" in action:
            yield editor.edits_of(action["edit"])
    yield from ([item] for item in editor.inline(end, INVOKED))
    yield from ([*item["additionalTextEdits"], item["textEdit"]] for item in editor.completions(end))


def test_an_edit_changes_only_its_own_line_and_the_includes(client):
    rng, checked = random.Random(2), 0
    for _ in range(30):
        newline, is_mixed = rng.choice(BREAKS), rng.random() < 0.3
        rows = [(f"/// {noise(rng, ODD)}", False), ("void g(int n) {", False)]
        rows += [("  " + text, is_own) for text, is_own in (row(rng) for _ in range(6))] + [("}", False)]
        ends = [newline, *(rng.choice(BREAKS) if is_mixed else newline for _ in rows[1:])]
        editor = Editor(client, "")
        for (text, _), end in zip(rows, ends, strict=True):
            editor.splice(len(editor.text), len(editor.text), text + end)
        start = 0
        for line, ((text, is_own), end) in enumerate(zip(rows, ends, strict=True)):
            for edits in offers(editor, line, editor.at(start + len(text))):
                *includes, (first, last, code) = editor.spans(edits)
                # Ghost text on a blank line belongs to the comment above it.
                assert is_own or not text.strip() and first == last
                assert start <= first <= last <= start + len(text)
                assert set(LINE_END.findall(code)) <= {newline} and newline * 2 not in code
                for at, stop, include in includes:
                    assert at == stop <= editor.text.index("void") and INCLUDES.fullmatch(include)
                    assert editor.at(at)["character"] == 0
                checked += 1
            start += len(text + end)
    assert checked > 200


def test_translating_again_never_loses_what_was_typed(client):
    rng, replaced = random.Random(3), 0
    comments = ["// read n", "// print n", "// while n > 0", "// read k"]
    for _ in range(8):
        editor = Editor(client, "#include <iostream>\nvoid g(int n, int k) {\n  // read n\n  // print n\n}\n")
        typed = []
        for step in range(25):
            rows = list(re.finditer(r"(?m)^ .*", editor.text))
            line, comment = rng.choice(rows), rng.choice([row for row in rows if row[0].startswith("  //")])
            mine = f"mine{step}();"
            if (move := rng.random()) < 0.2:
                addition = f"\n  {mine}" if "//" in line[0] or rng.random() < 0.5 else f" {mine}"
                editor.splice(line.end(), line.end(), addition)
                typed.append(mine)
            elif move < 0.3:
                editor.splice(line.start(), line.start(), f"  {rng.choice(comments)}\n")
            elif move < 0.6:
                editor.splice(comment.start() + 2, comment.end(), rng.choice(comments))
            else:
                best = editor.actions(editor.at(comment.end()))[0]
                editor.apply(editor.edits_of(best["edit"]))
                replaced += "replacing" in best["title"]
            assert [editor.text.count(each) for each in typed] == [1] * len(typed)
            assert editor.text.count("{") == editor.text.count("}")
    assert replaced > 5

"""What the user wrote is never read as markup or as code, by a compiler or by a Markdown renderer."""

import subprocess
from html import unescape
from re import findall

import pytest
from markdown_it import MarkdownIt

from c3po.editing import Document, apply, suggest
from c3po.editing.describing import markdown
from c3po.translator import Translator

TEXTS = [
    "*/ a /*",
    "a // b",
    "C:\\",
    'it\'s "so"',
    "`a` ``b`` ```",
    "<img src=x onerror=f()> </code> &amp;",
    "[a](command:run) ![b](c.png) <http://d.test>",
    "**a** _b_ # c | d",
    "a\u2028b\fc 😀",
]


@pytest.fixture(scope="module")
def translator():
    return Translator(device="cpu")


def literal(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def function(line):
    return Document(f"void f(int n) {{\n    {line}\n    n++;\n}}\n")


def test_strings_and_comments_compile_and_print_as_written(translator, tmp_path):
    bodies, expected = [], []
    for text in TEXTS:
        for line in (f"print {literal(text)}", f"// print {literal(text)}"):
            document = function(line)
            found = suggest(translator, document, 1, 1)
            bodies += [apply(document.text, each.edits[-1:]) for each in (found, found.other_form)]
            expected += [text] * 2
        # Only a .pseudo file lets a line end in a backslash; in C++ the next line would belong to it.
        document = Document(f'print "ok"  # {text}', language="pseudo")
        kept = apply(document.text, suggest(translator, document, 0, 0).other_form.edits)
        assert kept.startswith(f'// print "ok"  # {text}')
        bodies.append(f"void f(int) {{\nusing namespace std;\n{kept}\n}}\n")
        expected.append("ok")
    spaces = "".join(f"namespace n{index} {{\n{body}}}\n" for index, body in enumerate(bodies))
    calls = "".join(f"n{index}::f(0); std::cout << '\\1';\n" for index in range(len(bodies)))
    (tmp_path / "a.cpp").write_text(f"#include <iostream>\n{spaces}int main() {{\n{calls}}}\n", "utf-8")
    subprocess.run(["c++", "-std=c++17", "-Werror=comment", "a.cpp"], cwd=tmp_path, check=True)
    output = subprocess.run([tmp_path / "a.out"], capture_output=True, check=True).stdout.decode()
    assert [each.removesuffix("\n") for each in output.split("\1")[:-1]] == expected


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize(
    "line", ["print {literal}", "// print {literal}", 'print "a", n  // {text} .', "print n and {text} ."]
)
def test_hovers_hold_no_markup_of_the_users(translator, line, text):
    found = suggest(translator, function(line.format(literal=literal(text), text=text)), 1, 1, preview=True)
    assert found or line.startswith("print n")
    if found:
        html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown(found))
        own = html.replace("<strong>not sure: check it</strong>", "")
        assert set(findall(r"<(\w+)", own)) <= {"pre", "code", "p", "br"}
        [block] = findall(r'(?s)<pre><code class="language-cpp">(.*)\n</code></pre>', html)
        assert unescape(block) == found.code
        assert set(found.copied) <= set(map(unescape, findall(r"<code>(.*?)</code>", html)))

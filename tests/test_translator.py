import re
from pathlib import Path

import pytest

from c3po import Translator
from c3po.build.compiler import require_compiler
from c3po.build.testing import first_failure, read_tests
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.program import Line

ROOT = Path(__file__).parent.parent
EXAMPLES = sorted((ROOT / "examples").glob("*.pseudo"))
GUIDE = (ROOT / "docs" / "writing.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def translator():
    return Translator(device="cpu")


def choose(translator, text, declarations, role="open"):
    scope = Scope()
    declare(declarations, scope)
    return translator.choose([Line(0, text, role)], scope)[0][0]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_examples_run_first_time(translator, example):
    translation = translator.translate(example.read_text(encoding="utf-8"), budget=0)
    assert translation.ok
    assert "bits/stdc++" not in translation.code
    with require_compiler().build(translation.code) as built:
        assert not built.errors
        assert first_failure(built.program, read_tests(example.parent / "tests" / example.stem)) is None


@pytest.mark.parametrize(("text", "code"), re.findall(r"^\| `(.*)` \| `(.*)` \|$", GUIDE, re.MULTILINE))
def test_the_guide_tells_the_truth(translator, text, code):
    declarations = re.search(r"```cpp\n(.*?)```", GUIDE, re.DOTALL)[1]
    assert choose(translator, text, declarations).code == code.replace("\\|", "|")


@pytest.mark.parametrize(
    ("declaration", "code"),
    [
        ("vector<int> items;", "items.push_back(x);"),
        ("set<int> items;", "items.insert(x);"),
        ("queue<int> items;", "items.push(x);"),
        ("double items;", "items += x;"),
    ],
)
def test_the_type_decides_what_adding_means(translator, declaration, code):
    assert choose(translator, "add x to items", "int x; " + declaration).code == code


@pytest.mark.parametrize(
    ("text", "code", "reason"),
    [
        ("append smalest to results", "results.push_back(smallest);", "'smalest' is taken for 'smallest'"),
        ("multiply total byk", "total *= k;", "'byk' is taken for 'by k'"),
    ],
)
def test_a_lost_word_is_read_as_its_likely_spelling(translator, text, code, reason):
    statement = choose(translator, text, "vector<int> results; int smallest, total, k;", "statement")
    assert (statement.code, statement.status, statement.reasons) == (code, "doubtful", (reason,))


def test_copies_reorder_and_repeat(translator):
    statement = choose(translator, "subtract zib from zab, then print zab", "int zib, zab;")
    assert statement.code == "zab -= zib; cout << zab << endl;"
    assert statement.candidates[0].copied == ("zib", "zab")


@pytest.mark.parametrize("text", ["for i from 0 to n", "for i from 1 to n"])
def test_the_other_reading_of_a_loop_bound_comes_first(translator, text):
    first, second = (each.code for each in choose(translator, text, "int n;", "head").candidates[:2])
    assert first != second
    assert first.replace("<=", "<") == second.replace("<=", "<")


def test_a_line_with_a_part_left_out_is_not_sure(translator):
    assert choose(translator, "print n backwardsly", "int n;").status != "sure"


def test_cpp_passes_through_untouched(translator):
    line = "std::vector< int >  odd{1,3};"
    assert f"    {line}\n" in translator.translate(f"{line}\nprint the size of odd\n", budget=0).code


def test_main_is_not_doubled(translator):
    assert translator.translate("int main() {\n    print 42\n}\n", budget=0).code.count("main") == 1


def test_a_line_too_long_for_the_model_is_refused_whole(translator):
    line = "print " + " and ".join(f'"{number}"' for number in range(80))
    translation = translator.translate(line, budget=0)
    assert not translation.ok
    assert "the limit is 96" in translation.messages[0].text
    assert "#error" in translation.code
    assert "79" in translation.code


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_a_file_as_people_save_it_gives_the_same_program(translator, example):
    text = example.read_text(encoding="utf-8")
    saved = "\ufeff" + re.sub(r'"([^"]*)"', r"“\1”", text).replace(" = ", "\u00a0= ").replace("\n", " \r\n")
    assert translator.translate(saved, budget=0).code == translator.translate(text, budget=0).code


def test_an_unmarked_title_becomes_a_comment(translator):
    translation = translator.translate("A small doubling exercise\n\nread n\nprint 2 * n\n", budget=0)
    assert translation.ok
    assert "// A small doubling exercise" in translation.code


def test_a_loop_without_its_body_is_never_sure(translator):
    loop = translator.translate("read x\nwhile x > 0\nprint x\n", budget=0).statements[1]
    assert loop.status != "sure"
    assert "indent" in " ".join(loop.reasons)


def test_a_slip_in_a_name_is_a_warning_and_no_new_variable(translator):
    translation = translator.translate("total = 5\nprint totl\n", budget=0)
    assert any("'totl'" in each.text and "'total'" in each.text for each in translation.messages)
    assert translation.code.count("totl") == 0


def test_an_empty_list_is_not_a_lambda(translator):
    assert "vector<long long> xs" in translator.translate("xs = []\nappend 3 to xs\n", budget=0).code


def test_a_lambda_with_a_function_type_keeps_its_semicolon(translator):
    text = "function<void(int)> show = [&](int x) {\n    print x\n};\nshow(3);\n"
    assert "    };\n" in translator.translate(text, budget=0).code


def test_a_whole_line_is_read_past_the_line_end_that_a_number_left(translator):
    assert (
        "getline(cin >> ws, text)"
        in translator.translate("read n\nread a whole line into text\n", budget=0).code
    )


def test_an_unknown_name_is_doubted_in_a_file_but_assumed_in_a_snippet(translator):
    assert (
        "'zorbCount' is not declared"
        in choose(translator, "if n is greater than zorbCount", "int n;").reasons
    )
    assert "not declared" not in str(
        translator.translate("if n is greater than zorbCount", snippet=True).messages
    )


def test_a_familiar_word_in_a_name_s_place_is_not_lost_unseen(translator):
    for text, word in [
        ("xs.nothing();", "nothing"),
        ("int z = nope(3);", "nope"),
        ("print xs[0] + missing", "missing"),
    ]:
        found = choose(translator, text, "vector<int> xs;")
        assert found.status != "sure"
        assert word in found.code or word in " ".join(found.reasons)
    assert choose(translator, "xs.append(3);", "vector<int> xs;").status == "sure"


def test_what_is_remembered_of_a_line_follows_its_scope(translator):
    for declaration, member in [("vector", "push_back"), ("set", "insert"), ("vector", "push_back")]:
        text = f"struct Box {{\n    {declaration}<int> items;\n}};\nBox box;\nadd 3 to box.items\n"
        assert f"box.items.{member}(3);" in translator.translate(text, budget=0).code


def test_an_edited_program_comes_out_as_it_would_from_a_new_translator(translator):
    text = EXAMPLES[0].read_text(encoding="utf-8")
    translator.translate(text, budget=0)
    rows = text.splitlines(keepends=True)
    for gone in range(0, len(rows), 3):
        edited = "".join(rows[:gone] + rows[gone + 1 :])
        warm, new = (each.translate(edited, budget=0) for each in (translator, Translator(device="cpu")))
        assert warm.code == new.code


def test_what_is_called_a_list_keeps_its_duplicates(translator):
    code = translator.translate("make an empty list called marks\nput 3 in marks\n", budget=0).code
    assert "marks.push_back(3);" in code

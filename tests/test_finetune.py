"""Mining pairs from a source folder, and tuning the shipped model on them."""

import pytest

from c3po import Translator
from c3po.errors import C3POError
from c3po.phrases.pairs import read_samples
from c3po.training.finetune import finetune
from test_cli import c3po

SOURCE = """#include "book.h"
// The entry point.
void Run(Book& book, Order quote, int lots[4]) {
    // retire the quote from the book
    book.Retire(quote.id(),
                kNow);
    Unrelated();
    // TODO: make this faster
    Slow();
    // book.Clear();
    Keep();
    // This remark runs on
    // for two lines.
    Other();

    // if the first of lots is spent
    if (lots[0] == 0) {
        // look quote up and drop it
        auto found = Find(quote);
        Drop(found);
    }
    const char* text = R"(
    // not a comment
    Nor(code);
    )";
}
"""


def test_mining(tmp_path):
    (tmp_path / "src" / ".cache").mkdir(parents=True)
    (tmp_path / "src" / "book.h").write_text("struct Book { void Retire(int a, int b); void Clear(); };\n")
    for name in ("run.cpp", ".cache/run.cpp", "run.txt"):
        (tmp_path / "src" / name).write_bytes(SOURCE.replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "src" / "latin.cpp").write_bytes(b"// caf\xe9\n")
    result = c3po("phrases", "mine", "src", "--out", "a.pairs", folder=tmp_path)
    assert (result.returncode, "latin.cpp:1: not UTF-8" in result.stderr) == (0, True)
    assert [sample[:3] for sample in read_samples(tmp_path / "a.pairs")] == [
        (
            "retire the quote from the book",
            "book.Retire(quote.id(), kNow);",
            "struct Book { void Retire(int, int); }; Order quote; Book book;",
        ),
        ("if the first of lots is spent", "if (lots[0] == 0)", "int lots[1];"),
        ("look quote up and drop it", "auto found = Find(quote); Drop(found);", "Order quote;"),
    ]
    assert c3po("phrases", "mine", "src", "--out", "a.pairs", folder=tmp_path).returncode == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# a ==> f(;\n\nhalt x -> Halt(x);\n", "a.pairs:3: expected COMMENT ==> CODE"),
        ("halt x ==> Halt(x;\n", "a.pairs:1: the code is not C"),
        ("\nscope: int (;\n", "a.pairs:2: the code is not C"),
        ("# nothing\n", "holds no pair"),
    ],
)
def test_a_faulty_file_of_pairs(tmp_path, text, message):
    (tmp_path / "a.pairs").write_text(text)
    with pytest.raises(C3POError, match=message):
        finetune(tmp_path / "a.pairs", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_tuning_learns_an_idiom_and_keeps_the_rest(tmp_path):
    names = [("order", "book"), ("bid", "venue"), ("fill", "market"), ("leg", "pool")]
    rows = [f"retire {a} from {b} ==> {b}.Retire({a}, kNow);" for a, b in names]
    (tmp_path / "a.pairs").write_text("\n".join([*rows, "word " * 200 + "==> Long();"]))
    outcome = finetune(tmp_path / "a.pairs", tmp_path / "model", steps=40, device="cpu")
    assert (outcome.pairs, [each.code for each in outcome.skipped]) == (4, ["Long();"])
    text = "retire quote from ledger\nset n to n + 2\n"
    result = Translator(tmp_path / "model", "cpu").translate(text, snippet=True)
    assert result.code in (f"ledger.Retire(quote, kNow);\n{last}\n" for last in ("n += 2;", "n = n + 2;"))
    with pytest.raises(C3POError, match="already holds a model"):
        finetune(tmp_path / "a.pairs", tmp_path / "model")

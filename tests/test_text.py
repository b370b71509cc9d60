import pytest

from c3po.read.text import clean, split_lines


def test_lines_split_only_where_an_editor_splits_them():
    assert split_lines("a\r\nb\rc\n\x0cd\u2028e\n") == ["a", "b", "c", "\x0cd\u2028e", ""]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("\ufeff\u00a0\u00a0x\u200b ⟵ a − b × c ÷ d", "  x ← a - b * c / d"),
        ("if a ≤ b ∧ ¬ c∨d ≠ 1…n", "if a <= b and not c or d != 1...n"),
        ("print “a – b isn’t ≤”, ‘×’", "print \"a – b isn’t ≤\", '×'"),
        ("if x isn’t 0 and y’s size isn’t 1", "if x isn't 0 and y's size isn't 1"),
        ("print \"“≤”\u00a0\" and '–'", "print \"“≤”\u00a0\" and '–'"),
        ('print “say "hi"”', r'print "say \"hi\""'),
        ('print a, “ “, b, “c"', 'print a, " ", b, "c"'),
        ("ｆ（ｘ）＝１", "f(x)=1"),
        ("i–;", "i--;"),
        ("\t⌊√x²⌋ ∈ ⌈π∞⌉", "\t⌊√x²⌋ ∈ ⌈π∞⌉"),
    ],
)
def test_clean(typed, plain):
    assert clean(typed) == plain
    assert clean(plain) == plain

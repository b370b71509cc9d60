import random

import pytest

from c3po.combine.fill import CHARACTER, STRING_START, Combined, combine, spell
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex
from c3po.cpp.types import INT
from c3po.read.tokens import tokenise
from c3po.training.noise import roughen
from c3po.training.normalise import normalise
from c3po.training.pair import Pair
from c3po.training.synthetic.check import check
from c3po.training.synthetic.generator import Generator
from c3po.training.synthetic.grammar import TABLES, load_grammar
from c3po.training.synthetic.written import written_pairs
from c3po.training.targets import outputs_of


@pytest.fixture(scope="module")
def grammar():
    return load_grammar()


@pytest.mark.parametrize(
    ("code", "normal"),
    [
        ("++i;", "i++;"),
        ("x = x + 1;", "x++;"),
        ("x = x * y;", "x *= y;"),
        ("x = x - a - b;", "x = x - a - b;"),
        ("y = ++i;", "y = ++i;"),
        ('std::cout << s.length() << "\\n";', "cout << s.size() << endl;"),
        ("} else if ((a < b) and (c)) {", "else if (a < b && (c))"),
        ("if (a) { b = 1; }", "if (a) b = 1;"),
        ("if (a) b = 1, c = 2;", "if (a) { b = 1; c = 2; }"),
        ("if (a) { if (b) f(); } else g();", "if (a) { if (b) f(); } else g();"),
        ("for (;;) {", "while (true)"),
        ("case 1 ... 5:", "case 1 ... 5:"),
        ("read n please", ""),
    ],
)
def test_one_spelling(code, normal):
    assert normalise(code) == lex(normal)


def outputs(text, code):
    return outputs_of(Pair(text, code, "statement", "plain", Scope()).example())


def test_names_can_only_be_copied():
    assert outputs("set total to 5", "total = 5;") == ["total", "=", "5", ";"]
    assert outputs("set it to 5", "total = 5;") is None


def test_combine_undoes_the_training_targets(grammar):
    generator, rng, usable = Generator(grammar, seed=1), random.Random(1), 0
    for _ in range(600):
        example = roughen(generator.pair(), rng).example()
        if written := outputs_of(example):
            usable += 1
            assert "".join(combine(written, example.query.tokens).parts) == "".join(example.code)
    assert usable > 570


def test_bare_words_stay_inside_their_literal():
    tokens = tokenise('print a \\ " b', Scope())
    quoted = [STRING_START, "a", "\\", '"', "b", "</string>"]
    assert len(lex(spell(combine(quoted, tokens), Scope()))) == 1
    assert combine([STRING_START, "a"], tokens) is None
    assert combine([CHARACTER, "print"], tokens) is None


def test_invented_variables_hide_nothing():
    scope = Scope()
    scope.declare("i", INT)
    parts = tuple(lex("for (int _i = 0; _i < j; _i++)"))
    assert spell(Combined(parts, frozenset("j")), scope) == "for (int k = 0; k < j; k++)"


def test_the_generator_depends_on_its_seed_alone(grammar):
    def texts(seed):
        generator = Generator(grammar, seed)
        return [generator.pair().text for _ in range(20)]

    assert texts(1) == texts(1) != texts(2)


def test_held_out_pairs_are_not_trained_on():
    training, held_out = ({pair.text for pair in written_pairs(development)} for development in (False, True))
    assert len(held_out) > 100
    assert not training & held_out


def test_the_checker_passes_a_good_table():
    assert check([TABLES / "base.phrases", TABLES / "sequences.phrases"], tries=1) == []

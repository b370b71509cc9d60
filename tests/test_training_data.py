import random
import re

import pytest

from c3po.combine.fill import CHARACTER, STRING_START, Combined, combine, spell
from c3po.cpp.declarations import declare
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex
from c3po.cpp.types import INT
from c3po.read.tokens import tokenise
from c3po.training.human import detached_pairs, loose_pairs
from c3po.training.noise import roughen
from c3po.training.normalise import normalise
from c3po.training.pair import Pair
from c3po.training.recombine import Recombiner
from c3po.training.synthetic.check import check
from c3po.training.synthetic.generator import Generator
from c3po.training.synthetic.grammar import TABLES, load_grammar
from c3po.training.synthetic.sketches import read_sketches, sketches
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


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("set a to a + b * c", "a += b * c;", "a = a + b * c;"),
        ("if a + b * b is c", "if (a + (b * b) == c)", "if (a + b * b == c)"),
        ("print 0", 'cout << "0" << endl;', "cout << 0 << endl;"),
        ("x, y = ints, y of size 5", "int y[5], x;", "int x, y[5];"),
        ("x = y, with y = 1, are ints", "int y = 1, x = y;", "int y = 1, x = y;"),
        ("sort v", "sort(v, v + c);", "sort(begin(v), end(v));"),
        ("sort c items of v", "sort(v, v + c);", "sort(v, v + c);"),
    ],
)
def test_peoples_code_follows_their_words(text, code, said):
    scope = Scope()
    declare("int a, b, c, v[9];", scope)
    assert Pair(text, code, "statement", "spoc", scope).example().code == tuple(lex(said))


def test_a_loose_line_gets_types_that_fit_it():
    scope = Scope()
    declare("string word; int k; vector<int> xs;", scope)
    typed = [Pair("", "if (word[k] == 'a') xs.push_back(k);", "statement", "spoc", scope)]
    [pair] = loose_pairs([("", "if (t[j] == 'b') found.push_back(j);")], typed)
    assert [pair.scope.lookup(name).name for name in ("t", "j", "found")] == ["string", "int", "vector"]


def test_spliced_lines_parse_and_keep_every_name(grammar):
    recombiner, generator = Recombiner(list(detached_pairs(sketches()[::40]))), Generator(grammar, seed=1)
    pairs = [pair for _ in range(300) if (pair := recombiner.pair(generator))]
    usable = [pair for pair in pairs if outputs_of(pair.example())]
    assert len(usable) > 0.95 * len(pairs) > 150
    for pair in usable:
        names = {name for name in lex(pair.code) if pair.scope.lookup(name)} - {"a", "min", "max"}
        assert names <= set(re.findall(r"\w+", pair.text)), pair


def test_each_wording_of_a_sketch_is_a_program(tmp_path):
    path = tmp_path / "one.programs"
    path.write_text(
        "# Model-written.\n\n==> int main()\n  make n ;; n = int ==> int n;\n  get n ==> cin >> n;\n"
    )
    programs = [[(row.indent, row.text) for row in program] for program in read_sketches(path)]
    assert programs == [[(0, ""), (1, "make n"), (1, "get n")], [(0, ""), (1, "n = int"), (1, "get n")]]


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

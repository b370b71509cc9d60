"""Seeded nonsense for the tokenisers and the readers. `python tests/test_fuzz.py ROUNDS [SEED]` runs more."""

import random
import signal
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from c3po.cpp.scope import Scope
from c3po.cpp.syntax import lex
from c3po.errors import C3POError
from c3po.program import walk
from c3po.read.context import scope_at
from c3po.read.layout import MAX_LINE, read_layout
from c3po.read.text import split_lines
from c3po.read.tokens import tokenise
from c3po.read.words import split_words

SECONDS = 5  # of CPU time, after which an input counts as a hang
WORDS = """if else then elif end endif while do repeat until for to each in next function return switch case
default otherwise begin not and of the a n xs p s table MERGE-SORT isn't 's Step 1. 2) a) 0 1 0x 1e 1' .5 2n
int auto const struct class enum union typedef using namespace template typename operator extern public vector
std #include #define #if #endif "C" "a.h" ( ) [ ] { } < > >> , ; : :: . .. ... -> <- = := + - * / & |
! ? % ^ ~
" ' f" f' R"( )" \\ // /* */ # ``` ''' “ ” ‘ ’ ← ≤ ² ٣ é 😀 • [[ ]] {n} {{"""
PIECES = [*WORDS.split(), "\0", "\f", "\u2028", "\ufeff", "\ud800", "\t", "\r"]
GAPS = ["", " ", " ", " ", " ", "\n", "\n", "\n  ", "\n    ", "\n\t", ";\n"]
CPP = """#include <vector>
namespace shop { enum class Kind { A, B = 2 }; typedef struct { int x, y[3]; } Point; }
template <typename T> class Box : public Base<T> { public: Box(T v) : v_{v} {} T get() const; T v_; };
struct P { int x; P* next; }; using Row = std::vector<int>;
int f(int n, Row xs, P* p, std::string s, std::map<int, Row> table) {
    auto g = [&](int k) { return k + n; };
    for (auto& [key, row] : table) { std::sort(xs.begin(), xs.end(), [](int a, int b) { return a < b; }); }
    switch (n) { case 1: do { n--; } while (n); }

}
"""
SCOPE = scope_at(CPP, 8)
PROGRAMS = [
    CPP,
    *(path.read_text() for path in sorted(Path(__file__).parent.parent.glob("examples/*.pseudo"))),
]


def soup(chance, size):
    pieces = chance.sample(PIECES, chance.choice([4, 12, 60]))  # few kinds meet each other more often
    return "".join(chance.choice(pieces) + chance.choice(GAPS) for _ in range(size))


def nonsense(chance):
    """Random pieces, a damaged program, or a few pieces repeated up to the longest line."""
    kind = chance.random()
    if kind < 0.55:
        return soup(chance, chance.randrange(40))
    if kind < 0.9:
        text = chance.choice([CPP, chance.choice(PROGRAMS)])
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(text) + 1)
            text = text[:at] + soup(chance, chance.randrange(3)) + text[at + chance.choice([0, 1, 5, 30]) :]
        return text
    return (soup(chance, chance.randint(0, 2)) + soup(chance, chance.randint(1, 3)) * MAX_LINE)[:MAX_LINE]


def check_lex(text):
    assert all(token and token in text for token in lex(text))


def check_words(text):
    assert all(word.text for word in split_words(" ".join(split_lines(text)), SCOPE.lookup))


def check_tokens(text):
    for scope, convention in [(SCOPE, "plain"), (Scope(), "cambridge")]:
        with suppress(RecursionError):  # Translator turns it into a refusal
            assert all(token.text for token in tokenise(" ".join(split_lines(text)), scope, convention))


def check_layout(text):
    with suppress(C3POError):
        lines, messages = read_layout(text)
        numbers = [line.number for line in walk(lines)] + [message.line for message in messages]
        assert set(numbers) <= set(range(len(split_lines(text))))


def check_context(text):
    count = len(split_lines(text))
    for line in {count // 2, count - 1, count}:
        scope_at(text, line)


CHECKS = [check_lex, check_words, check_tokens, check_layout, check_context]


@contextmanager
def in_time():
    def expire(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def faults(check, rounds, seed=0):
    chance = random.Random(seed)
    for _ in range(rounds):
        text = nonsense(chance)
        try:
            with in_time():
                check(text)
        except Exception as error:
            yield text, error


@pytest.mark.parametrize("check", CHECKS)
def test_no_crash_or_hang(check):
    assert list(faults(check, 200)) == []


if __name__ == "__main__":
    found = [(check.__name__, *fault) for check in CHECKS for fault in faults(check, *map(int, sys.argv[1:]))]
    print(*map(ascii, found), f"{len(found)} faults", sep="\n")
    sys.exit(bool(found))

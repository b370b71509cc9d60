"""Seeded nonsense for the editing features. `python tests/test_editing_fuzz.py ROUNDS [SEED]` runs more."""

import random
import sys
import traceback
from contextlib import suppress

import pytest

from c3po.editing import Document, apply, ghost_text, suggest
from c3po.editing.whole_file import translate_file
from c3po.errors import C3POError
from c3po.translator import Translator

# Few and short, so that the model mostly meets lines that it remembers.
PHRASES = ["read n", "while n > 0", "else", "end", "int m = 0", "n++;", "case 1:", "default:", "switch (n) {"]
MARKS = ["#if", "#", "←", ";", "{", "}", ":", "(", "/*", "//", '"', "\\", "1.", "-", "do", "```", ""]
FRAMES = [("cpp", "void f(int n) {\n%s\n}"), ("cpp", "%s"), ("pseudo", "read n\n%s\n"), ("pseudo", "%s")]


def nonsense(chance):
    def row():
        pieces = chance.choices(MARKS, k=chance.randint(1, 2))
        text = chance.choice(["".join(pieces), chance.choice(PHRASES)])
        return chance.choice(["", "", "  "]) + chance.choice(["", "", "// "]) + text

    language, frame = chance.choice(FRAMES)
    return Document(frame % "\n".join(row() for _ in range(chance.randint(1, 4))), language=language)


def use_everything(translator, document):
    last = len(document.lines) - 1
    found = [translate_file(translator, document), suggest(translator, document, 0, last)]
    for line, row in enumerate(document.lines):
        found.append(suggest(translator, document, line, line))
        found += [ghost_text(translator, document, line, len(row), invoked=asked) for asked in (False, True)]
    for choice in (choice for each in found if each for choice in each.choices):
        edits = sorted(choice.edits, key=lambda edit: edit.start)
        assert all(one.end <= other.start for one, other in zip(edits, edits[1:], strict=False))
        assert choice.code.strip() and apply(document.text, edits).strip()


def faults(translator, rounds, seed=0):
    chance = random.Random(seed)
    for _ in range(rounds):
        document = nonsense(chance)
        try:
            with suppress(C3POError):
                use_everything(translator, document)
        except Exception:
            yield document.language, document.text, traceback.format_exc(-1)


@pytest.fixture(scope="module")
def translator():
    return Translator(device="cpu")


def test_no_crash_and_no_empty_or_overlapping_edit(translator):
    assert list(faults(translator, 200)) == []


@pytest.mark.parametrize("mark", [*MARKS, *(mark + ";" for mark in MARKS)])
def test_a_line_that_is_only_a_mark(translator, mark):
    use_everything(translator, Document(f"void f() {{\n// {mark}\n}}"))
    use_everything(translator, Document(f"read n\n{mark}\n", language="pseudo"))


if __name__ == "__main__":
    print(*map(ascii, faults(Translator(device="cpu"), *map(int, sys.argv[1:]))), sep="\n")

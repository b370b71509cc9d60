"""Lines that are not pseudocode: the prose of comments, and C++, both also as they are while being typed.

The model-written templates in `silence/` hold one line each. `{a|b|}` is a choice, `$n` a variable in scope,
`$f` a function, `$T` a type, `$v` a name that is not in scope, `$p` a command in pseudocode and `$c` a piece
of C++. A line that starts with `# ` is a comment.
"""

import random
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from c3po.cpp import library
from c3po.cpp.scope import Scope
from c3po.cpp.types import Type, parse_type
from c3po.training.pair import Pair
from c3po.training.synthetic.world import World

SILENCE = Path(__file__).parent / "silence"
_HELD_OUT = 12  # one template in this many is kept for the development set
_CHOICE = re.compile(r"\{([^{}]*\|[^{}]*)\}")
_SLOT = re.compile(r"\$([nfTvpc])")
_LONG_WORD = re.compile(r"(?<= )[a-z]{5,}\b")
_BREAK = re.compile(r"(?:, |\(| (?=<<|&&|\|\|))(?=.)")
_TYPES = [
    "int",
    "int",
    "int",
    "double",
    "bool",
    "string",
    "vector<int>",
    "vector<string>",
    "map<string, int>",
]
_JOINS = [", ", "; ", ". ", " - ", ": ", ", so ", ", but ", " because ", " and ", ", since "]


class Sample(NamedTuple):
    text: str
    scope: Scope


def templates(pattern: str, development: bool) -> list[str]:
    texts = (path.read_text(encoding="utf-8") for path in sorted(SILENCE.glob(pattern)))
    lines = (line for text in texts for line in text.splitlines() if line and not line.startswith("# "))
    return [line for line in lines if (zlib.crc32(line.encode()) % _HELD_OUT == 0) == development]


class Negatives:
    """`pairs` lend their C++, and their commands for prose to talk about."""

    def __init__(self, pairs: Sequence[Pair], rng: random.Random, development: bool = False) -> None:
        self.pairs = pairs
        self.rng = rng
        self.remarks = templates("*.prose", development)
        self.code = templates("*.code", development)
        self._words = _LONG_WORD.findall(" ".join([*self.remarks, *(pair.text for pair in pairs[::20])]))

    def prose(self) -> Sample:
        rng, world = self.rng, World(self.rng)
        text = self._expand(rng.choice(self.remarks), world)
        if rng.random() < 0.2:
            text += rng.choice(_JOINS) + _lowered(self._expand(rng.choice(self.remarks), world))
            if rng.random() < 0.5:  # a later line of a paragraph
                words = text.split()
                text = " ".join(words[rng.randrange(len(words) // 2 + 1) :])
        if rng.random() < 0.3:  # prose can be about anything
            text = _LONG_WORD.sub(lambda match: rng.choice([match[0], rng.choice(self._words)]), text)
        text = rng.choice([text, _lowered(text), text[0].upper() + text[1:]])
        return Sample(text + "." * (text[-1].isalnum() and rng.random() < 0.25), world.scope(True))

    def cpp(self) -> Sample:
        rng = self.rng
        if rng.random() < 0.35:
            world = World(rng)
            text, scope = self._expand(rng.choice(self.code), world), world.scope(True)
        else:
            pair = rng.choice(self.pairs)
            text, scope = re.sub(r"\b_(?=[a-z]\b)", "", pair.code), pair.scope
            text += " {" * (text.endswith(")") and rng.random() < 0.6)
            if rng.random() < 0.4:
                text = re.sub(r"(?<![\w.>:])\w+", lambda m: "std::" * (m[0] in library.HEADERS) + m[0], text)
        if rng.random() < 0.1 and (breaks := list(_BREAK.finditer(text))):  # a later line of a statement
            text = text[rng.choice(breaks).end() :]
        if rng.random() < 0.1:
            text = re.sub(r" ?([-+*/%<>=(),;]) ?", r"\1", text)
        # The names of real code often come from headers that we cannot see.
        return Sample(text, scope if rng.random() < 0.8 else Scope())

    def begun(self, sample: Sample) -> Sample:
        """The line at some keystroke."""
        return sample._replace(text=sample.text[: self.rng.randint(1, len(sample.text))].rstrip())

    def _expand(self, template: str, world: World) -> str:
        chosen = _CHOICE.sub(lambda match: self.rng.choice(match[1].split("|")), template)
        return " ".join(_SLOT.sub(lambda match: self._fill(match[1], world), chosen).split())

    def _fill(self, slot: str, world: World) -> str:
        type_ = parse_type(self.rng.choice(_TYPES))
        match slot:
            case "n":
                return world.add(world.declared, type_)
            case "f":
                return world.add(world.declared, Type("function", (type_,)))
            case "v":
                return world.add({}, type_)
            case "T":
                return self.rng.choice([world.record, world.add({}, None).capitalize()])
        pair = self.rng.choice(self.pairs)
        world.declared |= {name: found for name in pair.scope.names() if (found := pair.scope.lookup(name))}
        return _lowered(pair.text) if slot == "p" else " ".join(pair.code.split()[:6]).rstrip(";")


def _lowered(text: str) -> str:
    return text if text[:2].isupper() else text[0].lower() + text[1:]

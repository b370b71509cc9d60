"""The random scope of one generated line. It grows as the line's rules ask for names."""

import random
import string
import tomllib
from functools import cache

from c3po.cpp.scope import Scope
from c3po.cpp.types import Type
from c3po.training.synthetic.grammar import TABLES

RECORD = Type("Rec")
_INTEGERS = [Type("int")] * 12 + [Type("long long")] * 3 + [Type("size_t")]


@cache
def word_lists() -> dict[str, list[str]]:
    lists = tomllib.loads((TABLES / "words.toml").read_text(encoding="utf-8"))
    return {name: words.split() for name, words in lists.items()}


class World:
    def __init__(self, rng: random.Random, words: list[str] | None = None) -> None:
        """Some names are drawn from `words`."""
        self.rng, self._words = rng, words or word_lists()["nouns"]
        self.declared: dict[str, Type] = {}
        self.undeclared: dict[str, Type] = {}  # set by the line, but declared nowhere
        self.bound: dict[str, Type] = {}  # declared by the line itself
        self.members: dict[str, Type] = {}
        self.taken: set[str] = set()
        self.record = self._word("records").capitalize()

    def variable(self, type_: Type, avoid: set[str]) -> str:
        """A name that can be read. Reuse is common, since real lines mention a name twice."""
        for names, chance in ((self.bound, 0.7), (self.declared, 0.35)):
            fitting = [name for name, known in names.items() if known == type_ and name not in avoid]
            if fitting and self.rng.random() < chance:
                return self.rng.choice(fitting)
        return self.add(self.declared, type_)

    def add(self, names: dict[str, Type], type_: Type | None, kind: str = "") -> str:
        name = self._name(kind or _kind(type_))
        while name.lower() in self.taken:
            name = self._name("")
        self.taken.add(name.lower())
        if type_:
            names[name] = type_
        return name

    def literal(self, type_: Type) -> str | None:
        rng = self.rng
        if type_.name in ("int", "long long"):
            return str(
                rng.choice([0, 0, 1, 1, 1, 2, 2, 10, 100, rng.randrange(3, 10), rng.randrange(11, 3000)])
            )
        if type_.name == "double":
            return f"{rng.choice([0, rng.randrange(100)])}.{rng.randrange(100)}"
        if type_.name == "char":
            return "'" + rng.choice(string.ascii_letters + "aAzZ0019  +-*/#.,:()_?!=") + "'"
        if type_.name == "string":
            return f'"{self.words()}{rng.choice(["", "", "", "", "!", ".", "?"])}"'
        return None

    def words(self) -> str:
        text = " ".join(self._word("messages") for _ in range(self.rng.choice([1, 1, 1, 2, 2, 3])))
        return self.rng.choice([text, text.upper(), text.capitalize(), text.capitalize()])

    def real(self, type_: Type) -> Type:
        return Type(self.record) if type_ == RECORD else Type(type_.name, tuple(map(self.real, type_.args)))

    def scope(self, has_record: bool) -> Scope:
        scope = Scope()
        if has_record:
            scope.declare_record(self.record, {name: self.real(t) for name, t in self.members.items()})
        for name, type_ in self.declared.items():
            scope.declare(name, self.rng.choice(_INTEGERS) if type_.name == "int" else self.real(type_))
        return scope

    def _word(self, kind: str) -> str:
        return self.rng.choice(word_lists()[kind])

    def _name(self, kind: str) -> str:
        roll = self.rng.random()
        if kind and roll < (0.9 if kind == "counters" else 0.58):
            name = self._word(kind)
        elif roll < 0.73:
            name = self.rng.choice(self._words)
        elif roll < 0.8:
            name = self._word("nouns")
        elif roll < 0.85:
            name = self.rng.choice(string.ascii_lowercase) + str(self.rng.randrange(2, 5))
        else:
            first, second = self._word("nouns"), self._word("nouns")
            name = self.rng.choice([f"{first}_{second}", first + second.capitalize()])
        return name[0].upper() + name[1:] if self.rng.random() < 0.1 else name


def _kind(type_: Type | None) -> str:
    if type_ is None or type_.name in ("int", "long long", "double"):
        return "numbers"
    named = {"string": "strings", "char": "characters", "bool": "flags", "function": "functions"}
    return named.get(type_.name, "containers" if type_.args and type_.name != "pair" else "nouns")

"""The phrase tables, read into rules. docs/phrase-tables.md describes their format."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from c3po.cpp.types import Type
from c3po.errors import C3POError
from c3po.program import Convention
from c3po.read.text import clean
from c3po.read.words import split_words

TABLES = Path(__file__).parent / "tables"
STYLES: dict[str, Convention] = {
    "student": "plain",
    "contest": "plain",
    "textbook": "plain",
    "working": "plain",
    "crowd": "spoc",
    "python": "python",
    "cambridge": "cambridge",
    "ap": "ap",
}
_PLAIN = frozenset(style for style, convention in STYLES.items() if convention == "plain")
_STYLE = "|".join([*STYLES, "plain"])
_LABEL = re.compile(rf"((?:{_STYLE})(?:,\s*(?:{_STYLE}))*):\s+(.*)")
_HEAD = re.compile(r"= (\w+)(?: ([^:]*?))??(?: x([\d.]+))?:(?: (.*))?")
_PIECE = re.compile(r"\\.|[$@][A-Za-z]\w*|[{|}]|[^\\$@{|}]+|.", re.ASCII)
_HELD_OUT = 25  # one phrasing in this many is kept for the development set

# A phrasing is a run of literal text, "$slot", "@words" and choices between phrasings.
Parts = tuple["str | list[Parts]", ...]


@dataclass(frozen=True)
class Phrasing:
    parts: Parts
    styles: frozenset[str]  # empty where it suits every style
    held_out: bool = False


@dataclass(frozen=True)
class Slot:
    category: str
    type: Type | None


@dataclass(eq=False)
class Rule:
    category: str
    type: Type | None
    weight: float
    code: str
    origin: str  # file:line
    slots: dict[str, Slot] = field(default_factory=dict)
    limits: dict[str, list[Type]] = field(default_factory=dict)  # what each type variable may be
    only: frozenset[str] = frozenset()
    phrasings: list[Phrasing] = field(default_factory=list)


@dataclass
class Grammar:
    rules: dict[str, list[Rule]] = field(default_factory=lambda: defaultdict(list))
    words: dict[str, list[Phrasing]] = field(default_factory=lambda: defaultdict(list))
    sets: dict[str, list[Type]] = field(default_factory=dict)

    @cached_property
    def word_counts(self) -> Counter[str]:
        """How many times the phrasings that are trained on hold each word and symbol."""
        lists = [*(rule.phrasings for rules in self.rules.values() for rule in rules), *self.words.values()]
        texts = (
            text
            for phrasings in lists
            for each in phrasings
            if not each.held_out
            for text in leaves(each.parts)
        )
        words = (word for text in texts if text[0] not in "$@" for word in split_words(clean(text)))
        return Counter(word.text.lower() for word in words if word.kind in ("word", "symbol"))


def leaves(parts: Parts) -> Iterator[str]:
    """The texts, slots and word lists of a phrasing, through all its choices."""
    for part in parts:
        yield from [part] if isinstance(part, str) else (text for option in part for text in leaves(option))


def load_grammar(files: list[Path] | None = None) -> Grammar:
    grammar = Grammar()
    base = TABLES / "base.phrases"
    for path in [base, *(p for p in files or sorted(TABLES.glob("*.phrases")) if p.resolve() != base)]:
        rule = None
        for number, raw in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            origin = f"{path.name}:{number}"
            try:
                rule = _read_line(raw, origin, rule, grammar)
            except (ValueError, IndexError) as error:
                raise C3POError(f"{origin}: {error}: {raw.strip()}") from error
    return grammar


def _read_line(raw: str, origin: str, rule: Rule | None, grammar: Grammar) -> Rule | None:
    line = raw.strip()
    if not line or raw.startswith("#"):
        return rule
    if raw.startswith("@"):
        name, phrasing = line[1:].split(" = ", 1)
        styles, text = _unlabel(phrasing)
        grammar.words[name].append(Phrasing(_parts("{" + text + "}"), styles))
    elif raw.startswith("set "):
        name, types = line[4:].split(" = ", 1)
        grammar.sets[name] = _types(types, grammar)
    elif head := _HEAD.fullmatch(raw.rstrip()):
        category, pattern, weight, code = head.groups()
        rule = Rule(category, _type(pattern) if pattern else None, float(weight or 1), code or "", origin)
        grammar.rules[category].append(rule)
    elif rule is None or not raw.startswith(" "):
        raise ValueError("expected a rule, a word list or a set")
    elif line.startswith(":with "):
        for item in line[6:].split(";"):
            name, value = (part.strip() for part in item.split(":", 1))
            if name.isupper():
                rule.limits[name] = _types(value, grammar)
            else:
                category, _, pattern = value.partition(" ")
                rule.slots[name] = Slot(category, _type(pattern) if pattern else None)
    elif line.startswith(":only "):
        rule.only = _styles(line[6:])
    else:
        styles, text = _unlabel(line)
        # A rule's first phrasings are its commonest, so they are never the ones held out.
        held_out = len(rule.phrasings) >= 4 and not styles and zlib.crc32(text.encode()) % _HELD_OUT == 0
        rule.phrasings.append(Phrasing(_parts(text), styles, held_out))
    return rule


def _unlabel(line: str) -> tuple[frozenset[str], str]:
    label = _LABEL.fullmatch(line)
    return (_styles(label[1]), label[2]) if label else (frozenset(), line)


def _styles(text: str) -> frozenset[str]:
    names = set(text.replace(",", " ").split())
    if unknown := names - {*STYLES, "plain"}:
        raise ValueError(f"unknown style {unknown}")
    return frozenset(names - {"plain"}) | (_PLAIN if "plain" in names else frozenset())


def _parts(text: str) -> Parts:
    choices: list[list[list[str | list[Parts]]]] = [[[]]]
    for piece in _PIECE.findall(text):
        if piece == "{":
            choices.append([[]])
        elif piece == "|" and len(choices) > 1:
            choices[-1].append([])
        elif piece == "}":
            closed: list[Parts] = [tuple(option) for option in choices.pop()]
            choices[-1][-1].append(closed)
        else:
            choices[-1][-1].append(piece[1] if piece[0] == "\\" else piece)
    if len(choices) > 1:
        raise ValueError("a { is not closed")
    return tuple(choices[0][0])


def _types(text: str, grammar: Grammar) -> list[Type]:
    names = [name.strip() for name in text.split("|")]
    return [type_ for name in names for type_ in grammar.sets.get(name) or [_type(name)]]


def _type(text: str) -> Type:
    """A type pattern. Unlike a C++ type, it may hold variables and ends in `[]` for a C array."""
    text = text.strip()
    for suffix in ("[]", "*"):
        if text.endswith(suffix):
            return Type(suffix, (_type(text.removesuffix(suffix)),))
    name, _, rest = text.partition("<")
    args, depth, start = [], 0, 0
    for at, char in enumerate(rest):
        depth += (char == "<") - (char == ">")
        if (char == "," and depth == 0) or depth < 0:
            args.append(_type(rest[start:at]))
            start = at + 1
    return Type(name, tuple(args))

"""Compiles what phrase tables generate: `python -m c3po.training.synthetic.check FILE...`."""

import re
import subprocess
import sys
from pathlib import Path

from c3po.cpp.types import Type, spell
from c3po.training.pair import Pair
from c3po.training.synthetic.generator import DeadEnd, Generator
from c3po.training.synthetic.grammar import Rule, leaves, load_grammar
from c3po.training.synthetic.world import World

_PRELUDE = """#include <bits/stdc++.h>
using namespace std;
struct Anything { template <class T> Anything(T&&); Anything(); };
"""
_WHOLE = ("stmt", "line", "head", "until", "field")
_EXPRESSIONS = ("calc", "access", "place", "atom")
# Holes and whole functions are completed by later stages, so they cannot be compiled alone.
_INCOMPLETE = re.compile(
    r"<[^;]*\bauto\b[^;(]*>|^auto \w+[;\[]|= \{\}|^(?!else)[\w<>,&*: ]+[ &*]\w+\([^;]*$|^catch|^try|^using"
)


def _declaration(name: str, type_: Type) -> str:
    if type_.name == "function":
        return f"{spell(type_.args[0])} {name}(Anything = {{}}, Anything = {{}}, ...);"
    if type_.name == "[]":
        return _declaration(f"{name}[9]", type_.args[0])
    return f"extern {spell(type_)} {name};"


def _program(pair: Pair, world: World, rule: Rule, type_: Type | None) -> str:
    code = pair.code
    if rule.category in _EXPRESSIONS and type_:
        code = f"{spell(type_)} checked(({code}));"
    elif rule.category == "head":
        code = f"if (1); {code} {{}}" if code.startswith("else") else f"{code} {{}}"
        code += " while (0);" if pair.code == "do" else ";"
    elif rule.category == "until":
        code = f"do {{}} {code}"
    members = " ".join(
        _declaration(n, world.real(t)).removeprefix("extern ") for n, t in world.members.items()
    )
    record = (
        f"struct {world.record} {{ {members} {world.record}(...); bool operator<({world.record}) const; }};"
    )
    names = " ".join(_declaration(n, world.real(t)) for n, t in (world.declared | world.undeclared).items())
    result = "void" if "return;" in code else "Anything"
    return f"{record} {names} {result} checked_line() {{ for (;;) {{ {code} }} }}"


def check(files: list[Path], show: bool = False, tries: int = 2) -> list[str]:
    """The faults of the rules in these files, one line each."""
    grammar = load_grammar()
    generator = Generator(grammar, seed=0)
    names = {path.name for path in files}
    faults: list[str] = []
    cases: list[tuple[str, str]] = []
    for rule in [r for rules in grammar.rules.values() for r in rules if r.origin.split(":")[0] in names]:
        known = {f"${name}" for name in rule.slots} | {f"@{name}" for name in grammar.words}
        used = {
            name
            for phrasing in rule.phrasings
            for name in leaves(phrasing.parts)
            if name[0] in "$@" and name[1:]
        }
        if unknown := (used | set(re.findall(r"\$[a-z]\w*", rule.code))) - known or not rule.phrasings:
            faults.append(f"{rule.origin}: no phrasing, or not defined: {unknown}")
            continue
        for _ in range(tries):
            try:
                pair, type_ = generator.example(rule)
            except (DeadEnd, KeyError, IndexError) as error:
                faults.append(f"{rule.origin}: cannot be expanded: {error!r}")
                break
            if show:
                print(f"{pair.text}  =>  {pair.code}")
            # A scope does not say which container an iterator belongs to, so one cannot be declared.
            names_in_use = generator.world.declared | generator.world.undeclared
            if any(known.name == "iterator" for known in names_in_use.values()):
                continue
            if rule.category in _WHOLE + _EXPRESSIONS and not _INCOMPLETE.search(pair.code):
                cases.append((f"{rule.origin}: {pair.code}", _program(pair, generator.world, rule, type_)))
    source = "".join(f"#line {n + 1}\nnamespace case{n} {{ {text} }}\n" for n, (_, text) in enumerate(cases))
    command = ["g++", "-std=c++17", "-fsyntax-only", "-w", "-x", "c++", "-"]
    output = subprocess.run(command, input=_PRELUDE + source, capture_output=True, text=True).stderr
    errors = dict(reversed(re.findall(r"^<stdin>:(\d+):\d+:\s+(error: .*|required from here)", output, re.M)))
    return faults + [f"{cases[int(n) - 1][0]}  {errors[n][:160]}" for n in sorted(errors, key=int)]


if __name__ == "__main__":
    found = check([Path(name) for name in sys.argv[1:] if name != "--show"], "--show" in sys.argv)
    print("\n".join(found) or "no faults")
    sys.exit(bool(found))

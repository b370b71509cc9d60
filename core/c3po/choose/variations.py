"""Small edits to a line of C++, for pseudocode that is sloppy or silent. Only tests can vouch for one.

A cost is minus the log of the odds that a failing program needs the edit at one place.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from c3po.cpp.syntax import TOKEN, child, parse_line, text

Symptom = Literal["spacing", "crash", "time-out", "huge", "fraction", ""]

_NUMBER_TYPES = frozenset({"primitive_type", "sized_type_specifier"})
_LOOP_TEST = r"(\bfor \([^;]*; [^;]*?)"
_LOOP_START = r"(\bfor \((?:[\w ]+ )?\w+ = )"
_VALUE = r"(?:[^;<]|<(?!<))+"  # what stands between two `<<`
_TERM = r"\w+(?:\[[^]]*\])*"
_MARK = "\ue000"  # with one character after it, stands for a literal while a pattern is applied


@dataclass(frozen=True)
class Variation:
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]
    cost: float | None  # at one place
    everywhere: float | None = None  # at every place in the program, since a writer's habits are steady
    symptom: Symptom = ""  # a failure that makes it likelier
    is_harmless: bool = False  # it leaves a right program right


def _swap(one: str, other: str, cost: float, everywhere: float | None = None) -> list[Variation]:
    """Either token for the other."""
    return [
        Variation(rf"(?<!\w){old}\b" if old.isalpha() else re.escape(old), new, cost, everywhere)
        for old, new in ((one, other), (other, one))
    ]


def _zeroed(line: re.Match[str]) -> str:
    """Gives a zero to each number, and each array of them, that the line declares without a value."""
    code = line[0]
    fragment = parse_line(code)
    for node in reversed(fragment.nodes):
        if node.type == "declaration" and (base := child(node, "type")) and base.type in _NUMBER_TYPES:
            for part in reversed(node.children_by_field_name("declarator")):
                zero = "false" if text(base) == "bool" else "0"
                if value := {"identifier": zero, "array_declarator": "{}"}.get(part.type):
                    end = fragment.span(part)[1]
                    code = f"{code[:end]} = {value}{code[end:]}"
    return code


def _enlarged(declaration: re.Match[str]) -> str:
    def larger(size: re.Match[str]) -> str:
        if size[1].isdecimal():
            return f"[{2 * int(size[1]) + 10}]"
        return f"[2 * {size[1]} + 10]" if size[1].isidentifier() else f"[2 * ({size[1]}) + 10]"

    return re.sub(
        r"= [^,;]*|\[([^][]+)\]", lambda found: larger(found) if found[1] else found[0], declaration[0]
    )


VARIATIONS = [
    # Types and storage
    Variation(r"(?<!long )(?<!short )\bint\b(?! main\b| argc\b)", "long long", None, 2.0, "huge", True),
    Variation(r"\bfloat\b", "double", None, 2.0, is_harmless=True),
    Variation(r"(?<![<\w] )\b1 << ", "1LL << ", None, 3.0, "huge", True),
    Variation(r"^.*;$", _zeroed, None, 2.5, "huge", True),
    Variation(
        r"^(?:int|long|char|bool|double|string|unsigned)\b[^(]*\[.*;$", _enlarged, None, 4.5, "crash", True
    ),
    Variation(r"^(?:int|long long(?: int)?+)\b(?! main\b)(?!.*\[)", "double", 5.5, 5.5, "fraction"),
    Variation(r"^(?:double|float)\b", "long long", 6.0),
    Variation(r"(?<!1\.0) / ", " * 1.0 / ", 6.0, symptom="fraction"),
    # Loops
    Variation(_LOOP_TEST + " <= ", r"\1 < ", 3.0, 3.5),
    Variation(_LOOP_TEST + " < ", r"\1 <= ", 3.5, 4.5),
    Variation(_LOOP_TEST + " >= ", r"\1 > ", 3.5, 4.5),
    Variation(_LOOP_TEST + " > ", r"\1 >= ", 3.0, 4.0),
    Variation(_LOOP_TEST + r" < ([^;&|]+)(?<! - 1);", r"\1 < \2 - 1;", 5.5),
    Variation(_LOOP_START + r"0; (\w+) < ", r"\g<1>1; \2 <= ", 5.0, 5.5),
    Variation(_LOOP_START + r"1; (\w+) <= ", r"\g<1>0; \2 < ", 5.0, 5.5),
    Variation(_LOOP_START + r"(\d+);", lambda found: f"{found[1]}{int(found[2]) + 1};", 5.0),
    Variation(_LOOP_START + r"([1-9]\d*);", lambda found: f"{found[1]}{int(found[2]) - 1};", 5.0),
    Variation(_LOOP_START + r"([^;,]*[^;,\d]);(?=[^;]* >)", r"\1\2 - 1;", 4.5),
    Variation(_LOOP_START + r"([^;,]*[^;,\d]);(?=[^;]* <)", r"\1\2 + 1;", 5.5),
    Variation(r"\bwhile \((\w+)(?: (?:>|!=) 0)?\)", r"while (\1--)", 4.5, symptom="time-out"),
    Variation(r"^while\b(?!.*\);$)", "if", 5.5, symptom="time-out"),
    Variation(r"^if\b", "while", 7.0),
    Variation(r"\((\w+), \1 \+ (\w+)(?=[,)])", r"(\1 + 1, \1 + \2 + 1", 5.0),
    Variation(r"\((\w+) \+ 1, \1 \+ (\w+) \+ 1(?=[,)])", r"(\1, \1 + \2", 5.0),
    *_swap("break", "continue", 5.0),
    # Conditions
    *_swap(" < ", " <= ", 5.5),
    *_swap(" > ", " >= ", 5.5),
    *_swap(" < ", " > ", 5.5),
    *_swap(" <= ", " >= ", 5.5),
    *_swap(" == ", " != ", 5.5),
    Variation(r" ([<>])= ([^&|;]+ && [^&|;]+ [<>])= ", r" \1 \2 ", 4.0, 5.0),
    Variation(r" ([<>]) ([^&|;]+ && [^&|;]+ [<>]) ", r" \1= \2= ", 5.0),
    *_swap(" && ", " || ", 5.5),
    Variation(r" && (?=\d+\))", " & ", 3.0),
    *_swap("true", "false", 6.0),
    # Arithmetic
    Variation(rf"(?<=[=\[] )({_TERM})(\+\+|--)|(?<=\[)({_TERM})(\+\+|--)", r"\2\4\1\3", 4.0),
    Variation(rf"(?:(?<== )|(?<=\[))(\+\+|--)({_TERM})", r"\2\1", 4.0),
    *_swap(" + ", " - ", 6.5),
    *_swap(" += ", " -= ", 6.5),
    Variation(rf"(^|\) )({_TERM}) = ", r"\1\2 += ", 7.5),
    Variation(r" \+= ", " = ", 7.5),
    *_swap(" * ", " + ", 7.5),
    *_swap(" / ", " % ", 7.0),
    *_swap("min", "max", 6.0),
    Variation(r"\+\+(?=;)", "--", 6.5),
    Variation(r"--(?=;)", "++", 6.5),
    Variation(r"(?<== )0(?=[,;])", "1", 6.5),
    Variation(r"(?<== )1(?=[,;])", "0", 6.0),
    Variation(r" [-+] 1\b", "", 7.0),
    # Input and output
    Variation(rf"(?<=>> )({_TERM}) >> ({_TERM})", r"\2 >> \1", 5.5),
    Variation(rf"\bcout << ({_TERM})(?: << endl)?;", r"cin >> \1;", 7.0),
    Variation(rf"(\bcout(?: << {_VALUE})+)(?<!endl)(?<!{_MARK}.);", r"\1 << endl;", 5.0, 3.5, "spacing"),
    Variation(rf"(\bcout(?: << {_VALUE})*? << {_MARK}.);", r"\1 << endl;", 5.5, 4.5, "spacing"),
    Variation(rf"(<< (?!endl|fixed|set|{_MARK}){_VALUE}) << (?!endl)", r'\1 << " " << ', 5.0, 4.5, "spacing"),
    Variation(r" << endl\b", "", 6.0, 6.0, "spacing"),
    Variation(rf" << {_MARK}.(?= <<|;)(?<!cout << ..)", "", 6.0, 6.0, "spacing"),
]


@lru_cache(maxsize=4096)
def variations(code: str) -> list[tuple[Variation, list[str], str]]:
    """Each variation that applies, with the line changed at each of its places, and at all of them."""
    literals: list[str] = []

    def hide(token: re.Match[str]) -> str:
        if not token[0].endswith(("'", '"')):
            return token[0]
        literals.append(token[0])
        return _MARK + chr(ord(_MARK) + len(literals))

    def shown(changed: str) -> str:
        return re.sub(f"{_MARK}(.)", lambda mark: literals[ord(mark[1]) - ord(_MARK) - 1], changed)

    plain = TOKEN.sub(hide, code)
    found = []
    for variation in VARIATIONS if plain.count(_MARK) == len(literals) else ():
        if (whole := re.sub(variation.pattern, variation.replacement, plain)) != plain:
            found.append((variation, [shown(each) for each in _each_place(variation, plain)], shown(whole)))
    return found


def applied(code: str, variation: Variation) -> str:
    return next((whole for each, _, whole in variations(code) if each is variation), code)


def _each_place(variation: Variation, code: str) -> Iterator[str]:
    pattern, replacement, start = re.compile(variation.pattern), variation.replacement, 0
    while variation.cost is not None and (place := pattern.search(code, start)):
        new = place.expand(replacement) if isinstance(replacement, str) else replacement(place)
        yield code[: place.start()] + new + code[place.end() :]
        start = place.start() + 1

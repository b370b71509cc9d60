"""Tell the standard library's names from the user's own."""

import re
from collections.abc import Collection, Iterator, Sequence

from c3po.cpp.library import FUNCTIONS, NAMES, STD_NAMES, TYPES
from c3po.cpp.syntax import tokens

_NOT_CODE = re.compile(r"""//.*|/\*[\s\S]*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.){1,4}'""")
_DECLARED = re.compile(
    r"""(?:\b(?:int|long|short|char|bool|float|double|unsigned|void|auto|string|struct|class|ll|[A-Z]\w*|\w+_t)
    | [\w*]>+)(?:[*&]+\ +|\ +[*&]*)([a-z]\w*)(?=\s*(?:[=;,()\[{]|:(?!:)))
    | ,\ *[*&]?([a-z]\w*)(?=\s*(?:[;\]]|=(?!=)|,[\w\ ,]*[;=]))
    | \[([a-z]\w*),
    | \busing\ +std::(\w+)""",
    re.VERBOSE,
)
_STREAM_FLAGS = frozenset({"left", "right", "fixed", "hex", "dec", "oct", "ws", "flush", "uppercase"})


def code_only(source: str, keep: Collection[str] = ()) -> str:
    """The source without comments, and with empty literals but for those to `keep`."""
    return _NOT_CODE.sub(
        lambda match: " " if match[0][0] == "/" else match[0] if match[0] in keep else '""', source
    )


def own_names(code: str) -> frozenset[str]:
    """The library's names that the code declares for itself, or brings in with `using`."""
    return NAMES.intersection(map("".join, _DECLARED.findall(code_only(code))))


def library_uses(words: Sequence[str], own: Collection[str]) -> Iterator[int]:
    """The positions of the tokens that stand for something in the library."""
    for i, word in enumerate(words):
        if word not in NAMES:
            continue
        before = words[i - 1] if i else ""
        after = list(words[i + 1 : i + 5])
        following = after[0] if after else ""
        if before in (".", "->") or before == "::" and words[i - 2].isidentifier() and words[i - 2] != "std":
            continue
        if before == "::":
            yield i
        elif word in own:
            is_template = word in TYPES and following == "<" and before not in ("(", "&&", "||", ";")
            if is_template or following == "(" and after[2:] in ([".", "begin"], [".", "rbegin"]):
                yield i
        elif word in _STREAM_FLAGS:
            yield from [i] * (before in ("<<", ">>"))
        elif word not in FUNCTIONS or word in TYPES or following == "(" or _is_generic(word, following):
            yield i


def _is_generic(function: str, following: str) -> bool:
    """Whether the function has template arguments here, or is passed on: `get<0>(t)`, `toupper)`."""
    if following == "<":
        return function.startswith("make_") or function in (
            "get",
            "max",
            "min",
            "forward",
            "holds_alternative",
        )
    return following == ")" and function.startswith(("is", "tolower", "toupper"))


def qualify(code: str, own: Collection[str]) -> str:
    """The code with `std::` before the library's names. Types such as `size_t` go without, by custom."""
    found = tokens(code)
    words = [match[0] for match in found]
    places = [
        found[i].start()
        for i in library_uses(words, own)
        if words[i] in STD_NAMES and not words[i].endswith("_t") and words[i - 1 : i] != ["::"]
        if words[i] not in FUNCTIONS or words[i + 1 : i + 2] != [")"]  # std::toupper is overloaded
    ]
    return "std::".join(code[a:b] for a, b in zip([0, *places], [*places, len(code)], strict=True))

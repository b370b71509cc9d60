"""How a file lays out its C++."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

from c3po.read.sections import sections
from c3po.read.text import split_lines
from c3po.render.names import code_only, own_names

_SAMPLE = 20_000  # characters; a file's habits show well before that
_CPP_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".h", ".hpp", ".hh", ".hxx", ".inl", ".ipp")
_CONTROL = re.compile(r"(?:\}\s*)?(?:if|else|for|while|do|switch|try|catch)\b")


@dataclass(frozen=True)
class Style:
    indent: str = "    "
    brace_below: bool = False  # the `{` of an if or a loop has its own line
    function_brace_below: bool = False
    cuddled_else: bool = True
    indented_cases: bool = True
    qualified: bool = False  # library names need `std::`
    line_break: str = "endl"  # or '\n' or "\n", with their quotes
    newline: str = "\n"
    own_names: frozenset[str] = frozenset()  # library names that the file uses for things of its own


def detect_style(source: str, path: Path | None = None) -> Style:
    """The style of a C++ file, with the defaults where it shows none."""
    found = sections(source)
    # Whole pieces, so that an edit below them leaves the sample as it is.
    sizes = accumulate(len(piece.text) for piece in found.pieces)
    count = next((number + 1 for number, size in enumerate(sizes) if size >= _SAMPLE), None)
    sample = "".join([piece.fact(_habits) for piece in found.pieces[:count]])[: 2 * _SAMPLE]
    newline = re.search(r"\r\n|\r|\n", source)
    style = _layout(sample, path is not None and path.suffix.lower() in _CPP_SUFFIXES)
    return replace(style, newline=newline[0] if newline else "\n", own_names=found.union(own_names))


def _habits(source: str) -> str:
    """The code, with no literals but line ends, so that typing a comment leaves it as it is."""
    return code_only(source[:_SAMPLE], keep=("'\\n'", '"\\n"'))


@lru_cache(maxsize=8)
def _layout(code: str, is_cpp: bool) -> Style:
    lines = [
        line.rstrip() for line in split_lines(code) if line.strip() and not line.lstrip().startswith("#")
    ]
    steps: Counter[str] = Counter()
    below: dict[bool, list[bool]] = {True: [], False: []}  # by whether the head is a control statement
    indented_cases = []
    for above, line in pairwise(lines):
        head, text = above.lstrip(), line.lstrip()
        outer, inner = above.removesuffix(head), line.removesuffix(text)
        if text.startswith("case ") and (head == "{" or head.startswith("switch")):
            indented_cases.append(inner != outer)
        elif head.endswith("{") and inner.startswith(outer) and inner != outer and not text.endswith(":"):
            steps[inner.removeprefix(outer)] += 1
        if head != "{" and (head.endswith("{") or text == "{") and (")" in head or _CONTROL.match(head)):
            below[bool(_CONTROL.match(head))].append(text == "{" and not head.endswith("{"))
    function_brace_below = _mostly(below[False] or below[True])
    brace_below = _mostly(below[True] or below[False])
    elses = [not gap for gap in re.findall(r"\}[ \t]*(\r?\n\s*)?else\b", code)]
    breaks = Counter(re.findall(r"""<<\s*(?:std::)?(endl\b|'\\n'|"\\n")""", code))
    is_cpp = is_cpp or "#include" in code or "std::" in code
    return Style(
        indent=steps.most_common(1)[0][0] if steps else "\t" if "\n\t" in code else Style.indent,
        brace_below=brace_below,
        function_brace_below=function_brace_below,
        cuddled_else=_mostly(elses) if elses else not brace_below,
        indented_cases=_mostly(indented_cases or [True]),
        qualified=is_cpp and not _uses_std(code),
        line_break=breaks.most_common(1)[0][0] if breaks else Style.line_break,
    )


def _mostly(votes: list[bool]) -> bool:
    return sum(votes) * 2 > len(votes)


def _uses_std(code: str) -> bool:
    """Whether `using namespace std;` holds for the whole file, and not just inside one function."""
    using = re.search(r"\busing\s+namespace\s+std\s*;", code)
    return using is not None and code.count("{", 0, using.start()) == code.count("}", 0, using.start())

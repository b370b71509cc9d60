"""Which standard headers a piece of code needs."""

import re

from c3po.cpp.library import FUNCTIONS, HEADERS
from c3po.cpp.syntax import lex
from c3po.read.sections import sections
from c3po.render.names import code_only, library_uses, own_names

_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include[ \t]*<([^>\n]+)>", re.MULTILINE)
_DIAGNOSTIC = re.compile(r"^[ \t]*#[ \t]*(?:include|error)\b.*", re.MULTILINE)
# Names that are used in ways that one header does not cover.
_ALSO = {"abs": ["cstdlib"]}


def needed(code: str) -> list[str]:
    """The headers, in order. A call counts even if the user has a function of that name: it may overload."""
    words = lex(_DIAGNOSTIC.sub("", code))
    own = {name for name in own_names(code) if name not in FUNCTIONS or not _is_overloaded(name, code)}
    used = {words[i] for i in library_uses(words, own)}
    return sorted(
        {header for name in used & HEADERS.keys() for header in [HEADERS[name], *_ALSO.get(name, [])]}
    )


def _is_overloaded(name: str, code: str) -> bool:
    """Whether a name that the code declares is also called: as the user's function or the library's."""
    return bool(re.search(rf"(?:[=(,;{{}}<+*/%!?:-]|\s>|\breturn|\n)\s*{name}\(", code))


def missing(code: str, source: str) -> list[str]:
    """The headers that the code needs and the source does not include."""
    present = sections(source).union(_included)
    return [] if "bits/stdc++.h" in present else [header for header in needed(code) if header not in present]


def _included(source: str) -> frozenset[str]:
    return frozenset(_INCLUDE.findall(code_only(source)) if "#" in source else ())

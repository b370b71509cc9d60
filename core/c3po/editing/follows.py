"""Whether the code below a comment is already what the comment says."""

from collections import Counter
from itertools import islice, takewhile

from c3po.cpp.declarations import declare
from c3po.cpp.declarators import is_type_name
from c3po.cpp.scope import Scope
from c3po.cpp.syntax import KEYWORDS, lex, parse_line
from c3po.editing.cues import code_of
from c3po.editing.document import Document
from c3po.editing.writing import Draft

_LINES = 4  # how much of the code below is compared
_FILLING = frozenset({"std", "::", "this", "->", ".", "const", "&", "endl", '"\\n"', "'\\n'", *"{}();,"})
_CONTROL = frozenset(
    {"if", "else", "for", "while", "do", "switch", "return", "break", "continue", "throw", "delete"}
)


def code_follows(document: Document, draft: Draft) -> bool:
    """The next line may well be other code with the same names, so it must also do the same kind of thing."""
    passage = draft.passage
    codes = (code_of(document, line) for line in document.code_lines(passage.last, 1))
    below = list(islice(takewhile(lambda code: not code.startswith("}"), codes), _LINES))
    first = next(each for each in draft.statements if each.code)
    if not below or passage.has_braces or passage.body:
        return False
    # The declarations that the translation needs may come before it.
    starts = [0, *takewhile(lambda at: parse_line(below[at - 1]).kind == "declaration", range(1, len(below)))]
    readings = {first.code, *(candidate.code for candidate in first.candidates[:3])}
    return any(_is_same(code, below[at:], passage.scope) for code in readings for at in starts)


def _is_same(code: str, below: list[str], scope: Scope) -> bool:
    ours, theirs = _words(code), _words(below[0])
    shared = (Counter(ours) & Counter(theirs)).total()
    if shared == len(ours) > 1 or shared >= 0.8 * max(len(ours), len(theirs)):
        return True
    own = _declared(code)
    if own & _declared(below[0]):
        return True
    names = {word for word in ours if (word[0].isalnum() or word[0] in "_\"'") and word not in KEYWORDS}
    is_loop = ours[:1] in (["for"], ["while"])
    if is_loop or _lead(ours, scope) in _CONTROL:
        names = {name for name in names if scope.lookup(name)}
    paragraph = {
        word for line in (below if _lead(theirs, scope) in _CONTROL else below[:1]) for word in lex(line)
    }
    if theirs[:1] in (["for"], ["while"]) and not is_loop and _lead(ours, scope) in paragraph:
        # A loop may do by hand what we would do in one line.
        visible = {name for name in names if scope.lookup(name)}
        return len(visible) > 1 and visible <= paragraph and "=" in ours
    return _lead(ours, scope) == _lead(theirs, scope) and names <= paragraph


def _words(code: str) -> list[str]:
    return [word for word in lex(code) if word not in _FILLING]


def _lead(words: list[str], scope: Scope) -> str:
    """What a statement is about: its keyword, its stream or function, or what it changes."""
    names = (word for word in words if word.isidentifier())
    return next(
        (name for name in names if name in _CONTROL or not (name in KEYWORDS or is_type_name(name, scope))),
        "",
    )


def _declared(code: str) -> set[str]:
    scope = Scope()
    declare(code, scope)
    return set(scope.names())

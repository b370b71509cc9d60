"""C++ tokens, and the syntax tree of one line of code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakValueDictionary

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

_KEYWORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t
class compl const const_cast constexpr continue decltype default delete do double dynamic_cast else enum
explicit export extern false float for friend goto if inline int long mutable namespace new noexcept not
not_eq nullptr operator or or_eq private protected public register reinterpret_cast return short signed
sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef
typeid typename union unsigned using virtual void volatile wchar_t while xor xor_eq"""
KEYWORDS = frozenset(_KEYWORDS.split())

TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?(?:\*/|\Z)
    | (?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)"
    | (?:u8|[uUL])?(?:"(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*')
    | \.?\d(?:[eEpP][+-]|'?\w|\.(?!\.))*
    | \w+
    | <<= | >>= | \.\.\. | -> | :: | \+\+ | -- | << | >> | && | \|\| | [-+*/%&|^<>=!]= | \S""",
    re.VERBOSE | re.DOTALL,
)
BLOCKS = frozenset({"compound_statement", "field_declaration_list", "enumerator_list", "declaration_list"})

_SHORT = 200  # characters; a line is lexed many times, and a file is not worth keeping
_CPP = Language(tree_sitter_cpp.language())
_ACCESS = ("public", "protected", "private")
_MEMBER_WORDS = frozenset({*_ACCESS, "virtual", "friend", "explicit", "override"})
_PRECEDED_BY = {"else": "if(0);", "catch": "try{}"}


def tokens(code: str) -> list[re.Match[str]]:
    """The tokens of `code` with their places. Comments are left out."""
    return [match for match in TOKEN.finditer(code) if not match[0].startswith(("//", "/*"))]


def lex(code: str) -> list[str]:
    """The tokens of `code`: a literal is one token, and so is `>>`. Comments are left out."""
    return list(_lexed(code)) if len(code) < _SHORT else list(_lexed.__wrapped__(code))


@lru_cache(maxsize=4096)
def _lexed(code: str) -> tuple[str, ...]:
    return tuple([match[0] for match in tokens(code)])


def without_braces(code: str) -> list[str]:
    """A line's tokens, without a leading `}` or a trailing `{`."""
    found = lex(code)
    return found[found[:1] == ["}"] : -1 if found[-1:] == ["{"] else None]


def encode(code: str) -> bytes:
    return code.encode(errors="replace")


def parse(source: str) -> Node:
    # A parser is cheap, and cannot be shared between threads.
    return Parser(_CPP).parse(encode(source)).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def child(node: Node | None, field: str) -> Node | None:
    return node.child_by_field_name(field) if node else None


def operator(node: Node | None) -> str:
    found = child(node, "operator")
    return found.type if found else ""  # which is its text, and is had sooner


def parts(node: Node | None) -> list[Node]:
    """The named children of a node, without comments."""
    return [part for part in node.named_children if part.type != "comment"] if node else []


def descendants(node: Node) -> Iterator[Node]:
    """A node and the named nodes below it, in reading order."""
    stack = [node]
    while stack:
        top = stack.pop()
        yield top
        stack += reversed(top.named_children)


@dataclass(frozen=True)
class Fragment:
    """One parsed line. A head is completed with an empty body, which is part of its node."""

    code: str
    nodes: tuple[Node, ...]  # top level; `else ...` is an else_clause and `catch ...` a catch_clause
    ok: bool
    is_head: bool
    shift: int  # the byte of the parsed text at which `code` starts

    @property
    def kind(self) -> str:
        """The node type of the last top-level node, such as "if_statement" or "declaration"."""
        return self.nodes[-1].type if self.nodes else ""

    @cached_property
    def inner(self) -> tuple[Node, ...]:
        """Every named node of `code`, in reading order."""
        return tuple([node for top in self.nodes for node in descendants(top) if node.start_byte < self.end])

    @cached_property
    def end(self) -> int:
        """The byte of the parsed text that follows `code`. A head's body opens there."""
        return self.shift + len(encode(self.code))

    def span(self, node: Node) -> tuple[int, int]:
        """Where `node` lies in `code`, in characters."""
        data = encode(self.code)
        start, end = (len(data[: max(at - self.shift, 0)].decode()) for at in node.byte_range)
        return start, end


_in_use = WeakValueDictionary[str, Fragment]()  # a large program holds more lines than the cache does


@lru_cache(maxsize=4096)
def parse_line(code: str) -> Fragment:
    """Parse statements or a head. A leading `}` and a trailing `{` are ignored."""
    return _in_use.get(code) or _in_use.setdefault(code, _parsed(code))


def _parsed(code: str) -> Fragment:
    found = tokens(code)
    if found and found[0][0] == "}":
        del found[0]
    if found and found[-1][0] == "{":
        del found[-1]
    words = [match[0] for match in found]
    if words in ([], [";"]):
        return Fragment(code, (), True, False, 0)

    inside = not _MEMBER_WORDS.isdisjoint(words) and words[0] not in ("class", "struct")
    before = ("struct _{" if inside else "void _(){") + _PRECEDED_BY.get(words[0], "") + "\n"
    after = _completion(words)
    root = parse(before + _blanked(code, found) + after + "\n}" + ";" * inside)

    shift, end = len(before), len(before) + len(encode(code))
    wrapper = child(root.children[0], "body")
    top = parts(wrapper or root)
    if words[0] in _PRECEDED_BY and top:
        top[:1] = parts(top[0])
    nodes = tuple(node for node in top if shift <= node.start_byte < end)
    brace = root.named_descendant_for_byte_range(end, end + 1)
    has_body = after.startswith("{")
    is_head = has_body and brace is not None and brace.type in BLOCKS
    closed_early = wrapper is None or wrapper.end_byte < end + len(after)
    return Fragment(code, nodes, not (root.has_error or closed_early) and is_head == has_body, is_head, shift)


def _completion(words: list[str]) -> str:
    """What must follow a line's tokens to make them whole statements."""
    if words[0] == "#" or words[-1] in (";", "}") or words[0] in _ACCESS:
        return ""
    if words[0] == "template" and words[-1] in (">", ">>"):
        return " _();"
    if words[-1] == ":" and "case" not in words and "default" not in words:
        return ";"
    ending = {"do": "while(0);", "try": "catch(...){}"}.get(words[-1], ";")
    # After a function's head, empty braces could be an initialiser.
    return ("{;}" if ")" in words else "{ }") + ending


def _blanked(code: str, kept: list[re.Match[str]]) -> str:
    """`code` with only the kept tokens, each at its own byte, and without what the grammar lacks."""
    start, end = kept[0].start(), kept[-1].end()
    body = code[start:end]
    if kept[0][0] == "case":
        body = body.replace(" ... ", "  -  ")  # a range of labels, as in GNU C++
    return " " * len(encode(code[:start])) + body + " " * len(encode(code[end:]))

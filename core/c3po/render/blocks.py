"""Write a tree of statements as lines of C++."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from c3po.cpp.syntax import TOKEN
from c3po.program import Statement, walk
from c3po.render.names import own_names, qualify
from c3po.render.outline import Node, outline
from c3po.render.style import Style
from c3po.render.switches import declares, is_label, settle_switches

Row = tuple[str, int | None]  # a line of C++, and the input line that it came from

_CONTROL = ("", "if", "else", "else if", "for", "while", "do", "switch", "try", "catch", "case", "default")
_ENDS_IN_SEMICOLON = re.compile(
    r"(?:template\s*<.*>\s*)?(?:struct|class|union|enum)\b[^(]*$|(?!(?:if|for|while)\b)[^=]*=\s*\["
)
_ACCESS = re.compile(r"(?:public|private|protected)\s*:$")


def render(
    statements: list[Statement],
    style: Style,
    indent: str = "",
    comments: bool = True,
    names: Iterable[str] = (),
) -> list[Row]:
    """Lines without line ends. `names` are the user's own, which never get `std::`.

    Without `comments`, there are no comments and no `#error`: an untranslated line stands as its own text.
    """
    own = {*names, *style.own_names}
    if style.qualified:
        own |= own_names("\n".join(statement.code for statement in walk(statements)))
    writer = _Writer(style, comments, own)
    writer.write(settle_switches(outline(statements)), indent)
    return writer.rows


@dataclass
class _Writer:
    style: Style
    comments: bool
    own: set[str]
    rows: list[Row] = field(default_factory=list)

    def write(self, nodes: list[Node], indent: str) -> None:
        above = Node("")
        for node in nodes:
            text, remark = self._text(node), self._remark(node)
            is_tail = above.keyword == "do" and above.is_block and node.keyword == "while"
            carries_on = (
                above.is_block and node.keyword in ("else", "else if", "catch") and self.style.cuddled_else
            )
            if (is_tail or carries_on) and self.rows[-1][0] == indent + "}" and not node.is_untranslated:
                self.rows.pop()
                text = "} " + text
            if is_tail and not node.body:
                self._add(node, indent + text.removesuffix(";") + ";", remark)
            elif node.is_block:
                self._block(node, text, remark, indent)
            elif text or remark:
                self._add(node, self._margin(text, indent) + text, remark)
            above = node

    def _block(self, node: Node, text: str, remark: str, indent: str) -> None:
        style = self.style
        inner = indent if node.keyword == "switch" and not style.indented_cases else indent + style.indent
        if is_label(node) and not declares(node):
            self._add(node, indent + text, remark)
            self.write(node.body, inner)
            return
        below = style.brace_below if node.keyword in _CONTROL else style.function_brace_below
        if text and (below or node.is_untranslated):
            self._add(node, self._margin(text, indent) + text, remark)
            self._add(node, indent + "{")
        else:
            self._add(node, indent + f"{text} {{".lstrip(), remark)
        self.write(node.body, inner)
        self._add(node, indent + ("};" if _ENDS_IN_SEMICOLON.match(node.text) else "}"))

    def _margin(self, text: str, indent: str) -> str:
        if text.startswith("#"):
            return ""
        return indent.removesuffix(self.style.indent) if _ACCESS.match(text) else indent

    def _add(self, node: Node, text: str, remark: str = "") -> None:
        if remark:
            text += f"  // {remark}" if text.strip() else f"// {remark}"
        self.rows.append((text, node.source.line.number if node.source and node.source.line else None))

    def _text(self, node: Node) -> str:
        if node.is_untranslated and node.source and node.source.line:
            text = node.source.line.text
            return f'#error "c3po could not translate: {_quoted(text)}"' if self.comments else text
        if node.is_verbatim:
            return node.text
        text = node.text
        if self.style.line_break != "endl":
            text = TOKEN.sub(lambda word: self.style.line_break if word[0] == "endl" else word[0], text)
        return qualify(text, self.own) if self.style.qualified else text

    def _remark(self, node: Node) -> str:
        if not (self.comments and node.is_first and node.source):
            return ""
        comment = " ".join(node.source.line.comment.splitlines()).strip() if node.source.line else ""
        if comment.endswith(("\\", "??/")):
            comment += " //"  # or the next line would be part of the comment
        return "  // ".join(filter(None, [comment, "c3po: check" * (node.source.status == "doubtful")]))


def _quoted(text: str) -> str:
    """The inside of a string literal, free of trigraphs."""
    return re.sub(r'[\\"]|(?<=\?)\?', r"\\\g<0>", " ".join(text.splitlines()))

"""One spelling for C++ that means the same, so that a beam holds meanings and not styles."""

import re

from tree_sitter import Node

from c3po.cpp.syntax import child, lex, parse_line, parts, text

_SYNONYMS = {"and": "&&", "or": "||", "not": "!", "xor": "^", "NULL": "nullptr"}
_NOISE = frozenset({"inline", "register", ""})
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">="})
_WHOLE = frozenset({"string_literal", "char_literal", "raw_string_literal"})
_LOOSE_PARENTS = frozenset(
    {
        "condition_clause",
        "return_statement",
        "init_declarator",
        "argument_list",
        "assignment_expression",
        "parenthesized_expression",
        "subscript_argument_list",
    }
)
_WITH_BODY = frozenset({"if_statement", "else_clause", "for_statement", "for_range_loop", "while_statement"})
_BACKWARDS = re.compile(r"sort\((.+)\.rbegin\(\), \1\.rend\(\)\)")
_NEWLINES = ('"\\n"', "'\\n'")


def normalise(code: str, line: str = "") -> list[str]:
    """The tokens of a line of C++, or none if it does not parse. Literals of `line` are kept whole."""
    fragment = parse_line(code)
    if not fragment.ok:
        return []
    if code.strip() == ";":
        return [";"]
    writer = _Writer(fragment.end - (len(code) - len(code.rstrip("{ "))))
    tokens = [token for node in fragment.nodes for token in writer.tokens(node)]
    is_record = (
        fragment.kind.endswith("_specifier") and not fragment.is_head
    )  # its semicolon is not part of its node
    return _tidied(tokens + [";"] * is_record, line)


class _Writer:
    def __init__(self, end: int) -> None:
        self.end = end

    def tokens(self, node: Node) -> list[str]:
        kind = node.type
        if node.start_byte >= self.end or kind == "comment":
            return []
        if kind in _WHOLE or not node.children:
            word = text(node)
            if kind == "number_literal" and word[0] in "+-":
                return [word[0], word[1:]]
            return [] if word in _NOISE else [_SYNONYMS.get(word, word)]
        if kind == "lambda_capture_specifier" and not parts(node):
            return ["[", "&", "]"]
        if kind == "call_expression" and (backwards := _BACKWARDS.fullmatch(text(node))):
            return lex(f"sort({backwards[1]}.begin(), {backwards[1]}.end(), greater<>())")
        if kind == "qualified_identifier" and text(child(node, "scope")) == "std":
            return self.tokens(node.children[-1])
        if kind == "expression_statement" and parts(node):
            return [token for part in _operands(parts(node)[0]) for token in (*self._effect(part), ";")]
        if kind == "parenthesized_expression" and _is_redundant(node):
            return self.tokens(parts(node)[0])
        if kind == "case_statement" and "  -  " in text(
            child(node, "value")
        ):  # a range, as the parser sees it
            low, high = parts(child(node, "value"))
            return ["case", *self.tokens(low), "...", *self.tokens(high), ":"]
        tokens = []
        for part in node.children:
            if kind == "for_statement" and part == child(node, "update"):
                tokens += [token for item in _operands(part) for token in (",", *self._effect(item))][1:]
            elif (
                kind in _WITH_BODY
                and part.type.endswith(("statement", "_loop"))
                and part != child(node, "initializer")
            ):
                tokens += self._body(
                    part,
                    is_before_else=part == child(node, "consequence") and bool(child(node, "alternative")),
                )
            else:
                tokens += self.tokens(part)
        return tokens

    def _body(self, node: Node, is_before_else: bool) -> list[str]:
        """Braces go round several statements, and nowhere else unless an `else` would change its owner."""
        if node.start_byte >= self.end:
            return []
        inner = parts(node) if node.type == "compound_statement" else [node]
        tokens = [token for part in inner for token in self.tokens(part)]
        is_one = len(inner) == 1 and inner[0].type != "declaration"
        if is_one and inner[0].type == "expression_statement" and parts(inner[0]):
            is_one = len(_operands(parts(inner[0])[0])) == 1
        is_clear = is_one and not (is_before_else and "if" in tokens)
        return tokens if is_clear else ["{", *tokens, "}"]

    def _effect(self, node: Node) -> list[str]:
        """An expression whose value is unused: `++i`, `i += 1` and `i = i + 1` are all `i++`."""
        operator = text(child(node, "operator"))
        if node.type == "update_expression" and parts(node)[0].type != "pointer_expression":
            return [*self.tokens(parts(node)[0]), operator]
        if node.type == "call_expression" and text(child(node, "function")) == "puts":
            printed = self.tokens(parts(node)[1])[1:-1]
            return (
                ["cout", *(["<<", *printed] if printed != ['""'] else []), "<<", "endl"]
                if len(printed) == 1
                else self.tokens(node)
            )
        if node.type != "assignment_expression":
            return self.tokens(node)
        target, value = node.children[0], node.children[-1]
        place = self.tokens(target)
        while value.type == "parenthesized_expression" and _is_redundant(value):
            value = parts(value)[0]
        if operator == "=" and value.type == "binary_expression":
            inner = text(child(value, "operator"))
            # Longer arithmetic is copied from the line whole, so it keeps its form.
            is_plain = value.children[-1].type not in ("binary_expression", "parenthesized_expression")
            if (
                inner in ["+", "-", "*", "/", "%", "^", "|", "&", "<<", ">>"]
                and self.tokens(value.children[0]) == place
                and is_plain
            ):
                operator, value = inner + "=", value.children[-1]
        if operator in ("+=", "-=") and text(value) == "1" and place[0] != "*":
            return [*place, operator[0] * 2]
        return [*place, operator, *self.tokens(value)]


def _operands(node: Node) -> list[Node]:
    return (
        [item for part in parts(node) for item in _operands(part)]
        if node.type == "comma_expression"
        else [node]
    )


def _is_redundant(node: Node) -> bool:
    parent, inside = node.parent, parts(node)
    if parent is None or len(inside) != 1 or inside[0].type in ("comma_expression", "assignment_expression"):
        return False
    if inside[0].type == "call_expression" and parent.type == "unary_expression":
        return True
    if parent.type in _LOOSE_PARENTS:
        return not (parent.type == "assignment_expression" and parent.children[0] == node)
    is_logical = (
        text(child(parent, "operator")) in ("&&", "||", "and", "or")
        or parent.type == "conditional_expression"
    )
    return is_logical and text(child(inside[0], "operator")) in _COMPARISONS


def _tidied(tokens: list[str], line: str) -> list[str]:
    tidy: list[str] = []
    for token in tokens:
        previous = tidy[-1] if tidy else ""
        if previous == "<<" and token in _NEWLINES:
            tidy.append("endl")
        elif previous == "<<" and token == "' '":
            tidy.append('" "')
        elif previous == "<<" and token.endswith('\\n"') and token not in line:
            tidy += [token[:-3] + '"', "<<", "endl"]
        elif token == "(" and previous == "length" and tidy[-2:-1] == ["."]:
            tidy[-1:] = ["size", "("]
        elif token in ("()", "[]"):
            tidy += token
        elif not (token == "int" and previous == "long"):
            tidy.append(token)
    is_endless = tidy in (["while", "(", "1", ")"], ["for", "(", ";", ";", ")"])
    return ["while", "(", "true", ")"] if is_endless else tidy

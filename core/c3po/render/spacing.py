"""Put spaces between C++ tokens as a person would."""

from collections.abc import Sequence


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TYPES = _words(
    "auto bool char const double float int long short signed unsigned void size_t string string_view "
    "ostream istream ifstream ofstream fstream stringstream exception int64_t uint64_t int32_t uint32_t "
    "uint8_t"
)
_TEMPLATES = _words(
    "array bitset complex const_cast deque duration duration_cast dynamic_cast equal_to function get "
    "greater greater_equal hash initializer_list less less_equal list make_shared make_unique map "
    "multimap multiplies multiset numeric_limits optional pair plus priority_queue queue reinterpret_cast "
    "set shared_ptr span stack static_cast template tuple unique_ptr unordered_map unordered_multimap "
    "unordered_multiset unordered_set variant vector weak_ptr"
)
_CONTROL = _words("if for while switch catch")
_NOT_OPERANDS = _CONTROL | _words("return else do case throw delete new and or not xor constexpr template")
_QUALIFIERS = _words("const static struct class new inline constexpr extern typedef virtual friend")
_BEFORE_BLOCK = _words(") else do try const mutable noexcept override")
_IN_TEMPLATE = _words(":: , * & ( ) [ ] ... + -")
_LABELS = _words("case default public private protected")
_PREFIXES = _words("+ - * & ! ~ ++ --")

# Two characters that a lexer would read as part of one token.
_FUSING = _words("++ -- && || << >> <= >= == != += -= *= /= %= &= |= ^= -> :: .. .* /* // <: :> <% %> %: ##")


def join_tokens(tokens: Sequence[str]) -> str:
    """One line of C++. Neighbours never fuse, except for the `>` that close nested templates."""
    angles = _template_angles(tokens)
    blocks = block_braces(tokens)
    parts: list[str] = []
    parens: list[int] = []
    lambda_intros: set[int] = set()  # the `]` and `)` of lambdas, after which `->` names a result type
    brackets: list[bool] = []
    previous = ""
    operand = False  # whether the previous token ended an operand
    typed = False  # whether it ended a type
    tight = True  # whether it takes no space after it
    questions = 0
    label = False
    for i, token in enumerate(tokens):
        was_operand, was_typed = operand, typed
        space, tight, operand, typed = not tight, False, False, False
        if _is_word(token):
            operand = token not in _NOT_OPERANDS
            typed = token in _TYPES
            label = label or token in _LABELS
        elif previous == "operator" and token != "(":
            space, operand = False, True
        elif i in angles:
            space = previous == "template"
            tight = token == "<"
            operand = typed = not tight
        elif token == "(":
            space, tight = space and not was_operand, True
            parens.append(i)
        elif token == ")":
            start = parens.pop() if parens else 0
            before = tokens[start - 1] if start else ""
            tight = _is_cast(tokens[start + 1 : i], before)
            space, operand = False, not tight and before not in _CONTROL
            if start - 1 in lambda_intros:
                lambda_intros.add(i)
        elif token == "[":
            space = space and (not was_operand or previous == "auto") and previous != "delete"
            tight = True
            brackets.append(not was_operand)
        elif token == "]":
            space, operand = False, True
            if brackets and brackets.pop():
                lambda_intros.add(i)
        elif token == "{":
            tight = i not in blocks
            space = space and not (tight and was_operand)
        elif token == "}":
            space, operand = i in blocks and previous != "{", True
        elif token in (",", ";"):
            space = False
        elif token in (".", "->", ".*", "->*", "::") and i - 1 not in lambda_intros:
            space, tight = space and not was_operand, True
        elif token == "...":
            space = label
        elif token == "?":
            questions += 1
        elif token == ":":
            if questions:
                questions -= 1
            elif label:
                space = label = False
        elif (
            token in ("*", "&", "&&")
            and was_operand
            and (was_typed or _declares(tokens, i, blocks))
            or token in ("*", "&")
            and was_typed
        ):
            space, typed = False, True
        elif token in ("++", "--") and was_operand:
            space, operand = False, True
        elif token in _PREFIXES and not was_operand or token == "=" and previous == "[":
            tight = True
        if not space and previous and _fuses(previous, token):
            space = not (i in angles and i - 1 in angles)
        parts.append(" " + token if space else token)
        previous = token
    return "".join(parts)


def block_braces(tokens: Sequence[str]) -> set[int]:
    """The positions of the braces that hold statements, as against those of initialiser lists."""
    blocks: set[int] = set()
    opened: list[int] = []
    for i, token in enumerate(tokens):
        if token == "{":
            opened.append(i)
            if i == 0 and tokens[-1] != "}" or i and tokens[i - 1] in _BEFORE_BLOCK or i == len(tokens) - 1:
                blocks.add(i)
        elif token == ";" and opened:
            blocks.add(opened[-1])
        elif token == "}" and (not opened or opened.pop() in blocks):
            blocks.add(i)
    return blocks


def _is_word(token: str) -> bool:
    """A name, a keyword or a literal."""
    return token[0].isalnum() or token[0] in "_\"'" or token[-1].isalnum()


def _fuses(left: str, right: str) -> bool:
    if _is_word(left):
        return _is_word(right) or right[0] == "." and (left[0].isdigit() or left[0] == ".")
    return left[-1] + right[0] in _FUSING or left[-1] == "." and right[0].isdigit()


def _is_cast(inside: Sequence[str], before: str) -> bool:
    called = before in ("]", ">") or before.isidentifier() and before not in _NOT_OPERANDS
    if called or before in _CONTROL or not inside or len(inside) > 5:
        return False
    return inside[-1] == "*" or all(token in _TYPES or token == "ll" for token in inside)


def _declares(tokens: Sequence[str], i: int, blocks: set[int]) -> bool:
    """Whether the `*` or `&` at `i` follows the name of a type that is not built in."""
    name = tokens[i - 1]
    before = tokens[i - 2] if i > 1 else ";"
    following, after = [*tokens[i + 1 : i + 3], "", ""][:2]
    if not name.isidentifier():
        return False
    if before in _QUALIFIERS or following in (")", ",", ">", ">>"):
        return True
    if before == ";" and tokens[0] != "for" or i - 2 in blocks:
        return following in ("*", "&", "operator") or after in ("=", ";", "(", ",", "[")
    capitalised = name[0].isupper() and not name.isupper()
    return before in ("(", ",") and (
        after in ("=", ":") or capitalised and (after in (",", ")") or following in ("*", "&"))
    )


def _template_angles(tokens: Sequence[str]) -> set[int]:
    """The positions of the `<`, `>` and `>>` that enclose template arguments."""
    angles: set[int] = set()
    opened: list[int] = []
    for i, token in enumerate(tokens):
        if token == "<" and i and tokens[i - 1].isidentifier() and i + 1 < len(tokens):
            name, first = tokens[i - 1], tokens[i + 1]
            capitalised = name[0].isupper() and not name.isupper() and first[0].isupper()
            if opened or name in _TEMPLATES or first in _TYPES or capitalised:
                opened.append(i)
        elif token in (">", ">>") and len(opened) >= len(token):
            angles.update([i, *opened[-len(token) :]])
            del opened[-len(token) :]
        elif opened and token not in _IN_TEMPLATE and not _is_word(token):
            opened.clear()
    return angles

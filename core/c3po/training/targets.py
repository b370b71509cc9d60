"""Writes an example's code as the outputs that the generator should produce: the inverse of Combine."""

from collections.abc import Container, Sequence
from functools import lru_cache

from c3po.combine.fill import CHARACTER, GLUE, INVENTED, STRING_END, STRING_START, content_of
from c3po.cpp import library
from c3po.cpp.syntax import KEYWORDS, lex
from c3po.generate.vocabulary import END, JOINT, Source, Vocabulary
from c3po.read.tokens import Token
from c3po.training.pair import Example

_LITERALS = """0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 24 25 26 30 31 32 40 48 50 60 64 70 80 90
100 255 1000 10000 1000000 1000000000 1000000007
0.0 1.0 2.0 3.0 4.0 0.5 100.0 180.0 1e9 1e18 1e-9 0LL 1LL 1u
"" "error" '0' '1' '9' 'a' 'z' 'A' 'Z' 'e' 'i' 'o' 'u' '\\n' '\\t' '\\0' "\\n" "\\t" "aeiou" "aeiouAEIOU"
"true" "false" """
# Whatever else the code holds must be copied, so no name from the training data can reach a user's file.
_WRITABLE = frozenset(
    {*KEYWORDS, *library.NAMES, *library.MEMBER_NAMES, *INVENTED, *_LITERALS.split(), *"ijknm"}
    | {'", "', '": "', '" \\t"', '" \\t\\r\\n"', "main", "iterator", "sync_with_stdio", "app", "what", "now"}
    | {STRING_START, STRING_END, CHARACTER, GLUE}
)
_TYPE_WORDS = frozenset({"int", "long", "auto", "char", "size_t", "double", "string", "&"})
_LONGEST_RUN = 12


def is_writable(output: str) -> bool:
    is_mark = len(output) == 3 and output[0] in "\"'" and not output[1].isalnum()  # "a comma" is ','
    return is_mark or output in _WRITABLE or not any(char.isalnum() or char in "\"'_" for char in output)


def outputs_of(example: Example) -> list[str] | None:
    """None where the code holds something that is neither in the line nor writable."""
    tokens = example.query.tokens
    texts = {token.text for token in tokens}
    chains = sorted(
        {_lexed(t.text): t.text for t in tokens if t.shape in ("chain", "group")}.items(),
        key=lambda c: -len(c[0]),
    )
    code = _with_invented_names(example.code, texts.union(*(parts for parts, _ in chains)))
    outputs: list[str] = []
    at = 0
    while at < len(code):
        part, size = code[at], 1
        follows_dot = at > 0 and code[at - 1] in (".", "->")
        chain = next((c for c in chains if c[0][0] == part and code[at : at + len(c[0])] == c[0]), None)
        written: list[str] | None
        if chain and not follows_dot:
            written, size = [chain[1]], len(chain[0])
        elif part in texts:
            written = [part]
        elif part[0] in "\"'":
            quoted = _quoted(part, tokens)
            written = [part] if is_writable(part) and (not quoted or len(part) < 5) else quoted
        else:
            written = [part] if is_writable(part) else _glued(part, texts)
        if not written:
            return None
        outputs += written
        at += size
    return outputs or None


def numbered(
    outputs: Sequence[str], source: Source, vocabulary: Vocabulary, starts: Container[str]
) -> list[int] | None:
    """`starts` holds every proper prefix of the vocabulary's merged outputs. The longest merge wins."""
    ids = vocabulary.output_ids
    numbers, at = [], 0
    while at < len(outputs):
        best, size = outputs[at], 1
        run, end = best, at + 1
        while run in starts and end < len(outputs):
            run, end = run + JOINT + outputs[end], end + 1
            if run in ids:
                best, size = run, end - at
        if best in ids:
            numbers.append(ids[best])
        elif best in source.extras:
            numbers.append(vocabulary.capacity + source.extras.index(best))
        else:
            return None
        at += size
    return [*numbers, END]


@lru_cache(maxsize=65536)
def _lexed(text: str) -> tuple[str, ...]:
    return tuple(lex(text))


def _with_invented_names(code: tuple[str, ...], mentioned: set[str]) -> tuple[str, ...]:
    """A loop variable that the line never mentions is one that the translation invents."""
    if "for" not in code:
        return code
    names: dict[str, str] = {}
    for before, part, after in zip(code, code[1:], code[2:], strict=False):
        if (
            before in _TYPE_WORDS
            and after in ("=", ":")
            and part.isidentifier()
            and part not in mentioned
            and part not in INVENTED
        ):
            free = [
                name
                for name in (("_i", "_j", "_k") if after == "=" else ("_x", "_y"))
                if name not in (*code, *names.values())
            ]
            names.setdefault(part, free[0] if free else part)
    return tuple(names.get(part, part) for part in code)


def _quoted(literal: str, tokens: Sequence[Token]) -> list[str] | None:
    """A literal that the line has in other quotes, or in none. Quoted forms are tried first."""
    content = literal[1:-1]
    for start in sorted(range(len(tokens)), key=lambda at: not tokens[at].is_literal):
        for end in range(start + 1, min(start + _LONGEST_RUN, len(tokens)) + 1):
            found = content_of(tokens[start:end])
            if found == content:
                texts = [token.text for token in tokens[start:end]]
                return [CHARACTER, *texts] if literal[0] == "'" else [STRING_START, *texts, STRING_END]
            if not content.startswith(found):
                break
    return None


def _glued(name: str, texts: set[str]) -> list[str] | None:
    """`high_score`, from the words "high score"."""
    words = name.split("_")
    return [part for word in words for part in (GLUE, word)][1:] if texts.issuperset(words) else None

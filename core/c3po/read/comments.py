"""Part each line into code and comment."""

import re
from collections import Counter

from c3po.read.rows import mask, pattern

_DIRECTIVE = re.compile(
    r"#\s*include\s*[<\"]|#(?:pragma|undef|ifdef|ifndef|endif)\b|#define\s+(?!(?:the|an?|our|all|some)\s+[a-z])\w"
)
_CONDITIONAL = re.compile(r"#(?:if|elif|else|error)\b")
_WHOLE_LINE = re.compile(r"\s*(?://+|#+|--(?=\s|$)|-{3,}(?=\s*\w)|[▷▹⊳►]|%(?=\s+[A-Za-z]))")
_DOCSTRING = re.compile(r'"""(?:(?!""").)*(?:""")?$')
_MARKER = re.compile(r"/\*|//+|[▷▹⊳]|(?<=\s)#")

# One operand, then the end or more of the expression: what follows the `//` of a floor division.
_DIVISOR = pattern(
    r"""=?\s*(?:-?\(|-?(?P<operand>\w+)(?:\.\w+)*
    (?:$|[(\[]|\s*[-+*/%<>=!&|^)\]]|\s*[:;]\s*$|,|:\s|\s+(?:then|do|and|or|if|else|to|downto|for|is|mod|step)\b|\s+\#))"""
)
_CALCULATES = pattern(r"[=←<>(\[]|\b(?:return|print|output|display|if|while|to|by|is|be)\b")
# A `#` after or before one of these is the character itself, or stands for "number".
_BEFORE_HASH = pattern(r"(?:[=,+(]|\b(?:print|output|display|is|not|equals?|to|with|of|the|or|and|else))\s$")
_AFTER_HASH = pattern(r"\s*+(?:$|\W|(?:and|or|then|of|else|to)\b)")


def split_comments(lines: list[str]) -> list[tuple[str, str]]:
    """For each line its code, indentation kept, and its comment without the marker."""
    masks = [mask(line) for line in lines]
    divisions = _Divisions(masks)
    last_close = max((i for i, line in enumerate(lines) if "*/" in line), default=-1)
    has_conditionals = any(line.lstrip().startswith("#endif") for line in lines)
    result = []
    closer = ""  # of the block comment or docstring that is open
    last_quotes = max((i for i, line in enumerate(lines) if '"""' in line), default=-1)
    for number, line in enumerate(lines):
        comments = []
        if not closer and _DOCSTRING.match(line) and (line.count('"""') == 2 or number < last_quotes):
            closer, line = '"""', line[3:]
        if closer:
            inside, closed, line = line.partition(closer)
            comments.append(inside.strip().lstrip("*"))
            closer = "" if closed else closer
        stripped = line.lstrip()
        directive = _DIRECTIVE.match(stripped) or has_conditionals and _CONDITIONAL.match(stripped)
        if not directive and (whole := _WHOLE_LINE.match(line)):
            comments.append(line[whole.end() :])
            line = line[: len(line) - len(stripped)]
        start = len(line) - len(stripped)
        while marker := _MARKER.search(mask(line), start):
            before, after = line[: marker.start()], line[marker.end() :]
            start = marker.end()
            if marker[0] == "/*":
                inside, closed, rest = after.partition("*/")
                if closed or number < last_close:
                    comments.append(inside.strip("*"))
                    closer = "" if closed else "*/"
                    line = (
                        before + rest.lstrip() if before[-1:].isspace() or not before else f"{before} {rest}"
                    )
                    start = len(before)
            elif not (
                marker[0] == "#"
                and (directive or _is_hash_sign(before, after))
                or marker[0] == "//"
                and divisions.is_code(mask(line)[: len(before)], after)
            ):
                comments.append(after)
                line = before
        code = line.rstrip() if line.strip() else line
        result.append((code, " ".join(filter(None, map(str.strip, comments)))))
    return result


def _is_hash_sign(before: str, after: str) -> bool:
    if before.endswith(("  ", "\t", "; ", ": ", ") ")):
        return not re.search(r"\w", after)
    return bool(_BEFORE_HASH.search(before[-20:]) or _AFTER_HASH.match(after))


class _Divisions:
    """Tells Python's `a // b` from a comment, by its shape and by the habits of the rest of the text."""

    def __init__(self, masks: list[str]) -> None:
        parted = [line.partition("//") for line in masks]
        self.names = Counter(name for before, _, _ in parted for name in re.findall(r"\w+", before))
        self.has_comments = any(
            slashes and not _may_divide(before, after) for before, slashes, after in parted
        )

    def is_code(self, before: str, after: str) -> bool:
        if before.endswith(("http:", "https:", "ftp:", "file:")):
            return True
        divisor = _may_divide(before, after)
        if not divisor:
            return False
        operand = divisor["operand"]
        bracketed = before.count("(") + before.count("[") > before.count(")") + before.count("]")
        if after.startswith("=") or bracketed or not before.endswith(" ") and not after.startswith(" "):
            return True
        if before.endswith(("  ", "\t")) or re.search(r"(?<![\w.])0 $", before[-3:]):
            return False
        if operand is None or operand.isdigit():
            return not re.search(r"(?i)-[a-z]{3}|\([a-z]+ [a-z]", after)  # "1-based", "(see above)"
        if self.has_comments:
            return False
        return operand in self.names or len(operand) < 3 or not re.search(r"\b\d+ ?$", before[-20:])


def _may_divide(before: str, after: str) -> re.Match[str] | None:
    follows_operand = re.search(r"(?i)[\w)\]]\s*$", before[-80:]) and not re.search(
        r"(?i)\b(?:then|do)\s*$", before
    )
    if follows_operand and (after.startswith("=") or not before.endswith(" ") or _CALCULATES.search(before)):
        return _DIVISOR.match(after)
    return None

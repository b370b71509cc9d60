"""Recognise the labels of a switch."""

from c3po.read.rows import mask, pattern

_VALUE = r"""(?:(?:is\s*)?[<>]=?\s*)?(?:-?\w+(?:(?:\.|::)\w+)*|"_*")"""
_VALUES = rf"{_VALUE}(?:\s*(?:,|\.{{2,3}}|-|\||\bto\b|\bor\b|,\s*or\b)\s*{_VALUE})*"
_COLON = r"(?::(?![:=])|->|=>)"
_LABEL = pattern(
    rf"""(?:
      (?P<default>(?:case\s+(?:else|default)|default|otherwise|others|else(?!\s+if\b))\b)\s*(?:{_COLON}|,)?
    | (?:case|when|in\ case)\b(?!\s+of\b|.*\sof$)\s*(?:
          .*?(?<!:){_COLON}(?<!::)
        | .*?\b(?:then|do)\b
        | {_VALUES}(?:,(?=\s*[a-z]+\s)|(?=\s+[a-z]))(?!\s*(?:is|equals?|or|to)\b)
        | .+)
    | {_VALUES}\s*{_COLON}
    )\s*"""
)
_KEYWORD = pattern(r"(?:try|do|repeat|finally|except|loop|print|output|input|begin|then)\b")


def label_length(text: str) -> int:
    """How much of the line is a label and the space after it; 0 if it does not start with one."""
    match = _LABEL.match(mask(text))
    return match.end() if match and not _KEYWORD.match(text) else 0

"""The file of comment and code pairs that a model is tuned on."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from c3po.errors import C3POError
from c3po.files import read_text
from c3po.phrases.patterns import parse_code
from c3po.read.text import split_lines

ARROW = "==>"
HEADER = f"""# Pairs for `c3po train`. Delete those whose comment does not say what the code does.
# Each is COMMENT {ARROW} CODE. A scope line declares the names of the pairs below it.
"""


class Sample(NamedTuple):
    comment: str
    code: str  # on one line
    declarations: str
    place: str  # a file and a line


def written(sample: Sample) -> str:
    scope = f"scope: {sample.declarations}".strip()
    return f"\n# {sample.place}\n{scope}\n{sample.comment} {ARROW} {sample.code}\n"


def read_samples(path: Path) -> Iterator[Sample]:
    declarations = ""
    for number, line in enumerate(map(str.strip, split_lines(read_text(path))), 1):
        comment, _, code = map(str.strip, line.partition(ARROW))
        try:
            if not line or line.startswith("#"):
                continue
            if line.lower().startswith("scope:") and not code:
                declarations = line[len("scope:") :].strip()
                if declarations:
                    parse_code(declarations)
            elif comment and code:
                yield Sample(comment, parse_code(code)[1].code, declarations, f"{path}:{number}")
            else:
                raise C3POError(f"expected COMMENT {ARROW} CODE, or a scope line")
        except C3POError as error:
            raise C3POError(f"{path}:{number}: {error}") from error

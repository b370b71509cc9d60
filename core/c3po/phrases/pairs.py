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


class Entry(NamedTuple):
    setting: str  # empty for a pair
    comment: str
    value: str  # of the setting, or the pair's code
    place: str


class Sample(NamedTuple):
    comment: str
    code: str  # on one line
    declarations: str
    place: str  # a file and a line


def written(sample: Sample) -> str:
    scope = f"scope: {sample.declarations}".strip()
    return f"\n# {sample.place}\n{scope}\n{sample.comment} {ARROW} {sample.code}\n"


def read_entries(path: Path, settings: tuple[str, ...]) -> Iterator[Entry]:
    """The pairs as they are written, and the lines `NAME: VALUE` that give one of the `settings`."""
    for number, line in enumerate(map(str.strip, split_lines(read_text(path))), 1):
        if not line or line.startswith("#"):
            continue
        place = f"{path}:{number}"
        comment, _, code = map(str.strip, line.partition(ARROW))
        name, colon, value = line.partition(":")
        if comment and code:
            yield Entry("", comment, code, place)
        elif colon and name.lower() in settings:
            yield Entry(name.lower(), "", value.strip(), place)
        else:
            raise C3POError(f"{place}: expected COMMENT {ARROW} CODE, or a {' or '.join(settings)} line")


def read_samples(path: Path) -> Iterator[Sample]:
    declarations = ""
    for setting, comment, value, place in read_entries(path, ("scope",)):
        try:
            code = parse_code(value)[1].code if value else ""
        except C3POError as error:
            raise C3POError(f"{place}: {error}") from error
        if setting:
            declarations = value
        else:
            yield Sample(comment, code, declarations, place)

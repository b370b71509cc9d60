"""Read the errors out of what g++ or clang++ printed."""

import re
from dataclasses import dataclass

_PLACE = re.compile(r"(?:In file included from |\s+from )?<stdin>:(\d+)[:,]")
_ERROR = re.compile(r"[^\s:].*?:\d+:(?:\d+:)? (?:fatal )?error: (.*)")
_UNDEFINED = re.compile(r"""undefined (?:reference to|symbol:) [`']?([^'\n]+)|"(.+)", referenced from""")


@dataclass(frozen=True)
class CompileError:
    line: int | None  # zero-based line of the C++
    text: str


def read_errors(output: str, code: str) -> list[CompileError]:
    """The errors of a failed run on `code`, which the compiler read from its standard input.

    An error inside a header goes to the program's line that caused it, which g++ names before the error
    and clang++ after it.
    """
    errors: list[CompileError] = []
    cause: int | None = None
    is_in_header = False
    for line in output.splitlines():
        place, error = _PLACE.match(line), _ERROR.match(line)
        if undefined := _UNDEFINED.search(line):
            symbol = undefined[1] or undefined[2]
            errors.append(CompileError(_first_mention(symbol, code), f"'{symbol}' is not defined"))
        elif error:
            errors.append(CompileError(int(place[1]) - 1 if place else cause, error[1]))
            is_in_header = not place
        elif place and " note: " not in line:
            cause = int(place[1]) - 1
        elif place and "requested here" in line and is_in_header:
            errors[-1] = CompileError(int(place[1]) - 1, errors[-1].text)
            is_in_header = False
    last_words = output.strip().rpartition("\n")[2] or "the compiler was stopped"
    return list(dict.fromkeys(errors)) or [CompileError(None, last_words)]


def _first_mention(symbol: str, code: str) -> int | None:
    name = re.split(r"[(\[<]", symbol)[0].rpartition("::")[2]
    found = re.search(rf"\b{re.escape(name)}\b", code)
    return code.count("\n", 0, found.start()) if found else None

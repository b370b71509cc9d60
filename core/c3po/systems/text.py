"""What the generators share that read a line as plain text, and know nothing of its scope."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from c3po.combine.fill import Combined
from c3po.copy.tagger import is_taggable
from c3po.cpp.syntax import TOKEN, lex, without_braces
from c3po.generate.beam import Effort
from c3po.generate.config import Config
from c3po.generate.generator import Generator, Readings
from c3po.generate.vocabulary import Prompt, Query
from c3po.systems.masking import Masking

SPACE = "␣"  # inside a literal
_PIECE = re.compile(r"\\.|\w+|.", re.DOTALL)
_QUOTES = ('"', "'")

Written = list[tuple[str, float]]  # lines of C++ with their log probabilities, best first


def split(text: str) -> list[str]:
    """The tokens of pseudocode or C++. A literal comes apart, so that its words can be copied."""
    return [
        piece.replace(" ", SPACE)
        for token in TOKEN.finditer(text)
        for piece in (_PIECE.findall(token[0]) if token[0].startswith((*_QUOTES, "//", "/*")) else [token[0]])
    ]


def join(tokens: Iterable[str]) -> str:
    """Undoes `split`, up to the spaces between tokens."""
    text, quote = "", ""
    for token in tokens:
        text += ("" if quote else " ") + token.replace(SPACE, " ")
        quote = "" if token == quote else quote or token * (token in _QUOTES)
    return text.strip()


class TextGenerator(Generator):
    def __init__(
        self, sees: Literal["text", "text and code"], training: Mapping[str, Any], masking: Masking | None
    ) -> None:
        super().__init__(sees, Config.max_source, training, {}, ())
        self.masking = masking

    @abstractmethod
    def write(self, prompts: Sequence[Prompt], effort: Effort) -> list[Written]: ...

    def read(self, queries: Sequence[Query], effort: Effort) -> list[Readings]:
        prompts = sorted({query.prompt for query in queries}, key=lambda each: (len(each.text), each))
        written = dict(zip(prompts, self.write(prompts, effort), strict=True))
        return [_readings(query, written[query.prompt]) for query in queries]

    def source(self, text: str, code: str | None = None) -> tuple[list[str], list[str]]:
        """The tokens that the network reads, and those that were masked. Training gives the `code`."""
        tokens = split(text)
        return (
            self.masking.mask(tokens, None if code is None else split(code)) if self.masking else (tokens, [])
        )

    def target(self, code: str, copies: list[str]) -> list[str]:
        return self.masking.mask_code(split(code), copies) if self.masking else split(code)

    def code(self, outputs: list[str], copies: list[str]) -> str:
        return join(self.masking.combine(outputs, copies) if self.masking else outputs)


def _readings(query: Query, written: Written) -> Readings:
    options: dict[Combined, float] = {}
    for code, score in written:
        if parts := without_braces(code):
            spelt = f" {' '.join(parts)} "
            copied = (token.text for token in query.tokens if f" {' '.join(lex(token.text))} " in spelt)
            options.setdefault(Combined(tuple(parts), frozenset(copied)), score)
    owed = (is_taggable(token) and (token.is_literal or token.match == "exact") for token in query.tokens)
    return Readings(tuple(options.items()), tuple(map(float, owed)), ())

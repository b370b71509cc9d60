"""What the pipeline asks of any model."""

from abc import ABC, abstractmethod
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from c3po.combine.fill import Combined
from c3po.generate.beam import Effort
from c3po.generate.vocabulary import Prompt, Query


class Readings(NamedTuple):
    options: tuple[tuple[Combined, float], ...]  # with log probabilities, best first
    chances: tuple[float, ...]  # for each token, the probability that the code must hold it
    strange: tuple[str, ...]  # words that the model has never seen


@dataclass
class Generator(ABC):
    sees: Literal["tokens", "text", "text and code"]
    longest: int  # tokens of a line
    training: Mapping[str, Any]  # how it was trained, for the record
    calibration: Mapping[str, float]  # see choose/confidence.py
    words: Container[str]  # the English that it is known to know

    def prompt(self, text: str, around: tuple[tuple[str, ...], ...]) -> Prompt:
        """No more than it sees, so that lines which differ in the rest share their readings."""
        if self.sees == "tokens":
            return Prompt()
        return Prompt(text) if self.sees == "text" else Prompt(text, *around)

    @abstractmethod
    def place(self, device: str) -> None:
        """Called before the first `read`, and again if a GPU fails."""

    @abstractmethod
    def read(self, queries: Sequence[Query], effort: Effort) -> list[Readings]: ...

    @abstractmethod
    def sizes(self) -> tuple[int, int, int]:
        """The number of parameters, and the entries of the input and output vocabularies."""

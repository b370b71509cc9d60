"""Tells pseudocode from prose and C++, and which convention a file follows."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
from safetensors.numpy import load_file, save

from c3po.classify.features import file_features, line_features
from c3po.classify.linear import Weights, probabilities
from c3po.cpp.scope import Scope
from c3po.errors import C3POError
from c3po.files import write_atomically
from c3po.model import loading
from c3po.program import Convention
from c3po.read.text import clean
from c3po.recent import Recent

CONVENTIONS: tuple[Convention, ...] = get_args(Convention)

_FORMAT = 1
_FEWEST_LINES = 3  # that can show a convention
_SURE = 0.6  # a convention changes what lines mean, so the likeliest is not enough
_PLAUSIBLE = 0.2  # enough for SPoC, since its bare `int main()` is strong evidence already


class Verdict(NamedTuple):
    """Probabilities that sum to 1."""

    pseudocode: float
    prose: float
    cpp: float  # finished, half-typed or commented out


@dataclass(frozen=True, eq=False)
class Classifier:
    words: frozenset[str]  # that pseudocode is made of
    lines: Weights  # a column for each field of Verdict
    files: Weights  # a column for each convention
    _verdicts: Recent[Verdict] = field(default_factory=lambda: Recent(256))

    def judge(self, text: str, scope: Scope) -> Verdict:
        """What one line is. A comment comes without its `//`."""
        key = text, scope.fingerprint()
        return self._verdicts.get(key) or self._verdicts.keep(
            key, Verdict(*probabilities(self.lines, line_features(clean(text), scope, self.words)))
        )

    def convention(self, texts: list[str]) -> Convention:
        """The convention of a file's lines, which come without their layout marks; in doubt, "plain"."""
        if len(texts) < _FEWEST_LINES:
            return "plain"
        shares = dict(zip(CONVENTIONS, probabilities(self.files, file_features(texts)), strict=True))
        # SPoC's loops stop short of their end, which would surprise anybody who merely writes in its words.
        if shares.pop("spoc") >= _PLAUSIBLE and "int main()" in texts:
            return "spoc"
        return next((convention for convention, share in shares.items() if share >= _SURE), "plain")

    def save(self, folder: Path) -> None:
        description = {"format": _FORMAT, "words": sorted(self.words)}
        write_atomically(folder / "classifier.safetensors", save({"lines": self.lines, "files": self.files}))
        write_atomically(folder / "classifier.json", (json.dumps(description) + "\n").encode())

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        with loading(folder, "classifier"):
            description = json.loads((folder / "classifier.json").read_bytes())
            if description["format"] != _FORMAT:
                raise C3POError(f"{folder}: the classifier has another format; upgrade C3PO to read it")
            tensors = load_file(folder / "classifier.safetensors")
            lines, files = (
                _checked(tensors["lines"], len(Verdict._fields)),
                _checked(tensors["files"], len(CONVENTIONS)),
            )
            return cls(frozenset(description["words"]), lines, files)


def _checked(weights: Weights, classes: int) -> Weights:
    if weights.shape[1:] != (classes,) or not weights.size or not np.isfinite(weights).all():
        raise ValueError("weights have the wrong shape or are not numbers")
    return weights

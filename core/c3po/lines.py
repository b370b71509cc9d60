"""Copy, Generate and Combine: lines go in, and their possible readings come out."""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import NamedTuple

import torch

from c3po.combine.fill import Combined, combine
from c3po.copy.tagger import tag
from c3po.generate.beam import Hypothesis, beam_search
from c3po.generate.vocabulary import UNKNOWN_WORD, Query, Source
from c3po.model import Model

BEAM = 5
_REMEMBERED = 20_000  # lines
_POSITIONS = 1024  # source positions in one batch


class Readings(NamedTuple):
    options: tuple[tuple[Combined, float], ...]  # with log probabilities, best first
    chances: tuple[float, ...]  # for each token, the tagger's probability that it is copied
    strange: tuple[str, ...]  # words that the model has never seen


class LineModel:
    """Runs a model on a device. If that is a GPU and it fails, the CPU takes over for good."""

    def __init__(self, model: Model, device: torch.device, notify: Callable[[str], None], beam: int = BEAM) -> None:
        self.model, self.device, self.beam = model, device, beam
        self._notify = notify
        # A failed GPU cannot give its weights back, so it works on a copy.
        self._placed = model.network if device.type == "cpu" else None
        self._known: OrderedDict[Query, Readings] = OrderedDict()

    def remembered(self, query: Query) -> Readings | None:
        return self._known.get(query)

    def read(self, queries: Iterable[Query]) -> dict[Query, Readings]:
        vocabulary = self.model.vocabulary
        found = {query: self._known.get(query) for query in queries}
        new = [query for query, readings in found.items() if readings is None]
        chances = [self.model.tagger.chances(query.tokens) for query in new]
        sources = [vocabulary.encode(query, [tag(chance) for chance in row]) for query, row in zip(new, chances, strict=True)]
        for query, row, source, hypotheses in zip(new, chances, sources, self._generate(sources), strict=True):
            options: dict[Combined, float] = {}
            for outputs, score in hypotheses:
                if combined := combine(vocabulary.decode(outputs, source), query.tokens):
                    options[combined] = options.get(combined, 0) + math.exp(score)
            ranked = sorted(((c, math.log(p)) for c, p in options.items() if p > 0), key=lambda option: -option[1])
            words = (token for token in query.tokens if token.shape.startswith(("word", "symbol")) and not token.match)
            strange = tuple(token.text for token in words if vocabulary.word(token) == UNKNOWN_WORD)
            found[query] = self._known[query] = Readings(tuple(ranked), tuple(row), strange)
            if len(self._known) > _REMEMBERED:
                self._known.popitem(last=False)
        return {query: readings for query, readings in found.items() if readings is not None}

    def _generate(self, sources: Sequence[Source]) -> list[list[Hypothesis]]:
        """Lines that differ only in their masked names are searched once."""
        keys = [(tuple(map(tuple, source.features)), tuple(source.copies)) for source in sources]
        waiting = sorted(dict(zip(keys, sources, strict=True)).items(), key=lambda item: len(item[1].copies))
        results = {}
        while waiting:
            size = max(1, _POSITIONS // len(waiting[-1][1].copies))
            batch = dict(waiting[-size:])
            del waiting[-size:]
            results.update(zip(batch, self._search(list(batch.values())), strict=True))
        return [results[key] for key in keys]

    def _search(self, sources: list[Source]) -> list[list[Hypothesis]]:
        try:
            self._placed = self._placed or deepcopy(self.model.network).to(self.device)
            return beam_search(self._placed, sources, self.beam, len(self.model.vocabulary.outputs))
        except (RuntimeError, AssertionError) as error:  # PyTorch raises both for a GPU, and for lack of its memory
            if self.device.type == "cpu":
                raise
            cause = str(error).strip().partition("\n")[0][:160]
            self._notify(f"the {self.device.type} device failed, so the CPU is used from now on ({cause})")
            self.device, self._placed = torch.device("cpu"), self.model.network
            return self._search(sources)

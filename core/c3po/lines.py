"""Copy, Generate and Combine: lines go in, and their possible readings come out."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import NamedTuple

from c3po.combine.fill import Combined, combine
from c3po.copy.tagger import tag
from c3po.generate.beam import Effort, Engine, Hypothesis, beam_search
from c3po.generate.cpu import CpuEngine
from c3po.generate.vocabulary import UNKNOWN_WORD, Query, Source
from c3po.model import Model
from c3po.recent import Recent

GREEDY = Effort(1, 0.0)
QUICK = Effort(4, 3.5)  # for somebody who waits in an editor
THOROUGH = Effort(6, 9.0)
WIDE = Effort(20, 10.0)  # for a search, on the doubtful lines of a program that has failed
_REMEMBERED = 3000  # lines
_CPU_POSITIONS = 1024  # source positions in one batch
_GPU_POSITIONS = 32_768
_MOST_THREADS = 4  # more would only wait for the interpreter


class Readings(NamedTuple):
    options: tuple[tuple[Combined, float], ...]  # with log probabilities, best first
    chances: tuple[float, ...]  # for each token, the tagger's probability that it is copied
    strange: tuple[str, ...]  # words that the model has never seen


class LineModel:
    """Runs a model on a device. If that is a GPU and it fails, the CPU takes over for good."""

    def __init__(self, model: Model, device: str, notify: Callable[[str], None]) -> None:
        self.model, self.device = model, device
        self._notify = notify
        self._engine = self._start() if device == "cpu" else None  # a GPU starts where its failure is handled
        self._known = Recent[Readings](_REMEMBERED)
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))

    def remembered(self, query: Query, effort: Effort) -> Readings | None:
        return self._known.get((query, effort))

    def read(self, queries: Iterable[Query], effort: Effort) -> dict[Query, Readings]:
        vocabulary = self.model.vocabulary
        found = {query: self.remembered(query, effort) for query in queries}
        new = [query for query, readings in found.items() if readings is None]
        chances = [self.model.tagger.chances(query.tokens) for query in new]
        sources = [
            vocabulary.encode(query, [tag(chance) for chance in row])
            for query, row in zip(new, chances, strict=True)
        ]
        for query, row, source, hypotheses in zip(
            new, chances, sources, self._generate(sources, effort), strict=True
        ):
            options: dict[Combined, float] = {}
            for outputs, score in hypotheses:
                if combined := combine(vocabulary.decode(outputs, source), query.tokens):
                    options[combined] = options.get(combined, 0) + math.exp(score)
            ranked = sorted(
                ((c, math.log(p)) for c, p in options.items() if p > 0), key=lambda option: -option[1]
            )
            words = (
                token
                for token in query.tokens
                if token.shape.startswith(("word", "symbol")) and not token.match
            )
            strange = tuple(token.text for token in words if vocabulary.word(token) == UNKNOWN_WORD)
            owed = self.model.tagger.owed(query.tokens, row)
            found[query] = self._known.keep((query, effort), Readings(tuple(ranked), owed, strange))
        return {query: readings for query, readings in found.items() if readings is not None}

    def _generate(self, sources: Sequence[Source], effort: Effort) -> list[list[Hypothesis]]:
        """Lines that differ only in their masked names are searched once."""
        keys = [(tuple(map(tuple, source.features)), tuple(source.copies)) for source in sources]
        waiting = sorted(dict(zip(keys, sources, strict=True)).items(), key=lambda item: len(item[1].copies))
        batches, positions = [], _CPU_POSITIONS if self.device == "cpu" else _GPU_POSITIONS
        while waiting:
            size = max(1, positions // len(waiting[-1][1].copies))
            batches.append(dict(waiting[-size:]))
            del waiting[-size:]
        found = self._search([list(batch.values()) for batch in batches], effort)
        results = dict(zip(chain.from_iterable(batches), chain.from_iterable(found), strict=True))
        return [results[key] for key in keys]

    def _search(self, batches: list[list[Source]], effort: Effort) -> list[list[list[Hypothesis]]]:
        model = self.model
        try:
            engine = self._engine = self._engine or self._start()
            search = partial(
                beam_search, engine, model.config, effort=effort, known=len(model.vocabulary.outputs)
            )
            # A step is too small to share between cores, but each can take a batch.
            is_shared = self.device == "cpu" and len(batches) > 1
            return list((self._threads.map if is_shared else map)(search, batches))
        except (RuntimeError, AssertionError) as error:  # PyTorch raises both for a GPU that fails
            if self.device == "cpu":
                raise
            cause = str(error).strip().partition("\n")[0][:160]
            self._notify(f"the {self.device} device failed, so the CPU is used from now on ({cause})")
            self.device, self._engine = "cpu", None
            return self._search(batches, effort)

    def _start(self) -> Engine:
        if self.device == "cpu":
            return CpuEngine(self.model.graphs, self.model.weights)
        from c3po.generate.gpu import CudaEngine, TorchEngine  # only a GPU is worth importing PyTorch for

        if self.device == "cuda":
            return CudaEngine(self.model.config, self.model.weights)
        return TorchEngine(self.model.config, self.model.weights, self.device)

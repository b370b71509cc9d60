"""Copy, Generate and Combine with the pointer Transformer, which is the default model."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

from c3po.combine.fill import Combined, combine
from c3po.copy.tagger import tag
from c3po.generate.beam import Effort, Engine, Hypothesis, beam_search
from c3po.generate.cpu import CpuEngine
from c3po.generate.generator import Generator, Readings
from c3po.generate.vocabulary import UNKNOWN_WORD, Query, Source
from c3po.model import Model

_CPU_POSITIONS = 1024  # source positions in one batch; half for a beam, whose cache is the larger
_GPU_POSITIONS = 32_768
_MOST_THREADS = 4  # more would only wait for the interpreter


class PointerGenerator(Generator):
    _engine: Engine

    def __init__(self, model: Model) -> None:
        words = model.vocabulary.input_ids
        super().__init__("tokens", model.config.max_source, model.training, model.calibration, words)
        self.model = model
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))

    def place(self, device: str) -> None:
        model = self.model
        if device == "cpu":
            self._engine = CpuEngine(model.graphs, model.weights)
            return
        from c3po.generate.gpu import CudaEngine, TorchEngine  # only a GPU is worth importing PyTorch for

        self._engine = (CudaEngine if device == "cuda" else TorchEngine)(model.config, model.weights, device)

    def read(self, queries: Sequence[Query], effort: Effort) -> list[Readings]:
        chances = [self.model.tagger.chances(query.tokens) for query in queries]
        sources = [
            self.model.vocabulary.encode(query, [tag(chance) for chance in row])
            for query, row in zip(queries, chances, strict=True)
        ]
        return list(map(self._combined, queries, chances, sources, self._generate(sources, effort)))

    def sizes(self) -> tuple[int, int, int]:
        vocabulary = self.model.vocabulary
        parameters = sum(each.size for each in self.model.weights.values())
        return parameters, len(vocabulary.inputs), len(vocabulary.outputs)

    def _generate(self, sources: Sequence[Source], effort: Effort) -> list[list[Hypothesis]]:
        """Lines that differ only in their masked names are searched once."""
        model, is_cpu = self.model, isinstance(self._engine, CpuEngine)
        keys = [(tuple(map(tuple, source.features)), tuple(source.copies)) for source in sources]
        waiting = sorted(dict(zip(keys, sources, strict=True)).items(), key=lambda item: len(item[1].copies))
        batches, positions = [], _CPU_POSITIONS // min(effort.width, 2) if is_cpu else _GPU_POSITIONS
        while waiting:
            size = max(1, positions // len(waiting[-1][1].copies))
            batches.append(dict(waiting[-size:]))
            del waiting[-size:]
        search = partial(
            beam_search, self._engine, model.config, effort=effort, known=len(model.vocabulary.outputs)
        )
        # A step is too small to share between cores, but each can take a batch.
        mapping = self._threads.map if is_cpu and len(batches) > 1 else map
        found = mapping(search, [list(batch.values()) for batch in batches])
        results = dict(zip(chain.from_iterable(batches), chain.from_iterable(found), strict=True))
        return [results[key] for key in keys]

    def _combined(
        self, query: Query, chances: list[float], source: Source, hypotheses: list[Hypothesis]
    ) -> Readings:
        vocabulary = self.model.vocabulary
        options: dict[Combined, float] = {}
        for outputs, score in hypotheses:
            if combined := combine(vocabulary.decode(outputs, source), query.tokens):
                options[combined] = options.get(combined, 0) + math.exp(score)
        ranked = sorted(((c, math.log(p)) for c, p in options.items() if p > 0), key=lambda each: -each[1])
        words = (t for t in query.tokens if t.shape.startswith(("word", "symbol")) and not t.match)
        strange = tuple(token.text for token in words if vocabulary.word(token) == UNKNOWN_WORD)
        return Readings(tuple(ranked), self.model.tagger.owed(query.tokens, chances), strange)

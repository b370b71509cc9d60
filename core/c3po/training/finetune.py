"""`c3po train --data PAIRS`: tunes a model on a project's own pairs.

Each step learns from a batch of the project's lines and from a batch of ordinary ones. For those the target
is the base model's own distribution, which holds what it learnt from data that is not at hand.
"""

import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from c3po.classify.classifier import Classifier
from c3po.errors import C3POError
from c3po.generate.beam import Array
from c3po.generate.device import pick_device
from c3po.generate.gpu import load_network
from c3po.generate.network import Network
from c3po.generate.vocabulary import COPY, PAD, UNKNOWN_WORD
from c3po.model import SHIPPED, Model
from c3po.phrases.pairs import Sample, read_samples
from c3po.read.surroundings import CUES
from c3po.training.batches import Batch, Batcher
from c3po.training.export import export_graphs
from c3po.training.idioms import Idioms
from c3po.training.pair import Example
from c3po.training.precision import mixed_precision
from c3po.training.synthetic.generator import Generator
from c3po.training.synthetic.grammar import load_grammar
from c3po.training.synthetic.written import written_pairs

_STEPS = 240  # for up to 200 pairs; more pairs get more, by the square root
_OWN_LINES = 32  # in a step. They are not sorted by length, or a step would see only a few idioms
_CHUNK = 400  # ordinary examples that are sorted into batches together
_WARM_UP_STEPS = 10
_RATE = 0.0003
_TABLE_RATES = {"input_embedding": 0.01, "output_embedding": 0.01, "readout": 0.003}
_KEEPING = 8.0  # the weight of the old skills against the new
_WRITTEN_SHARE = 0.25
_SPOC_SHARE = 0.5

_Step = tuple[list[Batch], list[Batch]]  # the project's lines, and ordinary ones


class Outcome(NamedTuple):
    pairs: int
    skipped: list[Sample]  # too long for the model, or with code that it cannot write
    steps: int


def finetune(
    data: Path,
    out: Path,
    start_from: Path | None = None,
    *,
    minutes: float | None = None,
    steps: int | None = None,
    seed: int = 0,
    device: str = "auto",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Outcome:
    """Writes a model to `out`. With `minutes`, the steps end by then."""
    if (out / "model.json").exists():
        raise C3POError(f"{out}: already holds a model; choose another folder")
    samples = list(read_samples(data))
    base, classifier = Model.load(start_from or SHIPPED), Classifier.load(start_from or SHIPPED)
    idioms = Idioms(samples)
    model = _grown(base, idioms)
    batcher = Batcher(model.vocabulary, model.tagger, model.config)
    fits = [bool(batcher.batches([example], 1, None)) for example in idioms.examples()]
    if not any(fits):
        raise C3POError(f"{data}: holds no pair that the model can learn")
    out.mkdir(parents=True, exist_ok=True)

    torch.set_num_threads(1)
    teacher = load_network(model.config, model.weights).to(pick_device(device))
    network = deepcopy(teacher)
    rng = random.Random(seed)
    steps = steps or round(_STEPS * max(1, len(samples) / 200) ** 0.5)
    for done in _train(network, teacher, _steps(batcher, idioms, rng), steps, minutes):
        progress(done, steps)

    model.weights = {name: weights.cpu().half().numpy() for name, weights in network.state_dict().items()}
    model.graphs = export_graphs(model.config)
    model.training = base.training | {
        "tuned": {"pairs": sum(fits), "steps": done, "seed": seed},
        "names": sorted({*base.training.get("names", ()), *idioms.names}),
    }
    idioms.accustomed(classifier).save(out)
    model.save(out)
    return Outcome(sum(fits), [each for each, fit in zip(samples, fits, strict=True) if not fit], done)


def _grown(base: Model, idioms: Idioms) -> Model:
    """The model with rows for the project's words and outputs. They start as what stood in for them."""
    old = base.vocabulary
    vocabulary, tagger = idioms.extend(old, base.tagger, base.config.outputs)
    config = replace(
        base.config, inputs=max(base.config.inputs, len(vocabulary.inputs)), outputs=vocabulary.capacity
    )

    def grown(name: str, used: int, size: int, like: int) -> Array:
        table = base.weights[name]
        return np.concatenate([table[:used], np.repeat(table[like : like + 1], size - used, 0)])

    weights = base.weights | {
        "input_embedding": grown(
            "input_embedding", len(old.inputs), config.inputs, old.input_ids[UNKNOWN_WORD]
        ),
        "output_embedding": grown("output_embedding", len(old.outputs), config.outputs, COPY),
        "readout": grown("readout", len(old.outputs), config.outputs, COPY),  # which is never written
    }
    return replace(base, config=config, weights=weights, vocabulary=vocabulary, tagger=tagger)


def _usual_examples(rng: random.Random) -> Iterator[Example]:
    generator, written = Generator(load_grammar(), rng.getrandbits(32)), written_pairs(development=False)
    while True:
        example = (rng.choice(written) if rng.random() < _WRITTEN_SHARE else generator.pair()).example()
        # SPoC is not at hand, but its convention can be asked of any line, since the base model answers.
        if rng.random() < _SPOC_SHARE:
            cues = tuple(rng.choice(values) for values in CUES)
            example = example._replace(query=example.query._replace(convention="spoc", cues=cues))
        if example.query.tokens:
            yield example


def _steps(batcher: Batcher, idioms: Idioms, rng: random.Random) -> Iterator[_Step]:
    own, usual = idioms.draw(rng), _usual_examples(rng)
    while True:
        for batch in batcher.batches(usual, _CHUNK, rng):
            if batches := batcher.batches(own, _OWN_LINES, rng):
                yield batches, [batch]


def _train(
    network: Network,
    teacher: Network,
    batches: Iterator[_Step],
    steps: int,
    minutes: float | None,
) -> Iterator[int]:
    names, parameters = zip(*network.named_parameters(), strict=True)
    rates = [_TABLE_RATES.get(name, _RATE) for name in names]
    optimiser = torch.optim.Adam([{"params": [each]} for each in parameters], betas=(0.9, 0.98), fused=True)

    def gradients(part: list[Batch], guide: Network | None, weight: float) -> tuple[Tensor, ...]:
        with mixed_precision(network.readout.device):
            losses = torch.cat([_losses(network, batch, guide) for batch in part])
        return torch.autograd.grad(weight * losses.mean(), parameters)

    started = time.monotonic()
    with ThreadPoolExecutor(2, initializer=torch.set_flush_denormal, initargs=(True,)) as threads:
        waiting = next(batches)
        for step in count(1):
            share = max((step - 1) / steps, (time.monotonic() - started) / (60 * minutes) if minutes else 0)
            if share >= 1 and step > 1:
                return
            running = threads.map(gradients, waiting, (None, teacher), (1.0, _KEEPING))
            waiting = next(batches)
            for group, rate, new, old in zip(optimiser.param_groups, rates, *running, strict=True):
                group["params"][0].grad = new + old
                group["lr"] = rate * max(0, min(step / _WARM_UP_STEPS, 1.5 * (1 - share), 1))
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.step()
            yield step


def _losses(network: Network, batch: Batch, teacher: Network | None) -> Tensor:
    """The cross-entropy of each output, against the teacher or else against the batch itself."""
    features, copies, outputs = (torch.from_numpy(part).to(network.readout.device) for part in batch)
    logs: Tensor = (network(network.encode(features, copies), outputs[:, :-1]) + 1e-20).log()
    wanted = outputs[:, 1:]
    if teacher is None:
        return -logs.gather(2, wanted[:, :, None]).squeeze(2)[wanted != PAD]
    with torch.no_grad():
        target: Tensor = teacher(teacher.encode(features, copies), outputs[:, :-1])
    return -(target * logs).sum(2)[wanted != PAD]

"""`c3po train`: a seeded, time-boxed run that can be resumed."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import torch
from rich.console import Console

from c3po.copy.tagger import Tagger
from c3po.generate.config import Config
from c3po.generate.device import pick_device
from c3po.generate.gpu import load_network
from c3po.generate.network import Network
from c3po.generate.pointer import PointerGenerator
from c3po.generate.vocabulary import Vocabulary
from c3po.lines import LineModel
from c3po.model import Model
from c3po.training.batches import Batch, Batcher
from c3po.training.calibration import calibrate
from c3po.training.checkpoint import Run, check_unused, load_checkpoint
from c3po.training.classifier import fit_classifier
from c3po.training.corpus import Corpus, SpocCorpus, development_sets
from c3po.training.export import export_graphs
from c3po.training.feed import feed
from c3po.training.lexicon import fit_tagger, fit_vocabulary, fit_worded
from c3po.training.loop import Scores, train_for
from c3po.training.loss import gradients, measure
from c3po.training.optimiser import Optimiser

_BATCHES_PER_STEP = 8
_GPU_BATCHES_PER_STEP = 2
_ECHO_DELAY = 10
_WARM_UP_STEPS = 60
_DECAYING_SHARE = 0.75  # of the run, over which the learning rate falls to zero
_CONTINUED_RATE = 0.7
_SHAKING_MINUTES = 50  # a shorter run from a trained model could not recover from that rate
_GPU_SHAKING_MINUTES = 3


def train(
    data: Path,
    out: Path,
    minutes: float = 100.0,
    seed: int = 0,
    resume: bool = False,
    start_from: Path | None = None,
    device: str = "auto",
    config: Config | None = None,
    sample: int = 36_000,
    spoc_only: bool = False,
) -> None:
    """Writes a model to `out`. The vocabulary, the tree and the classifiers are fitted on `sample` lines.

    With `spoc_only`, it learns from SPoC alone, and from nothing of its eval split.
    """
    if not resume:
        check_unused(out)
    place = pick_device(device)
    is_cpu = place == "cpu"
    console = Console(stderr=True)
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    start = Model.load(out) if resume else Model.load(start_from) if start_from else None
    network = (load_network(start.config, start.weights) if start else Network(config or Config())).to(place)
    optimiser = Optimiser(network)
    shaking = min(1, minutes / (_SHAKING_MINUTES if is_cpu else _GPU_SHAKING_MINUTES))
    fresh = Run(seed, _CONTINUED_RATE * shaking, start.training) if start else Run(seed)
    run = load_checkpoint(out, optimiser.state) if resume else fresh

    console.print("Reading the data, and fitting the vocabulary and the copy tagger")
    corpus = SpocCorpus(data) if spoc_only else Corpus(data, 2 * sample)
    vocabulary, tagger = _fit_lexicon(corpus, network.config, start, run.seed, sample)
    averaged = deepcopy(network).eval()
    network.train()
    model = start or Model(network.config, {}, {}, vocabulary, tagger)
    model = replace(model, graphs=export_graphs(network.config), vocabulary=vocabulary, tagger=tagger)
    batcher = Batcher(vocabulary, tagger, network.config, is_cpu)
    held_out = development_sets(data, sample // 70, spoc_only)
    development = {name: batcher.batches(lines, len(lines), None) for name, lines in held_out.items()}

    def learn(spent: float) -> tuple[float, int]:
        batches = next(steps)
        found, loss = gradients(network, batches, threads)
        rate = min(run.steps / _WARM_UP_STEPS, (1 - spent) / _DECAYING_SHARE, 1)
        optimiser.step(found, run.steps, rate * run.rate, threads)
        return loss, sum(len(batch.outputs) for batch in batches)

    def scores() -> Scores:
        averaged.load_state_dict(optimiser.average())
        return {name: measure(averaged, batches) for name, batches in development.items() if batches}

    def save() -> None:
        model.weights = {name: weights.cpu().half().numpy() for name, weights in optimiser.average().items()}
        model.training = ({"recipe": "pointer"} if spoc_only else {}) | run.record(place)
        model.save(out)

    cores = os.cpu_count() or 1
    feeders = max(1, min(14, cores // 4 if is_cpu else cores - 1))
    with (
        closing(feed(corpus, batcher, run.seed, run.chunk, feeders)) as chunks,
        ThreadPoolExecutor(
            min(cores, _BATCHES_PER_STEP) if is_cpu else 1,
            initializer=torch.set_flush_denormal,
            initargs=(True,),
        ) as threads,
    ):
        # The clock starts once the first data is there.
        steps = _steps(
            chain([next(chunks)], chunks), run, _BATCHES_PER_STEP if is_cpu else _GPU_BATCHES_PER_STEP
        )
        train_for(minutes, run, out, optimiser.state, learn, scores, save)

    if not spoc_only:  # both would learn from the eval split
        console.print("Calibrating confidence, and fitting the line classifier")
        lines = LineModel(PointerGenerator(model), "cpu", console.print)
        model.calibration = calibrate(lines, data, sample // 40)
        model.save(out)
        fit_classifier(data, out, run.seed, sample)


def _fit_lexicon(
    corpus: Corpus, config: Config, start: Model | None, seed: int, sample: int
) -> tuple[Vocabulary, Tagger]:
    examples = [*islice(corpus.draw(f"{seed}/lexicon", rough=False), sample // 3), *corpus.fixed()]
    vocabulary = fit_vocabulary(examples, corpus.grammar, config, start.vocabulary if start else None)
    rough = list(islice(corpus.draw(f"{seed}/tagger"), sample))
    tagger = fit_tagger(rough, vocabulary, seed)
    tagger.worded = fit_worded([*examples, *rough])
    return vocabulary, tagger


def _steps(chunks: Iterator[tuple[int, list[Batch]]], run: Run, size: int) -> Iterator[list[Batch]]:
    """Making a line costs half as much as learning from it, so each batch is used again later."""
    waiting: list[Batch] = []
    earlier: deque[list[Batch]] = deque()
    for number, batches in chunks:
        run.chunk = number + 1
        earlier.append(batches)
        waiting += batches + (earlier.popleft() if len(earlier) > _ECHO_DELAY else [])
        while len(waiting) >= size:
            yield [waiting.pop() for _ in range(size)]

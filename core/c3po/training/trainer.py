"""`c3po train`: a seeded, time-boxed run that can be resumed."""

import os
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from itertools import islice
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from c3po.copy.tagger import Tagger
from c3po.errors import C3POError
from c3po.generate.config import Config
from c3po.generate.device import pick_device
from c3po.generate.gpu import load_network
from c3po.generate.network import Network
from c3po.generate.vocabulary import Vocabulary
from c3po.lines import LineModel
from c3po.model import Model
from c3po.training.batches import Batch, Batcher
from c3po.training.calibration import calibrate
from c3po.training.checkpoint import CHECKPOINT, Run, load_checkpoint, plot_losses, save_checkpoint
from c3po.training.classifier import fit_classifier
from c3po.training.corpus import Corpus, development_sets
from c3po.training.export import export_graphs
from c3po.training.feed import feed
from c3po.training.lexicon import fit_tagger, fit_vocabulary, fit_worded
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
_SAVE_SECONDS = 180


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
) -> None:
    """Writes a model to `out`. The vocabulary, the tree and the classifiers are fitted on `sample` lines."""
    if not resume and any((out / name).exists() for name in (CHECKPOINT, "model.json")):
        raise C3POError(f"{out}: already holds a model; pass --resume, or choose another folder")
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
    corpus = Corpus(data, 2 * sample)
    vocabulary, tagger = _fit_lexicon(corpus, network.config, start, run.seed, sample)
    averaged = deepcopy(network).eval()
    network.train()
    model = start or Model(network.config, {}, {}, vocabulary, tagger)
    model = replace(model, graphs=export_graphs(network.config), vocabulary=vocabulary, tagger=tagger)
    batcher = Batcher(vocabulary, tagger, network.config, is_cpu)
    held_out = development_sets(data, sample // 70)
    development = {name: batcher.batches(lines, len(lines), None) for name, lines in held_out.items()}
    out.mkdir(parents=True, exist_ok=True)

    def save(losses: list[float]) -> None:
        averaged.load_state_dict(optimiser.average())
        model.weights = {name: weights.cpu().half().numpy() for name, weights in optimiser.average().items()}
        scores = {name: measure(averaged, batches) for name, batches in development.items() if batches}
        run.exact = {name: round(exact, 4) for name, (_, exact) in scores.items()}
        latest = {name: loss for name, (loss, _) in scores.items()} | {"training": sum(losses) / len(losses)}
        for name, loss in latest.items():
            run.losses.setdefault(name, []).append((run.seconds / 60, loss))
        model.training = {
            "seed": run.seed,
            "minutes": round(run.seconds / 60, 1),
            "steps": run.steps,
            "lines": run.lines,
            "exact": run.exact,
        } | ({"from": run.earlier} if run.earlier else {})
        model.save(out)
        save_checkpoint(out, run, optimiser.state)
        plot_losses(out, run)
        exact = ", ".join(f"{name} {share:.1%}" for name, share in run.exact.items())
        console.print(
            f"{run.seconds / 60:.1f} min, {run.lines:,} lines, loss {latest['training']:.3f}; exact: {exact}",
            soft_wrap=True,
        )

    cores = os.cpu_count() or 1
    feeders = max(1, min(14, cores // 4 if is_cpu else cores - 1))
    columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"))
    with (
        closing(feed(corpus, batcher, run.seed, run.chunk, feeders)) as chunks,
        ThreadPoolExecutor(
            min(cores, _BATCHES_PER_STEP) if is_cpu else 1,
            initializer=torch.set_flush_denormal,
            initargs=(True,),
        ) as threads,
        Progress(*columns, console=console) as progress,
    ):
        bar = progress.add_task("", total=minutes * 60)
        losses: list[float] = []
        steps = _steps(chunks, run, _BATCHES_PER_STEP if is_cpu else _GPU_BATCHES_PER_STEP)
        batches = next(steps)
        started = time.monotonic() - run.seconds
        saved = (
            run.seconds - _SAVE_SECONDS
        )  # the first step is saved at once, so that even an early kill can resume
        while run.seconds < minutes * 60:
            run.steps += 1
            rate = min(run.steps / _WARM_UP_STEPS, (1 - run.seconds / (minutes * 60)) / _DECAYING_SHARE, 1)
            found, loss = gradients(network, batches, threads)
            optimiser.step(found, run.steps, rate * run.rate, threads)
            losses.append(loss)
            run.lines += sum(len(batch.outputs) for batch in batches)
            batches = next(steps)
            run.seconds = time.monotonic() - started
            progress.update(bar, completed=run.seconds, description=f"step {run.steps:,}, loss {loss:.3f}")
            if run.seconds >= min(saved + _SAVE_SECONDS, minutes * 60):
                save(losses)
                saved, losses = run.seconds, []

    console.print("Calibrating confidence, and fitting the line classifier")
    model.calibration = calibrate(LineModel(model, "cpu", console.print), data, sample // 40)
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

"""Trains a system of the C3PO paper, by the paper's method and within our time limit."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from c3po.generate.vocabulary import END, FIRST_OUTPUTS, PAD, UNKNOWN_WORD
from c3po.model import loading, read_description
from c3po.systems.masking import Masking
from c3po.systems.networks import LONGEST, Shape
from c3po.systems.paper import PaperGenerator
from c3po.systems.text import split
from c3po.training.checkpoint import Run, load_checkpoint
from c3po.training.loop import Scores, train_for
from c3po.training.plain import Plain, development_lines, fit_masking, in_batches, training_lines
from c3po.training.precision import mixed_precision

# The second and third widths are those that give the parameter counts which the paper reports.
SHAPES = {
    "seq2seq": Shape("seq2seq", embedding=300, hidden=1024),
    "attention": Shape("attention", embedding=100, hidden=256),
    "transformer": Shape("transformer", embedding=512, hidden=4),
}
_BATCHES = {"seq2seq": 64, "attention": 32, "transformer": 32}
_RATE = 0.001


class _Line(NamedTuple):
    source: list[int]
    outputs: list[int]  # from PAD to END


def train_paper(
    data: Path,
    out: Path,
    recipe: str,
    minutes: float,
    seed: int,
    resume: bool,
    device: str,
    shape: Shape | None = None,
) -> None:
    kind, _, variant = recipe.partition("-")
    lines = training_lines(data)
    torch.manual_seed(seed)
    random.seed(seed)
    torch.set_flush_denormal(True)
    if resume:
        generator = _resumed(out)
    else:
        masking = fit_masking(lines, variant == "numbered", seed) if variant else None
        generator = PaperGenerator(shape or SHAPES[kind], *_vocabularies(lines, masking), masking, {})
    generator.place(device)
    network = generator.network
    optimiser = torch.optim.Adam(network.parameters(), _RATE, fused=True)
    state: dict[str, Tensor] = {}
    for name, weights in network.named_parameters():
        moments = {key: torch.zeros_like(weights) for key in ("exp_avg", "exp_avg_sq")}
        optimiser.state[weights] = moments | {"step": torch.zeros((), device=device)}
        state |= {f"{key}/{name}": each for key, each in optimiser.state[weights].items()}
        state[f"weights/{name}"] = weights.data
    run = load_checkpoint(out, state) if resume else Run(seed)
    batches = islice(_batches(_numbered(generator, lines), _BATCHES[kind], run.seed), run.steps, None)
    held_out = _numbered(generator, development_lines(data))

    def judged(batch: Sequence[_Line]) -> tuple[Tensor, Tensor]:
        source, outputs = (
            pad_sequence([torch.tensor(row) for row in side], True, PAD).to(device)
            for side in zip(*batch, strict=True)
        )
        with mixed_precision(torch.device(device)):
            scores, wanted = network(source, outputs[:, :-1]).float(), outputs[:, 1:]
        is_right = ((scores.argmax(2) == wanted) | (wanted == PAD)).all(1)
        return F.cross_entropy(scores.flatten(0, 1), wanted.flatten(), ignore_index=PAD), is_right

    def learn(_: float) -> tuple[float, int]:
        network.train()
        loss, is_right = judged(next(batches))
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        return loss.item(), len(is_right)

    @torch.no_grad()
    def measure() -> Scores:
        network.eval()
        if not held_out:
            return {}
        loss, is_right = judged(held_out)
        return {"SPoC dev": (float(loss), float(is_right.float().mean()))}

    def save() -> None:
        generator.training = {"recipe": recipe} | run.record(device)
        generator.save(out)

    train_for(minutes, run, out, state, learn, measure, save)


def _resumed(out: Path) -> PaperGenerator:
    with loading(out, "model"):
        return PaperGenerator.load(out, read_description(out))


def _vocabularies(lines: Sequence[Plain], masking: Masking | None) -> tuple[list[str], list[str]]:
    inputs, outputs = Counter[str](), Counter[str]()
    for prompt, code in lines:
        source, target = split(prompt.text), split(code)
        if masking:
            source, copies = masking.mask(source, target)
            target = masking.mask_code(target, copies)
        inputs.update(source)
        outputs.update(target)
    # A word that stands once is read as unknown, or the network would never have met an unknown one.
    known = [word for word, times in inputs.most_common() if times > 1]
    return [FIRST_OUTPUTS[PAD], UNKNOWN_WORD, *known], [*FIRST_OUTPUTS, *outputs]


def _numbered(generator: PaperGenerator, lines: Sequence[Plain]) -> list[_Line]:
    ids = {output: number for number, output in enumerate(generator.outputs)}
    numbered = []
    for prompt, code in lines:
        source, copies = generator.source(prompt.text, code)
        target = generator.target(code, copies)
        if max(len(source), len(target)) < LONGEST and all(each in ids for each in target):
            numbered.append(_Line(generator.numbered(source), [PAD, *(ids[each] for each in target), END]))
    return numbered


def _batches(lines: list[_Line], size: int, seed: int) -> Iterator[list[_Line]]:
    for epoch in count():
        yield from in_batches(lines, size, lambda line: len(line.outputs), random.Random(f"{seed}/{epoch}"))

"""A system of the C3PO paper, as a generator and as an engine for the beam search."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch.nn import functional as F

from c3po.files import write_atomically
from c3po.generate.beam import Array, Effort, beam_search
from c3po.generate.config import Config
from c3po.generate.network import advance
from c3po.generate.vocabulary import UNKNOWN_WORD, Prompt, Source
from c3po.model import write_description
from c3po.systems.masking import Masking
from c3po.systems.networks import LONGEST, Shape, build_network
from c3po.systems.text import TextGenerator, Written

_BEAMS = 256  # in one batch


class PaperGenerator(TextGenerator):
    def __init__(
        self,
        shape: Shape,
        inputs: list[str],
        outputs: list[str],
        masking: Masking | None,
        training: Mapping[str, Any],
    ) -> None:
        super().__init__("text", training, masking)
        self.shape, self.inputs, self.outputs = shape, inputs, outputs
        self.network = build_network(shape, len(inputs), len(outputs)).eval()
        self._input_ids = {word: number for number, word in enumerate(inputs)}
        self._device = "cpu"

    @classmethod
    def load(cls, folder: Path, description: Mapping[str, Any]) -> "PaperGenerator":
        masking = description["masking"] and Masking(**description["masking"])
        shape = Shape(**description["shape"])
        generator = cls(
            shape, description["inputs"], description["outputs"], masking, description["training"]
        )
        try:
            generator.network.load_state_dict(load_file(folder / "weights.safetensors"))
        except RuntimeError as error:
            raise ValueError("the weights are of another model") from error
        return generator

    def save(self, folder: Path) -> None:
        weights = {name: each.cpu().clone() for name, each in self.network.state_dict().items()}
        write_atomically(folder / "weights.safetensors", save(weights))
        write_description(
            folder,
            kind="paper",
            shape=asdict(self.shape),
            training=self.training,
            inputs=self.inputs,
            outputs=self.outputs,
            masking=self.masking and vars(self.masking),
        )

    def place(self, device: str) -> None:
        self.network.to(device)
        self._device = device

    def sizes(self) -> tuple[int, int, int]:
        return sum(each.numel() for each in self.network.parameters()), len(self.inputs), len(self.outputs)

    def numbered(self, tokens: list[str]) -> list[int]:
        return [self._input_ids.get(token, self._input_ids[UNKNOWN_WORD]) for token in tokens]

    def write(self, prompts: Sequence[Prompt], effort: Effort) -> list[Written]:
        lines = [self.source(prompt.text) for prompt in prompts]
        fitting = {
            at: Source([[number] for number in self.numbered(tokens)], [0] * len(tokens), [])
            for at, (tokens, _) in enumerate(lines)
            if 0 < len(tokens) <= LONGEST
        }
        config = Config(outputs=len(self.outputs), max_output=LONGEST)
        sources, size = list(fitting.values()), _BEAMS // effort.width
        batches = (sources[at : at + size] for at in range(0, len(sources), size))
        searched = (beam_search(self, config, batch, effort, config.outputs) for batch in batches)
        found = dict(zip(fitting, chain.from_iterable(searched), strict=True))
        return [
            [
                (self.code([self.outputs[n] for n in outputs], copies), score)
                for outputs, score in found.get(at, [])
            ]
            for at, (_, copies) in enumerate(lines)
        ]

    @torch.inference_mode()
    def encode(self, features: Array, copies: Array) -> list[Any]:
        return self.network.encode(torch.as_tensor(features[:, :, 0], device=self._device))

    @torch.inference_mode()
    def step(self, memory: list[Any], cache: Any, *beams: Array) -> tuple[Any, Array, Array]:
        rows, last, scores, banned = (torch.as_tensor(each, device=self._device) for each in beams)
        if last.shape[1] > 1:
            memory = [part.repeat_interleave(last.shape[1], 0) for part in memory]
        state = cache[rows] if isinstance(cache, torch.Tensor) else memory[0]
        gains, state = self.network.step(memory, state, last.flatten())
        # These networks cannot point at the source.
        chances = F.pad(gains.softmax(1), (0, len(banned) - gains.shape[1]))
        best, places = advance(chances.view(*last.shape, -1), last, scores, banned)
        return state, best.cpu().numpy(), places.cpu().numpy()

"""The paper's three networks. Every tensor has its lines first, so that a beam search can reorder them."""

import random
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from c3po.generate.config import NEVER, Config
from c3po.generate.network import Layer
from c3po.generate.vocabulary import PAD

LONGEST = 160  # tokens of a line, on either side
_TEACHER_FORCING = 0.5
_DROPOUT = 0.1


@dataclass(frozen=True)
class Shape:
    kind: Literal["seq2seq", "attention", "transformer"]
    embedding: int
    hidden: int  # of an LSTM, or of the Transformer's feed-forward block
    heads: int = 8
    layers: int = 3


class PaperNetwork(nn.Module):
    def __init__(self, shape: Shape, inputs: int, outputs: int) -> None:
        super().__init__()
        self.source_embedding = nn.Embedding(inputs, shape.embedding)
        self.output_embedding = nn.Embedding(outputs, shape.embedding)
        self.dropout = nn.Dropout(_DROPOUT)

    def encode(self, source: Tensor) -> list[Tensor]:
        """What the decoder looks at. Its first state comes first."""
        raise NotImplementedError

    def step(self, memory: list[Tensor], state: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        """The scores of the next output, and the new state."""
        raise NotImplementedError

    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        """The scores of each next output. In training, half the steps are fed the network's own guess."""
        memory = self.encode(source)
        state, scores = memory[0], list[Tensor]()
        for right in previous.unbind(1):
            is_forced = not (scores and self.training) or random.random() < _TEACHER_FORCING
            latest, state = self.step(memory, state, right if is_forced else scores[-1].argmax(1))
            scores.append(latest)
        return torch.stack(scores, 1)


class _Recurrent(PaperNetwork):
    def __init__(self, shape: Shape, inputs: int, outputs: int) -> None:
        super().__init__(shape, inputs, outputs)
        self.attends = shape.kind == "attention"
        seen = 2 * shape.hidden * self.attends
        self.encoder = nn.LSTM(shape.embedding, shape.hidden, batch_first=True, bidirectional=self.attends)
        self.decoder = nn.LSTMCell(shape.embedding + seen, shape.hidden)
        self.readout = nn.Linear(shape.hidden, outputs)
        if self.attends:
            self.first_hidden, self.first_cell = nn.Linear(seen, shape.hidden), nn.Linear(seen, shape.hidden)
            self.energy = nn.Linear(shape.hidden + seen, 1)

    def encode(self, source: Tensor) -> list[Tensor]:
        embedded, lengths = self.dropout(self.source_embedding(source)), (source != PAD).sum(1).cpu()
        packed, last = self.encoder(pack_padded_sequence(embedded, lengths, True, enforce_sorted=False))
        hidden, cell = (each.transpose(0, 1).flatten(1) for each in last)
        if not self.attends:
            return [torch.stack([hidden, cell], 1)]
        first = torch.stack([self.first_hidden(hidden), self.first_cell(cell)], 1)
        return [first, pad_packed_sequence(packed, True, total_length=source.shape[1])[0], source == PAD]

    def step(self, memory: list[Tensor], state: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        x, (hidden, cell) = self.dropout(self.output_embedding(last)), state.unbind(1)
        if self.attends:
            _, states, padding = memory
            energy = self.energy(
                torch.cat([hidden[:, None].expand(-1, states.shape[1], -1), states], 2)
            ).relu()
            x = torch.cat([(energy.masked_fill(padding[:, :, None], NEVER).softmax(1) * states).sum(1), x], 1)
        hidden, cell = self.decoder(x, (hidden, cell))
        return self.readout(hidden), torch.stack([hidden, cell], 1)


class _Transformer(PaperNetwork):
    """Of the default network's layers. Its state is their keys and values: B layers*2 H T D/H."""

    def __init__(self, shape: Shape, inputs: int, outputs: int) -> None:
        super().__init__(shape, inputs, outputs)
        config, width = Config(width=shape.embedding, hidden=shape.hidden, heads=shape.heads), shape.embedding
        self.heads = shape.heads
        self.source_position, self.output_position = (
            nn.Embedding(LONGEST, width),
            nn.Embedding(LONGEST, width),
        )
        self.encoder = [Layer(config, False) for _ in range(shape.layers)]
        self.decoder = [Layer(config, True) for _ in range(shape.layers)]
        self.layers = nn.ModuleList([*self.encoder, *self.decoder])
        self.cross = nn.Linear(width, 2 * shape.layers * width, bias=False)
        self.norm, self.readout = nn.LayerNorm(width, elementwise_affine=False), nn.Linear(width, outputs)

    def encode(self, source: Tensor) -> list[Tensor]:
        x = self.dropout(self.source_embedding(source) + self.source_position.weight[: source.shape[1]])
        padding = (source == PAD)[:, None] * NEVER
        for layer in self.encoder:
            x = layer.think(layer.mix(x, padding[:, None])[0])
        cross = self.cross(self.norm(x)).view(*source.shape, 2 * len(self.decoder), self.heads, -1)
        cross = cross.permute(0, 2, 3, 1, 4).contiguous()
        return [cross[:, :, :, :0], cross, padding]

    def step(self, memory: list[Tensor], state: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        scores, caches = self._decoded(memory, last[:, None], state, None)
        return scores[:, 0], torch.cat(caches).transpose(0, 1)

    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        memory, steps = self.encode(source), previous.shape[1]
        causal = torch.full((steps, steps), NEVER, device=source.device).triu(1)
        return self._decoded(memory, previous, memory[0], causal)[0]

    def _decoded(
        self, memory: list[Tensor], previous: Tensor, state: Tensor, bias: Tensor | None
    ) -> tuple[Tensor, list[Tensor]]:
        positions = self.output_position.weight[state.shape[3] : state.shape[3] + previous.shape[1]]
        x, caches = self.dropout(self.output_embedding(previous) + positions), []
        pasts, crosses = (each.transpose(0, 1).split(2) for each in (state, memory[1]))
        for layer, past, (keys, values) in zip(self.decoder, pasts, crosses, strict=True):
            x, cache = layer.mix(x, bias, past)
            x = layer.think(layer.look(x, keys, values, memory[2]))
            caches.append(cache)
        return self.readout(self.norm(x)), caches


def build_network(shape: Shape, inputs: int, outputs: int) -> PaperNetwork:
    return (_Transformer if shape.kind == "transformer" else _Recurrent)(shape, inputs, outputs)

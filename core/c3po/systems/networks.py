"""The paper's three networks. Every tensor has its lines first, so that a beam search can reorder them."""

import random
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from c3po.generate.config import NEVER
from c3po.generate.vocabulary import PAD

LONGEST = 160  # tokens of a line, on either side
_TEACHER_FORCING = 0.5


@dataclass(frozen=True)
class Shape:
    kind: Literal["seq2seq", "attention", "transformer"]
    embedding: int
    hidden: int  # of an LSTM, or of the Transformer's feed-forward block
    dropout: float
    heads: int = 8
    layers: int = 3


class PaperNetwork(nn.Module):
    def __init__(self, shape: Shape, inputs: int, outputs: int) -> None:
        super().__init__()
        self.source_embedding = nn.Embedding(inputs, shape.embedding)
        self.output_embedding = nn.Embedding(outputs, shape.embedding)
        self.dropout = nn.Dropout(shape.dropout)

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
    def __init__(self, shape: Shape, inputs: int, outputs: int) -> None:
        super().__init__(shape, inputs, outputs)
        self.source_position, self.output_position = (
            nn.Embedding(LONGEST, shape.embedding) for _ in range(2)
        )
        self.layers = nn.Transformer(
            shape.embedding,
            shape.heads,
            shape.layers,
            shape.layers,
            shape.hidden,
            shape.dropout,
            batch_first=True,
        )
        self.layers.encoder.use_nested_tensor = False  # a prototype, which warns on every use
        self.readout = nn.Linear(shape.embedding, outputs)

    def encode(self, source: Tensor) -> list[Tensor]:
        x = self.dropout(self.source_embedding(source) + self.source_position.weight[: source.shape[1]])
        return [source[:, :0], self.layers.encoder(x, src_key_padding_mask=source == PAD), source == PAD]

    def step(self, memory: list[Tensor], state: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        """The state is the outputs so far."""
        state = torch.cat([state, last[:, None]], 1)
        return self.readout(self._decoded(memory, state)[:, -1]), state

    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        scores: Tensor = self.readout(self._decoded(self.encode(source), previous))
        return scores

    def _decoded(self, memory: list[Tensor], previous: Tensor) -> Tensor:
        steps = previous.shape[1]
        x = self.dropout(self.output_embedding(previous) + self.output_position.weight[:steps])
        causal = nn.Transformer.generate_square_subsequent_mask(steps, x.device)
        decoded: Tensor = self.layers.decoder(
            x, memory[1], causal, memory_key_padding_mask=memory[2], tgt_is_causal=True
        )
        return decoded


def build_network(shape: Shape, inputs: int, outputs: int) -> PaperNetwork:
    return (_Transformer if shape.kind == "transformer" else _Recurrent)(shape, inputs, outputs)

"""The pointer Transformer.

Shapes: B lines, S source positions, T output steps, K beams, D the width, H heads, V the output vocabulary.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from c3po.generate.config import NEVER, Config
from c3po.generate.vocabulary import COPY, END

_DROPOUT = 0.1
_REACH = 12  # positions further apart than this share one attention bias


class Memory(NamedTuple):
    """What the decoder needs of the encoded lines."""

    states: Tensor  # B S D: fed back after a copy
    pointers: Tensor  # B D S
    cross: Tensor  # B layers*2 H S D/H: keys and values
    padding: Tensor  # B 1 S: NEVER where there is no token
    copies: Tensor  # B S
    line: Tensor  # B 1 D: the role and convention


def _linear(inputs: int, outputs: int) -> nn.Linear:
    return nn.Linear(inputs, outputs, bias=False)


def _added(x: Tensor, change: Tensor, is_training: bool) -> Tensor:
    """The residual sum. Dropout matters because people's lines are few, and each is seen many times."""
    if not is_training:
        return x + change
    if not x.is_cpu:
        return x + F.dropout(change, _DROPOUT)
    # Drawing random numbers is slow on a CPU, so the lines of a batch share one mask.
    return torch.addcmul(x, change, F.dropout(torch.ones_like(change[0]), _DROPOUT))


def _attend(query: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
    """Written out, since for rows this short PyTorch's fused kernels are slower."""
    scores: Tensor = query @ keys.transpose(2, 3) * int(query.shape[3]) ** -0.5
    return (scores if bias is None else scores + bias).softmax(3) @ values


def _norm(x: Tensor) -> Tensor:
    return F.layer_norm(x, (int(x.shape[-1]),))


def advance(chances: Tensor, last: Tensor, scores: Tensor, banned: Tensor) -> tuple[Tensor, Tensor]:
    """The best K ways to go on, given each beam's `chances` (B K V+S). See `Network.step`."""
    gains = chances.clamp(min=1e-30).log() + banned
    # A finished beam repeats END for free.
    stay = (torch.arange(banned.shape[0], device=banned.device) != END) * NEVER
    totals = scores[:, :, None] + torch.where((last == END)[:, :, None], stay, gains)
    best, places = totals.flatten(1).topk(last.shape[1])
    return best, places


class Layer(nn.Module):
    """Pre-norm self-attention, attention to the source in a decoder layer, and a feed-forward block."""

    def __init__(self, config: Config, is_decoder: bool) -> None:
        super().__init__()
        width = config.width
        self.heads, self.head_width = config.heads, width // config.heads
        self.mix_in, self.mix_out = _linear(width, 3 * width), _linear(width, width)
        self.up, self.down = _linear(width, config.hidden), _linear(config.hidden, width)
        if is_decoder:
            self.cross_in, self.cross_out = _linear(width, width), _linear(width, width)

    def mix(self, x: Tensor, bias: Tensor | None, past: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Returns the new states, and the keys and values (2 B H T D/H) with those of `past` before them."""
        lines, steps, _ = x.shape
        mixed = (
            F.linear(_norm(x), self.mix_in.weight)
            .view(lines, steps, 3, self.heads, self.head_width)
            .permute(2, 0, 3, 1, 4)
        )
        query, cache = torch.split(mixed, [1, 2])
        if past is not None:
            cache = torch.cat([past, cache], 3)
        keys, values = cache[0], cache[1]
        seen = _attend(query[0], keys, values, bias)
        return _added(x, F.linear(seen.transpose(1, 2).flatten(2), self.mix_out.weight), self.training), cache

    def look(self, x: Tensor, keys: Tensor, values: Tensor, padding: Tensor) -> Tensor:
        query = (
            F.linear(_norm(x), self.cross_in.weight)
            .view(x.shape[0], x.shape[1], self.heads, self.head_width)
            .transpose(1, 2)
        )
        seen = _attend(query, keys, values, padding[:, None])
        return _added(x, F.linear(seen.transpose(1, 2).flatten(2), self.cross_out.weight), self.training)

    def think(self, x: Tensor) -> Tensor:
        return _added(
            x, F.linear(F.relu(F.linear(_norm(x), self.up.weight)), self.down.weight), self.training
        )


class Network(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.input_embedding = nn.Parameter(torch.randn(config.inputs, width) * 0.3)
        self.output_embedding = nn.Parameter(torch.randn(config.outputs, width) * 0.5)
        self.source_position = nn.Parameter(torch.randn(config.max_source + 1, width) * 0.2)
        self.output_position = nn.Parameter(torch.randn(config.max_output, width) * 0.2)
        # Heads start out looking at their neighbours, some nearer than others.
        slopes = 2.0 ** -torch.arange(config.heads)
        self.distance_bias = nn.Parameter(-torch.arange(-_REACH, _REACH + 1).abs()[:, None] * slopes)
        self.sameness_bias = nn.Parameter(torch.linspace(-2, 2, config.heads))
        self.encoder = nn.ModuleList(Layer(config, False) for _ in range(config.encoder_layers))
        self.decoder = nn.ModuleList(Layer(config, True) for _ in range(config.decoder_layers))
        self.cross = _linear(width, 2 * config.decoder_layers * width)
        self.pointer = _linear(width, width)
        self.readout = nn.Parameter(torch.randn(config.outputs, width) * 0.02)

    def encode(self, features: Tensor, copies: Tensor) -> Memory:
        """`features` is B S 6 and `copies` B S, both padded with zeros."""
        lines, length = copies.shape
        embedded = (F.embedding(features, self.input_embedding) * (features > 0)[..., None]).sum(2)
        x = embedded + self.source_position[:length]
        padding = (features[:, None, :, 0] == 0).to(x.dtype) * NEVER
        places = torch.arange(length, device=x.device)
        distance = self.distance_bias[(places - places[:, None]).clamp(-_REACH, _REACH) + _REACH]
        # Masked names all look alike, so attention is told which tokens are equal.
        same = (copies[:, None, :, None] == copies[:, None, None, :]) * self.sameness_bias[:, None, None]
        bias = distance.permute(2, 0, 1) + same + padding[:, None]
        for layer in self._layers(self.encoder):
            x = layer.think(layer.mix(x, bias)[0])
        x = _norm(x)
        cross = self.cross(x).view(lines, length, 2 * len(self.decoder), self.config.heads, -1)
        pointers = self.pointer(x).transpose(1, 2) * self.config.width**-0.5
        return Memory(x, pointers, cross.permute(0, 2, 3, 1, 4), padding, copies, embedded[:, :1])

    def forward(self, memory: Memory, previous: Tensor) -> Tensor:
        """Probabilities of each next output (B T V+S), given all the outputs before it (B T)."""
        steps = previous.shape[1]
        x = self._fed_back(memory, previous) + self.output_position[:steps]
        causal = torch.full((steps, steps), NEVER, device=x.device).triu(1)
        cross = memory.cross.unbind(1)
        for number, layer in enumerate(self._layers(self.decoder)):
            x = layer.think(
                layer.look(layer.mix(x, causal)[0], cross[2 * number], cross[2 * number + 1], memory.padding)
            )
        return self._probabilities(memory, x)

    def step(
        self, memory: Memory, cache: Tensor, rows: Tensor, last: Tensor, scores: Tensor, banned: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One step of beam search. Returns the new cache, and the best K scores with their places in K x V+S.

        The beams (B K) have `scores` so far, end in the outputs `last`, and continue the `rows` (B*K) of
        `cache` (layers*2 rows H T D/H). `banned` (V+S) is added to the log probabilities.
        """
        lines, beams = last.shape
        x = self._fed_back(memory, last) + self.output_position[cache.shape[3]]
        cross, grown = [memory.cross[:, at] for at in range(2 * len(self.decoder))], []
        for number, (layer, past) in enumerate(
            zip(self._layers(self.decoder), torch.split(cache.index_select(1, rows), 2), strict=True)
        ):
            mixed, own = layer.mix(x.view(lines * beams, 1, self.config.width), None, past)
            # A line's beams attend to its source together, so the source is never repeated.
            x = mixed.view(lines, beams, self.config.width)
            x = layer.think(layer.look(x, cross[2 * number], cross[2 * number + 1], memory.padding))
            grown.append(own)
        return torch.cat(grown), *advance(self._probabilities(memory, x), last, scores, banned)

    def _fed_back(self, memory: Memory, previous: Tensor) -> Tensor:
        """An output's embedding, plus the mean state of the source positions that spell it."""
        places = (previous[:, :, None] == memory.copies[:, None]) & (memory.padding == 0)
        weights = places / places.sum(2, keepdim=True).clamp(min=1)
        known = previous.masked_fill(previous >= self.config.outputs, COPY)
        return F.embedding(known, self.output_embedding) + weights @ memory.states + memory.line

    def _probabilities(self, memory: Memory, x: Tensor) -> Tensor:
        """One softmax over the vocabulary and the source, summed over every way to write an output."""
        x = _norm(x)
        scores = torch.cat([F.linear(x, self.readout), x @ memory.pointers + memory.padding], 2)
        chances = scores.float().softmax(2)
        generated, pointed = chances[:, :, : self.config.outputs], chances[:, :, self.config.outputs :]
        return torch.cat([generated, torch.zeros_like(pointed)], 2).scatter_add(
            2, memory.copies[:, None].expand_as(pointed), pointed
        )

    @staticmethod
    def _layers(stack: nn.ModuleList) -> list[Layer]:
        return [layer for layer in stack if isinstance(layer, Layer)]

"""Runs the network with PyTorch, on any of its devices."""

from collections.abc import Mapping
from typing import Any

import torch

from c3po.generate.beam import Array
from c3po.generate.config import Config
from c3po.generate.network import Memory, Network
from c3po.generate.replay import Replay


def load_network(config: Config, weights: Mapping[str, Array]) -> Network:
    network = Network(config)
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network.eval()


class TorchEngine:
    def __init__(self, config: Config, weights: Mapping[str, Array], device: str) -> None:
        self._network = load_network(config, weights).to(device)
        self._device = device

    @torch.inference_mode()
    def encode(self, features: Array, copies: Array) -> list[Any]:
        return list(self._network.encode(*self._placed(features, copies)))

    @torch.inference_mode()
    def step(self, memory: list[Any], cache: Any, *beams: Array) -> tuple[Any, Array, Array]:
        cache, scores, places = self._network.step(Memory(*memory), *self._placed(cache, *beams))
        return cache, scores.cpu().numpy(), places.cpu().numpy()

    def _placed(self, *arrays: Any) -> list[torch.Tensor]:
        return [torch.as_tensor(array, device=self._device) for array in arrays]


class CudaEngine(TorchEngine):
    """Replays graphs for a single line. In a batch, the cost of starting kernels is shared by its lines."""

    def __init__(self, config: Config, weights: Mapping[str, Array], device: str) -> None:
        super().__init__(config, weights, device)
        self._replays: dict[int, Replay] = {}  # by beam width

    def encode(self, features: Array, copies: Array) -> list[Any]:
        return super().encode(features, copies) if len(copies) > 1 else [features, copies]

    @torch.inference_mode()
    def step(self, memory: list[Any], cache: Any, *beams: Array) -> tuple[Any, Array, Array]:
        if isinstance(memory[0], torch.Tensor):
            return super().step(memory, cache, *beams)
        if not isinstance(cache, Replay):
            features, copies = memory
            width = len(beams[0])
            if width not in self._replays:
                self._replays[width] = Replay(self._network, features, cache, *beams[:-1])
            cache = self._replays[width]
            cache.start(features, copies, beams[-1])
        return cache, *cache.step()

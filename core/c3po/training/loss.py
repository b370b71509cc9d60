"""The loss of a batch, and the gradients of several."""

from collections.abc import Sequence
from concurrent.futures import Executor

import torch
from torch import Tensor

from c3po.generate.network import Network
from c3po.generate.vocabulary import PAD
from c3po.training.batches import Batch
from c3po.training.precision import mixed_precision


def batch_loss(network: Network, batch: Batch) -> tuple[Tensor, Tensor]:
    """The summed negative log probability, and how many lines greedy decoding would get right."""
    device = network.readout.device
    features, copies, outputs = (torch.from_numpy(part).to(device) for part in batch)
    probabilities = network(network.encode(features, copies), outputs[:, :-1])
    wanted = outputs[:, 1:]
    chances = probabilities.gather(2, wanted[:, :, None]).squeeze(2).masked_fill(wanted == PAD, 1)
    is_right = chances >= probabilities.detach().amax(2)
    return -(chances + 1e-9).log().sum(), is_right.all(1).sum()


def gradients(
    network: Network, batches: Sequence[Batch], threads: Executor
) -> tuple[dict[str, Tensor], float]:
    """The gradients and the loss per output. A core for each batch is faster than all cores on one."""
    names, parameters = zip(*network.named_parameters(), strict=True)
    count = sum(int((batch.outputs != PAD).sum()) for batch in batches)

    def one(batch: Batch) -> list[Tensor]:
        with mixed_precision(network.readout.device):
            loss = batch_loss(network, batch)[0] / count
        return [loss.detach(), *torch.autograd.grad(loss, parameters)]

    total, *others = threads.map(one, batches)
    for other in others:
        torch._foreach_add_(total, other)
    torch._foreach_mul_(total[1:], 1 / max(1.0, float(torch.nn.utils.get_total_norm(total[1:]))))
    return dict(zip(names, total[1:], strict=True)), float(total[0])


@torch.no_grad()
def measure(network: Network, batches: Sequence[Batch]) -> tuple[float, float]:
    """The loss per output, and the share of lines that are exactly right."""
    losses, right = zip(*(batch_loss(network, batch) for batch in batches), strict=True)
    outputs = sum(int((batch.outputs != PAD).sum()) for batch in batches)
    return float(sum(losses)) / outputs, float(sum(right)) / sum(len(batch.outputs) for batch in batches)

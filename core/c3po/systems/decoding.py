"""Decodes a batch with a network of Hugging Face transformers, whose generation config names the ends."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from c3po.generate.beam import Hypothesis
from c3po.systems.hub import transformers

_ROUND = 4  # steps, after which the finished lines leave the batch


def padded(rows: Sequence[list[int]], value: int, side: str = "right") -> Tensor:
    """To a multiple of 8, since a CPU compiles a kernel for each new shape."""
    length = -(-max(map(len, rows)) // 8) * 8
    fills = ([value] * (length - len(row)) for row in rows)
    return torch.tensor(
        [row + fill if side == "right" else fill + row for row, fill in zip(rows, fills, strict=True)]
    )


@torch.inference_mode()
def decode(network: Any, sources: Sequence[list[int]], width: int, longest: int) -> list[list[Hypothesis]]:
    """Each source's outputs, best first and with their ends. One that does not end in time is left out."""
    has_encoder, settings = network.config.is_encoder_decoder, network.generation_config
    side = "right" if has_encoder else "left"
    given = padded(sources, settings.pad_token_id, side).to(network.device)
    mask = padded([[1] * len(each) for each in sources], 0, side).to(network.device)
    if width > 1:
        found = network.generate(
            given,
            attention_mask=mask,
            max_new_tokens=longest,
            num_beams=width,
            num_return_sequences=width,
            length_penalty=0.0,
            return_dict_in_generate=True,
            output_scores=True,
        )
        rows = found.sequences[:, 1 if has_encoder else given.shape[1] :].tolist()
        gains = found.sequences_scores[:, None].tolist()
    else:
        rows, gains = _greedy(network, given, mask, longest)
    ends = set(settings.eos_token_id)
    results: list[list[Hypothesis]] = [[] for _ in sources]
    for row, (outputs, own) in enumerate(zip(rows, gains, strict=True)):
        if length := next((at + 1 for at, each in enumerate(outputs) if each in ends), 0):
            results[row // width].append(Hypothesis(outputs[:length], sum(own[:length])))
    return results


def _greedy(
    network: Any, given: Tensor, mask: Tensor, longest: int
) -> tuple[list[list[int]], list[list[float]]]:
    """Outputs and their log probabilities. `generate` alone would carry every line to the longest's end."""
    has_encoder, settings = network.config.is_encoder_decoder, network.generation_config
    ends, cache = given.new_tensor(settings.eos_token_id), None
    outputs: list[list[int]] = [[] for _ in given]
    gains: list[list[float]] = [[] for _ in given]
    rows = torch.arange(len(given), device=given.device)  # those still in the batch
    if has_encoder:
        states = network.get_encoder()(input_ids=given, attention_mask=mask).last_hidden_state
        given = given.new_full((len(given), 1), settings.decoder_start_token_id)
    for _ in range(longest // _ROUND):
        if has_encoder:
            inputs = {
                "encoder_outputs": transformers.modeling_outputs.BaseModelOutput(states[rows]),
                "attention_mask": mask[rows],
                "decoder_input_ids": given,
                "decoder_attention_mask": torch.ones_like(given),  # or the cached outputs are read again
            }
        else:
            grown = F.pad(mask[rows], (0, given.shape[1] - mask.shape[1]), value=1)
            inputs = {"input_ids": given, "attention_mask": grown}
        found = network.generate(
            **inputs,
            cache=cache,
            max_new_tokens=_ROUND,
            return_dict_in_generate=True,
            output_scores=True,
        )
        chosen = found.sequences[:, given.shape[1] :]
        gained = torch.stack(found.scores, 1).log_softmax(2).gather(2, chosen[:, :, None])[:, :, 0]
        for row, numbers, own in zip(rows.tolist(), chosen.tolist(), gained.tolist(), strict=True):
            outputs[row] += numbers
            gains[row] += own
        kept = torch.isin(chosen, ends).any(1).logical_not().nonzero()[:, 0]
        if not len(kept):
            break
        rows, given, cache = rows[kept], found.sequences[kept], found.cache
        cache.reorder_cache(kept)
    return outputs, gains

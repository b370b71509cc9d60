"""Batches through the architectures that the pretrained families are made for, tiny and random."""

import random

import pytest
import torch
import transformers

from c3po.systems.decoding import decode
from c3po.systems.hub import _with_decoder

ENDS, LONGEST = [2, 3, 4], 16
SIZES = {"vocab_size": 24, "hidden_size": 32, "num_attention_heads": 4, "num_hidden_layers": 1}
ARCHITECTURES = {
    "t5": {"d_kv": 8, "d_ff": 32, "num_decoder_layers": 1},  # CodeT5
    "plbart": {"decoder_layers": 1, "decoder_attention_heads": 4},
    "gpt2": {},  # CodeGPT, CodeParrot
    "codegen": {"rotary_dim": 4},
    "gpt_neox": {"intermediate_size": 32},  # PolyCoder
    "gpt_neo": {"num_layers": 1, "attention_types": [[["global"], 1]]},
    "gptj": {"rotary_dim": 4},
    "xglm": {},  # InCoder
    "gpt_bigcode": {},  # StarCoder
    "roberta": {"intermediate_size": 32},  # CodeBERT, GraphCodeBERT, UniXcoder
}


def network_of(kind, seed):
    torch.manual_seed(seed)
    settings = SIZES | ARCHITECTURES[kind] | {"tie_word_embeddings": False}
    config = transformers.AutoConfig.for_model(kind, **settings)
    if kind == "roberta":
        network = _with_decoder(transformers.AutoModel.from_config(config))
    elif config.is_encoder_decoder:
        network = transformers.AutoModelForSeq2SeqLM.from_config(config)
    else:
        network = transformers.AutoModelForCausalLM.from_config(config)
    for weights in network.parameters():
        if weights.dim() > 1:  # large, so that each line goes its own way
            torch.nn.init.normal_(weights, std=0.5)
    pad = 1 if kind == "roberta" else 0
    network.generation_config = transformers.GenerationConfig(
        eos_token_id=ENDS, pad_token_id=pad, decoder_start_token_id=5
    )
    return network.eval()


def alone(network, source):
    """What the library makes of one line, with no padding and no line leaving."""
    given = torch.tensor([source])
    found = network.generate(
        given,
        attention_mask=torch.ones_like(given),
        max_new_tokens=LONGEST,
        return_dict_in_generate=True,
        output_scores=True,
    )
    outputs = found.sequences[0, -len(found.scores) :].tolist()
    score = sum(float(step[0].log_softmax(0)[each]) for step, each in zip(found.scores, outputs, strict=True))
    return [(outputs, pytest.approx(score, abs=0.01))] if outputs[-1] in ENDS else []


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_a_line_in_a_batch_is_decoded_as_it_is_alone(kind):
    torch.set_num_threads(1)  # these networks are too small to share
    rng = random.Random(0)
    sources = [rng.choices(range(5, 24), k=rng.randint(1, 11)) for _ in range(16)]
    for seed in range(20):  # a random network may end every line at once
        network = network_of(kind, seed)
        wanted = [alone(network, source) for source in sources]
        assert decode(network, sources, 1, LONGEST) == wanted
        lengths = [len(outputs) for found in wanted for outputs, _ in found]
        if lengths and max(lengths) - min(lengths) > 4:
            return
    pytest.fail("no line left its batch before another ended")

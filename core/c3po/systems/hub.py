"""Opens a model of Hugging Face transformers. No code that comes with a model is run."""

import os
from pathlib import Path
from typing import Any

from c3po.errors import C3POError

# Without these, the hub is told what is installed, and asked to convert a model's weights.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"

try:
    import transformers
except ImportError:
    raise C3POError("c3po: a pretrained model needs `pip install 'c3po-lsp[pretrained]'`") from None

import torch
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

__all__ = ["open_pretrained", "transformers"]

_DECODER_LAYERS = 3  # of the new decoder that an encoder gets


def open_pretrained(name: str | Path) -> tuple[Any, Any]:
    """The network and its tokeniser. A name may be downloaded; a path never is."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options: dict[str, Any] = {"trust_remote_code": False, "local_files_only": isinstance(name, Path)}
    config = transformers.AutoConfig.from_pretrained(name, **options)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    options["dtype"] = torch.float32
    if config.is_encoder_decoder:
        return transformers.AutoModelForSeq2SeqLM.from_pretrained(name, **options), tokenizer
    if config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        return _with_decoder(transformers.AutoModel.from_pretrained(name, **options)), tokenizer
    return transformers.AutoModelForCausalLM.from_pretrained(name, **options), tokenizer


def _with_decoder(encoder: Any) -> Any:
    sizes = ("vocab_size", "hidden_size", "num_attention_heads", "intermediate_size", "pad_token_id")
    config = transformers.BertConfig(
        **{name: getattr(encoder.config, name) for name in sizes},
        num_hidden_layers=_DECODER_LAYERS,
        is_decoder=True,
        add_cross_attention=True,
    )
    decoder: Any = transformers.BertLMHeadModel(config)
    decoder.get_input_embeddings().weight.data.copy_(encoder.get_input_embeddings().weight)
    if pooler := getattr(encoder, "pooler", None):
        pooler.requires_grad_(False)  # it is never used, and several GPUs would wait for its gradient
    return transformers.EncoderDecoderModel(encoder=encoder, decoder=decoder)

"""A trained model, and its folder: JSON and safetensors, never a pickle."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from c3po.copy.tagger import Tagger
from c3po.errors import C3POError
from c3po.files import write_atomically
from c3po.generate.network import Config, Network
from c3po.generate.vocabulary import FIRST_INPUTS, FIRST_OUTPUTS, Vocabulary

SHIPPED = Path(__file__).parent / "weights"
FORMAT = 1


@dataclass
class Model:
    network: Network
    vocabulary: Vocabulary
    tagger: Tagger
    calibration: dict[str, float] = field(default_factory=dict)  # see choose/confidence.py
    training: dict[str, Any] = field(default_factory=dict)  # how it was trained, for the record

    def save(self, folder: Path) -> None:
        tensors = {name: weights.cpu().half() for name, weights in self.network.state_dict().items()}
        tensors["tree"] = torch.tensor(self.tagger.nodes, dtype=torch.float64)
        description = {
            "format": FORMAT,
            "config": asdict(self.network.config),
            "training": self.training,
            "calibration": self.calibration,
            "inputs": self.vocabulary.inputs,
            "outputs": self.vocabulary.outputs,
            "copy_words": self.tagger.words,
            "copy_shapes": self.tagger.shapes,
        }
        entries = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in description.items())
        write_atomically(folder / "weights.safetensors", save(tensors | {"checksum": _checksum(tensors)}))
        write_atomically(folder / "model.json", ("{\n" + ",\n".join(entries) + "\n}\n").encode())

    @classmethod
    def load(cls, folder: Path) -> "Model":
        try:
            return cls._load(folder)
        except OSError as error:
            raise C3POError(f"{folder}: cannot read the model: {error}") from error
        except (ValueError, LookupError, TypeError, AttributeError, RuntimeError, SafetensorError) as error:
            cause = " ".join(str(error).split())[:120]
            raise C3POError(f"{folder}: the model is damaged ({type(error).__name__}: {cause})") from error

    @classmethod
    def _load(cls, folder: Path) -> "Model":
        description = json.loads((folder / "model.json").read_bytes())
        if description["format"] != FORMAT:
            raise C3POError(f"{folder}: the model has format {description['format']}; upgrade C3PO to read it")
        tensors = load_file(folder / "weights.safetensors")
        if tensors.pop("checksum") != _checksum(tensors):
            raise ValueError("the weights do not match their checksum")
        if tuple(description["inputs"][:3] + description["outputs"][:3]) != FIRST_INPUTS + FIRST_OUTPUTS:
            raise ValueError("a vocabulary is missing")
        nodes = [(int(f), t, int(left), int(right), share) for f, t, left, right, share in tensors.pop("tree").tolist()]
        network = Network(Config(**description["config"]))
        network.load_state_dict(tensors)
        vocabulary = Vocabulary(description["inputs"], description["outputs"], network.config.outputs)
        tagger = Tagger(description["copy_words"], description["copy_shapes"], nodes)
        return cls(network.eval(), vocabulary, tagger, description["calibration"], description["training"])


def _checksum(tensors: dict[str, torch.Tensor]) -> torch.Tensor:
    return torch.tensor(sum(zlib.crc32(tensor.numpy().tobytes()) for tensor in tensors.values()))

"""A trained model, and its folder: JSON and safetensors, never a pickle."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from c3po.copy.tagger import Tagger
from c3po.errors import C3POError
from c3po.files import write_atomically
from c3po.generate.beam import Array
from c3po.generate.config import Config
from c3po.generate.vocabulary import FIRST_INPUTS, FIRST_OUTPUTS, Vocabulary

SHIPPED = Path(__file__).parent / "weights"
FORMAT = 1


@contextmanager
def loading(folder: Path, part: str) -> Iterator[None]:
    """Whatever goes wrong in reading a part of a model folder is told in one line."""
    try:
        yield
    except OSError as error:
        raise C3POError(f"{folder}: cannot read the {part}: {error}") from error
    except (ValueError, LookupError, TypeError, AttributeError, SafetensorError) as error:
        cause = " ".join(str(error).split())[:120]
        raise C3POError(f"{folder}: the {part} is damaged ({type(error).__name__}: {cause})") from error


def read_description(folder: Path) -> dict[str, Any]:
    description: dict[str, Any] = json.loads((folder / "model.json").read_bytes())
    if description["format"] != FORMAT:
        raise C3POError(f"{folder}: the model has format {description['format']}; upgrade C3PO to read it")
    return description


def write_description(folder: Path, **entries: object) -> None:
    """A `kind` marks a model that is not the default."""
    rows = (
        f" {json.dumps(key)}: {json.dumps(value)}" for key, value in ({"format": FORMAT} | entries).items()
    )
    write_atomically(folder / "model.json", ("{\n" + ",\n".join(rows) + "\n}\n").encode())


@dataclass
class Model:
    config: Config
    weights: dict[str, Array]  # the network's, in half precision
    graphs: dict[str, bytes]  # the network's serving functions as ONNX, without weights
    vocabulary: Vocabulary
    tagger: Tagger
    calibration: dict[str, float] = field(default_factory=dict)  # see choose/confidence.py
    training: dict[str, Any] = field(default_factory=dict)  # how it was trained, for the record

    def save(self, folder: Path) -> None:
        arrays = self.weights | {
            f"{name}.onnx": np.frombuffer(graph, np.uint8) for name, graph in self.graphs.items()
        }
        arrays["tree"] = np.array(self.tagger.nodes, np.float64)
        arrays["checksum"] = np.array([_checksum(arrays.values())], np.int64)
        write_atomically(folder / "weights.safetensors", save(arrays))
        write_description(
            folder,
            config=asdict(self.config),
            training=self.training,
            calibration=self.calibration,
            inputs=self.vocabulary.inputs,
            outputs=self.vocabulary.outputs,
            copy_words=self.tagger.words,
            copy_shapes=self.tagger.shapes,
            worded=sorted(self.tagger.worded),
        )

    @classmethod
    def load(cls, folder: Path) -> "Model":
        with loading(folder, "model"):
            return cls.described(folder, read_description(folder))

    @classmethod
    def described(cls, folder: Path, description: dict[str, Any]) -> "Model":
        if "kind" in description:
            raise C3POError(
                f"{folder}: this needs a model of the default kind, not a {description['kind']} one"
            )
        arrays = load_file(folder / "weights.safetensors")
        if arrays.pop("checksum")[0] != _checksum(arrays.values()):
            raise ValueError("the weights do not match their checksum")
        config = Config(**description["config"])
        if arrays["readout"].shape != (config.outputs, config.width):
            raise ValueError("the weights are of another model")
        if tuple(description["inputs"][:3] + description["outputs"][:3]) != FIRST_INPUTS + FIRST_OUTPUTS:
            raise ValueError("a vocabulary is missing")
        nodes = [
            (int(f), t, int(left), int(right), share)
            for f, t, left, right, share in arrays.pop("tree").tolist()
        ]
        graphs = {name: arrays.pop(f"{name}.onnx").tobytes() for name in ("encode", "step")}
        vocabulary = Vocabulary(description["inputs"], description["outputs"], config.outputs)
        tagger = Tagger(description["copy_words"], description["copy_shapes"], nodes)
        tagger.worded = frozenset(description.get("worded", ()))
        return cls(
            config, arrays, graphs, vocabulary, tagger, description["calibration"], description["training"]
        )


def _checksum(arrays: Iterable[Array]) -> int:
    return sum(zlib.crc32(array.tobytes()) for array in arrays)

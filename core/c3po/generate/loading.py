"""Opens a model folder of any kind. Only the kind that it holds is imported."""

from pathlib import Path

from c3po.generate.generator import Generator
from c3po.generate.pointer import PointerGenerator
from c3po.model import Model, loading, read_description


def load_generator(folder: Path) -> Generator:
    with loading(folder, "model"):
        description = read_description(folder)
        match description.get("kind"):
            case "paper":
                from c3po.systems.paper import PaperGenerator

                return PaperGenerator.load(folder, description)
            case "pretrained":
                from c3po.systems.pretrained import PretrainedGenerator

                return PretrainedGenerator.load(folder, description)
        return PointerGenerator(Model.described(folder, description))

"""What a project has set."""

from dataclasses import dataclass
from pathlib import Path

from c3po.phrases.phrase import Phrasebook
from c3po.program import Convention


@dataclass(frozen=True)
class Project:
    path: Path | None = None  # of its c3po.toml
    enabled: bool = True  # whether editors offer anything in it
    convention: Convention | None = None  # None: inferred for each file
    integer: str | None = None  # the type of an integer whose type nobody wrote
    template: str | None = None  # C++ that a whole program is set into
    phrases: Phrasebook = Phrasebook()

"""The server's settings, from its flags and the client's initialization options."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

DEVICES = ("auto", "cpu", "cuda", "mps")


@dataclass(frozen=True)
class Options:
    model: Path | None = None
    device: str = "auto"
    trusted: bool = True  # whether the workspace's formatter may be run
    append_ghost_text: bool = False  # for VS Code, which hides ghost text that would replace a line

    def updated(self, given: object) -> Self:
        """With the client's options in place of these. What is empty or of the wrong type is ignored."""
        values = given if isinstance(given, dict) else {}
        model, device = values.get("model"), values.get("device")
        return replace(
            self,
            model=Path(model).expanduser() if model and isinstance(model, str) else self.model,
            device=device if device in DEVICES else self.device,
            trusted=values.get("trusted") is not False,
            append_ghost_text=values.get("appendGhostText") is True,
        )

"""The server's settings, from its flags and from the client."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

DEVICES = ("auto", "cpu", "cuda", "mps")

# The client's name for each option.
_SETTINGS = {
    "enabled": "enabled",
    "model": "model",
    "device": "device",
    "ghostText": "ghost_text",
    "diagnostics": "diagnostics",
    "compileOnSave": "compile_on_save",
    "budget": "budget",
    "searchBudget": "search_budget",
}
_AT_START = _SETTINGS | {"trusted": "trusted", "appendGhostText": "append_ghost_text", "status": "status"}


@dataclass(frozen=True)
class Options:
    model: Path | None = None
    device: str = "auto"
    enabled: bool = True
    ghost_text: bool = True
    diagnostics: bool = True
    compile_on_save: bool = True
    budget: int = 10  # compiler runs without tests
    search_budget: int = 100  # and with them
    trusted: bool = True  # whether a compiler, formatter or program may be run
    append_ghost_text: bool = False  # for VS Code, which hides ghost text that would replace a line
    status: bool = False  # whether the client knows `c3po/status`

    def updated(self, given: object, defaults: Self, *, at_start: bool = False) -> Self:
        """With the client's settings in place of these. An empty or unusable one goes back to its default."""
        settings = given if isinstance(given, dict) else {}
        if isinstance(section := settings.get("c3po"), dict):
            settings = settings | section
        names = _AT_START if at_start else _SETTINGS
        changes = {
            name: _usable(name, settings[key], getattr(defaults, name))
            for key, name in names.items()
            if key in settings
        }
        return replace(self, **changes)


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's method raises on an unknown user)


def _usable(name: str, value: object, default: Any) -> Any:
    if name == "model":
        return user_path(value) if value and isinstance(value, str) else default
    if name == "device":
        return value if value in DEVICES else default
    return value if isinstance(value, int) and type(value) is type(default) and value >= 0 else default

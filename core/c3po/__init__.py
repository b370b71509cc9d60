"""Pseudocode to C++."""

from typing import TYPE_CHECKING

from c3po.errors import C3POError

if TYPE_CHECKING:
    from c3po.translator import Translator

__all__ = ["C3POError", "Translator"]


def __getattr__(name: str) -> object:
    # PyTorch takes a second to import, which `c3po --help` and the server's first answer must not pay.
    if name == "Translator":
        from c3po.translator import Translator

        return Translator
    raise AttributeError(name)

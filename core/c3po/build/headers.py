"""Precompiled headers.

A program only ever gets a precompiled header made of headers that it includes itself, so a missing
#include is still an error. One is built only after it has been wanted several times, so a short
translation never waits for it.
"""

import os
import re
import tempfile
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_WANTED_BEFORE_BUILDING = 4
_RETRY = 50  # uses after which one that was dropped, or could not be built, gets another chance
_MOST_KEPT = 16  # each takes tens of megabytes, so the one that was used longest ago makes room

# The headers that are slow to parse. Leaving the others out lets more programs share one.
_SLOW_NAMES = """algorithm cmath fstream functional iomanip iostream map memory numeric queue random regex
set sstream stack unordered_map unordered_set vector"""
_SLOW = frozenset(_SLOW_NAMES.split())
# Only what precedes everything else: a macro or a condition could change what a later #include means.
_OPENING = re.compile(r"(?:\s*(?:#include *<[^>\n]+>|//[^\n\\]*\n))*")
_INCLUDE = re.compile(r"^\s*#include *<([^>\n]+)>", re.MULTILINE)


class PrecompiledHeaders:
    """The precompiled headers of one compiler and one language standard."""

    def __init__(self, folder: Path, precompile: Callable[[Path, Path], bool]) -> None:
        self._folder = folder
        self._precompile = precompile
        self._wanted: Counter[frozenset[str]] = Counter()
        self._lock = threading.Lock()

    def best_for(self, code: str) -> Path | None:
        """The header to pass to -include; the compiler finds its precompiled form beside it."""
        opening = _OPENING.match(code)
        names = _SLOW.intersection(_INCLUDE.findall(opening[0] if opening else ""))
        with self._lock:
            self._wanted[names] += 1
            is_due = self._wanted[names] % _RETRY == _WANTED_BEFORE_BUILDING
        with suppress(OSError):  # a cache that cannot be used only costs time
            if names and is_due and names not in self._built():
                self._build(names)
            usable = [found for found in self._built() if found <= names]
            if usable:
                header = self._header(max(usable, key=len))
                os.utime(header.with_suffix(".h.gch"))
                return header
        return None

    def discard(self, header: Path) -> None:
        with suppress(OSError):
            header.with_suffix(".h.gch").unlink()

    def _built(self) -> list[frozenset[str]]:
        return [frozenset(path.name.split(".")[0].split("-")) for path in self._folder.glob("*.h.gch")]

    def _header(self, names: frozenset[str]) -> Path:
        return self._folder / f"{'-'.join(sorted(names))}.h"

    def _build(self, names: frozenset[str]) -> None:
        header = self._header(names)
        self._folder.mkdir(parents=True, exist_ok=True)
        header.write_text("".join(f"#include <{name}>\n" for name in sorted(names)))
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:  # no one may see half a file
            output = Path(scratch, "header.gch")
            if self._precompile(header, output):
                output.replace(header.with_suffix(".h.gch"))
        for stale in sorted(self._folder.glob("*.h.gch"), key=os.path.getmtime)[:-_MOST_KEPT]:
            stale.unlink()

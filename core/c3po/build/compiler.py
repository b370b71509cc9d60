"""Find a C++ compiler and build programs with it."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from c3po.build.cache import cache_folder
from c3po.build.diagnostics import CompileError, read_errors
from c3po.build.headers import PrecompiledHeaders
from c3po.build.process import Limits, Outcome, execute
from c3po.errors import C3POError

_LIMITS = Limits(seconds=60, memory=8 << 30, output=8 << 20, file_size=1 << 30)
_BAD_HEADER = re.compile(r"error: .*(?:PCH|precompiled header|\.gch)|internal compiler error")


@dataclass(frozen=True)
class Build:
    program: Path  # alone in a temporary folder
    errors: list[CompileError]


class Compiler:
    def __init__(self, path: str, standard: str = "gnu++17") -> None:
        self.path = path
        self._command = [path, f"-std={standard}", "-w", "-pipe"]
        self._linker = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []  # several times as fast as ld
        real = Path(path).resolve()
        self.identity = hashlib.sha256(f"{real} {real.stat().st_mtime} {standard}".encode()).hexdigest()[:16]
        self._headers = PrecompiledHeaders(cache_folder() / "headers" / self.identity, self._precompile)

    @contextmanager
    def build(self, code: str) -> Iterator[Build]:
        """Compile and link `code`. The program is deleted afterwards."""
        with tempfile.TemporaryDirectory(prefix="c3po-", ignore_cleanup_errors=True) as folder:
            program = Path(folder, "program.exe" if os.name == "nt" else "program")
            arguments = [*self._linker, "-x", "c++", "-", "-o", str(program)]
            header = self._headers.best_for(code)
            outcome = self._run(["-include", str(header), *arguments] if header else arguments, code)
            if header and outcome.status and _BAD_HEADER.search(outcome.output):
                self._headers.discard(header)
                outcome = self._run(arguments, code)
            yield Build(program, read_errors(outcome.output, code) if outcome.status else [])

    def _precompile(self, header: Path, output: Path) -> bool:
        return self._run(["-x", "c++-header", str(header), "-o", str(output)], "").status == 0

    def _run(self, arguments: list[str], code: str) -> Outcome:
        english = {**os.environ, "LC_ALL": "C"}
        return execute([*self._command, *arguments], code, _LIMITS, environment=english, with_stderr=True)


def find_compiler(standard: str = "gnu++17") -> Compiler | None:
    path = shutil.which("g++") or shutil.which("clang++")
    return _compiler(path, standard) if path else None


def require_compiler(standard: str = "gnu++17") -> Compiler:
    compiler = find_compiler(standard)
    if compiler is None:
        raise C3POError("this needs a C++ compiler: put g++ or clang++ on the PATH")
    return compiler


_compiler = cache(Compiler)  # it counts which headers are wanted, so a process keeps one

"""Finds the project that a file belongs to."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from c3po.files import read_text
from c3po.project.format import parse_project
from c3po.project.settings import Project

NAME = "c3po.toml"

_parsed = lru_cache(maxsize=16)(parse_project)


def project_of(file: Path | None) -> Project:
    """The settings as they are on disk now. `file` need not exist, and may be a folder.

    A broken c3po.toml raises C3POError, which names it and the line.
    """
    path = find_settings(file) if file else None
    # A file's time is too coarse to show every edit, so its text is the key.
    return _parsed(path, read_text(path)) if path else Project()


def find_settings(file: Path) -> Path | None:
    return next((folder / NAME for folder in _upward(file) if os.path.lexists(folder / NAME)), None)


def repository_of(file: Path) -> Path | None:
    return next(filter(_is_repository, _upward(file)), None)


def _upward(file: Path) -> Iterator[Path]:
    start = Path(os.path.normpath(file.absolute()))
    for folder in (start, *start.parents):
        yield folder
        if _is_repository(folder):
            return


def _is_repository(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in (".git", ".hg", ".jj", ".svn"))

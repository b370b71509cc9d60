"""Changes a c3po.toml, and leaves all else in it as it was."""

import codecs
import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import portalocker
import tomlkit
from tomlkit.items import Table

from c3po.errors import C3POError
from c3po.files import decode, write_atomically
from c3po.phrases.phrase import Phrasebook
from c3po.project.format import FORMAT, parse_project

_PATIENCE = 30  # seconds to wait for another writer


@contextmanager
def editing_phrases(path: Path) -> Iterator[tuple[Table, Phrasebook]]:
    """The file's table of phrases, to change, and what it holds. A file that is broken is left alone."""
    real = path.resolve()  # a link stays a link
    try:
        with portalocker.TemporaryFileLock(f"{real}.lock", _PATIENCE, 0.01, fail_when_locked=False):
            data = real.read_bytes() if real.exists() else f"format = {FORMAT}\n".encode()
            if real.exists() and not os.access(real, os.W_OK):
                raise PermissionError(errno.EACCES, "the file is read-only")
            text = decode(data, str(path))
            phrases = parse_project(path, text).phrases
            document = tomlkit.parse(text)
            yield document.setdefault("phrases", tomlkit.table()), phrases
            text = document.as_string()
            parse_project(path, text)
            mark = codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8)
            write_atomically(real, mark + text.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode())
    except portalocker.LockException as error:
        raise C3POError(f"{path}: another program is writing to it") from error
    except OSError as error:
        raise C3POError(f"{path}: {error.strerror}") from error

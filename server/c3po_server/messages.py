"""C3PO's additions to the protocol."""

from dataclasses import dataclass
from typing import Literal

import attrs
from lsprotocol import types

STATUS = "c3po/status"
PREVIEW = "c3po/preview"
BUILD = "c3po/build"
SAVE_CPP = "c3po.saveCpp"


@dataclass(frozen=True)
class Status:
    state: Literal["loading", "ready", "off", "error"]
    device: str = ""
    message: str = ""


@attrs.define
class ProgramParams:
    """Of a preview or a build. As an attrs class, it is read and checked like lsprotocol's own."""

    text_document: types.TextDocumentIdentifier
    tests: str | None = None
    work_done_token: types.ProgressToken | None = None


@attrs.define
class ProgramRequest:
    id: int | str
    method: str
    jsonrpc: str
    params: ProgramParams

"""The best translation so far of each open pseudocode file, which previews, diagnostics and builds share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from c3po.errors import C3POError
from c3po.program import Line, Translation
from c3po.project.settings import Project
from c3po.read.layout import MAX_TEXT
from c3po_server.convert import Snapshot
from c3po_server.documents import Event
from c3po_server.server import Server, server

if TYPE_CHECKING:
    from c3po.choose.search import Progress
    from c3po.translator import Translator


# A draft cannot be interrupted, and every other request waits for it.
MAX_LINES = 5_000


class NoModel(C3POError):
    def __init__(self) -> None:
        super().__init__("the model is not loaded")


class _Known(NamedTuple):
    source: object  # all that it depends on
    translation: Translation
    is_built: bool


_known: dict[str, _Known] = {}


async def draft(ls: Server, snapshot: Snapshot, project: Project) -> Translation:
    """Runs no compiler, but gives the result of a build if this text has had one."""
    source = _source(ls, snapshot, project)

    def job(translator: "Translator") -> Translation:
        if (known := _known.get(snapshot.uri)) and known.source == source:
            return known.translation
        translation = translator.drafter(snapshot.document.text, project=project)({})
        _remember(ls, snapshot, _Known(source, translation, is_built=False))
        return translation

    return _present(await ls.worker.run(job))


async def build(
    ls: Server,
    snapshot: Snapshot,
    project: Project,
    tests: Path | None = None,
    progress: "Progress" = lambda runs, budget: None,
) -> Translation:
    """The server's only way to a compiler. Without tests, a program that an earlier build found is kept."""
    if not ls.options.trusted:
        raise C3POError("this runs a compiler, so it needs a trusted workspace")
    source = _source(ls, snapshot, project)
    known = _known.get(snapshot.uri)
    if not tests and known and known.source == source and known.is_built and known.translation.ok:
        return known.translation
    text = snapshot.document.text
    drafter = _present(await ls.worker.run(lambda translator: translator.drafter(text, project=project)))

    def on_worker(pins: Mapping[Line, str]) -> Translation:
        return _present(ls.worker.submit(lambda _: drafter(pins)).result())

    def wide() -> Translation:
        job = ls.worker.submit(lambda translator: translator.drafter(text, project=project, wide=True)({}))
        return _present(job.result())

    budget = ls.options.search_budget if tests else ls.options.budget
    translation = await ls.searches.run(on_worker, wide, max(budget, 1), tests, progress)
    _remember(ls, snapshot, _Known(source, translation, is_built=True))
    return translation


def has_more_lines(snapshot: Snapshot, limit: int) -> bool:
    """False of a text that the reader will refuse for its size, since that is the clearer reason."""
    document = snapshot.document
    if len(document.text.encode(errors="replace")) > MAX_TEXT:
        return False
    return len(document.lines) - (not document.lines[-1]) > limit


def _source(ls: Server, snapshot: Snapshot, project: Project) -> object:
    if has_more_lines(snapshot, MAX_LINES):
        raise C3POError(f"the file has more than {MAX_LINES:,} lines; use `c3po translate` on it")
    return snapshot.document.text, project, ls.options.model, ls.options.device


def _remember(ls: Server, snapshot: Snapshot, known: _Known) -> None:
    current = ls.protocol.snapshots.get(snapshot.uri)
    if current and current.document.text == snapshot.document.text:
        _known[snapshot.uri] = known


def _present[Result](result: Result | None) -> Result:
    if result is None:
        raise NoModel
    return result


def _forget(uri: str, event: Event) -> None:
    if event == "close":
        _known.pop(uri, None)


server.protocol.listeners.append(_forget)

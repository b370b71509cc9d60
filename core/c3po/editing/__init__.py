"""What an editor offers on a document, and the edits that it makes. Knows nothing of LSP."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from c3po.editing.describing import learnt as learnt
    from c3po.editing.describing import markdown as markdown
    from c3po.editing.describing import shortened as shortened
    from c3po.editing.describing import summary as summary
    from c3po.editing.describing import title as title
    from c3po.editing.document import Document as Document
    from c3po.editing.document import apply as apply
    from c3po.editing.ghost import after_accepting as after_accepting
    from c3po.editing.ghost import ghost_text as ghost_text
    from c3po.editing.lessons import lesson_at as lesson_at
    from c3po.editing.suggestions import suggest as suggest
    from c3po.editing.whole_file import translate_file as translate_file

_MODULES = {
    **dict.fromkeys(("learnt", "markdown", "shortened", "summary", "title"), "describing"),
    **dict.fromkeys(("Document", "apply"), "document"),
    **dict.fromkeys(("after_accepting", "ghost_text"), "ghost"),
    "lesson_at": "lessons",
    "suggest": "suggestions",
    "translate_file": "whole_file",
}


def __getattr__(name: str) -> object:
    # These bring in the whole pipeline, which the server's first answer must not wait for.
    if name not in _MODULES:
        raise AttributeError(name)
    found = globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return found

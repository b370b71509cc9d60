"""What an editor offers on a document, and the edits that it makes. Knows nothing of LSP."""

from c3po.editing.document import Document, apply
from c3po.editing.ghost import ghost_text
from c3po.editing.suggestions import suggest

__all__ = ["Document", "apply", "ghost_text", "suggest"]

"""An editor's side of one open document: it holds the text, applies edits, and tells the real server."""

import re

from lsp_client import CODECS, Client

INVOKED, AUTOMATIC = 1, 2
LINE_END = re.compile(r"\r\n|\r|\n")


class GhostClient(Client):
    """A client that has inline completion."""

    def request(self, method, params):
        if method == "initialize":
            params["capabilities"]["textDocument"] = {"inlineCompletion": {}}
        return super().request(method, params)


class Editor:
    def __init__(self, client, text, **options):
        self.client, self.text, self.version = client, text, 1
        self.document = client.open(text, **options)

    def at(self, offset):
        *above, row = LINE_END.split(self.text[:offset])
        return {"line": len(above), "character": self.client.width(row)}

    def offset(self, at):
        codec, size = CODECS[self.client.encoding]
        start = [0, *(end.end() for end in LINE_END.finditer(self.text))][at["line"]]
        row = LINE_END.split(self.text[start:])[0]
        assert at["character"] <= self.client.width(row)
        return start + len(row.encode(codec)[: at["character"] * size].decode(codec))

    def after(self, words):
        return self.at(self.text.index(words) + len(words))

    def splice(self, start, stop, new):
        change = {"range": {"start": self.at(start), "end": self.at(stop)}, "text": new}
        self.text, self.version = self.text[:start] + new + self.text[stop:], self.version + 1
        params = {"textDocument": self.document | {"version": self.version}, "contentChanges": [change]}
        self.client.notify("textDocument/didChange", params)

    def type(self, old, new):
        """Replace the first occurrence of some text, by hand."""
        self.splice(start := self.text.index(old), start + len(old), new)

    def reset(self, text):
        """Send a whole new text, as an undo may, or an editor that sends no ranges."""
        self.text, self.version = text, self.version + 1
        self.client.replace(self.document, text, self.version)

    def spans(self, edits):
        """Edits as offsets, in order. They may not overlap."""
        spans = [
            (
                *(self.offset(edit["range"][side]) for side in ("start", "end")),
                edit.get("newText", edit.get("insertText")),
            )
            for edit in edits
        ]
        spans.sort(key=lambda span: span[0])
        assert all(one[1] <= other[0] for one, other in zip(spans, spans[1:], strict=False))
        return spans

    def apply(self, edits):
        for span in reversed(self.spans(edits)):
            self.splice(*span)

    def edits_of(self, edit):
        [change] = edit["documentChanges"]
        assert change["textDocument"] == self.document | {"version": self.version}
        return change["edits"]

    def actions(self, start, end=None, trigger=INVOKED):
        context = {"diagnostics": [], "triggerKind": trigger}
        params = {"textDocument": self.document, "range": {"start": start, "end": end or start}}
        return self.client.request("textDocument/codeAction", params | {"context": context})

    def choose(self, words, title="", until=None):
        """Run the first action on these words whose title holds `title`, and return its title."""
        offered = self.actions(self.after(words), until and self.after(until))
        action = next(each for each in offered if title in each["title"])
        if "edit" in action:
            self.apply(self.edits_of(action["edit"]))
        else:
            self.run(action["command"])
        return action["title"]

    def run(self, command):
        self.client.received.clear()
        self.client.request(
            "workspace/executeCommand", {key: command[key] for key in ("command", "arguments")}
        )
        for request in self.client.sent("workspace/applyEdit"):
            self.apply(self.edits_of(request["edit"]))

    def ask(self, method, at, **more):
        params = {"textDocument": self.document, "position": at} | more
        return self.client.request(f"textDocument/{method}", params)

    def inline(self, at, trigger=AUTOMATIC):
        return self.ask("inlineCompletion", at, context={"triggerKind": trigger})

    def completions(self, at):
        return self.ask("completion", at)["items"]

    def complete(self, item):
        self.apply([*item["additionalTextEdits"], item["textEdit"]])

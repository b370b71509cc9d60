"""A small blocking LSP client for the real server process. Any stray byte on its output fails the test."""

import json
import re
import subprocess
import sys
from itertools import count
from pathlib import Path

SERVER = Path(sys.executable).with_name("c3po-server")
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Client:
    def __init__(self, *flags, encoding="utf-16", versioned=True, options=None, editor=None):
        self.process = subprocess.Popen([SERVER, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.encoding = encoding
        self.received = []  # the server's notifications and requests
        self._ids = count()
        self._replies = {}
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "workspace": {"workspaceEdit": {"documentChanges": versioned}},
        }
        params = {"processId": editor, "capabilities": capabilities, "initializationOptions": options}
        self.capabilities = self.request("initialize", params)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    def notify(self, method, params):
        self._send({"method": method, "params": params})

    def start(self, method, params):
        self._send({"id": (number := next(self._ids)), "method": method, "params": params})
        return number

    def reply(self, number):
        while number not in self._replies:
            self._receive()
        return self._replies.pop(number)

    def request(self, method, params):
        return self.reply(self.start(method, params))["result"]

    def open(self, text, language="cpp"):
        """Open a new document, and return its identifier."""
        uri = f"untitled:{next(self._ids)}"
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return {"uri": uri}

    def width(self, text):
        codec, size = CODECS[self.encoding]
        return len(text.encode(codec)) // size

    def apply(self, text, edits):
        """Apply edits as an editor would."""
        codec, size = CODECS[self.encoding]
        lines, data = re.split(r"(?<=\n)", text), text.encode(codec)

        def offset(at):
            return (self.width("".join(lines[: at["line"]])) + at["character"]) * size

        for edit in reversed(edits):
            start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
            data = data[:start] + edit.get("newText", edit.get("insertText")).encode(codec) + data[end:]
        return data.decode(codec)

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self):
        length = re.fullmatch(rb"Content-Length: (\d+)\r\n", self.process.stdout.readline())[1]
        while self.process.stdout.readline().strip():
            pass
        message = json.loads(self.process.stdout.read(int(length)))
        if "method" not in message:
            self._replies[message["id"]] = message
            return
        self.received.append(message)
        if message["method"] == "workspace/applyEdit":
            self._send({"id": message["id"], "result": {"applied": True}})

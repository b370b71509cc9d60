"""A small blocking LSP client for the real server process. Any stray byte on its output fails the test."""

import json
import re
import subprocess
import sys
from itertools import count
from pathlib import Path
from threading import Timer

SERVER = Path(sys.executable).with_name("c3po-server")
PATIENCE = 120  # seconds
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Client:
    def __init__(
        self,
        *flags,
        encoding="utf-16",
        versioned=True,
        options=None,
        editor=None,
        root=None,
        command=(SERVER,),
        **popen,
    ):
        self.process = subprocess.Popen(
            [*command, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **popen
        )
        self.encoding = encoding
        self.received = []  # the server's notifications and requests
        self._ids = count()
        self._replies = {}
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "workspace": {"workspaceEdit": {"documentChanges": versioned}},
        }
        params = {"processId": editor, "capabilities": capabilities, "initializationOptions": options}
        params["rootUri"] = root and root.as_uri()
        self.capabilities = self.request("initialize", params)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.terminate()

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

    def answered(self, number):
        """Whether a reply has been read already."""
        return number in self._replies

    def expect(self, method, **fields):
        """Take the parameters of the first such message from the server, waiting for it if need be."""
        while True:
            for index, message in enumerate(self.received):
                if message["method"] == method and fields.items() <= message["params"].items():
                    return self.received.pop(index)["params"]
            self._receive()

    def sent(self, method):
        """The parameters of such messages that have been read and not taken."""
        return [message["params"] for message in self.received if message["method"] == method]

    def configure(self, **settings):
        self.notify("workspace/didChangeConfiguration", {"settings": {"c3po": settings}})

    def replace(self, document, text, version):
        params = {"textDocument": document | {"version": version}, "contentChanges": [{"text": text}]}
        self.notify("textDocument/didChange", params)

    def open(self, text, language="cpp", path=None):
        """Open a new document, and return its identifier."""
        uri = path.as_uri() if path else f"untitled:{next(self._ids)}"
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
        watchdog = Timer(PATIENCE, self.process.kill)
        watchdog.start()
        try:
            header = self.process.stdout.readline()
        finally:
            watchdog.cancel()
        assert header, "the server ended, or said nothing for too long"
        length = re.fullmatch(rb"Content-Length: (\d+)\r\n", header)[1]
        while self.process.stdout.readline().strip():
            pass
        message = json.loads(self.process.stdout.read(int(length)))
        if "method" not in message:
            self._replies[message["id"]] = message
            return
        self.received.append(message)
        if message["method"] == "workspace/applyEdit":
            self._send({"id": message["id"], "result": {"applied": True}})

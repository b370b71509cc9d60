"""The one exception that users are meant to see."""


class C3POError(Exception):
    """Bad usage or unreadable input. The message is one line, fit to show as it is."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line  # zero-based, where one line of the input is the cause

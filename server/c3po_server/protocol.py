"""pygls's protocol, with C3PO's own requests and without two of its faults."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams
from pygls.protocol import LanguageServerProtocol

from c3po_server.messages import BUILD, PREVIEW, ProgramRequest


class Protocol(LanguageServerProtocol):
    def get_message_type(self, method: str) -> type[Any] | None:
        return ProgramRequest if method in (PREVIEW, BUILD) else super().get_message_type(method)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls never answers a request whose parameters are malformed, so the client would wait for ever."""
        try:
            return super().structure_message(data)
        except JsonRpcInvalidParams as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def _execute_handler(self, msg_id: int | str, *args: Any, **kwargs: Any) -> None:
        """pygls never forgets the handlers of commands and notifications, nor what they returned."""
        super()._execute_handler(msg_id, *args, **kwargs)
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))

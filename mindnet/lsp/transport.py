"""Standard input and output, and the one queue through which everything reaches the server's thread."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO, TypeAlias, cast

from lsprotocol import types
from pygls import io_
from pygls.exceptions import JsonRpcException, JsonRpcRequestCancelled
from pygls.protocol import JsonRPCProtocol, LanguageServerProtocol

from mindnet.text.pipes import is_closed_pipe

Message: TypeAlias = dict[str, Any]
# What the client sent, or something for the server's thread to do.
Event: TypeAlias = Message | Callable[[], None]


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """The client's pipes, out of reach of a stray `print` and of the processes that parse notes."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # pygls logs whole messages, which hold the user's notes, and editors keep what a server logs.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    return incoming, outgoing


class PipeWriter(io_.StdoutWriter):
    """Raises `BrokenPipeError` on every system once the editor has gone. pygls passes on no other error."""

    def write(self, data: bytes) -> None:
        try:
            super().write(data)
        except OSError as problem:
            if is_closed_pipe(problem):
                raise BrokenPipeError from problem
            raise


class Inbox:
    """Reads ahead in a thread, so that the server can see that work is stale before it starts on it."""

    def __init__(self) -> None:
        self._events: SimpleQueue[Event] = SimpleQueue()
        self.post = self._events.put
        self.has_ended = False

    def listen(self, stream: BinaryIO, *, refuse: Callable[[str], None], end: Callable[[], None]) -> None:
        def read() -> None:
            def report(problem: Exception, _: object) -> None:
                self.post(lambda: refuse(f"A message from the editor cannot be read: {problem}"))

            try:
                io_.run(threading.Event(), _Lenient(stream), cast(JsonRPCProtocol, self), error_handler=report)
            finally:
                self.has_ended = True
                self.post(end)

        threading.Thread(target=read, daemon=True).start()

    def take(self, seconds: float | None) -> list[Event]:
        """All that has come. It waits this long for the first, or with None for ever."""
        events = []
        with suppress(Empty):
            events.append(self._events.get(timeout=seconds))
            events += [self._events.get_nowait() for _ in range(self._events.qsize())]
        return events

    def structure_message(self, data: Message) -> Message:
        """This and `handle_message` are all that pygls's reader asks of a protocol."""
        return data

    def handle_message(self, message: object) -> None:
        if not isinstance(message, dict):
            raise TypeError("it is no JSON object")
        self.post(message)


class _Lenient:
    """Neovim passes on the bytes of a note that are not UTF-8. Each becomes one byte, so that no column moves."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def readline(self) -> bytes:
        return self._stream.readline()

    def read(self, n: int) -> bytes:
        return self._stream.read(n).decode(errors="surrogateescape").encode(errors="replace")


class Protocol(LanguageServerProtocol):
    def receive(self, events: list[Event]) -> None:
        messages = [event for event in events if isinstance(event, dict)]
        cancellations = (message.get("params") for message in messages if message.get("method") == types.CANCEL_REQUEST)
        cancelled = [params.get("id") for params in cancellations if isinstance(params, dict)]
        for event in events:
            if not isinstance(event, dict):
                event()
            elif _is_request(event) and event["id"] in cancelled:
                self._refuse(event, JsonRpcRequestCancelled())
            else:
                try:
                    self.handle_message(self.structure_message({"jsonrpc": self.VERSION} | event))
                except JsonRpcException as problem:
                    self._refuse(event, problem)

    def _refuse(self, message: Message, problem: JsonRpcException) -> None:
        if _is_request(message):
            self._send_response(message["id"], error=problem.to_response_error())
        else:
            self._server.report_server_error(problem, JsonRpcException)


def _is_request(message: Message) -> bool:
    return "id" in message and "method" in message

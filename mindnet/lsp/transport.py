"""The server's input and output: the editor's pipes, and the queue that feeds the server's thread."""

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

from mindnet.text.broken_pipe import is_closed_pipe

RawMessage: TypeAlias = dict[str, Any]
# What the client sent, or something for the server's thread to do.
InboxItem: TypeAlias = RawMessage | Callable[[], None]


def take_over_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Returns private copies of stdin and stdout, and points the originals to the null device and to stderr.

    A stray `print` or a child process then cannot corrupt the protocol.
    """
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # pygls logs whole messages, which hold the user's notes, and editors keep what a server logs.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    return incoming, outgoing


class PipeWriter(io_.StdoutWriter):
    """Writes to the editor, and turns each system's closed-pipe error into the `BrokenPipeError` that pygls expects."""

    def write(self, data: bytes) -> None:
        try:
            super().write(data)
        except OSError as problem:
            if is_closed_pipe(problem):
                raise BrokenPipeError from problem
            raise


class Inbox:
    """A queue of the editor's messages. A thread reads ahead, so that the server can skip outdated work."""

    def __init__(self) -> None:
        self._events: SimpleQueue[InboxItem] = SimpleQueue()
        # Any thread may post a function, which the server's thread then runs.
        self.post = self._events.put
        self.has_ended = False

    def listen(self, stream: BinaryIO, *, on_error: Callable[[str], None], on_end: Callable[[], None]) -> None:
        def read() -> None:
            def report(problem: Exception, _: object) -> None:
                self.post(lambda: on_error(f"A message from the editor cannot be read: {problem}"))

            try:
                io_.run(threading.Event(), _Utf8Reader(stream), cast(JsonRPCProtocol, self), error_handler=report)
            finally:
                self.has_ended = True
                self.post(on_end)

        threading.Thread(target=read, daemon=True).start()

    def take(self, seconds: float | None) -> list[InboxItem]:
        """Returns all queued items. It waits up to `seconds` for the first, or for ever with None."""
        events = []
        with suppress(Empty):
            events.append(self._events.get(timeout=seconds))
            events += [self._events.get_nowait() for _ in range(self._events.qsize())]
        return events

    def structure_message(self, data: RawMessage) -> RawMessage:
        """Returns the message unparsed. With `handle_message`, this lets the inbox pose as pygls's protocol object."""
        return data

    def handle_message(self, message: object) -> None:
        if not isinstance(message, dict):
            raise TypeError("it is no JSON object")
        self.post(message)


class _Utf8Reader:
    """Replaces each byte that is not valid UTF-8 with `?`, so that no column moves. Neovim sends such bytes."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def readline(self) -> bytes:
        return self._stream.readline()

    def read(self, n: int) -> bytes:
        return self._stream.read(n).decode(errors="surrogateescape").encode(errors="replace")


class Protocol(LanguageServerProtocol):
    def receive(self, events: list[InboxItem]) -> None:
        """Handles a batch of queued items. A request that the same batch cancels gets an error and is not run."""
        messages = [event for event in events if isinstance(event, dict)]
        cancellations = (message.get("params") for message in messages if message.get("method") == types.CANCEL_REQUEST)
        cancelled = [params.get("id") for params in cancellations if isinstance(params, dict)]
        for event in events:
            if not isinstance(event, dict):
                event()
            elif _is_request(event) and event["id"] in cancelled:
                self._send_error(event, JsonRpcRequestCancelled())
            else:
                try:
                    self.handle_message(self.structure_message({"jsonrpc": self.VERSION} | event))
                except JsonRpcException as problem:
                    self._send_error(event, problem)

    def _send_error(self, message: RawMessage, problem: JsonRpcException) -> None:
        if _is_request(message):
            self._send_response(message["id"], error=problem.to_response_error())
        else:
            self._server.report_server_error(problem, JsonRpcException)


def _is_request(message: RawMessage) -> bool:
    return "id" in message and "method" in message

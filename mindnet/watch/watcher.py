"""The main loop of `mindnet watch`: it emits events for changed files, and answers requests."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from mindnet.engine.live_vault import LiveVault
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.reports.renderers import Rendered
from mindnet.sources.file_watcher import FileWatcher
from mindnet.watch.broker_settings import Broker
from mindnet.watch.event_stream import EventStream
from mindnet.watch.events import Event
from mindnet.watch.mqtt_messages import Message, Sender
from mindnet.watch.mqtt_publisher import Connection
from mindnet.watch.mqtt_requests import Requests
from mindnet.watch.shutdown import stop_on_signal
from mindnet.watch.text_output import event_lines


class WatchOptions(NamedTuple):
    run: RunOptions
    use_baseline: bool
    dictionary: Path | None
    namespace: str
    vault_id: str
    replay: bool
    poll: bool
    broker: Broker | None
    answer: bool
    as_json: bool
    # Returns False if the reader has closed the pipe.
    show: Callable[[Rendered], bool]
    warn: Callable[[str], None]


def watch(root: Path, open_vault: Callable[[], Snapshot], options: WatchOptions) -> None:
    """Watches the vault and emits events for each change, until it is stopped.

    The file watcher starts before the vault is read, so that no change is missed.
    """
    with FileWatcher(root, options.warn, poll=options.poll) as files:
        snapshot = open_vault().with_options(options.run)
        # Before the vault goes live, its findings can still come from the cache.
        snapshot.examined()
        loop = _WatchLoop(files, LiveVault(snapshot, files, options.dictionary), options)
        with stop_on_signal(files.close):
            loop.run()


class _WatchLoop:
    def __init__(self, files: FileWatcher, live: LiveVault, options: WatchOptions) -> None:
        self._files, self._options = files, options
        self._stream = EventStream(live, options.vault_id, options.warn, use_baseline=options.use_baseline)
        self._sender = Sender(options.namespace, options.vault_id)
        self._requests = Requests(self._sender, files.wake, options.warn) if options.answer else None
        self._connection = options.broker and Connection(
            options.broker, self._registration, self._requests, options.warn, files.close
        )

    def run(self) -> None:
        stream, connection = self._stream, self._connection
        self._show([stream.registration("online")])
        if connection:
            connection.open()
        try:
            self._emit(stream.replay() if self._options.replay else [])
            for batch in self._files:
                if batch is None or batch:
                    self._emit(stream.update(batch))
                requests = self._requests
                if connection and requests and (answer := requests.answer_one(stream.snapshot, connection.max_payload)):
                    connection.answer(answer)
        finally:
            if connection:
                connection.close()
            self._show([stream.registration("offline")])
        if connection and connection.failure:
            raise connection.failure

    def _emit(self, events: list[Event]) -> None:
        if events:
            if self._connection:
                self._connection.publish(self._messages(events))
            self._show(events)

    def _show(self, events: list[Event]) -> None:
        if self._options.as_json:
            shown: Rendered = "".join(message.line() for message in self._messages(events))
        else:
            shown = event_lines(events, self._options.vault_id, time.strftime("%H:%M:%S"))
        if not self._options.show(shown):
            self._files.close()

    def _messages(self, events: list[Event]) -> list[Message]:
        return [message for event in events for message in self._sender.messages(event)]

    def _registration(self, state: Literal["online", "offline"]) -> Message:
        return next(self._sender.messages(self._stream.registration(state)))

"""The watcher's loop: from changed files to events, and from requests to answers."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.reports.renderers import Rendered
from mindnet.sources.file_watcher import FileWatcher
from mindnet.vault.config.files_to_watch import linked_paths, named_files
from mindnet.watch.broker_address import Broker
from mindnet.watch.event_stream import EventStream
from mindnet.watch.events import Event
from mindnet.watch.messages import Message, Sender
from mindnet.watch.mqtt import Connection
from mindnet.watch.requests import Requests
from mindnet.watch.shutdown import stopped_from_outside
from mindnet.watch.text_output import event_lines


class WatchOptions(NamedTuple):
    question: RunOptions
    use_baseline: bool
    dictionary: Path | None
    namespace: str
    vault_id: str
    replay: bool
    poll: bool
    broker: Broker | None
    answer: bool


class Output(NamedTuple):
    as_json: bool
    # Returns whether anyone still reads.
    show: Callable[[Rendered], bool]
    warn: Callable[[str], None]


def watch(root: Path, open_vault: Callable[[], Snapshot], options: WatchOptions, output: Output) -> None:
    """Until it is stopped. The files are watched before they are read, so that no change falls between the two."""
    with FileWatcher(root, output.warn, poll=options.poll) as changes:
        watcher = _Watcher(changes, open_vault().with_options(options.question), options, output)
        with stopped_from_outside(changes.close):
            watcher.run()


class _Watcher:
    def __init__(self, changes: FileWatcher, snapshot: Snapshot, options: WatchOptions, output: Output) -> None:
        self._changes, self._options, self._output = changes, options, output
        self._follower = EventStream(snapshot, options.vault_id, output.warn, use_baseline=options.use_baseline)
        self._sender = Sender(options.namespace, options.vault_id)
        self._requests = Requests(self._sender, changes.wake, output.warn) if options.answer else None
        self._connection = options.broker and Connection(
            options.broker, self._registration, self._requests, output.warn, changes.close
        )

    def run(self) -> None:
        follower, connection = self._follower, self._connection
        self._watch_outside_files()
        self._show([follower.registration("online")])
        if connection:
            connection.open()
        try:
            self._tell(follower.standing() if self._options.replay else [])
            for batch in self._changes:
                if batch is None or batch:
                    self._tell(follower.update(batch))
                    self._watch_outside_files()
                requests = self._requests
                if connection and requests and (answer := requests.answer_one(follower.snapshot, connection.room_for)):
                    connection.answer(answer)
        finally:
            if connection:
                connection.close()
            self._show([follower.registration("offline")])
        if connection and connection.failure:
            raise connection.failure

    def _watch_outside_files(self) -> None:
        vault = self._follower.snapshot.vault
        self._changes.include(named_files(vault, self._options.dictionary))
        self._changes.expect(partial(linked_paths, vault))

    def _tell(self, events: list[Event]) -> None:
        if events:
            if self._connection:
                self._connection.publish(self._messages(events))
            self._show(events)

    def _show(self, events: list[Event]) -> None:
        if self._output.as_json:
            shown: Rendered = "".join(message.line() for message in self._messages(events))
        else:
            shown = event_lines(events, self._options.vault_id, time.strftime("%H:%M:%S"))
        if not self._output.show(shown):
            self._changes.close()

    def _messages(self, events: list[Event]) -> list[Message]:
        return [message for event in events for message in self._sender.messages(event)]

    def _registration(self, state: Literal["online", "offline"]) -> Message:
        return next(self._sender.messages(self._follower.registration(state)))

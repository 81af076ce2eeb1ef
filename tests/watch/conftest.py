import json
from contextlib import ExitStack

import pytest
from mosquitto import Mosquitto
from random_vault import apply
from watchers import Watcher

from mindnet.engine.engine import open_snapshot
from mindnet.engine.live_vault import LiveVault
from mindnet.sources.vault_root import Root
from mindnet.watch.event_stream import EventStream
from mindnet.watch.mqtt_messages import Sender


class Followed:
    """The watcher without its process: it is told of each edit."""

    def __init__(self, folder, options=None):
        self.folder, self.warnings = folder, []
        snapshot = open_snapshot(Root(folder.path, ""), options, cache=False)
        self.stream = EventStream(LiveVault(snapshot), "notes", self.warnings.append, use_baseline=True)

    def replay(self):
        return self._as_json(self.stream.replay())

    def edit(self, files):
        """None deletes a file."""
        apply(self.folder, files)
        return self._as_json(self.stream.update(files.keys()))

    def _as_json(self, events):
        sender = Sender("mindnet", "notes")
        return [json.loads(message.line()) for event in events for message in sender.messages(event)]


@pytest.fixture
def follow():
    return Followed


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def launch(cleanup):
    """Starts `mindnet watch`."""

    def launch(folder, *arguments, **options):
        watcher = Watcher(folder, *arguments, **options)
        for step in (watcher.process.stdout.close, watcher.process.stderr.close, watcher.end, watcher.process.kill):
            cleanup.callback(step)
        return watcher

    return launch


@pytest.fixture
def watch(launch):
    """Also waits until it has read the vault."""
    return lambda *arguments, **options: launch(*arguments, **options).started()


@pytest.fixture
def broker_with(tmp_path, cleanup):
    def start(*settings):
        broker = Mosquitto(tmp_path / "broker", *settings)
        cleanup.callback(broker.close)
        return broker

    return start


@pytest.fixture
def broker(broker_with):
    return broker_with()

import os
import queue
import shutil
import threading
from contextlib import ExitStack
from itertools import count
from unicodedata import normalize

import pytest
from support import Folder
from watchdog.events import EventsLostEvent

from mindnet.model.errors import MindnetError
from mindnet.sources import file_watcher
from mindnet.sources.file_watcher import FileWatcher

PATIENCE = 60


class Listener:
    def __init__(self, folder, changes):
        self.folder, self.changes = folder, changes
        self._batches, self._marks = queue.Queue(), count()
        self.thread = threading.Thread(target=self._listen, daemon=True)
        self.thread.start()

    def _listen(self):
        try:
            for batch in self.changes:
                self._batches.put(batch)
        except MindnetError as problem:
            self._batches.put(problem)

    def next(self):
        return self._batches.get(timeout=PATIENCE)

    def until(self, wanted):
        while not wanted(self.next()):
            pass

    def heard(self):
        """Every path up to now, with None for "everything". A last write tells when all has been heard."""
        mark, heard = f"mark {next(self._marks)}.md", set()
        self.folder.write({mark: ""})
        while mark not in heard and None not in heard:
            batch = self.next()
            heard |= {None} if batch is None else batch
        return {path for path in heard if not (path or "").startswith("mark ")}


@pytest.fixture(params=["native", "polling"])
def listen(request, vault, monkeypatch):
    monkeypatch.setattr(file_watcher, "PAUSE_SECONDS", 0.05)
    monkeypatch.setattr(file_watcher, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(file_watcher, "RETURN_SECONDS", 1)
    with ExitStack() as stack:

        def start(included=()):
            changes = stack.enter_context(FileWatcher(vault.path, pytest.fail, poll=request.param == "polling"))
            changes.include(included)
            return Listener(vault, changes)

        yield start


def test_writes_renames_and_deletions_are_named_as_the_vault_names_them(vault, listen):
    vault.write({"a/Old.md": "", "Gone.md": "", "Edited.md": ""})
    listener = listen()
    vault.write({"Edited.md": "more", normalize("NFD", "a/Café.md"): "", os.fsdecode(b"caf\xe9.png"): ""})
    (vault.path / "a/Old.md").rename(vault.path / "New.md")
    (vault.path / "Gone.md").unlink()
    assert listener.heard() == {"Edited.md", "a/Café.md", "caf\udce9.png", "a/Old.md", "New.md", "Gone.md"}


def test_configuration_is_heard_and_noise_is_not(vault, listen):
    wanted = [".mindnet.yaml", ".mindnet-baseline.json", "dictionary/chain_roles.yaml", ".obsidian/app.json"]
    wanted += [".obsidian/plugins/mindnet/data.json", ".config/templates.yaml", "workspace.md"]
    noise = [".git/index", "sub/.git/HEAD", ".obsidian/workspace.json", ".obsidian/workspace-mobile.json"]
    noise += [".trash/Old.md", ".Note.md.swp", "sub/.#Note.md"]
    vault.write(dict.fromkeys([*wanted, *noise, "Read.md"], ""))
    listener = listen()
    vault.read("Read.md")
    vault.write(dict.fromkeys([*noise, ".git/objects/ab/cdef", *wanted], "new"))
    assert listener.heard() == set(wanted)


def test_a_moved_folder_means_everything_and_stays_watched(vault, listen):
    vault.write({"a/deep/Note.md": ""})
    listener = listen()
    (vault.path / "a").rename(vault.path / "b")
    assert listener.next() is None
    vault.write({"b/deep/Other.md": ""})
    listener.until(lambda batch: batch is None or "b/deep/Other.md" in batch)


def test_lost_events_mean_everything(vault, listen):
    listener = listen()
    listener.changes.dispatch(EventsLostEvent(str(vault.path), is_directory=True))
    assert listener.next() is None


def test_links_out_of_the_vault_are_followed(vault, listen, tmp_path):
    shared = Folder(tmp_path / "shared").write({"deep/A.md": "", "B.md": "", "Unlinked.md": "", "later/C.md": ""})
    (vault.path / "linked").symlink_to(shared.path / "deep")
    (vault.path / "Linked.md").symlink_to(shared.path / "B.md")
    for name in ("loop", "second loop"):
        (shared.path / "deep" / name).symlink_to(shared.path / "deep")
        (vault.path / name).symlink_to(tmp_path)
    listener = listen()
    shared.write({"Unlinked.md": "new", "deep/A.md": "new"})
    assert "linked/A.md" in listener.next()
    (vault.path / "new link").symlink_to(shared.path / "later")
    listener.until(lambda batch: batch is None)
    shared.write({"later/C.md": "new"})
    listener.until(lambda batch: batch == {"new link/C.md"})
    shared.write({"B.md": "new"})
    listener.until(lambda batch: batch is None)


def test_an_included_file_means_everything(vault, listen, tmp_path):
    outside = Folder(tmp_path / "outside").write({"old.yaml": ""})
    listener = listen([outside.path / "chain_roles.yaml", tmp_path / "no/such/folder.yaml"])
    outside.write({"other.yaml": ""})
    assert listener.heard() == set()
    outside.write({"chain_roles.yaml": ""})
    assert listener.next() is None


def test_the_folder_of_an_included_file_may_come_later(listen, tmp_path):
    listener = listen([tmp_path / "later/chain_roles.yaml"])
    Folder(tmp_path / "later").write({"chain_roles.yaml": ""})
    assert listener.next() is None


def test_a_writer_that_never_pauses_is_heard(vault, monkeypatch):
    monkeypatch.setattr(file_watcher, "PAUSE_SECONDS", 10 * PATIENCE)
    monkeypatch.setattr(file_watcher, "LONGEST_WAIT_SECONDS", 0.1)
    with FileWatcher(vault.path, pytest.fail) as changes:
        vault.write({"Log.md": ""})
        assert Listener(vault, changes).next() == {"Log.md"}


def test_waking_gives_an_empty_batch_and_closing_ends_the_iteration(listen):
    listener = listen()
    listener.changes.wake()
    assert listener.next() == frozenset()
    listener.changes.close()
    listener.thread.join(PATIENCE)
    assert not listener.thread.is_alive()


def test_a_vault_that_goes_away_is_an_error(vault, listen):
    listener = listen()
    shutil.rmtree(vault.path)
    assert f"The vault {vault.path} was moved or removed" in str(listener.next())

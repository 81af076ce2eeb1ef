"""Keeps a vault's snapshot and baseline up to date for the language server, the watcher or an interactive command."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Protocol

from mindnet.engine.baseline import BASELINE_FILE, BaselineEntry, FindingKey, not_accepted, read_baseline
from mindnet.engine.engine import Engine
from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Finding
from mindnet.model.grouping import grouped
from mindnet.vault.config.files_to_watch import linked_paths, named_files


class Watcher(Protocol):
    """The methods of a file watcher that `LiveVault` calls to have further paths watched, such as outside files."""

    def include(self, files: list[Path]) -> None: ...

    def expect(self, exists: Callable[[], dict[str, bool]]) -> None: ...


class LiveVault:
    """Collects changes to files and buffers, and applies them together when the next snapshot is asked for.

    With a file watcher, pass each of its batches to `files_changed`. Without one, call `rescan`. If the settings, the
    dictionary or the baseline break, their last good version stays in use. One thread at a time may use it.
    """

    def __init__(self, snapshot: Snapshot, watcher: Watcher | None = None, dictionary: Path | None = None) -> None:
        """Starts from this snapshot. `watcher` is told which outside files to watch, such as those in `dictionary`."""
        self._engine, self._watcher, self._dictionary = Engine(snapshot), watcher, dictionary
        # None means that any file may have changed.
        self._changed_files: set[str] | None = set()
        self._changed_buffers: dict[str, bytes | None] = {}
        self.baseline: list[BaselineEntry] = []
        self.baseline_error: MindnetError | None = None
        self._baseline_by_key: dict[FindingKey, list[BaselineEntry]] = {}
        self._read_baseline()
        self._watch_outside_files()

    @property
    def settings_error(self) -> MindnetError | None:
        """Why the current settings or dictionary cannot be read, or None if they can."""
        return self._engine.problem

    @property
    def last_snapshot(self) -> Snapshot:
        """The most recent snapshot, without the changes that were reported after it."""
        return self._engine.snapshot

    def files_changed(self, paths: Collection[str] | None) -> None:
        """Records that these vault paths were written, deleted or renamed. None means that any file may have been."""
        if paths is None:
            self._changed_files = None
        elif self._changed_files is not None:
            self._changed_files.update(paths)

    def set_buffer(self, path: str, data: bytes | None) -> None:
        """Uses an editor's unsaved text in place of the file. None goes back to the file."""
        self._changed_buffers[path] = data

    def rescan(self) -> Snapshot:
        """Returns a snapshot of the vault as it is now. It lists every file, and reads only those that changed."""
        self.files_changed(None)
        return self.snapshot()

    def snapshot(self) -> Snapshot:
        """Applies the changes reported so far, and returns the resulting snapshot. Without any, it does no work."""
        files, buffers = self._changed_files, self._changed_buffers
        self._changed_files, self._changed_buffers = set(), {}
        if files is None or files:
            self._engine.update(files)
        if buffers:
            self._engine.edit(buffers)
        if files is None or BASELINE_FILE in (*files, *buffers):
            self._read_baseline()
        if files is None or files or buffers:
            self._watch_outside_files()
        return self.last_snapshot

    def findings(self, path: str) -> list[Finding]:
        """Returns what `mindnet check PATH` would report in the last snapshot, after the baseline."""
        snapshot = self.last_snapshot
        if not snapshot.vault.has_note(path) or snapshot.vault.is_excluded(path):
            return []
        found = snapshot.findings([path]).reported
        keys = {each.key for finding in found for each in (finding, *finding.parts)}
        return not_accepted(found, [entry for key in keys for entry in self._baseline_by_key.get(key, ())])

    def _read_baseline(self) -> None:
        try:
            self.baseline, self.baseline_error = read_baseline(self.last_snapshot.vault.source), None
        except MindnetError as error:
            self.baseline_error = error
            return
        self._baseline_by_key = grouped(((entry.code, entry.about), entry) for entry in self.baseline)

    def _watch_outside_files(self) -> None:
        if self._watcher:
            vault = self.last_snapshot.vault
            self._watcher.include(named_files(vault, self._dictionary))
            self._watcher.expect(partial(linked_paths, vault))

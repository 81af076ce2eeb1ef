"""Watches a vault's files in a background thread, for a process whose main thread waits for other input."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from mindnet.model.errors import MindnetError
from mindnet.sources.file_watcher import Batch, FileWatcher


class BackgroundWatcher:
    def __init__(self, root: Path, on_change: Callable[[Batch], None], on_lost: Callable[[], None]) -> None:
        """Starts watching `root`. Calls `on_change` for each batch of changes, and `on_lost` if watching fails.

        Both callbacks run in the background thread.
        """
        self._on_change, self._on_lost = on_change, on_lost
        self._outside_files: list[Path] = []
        self._running = ExitStack()
        # Holds a warning if the system reports no changes and the files have to be polled.
        self.notices: list[str] = []
        self._watcher = self._running.enter_context(FileWatcher(root, self.notices.append))
        self.expect, self.close = self._watcher.expect, self._watcher.close
        threading.Thread(target=self._run, daemon=True).start()

    def include(self, files: list[Path]) -> None:
        """Also watches these files outside the vault. Unlike `FileWatcher.include`, any thread may call it."""
        if files != self._outside_files:
            self._outside_files = files
            self._watcher.wake()

    def _run(self) -> None:
        with self._running:
            try:
                for batch in self._watcher:
                    self._watcher.include(self._outside_files)
                    if batch is None or batch:
                        self._on_change(batch)
            except MindnetError:
                self._on_lost()

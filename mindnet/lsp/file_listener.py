"""Follows a vault's files in a thread of its own. Some editors watch none, so the server cannot leave it to them."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from mindnet.model.errors import MindnetError
from mindnet.sources.file_watcher import Batch, FileWatcher


class DiskListener:
    def __init__(self, root: Path, changed: Callable[[Batch], None], lost: Callable[[], None]) -> None:
        """It calls both functions from its thread, and after `lost` neither again."""
        self._changed, self._lost = changed, lost
        self._outside: list[Path] = []
        self._running = ExitStack()
        # Why it has to look at every file again and again, if it does.
        self.notice: str | None = None
        self._changes = self._running.enter_context(FileWatcher(root, self._keep_notice))
        threading.Thread(target=self._follow, daemon=True).start()

    def include(self, files: list[Path]) -> None:
        if files != self._outside:
            self._outside = files
            self._changes.wake()

    def expect(self, exists: Callable[[], dict[str, bool]]) -> None:
        self._changes.expect(exists)

    def stop(self) -> None:
        self._changes.close()

    def _keep_notice(self, notice: str) -> None:
        self.notice = notice

    def _follow(self) -> None:
        with self._running:
            try:
                for batch in self._changes:
                    self._changes.include(self._outside)
                    if batch is None or batch:
                        self._changed(batch)
            except MindnetError:
                self._lost()

"""watchdog's observer for Linux, where each folder takes one of a limited number of watches."""

import errno
import os
from collections.abc import Callable
from pathlib import Path

from watchdog.observers.api import BaseObserver
from watchdog.observers.inotify import InotifyEmitter
from watchdog.observers.inotify_c import CallbackId, InotifyFD, Mask, WatchCallback, WatchDescriptor


class SelectiveObserver(BaseObserver):
    """An inotify observer that leaves out the folders for which `skips` is true, to use fewer watches.

    It calls `ran_out` when the system's limit on watches is reached. watchdog's own observer watches every folder, and
    only logs a new one that it cannot watch.
    """

    def __init__(self, skips: Callable[[Path], bool], ran_out: Callable[[OSError], None]) -> None:
        self._reader = _SelectiveReader(skips, ran_out)
        super().__init__(InotifyEmitter, inotify_fd=self._reader)
        self._reader.start()

    def on_thread_stop(self) -> None:
        super().on_thread_stop()
        self._reader.stop()
        self._reader.join()


class _SelectiveReader(InotifyFD):
    def __init__(self, skips: Callable[[Path], bool], ran_out: Callable[[OSError], None]) -> None:
        super().__init__()
        self._skips, self._ran_out = skips, ran_out

    def add_callback(self, path: bytes, mask: Mask, callback: WatchCallback, id_: CallbackId) -> WatchDescriptor:
        if not self._skips(Path(os.fsdecode(path))):
            try:
                return super().add_callback(path, mask, callback, id_)
            except OSError as problem:
                if problem.errno not in (errno.ENOSPC, errno.EMFILE):
                    raise
                self._ran_out(problem)
        # watchdog silently skips a folder that it may not read.
        raise PermissionError(errno.EACCES, "not watched")

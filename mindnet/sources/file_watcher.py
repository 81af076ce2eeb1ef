"""Watches a vault's files, and reports their changes in batches. Only long-running commands import this."""

import os
import re
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserverVFS

from mindnet.model.errors import MindnetError
from mindnet.model.names import nfc
from mindnet.sources.disk import Disk
from mindnet.sources.obsidian_config import config_folders, unread_folders
from mindnet.sources.walk import DiskFolders, list_files
from mindnet.text.decoding import os_error_text

# The vault paths of what was written, deleted or renamed, or None if anything may have changed.
Batch: TypeAlias = frozenset[str] | None

# A batch is due when the files have been left alone this long, so that a save in several steps counts as one.
PAUSE_SECONDS = 0.2
# A batch is due after this long at the latest, or a program that keeps writing would block all reports.
LONGEST_WAIT_SECONDS = 5.0
POLL_SECONDS = 1.0
# How long to wait for the vault's folder to return, since restoring a backup removes it for a moment.
RETURN_SECONDS = 3.0

# Reads are left out, and so are the events that only say that a folder holds a changed file.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirAttribEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]
_NOISY_FOLDERS = (".git", ".hg", ".jj", ".svn", ".trash", ".venv")
# Settings may name a file in any dot folder, so this lists what is known not to matter: those folders, the layout of
# Obsidian's windows, the swap and lock files of Vim and Emacs, and mindnet's own temporary files.
_NOISY_FILES = re.compile(r"^\.[^/]+/workspace[^/]*$|(?:^|/)\.(?:[^/]+\.sw[a-px]|#[^/]+|mindnet-\w+\.tmp)$")


class _Watched(NamedTuple):
    folder: Path
    is_recursive: bool
    # Device and inode. A watch stays with the folder that it was set on, also when another takes its name.
    identity: tuple[int, int]


class FileWatcher(events.FileSystemEventHandler):
    """Watches a vault, and yields batches of changed paths when iterated, until `close` is called.

    Enter its `with` block before reading the vault, so that no change is missed. Changes made while a batch is being
    handled go into the next one. Raises `MindnetError` if the vault is removed for good. One thread at a time may
    iterate or call `include`, and any may call `expect`, `wake` and `close`.
    """

    def __init__(self, root: Path, warn: Callable[[str], None], *, poll: bool = False) -> None:
        """`warn` is called if the system cannot report changes, after which the files are polled."""
        self._root, self._warn, self._polls = root, warn, poll
        self._observer: BaseObserver | None = None
        self._unwatchable: OSError | None = None
        self._skipped_names: frozenset[str] = frozenset()
        self._links: dict[str, Path] = {}
        self._included: frozenset[Path] = frozenset()
        self._expected: Callable[[], dict[str, bool]] = dict
        self._unexpected: set[tuple[str, bool]] = set()
        # Each watched place with the vault paths that lead to it. None stands for a place that no vault path names.
        self._names: dict[Path, list[str | None]] = {}
        self._wanted: set[_Watched] = set()
        self._watches: dict[_Watched, ObservedWatch] = {}
        self._condition = threading.Condition()
        self._changed: set[str | None] = set()
        self._first = self._last = self._next_check = 0.0
        self._removed: set[Path] = set()
        self._is_woken = self._is_closed = False

    def __enter__(self) -> Self:
        try:
            self._rescan()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        self._stop_observer()

    def __iter__(self) -> Iterator[Batch]:
        while (changed := self._wait()) is not None:
            paths = frozenset(path for path in changed if path is not None)
            if changed and not self._root.is_dir():
                self._await_the_root()
            elif None in changed or any(path in self._links or os.path.islink(self._root / path) for path in paths):
                self._rescan()
                yield None
            else:
                if paths and self._names_to_skip() != self._skipped_names:
                    self._rescan()
                yield frozenset(map(nfc, paths))

    def include(self, files: Iterable[Path]) -> None:
        """Also watches these files from now on, such as a dictionary's. They need not exist or be in the vault."""
        real = (Path(os.path.realpath(file)) for file in files)
        outside = frozenset(
            file
            for file in real
            if not file.is_relative_to(self._root) or self._is_skipped(file.relative_to(self._root).as_posix())
        )
        if outside != self._included:
            self._included = outside
            self._watch()

    def expect(self, exists: Callable[[], dict[str, bool]]) -> None:
        """Polls paths outside the watched folders every second, and reports those that appear or disappear.

        `exists()` returns the paths to poll, each with whether the caller believes that it exists.
        """
        self._expected = exists

    def wake(self) -> None:
        """Makes the iteration yield an empty batch at once, unless a real one is due."""
        with self._condition:
            self._is_woken = True
            self._condition.notify()

    def close(self) -> None:
        with self._condition:
            self._is_closed = True
            self._condition.notify()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        """Adds the paths of a file system event to the next batch. watchdog calls this in its own thread."""
        places = [Path(os.fsdecode(place)) for place in (event.src_path, event.dest_path) if place]
        paths = [path for place in places for path in self._vault_paths(place) if not self._is_noise(path)]
        is_lost = isinstance(event, events.EventsLostEvent)
        if not paths and not is_lost:
            return
        with self._condition:
            if isinstance(event, events.DirDeletedEvent) and places[0] in self._names:
                self._removed.add(places[0])
            self._record([None] if is_lost or event.is_directory else paths)

    def _record(self, paths: Iterable[str | None]) -> None:
        with self._condition:
            self._last = time.monotonic()
            if not self._changed:
                self._first = self._last
                self._condition.notify()
            self._changed.update(paths)

    def _is_noise(self, path: str | None) -> bool:
        return path is not None and (self._is_skipped(path) or bool(_NOISY_FILES.search(path)))

    def _is_skipped(self, path: str) -> bool:
        return not self._skipped_names.isdisjoint(path.split("/"))

    def _names_to_skip(self) -> frozenset[str]:
        return frozenset((*_NOISY_FOLDERS, *unread_folders(Disk(self._root))))

    def _vault_paths(self, place: Path) -> Iterator[str | None]:
        for above in (place, *place.parents):
            for name in self._names.get(above, ()):
                yield None if name is None else (name / place.relative_to(above)).as_posix()

    def _wait(self) -> set[str | None] | None:
        """Returns the next batch, or None once closed. It wakes every second, which lets Ctrl-C through on Windows."""
        while True:
            with self._condition:
                if self._is_closed:
                    return None
                if not self._is_woken:
                    self._condition.wait(min(self._due(), self._next_check) - time.monotonic())
                must_check = time.monotonic() >= min(self._due(), self._next_check)
            if must_check:
                self._check_unwatched()
            with self._condition:
                if self._is_closed:
                    return None
                if must_check and time.monotonic() >= self._due():
                    changed, self._changed = self._changed, set()
                    return changed
                if self._is_woken:
                    self._is_woken = False
                    return set()

    def _due(self) -> float:
        # With polling, only a round without changes shows that the files are left alone.
        pause = 1.5 * POLL_SECONDS if self._polls else PAUSE_SECONDS
        return min(self._last + pause, self._first + LONGEST_WAIT_SECONDS) if self._changed else float("inf")

    def _check_unwatched(self) -> None:
        """Records what no watch reports: a watched folder that was replaced, and expected files added or removed."""
        self._next_check = time.monotonic() + POLL_SECONDS
        if self._removed or self._unwatchable or self._folders_to_watch() != self._wanted:
            self._watch()
            self._record([None])
        unexpected = {
            (path, exists)
            for path, exists in self._expected().items()
            if (path.startswith("..") or self._is_skipped(path)) and os.path.exists(self._root / path) != exists
        }
        if new := unexpected - self._unexpected:
            self._record(path for path, _ in new)
        self._unexpected = unexpected

    def _await_the_root(self) -> None:
        deadline = time.monotonic() + RETURN_SECONDS
        while not self._root.is_dir() and not self._is_closed:
            if time.monotonic() > deadline:
                raise MindnetError(f"The vault {self._root} was moved or removed.")
            time.sleep(PAUSE_SECONDS)
        self._record([None])

    def _rescan(self) -> None:
        if (skipped := self._names_to_skip()) != self._skipped_names:
            self._stop_observer()
            self._skipped_names = skipped
        self._links = links_out(self._root)
        self._watch()

    def _folders_to_watch(self) -> set[_Watched]:
        # A file is watched through its folder, since saving by rename puts another file in its place.
        places = {(real, True) if os.path.isdir(real) else (real.parent, False) for real in self._names}
        found = set()
        for folder, is_recursive in places:
            with suppress(OSError):
                status = folder.stat()
                found.add(_Watched(folder, is_recursive, (status.st_dev, status.st_ino)))
        return found

    def _watch(self) -> None:
        names: dict[Path, list[str | None]] = defaultdict(list, {self._root: [""]})
        for path, real in (*self._links.items(), *((None, real) for real in self._included)):
            names[real].append(path)
        self._names = dict(names)
        self._wanted = self._folders_to_watch()
        try:
            self._schedule()
        except OSError as problem:
            if self._polls:
                raise MindnetError(f"{self._root} cannot be watched: {os_error_text(problem)}.") from problem
            self._unwatchable = self._unwatchable or problem
        if cause := self._unwatchable:
            self._stop_observer()
            self._polls, self._unwatchable = True, None
            self._warn(f"{self._root} cannot be watched: {os_error_text(cause)}. It is polled instead.")
            self._watch()

    def _schedule(self) -> None:
        if self._observer is None:
            self._observer = self._new_observer()
            self._observer.start()
        with self._condition:
            removed, self._removed = self._removed, set()
        for key in [key for key in self._watches if key not in self._wanted or key.folder in removed]:
            self._observer.unschedule(self._watches.pop(key))
        for key in self._wanted - self._watches.keys():
            try:
                self._watches[key] = self._observer.schedule(
                    self, key.folder, recursive=key.is_recursive, event_filter=_CHANGES
                )
            except FileNotFoundError:
                # It was removed just now. The next check tries again if it is back.
                self._wanted = self._wanted - {key}

    def _new_observer(self) -> BaseObserver:
        if self._polls:
            return PollingObserverVFS(os.lstat, self._entries_to_poll, polling_interval=POLL_SECONDS)
        if sys.platform == "linux":
            from mindnet.sources.inotify import SelectiveObserver

            return SelectiveObserver(self._needs_no_watch, self._run_out)
        return Observer()

    def _stop_observer(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
        self._observer, self._watches = None, {}

    def _needs_no_watch(self, folder: Path) -> bool:
        paths = list(self._vault_paths(folder))
        is_skipped = bool(paths) and all(path and self._is_skipped(path) for path in paths)
        return is_skipped and all(folder != key.folder for key in self._wanted)

    def _run_out(self, problem: OSError) -> None:
        self._unwatchable = problem

    def _entries_to_poll(self, folder: str | None) -> Iterator[os.DirEntry[str]]:
        with os.scandir(folder) as entries:
            yield from (entry for entry in entries if entry.name not in self._skipped_names)


def links_out(root: Path) -> dict[str, Path]:
    """Maps each symbolic link that leads out of the vault to its target. Paths are spelled as on disk, not in NFC."""
    folders, configuration, unread = DiskFolders(root), config_folders(Disk(root)), unread_folders(Disk(root))
    for start in ("", *(f"{folder}/" for folder in configuration)):
        list_files(folders, unread, (), start)
    links = {}
    for path in folders.links:
        name, real = os.path.basename(path), Path(os.path.realpath(root / path))
        is_skipped = os.path.isdir(real) and (name in unread or (name[0] == "." and path not in configuration))
        if not (is_skipped or real.is_relative_to(root) or root.is_relative_to(real)):
            links[path] = real
    return links

"""Lists the vault's files, on disk or in git, with a stamp for each note that changes whenever the note does."""

import os
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, TypeAlias

from mindnet.model.names import nfc
from mindnet.model.note import is_note
from mindnet.sources.source import Stamp
from mindnet.text.decoding import os_error_text

# File systems keep times as coarsely as this, so a note changed this recently could change again unseen.
SETTLING_NANOSECONDS = 2_000_000_000
# Programs can put back a file's size and mtime, but not its ctime. On Windows that field is the creation time.
HAS_CHANGE_TIME = os.name != "nt"
HAS_JUNCTIONS = os.name == "nt"
# stat.IO_REPARSE_TAG_MOUNT_POINT, which only Windows defines.
_JUNCTION_TAG = 0xA0000003


# A name in a folder, its kind, and its stamp if it is a note. A "link" is a symbolic link to a folder.
FolderEntry: TypeAlias = tuple[str, Literal["file", "folder", "link"], Stamp]


class Folders(Protocol):
    """The file system operations that `list_files` needs, so that it can walk the disk or a git tree.

    A prefix is a folder's path with a final slash, or "" for the root.
    """

    def entries(self, prefix: str, stamps: dict[str, Stamp]) -> Iterator[FolderEntry]:
        """Yields the name, kind and stamp of each entry in a folder. Raises `OSError`.

        For speed, it may add a `.md` file with an ASCII path and no leading dot to `stamps` instead of yielding it.
        """

    def real_path(self, prefix: str) -> Path:
        """Returns where the folder is once links are followed."""


class WalkResult(NamedTuple):
    stamps: dict[str, Stamp]
    attachments: set[str]
    notices: list[str]
    # Vault paths are NFC. This holds the name on disk where it differs.
    disk_names: dict[str, str]
    # The dot files and dot folders that the walk met and left out.
    dot_files: list[str]
    dot_folders: list[str]
    # The prefix of each folder that was read.
    folders: set[str]


def settled_before() -> int:
    return time.time_ns() - SETTLING_NANOSECONDS if HAS_CHANGE_TIME else 0


def stamp_of(status: os.stat_result, settled: int) -> Stamp:
    changed = status.st_ctime_ns
    return hash((status.st_size, status.st_mtime_ns, changed, status.st_ino)) if 0 < changed < settled else None


def list_files(folders: Folders, unread: Container[str], suffixes: tuple[str, ...], start: str = "") -> WalkResult:
    """Lists the files below the prefix `start`, skipping folders named in `unread`. Notes end in one of `suffixes`."""
    found, root = WalkResult({}, set(), [], {}, [], [], set()), folders.real_path("")
    is_link = bool(start) and folders.real_path(start) != root / start
    walked, links = [root], [start] if is_link else _walk(folders, start, found, unread, suffixes)
    while links:
        links.sort(reverse=True)
        prefix = links.pop()
        real = folders.real_path(prefix)
        if not any(real.is_relative_to(other) or other.is_relative_to(real) for other in walked):
            walked.append(real)
            links += _walk(folders, prefix, found, unread, suffixes)
    return found


def _walk(
    folders: Folders, start: str, found: WalkResult, unread: Container[str], suffixes: tuple[str, ...]
) -> list[str]:
    """Adds the files below `start` to `found`, and returns the links to folders, which it does not follow."""
    pending: list[str] = [start]
    links: list[str] = []
    while pending:
        prefix = pending.pop()
        found.folders.add(prefix)
        try:
            for name, kind, stamp in folders.entries(prefix, found.stamps):
                path = prefix + name
                if name[0] == ".":
                    (found.dot_files if kind == "file" else found.dot_folders).append(path)
                elif kind != "file":
                    if name not in unread:
                        (pending if kind == "folder" else links).append(f"{path}/")
                elif listed := path if path.isascii() else _vault_path(path, found):
                    if listed.lower().endswith(suffixes):
                        found.stamps[listed] = stamp
                    else:
                        found.attachments.add(listed)
        except OSError as problem:
            found.notices.append(f'The folder "{nfc(prefix) or "/"}" was not read: {os_error_text(problem)}.')
    return links


class DiskFolders:
    def __init__(self, root: Path) -> None:
        self._root, self._settled = str(root), settled_before()
        # Every symbolic link among the entries so far, as the disk spells its path.
        self.links: list[str] = []

    def entries(self, prefix: str, stamps: dict[str, Stamp]) -> Iterator[FolderEntry]:
        folder, settled = os.path.join(self._root, prefix), self._settled
        with _entries_of(folder) as entries:
            for entry in entries:
                name = entry.name
                if not (is_file := entry.is_file(follow_symlinks=False)) and entry.is_symlink():
                    self.links.append(prefix + name)
                if is_file or _is_linked_file(folder + name, self._root):
                    is_usual = name[-3:] == ".md" and name[0] != "." and (path := prefix + name).isascii()
                    try:
                        stamp = stamp_of(entry.stat(), settled) if is_usual or is_note(name) else None
                    except OSError:
                        stamp = None
                    if is_usual:
                        stamps[path] = stamp
                    else:
                        yield name, "file", stamp
                elif entry.is_dir(follow_symlinks=False) and not _is_junction(entry):
                    yield name, "folder", None
                elif os.path.isdir(folder + name):
                    yield name, "link", None

    def real_path(self, prefix: str) -> Path:
        return Path(os.path.realpath(os.path.join(self._root, prefix)))


@contextmanager
def _entries_of(folder: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Scans a folder through a descriptor where possible, so that the system need not look it up for every file."""
    descriptor = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
    try:
        with os.scandir(folder) if descriptor is None else os.scandir(descriptor) as entries:
            yield entries
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Whether the entry is a Windows junction: a link to a folder, which Python takes for the folder itself."""
    return HAS_JUNCTIONS and getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION_TAG


def _is_linked_file(file: str, root: str) -> bool:
    """Whether the file is a link to a file outside the vault, or a dead link, which must be reported as unreadable."""
    if not os.path.islink(file):
        return False
    return not os.path.exists(file) or (os.path.isfile(file) and not Path(os.path.realpath(file)).is_relative_to(root))


def _vault_path(on_disk: str, listing: WalkResult) -> str | None:
    """Returns the path in NFC, or None if another file with the same NFC path is read instead."""
    path = nfc(on_disk)
    if path in listing.stamps or path in listing.attachments:
        listing.notices.append(f'Two files are named "{path}", with accents stored differently. One was read.')
        if on_disk > listing.disk_names.get(path, path):
            return None
        listing.disk_names.pop(path, None)
    if path != on_disk:
        listing.disk_names[path] = on_disk
    return path

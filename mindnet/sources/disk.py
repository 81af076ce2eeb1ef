"""Reads a vault's files from the disk."""

import os
import stat
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

from mindnet.model.grouping import grouped
from mindnet.model.names import nfc
from mindnet.model.settings import SETTINGS_FILE
from mindnet.sources.obsidian_config import USUAL_FOLDER, is_config_folder, note_suffixes, unread_folders
from mindnet.sources.source import Listing, Source, Stamp
from mindnet.sources.walk import DiskFolders, WalkResult, list_files, settled_before, stamp_of
from mindnet.text.decoding import Unreadable, os_error_text, refuse_past_limit

_INNER_VAULT = 'The folder "{}" is a vault of its own, whose settings are not read. To use them, name it with --vault.'


def read_bytes(path: str | Path) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            refuse_past_limit(os.fstat(file.fileno()).st_size)
            return file.read()
    except OSError as problem:
        raise Unreadable(os_error_text(problem)) from problem


def listing_of(source: Source, found: WalkResult) -> Listing:
    """Turns the result of a walk into a listing, with a notice for each vault nested in this one."""
    inner = (
        _INNER_VAULT.format(nfc(path.rpartition("/")[0]))
        for path in (*found.dot_files, *found.dot_folders)
        if "/" in path and (path.rpartition("/")[2] in (USUAL_FOLDER, SETTINGS_FILE) or is_config_folder(source, path))
    )
    # Sorted, so that two sources with the same files give equal listings and can share cached results.
    notices = sorted({*found.notices, *inner})
    return Listing(found.stamps, sorted(found.attachments), notices, sorted(found.dot_folders))


def symbolic_links_to(source: Source, path: str) -> list[str]:
    """Returns the symbolic links in the vault that lead to this file. A listing leaves them out."""
    folders, file = DiskFolders(source.root), source.file_of(path)
    list_files(folders, unread_folders(source), ())
    return sorted(link for link in folders.links if Path(os.path.realpath(source.root / link)) == file)


class Disk:
    """A `Source` that reads the vault from the file system."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._last: Listing | None = None
        self._disk_names: dict[str, str] = {}
        self._folders: set[str] = set()

    def listing(self, changed: Collection[str] | None = None) -> Listing:
        if self._last and changed is not None and (stamps := self._restamped(changed, self._last)) is not None:
            self._last = self._last._replace(stamps=stamps)
            return self._last
        found = list_files(DiskFolders(self.root), unread_folders(self), note_suffixes(self))
        self._disk_names, self._folders = found.disk_names, found.folders
        self._last = listing_of(self, found)
        return self._last

    def listing_in(self, folder: str) -> Listing:
        found = list_files(DiskFolders(self.root), unread_folders(self), note_suffixes(self), f"{folder}/")
        self._disk_names.update(found.disk_names)
        return listing_of(self, found)

    def ignored_in(self, folder: str, paths: Iterable[str]) -> set[str]:
        from mindnet.sources.git.process import Git

        found = Git(self.root / folder, {}).answer("ls-files", "-z", "--others", "--ignored", "--exclude-standard")
        return {nfc(f"{folder}/{path}") for path in (found or "").split("\0")}.intersection(paths)

    def read(self, path: str) -> bytes:
        return read_bytes(self._file(path))

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self._file(path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self._file(path))

    def names_in(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(self._file(folder)))
        except OSError:
            return []

    def file_of(self, path: str) -> Path:
        return Path(self._file(path))

    def _file(self, path: str) -> str:
        return os.path.join(self.root, self._disk_names.get(path, path))

    def _restamped(self, changed: Collection[str], last: Listing) -> dict[str, Stamp] | None:
        """Returns the last listing's stamps, updated for the `changed` paths, or None if a full walk is needed."""
        stamps, settled = dict(last.stamps) if changed else last.stamps, settled_before()
        names = cache(lambda prefix: grouped((nfc(name), name) for name in self.names_in(prefix)))
        for path in changed:
            try:
                status = os.lstat(self._file(path))
            except FileNotFoundError:
                status = None
            except OSError:
                return None
            if status and not stat.S_ISREG(status.st_mode):
                return None
            if not (status and path in last.stamps):
                name = path.rpartition("/")[2]
                # The disk may have the name in another case, or with its accents stored differently.
                spellings = names(path.removesuffix(name)).get(name, [])
                # A notice may be about this file or its folder.
                if last.notices or not self._is_usual_note(path) or spellings != ([name] if status else []):
                    return None
            if status:
                stamps[path] = stamp_of(status, settled)
            else:
                stamps.pop(path, None)
        return stamps

    def _is_usual_note(self, path: str) -> bool:
        """Whether a walk would list a file at this path as a note, with its path spelled exactly like this."""
        name = path.rpartition("/")[2]
        prefix = path.removesuffix(name)
        is_in_reach = prefix in self._folders and self.is_folder(prefix) and f"{path}/" not in self._folders
        return is_in_reach and name.endswith(".md") and name[0] != "." and path not in self._disk_names

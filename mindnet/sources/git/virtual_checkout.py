"""A view of the file system as if another commit were checked out: tracked files come from git, all else from disk."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from mindnet.model.errors import MindnetError
from mindnet.sources.disk import read_bytes
from mindnet.sources.git.process import GitError
from mindnet.sources.git.repository import Repository, Tracked

_LINK_MODE, _SUBMODULE_MODE = "120000", "160000"
# As on Linux.
_MOST_LINKS = 40


class TreeEntry(NamedTuple):
    kind: Literal["file", "link", "folder", "other"]
    # The repository and object id of an entry from git. An entry from the disk has neither.
    repository: Repository | None = None
    id: str = ""


class Located(NamedTuple):
    # The real path, after following links.
    path: Path
    entry: TreeEntry


_FOLDER = TreeEntry("folder")


class GitTree:
    """An in-memory folder tree of the files that git tracks, in which paths and symbolic links resolve as on disk."""

    def __init__(self, repository: Repository, files: Iterable[Tracked], label: str) -> None:
        """`label` names the revision in messages, such as "at main" or "in the index"."""
        self.top, self._label = repository.top, label
        self.notices: list[str] = []
        self._folders: dict[Path, dict[str, TreeEntry]] = {}
        self._unread_submodules: dict[Path, tuple[Repository, str]] = {}
        self._mount(repository, files)

    def take_from_disk(self, path: Path) -> None:
        """Adds what the disk has at this path unless git has it too, or removes the path if the disk has nothing."""
        try:
            entry = _on_disk(path)
        except OSError:
            self._remove(path)
            return
        folder = self.top
        for name in path.relative_to(self.top).parts[:-1]:
            if name not in self._folders[folder]:
                self._folder(folder / name)
            if (folder := folder / name) not in self._folders:
                return
        self._folders[folder].setdefault(path.name, entry)

    def entries(self, folder: Path) -> dict[str, TreeEntry]:
        """Returns the entries of a folder whose path came from `locate`. Raises `OSError`."""
        if (tracked := self._tracked(folder)) is not None:
            return tracked
        return {name: _on_disk(folder / name) for name in os.listdir(folder)}

    def locate(self, path: Path) -> Located:
        """Returns the entry at a path, following links. Raises the `OSError` that the disk would."""
        start = self.top if path.is_relative_to(self.top) else Path(path.anchor)
        here, entry, links = start, _FOLDER, 0
        pending = list(reversed(path.relative_to(start).parts))
        while pending:
            name = pending.pop()
            if entry.kind != "folder":
                raise _failure(errno.ENOTDIR)
            if name == ".." or os.path.isabs(name):
                here = here.parent if name == ".." else Path(name)
            elif (found := self._entry(here, name)).kind != "link":
                here, entry = here / name, found
            elif (links := links + 1) > _MOST_LINKS:
                raise _failure(errno.ELOOP)
            else:
                pending += reversed(self._target(Located(here / name, found)).parts)
        return Located(here, entry)

    def find(self, path: Path) -> Located | None:
        with suppress(OSError, ValueError):
            return self.locate(path)
        return None

    def read(self, file: Located) -> bytes:
        path, (kind, repository, blob) = file
        if kind == "folder":
            raise _failure(errno.EISDIR)
        if repository is None:
            return read_bytes(path)
        if (data := repository.blobs.read(blob)) is None:
            raise MindnetError(
                f"The repository lacks the content of {path.relative_to(self.top).as_posix()} {self._label}, and"
                " mindnet fetches nothing. In a partial clone, git diff with the same refs fetches it."
            )
        return data

    def files(self) -> Iterator[tuple[Path, str, TreeEntry]]:
        """Yields the folder, name and entry of each file."""
        return (
            (folder, name, entry)
            for folder, entries in self._folders.items()
            for name, entry in entries.items()
            if entry.kind == "file"
        )

    def _remove(self, path: Path) -> None:
        """Removes an entry, and the folders that this leaves empty."""
        for gone in (path, *path.parents):
            siblings = self._folders.get(gone.parent, {})
            if siblings.pop(gone.name, None) is None or siblings:
                return

    def _entry(self, folder: Path, name: str) -> TreeEntry:
        if (tracked := self._tracked(folder)) is None:
            return _on_disk(folder / name)
        if name not in tracked:
            raise _failure(errno.ENOENT)
        return tracked[name]

    def _target(self, link: Located) -> Path:
        return Path(os.fsdecode(self.read(link)) if link.entry.repository else os.readlink(link.path))

    def _tracked(self, folder: Path) -> dict[str, TreeEntry] | None:
        if folder in self._unread_submodules:
            self._mount_submodule(folder, *self._unread_submodules.pop(folder))
        return self._folders.get(folder)

    def _mount_submodule(self, folder: Path, outer: Repository, commit: str) -> None:
        """Adds a submodule's files. One that is not checked out stays an empty folder, as on disk."""
        try:
            if inner := outer.submodule(folder):
                self._mount(inner, inner.files_at(commit))
        except GitError:
            name = folder.relative_to(self.top).as_posix()
            self.notices.append(f'The submodule "{name}" lacks its commit {self._label}, so it counts as empty.')

    def _mount(self, repository: Repository, files: Iterable[Tracked]) -> None:
        top = repository.top
        folders = {"": self._folders.setdefault(top, {})}
        for path, mode, name in files:
            parent, _, last = path.rpartition("/")
            if parent not in folders:
                # git can be made to store such names, but checks none of them out.
                is_sound = {"", ".", "..", ".git"}.isdisjoint(parent.split("/"))
                folders[parent] = self._folder(top / parent) if is_sound else {}
            if mode == _SUBMODULE_MODE:
                self._folder(top / path)
                self._unread_submodules[top / path] = (repository, name)
            else:
                is_link = mode == _LINK_MODE and repository.has_links
                folders[parent][last] = TreeEntry("link" if is_link else "file", repository, name)
        # The `.git` entry is what marks a repository's top folder.
        with suppress(OSError):
            folders[""][".git"] = _on_disk(top / ".git")

    def _folder(self, path: Path) -> dict[str, TreeEntry]:
        missing, above = [], path
        while above not in self._folders:
            missing.append(above)
            above = above.parent
        for folder in reversed(missing):
            self._folders[folder.parent][folder.name] = _FOLDER
            self._folders[folder] = {}
        return self._folders[path]


def _on_disk(path: Path) -> TreeEntry:
    mode = os.lstat(path).st_mode
    if stat.S_ISDIR(mode):
        return _FOLDER
    return TreeEntry("link" if stat.S_ISLNK(mode) else "file" if stat.S_ISREG(mode) else "other")


def _failure(code: int) -> OSError:
    return OSError(code, os.strerror(code))

"""A `Source` that reads a vault from a commit or the staged files, with the same results as a checkout on disk."""

import os
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from mindnet.sources.disk import listing_of
from mindnet.sources.git.virtual_checkout import GitTree, TreeEntry
from mindnet.sources.obsidian_config import note_suffixes, unread_folders
from mindnet.sources.source import Listing, Stamp
from mindnet.sources.walk import FolderEntry, WalkResult, list_files, settled_before, stamp_of
from mindnet.text.decoding import Unreadable, os_error_text


class GitSource:
    def __init__(self, tree: GitTree, root: Path, folder: Path) -> None:
        """`root` is the vault's folder on disk. `folder` is its folder in `tree`, which differs after a rename."""
        self.root, self._tree, self._folder = root, tree, folder
        self._stored_names: dict[str, str] = {}

    @property
    def notices(self) -> list[str]:
        """The notices of the listing that are about git."""
        return [notice for notice in self._listing.notices if notice in self._tree.notices]

    def listing(self, changed: Collection[str] | None = None) -> Listing:
        return self._listing

    def listing_in(self, folder: str) -> Listing:
        return listing_of(self, self._files_below(f"{folder}/"))

    def ignored_in(self, folder: str, paths: Iterable[str]) -> set[str]:
        return set(filter(self._is_ignored, paths))

    def read(self, path: str) -> bytes:
        try:
            return self._tree.read(self._tree.locate(self._place(path)))
        except OSError as problem:
            raise Unreadable(os_error_text(problem)) from problem

    def is_file(self, path: str) -> bool:
        return (found := self._tree.find(self._place(path))) is not None and found.entry.kind == "file"

    def is_folder(self, path: str) -> bool:
        return (found := self._tree.find(self._place(path))) is not None and found.entry.kind == "folder"

    def names_in(self, folder: str) -> list[str]:
        try:
            found = self._tree.locate(self._place(folder))
            return sorted(self._tree.entries(found.path)) if found.entry.kind == "folder" else []
        except (OSError, ValueError):
            return []

    def file_of(self, path: str) -> Path:
        return self.root / self._stored_names.get(path, path)

    def tracked_files(self) -> Iterator[str]:
        """Yields the path of each file that git has, from the repository's top. Links are left out."""
        top = self._tree.top
        folders = cache(lambda folder: "".join(f"{name}/" for name in folder.relative_to(top).parts))
        return (folders(folder) + name for folder, name, entry in self._tree.files() if entry.repository)

    def _place(self, path: str) -> Path:
        return self._folder / self._stored_names.get(path, path)

    @cached_property
    def _listing(self) -> Listing:
        found = self._files_below("")
        found.notices.extend(self._tree.notices)
        return listing_of(self, found)

    def _files_below(self, prefix: str) -> WalkResult:
        if not self.is_folder(prefix):
            return WalkResult({}, set(), [], {}, [], [], set())
        found = list_files(_TreeFolders(self._tree, self._folder), unread_folders(self), note_suffixes(self), prefix)
        self._stored_names.update(found.disk_names)
        return found

    def _is_ignored(self, path: str) -> bool:
        """Whether git ignores the file. A file inside the repository that the tree took from disk counts as ignored."""
        found = self._tree.find(self._place(path))
        return found is not None and found.entry.repository is None and found.path.is_relative_to(self._tree.top)


class _TreeFolders:
    def __init__(self, tree: GitTree, folder: Path) -> None:
        self._tree, self._root = tree, tree.locate(folder).path

    def entries(self, prefix: str, stamps: dict[str, Stamp]) -> Iterator[FolderEntry]:
        folder = self.real_path(prefix)
        for name, entry in self._tree.entries(folder).items():
            if entry.kind == "folder":
                yield name, "folder", None
            elif entry.kind == "file":
                yield name, "file", _stamp(entry, folder, name)
            elif entry.kind == "link":
                target = self._tree.find(folder / name)
                if target and target.entry.kind == "folder":
                    yield name, "link", None
                # A dead link is listed, so that it is reported as unreadable.
                elif target is None or (target.entry.kind == "file" and not target.path.is_relative_to(self._root)):
                    yield name, "file", target and _stamp(target.entry, target.path)

    def real_path(self, prefix: str) -> Path:
        return self._tree.locate(self._root / prefix).path


def _stamp(entry: TreeEntry, *place: Path | str) -> Stamp:
    return bytes.fromhex(entry.id) if entry.id else stamp_of(os.stat(Path(*place)), settled_before())

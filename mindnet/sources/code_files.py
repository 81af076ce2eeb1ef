"""Lists and reads the text files around a vault's notes: those of its repository, or outside git those of the vault."""

import os
import stat
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache
from itertools import accumulate
from pathlib import Path

from mindnet.model.names import nfc
from mindnet.sources.disk import read_bytes
from mindnet.sources.source import Source
from mindnet.text.decoding import Unreadable, decode, detect_encoding

# A larger file is generated or is data, and reading it would take most of the time.
MAX_CODE_BYTES = 1_000_000
# As far as git looks for a zero byte to tell that a file is binary.
_SNIFFED_BYTES = 8000


class CodeFiles:
    """Lists and reads the text files, such as source code, of the vault's repository, or outside git of the vault.

    Paths are relative to the vault's root, so those of a repository around the vault may begin with `../`.
    """

    def __init__(self, source: Source, repository: Path | None, attachments: Collection[str]) -> None:
        self._source, self._repository, self._attachments = source, repository, attachments
        self._root, self._top = str(source.root), repository or source.root
        # The vault's folder and each above it, from the repository's top, with a final slash. The last is "".
        names = (f"{name}/" for name in source.root.relative_to(self._top).parts)
        self._folders_above = list(accumulate(names, initial=""))[::-1]
        # Only a `GitSource` has this method. To import that class would slow down every `show`.
        self._tracked_files: Callable[[], Iterable[str]] | None = getattr(source, "tracked_files", None)
        self._is_inside = cache(self._leads_inside)
        self._disk_names: dict[str, str] = {}

    def paths(self) -> list[str]:
        """Returns the sorted paths of the files that git does not ignore. Notes may be among them."""
        from mindnet.sources.git.process import Git

        if self._tracked_files:
            listed = list(self._tracked_files())
        else:
            command = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
            if (answer := Git(self._top, {}).answer(*command) if self._repository else None) is None:
                return sorted(self._attachments)
            listed = answer.split("\0")[:-1]
        on_disk = [self._from_vault(path) for path in listed if "node_modules/" not in path]
        self._disk_names = {nfc(path): path for path in on_disk if not path.isascii()}
        return sorted(set(map(nfc, on_disk)))

    def path_of(self, name: str) -> str | None:
        """Converts a path that the user typed into one from the vault's root, trying the working folder first.

        Returns None if nothing exists there, or if it lies outside the repository (without one, outside the vault).
        """
        for place in map(os.path.realpath, filter(os.path.exists, (name, os.path.join(self._root, name)))):
            if Path(place).is_relative_to(self._top):
                return nfc(os.path.relpath(place, self._root).replace(os.sep, "/"))
        return None

    def read(self, path: str) -> bytes:
        """Returns a text file in UTF-8. Raises `Unreadable` if it is binary, huge, a link, or no ordinary file."""
        path = self._disk_names.get(path, path)
        data = self._source.read(path) if self._tracked_files else self._from_disk(path)
        _refuse_huge(len(data))
        if detect_encoding(data)[1] != "utf-8":
            return decode(data).text.encode()
        if data.find(b"\0", 0, _SNIFFED_BYTES) >= 0:
            raise Unreadable("it is binary")
        return data

    def _from_disk(self, path: str) -> bytes:
        file = f"{self._root}/{path}"
        with suppress(OSError):
            status = os.lstat(file)
            if not (stat.S_ISREG(status.st_mode) and self._is_inside(file.rpartition("/")[0])):
                raise Unreadable("it is a link, or no ordinary file")
            _refuse_huge(status.st_size)
        return read_bytes(file)

    def _leads_inside(self, folder: str) -> bool:
        return f"{os.path.realpath(folder)}{os.sep}".startswith(os.path.join(self._top, ""))

    def _from_vault(self, path: str) -> str:
        """Converts a path from the repository's top into one from the vault's root."""
        shared = next(folder for folder in self._folders_above if path.startswith(folder))
        return "../" * self._folders_above[0].count("/", len(shared)) + path[len(shared) :]


def _refuse_huge(size: int) -> None:
    if size > MAX_CODE_BYTES:
        raise Unreadable(f"it is larger than the limit of {MAX_CODE_BYTES // 1_000_000} MB for files that are no notes")

"""The `Source` protocol for reading a vault's files. Paths are from the vault's root, in NFC and with `/`."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias

from mindnet.model.errors import MindnetError
from mindnet.text.decoding import Unreadable, configuration_text, detect_encoding

# A value that changes whenever a note does: a hash of its file status, or its `content_id`. None means that the note
# must be read to find out.
Stamp: TypeAlias = int | bytes | None


class Listing(NamedTuple):
    stamps: dict[str, Stamp]
    attachments: list[str]
    notices: list[str]
    # The dot folders that the listing skipped, sorted.
    dot_folders: list[str]


class Source(Protocol):
    root: Path

    def listing(self, changed: Collection[str] | None = None) -> Listing:
        """Lists the notes and attachments. If `changed` is given, no other file has changed since the last call."""

    def listing_in(self, folder: str) -> Listing:
        """Lists the files in a dot folder or in one of its sub-folders, including those that git ignores."""

    def ignored_in(self, folder: str, paths: Iterable[str]) -> set[str]:
        """Returns the subset of `paths` that git ignores. All of them must lie in `folder`."""

    def read(self, path: str) -> bytes:
        """Returns the bytes of any file, also in a dot folder. Raises `Unreadable`."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def names_in(self, folder: str) -> list[str]:
        """Returns the sorted names in a folder, or [] if there is no such folder. The root is ""."""

    def file_of(self, path: str) -> Path:
        """Returns where the file is, or would be, on disk."""


def content_id(data: bytes) -> bytes:
    """Returns git's blob id for this text with LF line ends, so that git and the disk can share parsed notes."""
    import hashlib

    data = without_crlf(data)
    return hashlib.sha1(b"blob %d\0" % len(data) + data, usedforsecurity=False).digest()


def without_crlf(data: bytes) -> bytes:
    """Returns a file's bytes as git stores them when it converts line ends."""
    # With a lone CR or in UTF-16, dropping bytes could make two different texts equal.
    if b"\r" in data and data.count(b"\r") == data.count(b"\r\n") and detect_encoding(data)[1] == "utf-8":
        return data.replace(b"\r\n", b"\n")
    return data


def read_or_none(source: Source, path: str) -> bytes | None:
    """Returns the file's bytes, or None if it cannot be read."""
    with suppress(Unreadable):
        return source.read(path)
    return None


def read_configuration(source: Source, path: str, shown_as: str | None = None) -> str:
    try:
        return configuration_text(source.read(path), shown_as or path)
    except Unreadable as problem:
        raise MindnetError(f"{shown_as or path}: cannot be read: {problem}.") from problem


def leads_outside(source: Source, path: str) -> bool:
    """Whether the path leaves the vault, by `..` or through a symbolic link."""
    return not Path(os.path.realpath(source.file_of(path))).is_relative_to(source.root)


def is_taken(source: Source, path: str) -> bool:
    """Whether anything has this path: a file, an unsaved buffer, a folder or a broken symbolic link."""
    return source.is_file(path) or os.path.lexists(source.file_of(path))

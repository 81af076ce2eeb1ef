"""Lookup tables that depend only on the names of a vault's files, and so stay valid when notes are edited."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from mindnet.index.index import Index
from mindnet.model.grouping import grouped
from mindnet.model.names import NOTE_SUFFIXES, path_key
from mindnet.model.note import note_name
from mindnet.model.typo_index import TypoIndex
from mindnet.vault.links.resolver import Resolver, name_table

README = "readme"
INDEX_PAGE = "index"


def _suffixes(notes: list[str]) -> tuple[str, ...]:
    used = {".md", *(path[path.rfind(".") :].lower() for path in notes if not path.endswith(".md"))}
    return tuple(suffix for suffix in NOTE_SUFFIXES if suffix in used)


class NameChange(NamedTuple):
    """The notes that one state of a vault has gained and lost since an earlier one."""

    added: set[str]
    removed: set[str]

    def applied_to(self, paths: list[str], belongs: Callable[[str], bool]) -> list[str]:
        """Returns the sorted `paths` without the removed notes, and with the added ones that `belongs` accepts."""
        if not any(self):
            return paths
        return sorted([*(path for path in paths if path not in self.removed), *filter(belongs, self.added)])


def open_names(index: Index, attachments: list[str]) -> "FileNames":
    notes = index.paths
    files, inputs = [*notes, *attachments], index.paths_digest + ascii(attachments).encode()
    suffixes, table = index.remember(b"file names", inputs, lambda: (_suffixes(notes), name_table(files)))
    return FileNames(notes, frozenset(attachments), Resolver(files, suffixes, table))


class FileNames:
    def __init__(self, notes: list[str], attachments: frozenset[str], resolver: Resolver) -> None:
        self._notes, self.attachments, self.resolver = notes, attachments, resolver
        # The extensions that the vault's notes have, which a link may leave out.
        self.suffixes = resolver.suffixes

    def next_state(self, notes: list[str], attachments: list[str], change: NameChange) -> "FileNames":
        # A file that was an attachment and is a note now, or the reverse, drops out of this set.
        files = (change.added | change.removed) ^ self.attachments.symmetric_difference(attachments)
        return FileNames(notes, frozenset(attachments), self.resolver.with_files(files, _suffixes(notes)))

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._notes)

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The notes, by their name in lower case."""
        return grouped((path_key(note_name(path)), path) for path in self.paths)

    @cached_property
    def folders(self) -> set[str]:
        """The folders that hold a file at any depth, and "" for the root."""
        folders = {""}
        for path in (*self._notes, *self.attachments):
            while (path := path.rpartition("/")[0]) not in folders:
                folders.add(path)
        return folders

    @cached_property
    def readmes(self) -> dict[str, str]:
        """Maps each folder that has a README to that note."""
        found = (path for suffix in self.suffixes for path in sorted(self.resolver.files_named(README + suffix)))
        return {path.rpartition("/")[0]: path for path in reversed(list(found))}

    @cached_property
    def near(self) -> TypoIndex:
        return TypoIndex(self.by_name)

"""Lookup tables that depend only on the names of a vault's files, and so stay valid when notes are edited."""

import marshal
from collections.abc import Collection
from functools import cached_property

from mindnet.index.store import digest
from mindnet.model.grouping import grouped
from mindnet.model.names import NOTE_SUFFIXES, path_key
from mindnet.model.note import note_name
from mindnet.model.typo_index import TypoIndex
from mindnet.vault.links.resolver import Resolver

README = "readme"
INDEX_PAGE = "index"
# The last format of `marshal` that gives equal bytes for equal lists. It is quicker than joining and encoding them.
_WITHOUT_REFERENCES = 2


class FileNames:
    def __init__(self, notes: Collection[str], attachments: list[str]) -> None:
        self._notes = list(notes)
        self.attachments = frozenset(attachments)
        used = {".md", *(path[path.rfind(".") :].lower() for path in notes if path[-3:] != ".md")}
        # The extensions that the vault's notes have, which a link may leave out.
        self.suffixes = tuple(suffix for suffix in NOTE_SUFFIXES if suffix in used)
        self.resolver = Resolver([*notes, *attachments], self.suffixes)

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
    def digest(self) -> bytes:
        """A hash of the notes' paths, to key cached results that depend on nothing else."""
        return digest(marshal.dumps(self._notes, _WITHOUT_REFERENCES))

    @cached_property
    def near(self) -> TypoIndex:
        return TypoIndex(self.by_name)

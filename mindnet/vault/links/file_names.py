"""Lookup tables that depend only on the names of a vault's files, and so stay valid when notes are edited."""

from functools import cached_property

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


class FileNames:
    def __init__(self, index: Index, attachments: list[str]) -> None:
        self._notes = index.paths
        self.attachments = frozenset(attachments)
        files, inputs = [*self._notes, *attachments], index.paths_digest + ascii(attachments).encode()
        used, table = index.remember(b"file names", inputs, lambda: (_suffixes(self._notes), name_table(files)))
        # The extensions that the vault's notes have, which a link may leave out.
        self.suffixes = used
        self.resolver = Resolver(files, self.suffixes, table)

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

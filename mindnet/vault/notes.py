"""The notes of a vault: which exist, which are excluded, their parsed form, and which of them mention a name."""

from contextlib import suppress
from itertools import filterfalse

from mindnet.index.index import Index
from mindnet.index.parsing import UNNAMED_FOLDER, Mention
from mindnet.model.names import path_key
from mindnet.model.note import Note, note_name
from mindnet.records.file_names import may_be_numbered, page_routes
from mindnet.sources.source import Source, content_id, read_or_none
from mindnet.text.decoding import Unreadable, decode
from mindnet.vault.config.load_config import Setup
from mindnet.vault.links.file_name_lookup import INDEX_PAGE, README, FileNames, NameChange


class VaultNotes:
    def __init__(self, source: Source, setup: Setup, index: Index, names: FileNames) -> None:
        self.source, self.setup, self.index, self.names = source, setup, index, names
        # The notes that their own status, "system" or "template", excludes.
        self.system_paths = frozenset(index.mentioning("system", ""))
        self._included: list[str] | None = None

    def __contains__(self, path: str) -> bool:
        return path in self.index.ids

    @property
    def paths(self) -> list[str]:
        """The sorted paths of all notes, including the excluded ones."""
        return self.names.paths

    @property
    def included_paths(self) -> list[str]:
        """The sorted paths of the notes that are not excluded."""
        if self._included is None:
            self._included = list(filterfalse(self.is_excluded, self.paths))
        return self._included

    def reuse(self, earlier: "VaultNotes", change: NameChange) -> None:
        """Updates an earlier state's `included_paths` instead of recomputing it, unless the exclusions have changed."""
        is_same = self.setup.identity == earlier.setup.identity and self.system_paths == earlier.system_paths
        if is_same and earlier._included is not None:
            self._included = change.applied_to(earlier._included, lambda path: not self.is_excluded(path))

    def is_excluded(self, path: str) -> bool:
        return path in self.system_paths or path in self.setup.exclusions

    def get(self, path: str) -> Note:
        """Returns the parsed note, with its links read by GitHub's or Obsidian's rules, whichever the vault uses."""
        return self.in_style(self.index.note(path))

    def in_style(self, note: Note) -> Note:
        """Returns the note with its links read as GitHub or as Obsidian reads them, whichever the vault uses."""
        return note.on_github() if self.setup.is_github else note

    def content(self, path: str) -> bytes | None:
        """Returns the note's bytes, or None if the file is unreadable or has changed since it was indexed."""
        data = read_or_none(self.source, path)
        return data if data is not None and content_id(data) == self.index.ids.get(path) else None

    def text(self, path: str) -> str:
        """Returns the note's text, or "" if it cannot be read or has changed since it was indexed."""
        return text_or_empty(self.content(path))

    def mentioning(self, kind: Mention, name: str) -> list[str]:
        """Returns the notes that the index lists as mentioning `name` in the way `kind`, such as by a typed link.

        With GitHub-style links, this includes links to a README's folder and to a record's page on a generated site.
        """
        found = self.index.mentioning(kind, name)
        if kind not in ("typed", "plain") or not self.setup.is_github:
            return found
        folder, _, file = name.rpartition("/")
        others = page_routes(name) - {note_name(name)} if may_be_numbered(name) else set()
        if path_key(note_name(file)) in (README, INDEX_PAGE):
            others |= {folder or self.source.root.name, UNNAMED_FOLDER}
        return list(set(found).union(*(self.index.mentioning(kind, other) for other in others))) if others else found

    def may_link_to(self, path: str) -> set[str]:
        """Returns every note that links to `path`, and perhaps some that link to another file of the same name."""
        return {*self.mentioning("typed", path), *self.mentioning("plain", path)}


def text_or_empty(data: bytes | None) -> str:
    """Decodes a file's bytes, and returns "" if there are none or they are not text."""
    with suppress(Unreadable):
        return decode(data or b"").text
    return ""

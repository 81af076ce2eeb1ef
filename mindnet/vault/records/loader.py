"""Loads a vault's decision records when they are first needed. A vault without any imports no other record code."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from mindnet.index.store import digest
from mindnet.model.lazy_regex import lazy_pattern
from mindnet.records.file_names import may_be_numbered, naming_path, numbered_notes
from mindnet.records.model import RecordName, phrase_of
from mindnet.vault.links.file_name_lookup import NameChange
from mindnet.vault.notes import VaultNotes

if TYPE_CHECKING:
    from mindnet.vault.records.parsed_records import RecordCache
    from mindnet.vault.records.record_collection import Record, RecordCollection

_NUMBERED_ROW, _NO_RECORDS_ROW = b"numbered", b"no records"
_NUMBER_PLACEHOLDER = lazy_pattern(r"(?:[a-z]+[-_])?(?:x{3,}|n{3,})[-_ ](?=\w)", re.IGNORECASE)
_TEMPLATE_WORDS = frozenset(("template", "title", "name", "slug", "my", "example"))


def may_await_number(path: str) -> bool:
    """Whether the file name has a placeholder for its number and a real title, as `XXXX-use-mulch.md` does."""
    name = naming_path(path).rpartition("/")[2]
    return bool(_NUMBER_PLACEHOLDER.match(name)) and _TEMPLATE_WORDS.isdisjoint(phrase_of(name).split())


# A search through the graph asks about each note many times.
@lru_cache(maxsize=32768)
def _may_name_a_record(path: str) -> bool:
    return may_be_numbered(path) or may_await_number(path)


def paths_in(folder: str, paths: list[str]) -> list[str]:
    """Returns those of the sorted `paths` that are in the folder or below it."""
    return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")] if folder else paths


class Records:
    """All decision records of a vault, by collection and by path."""

    def __init__(self, collections: list["RecordCollection"]) -> None:
        self.collections = collections
        self.by_path = {record.path: record for collection in collections for record in collection.records}

    @cached_property
    def identity(self) -> bytes:
        """A hash of the collection-wide facts that affect the records' findings, for cache invalidation."""
        return digest(ascii([found.identity for found in self.collections]).encode())

    @cached_property
    def cited_repositories(self) -> list[str]:
        """The "owner/name" of each repository that a record refers to by a web address."""
        targets = (relation.target for record in self.by_path.values() for relation in record.parsed.relations)
        return sorted({target.repository for target in targets if target.repository})

    @cached_property
    def naming_outside(self) -> list[str]:
        """The paths of the records that refer to an id from outside their collection, as an ADR may to a log's D-12."""
        return [
            path
            for path, record in self.by_path.items()
            if any(record.collection.is_foreign(relation.target) for relation in record.parsed.relations)
        ]

    def referrers_of(self, path: str) -> Iterable[str]:
        """Returns the records that refer to the one at `path` by its number or file name, without a link."""
        return self._referrers.get(path, ())

    @cached_property
    def _referrers(self) -> dict[str, set[str]]:
        referrers: dict[str, set[str]] = {}
        for path, record in self.by_path.items():
            for relation in record.parsed.relations:
                if not relation.target.link and len(named := record.collection.find(relation.target, path)) == 1:
                    referrers.setdefault(named[0].path, set()).add(path)
        return referrers


class RecordLoader:
    """Finds and parses a vault's decision records on first use, and looks them up by path."""

    def __init__(self, notes: VaultNotes) -> None:
        self._notes = notes
        self._records: Records | None = None
        self._numbered: dict[str, RecordName] | None = None
        self._cache: RecordCache | None = None

    def reuse(self, earlier: "RecordLoader", change: NameChange, edited: Collection[str] | None) -> None:
        """Copies the cached records and names from an earlier state's loader, where they are still valid.

        `edited` lists the changed notes, or is None if anything other than the text of notes may have changed.
        """
        notes, old = self._notes, earlier._notes
        self._cache = earlier._cache
        self._numbered = None if any(map(may_be_numbered, change.added | change.removed)) else earlier._numbered
        is_same = notes.setup is old.setup and notes.system_paths == old.system_paths
        if earlier._records and edited is not None and is_same:
            folders = tuple(f"{found.folder}/".lstrip("/") for found in earlier._records.collections)
            if not any(path in (self._numbered or ()) or path.startswith(folders) for path in edited):
                self._records = earlier._records

    def load(self) -> Records:
        """Returns all records. The first call finds the collections, and parses the notes that are not cached."""
        if self._records is None:
            self._records = Records(self._find_collections())
        return self._records

    def get(self, path: str) -> "Record | None":
        """Returns the record at `path`, if there is one. Nothing is loaded if the file's name rules that out."""
        if self._records:
            return self._records.by_path.get(path)
        # Without numbered notes, loading costs nothing, and spares a look at each further name.
        if self._notes.setup.records.named or not self._numbered_notes() or _may_name_a_record(path):
            return self.load().by_path.get(path)
        return None

    def linking_to(self, path: str) -> set[str]:
        """Returns the records that may have an untyped link to `path`."""
        has_none = self._records and not self._records.by_path
        return set() if has_none else set(filter(self.get, self._notes.mentioning("plain", path)))

    def _numbered_notes(self) -> dict[str, RecordName]:
        if self._numbered is None:
            index = self._notes.index
            self._numbered = index.remember(_NUMBERED_ROW, index.paths_digest, lambda: numbered_notes(index.paths))
        return self._numbered

    def _find_collections(self) -> list["RecordCollection"]:
        notes, index, setup = self._notes, self._notes.index, self._notes.setup.records
        numbered = self._numbered_notes()
        if not setup.named and not (numbered and setup.recognizes):
            return []
        # Many vaults have dated notes and no records. That answer is cached, so that a warm run skips the search.
        contents = b"".join(index.ids[path] for path in numbered)
        inputs = notes.setup.identity + index.paths_digest + contents + ascii(sorted(notes.system_paths)).encode()
        if index.load(_NO_RECORDS_ROW, inputs):
            return []
        from mindnet.vault.records.find_collections import CollectionFinder
        from mindnet.vault.records.parsed_records import ParsedRecords

        parsed = ParsedRecords(notes.source, index, setup, self._cache)
        collections = CollectionFinder(notes.paths, numbered, setup, notes.is_excluded, parsed).collections()
        parsed.save()
        self._cache = parsed.cache
        if not collections and parsed.is_complete:
            index.save(_NO_RECORDS_ROW, inputs, True)
        return collections

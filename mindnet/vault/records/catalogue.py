"""A vault's decision records: their collections, and which of them a number means."""

import posixpath
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from mindnet.model.names import fold
from mindnet.model.note import Link, note_name
from mindnet.records.file_names import naming_path, page_routes, record_name, title_after_number
from mindnet.records.model import (
    CONSEQUENCES,
    LineChecksums,
    ParsedRecord,
    RecordName,
    RecordPart,
    RecordReference,
    RecordRelation,
    phrase_of,
)
from mindnet.vault.records.recognition import folders_around, home_of
from mindnet.vault.records.shared_numbers import USUAL_PREFIXES

# A record is expected to have consequences where so many of the others have them.
USUAL_PERCENT = 80


class Record(NamedTuple):
    path: str
    # None for one without a plain number or a date.
    name: RecordName | None
    reading: ParsedRecord
    collection: "RecordCollection"
    # An appendix or a translation. Its number names the record that it accompanies.
    is_companion: bool = False

    def relation_at(self, link: Link) -> RecordRelation | None:
        return self.collection.linked.get((self.path, link.line, link.column))

    def part(self, kind: str) -> RecordPart | None:
        """The first of this kind that says something."""
        says_something = self.collection.says_something
        return next((part for part in self.reading.parts if part.kind == kind and says_something(part.lines)), None)


class RecordCollection:
    def __init__(self, folder: str, reason: str, template_lines: frozenset[int]) -> None:
        self.folder, self.reason = folder, reason
        self.records: list[Record] = []
        # Each group of records that have one number.
        self.duplicates: list[list[Record]] = []
        self._template_lines = template_lines
        self._nearest: dict[object, dict[str, list[Record]]] = {}

    def says_something(self, lines: LineChecksums) -> bool:
        return lines is None or not lines <= self._template_lines

    @cached_property
    def expects_consequences(self) -> bool:
        """Of a record that has none."""
        records = [record for record in self.records if not record.is_companion]
        having = sum(not part.is_everyday for record in records if (part := record.part(CONSEQUENCES)))
        return having > 0 and 100 * having >= USUAL_PERCENT * (len(records) - 1)

    @cached_property
    def keeps_statuses(self) -> bool:
        return any(record.reading.status for record in self.records)

    @cached_property
    def linked(self) -> dict[tuple[str, int, int], RecordRelation]:
        """The relations whose target is a link, by its place."""
        stated = ((record.path, relation) for record in self.records for relation in record.reading.relations)
        return {(path, *relation.target[:2]): relation for path, relation in stated if relation.target.link}

    @cached_property
    def by_title(self) -> dict[str, list[Record]]:
        """The records by what follows the number in their names."""
        found: dict[str, list[Record]] = {}
        for record in self.records:
            if title := title_after_number(record.path):
                found.setdefault(title, []).append(record)
        return found

    @property
    def identity(self) -> object:
        """All that one record's findings take from the collection as a whole."""
        paths = [(record.path, record.is_companion) for record in self.records]
        habits = self.expects_consequences, self.keeps_statuses
        return self.folder, paths, sorted(self._template_lines), habits, sorted(self._prefixes)

    def named(self, reference: RecordReference, by: str) -> list[Record]:
        """What the record `by` means by a number or a file's name. Several if it does not tell them apart."""
        by_file = self._by_file.get(reference.file)
        key = reference.file if by_file else reference.name
        if key not in self._nearest:
            self._nearest[key] = _shallowest(by_file or (self.numbered(reference.name) if reference.name else []))
        below = self._nearest[key]
        return next((below[folder] for folder in folders_around(home_of(by)) if folder in below), [])

    def numbered(self, name: RecordName) -> list[Record]:
        found = self._by_number.get(name.number, []) if name.number is not None and self.knows(name) else []
        exact = [record for record in found if record.name and record.name.prefix == name.prefix]
        return (name.prefix and exact) or [record for record in found if self._fits(name, record)]

    def knows(self, name: RecordName) -> bool:
        """Whether a record here could have this name. RFC 7231 is none of a folder of ADRs."""
        if name.number is None:
            return _shape(name) in self._shapes
        return bool(self._by_number) and self._prefixes.issuperset(name.prefix)

    def name_in_link(self, link: Link, by: str) -> RecordName | None:
        """For a link that is made like the names of this collection, and does not lead out of it."""
        path = link.path.partition("?")[0].rstrip("/").removesuffix(".html")
        if "/" in path:
            path = posixpath.normpath(posixpath.join(by.rpartition("/")[0], path)).lstrip("/")
            if path.startswith("../") or self.folder not in folders_around(home_of(path)):
                return None
        ending = note_name(path).rpartition(".")[2]
        name = None if ending != note_name(path) and ending.isalnum() and len(ending) < 5 else record_name(path)
        if name is None or not self.knows(name):
            return None
        return name if name.prefix or _shape(name) in self._shapes else None

    def at_route(self, path: str, by: str) -> Record | None:
        """The record whose page a site serves at `/adr/0012-dns`, `/adr/ADR-12` or `../0012-dns/`."""
        folder, _, last = path.rstrip("/").rpartition("/")
        home = home_of(by) if folder == ".." else None
        found = self._by_route.get((home, fold(last)), []) if path.startswith("/") or folder == ".." else []
        return found[0] if len(found) == 1 else None

    @cached_property
    def _by_route(self) -> dict[tuple[str | None, str], list[Record]]:
        """Under the record's folder, and under None for any folder."""
        found: dict[tuple[str | None, str], list[Record]] = {}
        for record in self.records:
            for route in page_routes(record.path):
                for home in (None, home_of(record.path)):
                    found.setdefault((home, fold(route)), []).append(record)
        return found

    def _fits(self, name: RecordName, record: Record) -> bool:
        own = record.name.prefix if record.name else ()
        return not own or set(name.prefix) <= set(own)

    @cached_property
    def _shapes(self) -> set[tuple[bool, int, bool]]:
        return {_shape(record.name) for record in self.records if record.name}

    @cached_property
    def _prefixes(self) -> frozenset[str]:
        in_names = {word for record in self.records if record.name for word in record.name.prefix}
        if all(record.name and record.name.prefix for record in self.records):
            return frozenset(in_names)
        used = Counter(record.reading.called for record in self.records)
        in_texts = {word for word, count in used.items() if word and 4 * count > len(self.records)}
        called = phrase_of(self.folder.rpartition("/")[2]).removesuffix("s")
        return USUAL_PREFIXES.union(in_names, in_texts, (called,))

    @cached_property
    def _by_number(self) -> dict[int, list[Record]]:
        found: dict[int, list[Record]] = {}
        for record in self.records:
            if record.name and record.name.number is not None and not record.is_companion:
                found.setdefault(record.name.number, []).append(record)
        return found

    @cached_property
    def _by_file(self) -> dict[str, list[Record]]:
        """A bare number is no file's name, or the address of pull request 12 would name a record."""
        found: dict[str, list[Record]] = {}
        for record in self.records:
            if not (file := fold(naming_path(record.path).rpartition("/")[2])).isdecimal():
                found.setdefault(file, []).append(record)
        return found


def _shallowest(records: list[Record]) -> dict[str, list[Record]]:
    """For each folder that holds any of these records, those that lie the fewest folders below it."""
    found: dict[str, list[Record]] = {}
    depths: dict[str, int] = {}
    for record in records:
        for depth, folder in enumerate(folders_around(home_of(record.path))):
            if depth < depths.get(folder, depth + 1):
                depths[folder], found[folder] = depth, []
            if depth == depths[folder]:
                found[folder].append(record)
    return found


def _shape(name: RecordName) -> tuple[bool, int, bool]:
    """What tells `0012-dns` from `1984 again`."""
    return bool(name.prefix), len(name.digits), name.digits.startswith("0")


Collection = RecordCollection  # OLD

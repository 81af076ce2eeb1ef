"""A decision record, and the collection that looks records up by number, file name or web address."""

import posixpath
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from mindnet.model.cached_method import cached_method
from mindnet.model.grouping import grouped
from mindnet.model.names import fold
from mindnet.model.note import Link, note_name
from mindnet.records.file_names import naming_path, page_routes, record_name, title_after_number
from mindnet.records.model import (
    CONSEQUENCES,
    DECISION,
    LineChecksums,
    ParsedRecord,
    RecordName,
    RecordPart,
    RecordReference,
    phrase_of,
)
from mindnet.vault.records.recognize_records import USUAL_PREFIXES, folders_around, home_of

# A record is expected to have consequences if at least this share of the others have them.
USUAL_PERCENT = 80


class Record(NamedTuple):
    path: str
    # None if the file's name has no plain number or date.
    name: RecordName | None
    parsed: ParsedRecord
    collection: "RecordCollection"
    # Whether it is an appendix or a translation that shares the number of another record.
    is_companion: bool = False

    def part(self, kind: str) -> RecordPart | None:
        """Returns the record's first part of this kind (such as "context") that is not just template text, or None."""
        has_own_text = self.collection.has_own_text
        return next((part for part in self.parsed.parts if part.kind == kind and has_own_text(part.lines)), None)

    @property
    def namesakes(self) -> list[str]:
        """The paths of the collection's other records that have its number."""
        group = next((group for group in self.collection.duplicates if any(one.path == self.path for one in group)), [])
        return [other.path for other in group if other.path != self.path]

    @property
    def empty_decision(self) -> RecordPart | None:
        """The record's Decision part if it is unfilled ("TBD" or template text), and no other is filled. Else None."""
        parts = (part for part in self.parsed.parts if part.kind == DECISION and not part.is_everyday)
        return None if self.part(DECISION) else next(parts, None)


class RecordCollection:
    """Holds the decision records of one folder, and looks them up by number, file name or URL.

    `reason` tells the user why the folder counts as a collection.
    """

    def __init__(self, folder: str, reason: str, template_lines: frozenset[int]) -> None:
        self.folder, self.reason = folder, reason
        self.records: list[Record] = []
        # The groups of records that share a number.
        self.duplicates: list[list[Record]] = []
        self._template_lines = template_lines

    def has_own_text(self, lines: LineChecksums) -> bool:
        """Whether these lines hold any text that the collection's template lacks."""
        return lines is None or not lines <= self._template_lines

    @cached_property
    def expects_consequences(self) -> bool:
        """Whether a record without consequences should be reported, because most others here have them."""
        records = [record for record in self.records if not record.is_companion]
        having = sum(not part.is_everyday for record in records if (part := record.part(CONSEQUENCES)))
        return having > 0 and 100 * having >= USUAL_PERCENT * (len(records) - 1)

    @cached_property
    def keeps_statuses(self) -> bool:
        return any(record.parsed.status for record in self.records)

    @cached_property
    def by_title(self) -> dict[str, list[Record]]:
        """The records by what follows the number in their names."""
        return grouped((title, record) for record in self.records if (title := title_after_number(record.path)))

    @property
    def identity(self) -> object:
        """A value to hash for cache invalidation: all facts about the collection that affect its records' findings."""
        paths = [(record.path, record.is_companion) for record in self.records]
        habits = self.expects_consequences, self.keeps_statuses
        return self.folder, paths, sorted(self._template_lines), habits, sorted(self.prefixes)

    def find(self, reference: RecordReference, by: str) -> list[Record]:
        """Returns the records that a reference in the record at `by` may mean. Those in the nearest folder win."""
        below = self._nearest(reference.file if reference.file in self._by_file else reference.name)
        return next((below[folder] for folder in folders_around(home_of(by)) if folder in below), [])

    @cached_method
    def _nearest(self, name: str | RecordName | None) -> dict[str, list[Record]]:
        """Maps each folder to the records with this file name or number that lie the fewest levels below it."""
        found: dict[str, list[Record]] = {}
        depths: dict[str, int] = {}
        for record in self._by_file[name] if isinstance(name, str) else self.numbered(name) if name else ():
            for depth, folder in enumerate(folders_around(home_of(record.path))):
                if depth < depths.get(folder, depth + 1):
                    depths[folder], found[folder] = depth, []
                if depth == depths[folder]:
                    found[folder].append(record)
        return found

    def numbered(self, name: RecordName) -> list[Record]:
        """Returns the records with this number, preferring those that also have the same prefix."""
        found = self._by_number.get(name.number, []) if name.number is not None and self.could_have(name) else []
        exact = [record for record in found if record.name and record.name.prefix == name.prefix]
        return (name.prefix and exact) or [record for record in found if _prefix_fits(name, record)]

    def could_have(self, name: RecordName) -> bool:
        """Whether a record here could have this name. For example, "RFC 7231" does not fit a folder of ADRs."""
        if name.number is None:
            return _shape(name) in self._shapes
        return bool(self._by_number) and self.prefixes.issuperset(name.prefix)

    def is_foreign(self, reference: RecordReference) -> bool:
        """Whether a reference is an id with a prefix that no record here has, such as D-12 among ADRs."""
        name = reference.name
        return bool(name and name.prefix and not reference.is_on_the_web and not self.could_have(name))

    def name_in_link(self, link: Link, by: str) -> RecordName | None:
        """Returns the record name in a link from `by`, if the link stays in this collection and fits its names."""
        path = link.path.partition("?")[0].rstrip("/").removesuffix(".html")
        if "/" in path:
            path = posixpath.normpath(posixpath.join(by.rpartition("/")[0], path)).lstrip("/")
            if path.startswith("../") or self.folder not in folders_around(home_of(path)):
                return None
        ending = note_name(path).rpartition(".")[2]
        name = None if ending != note_name(path) and ending.isalnum() and len(ending) < 5 else record_name(path)
        if name is None or not self.could_have(name):
            return None
        return name if name.prefix or _shape(name) in self._shapes else None

    def at_route(self, path: str, by: str) -> Record | None:
        """Returns the record whose page a site serves at an address like `/adr/ADR-12` or `../0012-dns/`."""
        folder, _, last = path.rstrip("/").rpartition("/")
        home = home_of(by) if folder == ".." else None
        found = self._by_route.get((home, fold(last)), []) if path.startswith("/") or folder == ".." else []
        return found[0] if len(found) == 1 else None

    @cached_property
    def _by_route(self) -> dict[tuple[str | None, str], list[Record]]:
        """The records by their folder and by what their URL on a generated docs site ends in, such as "adr-12".

        Each is listed under the folder None too, for a lookup in any folder.
        """
        routes = ((fold(route), record) for record in self.records for route in page_routes(record.path))
        return grouped(((home, route), record) for route, record in routes for home in (None, home_of(record.path)))

    @cached_property
    def _shapes(self) -> set[tuple[bool, int, bool]]:
        return {_shape(record.name) for record in self.records if record.name}

    @cached_property
    def prefixes(self) -> frozenset[str]:
        """The words that may come before a record's number in this collection, such as "adr"."""
        in_names = {word for record in self.records if record.name for word in record.name.prefix}
        if all(record.name and record.name.prefix for record in self.records):
            return frozenset(in_names)
        used = Counter(record.parsed.called for record in self.records)
        in_texts = {word for word, count in used.items() if word and 4 * count > len(self.records)}
        called = phrase_of(self.folder.rpartition("/")[2]).removesuffix("s")
        return USUAL_PREFIXES.union(in_names, in_texts, (called,))

    @cached_property
    def _by_number(self) -> dict[int | None, list[Record]]:
        numbered = ((record.name.number, record) for record in self.records if record.name and not record.is_companion)
        return grouped((number, record) for number, record in numbered if number is not None)

    @cached_property
    def _by_file(self) -> dict[str, list[Record]]:
        """The records by file name.

        A name that is only a number is left out, or a URL of pull request 12 would match.
        """
        files = ((fold(naming_path(record.path).rpartition("/")[2]), record) for record in self.records)
        return grouped((file, record) for file, record in files if not file.isdecimal())


def _prefix_fits(name: RecordName, record: Record) -> bool:
    own = record.name.prefix if record.name else ()
    return not own or set(name.prefix) <= set(own)


def _shape(name: RecordName) -> tuple[bool, int, bool]:
    """Returns whether a name has a prefix, its number's width, and whether the number starts with a zero."""
    return bool(name.prefix), len(name.digits), name.digits.startswith("0")

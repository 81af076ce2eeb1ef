"""Recognizes a note as the index of its folder's records, and compares its rows with those records."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from mindnet.analysis.validity import Validity
from mindnet.graph.graph import Graph
from mindnet.model.note import Link, Note, note_name
from mindnet.records.file_names import is_index, is_template, parse_record_name
from mindnet.records.index_layout import IndexLayout, IndexRow
from mindnet.records.model import phrase_of
from mindnet.vault.records.recognize_records import home_of
from mindnet.vault.records.record_collection import Record

# The stages of a record's life, in order. A row is wrong only if its status is of another stage than the record's.
PROPOSED, IN_FORCE, FALLEN = range(3)
_STAGES = {"draft": PROPOSED, "proposed": PROPOSED, "accepted": IN_FORCE}
_INDEX_WORDS = frozenset(("index", "log", "list", "register", "registry", "overview", "catalog", "catalogue", "toc"))
_LEADING_NUMBER = re.compile(r"[\W_]*+((?:[^\W\d_]++[- ]?)?\d++)(?![.-]\d)")
_FILE_NAME = re.compile(r"[\w.-]++")


def stage_of(status: str) -> int:
    """Returns the life-cycle stage (PROPOSED, IN_FORCE or FALLEN) of a standard status such as "rejected"."""
    return _STAGES.get(status, FALLEN)


def record_order(record: Record) -> tuple[int, str]:
    return (record.name and record.name.number) or 0, note_name(record.path)


class IndexEntry(NamedTuple):
    """A row of an index, the record that it lists, and its link to that record."""

    row: IndexRow
    record: Record
    link: Link


class RecordIndex:
    """Reads a note as an index of records, and finds the records that it omits or lists with a wrong status.

    Any note can be read this way. `is_index` decides whether it really is an index.
    """

    def __init__(self, graph: Graph, path: str, text: str, note: Note) -> None:
        self.graph, self.vault, self.path = graph, graph.vault, path
        self.layout = IndexLayout(text, note, self.vault.setup.records.words())
        self.validity, self._folder = Validity(graph), posixpath.dirname(path)
        self.entries = list(self._entries())

    @classmethod
    def read(cls, graph: Graph, path: str) -> "RecordIndex":
        return cls(graph, path, graph.vault.notes.text(path), graph.vault.note(path))

    def is_index(self, fewest: int) -> bool:
        """Whether the note lists at least `fewest` records, and enough of its folder's to be meant as a full list.

        A review or a reading list is not an index.
        """
        listed = {entry.record.path for entry in self.entries}
        if len(listed) < fewest or is_template(self.path):
            return False
        words = phrase_of(note_name(self.path)).split()
        is_named = all(word in _INDEX_WORDS or self.layout.words.is_name(word) for word in words)
        if not (is_index(self.path) or is_named or "index" in words or self.layout.words.is_name(" ".join(words))):
            return 4 * len(listed) >= 3 * len(self._records)
        # An index that was given up long ago still has most of the records from before then.
        return 5 * len(listed) >= 2 * sum(record_order(record) <= self._latest for record in self._records)

    @cached_property
    def missing(self) -> list[Record]:
        """The records that the index should list but does not.

        If it seems to omit all proposed or all fallen records on purpose, those are not missing.
        """
        linked = {record.path for link in self.layout.note.links if (record := self._record_at(link))}
        absent = [record for record in self._records if record.path not in linked and not self.has_row(record)]
        stages = {self.stage(entry.record) for entry in self.entries}
        passed_over = Counter(self.stage(record) for record in absent if record_order(record) < self._latest)
        unwanted = {stage for stage in (PROPOSED, FALLEN) if stage not in stages and passed_over[stage] > 1}
        return [record for record in absent if self.stage(record) not in unwanted]

    @cached_property
    def wrong(self) -> list[IndexEntry]:
        """The rows whose status disagrees with their record's on the stage: proposed, in force or fallen."""
        return [entry for entry in self.entries if self._is_wrong(entry)]

    def is_for(self, record: Record) -> bool:
        """Whether the index should list this record."""
        return record.path in self._paths

    def has_row(self, record: Record) -> bool:
        return record.path in self._with_rows

    def status(self, record: Record) -> str | None:
        """Returns the standard status that the record itself states, if it is a known one."""
        meanings, node = self.vault.setup.records.status_meanings, self.graph.node(record.path)
        names = [node.inactive] if node.inactive else reversed(node.statuses)
        return next((meanings[name] for name in names if name in meanings), None)

    def stage(self, record: Record) -> int | None:
        return stage_of(status) if (status := self.status(record)) else None

    def stated_stages(self, row: IndexRow) -> set[int]:
        """Returns the stages that the row's status, or else the heading above it, allows. Empty if neither says."""
        if row.status_cell and row.status_cell.text:
            return {stage_of(row.status)} if row.status else set()
        section = self.layout.status_heading(row)
        return self.heading_stages(section) if section else set()

    def heading_stages(self, section: int) -> set[int]:
        """Returns the stages that a record listed under this status heading may have.

        A heading "Active" also allows proposals, unless the index has another heading for them.
        """
        headings = self.layout.heading_statuses
        stages = set(map(stage_of, headings[section]))
        has_proposals = any(stage_of(status) == PROPOSED for statuses in headings.values() for status in statuses)
        is_active = "active" in phrase_of(self.layout.note.sections[section].heading).split()
        return stages | {PROPOSED} if is_active and not has_proposals else stages

    def _is_wrong(self, entry: IndexEntry) -> bool:
        stated, stage = self.stated_stages(entry.row), self.stage(entry.record)
        if not stated or stage is None or stage in stated:
            return False
        # If another record supersedes it, the row is right and `stale_status` reports the record.
        return not (FALLEN in stated and self.validity.has_fallen(self.graph.node(entry.record.path)))

    def _record_at(self, link: Link) -> Record | None:
        target = self.vault.links.resolve(self.path, link).target
        record = self.vault.record(target) if target else None
        return record if record and record.path.startswith(f"{self._folder}/".lstrip("/")) else None

    def _entries(self) -> Iterator[IndexEntry]:
        """Yields the rows that list a record. Links after "superseded by" or in other columns do not count."""
        found = []
        for row in self.layout.rows:
            link = next(filter(self._record_at, row.links), None)
            if link and (record := self._record_at(link)) and not record.is_companion:
                cell = row.cells[row.cell_of(link)]
                before = phrase_of(cell.text[: link.column - cell.column])
                if not before or self.layout.words.is_name(before) or before in self._prefixes(record):
                    found.append(IndexEntry(row, record, link))
        places = Counter((entry.row.header and entry.row.header.line, entry.row.cell_of(entry.link)) for entry in found)
        usual = {table: column for (table, column), _ in reversed(places.most_common())}
        for entry in found:
            row, column = entry.row, entry.row.cell_of(entry.link)
            if column == usual[row.header and row.header.line] and row.cells[column].stripped != row.status_cell:
                yield entry

    def _prefixes(self, record: Record) -> tuple[str, ...]:
        return (*(record.name.prefix if record.name else ()), "x")  # The x of a ticked box.

    @cached_property
    def _latest(self) -> tuple[int, str]:
        return max(record_order(entry.record) for entry in self.entries)

    @cached_property
    def _records(self) -> list[Record]:
        """The records that the index should list: those of its folder, and of each subfolder that it mostly lists."""
        collections = {id(entry.record.collection): entry.record.collection for entry in self.entries}.values()
        records = [record for found in collections for record in found.records if not record.is_companion]
        sizes = Counter(home_of(record.path) for record in records)
        listed = Counter(map(home_of, {entry.record.path for entry in self.entries}))
        homes = {self._folder, *(home for home, count in listed.items() if 2 * count > sizes[home])}
        return sorted((record for record in records if home_of(record.path) in homes), key=record_order)

    @cached_property
    def _paths(self) -> set[str]:
        return {record.path for record in self._records}

    @cached_property
    def _with_rows(self) -> set[str]:
        """The paths of the records that have a row, even one whose link is absent, broken or a web address."""
        named = {entry.record.path for entry in self.entries}
        listing = {entry.row.line for entry in self.entries}
        tables = {entry.row.header.line if entry.row.header else -entry.row.section for entry in self.entries}
        numbers, files = set[int | None](), set[str]()
        for row in self.layout.rows:
            if row.line not in listing and (row.header.line if row.header else -row.section) in tables and row.cells:
                own = [cell for cell in row.cells if cell.stripped != row.status_cell]
                files.update(name for cell in own for name in _FILE_NAME.findall(cell.text))
                number = _LEADING_NUMBER.match(row.cells[0].text)
                texts = [*([number[1]] if number else []), *(note_name(link.path) for link in row.links[:1])]
                numbers.update(name.number for text in texts if (name := parse_record_name(text)))
        for record in self._records:
            has_row = record.name and record.name.digits and record.name.number in numbers
            if has_row or (posixpath.basename(record.path) in files and not is_index(record.path)):
                named.add(record.path)
        return named

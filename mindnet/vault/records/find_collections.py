"""Goes through a vault's numbered notes, and sorts its records into collections."""

import re
from collections.abc import Callable, Iterator

from mindnet.records.file_names import is_index, is_template, naming_path
from mindnet.records.model import ParsedRecord, RecordName, phrase_of
from mindnet.vault.records.catalogue import Record, RecordCollection
from mindnet.vault.records.companions import companions_among, ends_as_review, is_called_review
from mindnet.vault.records.configuration import RecordSetup
from mindnet.vault.records.loader import may_await_number, paths_in
from mindnet.vault.records.parsed_records import ParsedRecords
from mindnet.vault.records.recognition import (
    folders_around,
    home_of,
    is_called_record,
    is_called_so,
    looks_like_record,
    recognise,
)
from mindnet.vault.records.shared_numbers import sharing_a_number

# `0012a-dns` was fitted in after 0012.
_LETTERED = re.compile(r"(?:[a-z]+[-_])?\d{3,6}[a-h](?![^\W_])", re.IGNORECASE)
_LINES_OF_A_STUB = 3
# Notes about the folder, which are no decisions even where every other note is one.
_HOUSEKEEPING = frozenset(
    ("about", "agents", "changelog", "claude", "contributing", "conventions", "glossary", "guide", "guidelines")
) | {"license", "log", "moc", "notes", "overview", "process", "todo"}


class CollectionFinder:
    def __init__(
        self,
        paths: list[str],
        numbered: dict[str, RecordName],
        setup: RecordSetup,
        is_excluded: Callable[[str], bool],
        readings: ParsedRecords,
    ) -> None:
        """`numbered` are those of the sorted paths that have a record's name."""
        self._paths, self._numbered, self._is_excluded, self._readings = paths, numbered, is_excluded, readings
        self._named = setup.named
        self._reviews = {path for path, name in numbered.items() if self._is_review(path, name)}
        candidates = (path for path in numbered if path not in self._reviews and not is_excluded(path))
        alike = {path: reading for path in candidates if (reading := self._if_alike(path))}
        self.has_lookalikes = bool(alike)
        # A record may have a folder to itself, for its pictures and its appendices.
        self._own_folders = {naming_path(path) for path in alike} - self._named.keys()
        self._alike = {path: reading for path, reading in alike.items() if not self._is_attached(path)}
        self._topics = {folder for path in self._alike for folder in folders_around(home_of(path))}
        self._homes = set(map(home_of, self._alike))
        self._forms = {
            (folder, _form(numbered[path])) for path in self._alike for folder in folders_around(home_of(path))
        }
        # A number inside a title, as in `audit-2024-01-05` or `plan-2`, is no sign that a folder numbers its records.
        self._numbering = {
            folder
            for folder, (prefix, width) in self._forms
            if width > 2 or not prefix or any(map(readings.words.is_name, prefix))
        }
        found = recognise(paths, self._counts, self._competes, self._alike, readings.words) if setup.recognises else {}
        # A folder that was named outright takes the place of what was recognised in it.
        found = {folder: why for folder, why in found.items() if self._named.keys().isdisjoint(folders_around(folder))}
        self._folders = dict(sorted((found | self._named).items()))

    def collections(self) -> list[RecordCollection]:
        return [self._collect(folder, reason) for folder, reason in self._folders.items()]

    def _if_alike(self, path: str) -> ParsedRecord | None:
        name, readings = self._numbered.get(path), self._readings
        is_called_one = name is None or is_called_record(path, name, readings.words)
        reading = readings.of(path) if is_called_one else readings.if_it_has_parts(path)
        is_dated = name is None or not name.digits
        return (
            reading
            if reading and looks_like_record(reading, readings.words, is_dated=is_dated, is_called_one=is_called_one)
            else None
        )

    def _is_attached(self, path: str) -> bool:
        """Whether it lies in a folder that a record has to itself."""
        return not self._own_folders.isdisjoint(folders_around(home_of(path)))

    def _is_member(self, path: str) -> bool:
        """The README of `01-storage/` is none if records lie beside it."""
        is_candidate = path in self._numbered and path not in self._reviews
        return is_candidate and not self._is_attached(path) and not self._heads_a_topic(path)

    def _is_review(self, path: str, name: RecordName) -> bool:
        """A folder that is named outright holds records, whatever it is called."""
        return is_called_review("" if home_of(path) in self._named else home_of(path), name)

    def _is_side_note(self, path: str, folder: str) -> bool:
        """Whether it lies in a sub-folder without records, such as one of minutes, and is not named like them."""
        if home_of(path) == folder or home_of(path) in self._homes:
            return False
        name = self._numbered.get(path)
        if name and folder not in self._topics:
            return not name.digits
        return name is None or (folder, _form(name)) not in self._forms

    def _competes(self, path: str, folder: str) -> bool:
        """Whether a note that does not look like a record is a sign that the folder is no collection."""
        name, is_called = self._numbered.get(path), is_called_so(folder, self._readings.words)
        if self._is_side_note(path, folder):
            return False
        if name is None:
            return not (is_called and folder in self._numbering)
        # A record that is still empty must be reported, so it cannot speak against its collection.
        return not ((name.digits or is_called) and self._readings.of(path).lines == frozenset())

    def _heads_a_topic(self, path: str) -> bool:
        return naming_path(path) in self._topics and path not in self._alike

    def _counts(self, path: str) -> bool:
        if path in self._numbered:
            return self._is_member(path) and not self._is_excluded(path)
        is_apparatus = is_index(path) or is_template(path) or naming_path(path) in self._own_folders
        return not (is_apparatus or self._is_attached(path) or self._is_excluded(path))

    def _inside(self, folder: str) -> Iterator[str]:
        """Less what lies in another collection below it."""
        for path in paths_in(folder, self._paths):
            if next(filter(self._folders.__contains__, folders_around(path.rpartition("/")[0]))) == folder:
                yield path

    def _collect(self, folder: str, reason: str) -> RecordCollection:
        inside = list(self._inside(folder))
        numbered = [path for path in inside if self._is_member(path) and not self._is_side_note(path, folder)]
        # A blank number 0 is the form that the others are copied from.
        names = {path: self._numbered[path] for path in numbered if not self._is_blank_form(path)}
        companions, duplicates = self._namesakes(names)
        members = names.keys() - set(filter(ends_as_review, companions))
        members.update(self._unnumbered(folder, inside, len(names)))
        forms = (path for path in inside if path not in self._numbered and path not in members and is_template(path))
        templates = map(self._readings.of, forms)
        lines = (lines for reading in templates for lines in (reading.lines, *(part.lines for part in reading.parts)))
        collection = RecordCollection(folder, reason, frozenset[int]().union(*filter(None, lines)))
        records = {
            path: Record(path, names.get(path), self._readings.of(path), collection, path in companions)
            for path in sorted(members)
        }
        collection.records += records.values()
        collection.duplicates += ([records[path] for path in group] for group in duplicates)
        return collection

    def _is_blank_form(self, path: str) -> bool:
        return self._numbered[path].number == 0 and self._readings.of(path).lines == frozenset()

    def _namesakes(self, names: dict[str, RecordName]) -> tuple[set[str], list[list[str]]]:
        """The companions, and the groups of other records that share a number."""
        groups = sharing_a_number(names)
        companions = set[str]().union(
            *(companions_among({path: self._readings.of(path) for path in group}) for group in groups)
        )
        rivals = ([path for path in group if path not in companions] for group in groups)
        return companions, [group for group in rivals if len(group) > 1]

    def _unnumbered(self, folder: str, inside: list[str], numbered: int) -> Iterator[str]:
        """The records without a plain number. `numbered` is the count of the others."""
        notes = [path for path in inside if path not in self._numbered]
        for path in notes:
            if not self._is_attached(path) and not self._is_side_note(path, folder) and self._is_fitted_in(path):
                yield path
        if folder not in self._named:
            return
        notes = list(filter(self._counts, notes))
        alike = set(filter(self._if_alike, notes))
        homes = {folder, *map(home_of, alike)}
        is_habit = len(alike) > numbered or not numbered
        for path in notes:
            if path in alike or (home_of(path) in homes and self._is_unfinished(path, is_habit=is_habit)):
                yield path

    def _is_fitted_in(self, path: str) -> bool:
        if may_await_number(path):
            status = self._readings.of(path).status
            return bool(status and status.meaning and not status.is_placeholder and self._if_alike(path))
        return bool(_LETTERED.match(naming_path(path).rpartition("/")[2])) and not is_template(path)

    def _is_unfinished(self, path: str, *, is_habit: bool) -> bool:
        """Whether an unnumbered note that lacks a record's sections is one all the same.

        Among numbered records, one that is more than a stub is rather a guide to them, unless its name says otherwise.
        """
        title, words = phrase_of(naming_path(path).rpartition("/")[2]), self._readings.words
        if title in _HOUSEKEEPING or words.is_name(title):
            return False
        lines = self._readings.of(path).lines
        is_stub = lines is not None and len(lines) <= _LINES_OF_A_STUB
        return is_habit or is_stub or words.is_name(title.partition(" ")[0])


def _form(name: RecordName) -> tuple[tuple[str, ...], int]:
    """What the names of one collection have in common: the prefix and the width of the number."""
    return name.prefix, len(name.digits)

"""Finds the collections of decision records among a vault's numbered notes, and decides which notes belong to each."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from mindnet.model.grouping import grouped
from mindnet.model.wording import counted
from mindnet.records.file_names import is_index, is_template, naming_path
from mindnet.records.model import CONTEXT, DECISION, ParsedRecord, RecordName, phrase_of
from mindnet.vault.records.configuration import RecordSetup
from mindnet.vault.records.duplicate_numbers import companions_among, ends_as_review, is_called_review, sharing_a_number
from mindnet.vault.records.loader import may_await_number, paths_in
from mindnet.vault.records.parsed_records import ParsedRecords
from mindnet.vault.records.recognize_records import (
    folders_around,
    home_of,
    is_called_record,
    is_records_folder,
    looks_like_record,
)
from mindnet.vault.records.record_collection import Record, RecordCollection
from mindnet.vault.state import VaultState

# A record such as `0012a-dns` was inserted after 0012.
_LETTERED = re.compile(r"(?:[a-z]+[-_])?\d{3,6}[a-h](?![^\W_])", re.IGNORECASE)
_LINES_OF_A_STUB = 3
# Notes about the folder, which are no decisions even where every other note is one.
_HOUSEKEEPING = frozenset(
    ("about", "agents", "changelog", "claude", "contributing", "conventions", "glossary", "guide", "guidelines")
) | {"license", "log", "moc", "notes", "overview", "process", "todo"}
_MIN_UNNUMBERED_RECORDS = 2


class CollectionFinder:
    """Decides which folders are collections of records (`folders`), and builds each with its records."""

    def __init__(
        self,
        paths: list[str],
        numbered: dict[str, RecordName],
        setup: RecordSetup,
        is_excluded: Callable[[str], bool],
        parsed_records: ParsedRecords,
    ) -> None:
        """`paths` are all notes, sorted. `numbered` are those whose name has a record's number or date."""
        self._paths, self._numbered, self._is_excluded, self._parsed = paths, numbered, is_excluded, parsed_records
        self._named = setup.named
        self._reviews = {path for path, name in numbered.items() if self._is_review(path, name)}
        candidates = (path for path in numbered if path not in self._reviews and not is_excluded(path))
        alike = {path: parsed for path in candidates if (parsed := self._if_lookalike(path))}
        self.has_lookalikes = bool(alike)
        # A record may have a folder to itself, for its pictures and its appendices.
        self._own_folders = {naming_path(path) for path in alike} - self._named.keys()
        self._lookalikes = {path: parsed for path, parsed in alike.items() if not self._is_attached(path)}
        # The number of lookalikes directly in each folder, and in or below it.
        self._homes = Counter(map(home_of, self._lookalikes))
        self._topics = Counter(folder for path in self._lookalikes for folder in folders_around(home_of(path)))
        self._patterns = {
            (folder, _name_pattern(numbered[path]))
            for path in self._lookalikes
            for folder in folders_around(home_of(path))
        }
        # A number inside a title, as in `audit-2024-01-05` or `plan-2`, is no sign that a folder numbers its records.
        self._numbering = {
            folder
            for folder, (prefix, width) in self._patterns
            if width > 2 or not prefix or any(map(parsed_records.words.is_name, prefix))
        }
        found = self._recognized() if setup.recognizes else {}
        # A folder that was named outright takes the place of what was recognised in it.
        found = {folder: why for folder, why in found.items() if self._named.keys().isdisjoint(folders_around(folder))}
        # Each collection's folder, with the reason why it is one.
        self.folders = dict(sorted((found | self._named).items()))

    def collections(self) -> list[RecordCollection]:
        return [self._collect(folder, reason) for folder, reason in self.folders.items()]

    def _recognized(self) -> dict[str, str]:
        """Maps each folder that has more lookalikes than other notes to the reason, as text for the user."""
        # One record alone makes a collection only if it has a status.
        stating = (path for path, parsed in self._lookalikes.items() if parsed.status)
        with_status = {folder for path in stating for folder in folders_around(home_of(path))}
        branches = Counter(folder.rpartition("/")[0] for folder in self._topics if folder)
        named_for_records = {folder for folder in self._topics if is_records_folder(folder, self._parsed.words)}
        above_named = {above for folder in named_for_records for above in folders_around(folder)}
        found: dict[str, str] = {}
        for folder, number in sorted(self._topics.items()):
            # Sub-folders by topic are one collection, but `adr` and `rfc` side by side are two.
            joins_topics = branches[folder] > 1 and folder not in above_named
            is_whole = folder in self._homes or folder in named_for_records or joins_topics
            if is_whole and (number > 1 or folder in with_status) and found.keys().isdisjoint(folders_around(folder)):
                # A stray record must not draw in a collection that lies below it.
                holds_most = 2 * self._homes[folder] > number and folder not in above_named
                inside = paths_in(folder, self._paths)
                others = (path for path in inside if path not in self._lookalikes and self._is_counted(path))
                if folder in named_for_records or holds_most:
                    others = (path for path in others if self._counts_against(path, folder))
                # If the folder's name is a word for records, a tie is enough.
                too_many = number + (folder in named_for_records)
                if sum(1 for _ in islice(others, too_many)) < too_many:
                    verb = "looks like a record" if number == 1 else "look like records"
                    found[folder] = f"{number:,} of its {counted(sum(map(self._is_counted, inside)), 'note')} {verb}"
        return found

    def _if_lookalike(self, path: str) -> ParsedRecord | None:
        """Returns the parsed note if it looks like a decision record."""
        name, words = self._numbered.get(path), self._parsed.words
        is_called_one = name is None or is_called_record(path, name, words)
        parsed = self._parsed.get(path) if is_called_one else self._parsed.if_it_has_parts(path)
        is_dated = name is None or not name.digits
        is_alike = parsed and looks_like_record(parsed, words, is_dated=is_dated, is_called_one=is_called_one)
        return parsed if is_alike else None

    def _is_attached(self, path: str) -> bool:
        """Whether the note is in a folder that belongs to a single record."""
        return not self._own_folders.isdisjoint(folders_around(home_of(path)))

    def _is_member(self, path: str) -> bool:
        """Whether a numbered note can be a record, rather than a review, an attachment or a topic folder's README."""
        if path not in self._numbered or path in self._reviews or self._is_attached(path):
            return False
        return path in self._lookalikes or naming_path(path) not in self._topics

    def _is_review(self, path: str, name: RecordName) -> bool:
        """Whether the note's prefix or folder marks it as a review. A folder named in the settings never does."""
        return is_called_review("" if home_of(path) in self._named else home_of(path), name)

    def _is_side_note(self, path: str, folder: str) -> bool:
        """Whether the note is in a sub-folder without records, such as one of minutes, and is named differently."""
        if home_of(path) == folder or home_of(path) in self._homes:
            return False
        name = self._numbered.get(path)
        if name and folder not in self._topics:
            return not name.digits
        return name is None or (folder, _name_pattern(name)) not in self._patterns

    def _counts_against(self, path: str, folder: str) -> bool:
        """Whether a note that does not look like a record is evidence that the folder is not a collection.

        Side notes and empty records are not, nor are unnumbered notes in a folder like `adr` with numbered records.
        """
        name, is_called = self._numbered.get(path), is_records_folder(folder, self._parsed.words)
        if self._is_side_note(path, folder):
            return False
        if name is None:
            return not (is_called and folder in self._numbering)
        # An empty record must be reported, so it cannot count against its collection.
        return not ((name.digits or is_called) and self._parsed.get(path).lines == frozenset())

    def _is_counted(self, path: str) -> bool:
        """Whether to count the note in its folder's size.

        Indexes, templates, reviews, a record's attachments and excluded notes are not counted.
        """
        if path in self._numbered:
            return self._is_member(path) and not self._is_excluded(path)
        is_support_file = is_index(path) or is_template(path) or naming_path(path) in self._own_folders
        return not (is_support_file or self._is_attached(path) or self._is_excluded(path))

    def _inside(self, folder: str) -> Iterator[str]:
        """Yields the notes below the folder, except those of another collection nested in it."""
        for path in paths_in(folder, self._paths):
            if next(filter(self.folders.__contains__, folders_around(path.rpartition("/")[0]))) == folder:
                yield path

    def _collect(self, folder: str, reason: str) -> RecordCollection:
        inside = list(self._inside(folder))
        numbered = [path for path in inside if self._is_member(path) and not self._is_side_note(path, folder)]
        # An empty record number 0 is the template that the others are copied from.
        names = {path: self._numbered[path] for path in numbered if not self._is_blank_template(path)}
        companions, duplicates = self._companions_and_duplicates(names)
        members = names.keys() - set(filter(ends_as_review, companions))
        members.update(self._unnumbered(folder, inside, len(names)))
        forms = (path for path in inside if path not in self._numbered and path not in members and is_template(path))
        templates = map(self._parsed.get, forms)
        lines = (lines for parsed in templates for lines in (parsed.lines, *(part.lines for part in parsed.parts)))
        collection = RecordCollection(folder, reason, frozenset[int]().union(*filter(None, lines)))
        records = {
            path: Record(path, names.get(path), self._parsed.get(path), collection, path in companions)
            for path in sorted(members)
        }
        collection.records += records.values()
        collection.duplicates += ([records[path] for path in group] for group in duplicates)
        return collection

    def _is_blank_template(self, path: str) -> bool:
        return self._numbered[path].number == 0 and self._parsed.get(path).lines == frozenset()

    def _companions_and_duplicates(self, names: dict[str, RecordName]) -> tuple[set[str], list[list[str]]]:
        """Returns the companions (such as appendices and translations), and the groups of records with one number."""
        groups = sharing_a_number(names)
        companions: set[str] = set()
        for group in groups:
            companions |= companions_among({path: self._parsed.get(path) for path in group})
        duplicates = ([path for path in group if path not in companions] for group in groups)
        return companions, [group for group in duplicates if len(group) > 1]

    def _unnumbered(self, folder: str, inside: list[str], numbered: int) -> Iterator[str]:
        """Yields the folder's records that have no plain number. `numbered` is the count of those that have one."""
        notes = [path for path in inside if path not in self._numbered]
        for path in notes:
            if not self._is_attached(path) and not self._is_side_note(path, folder) and self._is_inserted(path):
                yield path
        if folder not in self._named:
            return
        notes = list(filter(self._is_counted, notes))
        alike = set(filter(self._if_lookalike, notes))
        homes = {folder, *map(home_of, alike)}
        is_usual = len(alike) > numbered or not numbered
        for path in notes:
            if path in alike or (home_of(path) in homes and self._is_unfinished(path, is_usual=is_usual)):
                yield path

    def _is_inserted(self, path: str) -> bool:
        """Whether the note is a record with a lettered number like `0012a`, or one that awaits its number."""
        if may_await_number(path):
            status = self._parsed.get(path).status
            return bool(status and status.meaning and not status.is_placeholder and self._if_lookalike(path))
        return bool(_LETTERED.match(naming_path(path).rpartition("/")[2])) and not is_template(path)

    def _is_unfinished(self, path: str, *, is_usual: bool) -> bool:
        """Whether an unnumbered note without a record's sections should count as an unfinished record.

        `is_usual` says that most records here are unnumbered. Otherwise the note must be a stub, or be named like a
        record, since it may be a guide to the folder.
        """
        title, words = phrase_of(naming_path(path).rpartition("/")[2]), self._parsed.words
        if title in _HOUSEKEEPING or words.is_name(title):
            return False
        lines = self._parsed.get(path).lines
        is_stub = lines is not None and len(lines) <= _LINES_OF_A_STUB
        return is_usual or is_stub or words.is_name(title.partition(" ")[0])


def _name_pattern(name: RecordName) -> tuple[tuple[str, ...], int]:
    """Returns the prefix and the width of the number, which the names in one collection share."""
    return name.prefix, len(name.digits)


def folders_to_name(vault: VaultState) -> list[str]:
    """Returns the folders to suggest for the `records` setting, which seem to hold records but are no collection.

    Each is named like "decisions", and at least half of its notes have a Context and a Decision section.
    """
    setup = vault.setup.records
    if not setup.recognizes:
        return []
    from mindnet.records.standard_sections import section_kinds

    words, known = setup.words(), {collection.folder for collection in vault.records.collections}
    notes = grouped((home_of(path), path) for path in vault.notes.included_paths)

    def has_sections(path: str) -> bool:
        return {CONTEXT, DECISION} <= {kind for kind, _ in section_kinds(vault.note(path), words).values()}

    def holds_records(folder: str) -> bool:
        paths = [path for path in notes[folder] if not is_index(path) and not is_template(path)]
        return sum(map(has_sections, paths)) >= max(_MIN_UNNUMBERED_RECORDS, len(paths) / 2)

    candidates = (folder for folder in notes if is_records_folder(folder, words))
    return [folder for folder in candidates if known.isdisjoint(folders_around(folder)) and holds_records(folder)]

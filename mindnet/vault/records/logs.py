"""Loads a vault's decision logs when they are first needed, and finds their entries by id or node."""

import re
from functools import cached_property

from mindnet.model.graph import Node
from mindnet.model.note import Note
from mindnet.records.log_model import ID_PATTERN, ROW_LEVEL, Entry, IdKey, ParsedLog, has_log_name, id_key, with_rows
from mindnet.records.model import RecordReference
from mindnet.vault.links.file_name_lookup import NameChange
from mindnet.vault.notes import VaultNotes, text_or_empty
from mindnet.vault.records.loader import RecordLoader

# Words by which an entry of any log may be called: "decision 12" is D-12.
_ANY_PREFIX = ("decision", "entry")


class Log:
    """A decision log (one note with many decisions), whose entries it looks up by id or section.

    In `note`, each entry is a section, even if it is a row of a table.
    """

    def __init__(self, path: str, parsed: ParsedLog, note: Note) -> None:
        self.path, self.entries, self.prefix, self.faults = path, parsed.entries, parsed.prefix, parsed.faults
        self.other_ids = parsed.other_ids
        self.note = with_rows(note, parsed.sections) if parsed.sections else note

    @cached_property
    def by_section(self) -> dict[int, Entry]:
        return {entry.section: entry for entry in self.entries}

    @cached_property
    def by_id(self) -> dict[IdKey, list[Entry]]:
        """The entries by id. A follow-up such as "D-12 (revised)" is left out if another entry has its id."""
        found: dict[IdKey, list[Entry]] = {}
        for entry in sorted(self.entries, key=lambda entry: entry.is_follow_up):
            if entry.id and not (entry.is_follow_up and id_key(entry.id) in found):
                found.setdefault(id_key(entry.id), []).append(entry)
        return found

    @cached_property
    def keeps_statuses(self) -> bool:
        """Whether most entries state a status."""
        return 2 * sum(entry.status is not None for entry in self.entries) > len(self.entries)

    def find(self, name: str) -> list[Entry]:
        """Returns the entries that a name such as "D-12", "d012", "decision 12" or "12" means."""
        return self.by_id.get(self.key_of(name), [])

    def key_of(self, name: str) -> IdKey:
        """Returns the `by_id` key for a name such as "D-12" or "12", or () if it cannot be an id in this log."""
        key = id_key(name)
        if not key or key[0] == self.prefix:
            return key
        number = key[1:] if key[0] in _ANY_PREFIX else key
        return (*filter(None, [self.prefix]), *number) if number and number[0].isdecimal() else ()

    @cached_property
    def names_outside(self) -> bool:
        """Whether a relation gives an id that no entry here has, and so may name a record or an entry elsewhere."""
        targets = (relation.target for entry in self.entries for relation in entry.relations)
        return any(target.name and not self.find(id_in(target)) for target in targets)

    def is_row(self, entry: Entry) -> bool:
        return self.note.sections[entry.section].level == ROW_LEVEL


def id_in(reference: RecordReference) -> str:
    """Returns the reference as text to look up among a log's ids, such as "d-12", or "" if it is a link or no id."""
    if reference.name is None or reference.link:
        return ""
    is_whole = re.fullmatch(ID_PATTERN, reference.file) is not None
    return reference.file if is_whole else " ".join([*reference.name.prefix, reference.name.digits]).strip()


class Logs:
    """Loads a vault's decision logs on first use, and looks up their entries. Only notes named like a log are read."""

    def __init__(self, notes: VaultNotes, records: RecordLoader) -> None:
        self._notes, self._records = notes, records
        self._loaded: dict[str, Log | None] = {}
        self._candidates: list[str] | None = None

    def reuse(self, earlier: "Logs", change: NameChange) -> None:
        """Takes over the logs of an earlier state whose text and settings are the same."""
        notes, old = self._notes, earlier._notes
        if earlier._candidates is not None:
            self._candidates = change.applied_to(earlier._candidates, has_log_name)
        if notes.setup.identity == old.setup.identity:
            loaded = earlier._loaded.items()
            self._loaded = {path: log for path, log in loaded if notes.index.ids.get(path) == old.index.ids[path]}

    @property
    def candidates(self) -> list[str]:
        """The sorted paths of the notes that are named like a log."""
        if self._candidates is None:
            index = self._notes.index
            self._candidates = index.remember(
                b"named like logs", index.paths_digest, lambda: sorted(filter(has_log_name, index.paths))
            )
        return self._candidates

    @cached_property
    def all(self) -> list[Log]:
        """The logs that are not excluded, sorted by path."""
        return [log for path in self.candidates if (log := self.get(path)) and not self._notes.is_excluded(path)]

    def get(self, path: str) -> Log | None:
        """Returns the log at `path`, if that note is one."""
        if not has_log_name(path) or path not in self._notes or self._notes.setup.records.is_off:
            return None
        if self._records.get(path):
            return None
        if path not in self._loaded:
            if (parsed := self._parsed(path)) is None:
                return None
            self._loaded[path] = Log(path, parsed, self._notes.get(path)) if parsed.entries else None
        return self._loaded[path]

    def note(self, path: str) -> Note:
        """Returns the parsed note. In a log of table rows, each row is a section of it."""
        log = self.get(path)
        return log.note if log else self._notes.get(path)

    def entry_of(self, node: Node) -> Entry | None:
        log = self.get(node.file) if node.is_entry else None
        return log.by_section[node.section] if log else None

    def unique_id(self, node: Node) -> str:
        """Returns the id of the node's entry, or "" if it has none or another entry in the vault has the same."""
        return node.entry_id if node.entry_id and len(self.named(node.entry_id)) == 1 else ""

    def named(self, name: str) -> list[tuple[Log, Entry]]:
        """Returns the entries of all logs that a name such as "D-12" means."""
        return [(log, entry) for log in self.all for entry in log.find(name)]

    @cached_property
    def naming_outside(self) -> list[str]:
        """The paths of the logs that refer to an id which they lack, and so perhaps to a record or another log."""
        return [log.path for log in self.all if log.names_outside]

    def linking_to(self, path: str) -> list[str]:
        """Returns the notes that may be logs and may have an untyped link to `path`."""
        if self._candidates is not None and not self._has_any:
            return []
        return list(filter(has_log_name, self._notes.mentioning("plain", path)))

    @cached_property
    def _has_any(self) -> bool:
        return any(map(self.get, self.candidates))

    def _parsed(self, path: str) -> ParsedLog | None:
        """Returns the note parsed as a log, from the cache if possible, or None if its file has changed meanwhile."""
        notes, setup = self._notes, self._notes.setup.records

        def parse() -> ParsedLog | None:
            data = notes.content(path)
            return None if data is None else setup.parse_log(text_or_empty(data), notes.index.note(path))

        return notes.index.remember(f"log {path!a}".encode(), notes.index.ids[path] + setup.made_from, parse)

"""Builds the change that creates a decision record in the style of its collection."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property

from mindnet.edits.change import Change, ChangeRefused, NewFile
from mindnet.edits.change_builder import ChangeBuilder
from mindnet.edits.date_format import dates_in
from mindnet.edits.new_notes import FolderSpellings
from mindnet.edits.new_record_fields import TITLE_LEAD, NewRecord
from mindnet.edits.new_record_text import record_text
from mindnet.edits.next_record_name import is_dated, name_to_follow, next_digits, next_stamp, record_path, series_in
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.record_templates import Samples, find_template, leading_number
from mindnet.edits.retarget_link import link_parts
from mindnet.edits.status_style import StatusStyle
from mindnet.edits.title_to_file_name import title_key
from mindnet.edits.verifier import vault_after
from mindnet.graph.graph import Graph
from mindnet.model.names import nfc
from mindnet.model.wording import quoted
from mindnet.notes.reader import parse_note
from mindnet.records.file_names import is_template, naming_path, record_name, title_after_number
from mindnet.records.model import STATUS, ParsedRecord, phrase_of
from mindnet.records.reader import read_record
from mindnet.text.edits import Edit, apply_edits
from mindnet.vault.records.record_collection import Record, RecordCollection
from mindnet.vault.state import VaultState

PROPOSED = "proposed"


class RecordCreator:
    """Builds the change that creates a record in one folder of a collection, which may be empty."""

    def __init__(self, vault: VaultState, collection: RecordCollection, folder: str, today: date) -> None:
        self._vault, self._collection, self._folder, self._today = vault, collection, folder, today
        self._words = vault.setup.records.words()
        self._series = series_in(collection, folder)
        self._samples = Samples(vault, self._series)
        self._template = find_template(vault, folder, collection.folder, self._samples)

    def create(self, title: str, status: str | None) -> Change:
        """Returns the change that creates a record. Without a status, it is proposed. Raises ChangeRefused."""
        typed, path = self.status_for(status), self._path_for(title)
        draft = self._draft(path, title, typed, ("", ""))
        after = vault_after(self._vault, [draft])
        if not after.record(nfc(draft.path)):
            raise ChangeRefused(f"a new {path} would not be read as a record")
        graph = Graph(after)
        style = StatusStyle(ChangeBuilder(graph), graph.node(nfc(draft.path)), typed)
        draft = self._draft(path, title, style.word, style.symbols)
        data = apply_edits(draft.data, self._sample_link_removals(after, draft))
        return Change(f"create the record {quoted(title)}", new_files=(NewFile(draft.path, data.decode()),))

    def status_for(self, status: str | None) -> str:
        return status or self._usual_status

    def _path_for(self, title: str) -> str:
        path = record_path(self._like, self._series, title, self._digits, self._today)
        # A title such as "2" or "Template" would give a name that is not read as a record's.
        is_misread = is_template(path) or (record_name(self._like) and not record_name(path))
        return record_path(self._like, self._series, f"on {title}", self._digits, self._today) if is_misread else path

    def _sample_link_removals(self, after: VaultState, draft: Draft) -> Iterator[Edit]:
        """Yields the edits that remove the template's broken example links, unless recent records have them too."""
        usual = {link.written for sample in self._samples.recent for link in sample.note.on_github().links}
        end = 0, 0
        for link in after.notes.in_style(draft.note).links:
            line, is_nested = draft.lines[link.line - 1], link[:2] < end
            # `[name](@user)` is no path.
            is_kept = is_nested or link.written in usual or link.path.startswith("@")
            if is_kept or not after.links.resolve(nfc(draft.path), link).is_missing:
                continue
            source, end = line[link.column :][: link.length], (link.line, link.column + link.length)
            if line.replace(source, "").strip(" *+->"):
                parts = link_parts(source)
                yield Edit.replace(source, (parts and (parts["label"] or parts["target"])) or "", at=link[:2])
            else:
                yield Edit.delete(f"{line}\n", at=(link.line, 0))

    def record_titled(self, title: str) -> Record | None:
        """Returns the record of this collection that has the title, whatever its number."""
        words = title_after_number(self._path_for(title))
        for record in self._collection.records:
            # A record without a title is known by its file's name.
            titles = self._titles(record)
            if title_key(title) in titles or (words and not titles and words == title_after_number(record.path)):
                return record
        return None

    def is_unwritten(self, record: Record) -> bool:
        """Whether the record is still an empty skeleton: its sections have no line that a new record would lack."""
        text = self._draft(record.path, "", PROPOSED, ("", "")).text
        own, new = _lines_of(record.parsed), _lines_of(read_record(text, parse_note(text), self._words))
        return own is not None and new is not None and own <= new

    def _titles(self, record: Record) -> set[str]:
        """Returns the `title_key` of each of a record's titles, both with and without a prefix such as "ADR-3: "."""
        note = self._vault.note(record.path)
        titles = [*note.values("title"), *([note.sections[1].heading] if note.title or record.parsed.has_title else [])]
        keys = set(map(title_key, titles))
        for title in titles:
            lead = leading_number(title, record.path) or self._shared_lead(title)
            keys |= {title_key(title[lead.end() :])} if lead else set()
        return keys

    def _shared_lead(self, title: str) -> re.Match[str] | None:
        lead = TITLE_LEAD.match(title)
        is_shared = lead and (
            dates_in(lead[0]) or sum(other.title.startswith(lead[0]) for other in self._samples.recent) > 1
        )
        return lead if is_shared else None

    @cached_property
    def _like(self) -> str:
        return name_to_follow(self._series, self._folder)

    @cached_property
    def _digits(self) -> str:
        name = record_name(self._like)
        if name and is_dated(name, self._collection):
            return next_stamp(self._vault, self._collection, self._like, self._today)
        return next_digits(self._vault, self._collection, self._like) if name and name.digits else ""

    @cached_property
    def _usual_status(self) -> str:
        """The default status: "proposed", or "draft" if the template says so and no record is proposed."""
        used = {record.parsed.status.text for record in self._series if record.parsed.status}
        fields = self._template.fields if self._template else []
        starts = {phrase_of(field.value) for field in fields if field.label == STATUS}
        return "draft" if "draft" in starts and PROPOSED not in used else PROPOSED

    def _draft(self, path: str, title: str, status: str, symbols: tuple[str, str]) -> Draft:
        name = naming_path(path).rpartition("/")[2]
        new = NewRecord(title, self._digits, name, self._today, status, symbols, self._samples, self._words)
        text = record_text(new, self._template)
        model = self._samples.model or self._template
        data = text.replace("\n", model.line_end if model else "\n").encode()
        on_disk = FolderSpellings(self._vault.source).as_on_disk(path)
        return Draft(self._vault, on_disk, None, data, parse_note(text))


def _lines_of(parsed: ParsedRecord) -> frozenset[int] | None:
    parts = [part.lines for part in parsed.parts] or [parsed.lines]
    return None if None in parts else frozenset[int]().union(*filter(None, parts))

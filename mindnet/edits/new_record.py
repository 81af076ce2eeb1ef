"""Builds the change that creates a decision record in the style of its collection."""

import re
from datetime import date
from functools import cached_property

from mindnet.edits.change import Change, ChangeRefused, NewFile
from mindnet.edits.dates import date_like, dates_in
from mindnet.edits.draft import Draft
from mindnet.edits.new_notes import NoteCreator
from mindnet.edits.record_habits import in_case_of
from mindnet.edits.record_names import name_to_follow, next_digits, record_path, series_in
from mindnet.edits.record_samples import find_template, leading_number, recent_samples
from mindnet.edits.record_text import NewRecord, record_text
from mindnet.edits.revision import Revision
from mindnet.edits.status_style import StatusStyle
from mindnet.edits.titles import title_key
from mindnet.edits.verifier import vault_after
from mindnet.graph.graph import Graph
from mindnet.model.names import nfc
from mindnet.model.wording import quoted
from mindnet.notes.reader import parse_note
from mindnet.records.file_names import naming_path, record_name
from mindnet.records.model import STATUS, ParsedRecord, phrase_of
from mindnet.records.reader import read_record
from mindnet.vault.records.catalogue import Record, RecordCollection
from mindnet.vault.state import VaultState

PROPOSED = "proposed"
# A status with its quotes or emphasis, and perhaps a date: `**Accepted (2026-08-20).**`
_STATUS = re.compile(
    r"""(?P<open>[*_`"'\[]*+)(?P<symbols>[^\w*`"'\[{<>-]*+)(?P<word>[^\W\d_]++)"""
    r"""(?P<date> \([\d-]{10}\))?(?P<close>\.?[*_`"'\]]*+)"""
)
_NUMBER_BEFORE_TITLE = re.compile(r".{1,40}?(?::| [-–—]) ")


class RecordCreator:
    """Creates records in one folder of a collection. The collection may be empty."""

    def __init__(self, vault: VaultState, collection: RecordCollection, folder: str, today: date) -> None:
        self._vault, self._collection, self._folder, self._today = vault, collection, folder, today
        self._words = vault.setup.records.words()
        self._series = series_in(collection, folder)
        self._recent = recent_samples(vault, self._series)
        self._template = find_template(vault, folder, collection.folder, self._recent)

    def create(self, title: str, status: str | None) -> Change:
        """Return the change that creates a record. Without a status, it is proposed. Raises ChangeRefused."""
        # A title such as "2" or "Template" would give a name that is not read as a record's.
        for words in (title, f"on {title}"):
            path = record_path(self._like, self._series, words, self._digits, self._today)
            if record_name(path) or not record_name(self._like):
                draft = self._draft(path, title, status or self._usual_status, ("", ""))
                if (after := vault_after(self._vault, [draft])).record(nfc(draft.path)):
                    graph = Graph(after)
                    style = StatusStyle(Revision(graph), graph.node(nfc(draft.path)), status or self._usual_status)
                    # "In review" or "deferred" say more than that a record is proposed.
                    word = style.typed if not status and style.word in self._words.everyday else style.word
                    file = NewFile(draft.path, self._draft(path, title, word, style.symbols).data.decode())
                    return Change(f"create the record {quoted(title)}", new_files=(file,))
        raise ChangeRefused(f"a new {path} would not be read as a record")

    def status_for(self, status: str | None) -> str:
        return status or self._usual_status

    def record_titled(self, title: str) -> Record | None:
        """Return the record of this collection that has the title, whatever its number."""
        return next((record for record in self._collection.records if title_key(title) in self._titles(record)), None)

    def is_unwritten(self, record: Record) -> bool:
        """Whether the record's sections hold no more than those of a new one."""
        text = self._draft(record.path, "", PROPOSED, ("", "")).text
        own, new = _lines_of(record.parsed), _lines_of(read_record(text, parse_note(text), self._words))
        return own is not None and new is not None and own <= new

    def _titles(self, record: Record) -> set[str]:
        """Return the keys of a record's titles, each also without the number or the words that lead it."""
        note, number = self._vault.note(record.path), record.name and record.name.number
        titles = [*note.values("title"), *([note.sections[1].heading] if note.title or record.parsed.has_title else [])]
        keys = set(map(title_key, titles))
        for title in titles:
            lead = leading_number(title, number) or self._shared_lead(title)
            keys |= {title_key(title[lead.end() :])} if lead else set()
        return keys

    def _shared_lead(self, title: str) -> re.Match[str] | None:
        lead = _NUMBER_BEFORE_TITLE.match(title)
        is_shared = lead and (dates_in(lead[0]) or sum(other.title.startswith(lead[0]) for other in self._recent) > 1)
        return lead if is_shared else None

    @cached_property
    def _like(self) -> str:
        return name_to_follow(self._series, self._folder)

    @cached_property
    def _digits(self) -> str:
        name = record_name(self._like)
        return next_digits(self._vault, self._collection, self._like) if name and name.digits else ""

    @cached_property
    def _usual_status(self) -> str:
        """The status "proposed", or "draft" where the template starts with that and no record is proposed."""
        used = {record.parsed.status.text for record in self._series if record.parsed.status}
        fields = self._template.fields if self._template else []
        starts = {phrase_of(field.value) for field in fields if field.label == STATUS}
        return "draft" if "draft" in starts and PROPOSED not in used else PROPOSED

    def _draft(self, path: str, title: str, status: str, symbols: tuple[str, str]) -> Draft:
        name = naming_path(path).rpartition("/")[2]
        new = NewRecord(title, self._digits, name, self._today, lambda like: self._status_like(like, status, symbols))
        text = record_text(new, self._template, self._recent, self._words)
        model = self._recent[0] if self._recent else self._template
        data = text.replace("\n", model.line_end if model else "\n").encode()
        on_disk = NoteCreator(self._vault, self._today).as_on_disk(path)
        return Draft(self._vault, on_disk, None, data, parse_note(text))

    def _status_like(self, example: str, status: str, symbols: tuple[str, str]) -> str:
        """Return the status with the case, markup and date that another record's has."""
        meanings = self._words.statuses.whole
        if not (found := _STATUS.match(example)):
            return status.capitalize().join(symbols)
        is_same = status == "accepted" == meanings.get(found["word"].lower())
        word = found["word"] if is_same else in_case_of(found["word"], status)
        day = f" ({date_like([example], self._today)})" if found["date"] else ""
        close = (
            found["close"] if found["close"].lstrip(".") and found["open"] else found["open"][::-1].replace("[", "]")
        )
        return found["open"] + (word.join(symbols) if found["symbols"].strip() or symbols[1] else word) + day + close


def _lines_of(parsed: ParsedRecord) -> frozenset[int] | None:
    parts = [part.lines for part in parsed.parts] or [parsed.lines]
    return None if None in parts else frozenset[int]().union(*filter(None, parts))

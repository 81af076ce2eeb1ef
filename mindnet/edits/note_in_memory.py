"""One version of a note's text in memory, and its facts: the links, headings and properties read from it."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from mindnet.edits.change import ChangeRefused, Fact, NoteEdit
from mindnet.model.note import Link, Note, PropertyValue
from mindnet.notes.blocks import TextBlock
from mindnet.notes.reader import body_blocks, read_note
from mindnet.records.log_model import Entry, with_rows
from mindnet.records.model import ParsedRecord, RecordRelation, RecordWords
from mindnet.records.reader import read_record
from mindnet.text.decoding import Unreadable, decode
from mindnet.text.edits import Edit, apply_edits
from mindnet.vault.state import VaultState

# A canvas is JSON, but read as a note it shows the links on its cards, so a move can edit it too.
CANVAS = ".canvas"
_HOLDS_A_LINK = re.compile(r"\[\[|\]\(|\]\[")


@dataclass(frozen=True)
class Draft:
    """A note's bytes and parsed form in memory, beside its original bytes. Editing it returns a new draft."""

    vault: VaultState = field(repr=False)
    path: str
    # The bytes that the vault holds now, or None for a new file.
    original: bytes | None
    data: bytes
    note: Note
    # The titles of the changes that led from `original` to `data`.
    titles: tuple[str, ...] = ()
    moves_to: str | None = None
    # Whether the file at `moves_to` is there already, from an interrupted move.
    is_copied: bool = False

    @property
    def is_changed(self) -> bool:
        return self.data != self.original or self.moves_to is not None

    @cached_property
    def text(self) -> str:
        return decode(self.data).text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def words(self) -> RecordWords:
        return self.vault.setup.records.words()

    def data_after(self, edits: Iterable[Edit]) -> bytes:
        """Returns the note's bytes after these edits. Raises ChangeRefused if they do not fit its text."""
        try:
            data = apply_edits(self.data, edits)
            decode(data)
        except Unreadable as problem:
            raise ChangeRefused(f"in {self.path}, {problem}") from problem
        return data

    def edited(self, edits: Iterable[Edit]) -> "Draft":
        """Returns the note after these edits, parsed as the vault would parse it. Raises ChangeRefused."""
        data = self.data_after(edits)
        return replace(self, data=data, note=parsed_as(self.vault, self.path, data))

    def note_edits(self, edits: Iterable[Edit], result: "Draft") -> list[NoteEdit]:
        """Wraps text edits as `NoteEdit`s for a `Change`. `result` is the draft that they produce.

        The first `NoteEdit` lists the facts that all of the edits add and remove.
        """
        adds, removes = tuple((result.facts - self.facts).elements()), tuple((self.facts - result.facts).elements())
        return [NoteEdit(self.path, edit, *(() if at else (adds, removes))) for at, edit in enumerate(edits)]

    def end_of(self, line: int) -> tuple[int, int]:
        """Returns the line and column just behind a line's text."""
        return line, len(self.lines[line - 1])

    def offset(self, line: int, column: int) -> int:
        """Returns the index in `text` of a line and column."""
        return self._line_starts[line - 1] + column

    def position(self, offset: int) -> tuple[int, int]:
        """Returns the line and column of an index in `text`."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]

    @cached_property
    def blocks(self) -> dict[int, TextBlock]:
        """The paragraphs, headings and table rows of the body, by their first line."""
        return {block.start + 1: block for block in body_blocks(self.text)}

    @cached_property
    def facts(self) -> Counter[Fact]:
        """Everything that mindnet reads in the note, without positions."""
        note = self.note
        facts = Counter(map(self.link_fact, note.links))
        facts.update(Fact("heading", section.heading) for section in note.sections[1:])
        declared = (section.declared_types for section in note.sections)
        facts.update(Fact("section_type", ", ".join(types)) for types in declared if types is not None)
        facts.update(property_fact(key, value) for key, value in note.properties.items())
        facts.update(Fact("tag", tag) for tag in note.tags)
        facts.update(Fact("block", block_id) for block_id in note.blocks)
        facts.update(Fact("ignore", ignore.code) for ignore in note.ignores)
        for record in self._records:
            facts.update(relation_fact(relation) for relation in record.relations if not relation.target.link)
            facts.update([Fact("status", record.status.meaning or record.status.text)] if record.status else [])
        return facts

    def link_fact(self, link: Link) -> Fact:
        """Returns a link's target as written, with its edge type and dialect if it has them."""
        edge_type, _, dialect = self.vault.links.type_of(link)
        return Fact("link", link.written, edge_type or self._relation_types.get((link.line, link.column)), dialect)

    @cached_property
    def _records(self) -> tuple[ParsedRecord | Entry, ...]:
        """The note parsed as a decision record, or its entries if it is a log. Empty for any other note."""
        if log := self.vault.logs.get(self.path):
            if self.data == self.original:
                return log.entries
            return self.vault.setup.records.parse_log(self.text, read_note(self.data)).entries
        return (read_record(self.text, self.note.on_github(), self.words),) if self.vault.record(self.path) else ()

    @cached_property
    def _relation_types(self) -> dict[tuple[int, int], str]:
        relations = (relation for record in self._records for relation in record.relations)
        return {(link.line, link.column): relation.type for relation in relations if (link := relation.target.link)}


def parsed_as(vault: VaultState, path: str, data: bytes) -> Note:
    """Returns the note that `vault.note(path)` would return if the file held these bytes."""
    note = read_note(data)
    if vault.logs.get(path):
        sections = vault.setup.records.parse_log(decode(data).text, note).sections
        return with_rows(vault.notes.in_style(note), sections or note.sections)
    return vault.notes.in_style(note)


def property_fact(key: str, value: PropertyValue) -> Fact:
    """Returns a property as a `Fact`, by which the note is compared before and after an edit.

    If the value holds links, the key and value are left out: each link is a fact already, and may be meant to change.
    """
    text = json.dumps(value, ensure_ascii=False)
    return Fact("property", "") if _HOLDS_A_LINK.search(text) else Fact("property", key, text)


def relation_fact(relation: RecordRelation) -> Fact:
    """Returns the fact for a relation that names another record without a link, as in "Supersedes ADR-12"."""
    target = relation.target
    return Fact("relation", str(target.name.number) if target.name else target.written, relation.type)

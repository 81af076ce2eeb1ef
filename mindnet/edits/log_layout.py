"""Finds the fields, rows and order of a decision log, so that an edit can follow them."""

import re
from functools import cached_property
from typing import NamedTuple

from mindnet.edits.copy_style import commonest, relabelled
from mindnet.edits.insert_line import heading_end, paragraph_edit
from mindnet.edits.lines import Part, block_at, last_line_of_item, line_after
from mindnet.edits.note_in_memory import Draft
from mindnet.notes.reader import parse_note
from mindnet.records.log_model import Entry, id_key
from mindnet.records.log_tables import LogRow, rows_of
from mindnet.records.model import PARTS, STATUS, phrase_of
from mindnet.records.split_passages import passages_of
from mindnet.text.edits import Edit
from mindnet.vault.records.dates import entry_dates

# How many of the latest entries are looked at to learn the log's style.
_MODELS = 10
# A label ends in a colon, or in a full stop within bold type: "**Context.** It rains."
FIELD = re.compile(
    r"(?P<lead>(?:> ?)?(?:[-*+] )?[*_]{0,2}+(?P<label>[^\W\d_][\w -]{0,30}?)"
    r"(?:[*_]{0,2}+::?+(?!/)[*_]{0,2}+|\.\*\*)) *+"
    r"(?P<value>.*?)(?P<line_break>  |\\|<br ?/?>)?"
)
# A field with a longer value counts as the entry's prose, and not as one of the short fields at its top.
_SHORT_VALUE = 80


class FieldLine(NamedTuple):
    """A line such as `- **Status:** Accepted`."""

    line: int
    # Its bullet, label, markup and colon.
    lead: str
    # The label in lower case.
    label: str
    value: Part
    line_break: str


class LogLayout:
    def __init__(self, draft: Draft) -> None:
        log = draft.vault.logs.get(draft.path)
        assert log is not None
        self.draft, self.log, self.words = draft, log, draft.words

    @cached_property
    def latest(self) -> list[Entry]:
        """The latest few entries, by their ids or else their dates, the latest first."""

        def age(entry: Entry) -> tuple[list[int], list[str]]:
            return [int(part) for part in id_key(entry.id) if part.isdecimal()], entry_dates(entry)

        entries = [entry for entry in self.log.entries if not entry.is_follow_up] or list(self.log.entries)
        # Among equals, such as the entries of one day, the direction of the whole log decides.
        in_order = entries[::-1] if age(entries[0]) > age(entries[-1]) else entries
        return sorted(in_order, key=age)[::-1][:_MODELS]

    @cached_property
    def rows(self) -> dict[int, LogRow]:
        """The rows of all tables in the log, by line number."""
        passages = passages_of(self.draft.text, parse_note(self.draft.text))
        return {row.passage.line: row for row in rows_of(passages, self.draft.lines, self.words)}

    def cell(self, row: LogRow, column: int) -> Part:
        """Returns the span of a cell's text. For an empty cell, it is an empty span after the first space."""
        start, end, text = row.cells[column]
        raw = row.passage.text[start:end]
        start += raw.index(text) if text else len(raw[:1])
        return Part.at(self.draft, row.passage.line, start, start + len(text))

    def fields(self, entry: Entry) -> list[FieldLine]:
        """Returns the labelled lines under an entry's heading, outside code and nested lists."""
        draft, found = self.draft, []
        blocks = filter(None, map(draft.blocks.get, range(entry.line + 1, entry.last_line + 1)))
        paragraphs = (range(block.start + 1, block.end + 1) for block in blocks if block.kind.endswith("paragraph"))
        for number in sorted(set[int]().union(*paragraphs)):
            field = FIELD.fullmatch(draft.lines[number - 1])
            if field and field["label"].count(" ") < 3:
                value = Part.at(draft, number, *field.span("value"))
                label, line_break = phrase_of(field["label"]), field["line_break"] or ""
                found.append(FieldLine(number, field["lead"], label, value, line_break))
        return found

    def new_field(self, entry: Entry, label: str, value: str, *, lead: str | None = None, first: bool = False) -> Edit:
        """Returns the edit that adds a `label: value` line to the metadata fields at the top of an entry.

        It goes after them, or before them if `first`. `lead` is the formatted label, which by default copies their
        markup.
        """
        draft, fields = self.draft, self.fields(entry)
        top = heading_end(draft, entry.section)
        fields = fields if fields and not "".join(draft.lines[top : fields[0].line - 1]).strip() else []
        if not fields:
            return paragraph_edit(draft, f"{(lead or _lead_like(self._usual_lead, label)).lstrip('- ')} {value}", top)
        text = f"{lead or _lead_like(fields[0].lead, label)} {value}"
        head = [] if first else self._head(fields)
        is_apart = (
            len(fields) > 1 and not draft.lines[fields[1].line - 2].strip() and fields[1].line == fields[0].line + 2
        )
        if not head:
            gap = "\n\n" if is_apart else fields[0].line_break + "\n"
            return Edit.insert(text + gap, at=(fields[0].line, 0))
        last = head[-1]
        end = last_line_of_item(draft, last.line)
        if is_apart:
            return paragraph_edit(draft, text, end)
        block = block_at(draft, end)
        if fields[0].line_break and not last.line_break and block and block.end == end:
            return Edit.insert(f"{fields[0].line_break}\n{text}", at=draft.end_of(end))
        return line_after(draft, end, text + last.line_break)

    def _head(self, fields: list[FieldLine]) -> list[FieldLine]:
        """Returns an entry's metadata fields: the adjacent ones at its top that hold short values, such as a date."""
        head: list[FieldLine] = []
        for field, following in zip(fields, [*fields[1:], None], strict=True):
            meaning = self.words.headings.meaning(field.label)
            is_text = meaning in PARTS or (len(field.value.text) > _SHORT_VALUE and meaning != STATUS)
            below = "".join(self.draft.lines[field.line : field.line + 1])
            goes_on = bool(below.strip()) and (following is None or following.line > field.line + 1)
            step = head[1].line - head[0].line if len(head) > 1 else 2
            if is_text or goes_on or (head and field.line > head[-1].line + step):
                break
            head.append(field)
        return head

    @cached_property
    def _usual_lead(self) -> str:
        return commonest((field.lead for entry in self.latest for field in self.fields(entry)[:1]), "Status:")


def _lead_like(lead: str, label: str) -> str:
    """Returns the start of a field, such as `- **Status:** `, with another label.

    A full stop after the label becomes a colon, since only then is the value parsed.
    """
    return relabelled(lead.replace(".**", ":**"), label)

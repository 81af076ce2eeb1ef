"""Parses a note as a decision log: finds which headings or rows are its entries, and reads each."""

from collections import Counter
from collections.abc import Iterator
from heapq import merge
from operator import attrgetter

from mindnet.model.note import Note, Section
from mindnet.records.log_entry_details import EntryReader
from mindnet.records.log_faults import faults_of_headings, faults_of_rows
from mindnet.records.log_headings import (
    MIN_ENTRIES,
    EntryHead,
    commonest_prefix,
    count_index_lines,
    headings_with_ids,
    leading_id,
    numbered_or_dated_headings,
    with_stray_parts,
)
from mindnet.records.log_model import ROW_LEVEL, Entry, ParsedLog, id_key
from mindnet.records.log_tables import LogRow, decision_column, rows_of
from mindnet.records.model import RecordWords
from mindnet.records.split_passages import passages_of
from mindnet.records.status import overrides


def read_log(text: str, note: Note, words: RecordWords) -> ParsedLog:
    """Parses a note as a decision log. The result has no entries if the note is not one.

    The entries are the headings with ids, or else the table rows with ids, or else the numbered or dated headings.
    """
    passages = passages_of(text, note)
    all_rows = list(rows_of(passages, text.split("\n"), words))
    heads, rows = headings_with_ids(note, words), _rows_of_decisions(note, all_rows, words)
    if prefix := commonest_prefix([head.id for head in heads]):
        rows = _beside_headings(rows, heads, prefix)
    elif rows:
        heads, prefix = [], commonest_prefix([row.id for row in rows if not row.id.isdecimal()])
    elif len(heads := numbered_or_dated_headings(note, words)) < MIN_ENTRIES:
        return ParsedLog()
    written, note = note, note._replace(sections=with_stray_parts(note, heads, words)) if heads else note
    reader = EntryReader(text, note, passages, prefix, words)
    sections = _sections_with_rows(note, rows) if rows else note.sections
    numbers = {section.line: number for number, section in enumerate(sections)}
    # A table whose rows repeat the headings' ids is a summary. It adds statuses and relations, but no entries.
    summary = all_rows if prefix and not rows else []
    found = (*_heading_entries(note, heads, summary, reader), *map(reader.in_row, rows))
    entries = tuple(entry._replace(section=numbers[entry.line]) for entry in sorted(found, key=attrgetter("line")))
    faults = (*faults_of_rows(all_rows, rows), *faults_of_headings(text, passages, entries, prefix))
    listed = (leading_id(passage.text, words) for passage in passages if passage.kind != "code")
    other_ids = {id_key(found["id"]) for found in listed if found} - {id_key(entry.id) for entry in entries}
    return ParsedLog(entries, prefix, () if sections == written.sections else sections, faults, frozenset(other_ids))


def has_entries(text: str, note: Note, words: RecordWords) -> bool:
    """Returns whether `read_log` finds entries. This is quicker, since it reads none of them."""
    if headings_with_ids(note, words) or len(numbered_or_dated_headings(note, words)) >= MIN_ENTRIES:
        return True
    return bool(_rows_of_decisions(note, list(rows_of(passages_of(text, note), text.split("\n"), words)), words))


def _beside_headings(rows: list[LogRow], heads: list[EntryHead], prefix: str) -> list[LogRow]:
    """Returns the table rows that are further entries, in a log whose other entries are headings.

    A log may have switched from one form to the other. If the table mostly repeats the headings' ids, it is only a
    summary, and the result is empty.
    """
    headed = {id_key(head.id) for head in heads}
    others = [row for row in rows if id_key(row.id)[0] == prefix and id_key(row.id) not in headed]
    is_summary = headed <= {id_key(row.id) for row in rows}
    return others if 2 * len(others) > len(rows) and not is_summary else []


def _heading_entries(note: Note, heads: list[EntryHead], rows: list[LogRow], reader: EntryReader) -> Iterator[Entry]:
    summaries = {id_key(row.id): row for row in reversed(rows) if row.id and "status" in row.labels}
    counts = Counter(id_key(head.id) for head in heads)
    starts = [*(note.sections[head.section].line for head in heads), note.sections[0].last_line + 1]
    for head, next_line in zip(heads, starts[1:], strict=True):
        key, last_line = id_key(head.id), min(note.sections[head.section].last_line, next_line - 1)
        entry = reader.under_heading(head, last_line, repeats_id=bool(head.id) and counts[key] > 1)
        if key in summaries and counts[key] == 1:
            row = reader.in_row(summaries[key])
            status = row.status if row.status and overrides(row.status, entry.status) else entry.status
            entry = entry._replace(status=status, relations=entry.relations + row.relations, summary_status=row.status)
        yield entry


def _rows_of_decisions(note: Note, rows: list[LogRow], words: RecordWords) -> list[LogRow]:
    """Returns the rows that are entries. There are none if they link to records, for then the table is an index."""
    rows = [row for row in rows if row.id and decision_column(row.labels, words) is not None]
    prefix = commonest_prefix([row.id for row in rows if not row.id.isdecimal()])
    rows = [row for row in rows if (id_key(row.id)[0] == prefix if prefix else row.id.isdecimal())]
    ids = {row.passage.line: row.id for row in rows}
    # Bare numbers that start again in each table only count its rows.
    are_ids = bool(prefix) or 2 * len(set(ids.values())) > len(rows)
    return rows if len(rows) >= MIN_ENTRIES and are_ids and 2 * count_index_lines(note, ids) <= len(rows) else []


def _sections_with_rows(note: Note, rows: list[LogRow]) -> tuple[Section, ...]:
    """Returns the note's sections, and among them one for each row, with its id as the heading."""
    added = (
        Section(row.passage.line, row.passage.line, ROW_LEVEL, row.id, row.passage.section, None, True) for row in rows
    )
    sections = [note.sections[0], *merge(note.sections[1:], added, key=lambda section: section.line)]
    moved = [number for number, section in enumerate(sections) if section.level != ROW_LEVEL]
    return tuple(section._replace(parent=moved[section.parent]) for section in sections)

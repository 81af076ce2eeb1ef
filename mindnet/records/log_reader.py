"""Parses a note as a decision log: finds which headings or rows are its entries, and reads each."""

import re
from collections import Counter
from collections.abc import Iterator
from heapq import merge

from mindnet.model.note import Note, Section
from mindnet.records.log_entries import EntryReader
from mindnet.records.log_faults import faults_of_headings, faults_of_rows
from mindnet.records.log_headings import (
    MIN_ENTRIES,
    Head,
    commonest_prefix,
    headings_with_ids,
    is_link_to_record,
    numbered_or_dated_headings,
)
from mindnet.records.log_model import ROW_LEVEL, Entry, ParsedLog, id_key
from mindnet.records.log_tables import Row, decision_column, rows_of
from mindnet.records.model import RecordWords
from mindnet.records.passages import passages_of

# A heading that repeats an id with one of these words continues that entry.
_FOLLOW_UP = re.compile(
    r"\b(?:revis|updat|amend|addend|append|continu|cont\b|correct|follow.?up|clarif|refine|outcome|result|part\b|v\d)",
    re.IGNORECASE,
)


def read_log(text: str, note: Note, words: RecordWords) -> ParsedLog:
    """Return the log's entries: headings with ids, or else rows with ids, or else numbered or dated headings."""
    passages, lines = passages_of(text, note), text.split("\n")
    rows = list(rows_of(passages, lines, words))

    def reader(prefix: str) -> EntryReader:
        return EntryReader(text, note, passages, prefix, words)

    heads = headings_with_ids(note, words)
    if len(heads) < MIN_ENTRIES and (chosen := _rows_of_decisions(note, rows, words)):
        prefix = commonest_prefix([row.id for row in chosen if not row.id.isdecimal()])
        sections = _sections_with_rows(note, chosen)
        entries = tuple(_row_entries(chosen, sections, reader(prefix), words))
        return ParsedLog(entries, prefix, sections, tuple(faults_of_rows(rows, chosen)))
    prefix = commonest_prefix([head.id for head in heads])
    heads = heads if prefix else numbered_or_dated_headings(note, words)
    if len(heads) < MIN_ENTRIES:
        return ParsedLog()
    entries = tuple(_heading_entries(note, heads, rows if prefix else [], reader(prefix)))
    return ParsedLog(entries, prefix, (), tuple(faults_of_headings(text, passages, entries, prefix)))


def _heading_entries(note: Note, heads: list[Head], rows: list[Row], reader: EntryReader) -> Iterator[Entry]:
    summaries = {id_key(row.id): row for row in reversed(rows) if row.id and "status" in row.labels}
    counts = Counter(id_key(head.id) for head in heads)
    next_lines = [*(note.sections[head.section].line for head in heads[1:]), note.sections[0].last_line + 1]
    for head, next_line in zip(heads, next_lines, strict=True):
        section, key = note.sections[head.section], id_key(head.id)
        last_line = min(section.last_line, next_line - 1)
        status, relations, fields = reader.under_heading(head.section, last_line)
        is_follow_up = bool(head.id) and counts[key] > 1 and _FOLLOW_UP.search(head.title) is not None
        if status is None and key in summaries and not is_follow_up:
            status, in_summary, _ = reader.in_row(summaries[key])
            relations = (*relations, *in_summary)
        fields = {"date": head.date} | fields if head.date else fields
        yield Entry(head.id, head.title, head.section, section.line, last_line, status, relations, fields, is_follow_up)


def _rows_of_decisions(note: Note, rows: list[Row], words: RecordWords) -> list[Row]:
    """Return the rows that are entries. There are none if they link to records, for then the table is an index."""
    rows = [row for row in rows if row.id and decision_column(row.labels, words) is not None]
    prefix = commonest_prefix([row.id for row in rows if not row.id.isdecimal()])
    rows = [row for row in rows if (id_key(row.id)[0] == prefix if prefix else row.id.isdecimal())]
    ids = {row.passage.line: row.id for row in rows}
    linked = {link.line for link in note.links if link.line in ids and is_link_to_record(link.path, ids[link.line])}
    # Bare numbers that start again in each table only count its rows.
    are_ids = bool(prefix) or 2 * len(set(ids.values())) > len(rows)
    return rows if len(rows) >= MIN_ENTRIES and are_ids and 2 * len(linked) <= len(rows) else []


def _sections_with_rows(note: Note, rows: list[Row]) -> tuple[Section, ...]:
    """Return the note's sections, and among them one for each row, with its id as the heading."""
    added = (
        Section(row.passage.line, row.passage.line, ROW_LEVEL, row.id, row.passage.section, None, True) for row in rows
    )
    sections = [note.sections[0], *merge(note.sections[1:], added, key=lambda section: section.line)]
    moved = [number for number, section in enumerate(sections) if section.level != ROW_LEVEL]
    return tuple(section._replace(parent=moved[section.parent]) for section in sections)


def _row_entries(
    rows: list[Row], sections: tuple[Section, ...], reader: EntryReader, words: RecordWords
) -> Iterator[Entry]:
    numbers = (number for number, section in enumerate(sections) if section.level == ROW_LEVEL)
    for row, number in zip(rows, numbers, strict=True):
        column = row.labels.index("title") if "title" in row.labels else decision_column(row.labels, words) or 0
        title = row.cells[column].text.replace("**", "").replace("\\|", "|") if column < len(row.cells) else ""
        is_follow_up = _FOLLOW_UP.search(row.cells[0].text) is not None
        yield Entry(row.id, title, number, row.passage.line, row.passage.line, *reader.in_row(row), is_follow_up)

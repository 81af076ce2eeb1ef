"""Reads the date of a decision record from its text or its file name, for `--where date`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import chain

from mindnet.model.names import as_name
from mindnet.records.file_names import naming_path
from mindnet.records.log_model import Entry
from mindnet.records.model import SUPERSEDED, RecordStatus, RecordWords, phrase_of
from mindnet.vault.records.record_collection import Record
from mindnet.vault.state import VaultState

# The labels of a record's own date, in order of preference. "Review date" and the like do not count.
_LABELS = (
    *("date", "datum", "fecha", "data", "дата", "日付", "日期", "날짜"),
    *("decision date", "date decided", "decided", "decided on", "date accepted", "accepted date"),
    *("accepted on", "originally accepted"),
    *("created", "created date", "date created", "creation date", "start date", "date started"),
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
# With slashes or dashes, the day may come first or second, so such a date fits two of these.
_FORMS = (
    rf"{_YEAR}[-/._年](?P<month>\d\d?)[-/._月](?P<day>\d\d?)",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.]{_YEAR}",
    rf"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/]{_YEAR}",
    rf"{_DAY}[- ](?:of )?{_MONTH},?[- ]{_YEAR}",
    rf"{_MONTH} {_DAY},? {_YEAR}",
)


def dates_of(vault: VaultState, record: Record) -> list[str]:
    """Returns the record's date as YYYY-MM-DD: two dates if day and month could be swapped, and none if it has none."""
    note, parsed = vault.note(record.path), record.parsed
    if days := [day for value in note.values("date") for day in first_date(value)]:
        return days
    lines = vault.notes.text(record.path).split("\n")
    head = lines[: min((part.line - 1 for part in parsed.parts), default=len(lines))]
    fields = sorted(_date_fields(head), key=lambda field: _LABELS.index(field[0]))
    status = _about_its_start(parsed.status, lines, head, vault.setup.records.words()) if parsed.status else []
    places = chain((value for _, value in fields), status, [naming_path(record.path).rpartition("/")[2]])
    return next(filter(None, map(first_date, places)), [])


def _about_its_start(status: RecordStatus, lines: list[str], head: list[str], words: RecordWords) -> Iterator[str]:
    """Yields the status text in which to look for the record's own date.

    That is the status line, unless it tells of a later event such as "superseded". Then it is each clause of that line
    or the header that says "accepted".
    """
    line = lines[status.line - 1]
    if not _is_later_event(status.text, words):
        yield line
        return
    for clause in re.split(r"[;→\n]|\. (?=\D)", "\n".join([line, *head])):
        said = phrase_of(clause).split()
        is_acceptance = any(words.statuses.whole.get(word) == "accepted" for word in said[:3])
        if is_acceptance and not _is_later_event(" ".join(said), words):
            yield clause


def _is_later_event(phrase: str, words: RecordWords) -> bool:
    """Whether the words say that a record was superseded, deprecated or amended, which happens after its own date."""
    said = [phrase, *phrase.split()]
    return "amended" in said or any(words.statuses.whole.get(word) in (SUPERSEDED, "deprecated") for word in said)


def entry_dates(entry: Entry) -> list[str]:
    """Returns the date of a log's entry, as `dates_of` does that of a record."""
    labels = (*_LABELS, "when")
    return next(filter(None, (first_date(entry.fields.get(as_name(label), "")) for label in labels)), [])


def _date_fields(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Yields each date label with the text that may hold its value: after it, in the next cell, or below it."""
    rows = [re.split("[|·•]", line) for line in lines if any(map(str.isalnum, line))]
    for row, below in zip(rows, [*rows[1:], []], strict=False):
        for column, cell in enumerate(row):
            name = re.split(r"[:：]|\d{2}", cell, maxsplit=1)[0]
            value = cell.removeprefix(name)
            if (label := phrase_of(name)) in _LABELS:
                nearby = [*row[column + 1 : column + 2], *below[column : column + 1]]
                # A neighbour that starts with a label is another field.
                texts = [value] if any(map(str.isalnum, value)) else (text for text in nearby if not _is_field(text))
                yield from ((label, text) for text in texts)


def _is_field(text: str) -> bool:
    name, colon, _ = text.partition(":")
    return bool(colon) and not any(map(str.isdigit, name))


def first_date(text: str) -> list[str]:
    """Returns the text's first date as YYYY-MM-DD, in a list: of two if day and month are ambiguous, or empty."""
    if "19" not in text and "20" not in text:
        return []
    text = text.replace("\xa0", " ").lower()
    starts: dict[str, int] = {}
    for form in _FORMS:
        if found := re.search(rf"(?<!\d){form}(?!\d)", text):
            month = int(found["month"]) if found["month"].isdecimal() else _MONTHS.index(found["month"]) + 1
            with suppress(ValueError):
                starts.setdefault(date(int(found["year"]), month, int(found["day"])).isoformat(), found.start())
    return sorted(day for day, start in starts.items() if start == min(starts.values()))

"""Reads the latest records of a collection and its template, from which a new record takes its form."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from mindnet.model.note import is_note, note_name
from mindnet.notes.reader import body_blocks, parse_note
from mindnet.records.file_names import is_template, naming_path, record_name, title_after_number
from mindnet.records.header_fields import HeadField, head_end, head_fields, title_section
from mindnet.records.model import PARTS, STATUS, RecordWords, phrase_of
from mindnet.records.standard_sections import heading_kind
from mindnet.text.decoding import Unreadable, decode
from mindnet.vault.records.recognize_records import folders_around
from mindnet.vault.records.record_collection import Record
from mindnet.vault.state import VaultState

# How many of the latest records show what is usual.
RECENT = 10
_PLACEHOLDER = re.compile(r"[\[{<]|\b(?:n{3,}|x{3,}|title|titel|titre|template|vorlage|name|number)\b", re.IGNORECASE)
_LEADING_NUMBER = re.compile(
    r"\W*+(?:[^\W\d_]{1,20}+[-_ #.]{0,2}+){0,4}((?:19|20)\d\d-\d{3,4}+|\d{1,8}+)(?![^\W_])"
    r"[\])*]*+(?:\s*+[.:|\u2013\u2014-]++)?\s*+"
)
_NUMBER_LABELS = frozenset(("id", "number", "no", "nr", "num", "title", "aliases", "alias"))


class Sample:
    """An existing record or a template, parsed so that a new record can copy its form."""

    def __init__(self, path: str, text: str, words: RecordWords, line_end: str = "\n") -> None:
        text = text.replace("\xa0", " ")
        self.path, self.lines, self.line_end, self._words = path, text.split("\n"), line_end, words
        self.note = parse_note(text)
        self.name = naming_path(path).rpartition("/")[2]
        self.heading = self.note.sections[1] if title_section(self.note, words) else None
        # Without the title.
        self.sections = self.note.sections[2 if self.heading else 1 :]
        self.head_end = head_end(self.lines, self.note, words)
        self.fields = head_fields(self.lines, self.note, words)

    @cached_property
    def headings(self) -> set[str]:
        return {phrase_of(section.heading) for section in self.sections}

    @cached_property
    def kinds(self) -> set[str]:
        """The kinds of standard section that this record or template has, such as context, decision and status."""
        return {found[0] for section in self.sections if (found := heading_kind(section.heading, self._words))}

    @cached_property
    def title(self) -> str:
        """The title heading, or else the `title` property. A leading record number is kept."""
        return self.heading.heading if self.heading else next(iter(self.note.values("title")), "")

    def field_like(self, other: HeadField) -> HeadField | None:
        return next((field for field in self.fields if field[:2] == other[:2]), None)

    def text_of(self, field: HeadField) -> str:
        """Returns a field's value, including its continuation lines."""
        return "\n".join([field.value, *self.lines[field.line : field.last_line]])

    def number_in(self, text: str) -> re.Match[str] | None:
        return leading_number(text, self.path)

    def holds_number(self, field: HeadField, others: list["Sample"]) -> bool:
        """Whether the field is the one that holds the record's own number, as in `id: ADR-012`.

        Its value must start with that number. Also, either its label is one such as "id", or most of the `others` have
        their own number in the same field.
        """
        if not self.number_in(field.value):
            return False
        if field.label in _NUMBER_LABELS or self._words.is_name(
            field.label.removesuffix(" number").removesuffix(" id")
        ):
            return True
        alike = [
            other.number_in(same.value)
            for other in others
            if other.path != self.path and (same := other.field_like(field))
        ]
        return 2 * sum(map(bool, alike)) > len(alike)


def leading_number(text: str, path: str) -> re.Match[str] | None:
    """Matches this record's number at the start of a title or value, as in "ADR-012: ". Its digits are the group 1."""
    found = _LEADING_NUMBER.match(text)
    return found if found and is_own_number(text, found.span(1), path) else None


def is_own_number(text: str, span: tuple[int, int], path: str) -> bool:
    """Whether these digits are the record's number, and no part of a term such as "S3" or "Python 3" on record 3."""
    name, digits = record_name(path), text[slice(*span)].partition("-")[0]
    if not name or len(digits) > 8 or int(digits) != name.number:
        return False
    before, after = text[: span[0]], text[span[1] :]
    word = phrase_of(before).rpartition(" ")[2]
    if digits.startswith("0") or word in ("adr", *name.prefix):
        return True
    if before[-1:].isalpha() and not re.match(r"[.:]\s", after):
        return False
    # The title in the file's name has no number of its own, so digits that it repeats are part of the title.
    title = re.sub(r"[\W_]", "", title_after_number(path))
    return word + digits not in title if word else not title.startswith(digits + phrase_of(after).partition(" ")[0])


def without_number(title: str, record: Record) -> str:
    """Returns a record's title without the number that leads it."""
    found = leading_number(title, record.path)
    return (found and title[found.end() :]) or title


def read_sample(vault: VaultState, path: str) -> Sample | None:
    with suppress(Unreadable):
        data = vault.source.read(path)
        line_end = "\r\n" if 2 * data.count(b"\r\n") > data.count(b"\n") else "\n"
        return Sample(path, decode(data).text, vault.setup.records.words(), line_end)
    return None


class Samples:
    """The latest records of a collection, whose form a new record copies. `recent` has the latest first."""

    def __init__(self, vault: VaultState, series: list[Record]) -> None:
        self.recent = [sample for record in series[: -RECENT - 1 : -1] if (sample := read_sample(vault, record.path))]
        # How many of them have each heading.
        self.headings = Counter(heading for sample in self.recent for heading in sample.headings)
        self._words = vault.setup.records.words()

    def is_usual(self, count: int, *, least: int) -> bool:
        """Whether `count` is at least half of the recent records, and no less than `least`."""
        return count >= least and 2 * count >= len(self.recent)

    def fields_like(self, field: HeadField) -> list[tuple[Sample, HeadField]]:
        """Returns the records that have a field of this label and form, each with that field."""
        return [(sample, same) for sample in self.recent if (same := sample.field_like(field))]

    @cached_property
    def model(self) -> Sample | None:
        """The record to copy for a new one: the latest with the usual title, fields and sections, and so no stub."""

        def features(sample: Sample) -> set[str]:
            labels = {field.label for field in sample.fields} & {STATUS, "date"}
            return labels | ({"title"} if sample.title else set()) | sample.kinds.intersection(PARTS)

        counts = Counter(feature for sample in self.recent for feature in features(sample))
        usual = {feature for feature, count in counts.items() if 2 * count > len(self.recent)}
        parts = {text for text in self.headings if 3 * self.headings[text] > 2 * len(self.recent) > 6}
        parts = {text for text in parts if heading_kind(text, self._words)}

        def fit(sample: Sample) -> tuple[int, bool]:
            # One unusual heading is a slip, and several are a new form.
            return len(features(sample) & usual), len(parts - sample.headings) != 1 or self._has_new_part(sample)

        return max(self.recent, key=fit, default=None)

    def _has_new_part(self, sample: Sample) -> bool:
        return sum(self.headings[text] < 3 and bool(heading_kind(text, self._words)) for text in sample.headings) > 1


def find_template(vault: VaultState, folder: str, top: str, samples: Samples) -> Sample | None:
    """Returns the template for a new record in `folder`: the nearest one whose headings fit the recent records.

    The search goes up from `folder`. Above `top`, the collection's folder, a template must fit more closely.
    """
    words = vault.setup.records.words()
    usual = {heading for heading, count in samples.headings.items() if 2 * count > len(samples.recent)}
    is_inside = True
    for place in folders_around(folder):
        found = []
        for path in _template_files(vault, place):
            called = phrase_of(note_name(path)).split()
            is_named = any(map(words.is_name, called))
            if (
                (is_inside or is_named or len(usual) > 2)
                and "review" not in called
                and (sample := _as_form(vault, path))
            ):
                shared = len(sample.headings & usual)
                # One from outside the collection may be meant for other notes.
                if (is_inside and (shared or sample.kinds or not usual)) or (usual and 3 * shared >= 2 * len(usual)):
                    found.append(((shared, is_named, -len(path)), sample))
        if found:
            return max(found, key=lambda pair: pair[0])[1]
        is_inside = is_inside and place != top
    return None


def _template_files(vault: VaultState, folder: str) -> Iterator[str]:
    """Yields the templates in a folder and in its folder for templates, including hidden and excluded ones."""
    for name in vault.source.names_in(folder):
        path = posixpath.join(folder, name)
        if is_note(name) and is_template(path) and not vault.record(path):
            yield path
        elif name.lower().lstrip("._") in ("template", "templates"):
            yield from (f"{path}/{inner}" for inner in vault.source.names_in(path) if is_note(inner))


def _as_form(vault: VaultState, path: str) -> Sample | None:
    """Parses a template file, or the template shown in one of its code blocks.

    Returns None if the file is unreadable, or turns out to be a real record.
    """
    if not (sample := read_sample(vault, path)):
        return None
    # A guide may show the form in a block of code.
    for block in body_blocks("\n".join(sample.lines), without=()) if len(sample.kinds) < 2 else ():
        if block.kind == "fence":
            text = "\n".join([*sample.lines[block.start + 1 : block.end - 1], ""])
            if len((inner := Sample(path, text, vault.setup.records.words(), sample.line_end)).kinds) > 1:
                return inner
    number = sample.number_in(sample.title)
    is_real = number and number.end() < len(sample.title) and not _PLACEHOLDER.search(sample.title)
    return None if is_real else sample

"""Finds the labelled values at the top of a record: properties, `Label: value` lines, cells and short sections."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from mindnet.model.note import Note
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.records.model import STATUS, RecordWords, phrase_of
from mindnet.records.standard_sections import heading_kind

_PROPERTY = re.compile(r"""(?P<label>[^\s#:-][^:]*+):(?: ++|$)(?P<value>".*"|'.*'|.*?)(?:(?<!\S)#.*)?$""")
_LABEL = re.compile(
    r"(?:^[\s>]*+(?:[-*+] ++)?|(?P<separator> [·•|] ))(?P<open>[*_]{0,2})"
    r"(?P<label>[^\W\d_][\w/&()-]*+(?: [\w/&()-]++){0,3})(?P<close>[*_]{0,2} ?(?:::?|：)[*_]{0,2})(?:\s++|$)"
)
_LINE_BREAK_OR_COMMENT = re.compile(r"<br ?/?>|\\$|<!--")
_HEADING_WITH_VALUE = re.compile(r"#++ (?P<label>[^:]++): ++(?=\S)")
_CELL = re.compile(r"\| ?((?:[^|\\]|\\.)*+)(?=\|)")
TABLE_RULE = re.compile(r"[\s|:]*+-[\s|:-]*+$")
_DATE_HEADINGS = ("date", "datum", "fecha")


class HeadField(NamedTuple):
    """A metadata field at the top of a record, such as `Date: …`. Of a multi-line value, `value` is the first line."""

    # In lower case and without punctuation.
    label: str
    form: Literal["property", "line", "cell", "section"]
    line: int
    column: int
    value: str
    last_line: int


def title_section(note: Note, words: RecordWords) -> int | None:
    """Returns the section number of the record's title, which is always 1, or None if it has no title heading."""
    first, later = note.sections[1:2], note.sections[2:]
    if not first:
        return None
    if all(section.level > first[0].level for section in later):
        return 1
    return 1 if first[0].level == 1 and not heading_kind(first[0].heading, words) else None


def head_end(lines: list[str], note: Note, words: RecordWords) -> int:
    """Returns the last line of the record's header: its title and metadata, up to the first ordinary section."""
    sections = note.sections[2 if title_section(note, words) else 1 :]
    if len(sections) > 1 and not heading_kind(sections[0].heading, words):
        fields = _body_fields(lines, range(sections[0].line + 1, sections[1].line))
        sections = sections[any(words.headings.meaning(field.label) == STATUS for field in fields) :]
    return sections[0].line - 1 if sections else note.sections[0].last_line


def head_fields(lines: list[str], note: Note, words: RecordWords) -> list[HeadField]:
    """Returns the record's metadata: its properties, its header's fields, and its Status and Date sections."""
    start = frontmatter_length(lines)
    fields = [*_properties(lines, start), *_body_fields(lines, range(start + 1, head_end(lines, note, words) + 1))]
    sections = note.sections[2 if title_section(note, words) else 1 :]
    ends = [*(section.line for section in sections[1:]), len(lines) + 1]
    for section, end in zip(sections, ends, strict=False):
        if section.level != sections[0].level:
            continue
        label, line = phrase_of(section.heading), lines[section.line - 1]
        if named := _HEADING_WITH_VALUE.match(line):
            if words.headings.meaning(label := phrase_of(named["label"])) == STATUS:
                fields.append(HeadField(label, "line", section.line, named.end(), line[named.end() :], section.line))
        elif label in _DATE_HEADINGS or words.headings.meaning(label) == STATUS:
            filled = [number for number in range(section.line + 1, end) if lines[number - 1].strip("-= \t")]
            if filled:
                fields.append(HeadField(label, "section", filled[0], 0, lines[filled[0] - 1].rstrip(), filled[-1]))
    return fields


def _properties(lines: list[str], length: int) -> Iterator[HeadField]:
    for number in range(2, length):
        if found := _PROPERTY.match(lines[number - 1]):
            last = number
            while last + 1 < length and lines[last].startswith((" ", "\t", "-")):
                last += 1
            label = phrase_of(found["label"])
            yield HeadField(label, "property", number, found.start("value"), found["value"].rstrip(), last)


def _body_fields(lines: list[str], numbers: range) -> Iterator[HeadField]:
    number = numbers.start
    while number < numbers.stop:
        line, last = lines[number - 1], number
        if line.lstrip().startswith("|"):
            while last + 1 < numbers.stop and lines[last].lstrip().startswith("|"):
                last += 1
            yield from _cells({at: lines[at - 1] for at in range(number, last + 1)})
        elif _LABEL.match(line):
            while last + 1 < numbers.stop and _continues(line, lines[last]):
                last += 1
            yield from _labelled(line, number, last)
        number = last + 1


def _continues(field: str, line: str) -> bool:
    """Whether a line belongs to the value of the field above it."""
    if not line.strip("> \t") or line.lstrip().startswith(("#", "|", "```", "~~~", "<", "---")):
        return False
    is_indented = len(line) - len(line.lstrip()) > len(field) - len(field.lstrip())
    return is_indented or not _LABEL.match(line)


def _labelled(line: str, number: int, last: int) -> Iterator[HeadField]:
    for found, following in pairwise([*_LABEL.finditer(line), None]):
        if found:
            rest = line[found.end() : following.start() if following else None]
            value = _LINE_BREAK_OR_COMMENT.split(rest, maxsplit=1)[0].rstrip()
            # In `**Status: Accepted**` the emphasis closes after the value.
            if found["open"] and found["open"] not in found["close"]:
                value = value.removesuffix(found["open"])
            yield HeadField(phrase_of(found["label"]), "line", number, found.end(), value, last)


def _cells(rows: dict[int, str]) -> Iterator[HeadField]:
    """Yields the fields of a metadata table: either `label | value` rows, or a header of labels over one row."""
    table = {number: list(_CELL.finditer(row)) for number, row in rows.items() if not TABLE_RULE.match(row)}
    first, *others = table.values() or [[]]
    labels = [phrase_of(cell[1]) for cell in first]
    if len(others) == 1 and (len(first) > 2 or {STATUS, "date"} == set(labels)):
        pairs = [(max(table), *pair) for pair in zip(first, others[0], strict=False)]
    else:
        pairs = [(number, cells[0], cells[1]) for number, cells in table.items() if len(cells) == 2]
    for number, label, cell in pairs:
        if phrase := phrase_of(label[1]):
            column = cell.end(1) - len(cell[1].lstrip()) if cell[1].strip() else cell.start(1)
            yield HeadField(phrase, "cell", number, column, cell[1].strip(), number)

"""The data types for a decision log, which is one note with many decisions, and the names of logs and entries."""

import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from mindnet.model.note import Fault, Note, Section, note_name
from mindnet.records.model import RecordRelation, RecordStatus

# A row of a table counts as a section below the deepest level of heading.
ROW_LEVEL = 7
# The parts of an id, in lower case and without leading zeros: `("d", "12")` for D-012.
IdKey: TypeAlias = tuple[str, ...]

# Not compiled here, since most vaults never need them.
_LOG_NAME = r"(?:(?<![^\W\d_])|(?<=[a-z])(?=[A-Z]))(?i:decisions|decisions?[-_. ]?(?:log|register)|adrs)$"
# D-012, D12, Decision #1, D-AUTH-3, D-12a, D1.2 and DEC-2026-001.
ID_PATTERN = (
    r"(?P<prefix>[^\W\d_]{1,12}+(?:[-_\u2010\u2011][A-Za-z]{1,12}+(?=[-_]?\d))?)(?P<gap>[-_ \xa0\u2010\u2011]?#?)"
    r"(?P<digits>\d{1,8}+)(?P<tail>(?:[-.]\d{1,6}+){0,3}+(?:-?[A-Za-z](?![\w-]))?)(?![^\W_])"
)


class Entry(NamedTuple):
    """One decision of a log: a heading with its text, or a row of a table."""

    # As written, such as "D-012" or "7". Empty for an entry that has only a date.
    id: str
    title: str
    # Its number among the sections of the log's note, in which each row is a section too.
    section: int
    line: int
    last_line: int
    status: RecordStatus | None
    relations: tuple[RecordRelation, ...]
    # Its labelled lines or its cells, by their normalised label. "date" may also come from its heading.
    fields: dict[str, str]
    # Whether it adds to an earlier entry with the same id, as "D-12 (revised)" does.
    is_follow_up: bool = False
    # The status in its row of a table that sums up the headings.
    summary_status: RecordStatus | None = None

    @property
    def has_prefix(self) -> bool:
        """Whether the id starts with a letter, as "D-12" does. Only such an id can be cited from outside the log."""
        return self.id[:1].isalpha()


class ParsedLog(NamedTuple):
    """A note parsed as a decision log. It depends only on the note's text and the word lists."""

    # In the order of the file. Empty if the note is no log.
    entries: tuple[Entry, ...] = ()
    # The first word of the entries' ids in lower case, such as "d". Empty for numbered and dated headings.
    prefix: str = ""
    # The note's sections with one more for each row, and each entry's parts inside it. Empty if that changes nothing.
    sections: tuple[Section, ...] = ()
    # What looks like an entry and could not be read as one.
    faults: tuple[Fault, ...] = ()
    # The ids of decisions that stand in the log only as a list item or as a row that is no entry.
    other_ids: frozenset[IdKey] = frozenset()


@lru_cache(maxsize=4096)
def has_log_name(path: str) -> bool:
    """Returns whether the note's name ends in "decisions", "decision log", "decision register" or "ADRs"."""
    # This is asked of every note, and the first test spares nearly all of them the pattern.
    end = path[-27:].lower()
    return ("decision" in end or "adrs" in end) and re.search(_LOG_NAME, note_name(path)) is not None


@lru_cache(maxsize=1024)
def id_key(text: str) -> IdKey:
    """Returns a key that is equal for all spellings of an id, such as D-012, d12 and "D 12"."""
    return tuple(part.lstrip("0") or "0" for part in re.findall(r"[^\W\d_]+|\d+", text.lower()))


def with_rows(note: Note, sections: tuple[Section, ...]) -> Note:
    """Returns the note with a section for each table row, and its links and fields renumbered to match.

    `sections` has the note's own sections and those for the rows, in order.
    """
    rows = {section.line: number for number, section in enumerate(sections) if section.level == ROW_LEVEL}
    moved = [number for number, section in enumerate(sections) if section.level != ROW_LEVEL]

    def at(line: int, section: int) -> int:
        return rows.get(line, moved[section])

    return note._replace(
        sections=sections,
        blocks={name: moved[section] for name, section in note.blocks.items()},
        links=tuple(link._replace(section=at(link.line, link.section)) for link in note.links),
        ignores=tuple(ignore._replace(section=at(ignore.line, ignore.section)) for ignore in note.ignores),
        fields=tuple(field._replace(section=at(field.line, field.section)) for field in note.fields),
        anchors=tuple(anchor._replace(section=at(anchor.line, anchor.section)) for anchor in note.anchors),
        github_links=None,
    )

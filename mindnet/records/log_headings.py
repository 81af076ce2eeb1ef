"""Finds the headings of a decision log that are its entries: those with an id, a number or a date."""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from mindnet.model.note import Note, Section
from mindnet.records.file_names import record_name
from mindnet.records.log_model import ID_PATTERN, id_key
from mindnet.records.model import RecordWords, phrase_of
from mindnet.records.standard_sections import heading_kind
from mindnet.records.tokens import DATE_PATTERN

MIN_ENTRIES = 2
# A heading's own date is among its first few.
_MAX_DATES = 10
# Markup, emoji and an HTML anchor may stand before an id.
_LEAD = r"(?:<[^<>]{0,200}+>|[\W_]){0,12}+"
_ID = re.compile(rf"{_LEAD}(?P<id>{ID_PATTERN})")
# "7. Title", "7 — Title", "07 Title", "#7 Title" and "2.7 Title", but not "7 ways".
_NUMBER = re.compile(
    rf"{_LEAD}(?P<id>\d{{1,5}}+(?P<dotted>\.\d\d?+)?+)"
    r"(?:[.):\]]|[*\s]++[-–—·|]|(?<=0\d\d|#\d\d)|(?<=0\d|#\d)|(?(dotted)|(?!)))[*\s]++(?=\S)"
)
_DATE_AND_TIME = rf"(?P<date>\d{{4}}-\d\d-\d\d(?=T\d)|{DATE_PATTERN})(?:T\d[\d:.+-]*+Z?| \d\d?(?::\d\d)++)?"
_DATE = re.compile(rf"(?<![\w-]){_DATE_AND_TIME}", re.IGNORECASE)
_LEADING_DATE = re.compile(_LEAD + _DATE_AND_TIME, re.IGNORECASE)
_AROUND_A_TITLE = " \t*_~:：.,-–—·|"
_EMPTY_BRACKETS = re.compile(r"\(\s*\)|\[\s*\]|^[\])]+(?:\([^()]*+\))?")
_MARKS = re.compile(
    r"(?P<code>`[^`]++`)|\*\*|~~|(?<![\w*])\*(?P<stressed>[^\s*][^*]*+)\*|(?P<break><br ?/?>)|\{#[\w-]++\}$"
)
# Versions, quarters and questions.
_OTHER_SERIES = frozenset(("v", "q", "oq"))


class EntryHead(NamedTuple):
    """The id, title and date in the heading or table row that starts an entry."""

    section: int
    id: str
    title: str
    date: str = ""


def leading_id(text: str, words: RecordWords) -> re.Match[str] | None:
    """Returns the match of the id that the text starts with. "D-1" and "Decision 1" are ids, but "Phase 1" is not."""
    found = _ID.match(text)
    if found is None or (word := id_key(found["prefix"])[0]) in _OTHER_SERIES or _DATE.match(text, found.start("id")):
        return None
    is_acronym = found["prefix"].isupper() and (len(word) <= 4 or found["gap"].strip() != "" or not found["gap"])
    return found if is_acronym or words.is_name(word) else None


def commonest_prefix(ids: list[str]) -> str:
    """Returns the most frequent prefix of the ids, such as "d", or "" if no two different ids share one."""
    prefixes = Counter(key[0] for key in dict.fromkeys(map(id_key, ids)))
    return next((prefix for prefix, count in prefixes.most_common(1) if count >= MIN_ENTRIES), "")


def count_index_lines(note: Note, ids: dict[int, str]) -> int:
    """Counts the lines that start with an id and link to the record file with that number.

    Many such lines mean that the note is an index of records, not a log. `ids` maps line numbers to their ids.
    """
    names = ((link.line, record_name(link.path)) for link in note.links if link.line in ids)
    return len({line for line, name in names if name and name.digits and str(name.number) in id_key(ids[line])})


def headings_with_ids(note: Note, words: RecordWords) -> list[EntryHead]:
    """Returns the headings that are entries with an id, such as "D-12: Pots". A date may precede the id.

    Only ids with the most frequent prefix count. The result is empty if most of them link to records, as in an index.
    """
    heads = []
    for number, section in enumerate(note.sections[1:], 1):
        dated = _LEADING_DATE.match(section.heading)
        if found := leading_id(section.heading[dated.end() if dated else 0 :], words):
            head = _head(number, found)
            heads.append(head._replace(date=dated["date"]) if dated else head)
    prefix = commonest_prefix([head.id for head in heads])
    heads = _outermost(note, [head for head in heads if id_key(head.id)[0] == prefix])
    ids = {note.sections[head.section].line: head.id for head in heads}
    is_index = 2 * count_index_lines(note, ids) > len(heads)
    return heads if commonest_prefix([head.id for head in heads]) and not is_index else []


def numbered_or_dated_headings(note: Note, words: RecordWords) -> list[EntryHead]:
    """Returns the headings that are entries with a number ("7. Pots") or a date, from the level with the most."""
    groups: dict[tuple[int, bool], list[EntryHead]] = {}
    # The date of each section whose heading is only a date.
    days: dict[int, str] = {}
    for number, section in enumerate(note.sections[1:], 1):
        title, date = _without_date(section.heading)
        found = _NUMBER.match(section.heading)
        if found and not _DATE.match(section.heading, found.start("id")):
            # "2.1" is a part of the entry "2.", but an entry below "2. Decisions" or below a heading without a number.
            outer = _NUMBER.match(note.sections[section.parent].heading) if found["dotted"] else None
            if outer and not _is_part(_head(0, outer).title, words):
                continue
            head = _head(number, found)
        elif date and not phrase_of(title):
            days[number] = date
            continue
        elif date or section.parent in days:
            head = EntryHead(number, "", title, date)
        else:
            continue
        if number != note.title and not _is_part(head.title, words):
            dated = head._replace(date=head.date or days.get(section.parent, ""))
            groups.setdefault((section.level, bool(head.id)), []).append(dated)
    heads = max(groups.values(), key=len, default=[])
    # Numbers that restart in each group are not unique, so they cannot be ids.
    has_ids = 2 * len({head.id for head in heads}) > len(heads)
    return heads if has_ids else [head._replace(id="") for head in heads]


def with_stray_parts(note: Note, heads: list[EntryHead], words: RecordWords) -> tuple[Section, ...]:
    """Returns the note's sections, with headings such as "Context" made children of the entry above them.

    This handles logs that write `## Context` at the same level as `## D-1`. After the first such heading, all headings
    up to the next entry belong to the entry. After the last entry, only headings that name a part do.
    """
    sections = list(note.sections)
    for head, stop in zip(heads, [*(head.section for head in heads[1:]), len(sections)], strict=True):
        top, has_begun = sections[head.section], False
        for number in range(head.section + 1, stop):
            found = sections[number]
            if found.level > top.level:
                continue
            is_group = stop < len(sections) and sections[stop].line <= found.last_line
            if is_group or found.level < top.level or not (has_begun or _is_part(found.heading, words)):
                break
            has_begun = stop < len(sections)
            sections[number] = found._replace(parent=head.section)
            sections[head.section] = top._replace(last_line=found.last_line)
    return tuple(sections)


def _is_part(title: str, words: RecordWords) -> bool:
    """Returns whether a heading only names a part of a record: "Context" does, and "Decision: clay pots" does not."""
    return not title.partition(":")[2].strip() and title.count(" ") < 3 and heading_kind(title, words) is not None


def _head(section: int, found: re.Match[str]) -> EntryHead:
    return EntryHead(section, found["id"], *_without_date(found.string[found.end() :].removeprefix("`")))


def _without_date(text: str) -> tuple[str, str]:
    """Splits the text into a title, and the date that stands at its start or end, if there is one."""
    for found in islice(_DATE.finditer(text), _MAX_DATES):
        before, after = text[: found.start()], text[found.end() :]
        if before.endswith("(") and not after.startswith(")"):
            return _trimmed(text), found["date"]
        if not phrase_of(before) or (not phrase_of(after) and before.rstrip()[-1] in "([-–—·|,:"):
            return _trimmed(before + after), found["date"]
        if before.endswith("(") and after.startswith(")"):
            return _trimmed(text), found["date"]
    return _trimmed(text), ""


def without_marks(title: str) -> str:
    """Returns a title without its emphasis, strike-through, line breaks and anchor. Code stays as it is."""
    return _MARKS.sub(lambda found: found["code"] or found["stressed"] or " " * bool(found["break"]), title)


def _trimmed(title: str) -> str:
    return _EMPTY_BRACKETS.sub("", without_marks(title.lstrip("*_~"))).strip(_AROUND_A_TITLE)


def _outermost(note: Note, heads: list[EntryHead]) -> list[EntryHead]:
    """Drops each heading that lies inside an entry and repeats or extends its id, as "D-4.1" does inside "D-4"."""
    kept: list[EntryHead] = []
    for head in heads:
        outer = id_key(kept[-1].id) if kept else None
        is_inside = bool(kept) and note.sections[head.section].line <= note.sections[kept[-1].section].last_line
        if not (outer and is_inside and id_key(head.id)[: len(outer)] == outer):
            kept.append(head)
    return kept

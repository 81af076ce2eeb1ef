"""Finds a record's context, options, decision and consequences, and checksums their lines to detect template text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from zlib import crc32

from mindnet.model.note import Note, Section
from mindnet.records.file_names import parse_record_name
from mindnet.records.model import PARTS, STATUS, LineChecksums, RecordPart, RecordWords, phrase_of
from mindnet.records.split_passages import Passage

# A part with more lines than this is not template text.
_MAX_TEMPLATE_LINES = 60
_MAX_HEADING_WORDS = 8
_AROUND_A_HEADING = re.compile(r"<[^<>]*+>|\([^()]*+\)|\{[^{}]*+\}|:[a-z_]++:|^\W*+(?:[IVX]++|[A-Z])[.)]\s")
_HALVES = re.compile(r"[,&/+]| and | und | et | y ", re.IGNORECASE)
_AFTER_A_HEADING = re.compile(r"[:：]| [-–—] ")
_LABEL = re.compile(
    r"\W{0,12}?(?:\*\*|__)?(?P<label>[^\W_][\w &/-]{0,40}+)(?::?(?:\*\*|__):?|:(?!//)|\s*+\|)(?P<value>.*)"
)
_FILL_IN = re.compile(r"\{[^{}]*+\}|(?<!\[)\[[^\[\]]*+\](?![(\[\]])|<[^\W\d][\w ,.]*+>")


def heading_kind(heading: str, words: RecordWords) -> tuple[str, bool] | None:
    """Returns which part (or the status) a heading introduces, and whether ordinary notes use that heading too."""
    text = _AFTER_A_HEADING.split(_AROUND_A_HEADING.sub(" ", heading[:200]), maxsplit=1)[0]
    for phrase in map(phrase_of, (text, *_HALVES.split(text))):
        if phrase.count(" ") < _MAX_HEADING_WORDS and (kind := words.headings.meaning(phrase)):
            return kind, phrase in words.everyday
    return None


def section_kinds(note: Note, words: RecordWords) -> dict[int, tuple[str, bool]]:
    """Maps section numbers to the result of `heading_kind`. A title such as "Decision 4: Clay pots" is left out."""
    found = ((number, heading_kind(section.heading, words)) for number, section in enumerate(note.sections[1:], 1))
    kinds = {number: kind for number, kind in found if kind}
    first = note.sections[1] if 1 in kinds else None
    if first and first.level == 1 and (":" in first.heading or _heads_all_parts(note, kinds)):
        del kinds[1]
    return kinds


def has_title(note: Note, kinds: dict[int, tuple[str, bool]]) -> bool:
    """Returns whether the first heading is the record's title, and not an ordinary section such as "Summary"."""
    if len(note.sections) < 2 or note.sections[1].level > 1 or 1 in kinds:
        return False
    first = note.sections[1]
    name = parse_record_name(first.heading)
    is_named = name is not None and bool(name.prefix or name.digits.startswith("0"))
    return is_named or not first.has_own_text or _heads_all_parts(note, kinds)


def _heads_all_parts(note: Note, kinds: dict[int, tuple[str, bool]]) -> bool:
    """Returns whether the first heading has a higher level than the headings of all the record's parts."""
    later = [note.sections[number] for number in kinds if number > 1]
    return note.title == 1 or (bool(later) and all(section.level > 1 for section in later))


class PartFinder:
    def __init__(self, note: Note, passages: list[Passage], kinds: dict[int, tuple[str, bool]], words: RecordWords):
        self._note, self._kinds, self._words = note, kinds, words
        self._passages = [passage for passage in passages if not passage.is_property]
        self._starts = [passage.line for passage in self._passages]
        # A line is looked at for its part, for any part around that, and for the whole record.
        self._checksum = cache(self._compute_checksum)

    def parts(self) -> tuple[RecordPart, ...]:
        sections = self._note.sections
        headed = []
        for number, (kind, is_everyday) in self._kinds.items():
            if kind in PARTS:
                lines = self._checksums(self._lines(sections[number]))
                headed.append(RecordPart(kind, number, sections[number].line, is_everyday, lines))
        headed.sort(key=lambda part: (part.is_everyday, sections[part.section].level))
        return (*headed, *self._labelled({part.kind for part in headed}))

    def all_lines(self) -> LineChecksums:
        """Returns a checksum for each line of the record's prose, so that it can be compared with a template.

        Headings, the status and fields such as the date are left out. Returns None if it is too long to be template
        text.
        """

        def is_text(passage: Passage, line: str) -> bool:
            if passage.kind == "heading" or self._kinds.get(passage.section, ("",))[0] == STATUS:
                return False
            field = _LABEL.match(line.strip()) if passage.section <= 1 and passage.section not in self._kinds else None
            if field is None:
                return True
            is_sentence = len(field["label"].split()) > 3 or len(field["value"].split()) > _MAX_HEADING_WORDS
            return is_sentence or self._label_kind(field) in PARTS

        lines = (line for passage in self._passages for line in passage.text.split("\n") if is_text(passage, line))
        return self._checksums(lines)

    def _label_kind(self, field: re.Match[str]) -> str | None:
        return self._words.headings.meaning(phrase_of(field["label"]))

    def _labelled(self, headed: set[str]) -> Iterator[RecordPart]:
        """Yields the parts that have a label such as `**Decision:**` in place of a heading."""
        seen = set(headed)
        for index, passage in enumerate(self._passages):
            lines = passage.text.split("\n") if passage.kind in ("paragraph", "item", "row") else []
            for offset, line in enumerate(lines):
                field = _LABEL.match(line.strip())
                if field and (kind := self._label_kind(field)) in PARTS and kind and kind not in seen:
                    seen.add(kind)
                    is_everyday = phrase_of(field["label"]) in self._words.everyday
                    below = [found.text for found in self._passages[index + 1 : index + 2] if found.kind != "heading"]
                    text = field["value"].strip() or "\n".join(lines[offset + 1 :]) or "".join(below)
                    yield RecordPart(kind, 0, passage.line + offset, is_everyday, self._checksums(text.split("\n")))

    def _lines(self, section: Section) -> Iterator[str]:
        """Yields a section's lines of text. Of a part's heading, only the text after a colon counts."""
        first, last = bisect_left(self._starts, section.line), bisect_left(self._starts, section.last_line + 1)
        for passage in self._passages[first:last]:
            if passage.kind == "heading" and passage.section in self._kinds:
                yield from _AFTER_A_HEADING.split(passage.text, maxsplit=1)[1:]
            elif self._checksum(passage.text) is not None:
                yield from passage.text.split("\n")

    def _checksums(self, lines: Iterable[str]) -> LineChecksums:
        found: set[int] = set()
        for line in lines:
            if (checksum := self._checksum(line)) is not None:
                found.add(checksum)
                if len(found) > _MAX_TEMPLATE_LINES:
                    return None
        return frozenset(found)

    def _compute_checksum(self, text: str) -> int | None:
        """Returns the checksum of the text's words, or None if it is only a placeholder such as "TBD" or `{title}`."""
        filled = text
        # Fill-in fields may be nested.
        for _ in range(3 if "[" in text or "{" in text or "<" in text else 0):
            filled = _FILL_IN.sub("", filled)
        phrase = phrase_of(filled)
        if not phrase or self._words.placeholders.meaning(phrase) is not None:
            return None
        return crc32((phrase if filled == text else phrase_of(text)).encode())

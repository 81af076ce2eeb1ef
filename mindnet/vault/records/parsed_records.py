"""Parses notes as decision records, and caches the results by content.

This is a second pass over a note, since it depends on the word lists and the index must not.
"""

from typing import NamedTuple

from mindnet.index.index import Index
from mindnet.records.model import PARTS, ParsedRecord, RecordWords
from mindnet.sources.source import Source, content_id
from mindnet.text.decoding import Unreadable, decode
from mindnet.vault.records.configuration import RecordSetup

_ROW = b"records"
_EMPTY = ParsedRecord(None, (), (), None, "")


class RecordCache(NamedTuple):
    made_from: bytes
    words: RecordWords
    # By content id. None marks a note whose headings show that it need not be parsed.
    parsed_records: dict[bytes, ParsedRecord | None]


class ParsedRecords:
    def __init__(self, source: Source, index: Index, setup: RecordSetup, earlier: RecordCache | None) -> None:
        self._source, self._index = source, index
        # False if a note changed on disk before it could be parsed.
        self.is_complete = True
        if earlier is None or earlier.made_from != setup.made_from:
            earlier = index.load(_ROW, setup.made_from)
        self._earlier = earlier.parsed_records if earlier else {}
        self.words = earlier.words if earlier else setup.words()
        self._used: dict[bytes, ParsedRecord | None] = {}
        self.cache = RecordCache(setup.made_from, self.words, self._used)
        self._is_dirty = earlier is None

    def get(self, path: str) -> ParsedRecord:
        content = self._index.ids[path]
        if parsed := self._used.get(content) or self._earlier.get(content):
            self._used[content] = parsed
        return parsed or self._read(path)

    def if_it_has_parts(self, path: str) -> ParsedRecord | None:
        """Returns the parsed record, or None if the note has fewer than two of a record's usual sections."""
        content = self._index.ids[path]
        is_cached = content in self._earlier
        if not (self._earlier[content] if is_cached else self._has_parts(path)):
            self._used.setdefault(content, None)
            self._is_dirty |= not is_cached
            return None
        parsed = self.get(path)
        # The note may have been parsed for another reason, and the answer must not depend on that.
        return parsed if len({part.kind for part in parsed.parts if part.section}) > 1 else None

    def save(self) -> None:
        if self._is_dirty:
            self._index.save(_ROW, self.cache.made_from, self.cache)

    def _has_parts(self, path: str) -> bool:
        from mindnet.records.standard_sections import section_kinds

        kinds = section_kinds(self._index.note(path).on_github(), self.words).values()
        return len({kind for kind, _ in kinds if kind in PARTS}) > 1

    def _read(self, path: str) -> ParsedRecord:
        from mindnet.records.reader import read_record

        try:
            data = self._source.read(path)
            text = decode(data).text
        except Unreadable:
            return _EMPTY
        if content_id(data) != self._index.ids[path]:
            self.is_complete = False
            return _EMPTY
        # The result is cached by content, so it must not depend on the vault's link style.
        parsed = self._used[self._index.ids[path]] = read_record(text, self._index.note(path).on_github(), self.words)
        self._is_dirty = True
        return parsed

"""Notes read as decision records.

The index holds nothing that depends on the dictionary, so a note that may be a record is read a second time, and its
reading is kept by its content.
"""

from typing import NamedTuple

from mindnet.index.index import Index
from mindnet.index.store import sealed, unsealed
from mindnet.records.model import PARTS, ParsedRecord, RecordWords
from mindnet.sources.source import Source, content_id
from mindnet.text.decoding import Unreadable, decode
from mindnet.vault.records.configuration import RecordSetup

_ROW = b"records"
_NOTHING = ParsedRecord(None, (), (), None, "")


class RecordCache(NamedTuple):
    made_from: bytes
    words: RecordWords
    # By content. None for a note whose headings show that it needs no reading.
    readings: dict[bytes, ParsedRecord | None]


class ParsedRecords:
    def __init__(self, source: Source, index: Index, setup: RecordSetup, earlier: RecordCache | None) -> None:
        self._source, self._index = source, index
        # False if a note changed on disk before it could be parsed.
        self.is_complete = True
        if earlier is None or earlier.made_from != setup.made_from:
            earlier = unsealed(index.store.get(_ROW), setup.made_from)
        self._earlier = earlier.readings if earlier else {}
        self.words = earlier.words if earlier else setup.words()
        self._used: dict[bytes, ParsedRecord | None] = {}
        self.cache = RecordCache(setup.made_from, self.words, self._used)
        self._has_news = earlier is None

    def of(self, path: str) -> ParsedRecord:
        content = self._index.ids[path]
        if reading := self._used.get(content) or self._earlier.get(content):
            self._used[content] = reading
        return reading or self._read(path)

    def if_it_has_parts(self, path: str) -> ParsedRecord | None:
        content = self._index.ids[path]
        if content in self._earlier and self._earlier[content] is None:
            self._used.setdefault(content, None)
            return None
        if content not in self._earlier and not self._has_parts(path):
            self._used.setdefault(content, None)
            self._has_news = True
            return None
        reading = self.of(path)
        # It may have been read for another reason, and the answer must not depend on that.
        return reading if len({part.kind for part in reading.parts if part.section}) > 1 else None

    def save(self) -> None:
        if self._has_news and self._index.is_stored:
            self._index.store.save_apart(_ROW, sealed(self.cache, self.cache.made_from))

    def _has_parts(self, path: str) -> bool:
        from mindnet.records.section_parts import section_kinds

        kinds = section_kinds(self._index.note(path).on_github(), self.words).values()
        return len({kind for kind, _ in kinds if kind in PARTS}) > 1

    def _read(self, path: str) -> ParsedRecord:
        from mindnet.records.reader import read_record

        try:
            data = self._source.read(path)
            text = decode(data)[0]
        except Unreadable:
            return _NOTHING
        if content_id(data) != self._index.ids[path]:
            self.is_complete = False
            return _NOTHING
        reading = self._used[content_id(data)] = read_record(text, self._index.note(path).on_github(), self.words)
        self._has_news = True
        return reading

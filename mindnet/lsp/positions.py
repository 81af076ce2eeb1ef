"""Converts between a vault's paths and positions and the editor's URIs, 0-based lines and column units."""

import os

from lsprotocol import types

from mindnet.engine.snapshot import Snapshot
from mindnet.lsp.session import Session
from mindnet.model.finding import Place
from mindnet.rules.spans import Span, Spans

# For each position encoding, the codec and the bytes in a unit.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_BOM = "\ufeff"


class NoteView:
    """The note that a request is about, in one snapshot, with conversions to and from the editor's positions.

    pygls's own conversion is not used, since it wrongly treats U+2028 and form feeds as line ends.
    """

    def __init__(self, session: Session, snapshot: Snapshot, path: str) -> None:
        self.session, self.snapshot, self.path = session, snapshot, path
        self.vault, self.graph, self.spans = snapshot.vault, snapshot.graph, Spans(snapshot.graph)
        self.server = session.server

    def uri(self, path: str) -> str:
        if document := self.session.documents.get(path):
            return document.uri
        file = os.path.relpath(self.vault.file_of(path), self.vault.root)
        return (self.session.shown_root / file).as_uri()

    def range(self, span: Span) -> types.Range:
        start, end = (span.line, span.column), (span.end_line, span.end_column)
        return types.Range(self._position(span.file, *start), self._position(span.file, *end))

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.file), self.range(span))

    def place(self, position: types.Position) -> Place:
        """Converts an editor's position in this note to a `Place`."""
        line = position.line + 1
        mark = self._bom_before(self.path, line)
        column = column_at(mark + self.spans.line(self.path, line), position.character, self.server.encoding)
        return Place(self.path, line, max(column - len(mark), 0))

    def _position(self, path: str, line: int, column: int) -> types.Position:
        before = self._bom_before(path, line) + self.spans.line(path, line)[:column]
        return types.Position(line - 1, units_in(before, self.server.encoding))

    def _bom_before(self, path: str, line: int) -> str:
        """Returns the byte-order mark if the editor's line starts with one, since the editor counts it as a column."""
        document = self.session.documents.get(path)
        return _BOM if line == 1 and document and document.text.startswith(_BOM) else ""


def note_view(session: Session, path: str) -> NoteView | None:
    snapshot = session.snapshot()
    return NoteView(session, snapshot, path) if snapshot and snapshot.vault.has_note(path) else None


def units_in(text: str, encoding: str) -> int:
    """Returns the length of the text in code units of the encoding."""
    codec, size = _UNITS[encoding]
    return len(text.encode(codec, "surrogatepass")) // size


def column_at(line: str, units: int, encoding: str) -> int:
    """Converts an offset in code units to a character index. An offset inside a character gives that character."""
    codec, size = _UNITS[encoding]
    return len(line.encode(codec, "surrogatepass")[: units * size].decode(codec, "ignore"))

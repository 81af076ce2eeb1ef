"""Splits the text of an index of records into its tables and lists, and finds the statuses that they state."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from mindnet.model.note import Link, Note
from mindnet.records.model import RecordWords, phrase_of
from mindnet.records.split_passages import Passage, passages_of
from mindnet.records.status import status_in
from mindnet.records.tokens import tokens_of

_CELL_BORDER = re.compile(r"(?<!\\)\|")
_BULLET = re.compile(r"[ \t>]*+(?:[-+*]|\d+[.)])[ \t]*+")
# What stands before a status that follows the link in a list item: "- [Cans](1.md) (superseded)".
_BEFORE_STATUS = re.compile(r"^[\s*_~]*+(?:[-–—:(\[|·]\s*+)?|\s[-–—|·]\s++|[(\[]")
_STATUS_IN_ITEM = re.compile(r"(?P<word>(?:[^\w()\[\]|·,.;–—-]|[^\W\d])+?)(?: by .*?)?(?=\s*+(?:$|[)\]|·,(]|\s[-–—]))")
_COMMENT_OR_PROPERTIES = re.compile(r"<!--.{0,500}?-->|\A---\n.*?\n---", re.DOTALL)
_GENERATED_MARK = re.compile(r"generated|do not (?:\w+[ -])?edit|adrlog|\b(?:begin|start)\b.{0,3}$", re.IGNORECASE)
# These tools mark a part of a note too, but write no index.
_OTHER_TOOL = re.compile(r"doctoc|prettier|\btoc\b", re.IGNORECASE)
# A line that explains a symbol: "- ✅ Accepted".
_LEGEND = re.compile(r"[\s*+|-]*+([^\w\s\x00-\x7f]{1,4}+)[\s:=|*–—-]++([^\W\d_][\w ]{0,30}+)[\s*|]*+$")
_SAYS_GENERATED = re.compile(
    r"^[\W_]{0,20}(?:auto(?:matically)?[- ]?)?generated\b"
    r"|\b(?:file|index|table|list|page|log|readme)(?: below)? (?:is|was) [*_]*(?:auto(?:matically)?[- ]?|re)?generated"
    r"|\b(?:do not|don.t|never) (?:hand-edit|edit (?:it |this \w+ )?(?:by hand|manually))"
    r"|\bdo not edit this (?:file|index|table)",
    re.IGNORECASE | re.MULTILINE,
)


class IndexCell(NamedTuple):
    """A table cell with its padding, or a piece of a list item's first line, and the column where it starts."""

    column: int
    text: str

    @property
    def end(self) -> int:
        return self.column + len(self.text)

    @property
    def stripped(self) -> "IndexCell":
        return IndexCell(self.end - len(self.text.lstrip()), self.text.strip())


class IndexRow(NamedTuple):
    """One entry of an index of records: a table row, or a list item, which counts as a row with one cell."""

    line: int
    # An item ends with its sub-items.
    last_line: int
    section: int
    cells: tuple[IndexCell, ...]
    links: tuple[Link, ...]
    # A table's header. None for an item.
    header: "IndexRow | None" = None
    # Where the row states a status, and the standard status that this means, if it is a known one.
    status_cell: IndexCell | None = None
    status: str | None = None

    def cell_of(self, link: Link) -> int:
        return sum(cell.column <= link.column for cell in self.cells[1:])


class IndexLayout:
    """Parses a note that lists records into `rows`, each with its links and the status that it shows."""

    def __init__(self, text: str, note: Note, words: RecordWords) -> None:
        self.lines, self.note, self.words = text.split("\n"), note, words
        self._text = text
        self._links = {line: tuple(links) for line, links in groupby(sorted(note.links), key=lambda link: link.line)}
        passages = [passage for passage in passages_of(text, note) if not passage.is_property]
        # Maps each symbol that the index explains to its word for a status.
        self.legend = {
            found[1]: phrase_of(found[2])
            for found in map(_LEGEND.match, self.lines)
            if found and phrase_of(found[2]) in words.statuses.whole
        }
        # The header of each table, also of one without rows.
        self.headers: list[IndexRow] = []
        self.rows = sorted([*self._table_rows(passages), *self._items(passages)], key=lambda row: row.line)
        self.heading_statuses = {
            number: statuses
            for number, section in enumerate(note.sections)
            if number and number != note.title and (statuses := self._statuses_in_heading(section.heading))
        }

    @property
    def is_generated(self) -> bool:
        """Whether the note says that it is generated, or must not be edited by hand."""
        in_rows = {row.line for row in self.rows if row.links}
        prose = "\n".join(line for number, line in enumerate(self.lines, 1) if number not in in_rows)
        hidden = (found[0].removesuffix("-->").strip() for found in _COMMENT_OR_PROPERTIES.finditer(self._text))
        is_marked = any(_GENERATED_MARK.search(text) and not _OTHER_TOOL.search(text) for text in hidden)
        return is_marked or _SAYS_GENERATED.search(prose) is not None

    def status_heading(self, row: IndexRow) -> int | None:
        """Returns the number of the innermost section around the row whose heading is a status, or None."""
        section = row.section
        while section and section not in self.heading_statuses:
            section = self.note.sections[section].parent
        return section or None

    def status_of(self, text: str) -> str | None:
        """Returns the standard status that a cell's text means."""
        # An emoji may be saved with or without its variation selector.
        symbols = (word for symbol, word in self.legend.items() if symbol.strip("\ufe0f") == text.strip("\ufe0f"))
        text = next(symbols, text)
        tokens = tokens_of(Passage("paragraph", 1, text, 0, 0, False), [], {}, self.words)
        status = status_in([tokens], self.words, allows_unknown=False)
        return status.meaning if status else None

    def _statuses_in_heading(self, heading: str) -> frozenset[str]:
        """Returns the statuses that a heading like "Accepted ADRs" or "Rejected and superseded" consists of."""
        found = set()
        for part in re.split(r"[/,&]| and | or ", heading.partition("(")[0]):
            words = phrase_of(part).split()
            phrase = " ".join(word for word in words if not self.words.is_name(word) and word != "records")
            found.add(self.words.statuses.whole.get(phrase, ""))
        return frozenset(found - {""})

    def _table_rows(self, passages: list[Passage]) -> Iterator[IndexRow]:
        tables: list[list[IndexRow]] = []
        for passage in passages:
            if passage.kind == "row" and "|" in passage.text:
                line = passage.line
                row = IndexRow(line, line, passage.section, self._cells(passage), self._links.get(line, ()))
                below = self.lines[line] if line < len(self.lines) else ""
                if not tables or ("-" in below and not below.strip(" \t|:->")):
                    tables.append([])
                tables[-1].append(row)
        for header, *rows in tables:
            self.headers.append(header)
            column = self._status_column(header, rows)
            for row in rows:
                cell = row.cells[column].stripped if column is not None and column < len(row.cells) else None
                yield row._replace(header=header, status_cell=cell, status=self.status_of(cell.text) if cell else None)

    def _cells(self, passage: Passage) -> tuple[IndexCell, ...]:
        line = self.lines[passage.line - 1]
        borders = [-1, *(found.start() for found in _CELL_BORDER.finditer(line)), len(line)]
        cells = [IndexCell(start + 1, line[start + 1 : end]) for start, end in pairwise(borders)]
        return tuple(cells[not cells[0].text.strip(" \t>") : len(cells) - (not cells[-1].text.strip())])

    def _status_column(self, header: IndexRow, rows: list[IndexRow]) -> int | None:
        """Returns the index of the "Status" column, or else of a column without a header that mostly holds statuses."""
        labels = [phrase_of(cell.text) for cell in header.cells]
        for column, label in enumerate(labels):
            if self.words.is_status_label(label):
                return column
        known = Counter(
            column
            for row in rows
            for column, (label, cell) in enumerate(zip(labels, row.cells, strict=False))
            if not label and phrase_of(cell.text) in self.words.statuses.whole
        )
        return next((column for column, count in known.items() if 2 * count > len(rows)), None)

    def _items(self, passages: list[Passage]) -> Iterator[IndexRow]:
        for index, passage in enumerate(passages):
            line = self.lines[passage.line - 1]
            if passage.kind != "item" or not (bullet := _BULLET.match(line)):
                continue
            last = index
            while last + 1 < len(passages) and passages[last + 1].indent > passage.indent:
                last += 1
            last_line = passages[last].line + passages[last].text.count("\n")
            links = self._links.get(passage.line, ())
            cell = self._status_in_item(line, bullet.end(), links[0]) if links else None
            status = self.status_of(cell.text) if cell else None
            text = IndexCell(bullet.end(), line[bullet.end() :])
            yield IndexRow(passage.line, last_line, passage.section, (text,), links, status_cell=cell, status=status)

    def _status_in_item(self, line: str, column: int, link: Link) -> IndexCell | None:
        """Returns the part of a list item that shows its status, or None.

        That is a symbol from the index's legend before the link, or a status word after it, such as "(superseded)".
        """
        before, start = IndexCell(column, line[column : link.column]).stripped, link.column + link.length
        if self.legend and not before.text.isascii() and not phrase_of(before.text) and self.status_of(before.text):
            return before
        for mark in _BEFORE_STATUS.finditer(line[start:]):
            begin = start + mark.end()
            found = _STATUS_IN_ITEM.match(line[begin : begin + 200])
            if found and phrase_of(found["word"]) in self.words.statuses.whole:
                rest = line[begin:].rstrip()
                # A successor's link has brackets of its own, so the status runs to the end of the line.
                to_the_end = rest[:-1] if mark[0].strip().endswith(("(", "[")) and rest[-1] in ")]" else rest
                return IndexCell(begin, to_the_end if " by " in found[0] else found[0]).stripped
        return None

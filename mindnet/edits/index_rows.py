"""Builds the edits that keep an index of records true: a new row, a row's status, and a row's number."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from mindnet.analysis.record_index import IndexEntry, RecordIndex, record_order, stage_of
from mindnet.edits.change import Change, ChangeRefused, Fact, NoteEdit, joined
from mindnet.edits.index_style import IndexStyle, NewStatus, may_stand_for, number_in
from mindnet.edits.verifier import Verifier
from mindnet.graph.graph import Graph
from mindnet.model.grouping import grouped
from mindnet.model.note import note_name
from mindnet.model.wording import counted, either, quoted
from mindnet.notes.reader import read_note
from mindnet.records.file_names import padded_like
from mindnet.records.index_layout import IndexRow
from mindnet.records.model import phrase_of
from mindnet.text.edits import Edit
from mindnet.vault.records.catalogue import Record
from mindnet.vault.records.index_candidates import notes_beside_records

_TITLE = "update the index"
# What an empty list says.
_NOTHING = ("n a", "none", "none yet")
# If more rows have no certain place, they are counted and not printed.
_MOST_LINES_SHOWN = 5
_LINK_DEFINITION = re.compile(r"^ {0,3}\[[^\[\]\n]++\]:.*", re.MULTILINE)


def update_indexes(
    verifier: Verifier, *, add: Iterable[str] = (), statuses: Mapping[str, NewStatus] | None = None
) -> Change:
    """Returns the change that gives these records a row, and these a new status, in every index of their folders."""
    add, statuses = list(add), statuses or {}
    return joined(_TITLE, (editor.update(add, statuses) for editor in _editors(verifier, [*add, *statuses])))


def renumber_rows(verifier: Verifier, path: str, digits: str) -> tuple[NoteEdit, ...]:
    """Returns the edits that change a record's number where its rows have it outside a link."""
    edits = []
    for editor in _editors(verifier, [path]):
        for row, record, _ in editor.entries.get(path, ()) if not editor.index.layout.is_generated else ():
            for cell in row.cells:
                first_link = min((link.column for link in row.links if link.column >= cell.column), default=cell.end)
                text = cell.text[: first_link - cell.column]
                if (number := number_in(text, record)) and number.end() == len(text):
                    new = padded_like(number["digits"], int(digits))
                    edit = Edit.replace(number["digits"], new, at=(row.line, cell.column + number.start("digits")))
                    edits.append(NoteEdit(editor.index.path, edit))
    return tuple(edits)


class RowMove(NamedTuple):
    """The lines of a row in an index, and the line that it must now stand above."""

    path: str
    lines: range
    above: int


def row_moves(verifier: Verifier, path: str, number: int) -> Iterator[RowMove]:
    """Yields where a record's row belongs once it has this number, in each index whose rows go by number."""
    for editor in _editors(verifier, [path]):
        for row, _, _ in editor.entries.get(path, ())[:1]:
            group = [
                one for one in editor.index.entries if (one.row.section, one.row.header) == (row.section, row.header)
            ]
            numbers = [record_order(entry.record)[0] for entry in group]
            steps = Counter(1 if first <= second else -1 for first, second in pairwise(numbers))
            sign, in_order = next(iter(steps.most_common(1)), (1, 0))
            is_loose = any(not editor.index.layout.lines[one.row.line - 2].strip() for one in group[1:])
            if not is_loose and 10 * in_order >= 9 * steps.total():
                earlier = (one.row for one, other in zip(group, numbers, strict=True) if sign * other < sign * number)
                above = max((found.last_line + 1 for found in earlier), default=group[0].row.line)
                if above not in (row.line, row.last_line + 1):
                    yield RowMove(editor.index.path, range(row.line, row.last_line + 1), above)


def generated_indexes(verifier: Verifier, path: str) -> tuple[str, ...]:
    """Returns the indexes that list this record and say that a program writes them."""
    indexes = (editor.index for editor in _editors(verifier, [path]) if path in editor.entries)
    return tuple(index.path for index in indexes if index.layout.is_generated)


def generated_notice(path: str) -> str:
    return f"{path} says that it is generated, so it is left alone. Generate it again."


def _editors(verifier: Verifier, records: list[str]) -> Iterator["IndexEditor"]:
    """Yields an editor for each index note near these records. Two rows are enough, as a collection may be new."""
    graph = Graph(verifier.vault)
    for path in notes_beside_records(graph.vault, records, fewest_links=2):
        with suppress(ChangeRefused):
            if (editor := IndexEditor(graph, verifier, path)).index.is_index(fewest=2):
                yield editor


class IndexEditor:
    """Edits one index, as the changes that the verifier has applied so far leave it."""

    def __init__(self, graph: Graph, verifier: Verifier, path: str) -> None:
        self._verifier, self._draft = verifier, verifier.draft(path)
        self.index = RecordIndex(graph, path, self._draft.text, self._draft.note)
        self._style, self._layout, self._lines = IndexStyle(self.index), self.index.layout, self._draft.lines
        # The rows of each record.
        self.entries = grouped((entry.record.path, entry) for entry in self.index.entries)
        # The lines of the rows that move to another heading.
        self._leaving: set[int] = set()
        # The statuses whose empty or missing section has been given its first row.
        self._started: set[str] = set()
        self._candidates: dict[int | None, list[IndexEntry]] = {}

    def own_status(self, record: Record) -> NewStatus | None:
        """Returns the status that the record states, with its successor if it has exactly one."""
        graph = self.index.graph
        if not (meaning := self.index.status(record)):
            return None
        status, doubt = graph.outline(record.path).status, self.index.validity.doubt(graph.node(record.path))
        successors = {cause.by.file for cause in doubt.causes if cause.by} if doubt and doubt.has_fallen else set()
        is_plain = status and self._layout.words.statuses.whole.get(phrase_of(status.text)) == meaning
        word = status.text if status and is_plain else meaning
        return NewStatus(word, successors.pop() if len(successors) == 1 else None)

    def update(self, add: Iterable[str], statuses: Mapping[str, NewStatus]) -> Change:
        """Returns the change that adds rows for the records in `add` that have none, and that sets these statuses."""
        path, vault = self.index.path, self.index.vault
        records = (record for record in map(vault.record, add) if record and not self.index.has_row(record))
        added = sorted(filter(self.index.is_for, records), key=record_order, reverse=self._is_descending)
        changed = [(entry, new) for file, new in statuses.items() for entry in self.entries.get(file, ())]
        changed = [(entry, new) for entry, new in changed if self._differs(entry.row, new)]
        if not (added or changed):
            return Change(_TITLE)
        if self._layout.is_generated:
            return Change(_TITLE, notices=(generated_notice(path),))
        self._leaving = {entry.row.line for entry, new in changed if self._is_misplaced(entry.row, new)}
        edits, notices = list[Edit](), []
        for entry, new in changed:
            try:
                edits += self._set_status(entry, new, is_only_change=len(changed) + len(added) == 1)
            except ChangeRefused as problem:
                notices.append(f"{path}:{entry.row.line}: mark this row as {new.status} yourself: {problem}.")
        unplaced = []
        for record in added:
            try:
                edits.append(self._add_row(record, statuses.get(record.path) or self.own_status(record)))
            except ChangeRefused as problem:
                unplaced.append(f"{path}: add {note_name(record.path)} yourself: {problem}")
        notices += unplaced[:_MOST_LINES_SHOWN]
        if more := len(unplaced[_MOST_LINES_SHOWN:]):
            notices.append(f"{path} lacks {counted(more, 'more record')}. Add those above, and run this again.")
        if self._style.unfilled and edits:
            notices.append(f"{path}: fill in {either(map(quoted, self._style.unfilled), 'and')} in what was added.")
        stated = tuple(NoteEdit(path, edit, self._facts(edit.new), self._facts(edit.old)) for edit in edits)
        try:
            self._verifier.verify(Change(_TITLE, stated))
        except ChangeRefused as problem:
            lines = "".join(f"\n{edit.new.strip()}" for edit in edits if edit.new)
            notice = f"{path} is left alone, since {problem}. Write this in it yourself:{lines}"
            return Change(_TITLE, notices=(notice,))
        return Change(_TITLE, stated, notices=tuple(notices))

    def _facts(self, text: str) -> tuple[Fact, ...]:
        """Returns the links and headings in a piece of the index."""
        unindented = "\n".join(line.lstrip() for line in text.split("\n"))
        note = self.index.vault.notes.in_style(read_note(f"\n{unindented}\n\n{self._definitions}".encode()))
        headings = (Fact("heading", section.heading) for section in note.sections[1:])
        return (*map(self._draft.link_fact, note.links), *headings)

    @cached_property
    def _definitions(self) -> str:
        return "\n".join(_LINK_DEFINITION.findall(self._draft.text))

    def _differs(self, row: IndexRow, new: NewStatus) -> bool:
        meaning = self._layout.status_of(new.status)
        return bool(row.status_cell and (not meaning or row.status != meaning)) or self._is_misplaced(row, new)

    def _is_misplaced(self, row: IndexRow, new: NewStatus) -> bool:
        """Whether the row stands under a status heading, and another heading fits the new status better."""
        section, meaning = self._layout.status_heading(row), self._layout.status_of(new.status)
        if not (section and meaning) or meaning in self._layout.heading_statuses[section]:
            return False
        if (fitting := self._section_for(meaning)) is None:
            return row.status_cell is None
        return fitting != section

    def _section_for(self, meaning: str) -> int | None:
        """Returns the section whose heading names this status, or else a similar one, as `may_stand_for` decides."""
        headings, stage = self._layout.heading_statuses, stage_of(meaning)
        near = (
            section
            for section, statuses in headings.items()
            if stage in self.index.heading_stages(section) and any(may_stand_for(one, meaning) for one in statuses)
        )
        return next((section for section in headings if meaning in headings[section]), None) or next(near, None)

    def _set_status(self, entry: IndexEntry, new: NewStatus, *, is_only_change: bool) -> list[Edit]:
        row, line = entry.row, self._lines[entry.row.line - 1]
        edits = []
        if cell := row.status_cell:
            text = self._style.status(new, entry, keeps_remark=True)
            if row.header:
                column = [found.stripped for found in row.cells].index(cell)
                # A row that has outgrown the table's columns gains nothing from padding.
                if not cell.text or row.cells[column].column == row.header.cells[column].column:
                    cell, text = row.cells[column], self._style.padded(text, entry, column)
            edits.append(Edit.replace(cell.text, text, at=(row.line, cell.column)))
            line = line[: cell.column] + text + line[cell.end :]
        if row.line not in self._leaving:
            return edits
        rest = self._lines[row.line : row.last_line]
        model = self._model(entry.record, new)
        if model and _columns(model.row.header) != _columns(row.header):
            raise ChangeRefused("the table that it belongs in has other columns")
        placed = self._placed("\n".join([line, *rest]), entry.record, new, model, row.header)
        old = "\n".join(["", self._lines[row.line - 1], *rest])
        start, left = self._draft.end_of(row.line - 1), ""
        others = [other for other in self._layout.rows if not row.line <= other.line <= row.last_line]
        if is_only_change and not row.header and all(other.section != row.section for other in others):
            # The list is now empty. It says so if the index's other empty lists do, and else loses its blank line.
            left = next((f"\n{self._lines[other.line - 1]}" for other in others if _is_placeholder(other)), "")
            if not left and not self._lines[row.line - 2]:
                start, old = self._draft.end_of(row.line - 2), f"\n{old}"
        return [Edit.replace(old, left, at=start), placed]

    def _add_row(self, record: Record, status: NewStatus | None) -> Edit:
        fallback = self.index.entries[-1]
        try:
            model = self._model(record, status)
        except ChangeRefused as problem:
            raise ChangeRefused(f"{problem}. The line is: {self._style.row(record, fallback, status)}") from problem
        text = self._style.row(record, model or fallback, status)
        return self._placed(text, record, status, model, fallback.row.header)

    def _model(self, record: Record, status: NewStatus | None) -> IndexEntry | None:
        """Returns the existing row to copy and to put the new one next to, or None if its section has no rows yet."""
        section = None
        if self._is_by_status:
            if not (meaning := status and self._layout.status_of(status.status)):
                raise ChangeRefused("the index is divided by status, and the record has no known one")
            section = self._section_for(meaning)
            if section is None and not any(entry.row.status_cell for entry in self.index.entries):
                return None
        if not (rows := self._rows_in(section)):
            return None
        position = bisect_left(rows, record_order(record), key=lambda entry: record_order(entry.record))
        return rows[max(position - 1, 0)]

    def _rows_in(self, section: int | None) -> list[IndexEntry]:
        """Returns the rows among which a new one belongs, in the records' order.

        Raises ChangeRefused if they are grouped by topic, since only the user can choose the group.
        """
        if section not in self._candidates:
            groups: dict[tuple[int, int], list[IndexEntry]] = {}
            for entry in self.index.entries:
                row = entry.row
                if row.line not in self._leaving and section in (None, self._layout.status_heading(row)):
                    groups.setdefault((row.section, row.header.line if row.header else 0), []).append(entry)
            rows = [entry for group in groups.values() for entry in group]
            largest = max(groups.values(), key=len, default=[])
            if 5 * len(largest) >= 4 * len({entry.record.path for entry in rows}):
                rows = largest
            elif not _are_ranges(list(groups.values())):
                raise ChangeRefused("only you know under which heading it belongs")
            self._candidates[section] = sorted(rows, key=lambda entry: record_order(entry.record))
        return self._candidates[section]

    @cached_property
    def _is_by_status(self) -> bool:
        """Whether the index is divided by status: most rows stand under a heading such as "Accepted"."""
        placed = sum(self._layout.status_heading(entry.row) is not None for entry in self.index.entries)
        return 2 * placed > len(self.index.entries)

    @cached_property
    def _is_descending(self) -> bool:
        steps = Counter(record_order(a.record) > record_order(b.record) for a, b in pairwise(self.index.entries))
        return steps[True] > steps[False]

    def _placed(
        self, text: str, record: Record, status: NewStatus | None, model: IndexEntry | None, header: IndexRow | None
    ) -> Edit:
        """Returns the edit that puts a row next to `model`, or else first under the heading for its status."""
        if model:
            row = model.row
            gap = "\n\n" if self._is_loose(row) else "\n"
            if (record_order(record) > record_order(model.record)) != self._is_descending:
                return Edit.insert(gap + text, at=self._draft.end_of(row.last_line))
            return Edit.insert(text + gap, at=(row.line, 0))
        meaning = status and self._layout.status_of(status.status)
        if not (status and meaning and self._is_by_status):
            raise ChangeRefused("the index has no place for it")
        sections, section = self._layout.note.sections, self._section_for(meaning)
        last = sections[section or max(self._layout.heading_statuses)]
        end = next(line for line in range(last.last_line, 0, -1) if self._lines[line - 1].strip())
        own = [row for row in self._layout.rows if row.section == section]
        if len(own) == 1 and _is_placeholder(own[0]) and meaning not in self._started:
            self._started.add(meaning)
            return Edit.replace(self._lines[own[0].line - 1], text, at=(own[0].line, 0))
        has_rows = any(row.section == section for row in (*self._layout.headers, *self._layout.rows))
        lead = "\n"
        if not has_rows and meaning not in self._started:
            self._started.add(meaning)
            heading = "" if section else f"\n\n{'#' * last.level} {status.status.capitalize()}"
            table_head = (
                "".join(f"{line}\n" for line in self._lines[header.line - 1 : header.line + 1]) if header else ""
            )
            lead = f"{heading}\n\n{table_head}"
        elif has_rows:
            headers = (row.line + 1 for row in self._layout.headers if row.section == section)
            end = max([*headers, *(row.last_line for row in self._layout.rows if row.section == section)])
        return Edit.insert(lead + text, at=self._draft.end_of(end))

    def _is_loose(self, row: IndexRow) -> bool:
        """Whether the row is an item of a list that has blank lines between its items."""
        return row.header is None and not self._gaps_between_items.isdisjoint((row.line - 1, row.last_line + 1))

    @cached_property
    def _gaps_between_items(self) -> set[int]:
        pairs = pairwise(entry.row for entry in self.index.entries)
        gaps = (row.line - 1 for above, row in pairs if above.last_line + 2 == row.line)
        return {line for line in gaps if not self._lines[line - 1].strip()}


def _is_placeholder(row: IndexRow) -> bool:
    return row.header is None and phrase_of(row.cells[0].text) in _NOTHING


def _columns(header: IndexRow | None) -> list[str]:
    return [phrase_of(cell.text) for cell in header.cells] if header else []


def _are_ranges(groups: list[list[IndexEntry]]) -> bool:
    """Whether each group of rows covers its own range of record numbers, as in an index divided by year."""
    spans = sorted((min(orders), max(orders)) for orders in ([record_order(e.record) for e in g] for g in groups))
    return all(earlier[1] < later[0] for earlier, later in pairwise(spans))

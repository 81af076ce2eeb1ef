"""Proposes edits that give an entry of a decision log a status or a relation, in the style of the other entries."""

from collections.abc import Iterator

from mindnet.edits.copy_style import NO_VALUE, commonest
from mindnet.edits.find_statuses import entry_status_places
from mindnet.edits.lines import Part
from mindnet.edits.link_style import NoteStyle
from mindnet.edits.log_layout import FieldLine, LogLayout
from mindnet.edits.note_in_memory import Draft
from mindnet.edits.record_relations import successor_after_status
from mindnet.edits.reference_style import MOST_MODELS
from mindnet.model.graph import Node
from mindnet.records.log_model import Entry
from mindnet.records.log_tables import LogRow, decision_column
from mindnet.records.model import SUPERSEDED_BY, phrase_of
from mindnet.text.edits import Edit


def status_additions(draft: Draft, entry: Entry, text: str) -> Iterator[Edit]:
    """Yields alternative edits that add a status to a log entry that has none. `text` is the formatted status."""
    layout, is_status = LogLayout(draft), draft.words.is_status_label
    if row := layout.rows.get(entry.line):
        for column in (at for at, label in enumerate(row.labels[: len(row.cells)]) if is_status(label)):
            if NO_VALUE.fullmatch((cell := layout.cell(row, column)).text):
                yield cell.filled_with(text)
        yield _remark_in(layout.cell(row, decision_column(row.labels, layout.words) or 0), text)
        return
    for field in layout.fields(entry):
        if is_status(field.label) and NO_VALUE.fullmatch(field.value.text):
            yield field.value.filled_with(text)
    leads = (field.lead for other in layout.latest for field in layout.fields(other) if is_status(field.label))
    yield layout.new_field(entry, "Status", text, lead=next(leads, None), first=True)


def typed_link_in_row(draft: Draft, entry: Entry, spelled: str, target: Node) -> Iterator[Edit]:
    """Yields the edit that adds an edge to a log entry that is a table row.

    The edge is an inline field in one of the cells, since a row cannot hold a line of its own.
    """
    layout, link = LogLayout(draft), NoteStyle(draft.vault, draft.path).link(target.file, target.section)
    if link and (row := layout.rows.get(entry.line)):
        yield _appended(layout.cell(row, _column_for_remarks(layout, row)), f"({spelled}:: {link})".replace("|", "\\|"))


class EntryRelationWriter:
    """Proposes edits that add one relation, such as "Supersedes: D-3", to an entry of a decision log."""

    def __init__(self, draft: Draft, entry: Entry, relation_type: str, target: Node) -> None:
        self._layout, self._entry, self._type, self._target = LogLayout(draft), entry, relation_type, target
        self._label = relation_type.replace("_", " ").capitalize()

    @property
    def line(self) -> str:
        """The relation as a line of text, for the user to add by hand if no edit works."""
        return f"{self._label}: {next(self._references(), self._target.label)}"

    def attempts(self) -> Iterator[Edit]:
        """Yields alternative edits that add the relation, the best first."""
        row = self._layout.rows.get(self._entry.line)
        for text in self._references():
            yield from self._in_row(row, text.replace("|", "\\|")) if row else self._under_heading(text)

    def _references(self) -> Iterator[str]:
        """Yields the ways to name the target: by its id and by a link, first the one that the log prefers."""
        layout, target = self._layout, self._target
        vault = layout.draft.vault
        style, entry = NoteStyle(vault, layout.draft.path), vault.logs.entry_of(target)
        name = (entry.id if entry.has_prefix else f"decision {entry.id}") if entry and entry.id else None
        link = style.link(target.file, target.section)
        if entry and name and style.is_markdown and (destination := style.destination(target.file, target.section)):
            link = f"[{name}]({destination})"
        stated = [relation.target for other in layout.log.entries for relation in other.relations]
        prefers_links = 2 * sum(found.link is not None for found in stated) > len(stated)
        yield from filter(None, (link, name) if prefers_links else (name, link))

    def _is_label(self, label: str) -> bool:
        # "Extends" is an amendment, but says more.
        is_plain = self._type != "amends" or label == self._type
        return is_plain and self._layout.words.relations.whole.get(label) == self._type

    def _in_status(self, text: str) -> Iterator[Edit]:
        places = entry_status_places(self._layout.draft, self._entry) if self._type == SUPERSEDED_BY else []
        own = [place for place in places if self._entry.line <= place.word.line <= self._entry.last_line] or places
        return successor_after_status(own, text, self._layout.words)

    def _in_row(self, row: LogRow, text: str) -> Iterator[Edit]:
        layout = self._layout
        for column in (at for at, label in enumerate(row.labels[: len(row.cells)]) if self._is_label(label)):
            yield _listed(layout.cell(row, column), text)
        yield from self._in_status(text)
        yield _remark_in(layout.cell(row, _column_for_remarks(layout, row)), f"{self._label} {text}")

    def _under_heading(self, text: str) -> Iterator[Edit]:
        layout, entry = self._layout, self._entry
        for field in layout.fields(entry):
            if self._is_label(field.label):
                yield _listed(field.value, text)
        models = self._models()
        if not models:
            yield from self._in_status(text)
        yield layout.new_field(entry, self._label, text, lead=commonest((field.lead for field in models), None))

    def _models(self) -> list[FieldLine]:
        """Returns the fields to imitate: those in which the last few entries state this type of relation."""
        layout = self._layout
        having = [other for other in layout.log.entries if any(found.type == self._type for found in other.relations)]
        return [
            field for other in having[-MOST_MODELS:] for field in layout.fields(other) if self._is_label(field.label)
        ]


def _column_for_remarks(layout: LogLayout, row: LogRow) -> int:
    """Returns the index of the column for a remark: one such as "Notes" or "Rationale", or else the decision's."""
    labels, decision = row.labels[: len(row.cells)], decision_column(row.labels, layout.words) or 0
    for wanted in (("notes", "note", "comments", "remarks"), ("choice", "rationale", "reason", "why")):
        if column := next((at for at, label in enumerate(labels) if label in wanted), None):
            return column
    return min(decision, len(labels) - 1)


def _appended(value: Part, text: str) -> Edit:
    return value.followed_by(f" {text}") if value.text else value.filled_with(text)


def _listed(value: Part, text: str) -> Edit:
    """Returns the edit that appends `text` to a comma-separated value, before any closing full stop.

    A value that means "none" is replaced instead.
    """
    if NO_VALUE.fullmatch(value.text):
        return value.filled_with(text)
    items = value.text.removesuffix(".")
    return value.replaced_by(f"{items}, {text}{value.text.removeprefix(items)}")


def _remark_in(cell: Part, text: str) -> Edit:
    """Returns the edit that adds a remark to a cell: in brackets, unless the cell is empty."""
    if not phrase_of(cell.text) and NO_VALUE.fullmatch(cell.text):
        return cell.filled_with(text)
    return cell.followed_by(f" ({text if text.isupper() else text[:1].lower() + text[1:]})")

"""Finds the dates on which a node is to be looked at again, and builds the change that postpones them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from mindnet.edits.change import Change, ChangeRefused, Fact, NoteEdit
from mindnet.edits.note_in_memory import Draft, property_fact
from mindnet.edits.verifier import Verifier, vault_after
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.model.names import as_name
from mindnet.model.note import PropertyValue
from mindnet.model.wording import quoted
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.queries.where_filter import day_of, field_of, section_values
from mindnet.records.header_fields import head_fields
from mindnet.text.edits import Edit
from mindnet.vault.records.dates import first_date

DATE_FIELDS = ("review", "review_by", "revisit", "valid_until", "expires")
_NAMES = re.compile("review|revisit|valid|expires", re.IGNORECASE)
# The value must be a date and no more, since `review` may also hold an opinion of a book.
_OTHER_SPELLING = re.compile(r"[\d/.-]{8,10}|(?:\d\d?\w{0,2}\.? )?\w{3,9}\.?(?: \d\d?\w{0,2})?,? \d{4}")
# Each place that is tried costs a parse of the note.
_MOST_TRIED = 20


class DueDate(NamedTuple):
    field: str
    day: date
    # The day as the note spells it.
    written: str


def due_dates(graph: Graph, node: Node, today: date) -> tuple[DueDate, ...]:
    """Returns the node's review dates that are today or earlier, the earliest first.

    If a field holds several dates, only the latest counts.
    """
    latest = {found.field: found for found in sorted(_dates(graph, node))}
    return tuple(sorted((due for due in latest.values() if due.day <= today), key=lambda due: due.day))


def _dates(graph: Graph, node: Node) -> Iterator[DueDate]:
    for name, value in _values(graph, node):
        if day := day_of(value):
            yield DueDate(name, day, day.isoformat())
        elif _OTHER_SPELLING.fullmatch(value) and (days := first_date(value)):
            # Where day and month could be swapped, it is better to ask too early than too late.
            yield DueDate(name, date.fromisoformat(days[0]), value)


def _values(graph: Graph, node: Node) -> Iterator[tuple[str, str]]:
    """Yields the name and value of each of the node's date fields. A section does not take those of its note."""
    for name in DATE_FIELDS:
        values = section_values(graph, node, name) if node.section else field_of(graph, node.id, name).values
        yield from ((name, value) for value in values)
    vault = graph.vault
    if node.is_record and not node.section and _NAMES.search(text := vault.notes.text(node.file)):
        for field in head_fields(text.split("\n"), vault.note(node.file), vault.setup.records.words()):
            if field.form != "property" and (name := as_name(field.label)) in DATE_FIELDS:
                yield name, field.value.strip("*_` ")


def may_have_dates(graph: Graph, path: str) -> bool:
    """Whether the note could have a review date. A quick test to run before `due_dates`."""
    note = graph.vault.note(path)
    keys = {*note.properties, *(field.key for field in note.fields)}
    return not keys.isdisjoint(DATE_FIELDS) or bool(graph.vault.logs.get(path) or graph.vault.record(path))


def postpone_change(graph: Graph, node: Node, dates: tuple[DueDate, ...], until: date) -> Change:
    """Returns the change that replaces each of these dates where it is written. Raises ChangeRefused."""
    edits = tuple(_proven_edit(graph, node, due, until) for due in dates)
    return Change(f"keep {quoted(node.label)} until {until}", edits)


def _proven_edit(graph: Graph, node: Node, due: DueDate, until: date) -> NoteEdit:
    """Returns the edit that changes one due date to `until`. Raises ChangeRefused if none works.

    The same date may also appear in code or another field, so each occurrence is tried and the result is parsed again.
    """
    verifier = Verifier(graph.vault)
    draft = verifier.draft(node.file)
    for line, column in _places(draft, node, due)[:_MOST_TRIED]:
        edit = _date_edit(draft, due, until, line, column)
        with suppress(ChangeRefused):
            after = Graph(vault_after(graph.vault, verifier.verify(Change("", (edit,)))))
            # In a heading, the date is part of the node's id.
            is_kept = any(other.id == node.id for other in after.outline(node.file).nodes)
            if is_kept and (due.field, until) in (found[:2] for found in _dates(after, after.node(node.id))):
                return edit
    raise ChangeRefused(f"the date of {due.field} cannot be changed in {node.file}. Press e and change it yourself")


def _places(draft: Draft, node: Node, due: DueDate) -> list[tuple[int, int]]:
    """Returns the line and column of each occurrence of the date in the node, those on the field's own line first."""
    last = draft.note.sections[node.section].last_line if node.section else len(draft.lines)
    lines = enumerate(draft.lines[node.line - 1 : last], node.line)
    places = [(number, found.start()) for number, text in lines for found in re.finditer(re.escape(due.written), text)]
    return sorted(places, key=lambda place: due.field.partition("_")[0] not in draft.lines[place[0] - 1].lower())


def _date_edit(draft: Draft, due: DueDate, until: date, line: int, column: int) -> NoteEdit:
    old, new = due.written, until.isoformat()
    adds: list[Fact] = []
    removes: list[Fact] = []
    if line < frontmatter_length(draft.lines) and (value := draft.note.properties.get(due.field)):
        adds, removes = [property_fact(due.field, _replaced(value, old, new))], [property_fact(due.field, value)]
    for link in draft.note.links:
        if link.line == line and link.column <= column < link.column + link.length:
            removes.append(fact := draft.link_fact(link))
            adds.append(fact._replace(name=fact.name.replace(old, new, 1)))
    return NoteEdit(draft.path, Edit.replace(old, new, at=(line, column)), tuple(adds), tuple(removes))


def _replaced(value: PropertyValue, old: str, new: str) -> PropertyValue:
    if isinstance(value, list):
        return [_replaced(item, old, new) for item in value]
    return value.replace(old, new, 1) if isinstance(value, str) else value

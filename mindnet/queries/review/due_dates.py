"""Finds the dates on which a node is to be looked at again, and builds the change that postpones them."""

import re
from datetime import date
from typing import NamedTuple

from mindnet.edits.change import Change, ChangeRefused, Fact, NoteEdit
from mindnet.edits.draft import Draft, property_fact
from mindnet.edits.verifier import Verifier
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.model.note import PropertyValue
from mindnet.model.wording import quoted
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.queries.where_filter import day_of, field_of
from mindnet.text.edits import Edit

DATE_FIELDS = ("review", "review_by", "revisit", "valid_until", "expires")


class DueDate(NamedTuple):
    field: str
    day: date


def due_dates(graph: Graph, node: Node, today: date) -> tuple[DueDate, ...]:
    """Returns the node's own dates that have come, the earliest first. Of a list of dates, the latest counts."""
    found = []
    for name in DATE_FIELDS:
        values = field_of(graph, node.id, name).values
        day = max(filter(None, map(day_of, values)), default=None)
        # A section takes its note's fields, but the note is asked about those.
        if day and day <= today and not (node.section and values == field_of(graph, node.file, name).values):
            found.append(DueDate(name, day))
    return tuple(sorted(found, key=lambda due: due.day))


def may_have_dates(graph: Graph, path: str) -> bool:
    """Whether the note is worth asking for `due_dates`. This test is much quicker."""
    note = graph.vault.note(path)
    keys = {*note.properties, *(field.key for field in note.fields)}
    return not keys.isdisjoint(DATE_FIELDS) or graph.vault.logs.get(path) is not None


def postpone_change(graph: Graph, node: Node, dates: tuple[DueDate, ...], until: date) -> Change:
    """Returns the change that replaces each of these dates where it is written. Raises ChangeRefused."""
    draft = Verifier(graph.vault).draft(node.file)
    edits = []
    for name, day in dates:
        old, new = day.isoformat(), until.isoformat()
        line, column = _place(draft, node, name, old)
        adds: list[Fact] = []
        removes: list[Fact] = []
        if line < frontmatter_length(draft.lines):
            value = draft.note.properties[name]
            adds, removes = [property_fact(name, _replaced(value, old, new))], [property_fact(name, value)]
        for link in draft.note.links:
            if link.line == line and link.column <= column < link.column + link.length:
                removes.append(fact := draft.link_fact(link))
                adds.append(fact._replace(name=fact.name.replace(old, new, 1)))
        edits.append(NoteEdit(node.file, Edit.replace(old, new, at=(line, column)), tuple(adds), tuple(removes)))
    return Change(f"keep {quoted(node.label)} until {until}", tuple(edits))


def _place(draft: Draft, node: Node, name: str, day: str) -> tuple[int, int]:
    """Returns the line and column of a date: after its field's name, in the list below that, or in a table row."""
    section = draft.note.sections[node.section]
    last = section.last_line if node.section else len(draft.lines)
    text = "\n".join(draft.lines[node.line - 1 : last])
    label = name.replace("_", "[ _-]?")
    labelled = rf"(?<![^\W_])(?<![^\W_]_){label}[\"'*_ ]*+::?(?:.*+\n(?=\s*+- )){{0,99}}?.*?({day})"
    found = re.search(labelled, text, re.IGNORECASE)
    if not found and node.line == last and text.count(day) == 1:
        found = re.search(f"({day})", text)
    if not found:
        raise ChangeRefused(f"the date of {name} cannot be found in {node.file}")
    before = text[: found.start(1)]
    return node.line + before.count("\n"), len(before.rpartition("\n")[2])


def _replaced(value: PropertyValue, old: str, new: str) -> PropertyValue:
    if isinstance(value, list):
        return [_replaced(item, old, new) for item in value]
    return value.replace(old, new, 1) if isinstance(value, str) else value

"""`mindnet list`: lists notes with their type and status, and whether they have fallen."""

import re
from typing import NamedTuple

from mindnet.analysis.validity import Validity
from mindnet.engine.snapshot import Snapshot
from mindnet.model.graph import Node
from mindnet.model.names import fold
from mindnet.queries.titles import filed_under, title_of
from mindnet.queries.where_filter import Filter, field_of, notes_where
from mindnet.vault.find_note import notes_under

_ALWAYS_SHOWN = ("type", "status", "path", "title")
_DIGITS = re.compile(r"(\d+)")


class ListRow(NamedTuple):
    node: Node
    title: str
    types: list[str]
    status: str | None
    has_fallen: bool
    # The notes that supersede it directly.
    successors: list[Node]
    # The values of each property in `NoteList.properties`.
    values: list[list[str]]


class NoteList(NamedTuple):
    entries: list[ListRow]
    # The properties that the filter tests and that have no column yet.
    properties: list[str]
    # How many notes there were before the filter.
    considered: int
    where: Filter | None
    is_github: bool
    notices: tuple[str, ...]


def list_notes(snapshot: Snapshot, given: list[str], where: Filter | None) -> NoteList:
    vault, graph = snapshot.vault, snapshot.graph
    considered = [node.id for path in notes_under(vault, given) for node in graph.outline(path).listed_nodes]
    properties = [name for name in (where.names if where else ()) if name not in _ALWAYS_SHOWN]
    standing = Validity(graph)

    def entry(node: Node) -> ListRow:
        status = graph.outline(node.file).status_of(node)
        successors = (cause.by for cause in standing.superseded_by(node) if cause.by)
        return ListRow(
            node=node,
            title=title_of(vault, node),
            types=field_of(graph, node.id, "type").values,
            status=status.text if status else None,
            has_fallen=standing.has_fallen(node),
            successors=sorted(successors, key=_natural),
            values=[field_of(graph, node.id, name).values for name in properties],
        )

    entries = list(map(entry, sorted(map(graph.node, notes_where(graph, considered, where)), key=_natural)))
    notices = (*vault.notices, *(where.notices if where else ()))
    return NoteList(entries, properties, len(considered), where, vault.setup.is_github, notices)


def _natural(node: Node) -> tuple[object, ...]:
    """Returns a sort key that orders by folder, then by name, with numbers by value: 9 comes before 10."""

    def key(name: str) -> tuple[list[str | int], str]:
        return [int(part) if at % 2 else part for at, part in enumerate(_DIGITS.split(fold(name)))], name

    folder, name = filed_under(node)
    return list(map(key, folder.split("/"))), key(name), node.file, node.section

"""`mindnet list`: lists notes, typed sections and log entries with their status, and whether they are sound."""

from functools import cache
from posixpath import dirname
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.engine.snapshot import Snapshot
from mindnet.model.finding import Doubt
from mindnet.model.graph import Node
from mindnet.model.note import is_note
from mindnet.queries.search import SearchMatch, search_nodes
from mindnet.queries.titles import natural_order, title_of
from mindnet.queries.where_filter import Filter, days_of, field_of, node_test
from mindnet.records.file_names import is_index, is_template
from mindnet.vault.find_note import places_under
from mindnet.vault.records.loader import paths_in
from mindnet.vault.state import VaultState

_ALWAYS_SHOWN = ("type", "status", "path", "title", "date")


class ListRow(NamedTuple):
    node: Node
    title: str
    types: list[str]
    status: str | None
    # Its date as YYYY-MM-DD. There are two if day and month could be swapped.
    days: list[str]
    has_fallen: bool
    # Why it is not sound: its own doubt, or that of a premise at any depth.
    doubt: Doubt | None
    # The notes that supersede it directly.
    successors: list[Node]
    # The values of each property in `NoteList.properties`.
    values: list[list[str]]
    match: SearchMatch | None

    @property
    def date(self) -> str | None:
        return self.days[0] if len(self.days) == 1 else None

    @property
    def is_sound(self) -> bool:
        return self.doubt is None


class NoteList(NamedTuple):
    entries: list[ListRow]
    # The properties that the filter tests and that have no column yet.
    properties: list[str]
    # How many notes and sections there were before any filter. A search counts no sections.
    notes: int
    sections: int
    where: Filter | None
    search: str | None
    # How many rows were left out because they have fallen.
    left_out: int
    is_github: bool
    notices: tuple[str, ...]


def list_notes(
    snapshot: Snapshot,
    given: list[str],
    where: Filter | None,
    *,
    search: str | None = None,
    standing: bool = False,
) -> NoteList:
    """Lists the nodes under the given paths: by folder and name, or with `search`, the best match first."""
    vault, graph = snapshot.vault, snapshot.graph
    named = places_under(vault, given)
    paths = _listed_notes(vault, given, named.paths)
    properties = [name for name in (where.names if where else ()) if name not in _ALWAYS_SHOWN]
    traversal = Traversal(graph)
    unsound, passes = cache(traversal.unsound_nodes), node_test(graph, where) if where else None

    def row(node: Node, match: SearchMatch | None) -> ListRow:
        status, doubt = graph.outline(node.file).status_of(node), unsound().get(node.id)
        has_fallen = doubt is not None and doubt.has_fallen and doubt.node.id == node.id
        return ListRow(
            node=node,
            title=title_of(vault, node),
            types=field_of(graph, node.id, "type").values,
            status=status.text if status else None,
            days=days_of(graph, node),
            has_fallen=has_fallen,
            doubt=doubt,
            successors=sorted(traversal.direct_successors(node), key=natural_order) if has_fallen else [],
            values=[field_of(graph, node.id, name).values for name in properties],
            match=match,
        )

    # Note by note, since only a limited number of parsed notes stay in memory.
    listed = ((node, None) for path in paths for node in graph.outline(path).listed_nodes)
    rows, covered = list[ListRow](), 0
    for node, match in listed if search is None else search_nodes(graph, paths, search):
        if not named.lines or named.cover(node.file, node.line if node.section else 0):
            covered += 1
            rows += [row(node, match)] if not passes or passes(node.id) else []
    rows.sort(key=lambda row: (-row.match.score, row.has_fallen, row.node.id) if row.match else natural_order(row.node))
    kept = [row for row in rows if not (standing and row.has_fallen)]
    return NoteList(
        entries=kept,
        properties=properties,
        notes=len(paths),
        sections=covered - len(paths) if search is None else 0,
        where=where,
        search=search,
        left_out=len(rows) - len(kept),
        is_github=vault.setup.is_github,
        notices=(*vault.notices, *(where.notices if where else ())),
    )


def _listed_notes(vault: VaultState, given: list[str], paths: list[str]) -> list[str]:
    """Returns the notes under the given paths, without a collection's README and templates unless they are named."""
    support_files = {
        path
        for collection in vault.records.collections
        for path in paths_in(collection.folder, vault.notes.paths)
        if not vault.record(path) and (is_template(path) or (is_index(path) and dirname(path) == collection.folder))
    }
    if support_files and any(map(is_note, given)):
        support_files -= set(places_under(vault, list(filter(is_note, given))).paths)
    return [path for path in paths if path not in support_files]

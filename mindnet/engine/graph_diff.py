"""Compares the graphs of two snapshots. Renaming a note does not count as a change of a node or an edge."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mindnet.engine.rename_map import RenameMap
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.change_detection import files_to_compare
from mindnet.graph.graph import Graph
from mindnet.model.graph import Edge


class GraphDiff(NamedTuple):
    added: list[Edge]
    removed: list[Edge]
    # The later ids of the nodes that were added or removed, or whose types, statuses, edges or ignores changed.
    changed_nodes: set[str]


def diff_graphs(before: Snapshot, after: Snapshot, names: RenameMap) -> GraphDiff:
    old, new = before.graph, after.graph
    edited = {*names.changed, *names.changed.values(), *names.removed, *names.added}
    if before.vault.compute_identity() == after.vault.compute_identity():
        files = files_to_compare(old, edited) | files_to_compare(new, edited)
    else:
        files = {*before.vault.notes.paths, *after.vault.notes.paths}
    added, removed = _edges_only_in(new, files, old, names.old_name), _edges_only_in(old, files, new, names.new_name)
    differing = _node_attributes(old, files, names.new_name) ^ _node_attributes(new, files, str)
    changed_nodes = {name for name, _ in differing}
    changed_nodes.update(end for edge in added for end in (edge.source, edge.target))
    changed_nodes.update(names.new_name(end) for edge in removed for end in (edge.source, edge.target))
    return GraphDiff(added, removed, changed_nodes)


def _edges_only_in(graph: Graph, files: set[str], other: Graph, other_name: Callable[[str], str]) -> list[Edge]:
    """Returns the edges written in `files` that the other graph does not have, in any file or direction."""
    known: dict[str, set[tuple[str, str, str]]] = {}

    def is_there(edge: Edge) -> bool:
        source, target = other_name(edge.source), other_name(edge.target)
        if source not in known:
            edges = other.edges_at(source) if other.find_node(source) else []
            known[source] = {(found.source, found.type, found.target) for found in edges}
            known[source] |= {(end, kind, start) for start, kind, end in known[source] if other.is_symmetric(kind)}
        return (source, edge.type, target) in known[source]

    stated = (found for path in filter(graph.vault.has_note, files) for found in graph.written_in(path))
    return [edge for edge in graph.as_edges(s for s in stated if s.scope != "candidate") if not is_there(edge)]


def _node_attributes(graph: Graph, files: Iterable[str], new_name: Callable[[str], str]) -> set[tuple[str, object]]:
    """Returns the id of each node in these files, mapped by `new_name`, with the attributes that are compared."""
    vault = graph.vault
    return {
        (
            new_name(node.id),
            (node.types, node.statuses, node.is_record, tuple(ignore.code for ignore in vault.note(path).ignores)),
        )
        for path in filter(vault.has_note, files)
        for node in graph.outline(path).nodes
    }

"""How the graphs of two states of a vault differ. A rename alone changes no node and no edge."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from mindnet.engine.rename_map import RenameMap
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.footprints import files_to_compare
from mindnet.graph.graph import Graph
from mindnet.model.graph import Edge, Node


class GraphDiff(NamedTuple):
    added: list[Edge]
    removed: list[Edge]
    # By today's names, the nodes that came or went, are of another kind, or gained or lost an edge or an ignore.
    changed_nodes: set[str]


def diff_graphs(before: Snapshot, after: Snapshot, names: RenameMap) -> GraphDiff:
    old, new = before.graph, after.graph
    edited = {*names.changed, *names.changed.values(), *names.removed, *names.added}
    if before.vault.identity == after.vault.identity:
        files = files_to_compare(old, edited) | files_to_compare(new, edited)
    else:
        files = {*before.vault.paths, *after.vault.paths}
    added, removed = _edges_beyond(new, files, old, names.old_name), _edges_beyond(old, files, new, names.new_name)
    changed_nodes = {name for name, *_ in _traits(old, files, names.new_name) ^ _traits(new, files, str)}
    changed_nodes.update(end for edge in added for end in (edge.source, edge.target))
    changed_nodes.update(names.new_name(end) for edge in removed for end in (edge.source, edge.target))
    return GraphDiff(added, removed, changed_nodes)


def find_node(graph: Graph, name: str) -> Node | None:
    with suppress(KeyError):
        return graph.node(name)
    return None


def _edges_beyond(graph: Graph, files: set[str], other: Graph, name_there: Callable[[str], str]) -> list[Edge]:
    """Those that these files state and the other graph lacks, wherever and whichever way round it may state them."""
    known: dict[str, set[tuple[str, str, str]]] = {}

    def is_there(edge: Edge) -> bool:
        source, target = name_there(edge.source), name_there(edge.target)
        if source not in known:
            edges = other.edges_at(source) if find_node(other, source) else []
            known[source] = {found[:3] for found in edges}
            known[source] |= {found[2::-1] for found in edges if other.is_symmetric(found.type)}
        return (source, edge.type, target) in known[source]

    stated = (found for path in filter(graph.vault.has_note, files) for found in graph.written_in(path))
    return [edge for edge in graph.as_edges(s for s in stated if s.scope != "candidate") if not is_there(edge)]


def _traits(graph: Graph, files: Iterable[str], today: Callable[[str], str]) -> set[tuple[str, object]]:
    vault = graph.vault
    return {
        (
            today(node.id),
            (node.types, node.statuses, node.is_record, tuple(ignore.code for ignore in vault.note(path).ignores)),
        )
        for path in filter(vault.has_note, files)
        for node in graph.outline(path).nodes
    }

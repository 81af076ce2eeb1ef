"""Works out how edited files change the graph, by comparing each note's nodes and edges before and after."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from mindnet.graph.graph import Graph
from mindnet.model.graph import Node

# Source, type, target, the target's file and section, and `misses_subpath`. A plain tuple loads faster from the cache.
_StoredEdge: TypeAlias = tuple[str, str, str, str, int, bool]


class Footprint(NamedTuple):
    """The parts of a note that can affect other notes' findings. Edges have no line numbers, so most edits keep it."""

    nodes: tuple[Node, ...] = ()
    edges: tuple[_StoredEdge, ...] = ()
    other_names: tuple[str, ...] = ()
    has_ignores: bool = False


class GraphChange(NamedTuple):
    """The notes, nodes and edges that an edit of some files has changed."""

    # The files that were written, added or removed.
    edited: set[str]
    # Those, and the notes that name them or share a name with them.
    relinked: set[str]
    # The notes that an edge of an edited note leads to or led to, and those that gained or lost one.
    neighbours: set[str]
    # The nodes that were added, removed or changed, each with its old and new version.
    nodes: dict[str, set[Node]]
    # The nodes that were removed.
    gone: set[str]
    # The pairs of nodes between which an edge was added or removed.
    edges: set[tuple[str, str]]
    # The notes at either end of a supersession that was added or removed.
    supersessions: set[str]


def footprint(graph: Graph, path: str) -> Footprint:
    if not graph.vault.has_note(path):
        return Footprint()
    note = graph.vault.note(path)
    edges = tuple(
        (found.source, found.type, found.target, found.target_file, found.target_section, found.misses_subpath)
        for found in graph.written_in(path)
        if found.scope != "candidate"
    )
    return Footprint(graph.outline(path).nodes, edges, tuple(note.other_names), bool(note.ignores))


def files_to_compare(graph: Graph, edited: set[str]) -> set[str]:
    """Returns the files whose footprint may differ after an edit of these files."""
    return edited.union(*map(graph.notes_with_edges_at, edited))


def graph_change(graph: Graph, edited: set[str], before: Callable[[str], Footprint]) -> GraphChange:
    """Returns what an edit changed, comparing the old footprints from `before` with those in the new `graph`."""
    vault = graph.vault
    change = GraphChange(edited, files_to_compare(graph, edited), set(), {}, set(), set(), set())
    superseding = frozenset[str]().union(*vault.dictionary.reasons.superseding_edges)

    def mark_changed(nodes: Iterable[Node]) -> None:
        for node in nodes:
            change.nodes.setdefault(node.id, set()).add(node)

    for path in sorted(change.relinked):
        old, new = before(path), footprint(graph, path)
        differing = set(old.edges) ^ set(new.edges)
        for source, edge_type, target, target_file, *_ in differing:
            change.edges.add((source, target))
            if edge_type in superseding:
                change.supersessions.update((path, target_file))
        change.neighbours.update(_target_files((*old.edges, *new.edges) if path in edited else differing))
        mark_changed(set(old.nodes) ^ set(new.nodes))
        change.gone.update({node.id for node in old.nodes} - {node.id for node in new.nodes})
        # An ignore comment affects the chains through its section's edges, so its note's nodes count as changed.
        if (old.has_ignores or new.has_ignores) and (differing or path in edited):
            mark_changed(new.nodes)
        for file in _target_files(differing):
            if vault.has_note(file) and vault.note(file).ignores:
                mark_changed(graph.outline(file).nodes)
        if path in edited:
            for name in {path, *old.other_names, *new.other_names}:
                change.relinked.update(vault.notes.may_link_to(name), vault.notes.mentioning("alias", name))
    return change


def _target_files(edges: Iterable[_StoredEdge]) -> set[str]:
    return {target_file for _, _, _, target_file, _, _ in edges}

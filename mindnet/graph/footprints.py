"""What a change of files does to the graph, from each note's footprint before and after."""

from collections.abc import Callable
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.graph import Node


class Footprint(NamedTuple):
    """What a note gives to the rest of the vault. It holds no lines of edges, so most edits leave it as it is."""

    nodes: tuple[Node, ...] = ()
    # Source, type, target, and the target's file and section, and whether the link misses its heading or block.
    edges: tuple[tuple[str, str, str, str, int, bool], ...] = ()
    other_names: tuple[str, ...] = ()
    has_ignores: bool = False


class GraphChange(NamedTuple):
    # The files that were written, came or went.
    edited: set[str]
    # Those, and the notes that name them or share a name with them.
    relinked: set[str]
    # The notes that an edge of an edited note leads to or led to, and those that gained or lost one.
    neighbours: set[str]
    # The nodes that came, went or differ, as they were and are.
    nodes: dict[str, set[Node]]
    # Those of them that went.
    gone: set[str]
    # The pairs of nodes between which an edge came or went.
    edges: set[tuple[str, str]]
    # The notes at either end of a supersession that came or went.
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
    """The files whose footprint may differ once these are edited."""
    return edited.union(*map(graph.notes_with_edges_at, edited))


def graph_change(graph: Graph, edited: set[str], before: Callable[[str], Footprint]) -> GraphChange:
    """`graph` is the one after the change."""
    vault = graph.vault
    change = GraphChange(edited, files_to_compare(graph, edited), set(), {}, set(), set(), set())
    superseding = frozenset[str]().union(*vault.dictionary.reasons.superseding_edges)

    def mark(nodes: tuple[Node, ...] | set[Node]) -> None:
        for node in nodes:
            change.nodes.setdefault(node.id, set()).add(node)

    for path in sorted(change.relinked):
        old, new = before(path), footprint(graph, path)
        differing = set(old.edges) ^ set(new.edges)
        change.edges.update((source, target) for source, _, target, *_ in differing)
        change.supersessions.update(file for edge in differing if edge[1] in superseding for file in (path, edge[3]))
        change.neighbours.update(edge[3] for edge in ((*old.edges, *new.edges) if path in edited else differing))
        mark(set(old.nodes) ^ set(new.nodes))
        change.gone.update({node.id for node in old.nodes} - {node.id for node in new.nodes})
        # An ignore bears on the chains through its section's edges, so for those its note is a different one.
        if (old.has_ignores or new.has_ignores) and (differing or path in edited):
            mark(new.nodes)
        for file in {edge[3] for edge in differing}:
            if vault.has_note(file) and vault.note(file).ignores:
                mark(graph.outline(file).nodes)
        if path in edited:
            for name in {path, *old.other_names, *new.other_names}:
                change.relinked.update(vault.may_link_to(name), vault.mentioning("alias", name))
    return change

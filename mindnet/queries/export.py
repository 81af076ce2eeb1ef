"""`mindnet export`: selects the whole graph, or the part that is near a note or passes a filter."""

from collections.abc import Collection
from typing import NamedTuple

from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.graph.graph import Graph
from mindnet.graph.plain_links import GraphWithPlainLinks
from mindnet.graph.select_nodes import find_section, select
from mindnet.model.errors import MindnetError
from mindnet.model.graph import UNKNOWN_TYPE, Edge, Node, Statement
from mindnet.model.names import as_name, did_you_mean
from mindnet.model.wording import quoted
from mindnet.queries.where_filter import Filter, notes_where


class Subgraph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    where: Filter | None

    @property
    def notices(self) -> tuple[str, ...]:
        return self.where.notices if self.where else ()

    def worth_drawing(self) -> list[Node]:
        """Returns the nodes that have a type or an edge, since the rest would only clutter a diagram."""
        joined = {end for edge in self.edges for end in (edge.source, edge.target)}
        return [node for node in self.nodes if node.id in joined or node.type != UNKNOWN_TYPE] or self.nodes[:1]


def export_graph(
    snapshot: Snapshot,
    note: str | None,
    depth: int,
    where: Filter | None,
    *,
    include_candidates: bool,
    include_plain_links: bool = False,
    edge_types: Collection[str] = (),
) -> Subgraph:
    vault = snapshot.vault
    path, section = find_section(vault, note, None, None) if note else (None, 0)
    graph = typed = snapshot.with_options(RunOptions(include_candidates=include_candidates)).graph_for(path)
    if include_plain_links:
        graph = GraphWithPlainLinks(vault, include_candidates=include_candidates, opened=path)
    wanted = _with_inverses(graph, edge_types)

    def stated_at(node_id: str) -> list[Statement]:
        return [found for found in graph.statements_at(node_id) if not wanted or found.type in wanted]

    if path:
        start = select(graph, path, section).nodes
        ids = frontier = {node.id for node in start}
        while frontier and (depth := depth - 1) >= 0:
            statements = [found for node_id in frontier for found in stated_at(node_id)]
            frontier = {end for found in statements for end in (found.source, found.target)} - ids
            ids = ids | frontier
        nodes = [graph.node(node_id) for node_id in sorted(ids)]
        edges = graph.as_edges({statement for node_id in ids for statement in stated_at(node_id)})
    else:
        edges = [edge for edge in graph.all_edges() if not wanted or edge.type in wanted]
        nodes = graph.all_nodes(edges)
    files = set(notes_where(typed, list({node.file for node in nodes}), where))
    kept = {node.id: node for node in nodes if node.file in files}
    between = [edge for edge in edges if edge.source in kept and edge.target in kept]
    joined = {end for edge in between for end in (edge.source, edge.target)}
    return Subgraph([node for node in kept.values() if not wanted or node.id in joined], between, where)


def _with_inverses(graph: Graph, spelled: Collection[str]) -> frozenset[str]:
    vocabulary = graph.vault.dictionary.vocabulary
    names = tuple(vocabulary.canonical(as_name(text)) for text in spelled)
    for name in names:
        if name not in vocabulary.words and all(edge.type != name for edge in graph.all_edges()):
            raise MindnetError(f"There is no edge type {quoted(name)}.{did_you_mean(name, vocabulary.words)}")
    return vocabulary.with_inverses(names)

"""Lists all nodes of a graph, and converts a graph for NetworkX, which is imported only then because it is slow."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mindnet.graph.graph import Graph
from mindnet.model.graph import Edge, Node

if TYPE_CHECKING:
    import networkx


def all_nodes(graph: Graph, edges: list[Edge]) -> list[Node]:
    """Returns, sorted by id, the nodes of all included notes and any excluded node at an end of one of `edges`."""
    ids = {node.id for path in graph.vault.included_paths for node in graph.outline(path).nodes}
    ids.update(end for edge in edges for end in (edge.source, edge.target))
    return [graph.node(node_id) for node_id in sorted(ids)]


def to_networkx(nodes: Iterable[Node], edges: Iterable[Edge]) -> "networkx.MultiDiGraph[str]":
    import networkx

    result: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for node in nodes:
        result.add_node(node.id, type=node.type, types=node.types, label=node.label, file=node.file, line=node.line)
    for edge in edges:
        evidence = tuple((statement.file, statement.line) for statement in edge.statements)
        result.add_edge(edge.source, edge.target, key=edge.type, type=edge.type, evidence=evidence)
    return result

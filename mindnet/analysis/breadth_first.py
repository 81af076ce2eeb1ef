"""Where edges lead from a selection, breadth first."""

from collections.abc import Iterator
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.graph import Edge, Node


class WalkStep(NamedTuple):
    depth: int
    previous: str
    edge: Edge
    node: Node


def walk(
    graph: Graph, start: tuple[Node, ...], first_edges: list[Edge], depth: int, *, forward: bool
) -> Iterator[WalkStep]:
    """Each node once, by a shortest way. Lazy, so a report that shows a few steps loads only those."""
    seen = {node.id for node in start}
    level = [(node.id, first_edges) for node in start]
    frontier: Iterator[tuple[str, list[Edge]]] = iter(level)
    for distance in range(1, depth + 1):
        reached = []
        for previous, edges in frontier:
            for edge in edges:
                near, far = (edge.source, edge.target) if forward else (edge.target, edge.source)
                if near == previous and far not in seen:
                    seen.add(far)
                    reached.append(far)
                    yield WalkStep(distance, previous, edge, graph.node(far))
        if not reached:
            return
        frontier = ((node_id, graph.edges_at(node_id)) for node_id in reached)

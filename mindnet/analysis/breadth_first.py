"""Follows edges of any type from a selection, breadth first."""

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
    """Yields each node within `depth` edges of `start` once, by a shortest path. Paths begin with `first_edges`."""
    seen = {node.id for node in start}
    queue = [(node.id, 1) for node in start]
    for previous, distance in queue:
        if distance > depth:
            return
        for edge in first_edges if distance == 1 else graph.edges_at(previous):
            near, far = (edge.source, edge.target) if forward else (edge.target, edge.source)
            if near == previous and far not in seen:
                seen.add(far)
                queue.append((far, distance + 1))
                yield WalkStep(distance, previous, edge, graph.node(far))

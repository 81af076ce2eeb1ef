"""Sets of nodes that all reach each other by edges of some types, found from any one node."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.graph import Edge


class CycleGroup(NamedTuple):
    members: list[str]
    # The edges of its shortest cycle, and its others.
    cycle: list[Edge]
    others: list[Edge]


class Cycles:
    """Keeps what it has settled, so asking it about every node takes linear time."""

    def __init__(self, graph: Graph, edge_types: frozenset[str]) -> None:
        self._graph = graph
        self._types = frozenset(name for name in edge_types if not graph.is_symmetric(name))
        self._settled: dict[str, CycleGroup | None] = {}

    def group_of(self, node: str) -> CycleGroup | None:
        if node not in self._settled:
            self._settle(self._smaller_side(node))
        return self._settled[node]

    def _steps(self, node: str, *, forward: bool) -> list[str]:
        backward = self._graph.vault.dictionary.backward
        return [
            found.target if found.source == node else found.source
            for found in self._graph.statements_at(node)
            if found.type in self._types and ((found.source == node) != (found.type in backward)) == forward
        ]

    def _smaller_side(self, start: str) -> dict[str, list[str]]:
        """All that the node reaches, or all that reach it: either holds its knot, and one is usually tiny."""
        sides: list[dict[str, list[str]]] = [{}, {}]
        pending, costs = [[start], [start]], [0, 0]
        while True:
            side = int(costs[1] < costs[0])
            if not pending[side]:
                return sides[side]
            node = pending[side].pop()
            if node not in sides[side]:
                found = [other for other in self._steps(node, forward=not side) if other not in self._settled]
                sides[side][node] = found
                pending[side] += found
                # Charged beforehand, so that a hub is loaded only if the other side is no smaller.
                costs[side] += sum(map(self._graph.cost_of, found))

    def _settle(self, steps: dict[str, list[str]]) -> None:
        self._settled.update(dict.fromkeys(steps))
        for members in _components(steps):
            inside = set(members)
            edges = self._graph.as_edges(
                found
                for node in members
                for found in self._graph.statements_at(node)
                if found.source == node and found.type in self._types and found.target in inside
            )
            self._settled.update(dict.fromkeys(members, _knot(members, edges)))


def _components(steps: dict[str, list[str]]) -> Iterator[list[str]]:
    """Those of two nodes or more. NetworkX is slow to load, and needed only where there is a circle."""
    incoming = Counter(target for targets in steps.values() for target in targets)
    free = [node for node in steps if not incoming[node]]
    while free:
        for target in steps[free.pop()]:
            incoming[target] -= 1
            if not incoming[target]:
                free.append(target)
    if pairs := [(node, target) for node, targets in steps.items() if incoming[node] for target in targets]:
        import networkx

        directed: networkx.DiGraph[str] = networkx.DiGraph(pairs)
        parts = networkx.strongly_connected_components(directed)
        yield from (sorted(part) for part in parts if len(part) > 1)


def _knot(members: list[str], edges: list[Edge]) -> CycleGroup:
    first_edges = {(edge.source, edge.target): edge for edge in reversed(edges)}
    following: dict[str, list[str]] = {node: [] for node in members}
    for source, target in sorted(first_edges):
        following[source].append(target)
    cycle = _shortest_cycle(following)
    on_cycle = {pair: first_edges[pair] for pair in pairwise([*cycle, cycle[0]])}
    others = [first_edges[pair] for pair in sorted(first_edges) if pair not in on_cycle]
    return CycleGroup(members, list(on_cycle.values()), others)


def _shortest_cycle(following: dict[str, list[str]]) -> list[str]:
    """Breadth first from each node in order, never deeper than the best cycle so far."""
    best: list[str] = []
    unused = dict(following)
    incoming = Counter(target for targets in following.values() for target in targets)
    for start in following:
        if start not in unused:
            continue
        best = _cycle_from(start, unused, len(best) - 1 if best else len(following)) or best
        # Every cycle through `start` is known now. What only it led to is on none, which keeps a long ring linear.
        finished = [start]
        while finished:
            for target in unused.pop(finished.pop(), ()):
                incoming[target] -= 1
                if not incoming[target]:
                    finished.append(target)
    return best


def _cycle_from(start: str, following: dict[str, list[str]], longest: int) -> list[str] | None:
    came_from, level = {start: start}, [start]
    for _ in range(longest):
        reached = []
        for node in level:
            for target in following.get(node, ()):
                if target == start:
                    cycle = [node]
                    while cycle[-1] != start:
                        cycle.append(came_from[cycle[-1]])
                    return cycle[::-1]
                if target not in came_from:
                    came_from[target] = node
                    reached.append(target)
        level = reached
    return None

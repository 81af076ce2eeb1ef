"""Finds cycles among the edges of some types, and tells whether a new edge would close one."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from itertools import chain, filterfalse, pairwise
from math import inf
from typing import NamedTuple

from mindnet.analysis.bidirectional_search import BidirectionalSearch, Visit
from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.graph import Edge
from mindnet.model.grouping import grouped


class CycleGroup(NamedTuple):
    """A strongly connected component: two or more nodes that all reach each other."""

    members: list[str]
    # The edges of its shortest cycle, and its remaining edges.
    cycle: list[Edge]
    others: list[Edge]


class Cycles:
    """Finds the cycles that edges of the given types form. Caching keeps the total time for all nodes linear."""

    def __init__(self, graph: Graph, edge_types: frozenset[str]) -> None:
        self._graph = graph
        self._types = frozenset(name for name in edge_types if not graph.is_symmetric(name))
        self._groups: dict[str, CycleGroup | None] = {}

    def group_of(self, node: str) -> CycleGroup | None:
        """Returns the node's strongly connected component, or None if the node is on no cycle."""
        if node not in self._groups and self._adjacent_to(node, forward=True):
            # The group lies both in what the node reaches and in what reaches it, and one of those is usually tiny.
            search = self._search(node, node, skip=self._groups)
            for _ in search.steps():
                pass
            self._find_groups(search.next_side.distances, forward=search.next_side is search.forward)
        return self._groups.setdefault(node, None)

    def would_close(self, edge: Edge) -> bool:
        """Whether adding this edge to the graph would close a cycle."""
        search = self._search(edge.target, edge.source, skip=())
        return edge.type in self._types and any(search.meeting_node is not None for _ in search.steps())

    def way_back(self, edge: Edge) -> list[str]:
        """Returns the nodes of a shortest path from the target to the source of an edge that would close a cycle."""
        if edge.source == edge.target:
            return [edge.source]
        way = _shortest_path(edge.target, edge.source, lambda node: self._adjacent_to(node, forward=True))
        return way and [*way, edge.source]

    def _search(self, start: str, goal: str, skip: Container[str]) -> BidirectionalSearch:
        def visits(first: str, *, forward: bool) -> Iterator[Visit]:
            queue, seen = [(first, 0)], {first}
            yield Visit(first)
            for node, distance in queue:
                for other in self._adjacent_to(node, forward=forward):
                    if other not in seen and other not in skip:
                        seen.add(other)
                        queue.append((other, distance + 1))
                        # A hub's cost counts before it is loaded, so it is loaded only if the other side is as large.
                        yield Visit(other, distance + 1, self._graph.cost_of(other))

        return BidirectionalSearch(visits(start, forward=True), visits(goal, forward=False))

    @cached_method
    def _adjacent_to(self, node: str, *, forward: bool) -> list[str]:
        backward = self._graph.vault.dictionary.backward
        return [
            found.target if found.source == node else found.source
            for found in self._graph.statements_at(node)
            if found.type in self._types and ((found.source == node) != (found.type in backward)) == forward
        ]

    def _find_groups(self, nodes: Collection[str], *, forward: bool) -> None:
        """Computes and caches the `CycleGroup` of each of these nodes. No group may lie partly outside them."""
        self._groups.update(dict.fromkeys(nodes))
        pairs = [(node, other) for node in nodes for other in self._adjacent_to(node, forward=forward)]
        for members in strong_components([pair for pair in pairs if pair[1] in nodes]):
            edges = self._graph.as_edges(
                found
                for node in members
                for found in self._graph.statements_at(node)
                if found.source == node and found.type in self._types and found.target in members
            )
            self._groups.update(dict.fromkeys(members, _cycle_group(sorted(members), edges)))


class _ShrinkingGraph:
    """A directed graph in which removing a node also removes every node that nothing leads to any more."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.targets = grouped(pairs)
        self.incoming = Counter(chain.from_iterable(self.targets.values()))

    def remove(self, nodes: list[str]) -> None:
        while nodes:
            for target in self.targets.pop(nodes.pop(), ()):
                self.incoming[target] -= 1
                if not self.incoming[target]:
                    nodes.append(target)


def strong_components(pairs: list[tuple[str, str]]) -> Iterator[set[str]]:
    """Yields the strongly connected components of two nodes or more, by Kosaraju's algorithm.

    NetworkX has this too, but importing it takes longer than a whole warm `inspect-chains`.
    """
    sources = grouped((target, source) for source, target in pairs)
    order = _in_finishing_order(grouped(pairs))
    left = set(order)
    for first in filter(left.__contains__, reversed(order)):
        members = [first]
        left.remove(first)
        for node in members:
            reached = left.intersection(sources.get(node, ()))
            left -= reached
            members += reached
        if len(members) > 1:
            yield set(members)


def _in_finishing_order(targets: dict[str, list[str]]) -> list[str]:
    """Returns all nodes in the order in which a depth-first search is done with them."""
    order: list[str] = []
    seen: set[str] = set()
    # The search starts at a made-up node that leads to all others.
    path = [("", iter(targets))]
    while path:
        node = next(filterfalse(seen.__contains__, path[-1][1]), None)
        if node is None:
            order.append(path.pop()[0])
        else:
            seen.add(node)
            path.append((node, iter(targets.get(node, ()))))
    return order[:-1]


def _cycle_group(members: list[str], edges: list[Edge]) -> CycleGroup:
    first_edges = {(edge.source, edge.target): edge for edge in reversed(edges)}
    pairs = sorted(first_edges)
    rest, cycle = _ShrinkingGraph(pairs), list[str]()
    for start in members:
        longest = len(cycle) - 1 if cycle else inf
        cycle = _shortest_path(start, start, lambda node: rest.targets.get(node, ()), longest) or cycle
        # No further cycle passes through `start`. Removing it keeps the time for a long ring linear.
        rest.remove([start])
    on_cycle = {pair: first_edges[pair] for pair in pairwise([*cycle, cycle[0]])}
    return CycleGroup(members, list(on_cycle.values()), [first_edges[pair] for pair in pairs if pair not in on_cycle])


def _shortest_path(start: str, goal: str, targets: Callable[[str], Iterable[str]], longest: float = inf) -> list[str]:
    """Returns the nodes before `goal` on a shortest path to it, or nothing if it takes more than `longest` edges."""
    came_from, queue = {start: start}, [(start, 1)]
    for node, length in queue:
        for target in targets(node):
            if target == goal:
                path = [node]
                while path[-1] != start:
                    path.append(came_from[path[-1]])
                return path[::-1]
            if target not in came_from and length < longest:
                came_from[target] = node
                queue.append((target, length + 1))
    return []

"""Edges that pass through transit notes, such as meetings. They are worked out when asked for, and never stored."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from mindnet.analysis.shared_neighbours import Fanned, SharedNeighbours
from mindnet.graph.footprints import GraphChange
from mindnet.graph.graph import Graph
from mindnet.model.graph import Edge, Node, Statement

MOST_INSIDE = 4
# More ends than these are shared as a fan, not copied to each node that reaches them.
_FEW = 32


class Way(NamedTuple):
    """Along the edges of one forward type, or against them."""

    type: str
    forward: bool


class Spread(NamedTuple):
    """The nodes that a transit node passes on to, other transit nodes too. One may stand in several parts."""

    few: frozenset[str]
    fans: tuple[SharedNeighbours, ...]

    def holds(self, node: str) -> bool:
        return node in self.few or any(node in fan.ends for fan in self.fans)


class Route(NamedTuple):
    """A path that counts as an edge, in its forward direction."""

    source: str
    type: str
    target: str
    via: tuple[Node, ...]
    # What states each hop.
    legs: tuple[tuple[Statement, ...], ...]


class Transit:
    """A graph with those edges added. It keeps what it works out, so it serves one state of the vault."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.node = graph.node
        self._types = frozenset(graph.vault.settings.transit_types)
        self._steps: dict[str, dict[Way, list[str]]] = {}
        self._entries: dict[str, dict[Way, list[str]]] = {}
        self._spreads: dict[tuple[str, Way, int], Spread] = {}

    def is_transit(self, node: Node) -> bool:
        return not self._types.isdisjoint(node.types)

    def relations(self, node_id: str) -> Mapping[str, frozenset[str]]:
        """As `Graph.relations`."""
        near = self.graph.relations(node_id)
        fans: dict[SharedNeighbours, None] = {}
        for way, entries in self.entries(node_id).items():
            types = self._leading(way)
            for entry in entries:
                spread = self.spread(entry, way)
                fans |= dict.fromkeys(spread.fans)
                near |= {end: near[end] | types if end in near else types for end in spread.few if end != node_id}
        return Fanned(node_id, near, tuple(fans)) if fans else near

    def entries(self, node_id: str) -> dict[Way, list[str]]:
        """The transit nodes that one written edge joins to the node, sorted."""
        if not self._types:
            return {}
        if node_id not in self._entries:
            self._entries[node_id] = {
                way: found
                for way, others in self._steps_from(node_id).items()
                if (found := [other for other in others if self.is_transit(self.node(other))])
            }
        return self._entries[node_id]

    def spread(self, entry: str, way: Way, inside: int = MOST_INSIDE) -> Spread:
        """Where a path ends that enters this transit node, and passes so many at most."""
        key = (entry, way, inside)
        if key not in self._spreads:
            further = self.entries(entry).get(way, ()) if inside > 1 else ()
            onward = [self.spread(other, way, inside - 1) for other in further]
            ends = frozenset(self._steps_from(entry).get(way, ())).union(*(spread.few for spread in onward))
            fans = tuple(dict.fromkeys(fan for spread in onward for fan in spread.fans))
            if len(ends) > _FEW:
                fan = SharedNeighbours(ends, self._leading(way), self._leading(Way(way.type, not way.forward)))
                ends, fans = frozenset(), (fan, *fans)
            self._spreads[key] = Spread(ends, fans)
        return self._spreads[key]

    def reached_by_edge(self, node_id: str, edge: Edge) -> set[str]:
        """The nodes that one of its written edges joins this one to."""
        other, way = edge.other_end(node_id), Way(edge.type, edge.source == node_id)
        if not self.is_transit(self.node(other)):
            return {other}
        few, fans = self.spread(other, way)
        return {other}.union(few, *(fan.ends for fan in fans)) - {node_id}

    def route(self, start: str, goal: str, types: tuple[str, ...] | None = None) -> Route | None:
        """A shortest one, either way round or leading from `start` to `goal` by one of `types`.

        It is found even beside a written edge, which the caller should prefer.
        """
        entries = self.entries(start)
        ways = [way for way in sorted(entries) if types is None or not self._leading(way).isdisjoint(types)]
        for inside in range(1, MOST_INSIDE + 1):
            for way in ways:
                if via := self._via(start, goal, way, inside):
                    return self._route([start, *via, goal], way)
        return None

    def route_along(self, start: str, goal: str, way: Way) -> Route:
        """A shortest one, where there is one. It is sought from the end with fewer transit notes next to it."""
        back = Way(way.type, not way.forward)
        if len(self.entries(goal)[back]) < len(self.entries(start)[way]):
            start, goal, way = goal, start, back
        via = next(filter(None, (self._via(start, goal, way, inside) for inside in range(1, MOST_INSIDE + 1))))
        return self._route([start, *via, goal], way)

    def rerouted_nodes(self, change: GraphChange) -> Iterator[str]:
        """At least both ends of each edge through transit nodes that came or went. This is the graph after the change.

        From either end, such a path is still there as far as the first thing on it that changed.
        """
        if not self._types:
            return
        touched = {node for node in change.nodes if self._is_or_was_transit(node, change)}
        for pair in change.edges:
            if any(self._is_or_was_transit(end, change) for end in pair):
                touched.update(pair)
        seen: set[SharedNeighbours] = set()
        for node in touched - change.gone:
            yield node
            for way in self._steps_from(node) if self._is_or_was_transit(node, change) else ():
                few, fans = self.spread(node, way)
                yield from few
                yield from (end for fan in fans if fan not in seen for end in fan.ends)
                seen.update(fans)

    def _is_or_was_transit(self, node_id: str, change: GraphChange) -> bool:
        return any(map(self.is_transit, change.nodes.get(node_id) or (self.node(node_id),)))

    def _steps_from(self, node_id: str) -> dict[Way, list[str]]:
        """An edge without a direction passes nothing on: two notes that contradict one meeting may well agree."""
        if node_id not in self._steps:
            found: dict[Way, set[str]] = {}
            for statement in self.graph.statements_at(node_id):
                if not self.graph.is_symmetric(statement.type):
                    other = statement.target if statement.source == node_id else statement.source
                    found.setdefault(self._way_of(statement, node_id), set()).add(other)
            self._steps[node_id] = {way: sorted(found[way]) for way in sorted(found)}
        return self._steps[node_id]

    def _way_of(self, statement: Statement, start: str) -> Way:
        turned = self.graph.vault.dictionary.backward.get(statement.type)
        return Way(turned or statement.type, (statement.source == start) == (turned is None))

    def _leading(self, way: Way) -> frozenset[str]:
        name = way.type if way.forward else self.graph.vault.dictionary.vocabulary.inverse(way.type)
        return frozenset((name,) if name else ())

    def _via(self, start: str, goal: str, way: Way, inside: int) -> list[str]:
        """Empty if there is no such path. There must be none with fewer nodes inside."""
        via = [start]
        for left in range(inside, 0, -1):
            entries = self.entries(via[-1]).get(way, ())
            onward = next((entry for entry in entries if self.spread(entry, way, left).holds(goal)), None)
            if onward is None:
                return []
            via.append(onward)
        return via[1:]

    def _route(self, path: list[str], way: Way) -> Route:
        path, along = path if way.forward else path[::-1], Way(way.type, forward=True)
        legs = tuple(
            tuple(found for found in self.graph.statements_between(*hop) if self._way_of(found, hop[0]) == along)
            for hop in pairwise(path)
        )
        return Route(path[0], way.type, path[-1], tuple(map(self.node, path[1:-1])), legs)

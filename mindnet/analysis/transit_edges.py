"""Treats a path through transit notes, such as meetings, as an edge between its two ends."""

from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple, cast

from mindnet.analysis.transit_neighbours import RelationsWithShared, SharedNeighbours
from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.graph import Edge, Node, Statement

if TYPE_CHECKING:
    from mindnet.graph.change_detection import GraphChange

MOST_TRANSIT_NODES = 4
# A transit node that leads to more nodes than this stores them as `SharedNeighbours`.
_MOST_COPIED = 32


class Direction(NamedTuple):
    """An edge type by its forward name, and whether a path follows its edges or goes against them."""

    type: str
    forward: bool

    def reversed(self) -> "Direction":
        return Direction(self.type, not self.forward)


class Destinations(NamedTuple):
    """The nodes reachable through a transit node. Small sets are copied into `few`, large ones shared in `groups`."""

    few: frozenset[str]
    groups: tuple[SharedNeighbours, ...]

    def include(self, node: str) -> bool:
        return node in self.few or any(node in group.nodes for group in self.groups)


class Route(NamedTuple):
    """A path through transit nodes that counts as one edge, in that edge's forward direction."""

    source: str
    type: str
    target: str
    via: tuple[Node, ...]
    # The statements of each hop.
    legs: tuple[tuple[Statement, ...], ...]


class Transit:
    """A view of a graph with the edges through transit nodes added. Its caches hold for one state of the vault."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.node = graph.node
        self._types = frozenset(graph.vault.settings.transit_types)

    def is_transit(self, node: Node) -> bool:
        return not self._types.isdisjoint(node.types)

    def relations(self, node_id: str) -> Mapping[str, frozenset[str]]:
        """Maps each neighbour, also beyond transit nodes, to the edge types that lead from this node to it."""
        own = self.graph.relations(node_id)
        groups: dict[SharedNeighbours, None] = {}
        for direction, entries in self.entries(node_id).items():
            types = self._types_along(direction)
            for entry in entries:
                beyond = self.destinations(entry, direction)
                groups |= dict.fromkeys(beyond.groups)
                own |= {end: own[end] | types if end in own else types for end in beyond.few if end != node_id}
        return RelationsWithShared(node_id, own, tuple(groups)) if groups else own

    def neighbours_of_all(self, node_ids: Collection[str]) -> set[str]:
        """Returns the neighbours of any of these nodes, also beyond transit nodes. It may hold the nodes themselves."""
        written = {other for node in node_ids for other in self.graph.relations(node)}
        entries = (pair for node in node_ids for pair in self.entries(node).items())
        return written | self._all_beyond((entry, direction) for direction, found in entries for entry in found)

    def entries(self, node_id: str) -> dict[Direction, list[str]]:
        """Returns the transit nodes that have a written edge with this node, grouped by its type and direction."""
        return self._entries(node_id) if self._types else {}

    @cached_method
    def _entries(self, node_id: str) -> dict[Direction, list[str]]:
        return {
            direction: found
            for direction, others in self._adjacent_to(node_id).items()
            if (found := [other for other in others if self.is_transit(self.node(other))])
        }

    @cached_method
    def destinations(self, entry: str, direction: Direction, most: int = MOST_TRANSIT_NODES) -> Destinations:
        """Returns the nodes reachable from the transit node `entry`, through `most` transit nodes at most."""
        further = self.entries(entry).get(direction, ()) if most > 1 else ()
        onward = [self.destinations(other, direction, most - 1) for other in further]
        ends = frozenset(self._adjacent_to(entry).get(direction, ())).union(*(beyond.few for beyond in onward))
        groups = tuple(dict.fromkeys(group for beyond in onward for group in beyond.groups))
        if len(ends) <= _MOST_COPIED:
            return Destinations(ends, groups)
        group = SharedNeighbours(ends, self._types_along(direction), self._types_along(direction.reversed()))
        return Destinations(frozenset(), (group, *groups))

    def reached_by_edge(self, node_id: str, edge: Edge) -> set[str]:
        """Returns the other end of one of the node's edges and, if that is a transit node, the nodes beyond it."""
        other = edge.other_end(node_id)
        if not self.is_transit(self.node(other)):
            return {other}
        return self._all_beyond([(other, Direction(edge.type, edge.source == node_id))]) - {node_id} | {other}

    def route(self, start: str, goal: str, types: tuple[str, ...] | None = None) -> Route | None:
        """Returns a shortest path through transit nodes, even if a written edge joins the two nodes as well.

        With `types`, the path must lead from `start` to `goal` by one of those edge types. Otherwise it may run either
        way.
        """
        entries = sorted(self.entries(start))
        directions = [found for found in entries if types is None or not self._types_along(found).isdisjoint(types)]
        return self._shortest_route(start, goal, directions)

    def route_along(self, start: str, goal: str, direction: Direction) -> Route:
        """Returns a shortest path through transit nodes in this direction. The caller knows that there is one."""
        if len(self.entries(goal)[direction.reversed()]) < len(self.entries(start)[direction]):
            start, goal, direction = goal, start, direction.reversed()
        return cast(Route, self._shortest_route(start, goal, [direction]))

    def rerouted_nodes(self, change: "GraphChange") -> set[str]:
        """Returns the nodes that may have gained or lost an edge through transit nodes in a change.

        The graph after the change is enough: from either end, such a path still leads to its first changed part.
        """
        if not self._types:
            return set()

        def is_or_was_transit(node_id: str) -> bool:
            return any(map(self.is_transit, change.nodes.get(node_id) or (self.node(node_id),)))

        touched = set(filter(is_or_was_transit, change.nodes))
        touched.update(end for pair in change.edges if any(map(is_or_was_transit, pair)) for end in pair)
        touched -= change.gone
        entries = filter(is_or_was_transit, touched)
        return touched | self._all_beyond((node, found) for node in entries for found in self._adjacent_to(node))

    def _all_beyond(self, entries: Iterable[tuple[str, Direction]]) -> set[str]:
        """Returns the destinations of all these transit nodes. It reads a group once, however many of them share it."""
        found = [self.destinations(*entry) for entry in set(entries)]
        groups = {group for beyond in found for group in beyond.groups}
        return set[str]().union(*(beyond.few for beyond in found), *(group.nodes for group in groups))

    @cached_method
    def _adjacent_to(self, node_id: str) -> dict[Direction, list[str]]:
        found: dict[Direction, set[str]] = {}
        for statement in self.graph.statements_at(node_id):
            # A symmetric edge is not passed on: two notes that contradict one meeting may well agree.
            if not self.graph.is_symmetric(statement.type):
                other = statement.target if statement.source == node_id else statement.source
                found.setdefault(self._direction_of(statement, node_id), set()).add(other)
        return {direction: sorted(found[direction]) for direction in sorted(found)}

    def _direction_of(self, statement: Statement, start: str) -> Direction:
        forward_type = self.graph.vault.dictionary.backward.get(statement.type)
        return Direction(forward_type or statement.type, (statement.source == start) == (forward_type is None))

    def _types_along(self, direction: Direction) -> frozenset[str]:
        """Returns the edge type's name as read in this direction, as a set that is empty if there is no such name."""
        name = direction.type if direction.forward else self.graph.vault.dictionary.vocabulary.inverse(direction.type)
        return frozenset((name,) if name else ())

    def _shortest_route(self, start: str, goal: str, directions: list[Direction]) -> Route | None:
        for length, direction in product(range(1, MOST_TRANSIT_NODES + 1), directions):
            path = [start]
            for left in range(length, 0, -1):
                entries = self.entries(path[-1]).get(direction, ())
                onward = (entry for entry in entries if self.destinations(entry, direction, left).include(goal))
                if (entry := next(onward, None)) is None:
                    break
                path.append(entry)
            else:
                return self._as_route([*path, goal], direction)
        return None

    def _as_route(self, path: list[str], direction: Direction) -> Route:
        path, along = path if direction.forward else path[::-1], Direction(direction.type, forward=True)
        legs = tuple(
            tuple(found for found in self.graph.statements_between(*hop) if self._direction_of(found, hop[0]) == along)
            for hop in pairwise(path)
        )
        return Route(path[0], direction.type, path[-1], tuple(map(self.node, path[1:-1])), legs)

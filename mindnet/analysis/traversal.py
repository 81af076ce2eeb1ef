"""Follows dependencies from a node: its premises, its dependants, and the trees of both."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from mindnet.analysis.dependencies import Dependencies, ReasonEdge, Support
from mindnet.analysis.transit_edges import Direction
from mindnet.analysis.transit_neighbours import SharedNeighbours
from mindnet.analysis.validity import MOST_NAMED
from mindnet.model.cached_method import cached_method
from mindnet.model.finding import Doubt
from mindnet.model.graph import Node
from mindnet.model.grouping import grouped


class TreeNode(NamedTuple):
    """A node in a tree of premises or dependants, at its least depth. `support` is the edge to its parent."""

    node: Node
    parent: Node
    depth: int
    support: Support


class Traversal(Dependencies):
    """Answers what a node rests on and what rests on it. It loads only the notes that an answer reaches."""

    def premises(self, node: Node) -> list[Support]:
        """Returns what the node rests on directly, fallen or not."""
        return list(map(self.support, self.dependencies(self.all_reason_edges([node], upward=True))))

    def dependants(self, node: Node) -> list[Support]:
        """Returns what rests directly on the node and has not fallen."""
        edges = self.dependencies(self.all_reason_edges([node], upward=False))
        return [self.support(edge) for edge in edges if not self.has_fallen(edge.dependant)]

    def has_premise(self, node: Node) -> bool:
        shared = self._shared_premises(node, (None, "fallen", "disputed"), 1)
        return any(map(self.is_dependency, chain(self.reason_edges(node, upward=True), shared)))

    def premises_in_doubt(self, node: Node) -> list[tuple[Support, Doubt]]:
        """Returns every direct premise of the node that has fallen or is disputed, with the reason."""
        own = (edge for edge in self.reason_edges(node, upward=True) if self.doubt(edge.premise))
        edges = self.dependencies(chain(own, self._shared_premises(node, ("fallen", "disputed"), None)))
        return [(self.support(edge), doubt) for edge in edges if (doubt := self.doubt(edge.premise))]

    def valid_premises(self, node: Node) -> list[Node]:
        """Returns the direct premises that are neither fallen nor disputed. Of a shared group, only the first few."""
        own = (edge for edge in self.reason_edges(node, upward=True) if not self.doubt(edge.premise))
        return [edge.premise for edge in self.dependencies(chain(own, self._shared_premises(node, [None], MOST_NAMED)))]

    def impact(self, start: Collection[Node]) -> Iterator[TreeNode]:
        """Yields the direct and indirect dependants of these nodes, breadth first.

        A fallen dependant is neither yielded nor followed.
        """
        for depth, edge in self.walk(start, upward=False):
            yield TreeNode(edge.dependant, edge.premise, depth, self.support(edge))

    def count_dependants(self, node: Node, most: int) -> int:
        return sum(1 for _ in islice(self.walk([node], upward=False), most))

    def premise_tree(self, start: Collection[Node]) -> Iterator[TreeNode]:
        """Yields the direct and indirect premises of these nodes, breadth first.

        A fallen premise is yielded, but not followed.
        """
        for depth, edge in self.walk(start, upward=True):
            yield TreeNode(edge.premise, edge.dependant, depth, self.support(edge))

    def unsound_nodes(self) -> dict[str, Doubt]:
        """Maps the id of each node that is fallen or disputed, or rests on such a node at any depth, to that `Doubt`.

        A node's own doubt is preferred, then its nearest fallen premise, then its nearest disputed one.
        """
        own = {node.id: doubt for node in self.possibly_doubted() if (doubt := self.doubt(node))}
        unsound: dict[str, Doubt] = {}
        for has_fallen in (False, True):
            reached = {node_id: doubt for node_id, doubt in own.items() if doubt.has_fallen == has_fallen}
            for _, edge in self.walk([doubt.node for doubt in reached.values()], upward=False):
                reached[edge.dependant.id] = reached[edge.premise.id]
            unsound |= reached
        return unsound | own

    def all_reason_edges(self, nodes: Iterable[Node], *, upward: bool) -> Iterator[ReasonEdge]:
        """Yields reason edges to every possible premise (`upward`) or dependant of these nodes, shared groups too.

        Each neighbour gets at least one edge. The edges are not filtered by `is_dependency`.
        """
        uses: Counter[SharedNeighbours] = Counter()
        for node in nodes:
            yield from self.reason_edges(node, upward=upward)
            for group, how in self._groups_at(node, upward=upward).items():
                uses[group] += 1
                # Two visits cover the group. One may not, as the visiting node may be a member and has no edge to
                # itself.
                if uses[group] <= 2:
                    yield from (self._edge(node, other, *how, upward=upward) for other in group.nodes - {node.id})

    def walk(self, start: Collection[Node], *, upward: bool) -> Iterator[tuple[int, ReasonEdge]]:
        """Follows dependencies breadth first, and yields each node's depth and the edge that first reached it."""
        seen = {node.id for node in start}
        # The members of each shared group that no node has reached yet, so that the next node need try only those.
        unreached: dict[SharedNeighbours, list[str]] = {}

        def shared_edges(parent: Node) -> Iterator[ReasonEdge]:
            for group, (is_cause, direction) in self._groups_at(parent, upward=upward).items():
                if upward and not self.can_rest(parent, on_cause=is_cause):
                    continue
                if group not in unreached:
                    unreached[group] = sorted(group.nodes) if upward else self._dependants_in(group, is_cause)
                others = (other for other in unreached[group] if other not in seen)
                yield from (self._edge(parent, other, is_cause, direction, upward=upward) for other in others)
                unreached[group] = [other for other in unreached[group] if other not in seen]

        queue = [(node, 1) for node in start]
        for parent, depth in queue:
            own = self.dependencies(self.reason_edges(parent, upward=True)) if upward else self._edges_down(parent)
            for edge in chain(own, filter(self.is_dependency, shared_edges(parent))):
                node = edge.premise if upward else edge.dependant
                if node.id not in seen:
                    seen.add(node.id)
                    yield depth, edge
                    if not (upward and self.has_fallen(node)):
                        queue.append((node, depth + 1))

    @cached_method
    def _edges_down(self, node: Node) -> list[ReasonEdge]:
        edges = self.dependencies(self.reason_edges(node, upward=False))
        return [edge for edge in edges if not self.has_fallen(edge.dependant)]

    def _groups_at(self, node: Node, *, upward: bool) -> dict[SharedNeighbours, tuple[bool, Direction]]:
        """Maps each shared group that the node's reason edges reach to the edge's `is_cause` and direction."""
        found = self._through_transit(node, upward=upward)
        return {group: (is_cause, direction) for beyond, is_cause, direction in found for group in beyond.groups}

    def _shared_premises(self, node: Node, states: Collection[str | None], most: int | None) -> Iterator[ReasonEdge]:
        """Yields the node's edges to premises in shared groups, at most `most` for each group and state.

        `states` selects the premises: "fallen", "disputed", or None for valid ones.
        """
        for group, (is_cause, direction) in self._groups_at(node, upward=True).items():
            for state in states if self.can_rest(node, on_cause=is_cause) else ():
                others = (other for other in self._by_state(group).get(state, ()) if other != node.id)
                edges = (self._edge(node, other, is_cause, direction, upward=True) for other in others)
                yield from islice(filter(self.is_dependency, edges), most)

    @cached_method
    def _by_state(self, group: SharedNeighbours) -> dict[str | None, list[str]]:
        doubts = {member: self.doubt(self.graph.node(member)) for member in sorted(group.nodes)}
        return grouped((doubt.state if doubt else None, member) for member, doubt in doubts.items())

    @cached_method
    def _dependants_in(self, group: SharedNeighbours, is_cause: bool) -> list[str]:
        """Returns the group's members that can rest on something and have not fallen."""
        able = (node for node in map(self.graph.node, group.nodes) if self.can_rest(node, on_cause=is_cause))
        return sorted(node.id for node in able if not self.has_fallen(node))

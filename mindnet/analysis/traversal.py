"""What rests on what: a node's premises, its dependants, and the trees of both."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from mindnet.analysis.dependencies import Dependencies, ReasonEdge, Support
from mindnet.analysis.shared_neighbours import SharedNeighbours
from mindnet.analysis.validity import MOST_NAMED
from mindnet.graph.graph import Graph
from mindnet.model.finding import Doubt
from mindnet.model.graph import Node


class TreeNode(NamedTuple):
    """A node of a tree, at its least depth. `support` joins it to its parent."""

    node: Node
    parent: Node
    depth: int
    support: Support


class Traversal(Dependencies):
    """All that can be asked about reasons. The trees are lazy, and load only the notes that they reach."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self._below: dict[str, list[ReasonEdge]] = {}
        self._resting_ends: dict[SharedNeighbours, list[str]] = {}
        self._ends_by_state: dict[SharedNeighbours, dict[str | None, list[str]]] = {}

    def premises(self, node: Node) -> list[Support]:
        """What the node rests on directly, fallen or not."""
        return list(map(self.support, self.held(self.all_reason_edges([node], upward=True))))

    def dependants(self, node: Node) -> list[Support]:
        """What rests directly on the node and has not fallen."""
        held = self.held(self.all_reason_edges([node], upward=False))
        return [self.support(offer) for offer in held if not self.has_fallen(offer.dependant)]

    def has_premise(self, node: Node) -> bool:
        fanned = (self._first_fanned(node, state) for state in (None, "fallen", "disputed"))
        return any(map(self.is_dependency, chain(self.reason_edges(node, upward=True), *fanned)))

    def premises_in_doubt(self, node: Node) -> list[tuple[Support, Doubt]]:
        """Every direct premise that has fallen or is disputed. Each is a finding, so none may be left out."""
        near = (offer for offer in self.reason_edges(node, upward=True) if self.doubt(offer.premise))
        held = self.held(chain(near, *self._fanned_in(node, "fallen"), *self._fanned_in(node, "disputed")))
        return [(self.support(offer), doubt) for offer in held if (doubt := self.doubt(offer.premise))]

    def valid_premises(self, node: Node) -> list[Node]:
        """Of those beyond a busy transit note, only the first few."""
        near = (offer for offer in self.reason_edges(node, upward=True) if not self.doubt(offer.premise))
        return [offer.premise for offer in self.held(chain(near, self._first_fanned(node, None)))]

    def impact(self, start: Collection[Node]) -> Iterator[TreeNode]:
        """All that rests on these nodes, breadth first. What has fallen ends a branch, and is left out."""
        for depth, offer in self.walk(start, upward=False):
            yield TreeNode(offer.dependant, offer.premise, depth, self.support(offer))

    def count_dependants(self, node: Node, most: int) -> int:
        return sum(1 for _ in islice(self.walk([node], upward=False), most))

    def premise_tree(self, start: Collection[Node]) -> Iterator[TreeNode]:
        """All that these nodes rest on, breadth first. What has fallen ends a branch, and is its last node."""
        for depth, offer in self.walk(start, upward=True):
            yield TreeNode(offer.premise, offer.dependant, depth, self.support(offer))

    def all_reason_edges(self, nodes: Iterable[Node], *, upward: bool) -> Iterator[ReasonEdge]:
        """The offers at these nodes, whether they hold or not. A fan that many share comes for the first two."""
        crossed: Counter[SharedNeighbours] = Counter()

        def pick(fan: SharedNeighbours, _: bool) -> Iterable[str]:
            crossed[fan] += 1
            return fan.ends if crossed[fan] <= 2 else ()

        for node in nodes:
            yield from self.reason_edges(node, upward=upward)
            yield from chain.from_iterable(self.fanned(node, pick, upward=upward))

    def _first_fanned(self, node: Node, state: str | None) -> Iterator[ReasonEdge]:
        for offers in self._fanned_in(node, state):
            yield from islice(filter(self.is_dependency, offers), MOST_NAMED)

    def _fanned_in(self, node: Node, state: str | None) -> Iterator[Iterator[ReasonEdge]]:
        """For each busy transit note, the edges to the premises beyond it that are in this state. None is standing."""

        def pick(fan: SharedNeighbours, is_cause: bool) -> Iterable[str]:
            return self._by_state(fan).get(state, ()) if self.can_rest(node, on_cause=is_cause) else ()

        return self.fanned(node, pick, upward=True)

    def _by_state(self, fan: SharedNeighbours) -> dict[str | None, list[str]]:
        if fan not in self._ends_by_state:
            found = self._ends_by_state[fan] = {}
            for end in sorted(fan.ends):
                doubt = self.doubt(self.graph.node(end))
                found.setdefault(doubt.state if doubt else None, []).append(end)
        return self._ends_by_state[fan]

    def walk(self, start: Collection[Node], *, upward: bool) -> Iterator[tuple[int, ReasonEdge]]:
        """Breadth first: each node's depth, and the edge that first reached it."""
        seen = {node.id for node in start}
        # Of each fan that has been crossed, the ends that did not hold with any node so far.
        left: dict[SharedNeighbours, list[str]] = {}

        def unseen(parent: Node, fan: SharedNeighbours, is_cause: bool) -> Iterator[str]:
            if upward and not self.can_rest(parent, on_cause=is_cause):
                return
            ends = left[fan] if fan in left else sorted(fan.ends) if upward else self._able_to_rest(fan, is_cause)
            yield from (end for end in ends if end not in seen)
            left[fan] = [end for end in ends if end not in seen]

        level, depth = list(start), 0
        while level:
            parents, level, depth = level, [], depth + 1
            for parent in parents:
                near = self.held(self.reason_edges(parent, upward=True)) if upward else self._resting_on(parent)
                far = chain.from_iterable(self.fanned(parent, partial(unseen, parent), upward=upward))
                for offer in chain(near, filter(self.is_dependency, far)):
                    node = offer.premise if upward else offer.dependant
                    if node.id not in seen:
                        seen.add(node.id)
                        yield depth, offer
                        if not (upward and self.has_fallen(node)):
                            level.append(node)

    def _resting_on(self, node: Node) -> list[ReasonEdge]:
        if node.id not in self._below:
            held = self.held(self.reason_edges(node, upward=False))
            self._below[node.id] = [offer for offer in held if not self.has_fallen(offer.dependant)]
        return self._below[node.id]

    def _able_to_rest(self, fan: SharedNeighbours, is_cause: bool) -> list[str]:
        if fan not in self._resting_ends:
            able = (node for node in map(self.graph.node, fan.ends) if self.can_rest(node, on_cause=is_cause))
            self._resting_ends[fan] = sorted(node.id for node in able if not self.has_fallen(node))
        return self._resting_ends[fan]

"""Which edges let one node rest on another. Nothing else reads edges for that."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from mindnet.analysis.shared_neighbours import SharedNeighbours
from mindnet.analysis.transit_edges import Transit, Way
from mindnet.analysis.validity import Validity
from mindnet.graph.graph import Graph
from mindnet.model.finding import Place
from mindnet.model.graph import Node, Statement
from mindnet.model.reason_lists import DirectedTypes

# Which of the many nodes beyond a busy transit note to look at. It is told whether the edges to them are causes.
Pick: TypeAlias = Callable[[SharedNeighbours, bool], Iterable[str]]


class ReasonEdge(NamedTuple):
    """An edge of a type by which `dependant` could rest on `premise`."""

    premise: Node
    dependant: Node
    is_cause: bool
    # For an edge through transit notes, the way from the premise.
    stated: Statement | Way


class Support(NamedTuple):
    """`dependant` rests directly on `premise`."""

    premise: Node
    dependant: Node
    # As read from the premise, if the type has such a name.
    edge_type: str
    # Where each hop is written, from the premise on, and the transit nodes between them.
    hops: tuple[Place, ...]
    via: tuple[Node, ...] = ()

    @property
    def place(self) -> Place:
        return self.hops[-1]


class Dependencies(Validity):
    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.transit = Transit(graph)
        premises, causes = self.lists.premise_edges, self.lists.cause_edges
        self._resting = DirectedTypes(premises.forward | causes.forward, premises.backward | causes.backward)
        self._opposed: dict[str, tuple[set[str], set[str]]] = {}

    def reason_edges(self, node: Node, *, upward: bool) -> Iterator[ReasonEdge]:
        """Towards the node's premises or its dependants: the written edges, then those through transit notes."""
        premises = self.lists.premise_edges
        for other, statement in self.neighbours(node, self._resting, outgoing=not upward):
            is_forward = (statement.source == node.id) != upward
            is_cause = statement.type not in (premises.forward if is_forward else premises.backward)
            yield self._offer(node, other, is_cause, statement, upward=upward)
        for entry, way, from_premise, is_cause in self._entries(node, upward=upward):
            for other in self.transit.spread(entry, way).few - {node.id}:
                yield self._offer(node, other, is_cause, from_premise, upward=upward)

    def fanned(self, node: Node, pick: Pick, *, upward: bool) -> Iterator[Iterator[ReasonEdge]]:
        """What `offered` leaves out, fan by fan. To go through a whole fan for each node takes quadratic time."""

        def offers(fan: SharedNeighbours, way: Way, is_cause: bool) -> Iterator[ReasonEdge]:
            others = (other for other in pick(fan, is_cause) if other != node.id)
            return (self._offer(node, other, is_cause, way, upward=upward) for other in others)

        fans = {
            fan: (from_premise, is_cause)
            for entry, way, from_premise, is_cause in self._entries(node, upward=upward)
            for fan in self.transit.spread(entry, way).fans
        }
        return (offers(fan, *how) for fan, how in fans.items())

    def can_rest(self, node: Node, *, on_cause: bool) -> bool:
        """A cause is a reason only for what a person chose."""
        return not (self.is_fact(node) or (on_cause and self.lists.chosen_types.isdisjoint(node.types)))

    def edge_to_write(self, usual: str) -> str | None:
        """The type to advise for an edge to a premise: the usual one, if it gives a reason in this dictionary."""
        vocabulary, known = self.graph.vault.dictionary.vocabulary, self.lists.premise_edges.backward
        usual = vocabulary.canonical(usual)
        return min(known, key=lambda name: (name != usual, name not in vocabulary.words, name), default=None)

    def is_dependency(self, offer: ReasonEdge) -> bool:
        premise, dependant, is_cause, _ = offer
        return self.can_rest(dependant, on_cause=is_cause) and not self._opposes(dependant, premise)

    def held(self, offers: Iterable[ReasonEdge]) -> list[ReasonEdge]:
        """One for each pair of nodes, by their ids. A written edge is preferred, and one that the dependant states."""
        held: dict[tuple[str, str], ReasonEdge] = {}
        for offer in sorted(filter(self.is_dependency, offers), key=_order):
            held.setdefault((offer.premise.id, offer.dependant.id), offer)
        return list(held.values())

    def support(self, offer: ReasonEdge) -> Support:
        """With its evidence."""
        premise, dependant, _, stated = offer
        if isinstance(stated, Statement):
            edge_type = self.graph.type_seen_from(stated, premise.id) or stated.type
            return Support(premise, dependant, edge_type, (Place(*stated[:3]),))
        route = self.transit.route_along(premise.id, dependant.id, stated)
        step = 1 if stated.forward else -1
        hops = tuple(Place(*leg[0][:3]) for leg in route.legs)
        edge_type = self.graph.type_seen_from(route.legs[::step][0][0], premise.id) or route.type
        return Support(premise, dependant, edge_type, hops[::step], route.via[::step])

    def _offer(self, node: Node, other: str, is_cause: bool, stated: Statement | Way, *, upward: bool) -> ReasonEdge:
        far = self.graph.node(other)
        return ReasonEdge(far, node, is_cause, stated) if upward else ReasonEdge(node, far, is_cause, stated)

    def _entries(self, node: Node, *, upward: bool) -> Iterator[tuple[str, Way, Way, bool]]:
        """Each transit node next to it, the way there, the same way from the premise, and whether that is a cause."""
        for way, entries in self.transit.entries(node.id).items():
            from_premise = Way(way.type, way.forward != upward)
            side = 0 if from_premise.forward else 1
            if way.type in self._resting[side]:
                is_cause = way.type not in self.lists.premise_edges[side]
                yield from ((entry, way, from_premise, is_cause) for entry in entries)

    def _opposes(self, node: Node, other: Node) -> bool:
        """Whether the node supersedes, amends or contradicts the other. To supersede goes for sections too."""
        superseded = (self._opposed_by(outer)[0] for outer in self.enclosing(node))
        return other.id in self._opposed_by(node)[1] or any(
            outer.id in found for found in superseded if found for outer in self.enclosing(other)
        )

    def _opposed_by(self, node: Node) -> tuple[set[str], set[str]]:
        """What it supersedes, and what it amends or contradicts."""
        if node.id not in self._opposed:
            kinds = (self.lists.superseding_edges, self.lists.amending_edges, self._disputing)
            superseded, amended, contradicted = (
                {other for other, _ in self.neighbours(node, ways, outgoing=True)} for ways in kinds
            )
            self._opposed[node.id] = superseded, amended | contradicted
        return self._opposed[node.id]


def _order(offer: ReasonEdge) -> tuple[object, ...]:
    premise, dependant, _, stated = offer
    rank = 2 if isinstance(stated, Way) else int(stated.source != dependant.id)
    return premise.id, dependant.id, rank, stated

"""Decides which edges make one node rest on another."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mindnet.analysis.transit_edges import Destinations, Direction, Transit
from mindnet.analysis.validity import Validity
from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.dictionary import DirectedTypes
from mindnet.model.finding import Place
from mindnet.model.graph import Node, Statement
from mindnet.model.note import Link


class ReasonEdge(NamedTuple):
    """An edge whose type could make `dependant` rest on `premise`. `is_dependency` decides whether it does."""

    premise: Node
    dependant: Node
    is_cause: bool
    # For an edge through transit notes, its direction from the premise.
    stated: Statement | Direction


class Support(NamedTuple):
    """The evidence that `dependant` rests directly on `premise`."""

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


class _Opposed(NamedTuple):
    """The ids of the nodes that one node supersedes, amends and contradicts."""

    superseded: set[str]
    amended: set[str]
    contradicted: set[str]


class Dependencies(Validity):
    """Finds the edges by which one node rests directly on another.

    In every method, `upward` means towards premises, not towards dependants.
    """

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.transit = Transit(graph)
        premises, causes = self.lists.premise_edges, self.lists.cause_edges
        self._reason_types = DirectedTypes(premises.forward | causes.forward, premises.backward | causes.backward)
        self._depending_types = set(map(graph.vault.dictionary.vocabulary.canonical, ("depends_on", "required_by")))

    def reason_edges(self, node: Node, *, upward: bool) -> Iterator[ReasonEdge]:
        """Yields the node's written reason edges, then those through transit notes that have few neighbours."""
        premises = self.lists.premise_edges
        for other, statement in self.neighbours(node, self._reason_types, outgoing=not upward):
            is_forward = (statement.source == node.id) != upward
            is_cause = statement.type not in (premises.forward if is_forward else premises.backward)
            yield self._edge(node, other, is_cause, statement, upward=upward)
        for beyond, is_cause, direction in self._through_transit(node, upward=upward):
            yield from (self._edge(node, other, is_cause, direction, upward=upward) for other in beyond.few - {node.id})

    def outside_reasons(self, path: str) -> list[tuple[Node, Link]]:
        """Returns the note's links that give an attachment or an unwritten note as a reason, each with its node."""
        lists, outline = self.lists, self.graph.outline(path)
        giving = lists.premise_edges.backward | lists.cause_edges.backward | lists.remedy_edges.forward
        return [
            (outline.owners[resolved.link.section], resolved.link)
            for resolved in self.graph.vault.links.outgoing(path)
            if resolved.type in giving and not self.graph.vault.has_note(resolved.target or "")
            if outline.scopes[resolved.link.section] != "candidate" or self.graph.include_candidates
        ]

    def can_rest(self, node: Node, *, on_cause: bool) -> bool:
        """Whether the node can rest on a premise, or with `on_cause` on something that caused it.

        A fact rests on nothing. A cause is a premise only of what a person chose, such as a decision.
        """
        return not (self.is_fact(node) or (on_cause and self.lists.chosen_types.isdisjoint(node.types)))

    def edge_to_write(self, usual: str) -> str | None:
        """Returns the edge type to suggest for a link to a premise: `usual`, if the dictionary counts it as one."""
        vocabulary, known = self.graph.vault.dictionary.vocabulary, self.lists.premise_edges.backward
        usual = vocabulary.canonical(usual)
        return min(known, key=lambda name: (name != usual, name not in vocabulary.words, name), default=None)

    def is_dependency(self, edge: ReasonEdge) -> bool:
        """Whether the reason edge really makes its dependant rest on its premise.

        The dependant must be able to have such a premise, and must not supersede, amend or contradict it. A written
        `depends_on` counts beside `amends`, since a record that extends another still needs it.
        """
        dependant, premise = edge.dependant, edge.premise
        if not self.can_rest(dependant, on_cause=edge.is_cause) or self._opposes(dependant, premise):
            return False
        is_stated = isinstance(edge.stated, Statement) and edge.stated.type in self._depending_types
        return is_stated or premise.id not in self._opposed_by(dependant).amended

    def dependencies(self, edges: Iterable[ReasonEdge]) -> list[ReasonEdge]:
        """Returns the edges that pass `is_dependency`, one for each pair of nodes, sorted by the nodes' ids."""
        by_pair: dict[tuple[str, str], ReasonEdge] = {}
        for edge in sorted(filter(self.is_dependency, edges), key=_sort_key):
            by_pair.setdefault((edge.premise.id, edge.dependant.id), edge)
        return list(by_pair.values())

    def support(self, edge: ReasonEdge) -> Support:
        """Returns the edge together with the places where it is written."""
        premise, dependant, stated = edge.premise, edge.dependant, edge.stated
        if isinstance(stated, Statement):
            edge_type = self.graph.type_seen_from(stated, premise.id) or stated.type
            return Support(premise, dependant, edge_type, (Place(stated.file, stated.line, stated.column),))
        route = self.transit.route_along(premise.id, dependant.id, stated)
        step = 1 if stated.forward else -1
        statements = [leg[0] for leg in route.legs[::step]]
        hops = tuple(Place(found.file, found.line, found.column) for found in statements)
        edge_type = self.graph.type_seen_from(statements[0], premise.id) or route.type
        return Support(premise, dependant, edge_type, hops, route.via[::step])

    def _edge(
        self, node: Node, other: str, is_cause: bool, stated: Statement | Direction, *, upward: bool
    ) -> ReasonEdge:
        far = self.graph.node(other)
        return ReasonEdge(far, node, is_cause, stated) if upward else ReasonEdge(node, far, is_cause, stated)

    def _through_transit(self, node: Node, *, upward: bool) -> Iterator[tuple[Destinations, bool, Direction]]:
        """Yields the nodes beyond each reason edge from this node to a transit node.

        Each set comes with whether the edge states a cause, and with the edge's direction as seen from the premise.
        """
        premises, reasons = self.lists.premise_edges, self._reason_types
        for direction, entries in self.transit.entries(node.id).items():
            from_premise = direction.reversed() if upward else direction
            if direction.type in (reasons.forward if from_premise.forward else reasons.backward):
                is_cause = direction.type not in (premises.forward if from_premise.forward else premises.backward)
                yield from ((self.transit.destinations(entry, direction), is_cause, from_premise) for entry in entries)

    def _opposes(self, node: Node, other: Node) -> bool:
        """Whether the node contradicts or supersedes the other. A supersession covers the sections of both ends."""
        superseded = (self._opposed_by(outer).superseded for outer in self.enclosing(node))
        return other.id in self._opposed_by(node).contradicted or any(
            outer.id in found for found in superseded if found for outer in self.enclosing(other)
        )

    @cached_method
    def _opposed_by(self, node: Node) -> _Opposed:
        kinds = (self.lists.superseding_edges, self.lists.amending_edges, self._disputing)
        return _Opposed(*({other for other, _ in self.neighbours(node, types, outgoing=True)} for types in kinds))


def _sort_key(edge: ReasonEdge) -> tuple[object, ...]:
    """Sorts edges by their two nodes, then those written in the dependant first and those via transit notes last."""
    rank = 2 if isinstance(edge.stated, Direction) else int(edge.stated.source != edge.dependant.id)
    return edge.premise.id, edge.dependant.id, rank, edge.stated

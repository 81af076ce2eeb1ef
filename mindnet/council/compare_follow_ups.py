"""Compares a question's follow-ups, to find where they conflict, connect or agree."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from mindnet.council.follow_ups import CitedRelation, FollowUpGroup, cited_relations
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node
from mindnet.model.grouping import grouped


class DossierPoint(NamedTuple):
    """One item of a dossier, such as a conflict or an agreement about a node, with the edges that show it."""

    kind: str
    about: Node
    citations: list[CitedRelation]

    @property
    def files(self) -> set[str]:
        return {citation.subject.file for citation in self.citations}

    def disputes(self, node: Node) -> bool:
        """Returns whether this conflict is about the node, or is a contradiction that involves its note."""
        return node == self.about or (self.kind == "contradiction" and node.file in {self.about.file, *self.files})


class FollowUpClaims:
    """Finds the conflicts, connections and agreements among a question's follow-ups, from the edges that they state.

    `supports` and `contradicts` hold the edges of those types, grouped by their target.
    """

    def __init__(self, graph: Graph, group: FollowUpGroup) -> None:
        self._graph, self._group = graph, group
        self.files = {node.file for node in group.nodes}
        self.supports, self.contradicts = self._by_object("supports"), self._by_object("contradicts")

    def _by_object(self, relation: str) -> dict[Node, list[CitedRelation]]:
        citations = cited_relations(self._graph, self._group.nodes, relation)
        return grouped((found.object, found) for found in sorted(citations, key=lambda found: found.object.id))

    def conflicts(self, thesis: Container[Node]) -> Iterator[DossierPoint]:
        between: dict[frozenset[str], CitedRelation] = {}
        for node, against in self.contradicts.items():
            if node.file in self.files:
                # The edge has no direction, so both ends report it. Keep the one from the note that states it.
                for citation in against:
                    pair = frozenset((citation.subject.file, node.file))
                    if len(pair) == 2 and (pair not in between or citation.place.file != node.file):
                        between[pair] = citation
            elif node in self.supports:
                yield DossierPoint("opposite_sides", node, [*self.supports[node], *against])
            elif node in thesis:
                yield DossierPoint("against_thesis", node, against)
        yield from (DossierPoint("contradiction", citation.object, [citation]) for citation in between.values())

    def connections(self) -> Iterator[DossierPoint]:
        solved = self._by_object("solves")
        for node, blocked in self._by_object("blocked_by").items():
            point = DossierPoint("unblocks", node, [*blocked, *solved.get(node, ())])
            if node in solved and len(point.files) > 1:
                yield point
        for node, caused in self._by_object("caused_by").items():
            if len(caused) > 1 and node != self._group.question:
                yield DossierPoint("shared_cause", node, caused)

    def agreements(self) -> list[DossierPoint]:
        """Returns the claims that several follow-ups support and none contradicts, best supported first."""
        points = [
            DossierPoint("agreement", node, citations)
            for node, citations in self.supports.items()
            if len(citations) > 1 and node not in self.contradicts and node != self._group.question
        ]
        return sorted(points, key=lambda point: -len(point.citations))

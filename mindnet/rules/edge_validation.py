"""Why an edge that is not written yet should stay unwritten."""

from functools import cache, partial

from mindnet.analysis.transit_edges import Transit
from mindnet.chains.score_bounds import CachedRelations
from mindnet.chains.template_for_edge import template_served
from mindnet.graph.graph import Graph
from mindnet.model.finding import Place
from mindnet.model.graph import Edge, Node, Statement
from mindnet.rules.findings.contradiction import contradictions
from mindnet.rules.findings.prohibited_edge import prohibited_edges


class EdgeValidator:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._relations = CachedRelations(Transit(graph))
        self._neighbours = cache(partial(_neighbours_by, graph))

    def of(self, source: Node, edge_type: str, target: Node) -> str | None:
        graph = self._graph
        if served := template_served(graph.vault.dictionary.templates, self._relations, source, target):
            return f"their edge serves {served}"
        # No real statement stands at line 0.
        place = Place(source.file, 0, 0)
        statement = Statement(*place, 0, None, "note", source.id, edge_type, edge_type, "", target.id, target.file, 0)
        (edge,) = graph.as_edges([statement])
        between = graph.as_edges([statement, *graph.statements_between(source.id, target.id)])
        if any(prohibited_edges(graph, [edge])):
            return "the schema prohibits it"
        if any(place in finding.related for finding in contradictions(graph, between)):
            return "it would contradict their edge"
        return "it would close a circle" if self._closes_circle(edge) else None

    def _closes_circle(self, edge: Edge) -> bool:
        groups = () if self._graph.is_symmetric(edge.type) else self._graph.vault.dictionary.acyclic
        return any(self._leads(edge.target, edge.source, types) for types in groups if edge.type in types)

    def _leads(self, start: str, goal: str, types: frozenset[str]) -> bool:
        """Searches from both ends, so that it reads few notes if either end has little behind it."""
        seen, pending = {True: {start}, False: {goal}}, {True: [start], False: [goal]}
        while pending[True] and pending[False]:
            forward = len(seen[True]) <= len(seen[False])
            reached = self._neighbours(pending[forward].pop(), types, forward) - seen[forward]
            if not reached.isdisjoint(seen[not forward]):
                return True
            seen[forward] |= reached
            pending[forward] += reached
        return False


def _neighbours_by(graph: Graph, node: str, types: frozenset[str], forward: bool) -> set[str]:
    return {
        edge.other_end(node)
        for edge in graph.edges_at(node)
        if edge.type in types and not graph.is_symmetric(edge.type) and (edge.source == node) == forward
    }

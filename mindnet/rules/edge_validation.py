"""Checks whether a proposed edge would do harm, such as close a circle or contradict another edge."""

from mindnet.analysis.cycles import Cycles
from mindnet.analysis.transit_edges import Transit
from mindnet.chains.matcher_set import template_served
from mindnet.chains.score_bounds import CachedRelations
from mindnet.graph.graph import Graph
from mindnet.model.finding import Place
from mindnet.model.graph import Node, Statement
from mindnet.rules.findings.contradiction import contradictions
from mindnet.rules.findings.prohibited_edge import prohibited_edges


class EdgeValidator:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._relations = CachedRelations(Transit(graph))
        self._cycles = [Cycles(graph, edge_types) for edge_types in graph.vault.dictionary.acyclic]

    def objection(self, source: Node, edge_type: str, target: Node) -> str | None:
        """Return the reason why this edge should not be written, or None if there is none."""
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
        return "it would close a circle" if any(cycles.would_close(edge) for cycles in self._cycles) else None

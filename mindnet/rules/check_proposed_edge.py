"""Checks a proposed edge: whether the schema prohibits it, it contradicts another edge, or it closes a cycle."""

from mindnet.analysis.cycles import Cycles
from mindnet.analysis.transit_edges import Transit
from mindnet.chains.matcher_set import template_served
from mindnet.chains.score_bounds import CachedRelations
from mindnet.graph.graph import Graph
from mindnet.model.finding import Place
from mindnet.model.graph import Node, Statement
from mindnet.model.wording import quoted
from mindnet.rules.findings.contradiction import contradictions
from mindnet.rules.findings.prohibited_edge import prohibited_edges

# The most nodes of a circle that are named.
_LONGEST_CIRCLE = 8


class EdgeValidator:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._relations = CachedRelations(Transit(graph))
        self._cycles = [Cycles(graph, edge_types) for edge_types in graph.vault.dictionary.acyclic]

    def objection(self, source: Node, edge_type: str, target: Node) -> str | None:
        """Returns the reason why this edge should not be suggested, or None if there is none."""
        if served := template_served(self._graph.vault.dictionary.templates, self._relations, source, target):
            return f"their edge serves {served}"
        statement = _statement(source, edge_type, target)
        if self._prohibition(statement):
            return "the schema prohibits it"
        if self._contradicted(statement):
            return "it would contradict their edge"
        (edge,) = self._graph.as_edges([statement])
        return "it would close a circle" if any(cycles.would_close(edge) for cycles in self._cycles) else None

    def harm(self, source: Node, edge_type: str, target: Node) -> str | None:
        """Returns why this edge must not be written, as a clause for an error message, or None if it may be.

        Unlike `objection`, it names the conflicting edge or cycle, and also refuses cycles of supersessions or
        premises.
        """
        graph, statement = self._graph, _statement(source, edge_type, target)
        if message := self._prohibition(statement):
            return message[0].lower() + message[1:].removesuffix(".")
        if other := self._contradicted(statement):
            return f"it would contradict the edge {quoted(other.spelled)} at {other.file}:{other.line}"
        (edge,) = graph.as_edges([statement])
        reasons = graph.vault.dictionary.reasons
        # Notes that supersede each other would all fall, and notes that depend on each other would rest on nothing.
        own = (
            Cycles(graph, types.forward | types.backward)
            for types in (reasons.superseding_edges, reasons.premise_edges)
        )
        for cycles in (*self._cycles, *own):
            if cycles.would_close(edge):
                way = cycles.way_back(edge)
                circle = [source.id, *(way if edge.source == source.id else way[::-1])]
                labels = [quoted(graph.node(node).label) for node in circle]
                shown = labels if len(labels) <= _LONGEST_CIRCLE else [*labels[: _LONGEST_CIRCLE - 2], "…", labels[-1]]
                return f"it would close a circle: {' → '.join(shown)}"
        return None

    def _prohibition(self, statement: Statement) -> str | None:
        return next((found.message for found in prohibited_edges(self._graph, self._graph.as_edges([statement]))), None)

    def _contradicted(self, statement: Statement) -> Statement | None:
        """Returns a statement between the same two nodes that cannot hold together with this one."""
        graph, own = self._graph, Place(*statement[:3])
        others = graph.statements_between(statement.source, statement.target)
        involved = contradictions(graph, graph.as_edges([statement, *others]))
        opposed = {place for found in involved if own in found.related for place in found.related}
        # A dispute is mutual, so it cannot stand beside a premise whichever way the two edges lead.
        reasons = graph.vault.dictionary.reasons
        premises, disputes = (kind.forward | kind.backward for kind in (reasons.premise_edges, reasons.disputing_edges))
        clashing = disputes if statement.type in premises else premises if statement.type in disputes else ()
        return next((other for other in others if other[:3] in opposed or other.type in clashing), None)


def _statement(source: Node, edge_type: str, target: Node) -> Statement:
    # No real statement stands at line 0.
    return Statement(source.file, 0, 0, 0, None, "note", source.id, edge_type, edge_type, "", target.id, target.file, 0)

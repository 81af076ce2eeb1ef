"""Reports edges that the schema prohibits between their two node types."""

from collections.abc import Iterable, Iterator

from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.graph import Edge
from mindnet.model.wording import either, quoted
from mindnet.rules.rule import Rule, has_edges, other_places
from mindnet.rules.rule_input import Subject, edge_finding


def _ever_prohibited(graph: Graph) -> frozenset[str]:
    dictionary = graph.vault.dictionary
    return dictionary.vocabulary.with_inverses(tuple(n for row in dictionary.schema.values() for n in row.prohibited))


def _find(subject: Subject) -> Iterable[Finding]:
    edges = subject.edges(subject.context.shared(_ever_prohibited))
    return filter(subject.has_part_in, prohibited_edges(subject.graph, edges))


def prohibited_edges(graph: Graph, edges: Iterable[Edge]) -> Iterator[Finding]:
    dictionary = graph.vault.dictionary
    for edge in edges:
        source, target = graph.node(edge.source), graph.node(edge.target)
        readings = [(source, edge.type, target), (target, dictionary.vocabulary.inverse(edge.type), source)]
        if edge.statements[0].source != edge.source:
            readings.reverse()
        for start, edge_type, end in readings:
            row = dictionary.schema_row(start.types, end.types)
            if row and edge_type in row.prohibited:
                typical = f" Typical: {either(row.typical)}." if row.typical else ""
                message = (
                    f"The schema prohibits {edge_type} from {start.type} to {end.type}"
                    f" ({quoted(start.label)} to {quoted(end.label)}).{typical}"
                )
                yield edge_finding("prohibited_edge", message, _edge_key(graph, edge), [edge])
                break


def _edge_key(graph: Graph, edge: Edge) -> tuple[str, ...]:
    """Returns the source, type and target that identify the finding. A symmetric edge's ends are sorted."""
    source, target = sorted((edge.source, edge.target)) if graph.is_symmetric(edge.type) else (edge.source, edge.target)
    return source, edge.type, target


RULES = (
    Rule(
        code="prohibited_edge",
        scope="node",
        find=_find,
        role="Reviewer",
        related=other_places("The same edge is written here"),
        only_if=has_edges,
        summary="The schema forbids this type of edge between these types of node.",
        details=(
            "`graph_schema.md` prohibits the edge, or its inverse the other way round. Often the direction is mixed "
            "up. The edge still counts."
        ),
        failing={"Buy a pump.md": "type:: task\nconsists of:: [[Dry cellar]]", "Dry cellar.md": "type:: project"},
        passing={"Buy a pump.md": "type:: task\npart of:: [[Dry cellar]]"},
    ),
)

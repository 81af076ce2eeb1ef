"""Reports two edges of opposed types between the same two nodes."""

from collections.abc import Iterable, Iterator

from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.graph import Edge
from mindnet.model.wording import quoted
from mindnet.rules.rule import Rule, has_edges, other_places
from mindnet.rules.rule_input import Subject, edge_finding


def _opposed_types(graph: Graph) -> frozenset[str]:
    dictionary = graph.vault.dictionary
    return dictionary.vocabulary.with_inverses(tuple(name for pair in dictionary.opposed for name in pair))


def _find(subject: Subject) -> Iterable[Finding]:
    edges = subject.edges(subject.context.shared(_opposed_types))
    return filter(subject.has_part_in, contradictions(subject.graph, edges))


def contradictions(graph: Graph, edges: Iterable[Edge]) -> Iterator[Finding]:
    """Yields a finding for each pair of opposed edges that run in the same direction.

    "A causes B" beside "B blocks A" is a feedback loop, and is not reported.
    """
    dictionary = graph.vault.dictionary
    readings: dict[tuple[str, str | None, str], Edge] = {}
    for edge in edges:
        readings[edge.source, edge.type, edge.target] = edge
        readings[edge.target, dictionary.vocabulary.inverse(edge.type), edge.source] = edge
    seen = set()
    for first, second in dictionary.opposed:
        for (source, edge_type, target), edge in readings.items():
            other = readings.get((source, second, target)) if edge_type == first else None
            if other and (pair := frozenset((edge, other))) not in seen:
                seen.add(pair)
                labels = [quoted(graph.node(end).label) for end in (source, target)]
                message = f"Both {first} and {second} lead from {labels[0]} to {labels[1]}."
                yield edge_finding("contradiction", message, (source, first, second, target), [edge, other])


RULES = (
    Rule(
        code="contradiction",
        scope="node",
        find=_find,
        role="Reviewer",
        related=other_places("One of the opposed edges"),
        only_if=has_edges,
        summary="Two opposed edges lead from one node to another.",
        details=(
            "For example, A both causes and prevents B. `opposed` in `chain_roles.yaml` lists the pairs. If A causes "
            "B and B prevents A, that is a feedback loop and is not reported."
        ),
        failing={"Airing.md": "causes:: [[Damp]]", "Damp.md": "prevented by:: [[Airing]]"},
        passing={"Airing.md": "prevents:: [[Damp]]"},
    ),
)

"""Findings about edges: one that the schema prohibits, two that oppose each other, several that form a circle."""

from collections.abc import Iterable, Iterator

from mindnet.graph.graph import Graph
from mindnet.graph.whole import knots
from mindnet.model.finding import Finding, Place
from mindnet.model.graph import Edge
from mindnet.model.wording import either, quoted, some


def places_of(edges: Iterable[Edge]) -> tuple[Place, ...]:
    return tuple(Place(*statement[:3]) for edge in edges for statement in edge.statements)


def _finding(code: str, message: str, about: tuple[str, ...], edges: Iterable[Edge]) -> Finding:
    places = places_of(edges)
    return Finding(code, *places[0], message, about, places)


def prohibited_edges(graph: Graph, edges: Iterable[Edge]) -> Iterator[Finding]:
    dictionary = graph.vault.dictionary
    ever_prohibited = dictionary.vocabulary.with_inverses(
        tuple(n for row in dictionary.schema.values() for n in row.prohibited)
    )
    for edge in edges:
        if edge.type not in ever_prohibited:
            continue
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
                yield _finding("prohibited_edge", message, edge_key(graph, edge), [edge])
                break


def edge_key(graph: Graph, edge: Edge) -> tuple[str, ...]:
    """The same whichever note states a symmetric edge."""
    source, target = sorted((edge.source, edge.target)) if graph.is_symmetric(edge.type) else (edge.source, edge.target)
    return source, edge.type, target


def contradictions(graph: Graph, edges: Iterable[Edge]) -> Iterator[Finding]:
    """Both must lead the same way: "A causes B" beside "B blocks A" is a feedback loop."""
    dictionary = graph.vault.dictionary
    opposable = dictionary.vocabulary.with_inverses(tuple(name for pair in dictionary.opposed for name in pair))
    readings: dict[tuple[str, str | None, str], Edge] = {}
    for edge in edges:
        if edge.type in opposable:
            readings[edge.source, edge.type, edge.target] = edge
            readings[edge.target, dictionary.vocabulary.inverse(edge.type), edge.source] = edge
    seen = set()
    for first, second in dictionary.opposed:
        for (source, edge_type, target), edge in readings.items():
            other = readings.get((source, second, target)) if edge_type == first else None
            if other and (pair := frozenset((edge[:3], other[:3]))) not in seen:
                seen.add(pair)
                labels = [quoted(graph.node(end).label) for end in (source, target)]
                message = f"Both {first} and {second} lead from {labels[0]} to {labels[1]}."
                yield _finding("contradiction", message, (source, first, second, target), [edge, other])


def circles(graph: Graph, edges: list[Edge]) -> Iterator[Finding]:
    seen = set()
    for edge_types in graph.vault.dictionary.acyclic:
        directed = {name for name in edge_types if not graph.is_symmetric(name)}
        for members, cycle, others_edges in knots([edge for edge in edges if edge.type in directed]):
            if tuple(members) in seen:
                continue
            seen.add(tuple(members))
            hops = [f"{quoted(graph.node(edge.source).label)} {edge.type}" for edge in cycle]
            shown = " ".join(hops) if len(hops) <= 6 else f"{' '.join(hops[:6])} … ({len(hops)} steps)"
            message = f"This rests on itself: {shown} {quoted(graph.node(cycle[0].source).label)}."
            on_cycle = {edge.source for edge in cycle}
            if others := [graph.node(node).label for node in members if node not in on_cycle]:
                message += f" The same knot holds {some(others, 3)}."
            yield _finding("circular_reasoning", message, tuple(members), [*cycle, *others_edges])

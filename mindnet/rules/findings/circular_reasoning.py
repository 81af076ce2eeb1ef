"""Edges that form a circle where none may."""

from collections.abc import Iterable, Iterator

from mindnet.analysis.cycles import CycleGroup, Cycles
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.wording import quoted, some
from mindnet.rules.rule import ChangeContext, Rule, other_places
from mindnet.rules.subject import SelectionSubject, Subject, edge_finding


class _Circles:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._groups = [Cycles(graph, edge_types) for edge_types in graph.vault.dictionary.acyclic]
        self._findings: dict[tuple[int, str], tuple[Finding, set[str]] | None] = {}

    def at(self, node: str) -> Iterator[tuple[Finding, set[str]]]:
        """Each with the files that state a part of it. The same nodes in a second group are no news."""
        knots = [knots.group_of(node) for knots in self._groups]
        for number, knot in enumerate(knots):
            if knot:
                key = (number, knot.members[0])
                if key not in self._findings:
                    is_news = all(not earlier or earlier.members != knot.members for earlier in knots[:number])
                    self._findings[key] = self._finding(knot) if is_news else None
                if found := self._findings[key]:
                    yield found

    def _finding(self, knot: CycleGroup) -> tuple[Finding, set[str]]:
        graph, cycle = self._graph, knot.cycle
        hops = [f"{quoted(graph.node(edge.source).label)} {edge.type}" for edge in cycle]
        shown = " ".join(hops) if len(hops) <= 6 else f"{' '.join(hops[:6])} … ({len(hops)} steps)"
        message = f"This rests on itself: {shown} {quoted(graph.node(cycle[0].source).label)}."
        on_cycle = {edge.source for edge in cycle}
        if others := [graph.node(node).label for node in knot.members if node not in on_cycle]:
            message += f" The same knot holds {some(others, 3)}."
        finding = edge_finding("circular_reasoning", message, tuple(knot.members), [*cycle, *knot.others])
        return finding, {place.file for place in finding.related}


def _find(subject: Subject) -> Iterable[Finding]:
    circles = subject.context.shared(_Circles)
    # In `check`, a circle is reported by the notes that state a part of it. Whoever inspects a node in it is told too.
    pairs = (pair for node in subject.joined_nodes for pair in circles.at(node.id))
    found = (finding for finding, files in pairs if subject.path in files or isinstance(subject, SelectionSubject))
    return {id(finding): finding for finding in found}.values()


def _reach(context: ChangeContext) -> Iterator[str]:
    """The knots that held a changed edge or lay in an edited note, and those that hold one now."""
    graph, change = context.graph, context.change
    ends = {end for pair in change.edges for end in pair}
    is_touched: dict[int, bool] = {}
    for path, finding in context.earlier_findings("circular_reasoning"):
        if id(finding) not in is_touched:
            files = (place.file for place in finding.related)
            is_touched[id(finding)] = not (ends.isdisjoint(finding.about) and change.edited.isdisjoint(files))
        if is_touched[id(finding)]:
            yield path
    circles = _Circles(graph)
    knots = {id(finding): files for end in ends - change.gone for finding, files in circles.at(end)}
    yield from (file for files in knots.values() for file in files)


RULES = (
    Rule(
        code="circular_reasoning",
        severity="warning",
        scope="vault",
        find=_find,
        reach=_reach,
        role="Reviewer",
        related=other_places("An edge of the same knot"),
        subgroup_known_to=("since",),
        summary="A claim rests on itself, or a thing is a part of itself.",
        details=(
            "Edges of the roles marked `acyclic` form a circle. One finding covers all the nodes that reach each "
            "other, and shows their shortest circle. Parts and wholes are searched apart from the other roles. Causes"
            " may form loops."
        ),
        failing={
            "The drain works.md": "based on:: [[The cellar is dry]]",
            "The cellar is dry.md": "based on:: [[The drain works]]",
        },
        passing={"The cellar is dry.md": "The meter shows 55 percent."},
    ),
)

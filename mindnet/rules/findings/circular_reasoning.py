"""Reports cycles among the edge types that must not form any."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.wording import quoted, some
from mindnet.rules.rule import ChangeContext, Rule, has_edges, other_places
from mindnet.rules.rule_input import SelectionSubject, Subject, edge_finding

if TYPE_CHECKING:
    from mindnet.analysis.cycles import CycleGroup


class _CycleFindings:
    """Builds one finding for each group of nodes that reach each other, and shares it among their notes."""

    def __init__(self, graph: Graph) -> None:
        from mindnet.analysis.cycles import Cycles

        self._graph = graph
        self._cycles = [Cycles(graph, edge_types) for edge_types in graph.vault.dictionary.acyclic]
        self._findings: dict[tuple[int, str], tuple[Finding, set[str]] | None] = {}

    def through(self, node: str) -> Iterator[tuple[Finding, set[str]]]:
        """Yields the findings for the cycles through a node, each with the files that hold its edges.

        If two sets of edge types join the same nodes in a cycle, only the first is reported.
        """
        groups = [cycles.group_of(node) for cycles in self._cycles]
        for number, group in enumerate(groups):
            if group:
                key = (number, group.members[0])
                if key not in self._findings:
                    is_new = all(not earlier or earlier.members != group.members for earlier in groups[:number])
                    self._findings[key] = self._finding(group) if is_new else None
                if found := self._findings[key]:
                    yield found

    def _finding(self, group: "CycleGroup") -> tuple[Finding, set[str]]:
        graph, cycle = self._graph, group.cycle
        hops = [f"{quoted(graph.node(edge.source).label)} {edge.type}" for edge in cycle]
        shown = " ".join(hops) if len(hops) <= 6 else f"{' '.join(hops[:6])} … ({len(hops)} steps)"
        message = f"This rests on itself: {shown} {quoted(graph.node(cycle[0].source).label)}."
        on_cycle = {edge.source for edge in cycle}
        if others := [graph.node(node).label for node in group.members if node not in on_cycle]:
            message += f" The same knot holds {some(others, 3)}."
        finding = edge_finding("circular_reasoning", message, tuple(group.members), [*cycle, *group.others])
        return finding, {place.file for place in finding.related}


def _find(subject: Subject) -> Iterable[Finding]:
    cycles = subject.context.shared(_CycleFindings)
    # `check` reports a cycle in the notes that hold its edges; `inspect-chains` at any of its nodes.
    pairs = (pair for node in subject.joined_nodes for pair in cycles.through(node.id))
    found = (finding for finding, files in pairs if subject.path in files or isinstance(subject, SelectionSubject))
    return {id(finding): finding for finding in found}.values()


def _reach(context: ChangeContext) -> Iterator[str]:
    """Yields the notes to check again: those on a cycle that the change touched, in the old or the new graph."""
    graph, change = context.graph, context.change
    ends = {end for pair in change.edges for end in pair}
    is_touched: dict[int, bool] = {}
    for path, finding in context.earlier_findings("circular_reasoning"):
        if id(finding) not in is_touched:
            files = (place.file for place in finding.related)
            is_touched[id(finding)] = not (ends.isdisjoint(finding.about) and change.edited.isdisjoint(files))
        if is_touched[id(finding)]:
            yield path
    cycles = _CycleFindings(graph)
    groups = {id(finding): files for end in ends - change.gone for finding, files in cycles.through(end)}
    yield from (file for files in groups.values() for file in files)


RULES = (
    Rule(
        code="circular_reasoning",
        scope=_reach,
        find=_find,
        role="Reviewer",
        related=other_places("An edge of the same knot"),
        subgroup_known_to=("since",),
        only_if=has_edges,
        summary="A claim rests on itself, or a thing is a part of itself.",
        details=(
            "Edges whose roles are marked `acyclic` form a circle. Remove one of them. Circles that share nodes get "
            "one finding, which shows the shortest. Part-of edges are checked separately from the others, and causes "
            "may form loops."
        ),
        failing={
            "The drain works.md": "based on:: [[The cellar is dry]]",
            "The cellar is dry.md": "based on:: [[The drain works]]",
        },
        passing={"The cellar is dry.md": "The meter shows 55 percent."},
    ),
)

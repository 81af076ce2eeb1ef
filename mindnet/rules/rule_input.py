"""The input of a rule's `find`: the note or section to check, and the state that the rules share in a run.

It also has the helpers that build a finding at an edge or a link.
"""

from collections.abc import Callable, Collection, Container, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mindnet.chains.match import Match
from mindnet.chains.matcher_set import MatcherSet
from mindnet.dictionary.profile_selection import Profile
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import Selection, own_edges
from mindnet.model.finding import Finding, Place
from mindnet.model.graph import Edge, Node, ResolvedLink
from mindnet.model.names import fold
from mindnet.model.note import is_note
from mindnet.rules.needless_gaps import GapFilters

if TYPE_CHECKING:
    from mindnet.rules.rule import Rule

T = TypeVar("T")


class Context:
    """The state that the rules share across all the notes of one run."""

    def __init__(self, graph: Graph, profile: Profile, matching: MatcherSet, rules: "Mapping[str, Rule]") -> None:
        self.graph, self.profile, self.matching, self.rules = graph, profile, matching, rules
        # Whether to produce findings for withheld gaps too.
        self.wants_unasked = False
        # False when the user has named a template: its gaps are then reported, and no other finding replaces them.
        self.replaces_gaps = True
        self.gap_filters = GapFilters(graph.vault.dictionary, matching)
        self._shared: dict[Callable[[Graph], Any], Any] = {}

    def shared(self, make: Callable[[Graph], T]) -> T:
        """Returns `make(graph)`, which is computed once for the run."""
        if make not in self._shared:
            self._shared[make] = make(self.graph)
        found: T = self._shared[make]
        return found


class Matches(NamedTuple):
    # Each node's matches, in the templates' order.
    by_node: dict[Node, list[Match]]
    # Each node's best match of each template, whichever part of the node is selected.
    best: list[tuple[Node, Match]]

    def reached(self) -> dict[Match, list[Node]]:
        """Maps each distinct match, highest score first, to the nodes for which it was found."""
        found: dict[object, tuple[Match, list[Node]]] = {}
        for node, matches in self.by_node.items():
            for match in matches:
                found.setdefault(match.identity, (match, []))[1].append(node)
        return dict(sorted(found.values(), key=lambda pair: (-pair[0].score, pair[0].identity)))


class Subject:
    """The note that a rule checks, with its nodes, links, edges and chain matches."""

    def __init__(self, context: Context, path: str) -> None:
        self.context, self.graph, self.path = context, context.graph, path
        self.vault = context.graph.vault
        self.note = self.vault.note(path)
        self.nodes = self.graph.outline(path).nodes

    @cached_property
    def links(self) -> list[ResolvedLink]:
        return self.vault.links.outgoing(self.path)

    @cached_property
    def joined_nodes(self) -> list[Node]:
        """The nodes that have at least one edge. In most vaults, most notes have none."""
        return [node for node in self.nodes if self.graph.statements_at(node.id)]

    def edges(self, types: Container[str]) -> list[Edge]:
        """Returns the edges of these types at the subject's nodes. `types` must include their inverses."""
        stated = (found for node in self.joined_nodes for found in self.graph.statements_at(node.id))
        return self.graph.as_edges({found for found in stated if found.type in types})

    def covers(self, line: int) -> bool:
        """Whether this line of the note is in the subject."""
        return True

    def has_part_in(self, finding: Finding) -> bool:
        """Whether one of the finding's `related` places is in the subject."""
        return any(place.file == self.path for place in finding.related)

    @cached_property
    def matches(self) -> Matches:
        """The best match of each template for each node. Inactive nodes are not matched."""
        by_node = {node: self.context.matching.best_matches(node) for node in self.nodes if not node.inactive}
        return Matches(by_node, [(node, match) for node, matches in by_node.items() for match in matches])


class SelectionSubject(Subject):
    """The section or note that a rule checks for `inspect-chains`."""

    def __init__(self, context: Context, selection: Selection, *, note_links: bool) -> None:
        super().__init__(context, selection.file)
        self.selection, self.nodes = selection, selection.nodes
        self.grouped = {node: own_edges(self.graph, selection, node, note_links=note_links) for node in self.nodes}
        groups = (edges for groups in self.grouped.values() for edges in groups)
        self.own = sorted({(edge.source, edge.type, edge.target): edge for edges in groups for edge in edges}.values())

    @cached_property
    def links(self) -> list[ResolvedLink]:
        scopes = self.graph.outline(self.path).scopes
        return [
            self.vault.links.resolve(self.path, link)
            for link in self.note.links
            if link.section in self.selection.sections or (link.type_labels and scopes[link.section] == "note")
        ]

    def covers(self, line: int) -> bool:
        return line in self.selection.lines

    def has_part_in(self, finding: Finding) -> bool:
        return not self._own_places.isdisjoint(finding.related)

    @cached_property
    def _own_places(self) -> set[Place]:
        return set(places_of(self.own))

    @cached_property
    def matches(self) -> Matches:
        by_node: dict[Node, list[Match]] = {node: [] for node in self.nodes}
        best = []
        for matcher in self.context.matching.matchers:
            for node in self.nodes:
                is_part = self.selection.is_part and node == self.nodes[0]
                match = matcher.best(node, self.neighbours(node) if is_part else None)
                if match:
                    by_node[node].append(match)
                if is_part and matcher.template.required_for:
                    match = matcher.best(node)
                if match:
                    best.append((node, match))
        return Matches(by_node, best)

    def neighbours(self, node: Node) -> list[set[str]]:
        """Returns two sets of neighbour ids: those reached by edges in the selection, and by the whole node's edges."""
        transit = self.context.matching.transit
        return [
            {other for edge in edges for other in transit.reached_by_edge(node.id, edge)}
            for edges in self.grouped[node]
        ]


def places_of(edges: Collection[Edge]) -> tuple[Place, ...]:
    """Returns the places where the edges are written.

    If an edge is stored in a file that is no note, such as a plugin's data, line 1 of its source note is put in front.
    """
    statements = [statement for edge in edges for statement in edge.statements]
    sources = dict.fromkeys(Place(found.source, 1) for found in statements if not is_note(found.file))
    return (*sources, *(Place(found.file, found.line, found.column) for found in statements))


def edge_finding(code: str, message: str, about: tuple[str, ...], edges: Collection[Edge]) -> Finding:
    places = places_of(edges)
    return Finding(code, *places[0], message, about, places)


def link_finding(code: str, subject: Subject, resolved: ResolvedLink, message: str, name: str) -> Finding:
    link = resolved.link
    node = subject.graph.outline(subject.path).owners[link.section]
    return Finding(code, subject.path, link.line, link.column, message, (node.id, fold(name)))

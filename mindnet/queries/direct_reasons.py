"""Lists a node's direct reasons with where each is written, and finds those that a chain does not show."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.chains.match import Match
from mindnet.chains.match_edge_locations import Chain, Hop
from mindnet.model.finding import Place
from mindnet.model.graph import Node


class WrittenReason(NamedTuple):
    """A reason that the user gave for the node `of`, and the place where it is written."""

    of: Node
    # None for an attachment, or a note that does not exist.
    premise: Node | None
    label: str
    place: Place


def written_reasons(traversal: Traversal, nodes: Collection[Node]) -> list[WrittenReason]:
    """Returns the direct reasons of these nodes of one note, in the order in which they are written."""
    edges = traversal.dependencies(edge for node in nodes for edge in traversal.reason_edges(node, upward=True))
    found = [
        WrittenReason(edge.dependant, edge.premise, edge.premise.label, traversal.support(edge).place) for edge in edges
    ]
    wanted, path = set(nodes), next(iter(nodes)).file
    found += [
        WrittenReason(node, None, link.path, Place(path, link.line, link.column))
        for node, link in traversal.outside_reasons(path)
        if node in wanted
    ]
    return sorted(found, key=lambda reason: (reason.place.file != path, reason.place))


def not_joined_by(hops: Iterable[Hop], chain: Chain, reasons: Iterable[WrittenReason]) -> list[WrittenReason]:
    """Returns the reasons whose edge is not among `hops`, the links of the chain that a report already shows."""
    nodes = chain.match.nodes
    joined = {frozenset((nodes[hop.link.source], nodes[hop.link.target])) for hop in hops if hop.statements}
    return [reason for reason in reasons if frozenset((reason.of, reason.premise)) not in joined]


def empty_slots_before(match: Match, node: Node) -> Iterator[int]:
    """Yields the index of each empty slot with a template link to the node's slot, or to another such empty slot."""
    reached = [match.nodes.index(node)]
    for slot in reached:
        for link in match.template.links:
            if link.target == slot and match.nodes[link.source] is None and link.source not in reached:
                reached.append(link.source)
                yield link.source

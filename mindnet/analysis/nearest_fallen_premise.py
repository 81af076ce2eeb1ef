"""Finds the nearest fallen or disputed premise that a node rests on, directly or not."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from mindnet.analysis.bidirectional_search import BidirectionalSearch, Visit
from mindnet.analysis.dependencies import ReasonEdge, Support
from mindnet.analysis.traversal import Traversal
from mindnet.model.finding import Doubt
from mindnet.model.graph import Node

# This many of the nearest premises are always checked in order, so that unrelated notes cannot decide a tie.
_CHECKED_IN_ORDER = 101


class DoubtedPremise(NamedTuple):
    """A fallen or disputed premise, its distance from the start, and the edge by which something rests on it."""

    doubt: Doubt
    depth: int
    support: Support


def nearest_doubt(traversal: Traversal, start: Collection[Node], most: int | None = None) -> DoubtedPremise | None:
    """Returns the nearest fallen or disputed premise of the `start` nodes, searching `most` steps at most.

    A node may rest on most of the vault, and so may most of the vault rest on one doubted note. So the search goes up
    from `start` and down from all doubted nodes in turns.
    """
    direct = (pair for node in start for pair in traversal.premises_in_doubt(node))
    if pair := min(direct, key=lambda pair: not pair[1].has_fallen, default=None):
        return DoubtedPremise(pair[1], 1, pair[0])
    start_ids = {node.id for node in start}
    upward: list[tuple[int, ReasonEdge]] = []
    # For each node that the downward search has reached, the edge by which its path leaves the doubted node.
    first_edges: dict[str, ReasonEdge] = {}
    premises = islice(traversal.walk(start, upward=True), most)

    def search_up() -> Iterator[Visit]:
        yield from (Visit(node, cost=0) for node in start_ids)
        for depth, edge in premises:
            upward.append((depth, edge))
            yield Visit(edge.premise.id, depth)

    def search_down() -> Iterator[Visit]:
        doubted: dict[str, Node] = {}
        for node in traversal.possibly_doubted():
            if node.id not in start_ids and traversal.doubt(node):
                doubted[node.id] = node
            yield Visit(None)
        for depth, edge in traversal.walk(doubted.values(), upward=False):
            first_edges[edge.dependant.id] = first_edges.get(edge.premise.id, edge)
            yield Visit(edge.dependant.id, depth)

    search = BidirectionalSearch(search_up(), search_down())
    for side in search.steps():
        # Any shorter path would hold a node that both sides have passed.
        is_shortest = side is search.backward and search.path_length < search.forward.depth + search.backward.depth
        if is_shortest or (upward and traversal.doubt(upward[-1][1].premise)):
            break
    nearest_first: Iterable[tuple[int, ReasonEdge]] = upward
    if search.meeting_node is not None:
        unchecked = islice(premises, max(_CHECKED_IN_ORDER - len(upward), 0))
        nearest_first = chain(upward, unchecked, [(int(search.path_length), first_edges[search.meeting_node])])
    for depth, edge in nearest_first:
        if doubt := traversal.doubt(edge.premise):
            return DoubtedPremise(doubt, depth, traversal.support(edge))
    return None

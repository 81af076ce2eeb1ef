"""A breadth-first search from both ends, which reads few notes if either end leads to few."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple


class Visit(NamedTuple):
    """One step of a search. `node` is None for a step that did some work but reached no node."""

    node: str | None
    distance: int = 0
    cost: int = 1


class SearchSide:
    """The progress of the search from one end."""

    def __init__(self, visits: Iterable[Visit]) -> None:
        self.visits = iter(visits)
        self.distances: dict[str, int] = {}
        self.depth = self.cost = 0


class BidirectionalSearch:
    """Runs two searches in turns, and tracks the shortest path through a node that both have reached."""

    def __init__(self, forward: Iterable[Visit], backward: Iterable[Visit]) -> None:
        self.forward, self.backward = SearchSide(forward), SearchSide(backward)
        # After the last step, this is the side that ran out of nodes.
        self.next_side = self.forward
        self.meeting_node: str | None = None
        self.path_length = inf

    def steps(self) -> Iterator[SearchSide]:
        """Advances the search that has cost less so far by one step and yields it, until one runs out of nodes."""
        while visit := next((side := self.next_side).visits, None):
            side.depth, side.cost = visit.distance, side.cost + visit.cost
            if visit.node is not None:
                side.distances[visit.node] = visit.distance
                length = self.forward.distances.get(visit.node, inf) + self.backward.distances.get(visit.node, inf)
                if length < self.path_length:
                    self.meeting_node, self.path_length = visit.node, length
            self.next_side = self.forward if self.forward.cost <= self.backward.cost else self.backward
            yield side

"""The nearest premise of a node that is in doubt, searched from both ends."""

from collections.abc import Collection, Iterator
from itertools import islice
from math import inf
from typing import NamedTuple

from mindnet.analysis.dependencies import ReasonEdge, Support
from mindnet.analysis.traversal import Traversal
from mindnet.model.finding import Doubt
from mindnet.model.graph import Node

# Among this many premises, which of two equally near doubts is named depends on nothing else in the vault.
_IN_ORDER = 100


class DoubtedPremise(NamedTuple):
    """A premise in doubt, and the edge by which something rests on it."""

    doubt: Doubt
    depth: int
    support: Support


def nearest_doubt(reasons: Traversal, start: Collection[Node], most: int | None = None) -> DoubtedPremise | None:
    """At any depth, or as far as `most` steps from each end reach.

    A node may rest on most of the vault. To load all that and find nothing would cost far more than to follow the few
    doubts downwards, and the other way round, so both searches take turns.
    """
    direct = (pair for node in start for pair in reasons.premises_in_doubt(node))
    if pair := min(direct, key=lambda pair: not pair[1].has_fallen, default=None):
        return DoubtedPremise(pair[1], 1, pair[0])
    meeting = _Meeting(reasons, start)
    descent = meeting.descend()
    for count, (height, offer) in enumerate(islice(reasons.walk(start, upward=True), most)):
        meeting.ascend(offer.premise.id, height)
        depth = next(descent, inf)
        if meeting.length == depth == inf:
            return None
        if doubt := reasons.doubt(offer.premise):
            return DoubtedPremise(doubt, height, reasons.support(offer))
        # Every shorter way has a node that both searches have passed.
        if count >= _IN_ORDER and meeting.length < height + depth:
            break
    return meeting.footing()


class _Meeting:
    """What each search has reached, and the shortest way through a node that both have."""

    def __init__(self, reasons: Traversal, start: Collection[Node]) -> None:
        self._reasons = reasons
        self._heights = {node.id: 0 for node in start}
        # With the first edge on the way down from a doubt.
        self._depths: dict[str, tuple[int, ReasonEdge]] = {}
        self._shortest: tuple[int, ReasonEdge] | None = None

    @property
    def length(self) -> float:
        return self._shortest[0] if self._shortest else inf

    def footing(self) -> DoubtedPremise | None:
        if self._shortest and (doubt := self._reasons.doubt(self._shortest[1].premise)):
            return DoubtedPremise(doubt, self._shortest[0], self._reasons.support(self._shortest[1]))
        return None

    def ascend(self, node: str, height: int) -> None:
        self._heights[node] = height
        self._meet(node)

    def descend(self) -> Iterator[int]:
        """Takes one step at a time, and says at which depth it stands."""
        doubted: dict[str, Node] = {}
        for node in self._reasons.suspects():
            if self._heights.get(node.id) != 0 and self._reasons.doubt(node):
                doubted[node.id] = node
            yield 0
        for depth, offer in self._reasons.walk(doubted.values(), upward=False):
            self._depths[offer.dependant.id] = depth, offer if depth == 1 else self._depths[offer.premise.id][1]
            self._meet(offer.dependant.id)
            yield depth

    def _meet(self, node: str) -> None:
        if node in self._heights and node in self._depths:
            depth, first = self._depths[node]
            if depth + self._heights[node] < self.length:
                self._shortest = depth + self._heights[node], first

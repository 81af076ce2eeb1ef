"""The council's findings that rest on something fallen."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.council.follow_ups import CitedRelation
from mindnet.model.finding import Doubt, Place
from mindnet.model.graph import Node


class Undermined(NamedTuple):
    finding: Node
    # The finding itself, if that is what has fallen.
    premise: Doubt
    # The edge that leads to the premise.
    place: Place | None


def undermined(reasons: Traversal, findings: Iterable[Node], evidence: Iterable[CitedRelation]) -> list[Undermined]:
    """A finished follow-up is a fact and rests on nothing, but its result is no better than the evidence it cites."""
    found = [each for node in dict.fromkeys(findings) for each in _beneath(reasons, node, node, None)]
    found += [each for cited in evidence for each in _beneath(reasons, cited.subject, cited.object, cited.place)]
    return list({(each.finding, each.premise.node): each for each in found}.values())


def _beneath(reasons: Traversal, finding: Node, start: Node, place: Place | None) -> Iterator[Undermined]:
    grounds = ((branch.node, branch.support.place) for branch in reasons.premise_tree([start]))
    for node, stated in [(start, place)] if reasons.has_fallen(start) else grounds:
        if reasons.has_fallen(node) and (doubt := reasons.doubt(node)):
            yield Undermined(finding, doubt, stated)

"""Finds the results in a dossier that have fallen, or that rest on a fallen premise."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.council.follow_ups import CitedRelation
from mindnet.model.finding import Doubt, Place
from mindnet.model.graph import Node


class FallenSupport(NamedTuple):
    """A node of the dossier, paired with a fallen premise that it rests on, or with itself if it has fallen.

    The field `finding` is that node, not a `Finding`.
    """

    finding: Node
    # The fallen premise, or the finding itself if that has fallen.
    premise: Doubt
    # The edge that leads to the premise.
    place: Place | None


def fallen_support(
    traversal: Traversal, findings: Iterable[Node], evidence: Iterable[CitedRelation]
) -> list[FallenSupport]:
    """Returns an item for each fallen node among `findings` and `evidence`, and each fallen premise that they rest on.

    For evidence, the item names the follow-up that cites it.
    """
    found = [each for node in dict.fromkeys(findings) for each in _fallen_below(traversal, node, node, None)]
    found += [each for cited in evidence for each in _fallen_below(traversal, cited.subject, cited.object, cited.place)]
    return list({(each.finding, each.premise.node): each for each in found}.values())


def _fallen_below(traversal: Traversal, finding: Node, start: Node, place: Place | None) -> Iterator[FallenSupport]:
    grounds = ((branch.node, branch.support.place) for branch in traversal.premise_tree([start]))
    for node, stated in [(start, place)] if traversal.has_fallen(start) else grounds:
        if traversal.has_fallen(node) and (doubt := traversal.doubt(node)):
            yield FallenSupport(finding, doubt, stated)

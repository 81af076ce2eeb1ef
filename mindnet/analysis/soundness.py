"""Finds every node that is not sound, in one pass down from the nodes that have fallen or are disputed."""

from mindnet.analysis.traversal import Traversal
from mindnet.model.finding import Doubt


def unsound_nodes(traversal: Traversal) -> dict[str, Doubt]:
    """Maps the id of each node that is in doubt, or rests on one at any depth, to the doubt behind that.

    A node's own doubt comes first, then the nearest fallen premise, then the nearest disputed one.
    """
    own = {node.id: doubt for node in traversal.possibly_doubted() if (doubt := traversal.doubt(node))}
    unsound: dict[str, Doubt] = {}
    for has_fallen in (False, True):
        reached = {node_id: doubt for node_id, doubt in own.items() if doubt.has_fallen == has_fallen}
        for _, edge in traversal.walk([doubt.node for doubt in reached.values()], upward=False):
            reached[edge.dependant.id] = reached[edge.premise.id]
        unsound |= reached
    return unsound | own

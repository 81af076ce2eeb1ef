"""The few words that stand beside a node's name."""

from mindnet.analysis.validity import Validity
from mindnet.model.graph import UNKNOWN_TYPE, Node


def facts_about(standing: Validity, node: Node) -> list[str]:
    """Its type, its status, and a doubt that the status does not tell."""
    status, doubt = standing.graph.outline(node.file).status, standing.doubt(node)
    untold = doubt and not node.inactive and ("superseded" if doubt.has_fallen else "disputed")
    return [fact for fact in (node.type != UNKNOWN_TYPE and node.type, status and status.text, untold) if fact]

"""Which one of a node's chains it is asked about. Only templates with `about` take part."""

from collections.abc import Iterable

from mindnet.chains.match import Match
from mindnet.model.graph import Node


def ranked(matches: Iterable[Match]) -> list[Match]:
    """No score counts here, so every profile ranks alike. Equals stay in the templates' order."""
    taking_part = (match for match in matches if match.template.about)
    return sorted(taking_part, key=lambda match: (-sum(match.satisfied), not match.is_whole, len(match.open_slots())))


def askable_nodes(match: Match) -> list[Node]:
    """The nodes that may be asked about this chain."""
    template = match.template
    if any(match.nodes[slot] is None for slot in template.only_with):
        return []
    return [node for slot in template.about if (node := match.nodes[slot]) and not node.is_record]


def chain_of(node: Node, matches: Iterable[Match]) -> Match | None:
    """If it is whole, or there is none, the node is asked nothing."""
    in_order = ranked(matches)
    if in_order and in_order[0].is_whole:
        return in_order[0]
    return next((match for match in in_order if node in askable_nodes(match)), None)

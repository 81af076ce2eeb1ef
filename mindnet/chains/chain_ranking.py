"""Ranks a node's matches to pick the one whose gaps are reported, and says which nodes can have gaps reported.

A template's `about` lists the slots whose nodes get its gap findings. Such a node is "asked" about the gaps.
"""

from collections.abc import Iterable

from mindnet.chains.match import Match
from mindnet.model.dictionary import Template
from mindnet.model.graph import Node


def ranked(matches: Iterable[Match]) -> list[Match]:
    """Sorts matches best first: most satisfied links, then whole ones, then fewest empty slots.

    Matches of templates that have no `about` slots are left out.
    """
    taking_part = (match for match in matches if match.template.about)
    return sorted(taking_part, key=lambda match: (-sum(match.satisfied), not match.is_whole, len(match.open_slots())))


def reportable_nodes(match: Match) -> list[Node]:
    """Returns the nodes at which the match's gaps may be reported: those in its `about` slots, except records.

    There are none while one of the template's `only_with` slots is empty.
    """
    template = match.template
    if any(match.nodes[slot] is None for slot in template.only_with):
        return []
    return [node for slot in template.about if (node := match.nodes[slot]) and not node.is_record]


def chain_of(node: Node, matches: Iterable[Match]) -> Match | None:
    """Picks the node's main match: the top-ranked one if it is whole, else the best that may report gaps at it."""
    in_order = ranked(matches)
    if in_order and in_order[0].is_whole:
        return in_order[0]
    return next((match for match in in_order if node in reportable_nodes(match)), None)


class AskedTypes:
    """Tells whether a node has a type at which some template reports gaps.

    Those are the types of each template's `about` slots, or of all its slots if it has no `about`.
    """

    def __init__(self, templates: Iterable[Template]) -> None:
        self.slots = [
            slot
            for template in templates
            for number, slot in enumerate(template.slots)
            if number in template.about or not template.about
        ]
        self._takes_any = any(not slot.node_types for slot in self.slots)
        self._names = {name for slot in self.slots for name in slot.node_types}

    def include_any(self, nodes: Iterable[Node]) -> bool:
        return any(self._takes_any or not self._names.isdisjoint(node.types) for node in nodes)

    def type_of(self, node: Node) -> str:
        """Returns the first of the node's types at which gaps can be reported, or else its main type."""
        return next(filter(self._names.__contains__, node.types), node.type)

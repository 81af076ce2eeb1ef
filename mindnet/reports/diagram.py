"""Turns a chain, a dependency tree or a graph into cards and arrows, which Canvas, Mermaid and DOT then draw."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from mindnet.analysis.traversal import TreeNode
from mindnet.chains.gap_wording import by_way_of, wanted_edge, wanted_types
from mindnet.chains.match_edge_locations import Chain
from mindnet.graph.plain_links import PLAIN_LINK
from mindnet.model.dictionary import Slot
from mindnet.model.finding import Doubt
from mindnet.model.graph import Edge, Node


class Card(NamedTuple):
    title: str
    caption: str
    # None for a missing slot.
    node: Node | None


class Arrow(NamedTuple):
    """An arrow between two cards, which are given by their index in `Diagram.cards`."""

    source: int
    target: int
    label: str
    missing: bool = False


class Diagram(NamedTuple):
    cards: list[Card]
    arrows: list[Arrow]


def chain_diagram(chain: Chain, unasked: Container[int] = ()) -> Diagram:
    """Returns a chain as a diagram, with a card for each slot and an arrow for each link.

    It omits the slots and links that the template excuses, and the empty slots whose numbers are in `unasked`.
    """
    match = chain.match
    drawn = [
        number
        for number, node in enumerate(match.nodes)
        if node or not (number in match.excused() or number in unasked)
    ]
    cards = [_card(match.template.slots[number], match.nodes[number]) for number in drawn]
    arrows = [
        Arrow(
            drawn.index(hop.link.source),
            drawn.index(hop.link.target),
            hop.type + by_way_of(hop.via) if hop.type else f"needs {wanted_edge(hop.link, briefly=True)}",
            missing=not hop.satisfied,
        )
        for hop in chain.hops
        if not hop.is_excused and hop.link.source in drawn and hop.link.target in drawn
    ]
    position = {card.node.id: number for number, card in enumerate(cards) if card.node}
    for hop in chain.bridges:
        stated = hop.route or hop.statements[0]
        arrows.append(Arrow(position[stated.source], position[stated.target], hop.found + by_way_of(hop.via)))
    return Diagram(cards, arrows)


def _card(slot: Slot, node: Node | None) -> Card:
    if node:
        return Card(node.label, slot.id, node)
    return Card(slot.question or "?", f"missing {slot.id} ({wanted_types(slot)})", None)


def graph_diagram(nodes: Sequence[Node], edges: Sequence[Edge]) -> Diagram:
    position = {node.id: number for number, node in enumerate(nodes)}
    cards = [Card(node.label, _caption(node), node) for node in nodes]
    arrows = [
        Arrow(position[edge.source], position[edge.target], "" if edge.type == PLAIN_LINK else edge.type)
        for edge in edges
    ]
    return Diagram(cards, arrows)


def _caption(node: Node) -> str:
    """Returns the node's type, and for a decision record also its status."""
    has_status = node.is_record and node.statuses and (node.is_entry or not node.section)
    return f"{node.type}, {node.inactive_as_written or node.statuses[0].replace('_', ' ')}" if has_status else node.type


def tree_diagram(start: Sequence[Node], branches: Sequence[TreeNode], doubt: Doubt | None) -> Diagram:
    """Returns a diagram of the `start` nodes and their dependants. `doubt` marks the first as fallen or disputed."""
    parents = {branch.parent.id for branch in branches}
    nodes = [start[0], *(node for node in start[1:] if node.id in parents), *(branch.node for branch in branches)]
    position = {node.id: number for number, node in enumerate(nodes)}
    cards = [Card(node.label, node.type, node) for node in nodes]
    if doubt:
        cards[0] = cards[0]._replace(caption=f"{doubt.node.type}, {doubt.state}")
    arrows = [
        Arrow(position[parent.id], position[node.id], support.edge_type + by_way_of(support.via))
        for node, parent, _, support in branches
    ]
    return Diagram(cards, arrows)

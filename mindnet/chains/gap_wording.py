"""Phrases for messages that say what a slot, a link or a match lacks."""

from collections.abc import Container

from mindnet.chains.match import Match
from mindnet.model.dictionary import Slot, TemplateLink
from mindnet.model.graph import Node
from mindnet.model.wording import either, quoted


def wanted_types(slot: Slot) -> str:
    return either(slot.node_types) or "any note"


def wanted_edge(link: TemplateLink, *, briefly: bool = False) -> str:
    if link.edge_types is None:
        return "any edge"
    if briefly and len(link.edge_types) > 2:
        return f"{link.edge_types[0]} or the like"
    return either(link.edge_types) or "a role that has no edge types"


def by_way_of(via: tuple[Node, ...]) -> str:
    """Returns a phrase such as ' via "Monday"' for these transit nodes, or an empty string if there are none."""
    return f" via {either((quoted(node.label) for node in via), 'and')}" if via else ""


def what_it_lacks(match: Match, apart_from: Container[int] = ()) -> str:
    """Returns a phrase for the match's gaps, such as "its outcome and the link from trigger to insight".

    The empty slots in `apart_from` are not mentioned.
    """
    slots = match.template.slots
    empty = [slots[number].id for number in match.open_slots() if number not in apart_from]
    links = [f"the link from {slots[link.source].id} to {slots[link.target].id}" for link in match.open_links()]
    return either([*([f"its {either(empty, 'and')}"] if empty else []), *links], "and")

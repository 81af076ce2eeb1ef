"""A match of a chain template, and how it is scored."""

from collections.abc import Set
from typing import NamedTuple

from mindnet.chains.search_plans import adjacent_slots, slots_in
from mindnet.model.dictionary import Template, TemplateLink
from mindnet.model.graph import Node

SLOT_POINTS = 2
LINK_POINTS = 10
LINK_PENALTY = 5


class Match(NamedTuple):
    """Nodes placed in a template's slots. `exhaustive` is false if the search for it ran out of steps."""

    template: Template
    # The node in each slot, and whether each link is satisfied.
    nodes: tuple[Node | None, ...]
    satisfied: tuple[bool, ...]
    links_required: bool
    exhaustive: bool

    @property
    def filled(self) -> tuple[Node, ...]:
        return tuple(node for node in self.nodes if node is not None)

    @property
    def score(self) -> int:
        return score(len(self.filled), sum(self.satisfied), len(self.satisfied), links_required=self.links_required)

    @property
    def is_whole(self) -> bool:
        return not self.open_slots() and not self.open_links()

    @property
    def identity(self) -> tuple[str, tuple[tuple[bool, str], ...]]:
        """A key that sorts matches by template, then by node ids in slot order, with an empty slot last."""
        return self.template.name, tuple((node is None, node.id if node else "") for node in self.nodes)

    def slots_next_to(self, slot: int) -> list[int]:
        """Returns the filled slots that are adjacent to this one, also across empty slots."""
        filled = sum(1 << number for number, node in enumerate(self.nodes) if node)
        return list(slots_in(adjacent_slots(self.template, filled)[slot]))

    def beside(self, slot: int) -> tuple[Node, ...]:
        """Returns the nodes in the slots that are adjacent to this one, also across empty slots."""
        return tuple(node for near in self.slots_next_to(slot) if (node := self.nodes[near]))

    def ends(self, link: TemplateLink) -> tuple[Node, Node]:
        """Returns the source and target nodes of a link between two filled slots."""
        source, target = (node for slot in (link.source, link.target) if (node := self.nodes[slot]))
        return source, target

    def excused(self) -> list[int]:
        """Returns the optional slots that are empty or have an unsatisfied link, and so do not count as gaps.

        A slot is optional if the template marks it `excused`, or if a slot in its `excused_by` is filled.
        """
        found: list[int] = []
        for number, slot in enumerate(self.template.slots):
            # An excused slot cannot excuse another, or two slots could excuse each other.
            has_excuse = slot.excused or (
                slot.excused_by and any(self._takes_part(other) for other in slot.excused_by if other not in found)
            )
            if has_excuse and not (self.nodes[number] and all(self._satisfied_at(number))):
                found.append(number)
        return found

    def open_slots(self) -> list[int]:
        """Returns the empty slots that the chain needs."""
        excused = self.excused()
        return [number for number, node in enumerate(self.nodes) if node is None and number not in excused]

    def open_links(self) -> list[TemplateLink]:
        """Returns the unsatisfied links between two filled slots that the chain needs."""
        unsatisfied = [
            link
            for link, satisfied in zip(self.template.links, self.satisfied, strict=True)
            if not satisfied and self.nodes[link.source] and self.nodes[link.target]
        ]
        excused = set(self.excused() if unsatisfied else ())
        return [link for link in unsatisfied if excused.isdisjoint((link.source, link.target))]

    def _satisfied_at(self, slot: int) -> list[bool]:
        links = zip(self.template.links, self.satisfied, strict=True)
        return [holds for link, holds in links if slot in (link.source, link.target)]

    def _takes_part(self, slot: int) -> bool:
        """Whether the slot is filled and, if it has links, one is satisfied. Only such a slot can excuse another."""
        return self.nodes[slot] is not None and any(self._satisfied_at(slot) or [True])


def score(filled: int, satisfied: int, links: int, *, links_required: bool) -> int:
    return (
        SLOT_POINTS * filled + LINK_POINTS * satisfied - (LINK_PENALTY * (links - satisfied) if links_required else 0)
    )


def satisfies(link: TemplateLink, types: Set[str] | None) -> bool:
    """Whether edges of these types, from the link's source to its target, satisfy the link. None means no edge."""
    return types is not None and (link.edge_types is None or not types.isdisjoint(link.edge_types))

"""A match, its score, and the graph as the matcher needs to see it."""

from collections.abc import Mapping, Set
from typing import NamedTuple, Protocol

from mindnet.chains.search_plans import adjacent_slots, slots_in
from mindnet.model.dictionary import Template, TemplateLink
from mindnet.model.graph import Node

SLOT_POINTS = 2
LINK_POINTS = 10
LINK_PENALTY = 5


class Neighbourhood(Protocol):
    def node(self, node_id: str) -> Node: ...

    def relations(self, node_id: str) -> Mapping[str, Set[str]]:
        """Each node that shares an edge with this one, with the types that lead from this one to it."""


class Match(NamedTuple):
    template: Template
    # An item for each slot, and for each link.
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
        """Sorts by template, then by node ids in slot order with an empty slot last."""
        return self.template.name, tuple((node is None, node.id if node else "") for node in self.nodes)

    def slots_next_to(self, slot: int) -> list[int]:
        """The filled ones."""
        filled = sum(1 << number for number, node in enumerate(self.nodes) if node)
        return list(slots_in(adjacent_slots(self.template, filled)[slot]))

    def beside(self, slot: int) -> tuple[Node, ...]:
        return tuple(node for near in self.slots_next_to(slot) if (node := self.nodes[near]))

    def ends(self, link: TemplateLink) -> tuple[Node, Node]:
        """Of a link between two filled slots."""
        source, target = (node for slot in link[:2] if (node := self.nodes[slot]))
        return source, target

    def excused(self) -> list[int]:
        """The slots that are empty or lack a link, and that the chain is whole without."""
        found: list[int] = []
        for number, slot in enumerate(self.template.slots):
            # One that is excused excuses no other, so two slots cannot do away with each other.
            has_excuse = slot.excused or (
                slot.excused_by and any(self._takes_part(other) for other in slot.excused_by if other not in found)
            )
            if has_excuse and not (self.nodes[number] and all(self._satisfied_at(number))):
                found.append(number)
        return found

    def open_slots(self) -> list[int]:
        """The empty ones that are not excused."""
        excused = self.excused()
        return [number for number, node in enumerate(self.nodes) if node is None and number not in excused]

    def open_links(self) -> list[TemplateLink]:
        """The unsatisfied links between two filled slots, neither of them excused."""
        unsatisfied = [
            link
            for link, satisfied in zip(self.template.links, self.satisfied, strict=True)
            if not satisfied and self.nodes[link.source] and self.nodes[link.target]
        ]
        excused = set(self.excused() if unsatisfied else ())
        return [link for link in unsatisfied if excused.isdisjoint(link[:2])]

    def _satisfied_at(self, slot: int) -> list[bool]:
        return [holds for link, holds in zip(self.template.links, self.satisfied, strict=True) if slot in link[:2]]

    def _takes_part(self, slot: int) -> bool:
        """An experiment that refutes a claim fills a slot too, but excuses nothing."""
        return self.nodes[slot] is not None and any(self._satisfied_at(slot) or [True])


def score(filled: int, satisfied: int, links: int, *, links_required: bool) -> int:
    return (
        SLOT_POINTS * filled + LINK_POINTS * satisfied - (LINK_PENALTY * (links - satisfied) if links_required else 0)
    )


def satisfies(link: TemplateLink, types: Set[str] | None) -> bool:
    """`types` lead from the link's source to its target. None means that the two share no edge."""
    return types is not None and (link.edge_types is None or not types.isdisjoint(link.edge_types))

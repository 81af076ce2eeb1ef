"""Decides which gaps of a chain are not worth reporting, because they are already answered or make no sense."""

from collections.abc import Iterable
from heapq import nsmallest
from itertools import compress, filterfalse

from mindnet.analysis.transit_neighbours import SharedNeighbours, own_and_shared
from mindnet.chains.match import Match, satisfies
from mindnet.chains.matcher_set import MatcherSet, template_served
from mindnet.model.dictionary import Dictionary, Template, TemplateLink
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.wording import either, quoted


class GapFilters:
    """Decides which gaps to leave unreported. Each `why_…` method returns the reason, or None to report the gap."""

    def __init__(self, dictionary: Dictionary, matching: MatcherSet) -> None:
        self._dictionary, self._relations, self._transit = dictionary, matching.relations, matching.transit
        self._substitutes: dict[tuple[str, TemplateLink, str], str | None] = {}
        self._in_groups: dict[tuple[str, TemplateLink, SharedNeighbours], list[str]] = {}

    def strays(self, match: Match, asked_for: Node) -> set[Node]:
        """Returns the nodes of the match that are connected to `asked_for` only by edges with an unrelated meaning.

        For example, a decision's result may fit the slot for its cause by type, but it is not part of that chain.
        """
        connected = [match.nodes.index(asked_for)]
        satisfied = [{link.source, link.target} for link in compress(match.template.links, match.satisfied)]
        for slot in connected:
            for near in match.slots_next_to(slot):
                if near not in connected and ({slot, near} in satisfied or self._is_loosely_joined(match, slot, near)):
                    connected.append(near)
        return {node for slot, node in enumerate(match.nodes) if node and slot not in connected}

    def why_slot(self, match: Match, slot: int, strays: set[Node]) -> str | None:
        template = match.template
        links = template.links_at(slot)
        anchored = [
            (link, node) for link in links if (node := match.nodes[link.other_end(slot)]) and node not in strays
        ]
        if links and not anchored:
            nearer = dict.fromkeys(template.slots[link.other_end(slot)].id for link in links)
            return f"the {either(nearer)} comes first"
        for link, node in anchored:
            if link.source == slot and (other := self._substitute(template, link, node)):
                return f"{quoted(self._transit.node(other).label)} already leads to {quoted(node.label)}"
        return None

    def why_link(self, link: TemplateLink, source: Node, target: Node, strays: set[Node]) -> str | None:
        if reason := self._other_meaning([link], source, target):
            return reason
        stray = next((node for node in (source, target) if node in strays), None)
        return stray and f"{quoted(stray.label)} belongs to another chain"

    def _is_loosely_joined(self, match: Match, slot: int, near: int) -> bool:
        first, second = match.nodes[slot], match.nodes[near]
        if first is None or second is None or second.id not in self._relations[first.id]:
            return False
        return not self._other_meaning(match.template.links_between(slot, near), first, second)

    def _other_meaning(self, links: list[TemplateLink], first: Node, second: Node) -> str | None:
        if served := template_served(self._dictionary.templates, self._relations, first, second):
            return f"their edge serves {served}"
        wanted = {name for link in links for name in link.edge_types or ()}
        written = {*self._relations[first.id].get(second.id, ()), *self._relations[second.id].get(first.id, ())}
        for pair in self._dictionary.opposed:
            for one, opposite in (pair, pair[::-1]):
                if one in wanted and opposite in written - wanted:
                    return f"their edge is {opposite}"
        return None

    def _substitute(self, template: Template, link: TemplateLink, node: Node) -> str | None:
        """Returns the id of a node that makes the empty source slot of `link` unnecessary, or None.

        Such a node has a suitable edge to `node`, but its type fits none of the slots that lead there.
        """
        key = (template.name, link, node.id)
        if key not in self._substitutes:
            alike = link._replace(edge_types=self._types_like(link, node))
            near, groups = own_and_shared(self._relations[node.id])
            leading = (other for other in near if satisfies(alike, self._relations[other].get(node.id)))
            found = self._first_unplaced(template, link, leading)
            for group in groups:
                if satisfies(alike, group.types_from):
                    if (template.name, link, group) not in self._in_groups:
                        self._in_groups[template.name, link, group] = self._first_unplaced(template, link, group.nodes)
                    found += self._in_groups[template.name, link, group]
            self._substitutes[key] = min((other for other in found if other != node.id), default=None)
        return self._substitutes[key]

    def _first_unplaced(self, template: Template, link: TemplateLink, ids: Iterable[str]) -> list[str]:
        """Returns the two lowest ids of nodes that could stand in for the empty source slot of `link`.

        Such a node is typed, active and no transit node, and fits no earlier slot. Two are returned because one may be
        the node that has the gap.
        """
        earlier = [template.slots[other.source] for other in template.links if other.source != link.target]
        nodes = filterfalse(self._transit.is_transit, map(self._transit.node, ids))
        typed = (node for node in nodes if node.type != UNKNOWN_TYPE and not node.inactive)
        return nsmallest(2, (node.id for node in typed if not any(slot.takes(node.types) for slot in earlier)))

    def _types_like(self, link: TemplateLink, node: Node) -> tuple[str, ...]:
        """Returns the edge types of every template link that can end at this node and shares a type with `link`."""
        own = set(link.edge_types or ())
        return tuple(
            name
            for template in self._dictionary.templates
            for other in template.links
            if template.slots[other.target].takes(node.types) and not own.isdisjoint(other.edge_types or ())
            for name in other.edge_types or ()
        )

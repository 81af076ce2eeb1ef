"""Finds the best match of one template for a node. docs/architecture.md explains the search."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cache
from typing import NamedTuple

from mindnet.analysis.transit_neighbours import own_and_shared
from mindnet.chains.branch_and_bound import EMPTY, Rank, Search
from mindnet.chains.match import Match, satisfies
from mindnet.chains.score_bounds import Bounds, CachedRelations
from mindnet.chains.search_plans import Budget, BudgetSpent, Plans, SearchPlan, adjacent_slots
from mindnet.model.cached_method import cached_method
from mindnet.model.dictionary import Template
from mindnet.model.graph import Node

# About a second of searching.
STEP_BUDGET = 1_200_000
_GREEDY_CHOICES = 200


class _Layout(NamedTuple):
    """One shape of match to search for: which slots are filled, and which of them holds the starting node."""

    # The best score and number of links that it could reach, negated.
    ceiling: tuple[int, int]
    size: int
    blank: tuple[str, ...]
    plan: SearchPlan


def _is_simple(template: Template) -> bool:
    """Whether the template is so simple that its score bounds take linear time, and need no step budget."""
    size = len(template.slots)
    is_joined = len(template.links) >= size - 1 and all(map(template.links_at, range(size)))
    return size <= 3 or (size <= 6 and is_joined and all(slot.node_types for slot in template.slots))


class Matcher:
    """Finds a node's best match of one template. Partial results are cached, so matching many nodes is cheap."""

    def __init__(self, relations: CachedRelations, template: Template, *, links_required: bool) -> None:
        self.template = template
        self._relations = relations
        self._links_required = links_required
        self._budget = Budget()
        self._steps_per_node = STEP_BUDGET
        self._is_simple = _is_simple(template)
        # A record must not match on its own, or it would start every template that has a decision slot.
        self._skips_lone_records = bool(template.about and not (template.for_records or template.required_for))
        # Cached work is charged to whichever node comes first, so a budget for it makes results depend on order.
        self._shared_budget = Budget(sys.maxsize) if self._is_simple else self._budget
        self.depends_on_order = False
        self._plans = Plans(template, self._shared_budget)
        self.slots_for = cache(template.slots_taking)
        self._shared_bounds = self._bounds(lambda _, node: not node.inactive)

    def best(self, node: Node, through: Sequence[Set[str]] | None = None) -> Match | None:
        """Returns the best match that holds this node, or None if the template does not apply to it.

        `through` lists sets of node ids in order of preference. The match must then also hold a node from one of them,
        and the first set that allows a match is used.
        """
        anchors = self.slots_for(node.types)
        if not anchors or (self.template.for_records and (node.is_entry or not node.is_record)):
            return None
        self._budget.left = self._steps_per_node

        def is_usable(other: Node) -> bool:
            return not other.inactive or other.file == node.file

        bounds = self._bounds(lambda _, other: is_usable(other)) if node.inactive else self._shared_bounds
        ids, exhaustive = self._search(node, [(0, bounds)], is_usable, None)
        if ids is None and node.is_record and exhaustive and self._skips_lone_records:
            return None
        if ids is None:
            alone = tuple(node.id if slot == anchors[0] else EMPTY for slot in range(len(self.template.slots)))
            return self._match(alone, exhaustive)
        for wanted in (None,) if through is None else filter(None, through):
            if wanted is None or not wanted.isdisjoint(ids):
                return self._match(ids, exhaustive)
            narrowed, was_exhaustive = self._search(node, self._narrowed(wanted, is_usable), is_usable, wanted)
            exhaustive &= was_exhaustive
            if narrowed:
                return self._match(narrowed, exhaustive)
        return None if exhaustive else self._match(ids, exhaustive)

    def match_of(self, nodes: tuple[Node | None, ...]) -> Match:
        """Rebuilds a match that was found earlier from the nodes in its slots."""
        return self._match(tuple(node.id if node else EMPTY for node in nodes), exhaustive=True)

    def _bounds(self, allows: Callable[[int, Node], bool]) -> Bounds:
        slots_for = self.slots_for

        def admits(slot: int, node: Node) -> bool:
            return slot in slots_for(node.types) and allows(slot, node)

        return Bounds(self._relations, self.template, admits, self._shared_budget)

    def _narrowed(self, wanted: Set[str], is_usable: Callable[[Node], bool]) -> Iterator[tuple[int, Bounds]]:
        """Yields the searches that force a `wanted` node into the match, one for each slot that such a node fits.

        Each is the slot's bit mask, and `Bounds` that allow only `wanted` nodes in that slot.
        """

        def only_wanted_in(chosen: int) -> Bounds:
            return self._bounds(lambda slot, node: is_usable(node) and (slot != chosen or node.id in wanted))

        slots = {slot for other in wanted for slot in self.slots_for(self._relations.graph.node(other).types)}
        return ((1 << slot, only_wanted_in(slot)) for slot in sorted(slots))

    @cached_method
    def _layouts_for(self, anchors: tuple[int, ...]) -> list[_Layout]:
        search = Search(self.template, self._budget, links_required=self._links_required)
        layouts = []
        count = len(self.template.slots)
        for filled in range(1, 1 << count):
            links = sum(filled >> link.source & filled >> link.target & 1 for link in self.template.links)
            ceiling = search.rank(filled.bit_count(), (-links, ()))[:2]
            blank = tuple("" if filled >> slot & 1 else EMPTY for slot in range(count))
            for anchor in anchors:
                if filled >> anchor & 1 and (plan := self._plans.whole(anchor, filled)):
                    layouts.append(_Layout(ceiling, filled.bit_count(), blank, plan))
        return sorted(layouts, key=lambda layout: (layout.ceiling, layout.blank))

    def _search(
        self,
        node: Node,
        variants: Iterable[tuple[int, Bounds]],
        is_usable: Callable[[Node], bool],
        wanted: Set[str] | None,
    ) -> tuple[tuple[str, ...] | None, bool]:
        """Returns the node ids of the best match of two nodes or more, and whether the search was exhaustive."""
        search = Search(self.template, self._budget, links_required=self._links_required)
        if (most := self._most_nodes(node)) > 1:
            self.depends_on_order |= not self._is_simple
            try:
                for needed, bounds in variants:
                    self._search_layouts(search, bounds, node, needed, most)
            except BudgetSpent:
                self.depends_on_order = True
                # A template that is too costly at one node is so at thousands, and must not take a second at each.
                self._steps_per_node = max(self._steps_per_node * 3 // 4, STEP_BUDGET // 200)
                found = [rank for rank in (search.best, self._greedy(search, node, is_usable, wanted)) if rank]
                return (min(found)[2] if found else None), False
        return (search.best[2] if search.best else None), True

    def _search_layouts(self, search: Search, bounds: Bounds, node: Node, needed: int, most: int) -> None:
        for ceiling, size, blank, plan in self._layouts_for(self.slots_for(node.types)):
            if search.best and search.best[:2] < ceiling:
                return
            if size <= most and plan.rest & needed == needed and bounds.best(plan, node.id):
                search.run(bounds, plan, (0, (*blank[: plan.slot], node.id, *blank[plan.slot + 1 :])), size)

    def _most_nodes(self, node: Node) -> int:
        """Returns an upper limit on the number of nodes in a match that holds this node."""
        reached = [node.id]
        for current in reached:
            near, groups = own_and_shared(self._relations[current])
            if groups:
                return len(self.template.slots)
            for other in near:
                if other not in reached and self.slots_for(self._relations.graph.node(other).types):
                    reached.append(other)
                    if len(reached) >= len(self.template.slots):
                        return len(reached)
        return len(reached)

    def _greedy(
        self, search: Search, node: Node, is_usable: Callable[[Node], bool], wanted: Set[str] | None
    ) -> Rank | None:
        """Builds a match by always adding the neighbour that helps most. It is used when the step budget runs out."""
        count = len(self.template.slots)
        always_next = adjacent_slots(self.template, (1 << count) - 1)
        found = []
        for anchor in self.slots_for(node.types):
            ids = tuple(node.id if slot == anchor else EMPTY for slot in range(count))
            for size in range(2, count + 1):
                grown = [
                    (*ids[:free], other, *ids[free + 1 :])
                    for slot in range(count)
                    if ids[slot] != EMPTY
                    for other in sorted(self._relations[ids[slot]] if size > 2 or wanted is None else wanted)[
                        :_GREEDY_CHOICES
                    ]
                    if other not in ids and is_usable(candidate := self._relations.graph.node(other))
                    for free in self.slots_for(candidate.types)
                    if ids[free] == EMPTY and always_next[slot] >> free & 1
                ]
                if not grown:
                    break
                found.append(min(search.rank(size, (-sum(self._satisfied(option)), option)) for option in grown))
                ids = found[-1][2]
        return min(found, default=None)

    def _satisfied(self, ids: tuple[str, ...]) -> tuple[bool, ...]:
        return tuple(
            ids[link.source] != EMPTY and satisfies(link, self._relations[ids[link.source]].get(ids[link.target]))
            for link in self.template.links
        )

    def _match(self, ids: tuple[str, ...], exhaustive: bool) -> Match:
        nodes = tuple(None if node_id == EMPTY else self._relations.graph.node(node_id) for node_id in ids)
        return Match(self.template, nodes, self._satisfied(ids), self._links_required, exhaustive)

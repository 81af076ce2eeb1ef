"""The best match of one template for a node. docs/architecture.md explains the search."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cache, partial
from typing import NamedTuple

from mindnet.analysis.shared_neighbours import own_and_shared
from mindnet.chains.branch_and_bound import EMPTY, Rank, Search
from mindnet.chains.match import Match, satisfies
from mindnet.chains.score_bounds import Bounds, CachedRelations
from mindnet.chains.search_plans import Plans, SearchPlan, adjacent_slots
from mindnet.chains.step_budget import Budget, BudgetSpent
from mindnet.model.dictionary import Template
from mindnet.model.graph import Node

# About a second of searching.
STEP_BUDGET = 1_200_000
_GREEDY_CHOICES = 200


class _Layout(NamedTuple):
    """A choice of the slots to fill and of the inspected node's among them."""

    # The best score and number of links that it could reach, negated.
    ceiling: tuple[int, int]
    size: int
    blank: tuple[str, ...]
    plan: SearchPlan


def _slots_for(template: Template, types: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(number for number, slot in enumerate(template.slots) if slot.takes(types))


def _is_tame(template: Template) -> bool:
    """Whether it has so few ways to be walked that its bounds take linear time, and need no budget."""
    size = len(template.slots)
    is_joined = len(template.links) >= size - 1 and all(map(template.links_at, range(size)))
    return size <= 3 or (size <= 6 and is_joined and all(slot.node_types for slot in template.slots))


class Matcher:
    """Keeps what it learns about the graph, so asking it about many nodes is cheap. It serves one question."""

    def __init__(self, relations: CachedRelations, template: Template, *, links_required: bool) -> None:
        self.template = template
        self._relations = relations
        self._links_required = links_required
        self._budget = Budget()
        self._allowance = STEP_BUDGET
        self._is_tame = _is_tame(template)
        # A record on its own is no beginning of every chain that takes a decision.
        self._leaves_records_alone = bool(template.about and not (template.for_records or template.required_for))
        # What is worked out once for many nodes costs each of them more or less, by who came first.
        self._shared_budget = Budget(sys.maxsize) if self._is_tame else self._budget
        self.depends_on_order = False
        self._plans = Plans(template, self._shared_budget)
        self.slots_for = cache(partial(_slots_for, template))
        self._shared_bounds = self._bounds(lambda _, node: not node.inactive)
        self._layouts: dict[tuple[int, ...], list[_Layout]] = {}

    def best(self, node: Node, through: Sequence[Set[str]] | None = None) -> Match | None:
        """With `through`, the match must hold a neighbour from the first of these sets for which there is one."""
        anchors = self.slots_for(node.types)
        if not anchors or (self.template.for_records and not node.is_record):
            return None
        self._budget.left = self._allowance

        def is_usable(other: Node) -> bool:
            return not other.inactive or other.file == node.file

        bounds = self._bounds(lambda _, other: is_usable(other)) if node.inactive else self._shared_bounds
        ids, exhaustive = self._search(node, [(0, bounds)], is_usable, None)
        if ids is None and node.is_record and exhaustive and self._leaves_records_alone:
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
        """The match that was found with these nodes in its slots."""
        return self._match(tuple(node.id if node else EMPTY for node in nodes), exhaustive=True)

    def _bounds(self, allows: Callable[[int, Node], bool]) -> Bounds:
        slots_for = self.slots_for

        def admits(slot: int, node: Node) -> bool:
            return slot in slots_for(node.types) and allows(slot, node)

        return Bounds(self._relations, self.template, admits, self._shared_budget)

    def _narrowed(self, wanted: Set[str], is_usable: Callable[[Node], bool]) -> Iterator[tuple[int, Bounds]]:
        """One search for each slot that a wanted node could take, in which that slot takes no other."""

        def only_wanted_in(chosen: int) -> Bounds:
            return self._bounds(lambda slot, node: is_usable(node) and (slot != chosen or node.id in wanted))

        slots = {slot for other in wanted for slot in self.slots_for(self._relations.graph.node(other).types)}
        return ((1 << slot, only_wanted_in(slot)) for slot in sorted(slots))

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
        """The best match of two nodes or more, and whether the search was exhaustive."""
        search = Search(self.template, self._budget, links_required=self._links_required)
        if (most := self._most_nodes(node)) > 1:
            self.depends_on_order |= not self._is_tame
            try:
                for needed, bounds in variants:
                    self._search_layouts(search, bounds, node, needed, most)
            except BudgetSpent:
                self.depends_on_order = True
                # A template that is hopeless at one node is so at thousands, and must not cost a second at each.
                self._allowance = max(self._allowance * 3 // 4, STEP_BUDGET // 200)
                found = [rank for rank in (search.best, self._greedy(search, node, is_usable, wanted)) if rank]
                return (min(found)[2] if found else None), False
        return (search.best[2] if search.best else None), True

    def _search_layouts(self, search: Search, bounds: Bounds, node: Node, needed: int, most: int) -> None:
        anchors = self.slots_for(node.types)
        if anchors not in self._layouts:
            self._layouts[anchors] = self._layouts_for(anchors)
        for ceiling, size, blank, plan in self._layouts[anchors]:
            if search.best and search.best[:2] < ceiling:
                return
            if size <= most and plan.rest & needed == needed and bounds.best(plan, node.id):
                search.run(bounds, plan, (0, (*blank[: plan.slot], node.id, *blank[plan.slot + 1 :])), size)

    def _most_nodes(self, node: Node) -> int:
        """How many nodes could be in a match at most, counted no further than there are slots."""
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
        """A valid match to show for a spent budget: add whichever neighbour helps most, until none can be added."""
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

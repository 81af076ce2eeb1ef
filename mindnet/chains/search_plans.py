"""Plans the search from a template alone: which slots are adjacent, and in which orders they can be filled.

A set of slots is an integer with one bit for each slot.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from mindnet.model.cached_method import cached_method
from mindnet.model.dictionary import Template, TemplateLink

_STEPS_PER_PLAN = 20


class BudgetSpent(Exception):
    """Raised when a search has used up its steps."""


class Budget:
    """Limits a search by counting steps, not seconds, so that every machine gives the same answer."""

    def __init__(self, steps: int = 0) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise BudgetSpent


def slots_in(bits: int) -> Iterator[int]:
    return (slot for slot in range(bits.bit_length()) if bits >> slot & 1)


def _reachable(start: int, steps: tuple[int, ...], through: int) -> int:
    """Returns the slots that can be reached from `start`, passing only through the slots in `through`."""
    reached, frontier = 0, 1 << start
    while frontier:
        found = 0
        for slot in slots_in(frontier):
            found |= steps[slot]
        frontier = found & ~reached & through
        reached |= found
    return reached


@lru_cache(maxsize=8192)
def _adjacent_slots(size: int, ends: tuple[tuple[int, int], ...], filled: int) -> tuple[int, ...]:
    linked = [0] * size
    for source, target in ends:
        linked[source] |= 1 << target
        linked[target] |= 1 << source
    steps = tuple(linked)
    return tuple(
        (_reachable(slot, steps, ~filled) | ~_reachable(slot, steps, -1)) & filled & ~(1 << slot)
        for slot in range(size)
    )


def adjacent_slots(template: Template, filled: int) -> tuple[int, ...]:
    """Returns for each slot the filled slots that are linked to it, directly or across empty slots only.

    `filled` and the results are bit masks of slots. Slots that no path of links connects count as adjacent too.
    """
    return _adjacent_slots(len(template.slots), tuple((link.source, link.target) for link in template.links), filled)


class SearchPlan:
    """The task of filling the slots `rest` so that they are connected with the filled slot `slot`.

    Equal tasks are one object, whichever match they are a part of, so that their results can be cached.
    """

    def __init__(self, plans: "Plans", slot: int, rest: int, steps: tuple[int, ...], placed: int) -> None:
        self._plans, self.slot, self.rest, self._steps, self._placed = plans, slot, rest, steps, placed

    @cached_property
    def splits(self) -> "list[tuple[PlanStep, SearchPlan | None]]":
        """Every way to divide this plan into a first step and the plan that remains, which is None if nothing does.

        The step and the plan below it always cover the lowest slot of `rest`, so that no division is listed twice.
        """
        self._plans.budget.spend(1 << self.rest.bit_count())
        splits = []
        lowest, part = self.rest & -self.rest, self.rest
        while part:
            others = self.rest & ~part
            if part & lowest and self._is_connected(self.slot, others):
                remaining = self._plans.plan(self.slot, others, self._steps, self._placed | part)
                for child in slots_in(part & self._steps[self.slot]):
                    below = part & ~(1 << child)
                    if self._is_connected(child, below):
                        plan = self._plans.plan(child, below, self._steps, self._placed | 1 << child)
                        splits.append((self._plans.branch(self.slot, child, plan, self._placed), remaining))
            part = (part - 1) & self.rest
        return splits

    def _is_connected(self, slot: int, others: int) -> bool:
        return _reachable(slot, self._steps, others) & others == others


class PlanStep:
    """One step from a filled slot to the slot `child`, and the task that continues from there."""

    def __init__(
        self, child: int, below: SearchPlan | None, direct: list[TemplateLink], closing: list[TemplateLink]
    ) -> None:
        self.child = child
        self.below = below
        # The links between the child and its parent, and those between it and other slots filled before it.
        self.direct = direct
        self.closing = closing


class Plans:
    """The factory and cache for one template's `SearchPlan`s, each the task of filling a set of slots.

    Equal plans are one object, so that the results for a plan can be cached.
    """

    def __init__(self, template: Template, budget: Budget) -> None:
        self.budget = budget
        self._template = template
        self._plans: dict[tuple[int, int, tuple[int, ...], int], SearchPlan] = {}
        every = (1 << len(template.slots)) - 1
        self._linked = [
            sum({1 << link.other_end(slot) for link in template.links_at(slot)}) for slot in slots_in(every)
        ]

    def whole(self, anchor: int, filled: int) -> SearchPlan | None:
        """Returns the plan that starts at the slot `anchor` and fills exactly the slots `filled`."""
        return self.plan(anchor, filled & ~(1 << anchor), adjacent_slots(self._template, filled), 1 << anchor)

    def plan(self, slot: int, rest: int, steps: tuple[int, ...], placed: int) -> SearchPlan | None:
        if not rest:
            return None
        self.budget.spend(_STEPS_PER_PLAN)
        involved = rest | 1 << slot
        steps = tuple(near & involved if involved >> index & 1 else 0 for index, near in enumerate(steps))
        placed = sum(1 << earlier for earlier in slots_in(placed) if self._linked[earlier] & rest)
        key = (slot, rest, steps, placed)
        if key not in self._plans:
            self._plans[key] = SearchPlan(self, *key)
        return self._plans[key]

    def branch(self, parent: int, child: int, below: SearchPlan | None, placed: int) -> PlanStep:
        return self._step(parent, child, below, placed & self._linked[child] & ~(1 << parent))

    @cached_method
    def _step(self, parent: int, child: int, below: SearchPlan | None, earlier: int) -> PlanStep:
        links = [(link, link.other_end(child)) for link in self._template.links_at(child)]
        direct = [link for link, other in links if other == parent]
        return PlanStep(child, below, direct, [link for link, other in links if earlier >> other & 1])

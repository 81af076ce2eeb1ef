"""What follows from a template alone: which slots are next to each other, and the ways to walk them.

Sets of slots are integers' bits.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from mindnet.chains.step_budget import Budget
from mindnet.model.dictionary import Template, TemplateLink

_STEPS_A_PLAN = 20


def slots_in(bits: int) -> Iterator[int]:
    return (slot for slot in range(bits.bit_length()) if bits >> slot & 1)


def _spread(start: int, steps: tuple[int, ...], through: int) -> int:
    """The slots that can be reached from `start`, passing only through the slots in `through`."""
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
        (_spread(slot, steps, ~filled) | ~_spread(slot, steps, -1)) & filled & ~(1 << slot) for slot in range(size)
    )


def adjacent_slots(template: Template, filled: int) -> tuple[int, ...]:
    """For each slot, the filled slots next to it: linked directly, through empty slots only, or not at all."""
    return _adjacent_slots(len(template.slots), tuple((link.source, link.target) for link in template.links), filled)


class SearchPlan:
    """The task of filling the slots `rest` so that they hang together with the filled slot `slot`.

    Equal tasks are one object, whichever match they are a part of, so that their answers can be kept.
    """

    def __init__(self, plans: "Plans", slot: int, rest: int, steps: tuple[int, ...], placed: int) -> None:
        self._plans, self.slot, self.rest, self._steps, self._placed = plans, slot, rest, steps, placed

    @cached_property
    def splits(self) -> "list[tuple[PlanStep, SearchPlan | None]]":
        """Each way to take off the branch that holds the lowest slot, with the task that then remains."""
        self._plans.budget.spend(1 << self.rest.bit_count())
        splits = []
        lowest, part = self.rest & -self.rest, self.rest
        while part:
            others = self.rest & ~part
            if part & lowest and self._hangs_together(self.slot, others):
                remaining = self._plans.plan(self.slot, others, self._steps, self._placed | part)
                for child in slots_in(part & self._steps[self.slot]):
                    below = part & ~(1 << child)
                    if self._hangs_together(child, below):
                        plan = self._plans.plan(child, below, self._steps, self._placed | 1 << child)
                        splits.append((self._plans.branch(self.slot, child, plan, self._placed), remaining))
            part = (part - 1) & self.rest
        return splits

    def _hangs_together(self, slot: int, others: int) -> bool:
        return _spread(slot, self._steps, others) & others == others


class PlanStep:
    """One step from a filled slot to the slot `child`, and the task below that."""

    def __init__(
        self, child: int, below: SearchPlan | None, direct: list[TemplateLink], closing: list[TemplateLink]
    ) -> None:
        self.child = child
        self.below = below
        # The links between the child and its parent, and those between it and other slots filled before it.
        self.direct = direct
        self.closing = closing


class Plans:
    def __init__(self, template: Template, budget: Budget) -> None:
        self.budget = budget
        self._template = template
        self._plans: dict[tuple[int, int, tuple[int, ...], int], SearchPlan] = {}
        self._branches: dict[tuple[int, int, SearchPlan | None, int], PlanStep] = {}
        every = (1 << len(template.slots)) - 1
        self._linked = [
            sum({1 << link.other_end(slot) for link in template.links_at(slot)}) for slot in slots_in(every)
        ]

    def whole(self, anchor: int, filled: int) -> SearchPlan | None:
        return self.plan(anchor, filled & ~(1 << anchor), adjacent_slots(self._template, filled), 1 << anchor)

    def plan(self, slot: int, rest: int, steps: tuple[int, ...], placed: int) -> SearchPlan | None:
        if not rest:
            return None
        self.budget.spend(_STEPS_A_PLAN)
        involved = rest | 1 << slot
        steps = tuple(near & involved if involved >> index & 1 else 0 for index, near in enumerate(steps))
        placed = sum(1 << earlier for earlier in slots_in(placed) if self._linked[earlier] & rest)
        key = (slot, rest, steps, placed)
        if key not in self._plans:
            self._plans[key] = SearchPlan(self, *key)
        return self._plans[key]

    def branch(self, parent: int, child: int, below: SearchPlan | None, placed: int) -> PlanStep:
        earlier = placed & self._linked[child] & ~(1 << parent)
        key = (parent, child, below, earlier)
        if key not in self._branches:
            links = [(link, link.other_end(child)) for link in self._template.links_at(child)]
            direct = [link for link, other in links if other == parent]
            self._branches[key] = PlanStep(
                child, below, direct, [link for link, other in links if earlier >> other & 1]
            )
        return self._branches[key]

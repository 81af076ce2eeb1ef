"""Finds the best match of a template by branch and bound, pruning with the optimistic estimates of `Bounds`."""

from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple, TypeAlias

from mindnet.chains.match import score
from mindnet.chains.score_bounds import Bounds, Candidate, Estimate, combined
from mindnet.chains.search_plans import Budget, PlanStep, SearchPlan
from mindnet.model.dictionary import Template

EMPTY = "\U0010ffff"
# Minus the score, minus the satisfied links, and the node ids with EMPTY for an empty slot. Smaller is better.
Rank: TypeAlias = tuple[int, int, tuple[str, ...]]


class SearchTask(NamedTuple):
    """An item in the linked list of pending work: fill the slots of `plan`, starting from `node`."""

    plan: SearchPlan
    node: str
    parent: str
    # The bound for this task and all that wait behind it.
    bound: Estimate
    waiting: "SearchTask | None"


class Search:
    """A depth-first search for the best match of a template. `best` holds the rank of the best match so far."""

    def __init__(self, template: Template, budget: Budget, *, links_required: bool) -> None:
        self.best: Rank | None = None
        self._links = len(template.links)
        self._links_required = links_required
        self._budget = budget

    def rank(self, size: int, key: Estimate) -> Rank:
        return -score(size, -key[0], self._links, links_required=self._links_required), *key

    def improves(self, size: int, key: Estimate) -> bool:
        return self.best is None or self.rank(size, key) < self.best

    def run(self, bounds: Bounds, plan: SearchPlan, start: Estimate, size: int) -> None:
        """Searches the matches that fill the `size` slots of `plan`, and updates `best` if one is better.

        `start` has the first node's id in its slot, and EMPTY in the slots that stay empty.
        """
        self._bounds, self._size = bounds, size
        node = start[1][plan.slot]
        if bound := bounds.best(plan, node):
            self._extend(start, SearchTask(plan, node, "", bound, None))

    def _extend(self, so_far: Estimate, task: SearchTask | None) -> None:
        best_possible = combined(so_far, task.bound) if task else so_far
        if not self.improves(self._size, best_possible):
            return
        if task is None:
            self.best = self.rank(self._size, so_far)
            return
        self._budget.spend(len(task.plan.splits))
        for branch, remaining in task.plan.splits:
            if not self._bounds.candidates(branch.child, task.node):
                continue
            if remaining and self._bounds.best(remaining, task.node, task.parent) is None:
                continue
            waiting = self._pushed(remaining, task.node, task.parent, task.waiting)
            apart_from_branch = combined(so_far, waiting.bound) if waiting else so_far
            for key, child in self._options(branch, task.node, so_far[1]):
                self._budget.spend(4)
                if not self.improves(self._size, combined(apart_from_branch, key)):
                    break
                if child not in so_far[1]:
                    self._place(branch, task.node, child, key, so_far, waiting)

    def _place(
        self, branch: PlanStep, node: str, child: str, key: Estimate, so_far: Estimate, waiting: SearchTask | None
    ) -> None:
        below = self._bounds.best(branch.below, child, node) or self._bounds.nothing
        ids = (*so_far[1][: branch.child], child, *so_far[1][branch.child + 1 :])
        self._extend((so_far[0] + key[0] - below[0], ids), self._pushed(branch.below, child, node, waiting))

    def _pushed(self, plan: SearchPlan | None, node: str, parent: str, waiting: SearchTask | None) -> SearchTask | None:
        """Returns `waiting` with a task for `plan` in front, or unchanged if the plan is None or impossible."""
        bound = self._bounds.best(plan, node, parent)
        if plan is None or bound is None:
            return waiting
        return SearchTask(plan, node, parent, combined(bound, waiting.bound) if waiting else bound, waiting)

    def _options(self, branch: PlanStep, node: str, placed: tuple[str, ...]) -> Iterator[Candidate]:
        """Returns the candidates for the step's slot, best first. Links to the nodes in `placed` count exactly."""
        bounds = self._bounds
        ranked = bounds.ranked(branch, node, optimistic=False)
        if not branch.closing:
            return iter(ranked)
        closed: dict[str, int] = {}
        for link in branch.closing:
            other = placed[link.other_end(branch.child)]
            fewer, more = sorted(
                (bounds.candidates(branch.child, node), bounds.candidates(branch.child, other)), key=len
            )
            self._budget.spend(len(fewer))
            for child in fewer:
                if child in more and bounds.holds(link, branch.child, child, other):
                    closed[child] = closed.get(child, 0) + 1
        closers = sorted(
            ((key[0] - count, key[1]), child)
            for child, count in closed.items()
            if (key := bounds.option(branch, node, child))
        )
        return merge(closers, (option for option in ranked if option[1] not in closed))

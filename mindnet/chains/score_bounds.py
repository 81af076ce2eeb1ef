"""Computes upper bounds on how many links a partial match can satisfy, to order and prune the search.

The estimates assume that two slots can share a node and that every loop can close. For a template without loops they
are nearly always exact. An estimate does not depend on where the search began, so it is computed once for a hub, or for
a group of shared neighbours, however many chains run through it.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from heapq import heappop, heappush, merge
from itertools import chain, islice
from typing import TypeAlias

from mindnet.analysis.transit_edges import Transit
from mindnet.analysis.transit_neighbours import SharedNeighbours, own_and_shared
from mindnet.chains.match import satisfies
from mindnet.chains.search_plans import Budget, PlanStep, SearchPlan
from mindnet.model.cached_method import cached_method
from mindnet.model.dictionary import Template, TemplateLink
from mindnet.model.graph import Node

# Minus the number of satisfied links, then a node id for each slot ("" where the slot is another task's).
# Smaller is better, and the best of independent tasks add up to the best of all.
Estimate: TypeAlias = tuple[int, tuple[str, ...]]
# An estimate, and the node that gives it by filling a slot.
Candidate: TypeAlias = tuple[Estimate, str]


def combined(first: Estimate, second: Estimate) -> Estimate:
    """Adds two estimates that fill different slots: sums their satisfied links and merges their node ids."""
    return first[0] + second[0], tuple(map(max, first[1], second[1]))


def _with_child(below: Estimate, branch: PlanStep, child: str, satisfied: int) -> Estimate:
    return below[0] - satisfied, (*below[1][: branch.child], child, *below[1][branch.child + 1 :])


class CachedRelations(dict[str, Mapping[str, Set[str]]]):
    """Caches each node's neighbours and edge types, by the node's id."""

    def __init__(self, graph: Transit) -> None:
        self.graph = graph

    def __missing__(self, node: str) -> Mapping[str, Set[str]]:
        found = self[node] = self.graph.relations(node)
        return found


class _Union(Collection[str]):
    """The union of several sets, without a copy. Its length counts a node once for each set that holds it."""

    def __init__(self, own: dict[str, None], shared: list[dict[str, None]]) -> None:
        self.own, self._parts = own, [own, *shared]

    def __contains__(self, node: object) -> bool:
        return any(node in part for part in self._parts)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(chain(*self._parts)))

    def __len__(self) -> int:
        return sum(map(len, self._parts))


class Bounds:
    """Estimates the best way to fill a template's remaining slots from a given node, and caches the results.

    `admits` says whether a slot may take a node.
    """

    def __init__(
        self, relations: CachedRelations, template: Template, admits: Callable[[int, Node], bool], budget: Budget
    ) -> None:
        self.relations = relations
        self.nothing: Estimate = (0, ("",) * len(template.slots))
        self._admits = admits
        self._budget = budget
        self._candidates: dict[tuple[int, str], Collection[str]] = {}
        self._best: dict[tuple[SearchPlan, str, str], Estimate | None] = {}
        self._ranked: dict[tuple[PlanStep, str, bool], list[Candidate]] = {}

    def candidates(self, slot: int, node: str) -> Collection[str]:
        """Returns the node's neighbours that fit the slot, in a fixed order. A shared group may add the node itself."""
        found = self._candidates.get((slot, node))
        if found is None:
            near, groups = own_and_shared(self.relations[node])
            own = self._admitted(slot, near)
            found = _Union(own, [self._admitted_in(slot, group) for group in groups]) if groups else own
            self._candidates[slot, node] = found
        return found

    def _admitted(self, slot: int, nodes: Collection[str]) -> dict[str, None]:
        self._budget.spend(1 + len(nodes))
        look_up = self.relations.graph.node
        return dict.fromkeys(sorted(other for other in nodes if self._admits(slot, look_up(other))))

    @cached_method
    def _admitted_in(self, slot: int, group: SharedNeighbours) -> dict[str, None]:
        return self._admitted(slot, group.nodes)

    def best(self, plan: SearchPlan | None, node: str, parent: str = "") -> Estimate | None:
        """Returns the best estimate for filling the plan's slots from `node`, or None if they cannot be filled.

        `parent` is the node that the search came from, and is not chosen as the next node.
        """
        if plan is None:
            return self.nothing
        if parent:
            key = self.best(plan, node)
            if key is None or parent not in key[1]:
                return key
        if (plan, node, parent) not in self._best:
            self._budget.spend(len(plan.splits))
            keys = []
            for branch, remaining in plan.splits:
                for key, child in islice(self.ranked(branch, node, optimistic=bool(branch.closing)), 2):
                    if child != parent:
                        if rest := self.best(remaining, node, parent):
                            keys.append(combined(key, rest) if remaining else key)
                        break
            self._best[plan, node, parent] = min(keys, default=None)
        return self._best[plan, node, parent]

    def ranked(self, branch: PlanStep, node: str, *, optimistic: bool) -> Iterable[Candidate]:
        """Returns the node's neighbours that could fill the step's slot, each with its estimate, best first.

        With `optimistic`, links that might close a loop count as satisfied.
        """
        children = self.candidates(branch.child, node)
        if not children:
            return []
        options = self._ranked.get((branch, node, optimistic))
        if options is None:
            own = children.own if type(children) is _Union else children
            found = ((self.option(branch, node, child), child) for child in own)
            options = sorted(self._with_closable(branch, key, child, optimistic) for key, child in found if key)
            self._ranked[branch, node, optimistic] = options
        if type(children) is not _Union:
            return options
        estimates = [self._estimates(branch, group, optimistic) for group in own_and_shared(self.relations[node])[1]]
        return self._made_exact(branch, node, merge(options, *estimates), optimistic)

    def _with_closable(self, branch: PlanStep, key: Estimate, child: str, optimistic: bool) -> Candidate:
        closable = sum(self._could_close(link, branch.child, child) for link in branch.closing) if optimistic else 0
        return (key[0] - closable, key[1]), child

    @cached_method
    def _estimates(self, branch: PlanStep, group: SharedNeighbours, optimistic: bool) -> list[Candidate]:
        """Ranks a shared group's nodes for the step's slot, once for all the nodes that reach the group.

        The estimates are upper bounds, which `_made_exact` refines for one node.
        """
        links = [
            satisfies(link, group.types_from if link.source == branch.child else group.types_to)
            for link in branch.direct
        ]
        # Of several links, another group may satisfy the rest.
        satisfied = sum(links) if len(links) < 2 else len(links)
        options = []
        for child in self._admitted_in(branch.child, group):
            self._budget.spend(3)
            if below := self.best(branch.below, child):
                key = _with_child(below, branch, child, satisfied)
                options.append(self._with_closable(branch, key, child, optimistic))
        return sorted(options)

    def _made_exact(
        self, branch: PlanStep, node: str, estimates: Iterable[Candidate], optimistic: bool
    ) -> Iterator[Candidate]:
        """Yields the candidates best first, replacing each group-wide estimate by the one for `node`.

        Each is computed only when its group-wide estimate is the best one left.
        """
        waiting: list[Candidate] = []
        seen = {node}
        for estimate, child in estimates:
            while waiting and waiting[0] <= (estimate, child):
                yield heappop(waiting)
            if child not in seen:
                seen.add(child)
                if key := self.option(branch, node, child):
                    heappush(waiting, self._with_closable(branch, key, child, optimistic))
        yield from sorted(waiting)

    def option(self, branch: PlanStep, node: str, child: str) -> Estimate | None:
        """Returns the estimate for stepping from `node` to `child`, or None if the slots beyond cannot be filled."""
        self._budget.spend(3)
        below = self.best(branch.below, child, node)
        if below is None:
            return None
        satisfied = sum(self.holds(link, branch.child, child, node) for link in branch.direct)
        return _with_child(below, branch, child, satisfied)

    def holds(self, link: TemplateLink, slot: int, node: str, other: str) -> bool:
        """Whether the link is satisfied with `node` in `slot` and `other` at its far end."""
        source, target = (node, other) if link.source == slot else (other, node)
        return satisfies(link, self.relations[source].get(target))

    @cached_method
    def _could_close(self, link: TemplateLink, slot: int, node: str) -> bool:
        others = self.candidates(link.other_end(slot), node)
        self._budget.spend(len(others))
        return any(self.holds(link, slot, node, other) for other in others)

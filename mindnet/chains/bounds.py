"""The best that a task could yield at a node, if two slots could share a node and every loop could close.

For a template without loops that is nearly always the true answer. It depends on the node and not on who asks, so
a hub is worked out once, however many chains run through it.
"""

from collections.abc import Callable, Mapping, Set
from typing import TypeAlias

from mindnet.chains.budget import Budget
from mindnet.chains.match import Neighbourhood, satisfies
from mindnet.chains.shape import Branch, Plan
from mindnet.model.dictionary import Template, TemplateLink
from mindnet.model.graph import Node

# Minus the number of satisfied links, then a node id for each slot ("" where the slot is another task's).
# Smaller is better, and the best of independent tasks add up to the best of all.
Key: TypeAlias = tuple[int, tuple[str, ...]]
Option: TypeAlias = tuple[Key, str]


def combined(first: Key, second: Key) -> Key:
    return first[0] + second[0], tuple(map(max, first[1], second[1]))


class Relations(dict[str, Mapping[str, Set[str]]]):
    """The graph's answers, kept."""

    def __init__(self, graph: Neighbourhood) -> None:
        self.graph = graph

    def __missing__(self, node: str) -> Mapping[str, Set[str]]:
        found = self[node] = self.graph.relations(node)
        return found


class Bounds:
    def __init__(
        self, relations: Relations, template: Template, admits: Callable[[int, Node], bool], budget: Budget
    ) -> None:
        self.relations = relations
        self.nothing: Key = (0, ("",) * len(template.slots))
        self._admits = admits
        self._budget = budget
        self._fitting: dict[tuple[int, str], dict[str, None]] = {}
        self._best: dict[tuple[Plan, str, str], Key | None] = {}
        self._ranked: dict[tuple[Branch, str, bool], list[Option]] = {}
        self._closable: dict[tuple[TemplateLink, int, str], bool] = {}

    def fitting(self, slot: int, node: str) -> dict[str, None]:
        """The node's neighbours that the slot takes, as an ordered set."""
        found = self._fitting.get((slot, node))
        if found is None:
            neighbours, look_up = self.relations[node], self.relations.graph.node
            self._budget.spend(1 + len(neighbours))
            found = dict.fromkeys(sorted(other for other in neighbours if self._admits(slot, look_up(other))))
            self._fitting[slot, node] = found
        return found

    def best(self, plan: Plan | None, node: str, parent: str = "") -> Key | None:
        """None if the task cannot be done. No step leads straight back to `parent`."""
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
                for key, child in self.ranked(branch, node, hopeful=bool(branch.closing))[:2]:
                    if child != parent:
                        if rest := self.best(remaining, node, parent):
                            keys.append(combined(key, rest) if remaining else key)
                        break
            self._best[plan, node, parent] = min(keys, default=None)
        return self._best[plan, node, parent]

    def ranked(self, branch: Branch, node: str, *, hopeful: bool) -> list[Option]:
        """The branch's options, best first. Only the hopeful ranking counts links that would close a loop."""
        children = self.fitting(branch.child, node)
        if not children:
            return []
        options = self._ranked.get((branch, node, hopeful))
        if options is None:
            options = []
            for child in children:
                if key := self.option(branch, node, child):
                    closable = (
                        sum(self._could_close(link, branch.child, child) for link in branch.closing) if hopeful else 0
                    )
                    options.append(((key[0] - closable, key[1]), child))
            options.sort()
            self._ranked[branch, node, hopeful] = options
        return options

    def option(self, branch: Branch, node: str, child: str) -> Key | None:
        self._budget.spend(3)
        below = self.best(branch.below, child, node)
        if below is None:
            return None
        satisfied, ids = sum(self.holds(link, branch.child, child, node) for link in branch.direct), below[1]
        return below[0] - satisfied, (*ids[: branch.child], child, *ids[branch.child + 1 :])

    def holds(self, link: TemplateLink, slot: int, node: str, other: str) -> bool:
        """Whether the link is satisfied with `node` in `slot` and `other` at its far end."""
        source, target = (node, other) if link.source == slot else (other, node)
        return satisfies(link, self.relations[source].get(target))

    def _could_close(self, link: TemplateLink, slot: int, node: str) -> bool:
        if (link, slot, node) not in self._closable:
            others = self.fitting(link.other_end(slot), node)
            self._budget.spend(len(others))
            self._closable[link, slot, node] = any(self.holds(link, slot, node, other) for other in others)
        return self._closable[link, slot, node]

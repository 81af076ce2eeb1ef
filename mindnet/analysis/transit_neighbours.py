"""Stores the neighbours of a heavily linked transit note once, for all the nodes that reach them through it.

With n notes on each side of a transit note, a copy for each node would make n² edges.
"""

from collections.abc import Iterator, Mapping
from itertools import chain


class SharedNeighbours:
    """The nodes reached through one heavily linked transit note. Compared by identity, so it is a cheap cache key."""

    def __init__(self, nodes: frozenset[str], types_to: frozenset[str], types_from: frozenset[str]) -> None:
        """`types_to` are the edge types that lead to each of the nodes, and `types_from` those that lead back."""
        self.nodes, self.types_to, self.types_from = nodes, types_to, types_from


class RelationsWithShared(Mapping[str, frozenset[str]]):
    """A node's neighbours with the edge types that lead to each, where some neighbours are in shared groups."""

    def __init__(self, node: str, own: dict[str, frozenset[str]], groups: tuple[SharedNeighbours, ...]) -> None:
        self._node, self.own, self.groups = node, own, groups

    def __getitem__(self, other: str) -> frozenset[str]:
        found = [group.types_to for group in self.groups if other in group.nodes and other != self._node]
        return self.own.get(other, frozenset()).union(*found) if found else self.own[other]

    def __iter__(self) -> Iterator[str]:
        others = dict.fromkeys(chain(self.own, *(group.nodes for group in self.groups)))
        return (other for other in others if other != self._node)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def own_and_shared(relations: Mapping[str, object]) -> tuple[Mapping[str, object], tuple[SharedNeighbours, ...]]:
    """Splits a node's neighbours into those stored for it alone and the shared groups, which may hold the node too."""
    return (relations.own, relations.groups) if type(relations) is RelationsWithShared else (relations, ())

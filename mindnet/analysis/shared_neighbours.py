"""Neighbours that many nodes have in common, kept once."""

from collections.abc import Iterator, Mapping
from itertools import chain


class SharedNeighbours:
    """The many nodes beyond a transit note. What is worked out for a fan holds for every node on the near side."""

    def __init__(self, ends: frozenset[str], there: frozenset[str], back: frozenset[str]) -> None:
        """`there` and `back` are the types that lead to each end, and from it."""
        self.ends, self.there, self.back = ends, there, back


class Fanned(Mapping[str, frozenset[str]]):
    """A node's relations. A fan may hold the node itself, which is no neighbour."""

    def __init__(self, node: str, near: dict[str, frozenset[str]], fans: tuple[SharedNeighbours, ...]) -> None:
        self._node, self.near, self.fans = node, near, fans

    def __getitem__(self, other: str) -> frozenset[str]:
        found = [fan.there for fan in self.fans if other in fan.ends and other != self._node]
        return self.near.get(other, frozenset()).union(*found) if found else self.near[other]

    def __iter__(self) -> Iterator[str]:
        others = dict.fromkeys(chain(self.near, *(fan.ends for fan in self.fans)))
        return (other for other in others if other != self._node)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def parts_of(relations: Mapping[str, object]) -> tuple[Mapping[str, object], tuple[SharedNeighbours, ...]]:
    """The neighbours that are the node's own, and the fans. Going through a fan for each node takes quadratic time."""
    return (relations.near, relations.fans) if type(relations) is Fanned else (relations, ())

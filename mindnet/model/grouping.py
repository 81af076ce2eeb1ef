"""Groups values by a key, and pairs the values of two lists by a key."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")
W = TypeVar("W")


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    """Groups (key, value) pairs into a dict of lists. Keys and values keep their order."""
    groups: dict[K, list[V]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def pair_by_key(
    old: list[V], new: list[W], old_key: Callable[[V], Hashable], new_key: Callable[[W], Hashable]
) -> tuple[list[V], list[W], list[tuple[V, W]]]:
    """Pairs old and new values that have equal keys. Returns (unpaired old, unpaired new, pairs).

    Values that share a key are paired in list order. A value whose key is None stays unpaired.
    """
    if not old or not new:
        return old, new, []
    waiting = grouped((old_key(old[position]), position) for position in reversed(range(len(old))))
    waiting.pop(None, None)
    partners, only_new = {}, []
    for value in new:
        if positions := waiting.get(new_key(value)):
            partners[positions.pop()] = value
        else:
            only_new.append(value)
    only_old = [value for position, value in enumerate(old) if position not in partners]
    return only_old, only_new, [(old[position], value) for position, value in partners.items()]

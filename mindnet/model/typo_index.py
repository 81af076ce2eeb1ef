"""Finding the names that are one slip of the finger away from a word."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

from mindnet.model.names import one_typo_apart

_LABEL = re.compile(r"\d+|(?<!\S)(?:\w|[ivx]+)$")


_SHORTEST_GUESSABLE = 5


# Indexing a group of names costs about as much as going through it this often.
_MOST_SCANS = 16


_Half: TypeAlias = tuple[int, bool, str]


class TypoIndex:
    """Finds the names one slip away from a word without comparing it with them all.

    One slip leaves either the first or the second half of a name untouched. Many names may share a half. Two that
    are one slip apart also become the same when each loses a letter at most, which tells those apart.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._halves: dict[_Half, list[str]] = {}
        self._scans: Counter[_Half] = Counter()
        self._shortened: dict[_Half, dict[int, list[str]]] = {}
        for name in names:
            if len(name) >= _SHORTEST_GUESSABLE:
                for key in _half_keys(name, len(name)):
                    self._halves.setdefault(key, []).append(name)

    def near(self, word: str) -> list[str]:
        keys = (key for length in range(len(word) - 1, len(word) + 2) for key in _half_keys(word, length))
        labels = _LABEL.findall(word)
        found = {name for key in keys for name in self._sharing(key, word) if one_typo_apart(word, name)}
        # "2026-03-02" is another day and "Plan B" another plan, not a slip.
        return sorted(name for name in found if _LABEL.findall(name) == labels)

    def _sharing(self, half: _Half, word: str) -> Iterable[str]:
        names = self._halves.get(half, [])
        if len(names) <= _MOST_SCANS:
            return names
        self._scans[half] += 1
        if self._scans[half] <= _MOST_SCANS:
            return names
        if half not in self._shortened:
            self._shortened[half] = {}
            for name in names:
                for key in _shortened_keys(name):
                    self._shortened[half].setdefault(key, []).append(name)
        return {name for key in _shortened_keys(word) for name in self._shortened[half].get(key, ())}


def _shortened_keys(word: str) -> set[int]:
    return {hash(word[:cut] + word[cut + 1 :]) for cut in range(len(word) + 1)}


def _half_keys(word: str, length: int) -> tuple[_Half, ...]:
    middle = length // 2
    return (length, True, word[:middle]), (length, False, word[middle + 1 - length :])

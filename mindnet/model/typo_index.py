"""An index for finding the names that are one typo away from a word."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

from mindnet.model.cached_method import cached_method
from mindnet.model.grouping import grouped
from mindnet.model.lazy_regex import lazy_pattern
from mindnet.model.names import one_typo_apart

_NUMBERING = lazy_pattern(r"\d+|(?<!\S)(?:\w|[ivx]+)$")
_MIN_NAME_LENGTH = 5
# Indexing a group of names costs about as much as scanning it this many times.
_MAX_SCANS = 16
# A name's length, whether this is its first half, and the letters of that half.
_Half: TypeAlias = tuple[int, bool, str]


class TypoIndex:
    """Finds the names that are one typo away from a word, without comparing it with every name.

    One typo leaves one half of a name intact, so names are grouped by their halves. A large group that is searched
    often is indexed again, by what is left of each name when one letter is deleted.
    """

    def __init__(self, names: Iterable[str]) -> None:
        long_enough = (name for name in names if len(name) >= _MIN_NAME_LENGTH)
        self._halves = grouped((key, name) for name in long_enough for key in _half_keys(name, len(name)))
        self._scans: Counter[_Half] = Counter()

    def near(self, word: str) -> list[str]:
        keys = (key for length in range(len(word) - 1, len(word) + 2) for key in _half_keys(word, length))
        numbering = _NUMBERING.findall(word)
        found = {name for key in keys for name in self._candidates(key, word) if one_typo_apart(word, name)}
        # "2026-03-02" is another day and "Plan B" another plan, not a typo.
        return sorted(name for name in found if _NUMBERING.findall(name) == numbering)

    def _candidates(self, half: _Half, word: str) -> Iterable[str]:
        names = self._halves.get(half, [])
        if len(names) <= _MAX_SCANS:
            return names
        self._scans[half] += 1
        if self._scans[half] <= _MAX_SCANS:
            return names
        by_deletion = self._by_deletion(half)
        return {name for key in _deletion_keys(word) for name in by_deletion.get(key, ())}

    @cached_method
    def _by_deletion(self, half: _Half) -> dict[int, list[str]]:
        return grouped((key, name) for name in self._halves[half] for key in _deletion_keys(name))


def _deletion_keys(word: str) -> set[int]:
    return {hash(word[:cut] + word[cut + 1 :]) for cut in range(len(word) + 1)}


def _half_keys(word: str, length: int) -> tuple[_Half, ...]:
    middle = length // 2
    return (length, True, word[:middle]), (length, False, word[middle + 1 - length :])

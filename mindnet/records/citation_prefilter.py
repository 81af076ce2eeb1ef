"""Picks the few lines of a file that may cite given records, at nearly the speed of a search for plain bytes."""

import re
from collections.abc import Collection, Iterable, Iterator

from mindnet.records.citation_text import ANY_CASE_PREFIXES

# What may stand between a prefix and a number: a plural, an area as in D-AUTH-3, and the earlier numbers of a list.
_BEFORE_NUMBER = r"s?(?:-[A-Za-z]{1,12})?(?:[^A-Za-z\n]|and|or){0,100}?(?<!\d)0*"
# How far from a number the rest of a match can reach, in bytes.
_REACH = 140


class LineFilter:
    """Finds the lines of a file that may cite certain records, by number ("ADR-12") or by file name.

    A line passes if it has one of `prefixes` followed by one of `numbers`, or contains one of `names`. Give them all in
    lower case, and the numbers without leading zeros.
    """

    def __init__(self, prefixes: Iterable[str] = (), numbers: Collection[str] = (), names: Iterable[str] = ()) -> None:
        # `re` skips ahead quickly only if a pattern starts with fixed text, so each prefix has its own.
        number = rf"{_BEFORE_NUMBER}(?:{'|'.join(sorted(numbers))})(?!\d)"
        prefixes, names = set(prefixes) if numbers else set(), sorted(names)
        any_case = [re.escape(prefix) + number for prefix in prefixes.intersection(ANY_CASE_PREFIXES)]
        any_case += ["|".join(map(re.escape, names))] if names else []
        capitals = [re.escape(prefix.upper()) + number for prefix in prefixes.difference(ANY_CASE_PREFIXES)]
        self._any_case = [re.compile(pattern.encode()) for pattern in any_case]
        self._capitals = [re.compile(pattern.encode()) for pattern in capitals]
        # Digits are rarer than letters and have no case, so one number is found several times as fast as its prefix.
        is_one = len(numbers) == 1 and len(only := min(numbers)) > 1 and all(only in name for name in names)
        self._only_number = re.compile(rf"{only}(?!\d)(?<![1-9]{only})".encode()) if is_one else None

    def __bool__(self) -> bool:
        """Whether the filter has anything to search for."""
        return bool(self._any_case or self._capitals)

    def passes(self, data: bytes) -> bool:
        return next(self._positions(data), None) is not None

    def lines(self, data: bytes) -> set[int]:
        """Returns the numbers (from 1) of the lines that may hold a citation. `data` is UTF-8 with LF line ends."""
        lines, number, counted = set[int](), 1, 0
        for position in sorted(self._positions(data)):
            number, counted = number + data.count(b"\n", counted, position), position
            lines.add(number)
        return lines

    def _positions(self, data: bytes) -> Iterator[int]:
        if self._only_number is None:
            return self._matches(data)
        starts = map(re.Match.start, self._only_number.finditer(data))
        return (at for at in starts if next(self._matches(data[max(at - _REACH, 0) : at + _REACH]), None) is not None)

    def _matches(self, data: bytes) -> Iterator[int]:
        for patterns, text in ((self._any_case, data.lower() if self._any_case else b""), (self._capitals, data)):
            for pattern in patterns:
                yield from map(re.Match.start, pattern.finditer(text))

"""Picks the few lines of a file that may cite given records, at the speed of a search for plain bytes."""

import re
from collections.abc import Iterator

# How far from a prefix, or from the ending of a path, the number may stand, in bytes.
_REACH = 200


class LineFilter:
    """Passes the lines that have one of the words near one of the numbers. A word in lower case may have any case."""

    def __init__(self, words: set[str], numbers: set[str]) -> None:
        words = words if numbers else set()
        self._any_case = [word.encode() for word in words if word == word.lower()]
        # A single letter is too common to stop at, so a pattern looks at what follows it.
        patterns = (
            re.escape(word) + r"s?(?:-[A-Z]{1,12})?[^a-zA-Z\n]{0,4}\d" for word in words if word != word.lower()
        )
        self._capitals = [re.compile(pattern.encode()) for pattern in patterns]
        self._number = re.compile(rf"(?<!\d)0*(?:{'|'.join(sorted(numbers))})(?!\d)".encode())

    def __bool__(self) -> bool:
        """Whether any line can pass."""
        return bool(self._any_case or self._capitals)

    def lines(self, data: bytes) -> set[int]:
        """Returns the numbers of the lines that pass, in UTF-8 text with LF line ends."""
        lines, number, counted = set[int](), 1, 0
        for position in sorted(self._words_in(data)):
            first, last = max(position - _REACH, 0), position + _REACH
            start, end = data.rfind(b"\n", first, position), data.find(b"\n", position, last)
            if self._number.search(data, max(start, first), last if end < 0 else end):
                number, counted = number + data.count(b"\n", counted, position), position
                lines.add(number)
        return lines

    def _words_in(self, data: bytes) -> Iterator[int]:
        lowered = data.lower() if self._any_case else b""
        for word in self._any_case:
            position = -1
            while (position := lowered.find(word, position + 1)) >= 0:
                yield position
        for pattern in self._capitals:
            yield from (found.start() for found in pattern.finditer(data))

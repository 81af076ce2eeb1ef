"""Finds the records of a collection that have the same number."""

import re
from collections import Counter
from collections.abc import Mapping

from mindnet.records.file_names import title_after_number
from mindnet.records.model import RecordName
from mindnet.vault.records.recognition import home_of

# The prefixes by which people refer to records whose files have a bare number.
USUAL_PREFIXES = frozenset(("adr", "decision", "record"))
# A year, a year and a month, or a date with a short year.
_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])?|[1-9]\d(?:0[1-9]|1[0-2])[0-3]\d")
_SUB_NUMBER = re.compile(r"[-_](\d+)(?![^\W_])")
# Proposals carry these until they are merged and get a number.
_UNASSIGNED = (0, 9999)

# The prefix, the number, and the second number of a name such as `0012-1-dns`.
Number = tuple[tuple[str, ...], int, str]


def sharing_a_number(names: Mapping[str, RecordName]) -> list[list[str]]:
    """Returns each group of paths with the same number. Folders with their own numbering are compared separately."""
    numbers = _numbers(names)
    apart = _counting_apart(numbers)
    groups: dict[tuple[str | None, Number], list[str]] = {}
    for path, number in numbers.items():
        groups.setdefault((home_of(path) if home_of(path) in apart else None, number), []).append(path)
    return [paths for paths in groups.values() if len(paths) > 1]


def _numbers(names: Mapping[str, RecordName]) -> dict[str, Number]:
    # 2024 is a year, unless the count has got that far.
    highest = max((name.number or 0 for name in names.values() if not _DATE.fullmatch(name.digits)), default=0)
    numbers: dict[str, Number] = {}
    for path, name in names.items():
        if name.number is None or name.number in _UNASSIGNED:
            continue
        if name.number < highest or not _DATE.fullmatch(name.digits):
            second = _SUB_NUMBER.match(title_after_number(path))
            prefix = () if USUAL_PREFIXES.issuperset(name.prefix) else name.prefix
            numbers[path] = prefix, name.number, second[1] if second else ""
    return numbers


def _counting_apart(numbers: Mapping[str, Number]) -> set[str]:
    """Returns the folders with their own numbering: at least half of their numbers also occur in other folders."""
    held = {(home_of(path), number) for path, number in numbers.items()}
    folders = Counter(number for _, number in held)
    sizes = Counter(home for home, _ in held)
    shared = Counter(home for home, number in held if folders[number] > 1)
    return {home for home, count in shared.items() if 2 * count >= sizes[home]}

"""Shortens a JSON report to what a language model can read, and says where it was cut."""

import json
from collections.abc import Iterator
from typing import Any

from mindnet.model.wording import clipped
from mindnet.reports.json.serializers import Json

# About 6,000 tokens. Claude Code warns at 10,000.
MOST_CHARACTERS = 20_000
_LONGEST_TEXT = 4000


def compact(report: object) -> str:
    return json.dumps(report, ensure_ascii=False, separators=(",", ":"))


def bounded(report: Json) -> Json:
    """Shortens a report's long strings and largest lists in place until it fits `MOST_CHARACTERS`.

    Returns the report with an added key `cut`, which lists what was shortened.
    """
    totals: dict[str, tuple[int, int]] = {}
    for place, holder, key in _parts(report, ""):
        if isinstance(text := holder[key], str) and len(text) > _LONGEST_TEXT:
            holder[key], totals[place] = clipped(text, _LONGEST_TEXT), (_LONGEST_TEXT, len(text))
    while (excess := len(compact(report | _cut(totals))) - MOST_CHARACTERS) > 0:
        parts = ((place, holder[key]) for place, holder, key in _parts(report, ""))
        lists = [(place, part) for place, part in parts if isinstance(part, list) and part]
        place, largest = max(lists, key=lambda found: (len(found[1]) > 1, len(compact(found[1]))))
        total, share = totals.get(place, (0, len(largest)))[1], 1 - excess / len(compact(largest))
        # By at most half at a time, so that two long lists both keep their start.
        del largest[max(int(len(largest) * share), len(largest) // 2) :]
        totals[place] = len(largest), total
    return report | _cut(totals)


def _cut(totals: dict[str, tuple[int, int]]) -> Json:
    places = [{"key": place, "shown": shown, "total": total} for place, (shown, total) in totals.items()]
    return {"cut": places[-20:]} if places else {}


def _parts(value: Any, place: str) -> Iterator[tuple[str, Any, Any]]:
    """Yields the dotted path, the container and the key of each value at any depth."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        inner = f"{place}.{key}".lstrip(".")
        yield inner, value, key
        yield from _parts(value[key], inner)

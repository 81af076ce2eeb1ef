"""Writes a date in the format that other records use."""

import re
from collections import Counter
from contextlib import suppress
from datetime import date, datetime

_DATE = re.compile(
    r"(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?[ -][A-Z][a-z]{2,8}[ -]\d{4}|[A-Z][a-z]{2,8} \d\d?,? \d{4})(?!\d)"
)
# Of two that fit equally many dates, the earlier is taken.
_FORMATS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%B %d, %Y", "%b %d, %Y", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y"),
)


def dates_in(text: str) -> list[str]:
    return _DATE.findall(text)


def date_like(texts: list[str], day: date) -> str:
    """Returns the day in the format that most dates in these texts have, or else as YYYY-MM-DD."""
    fitting: Counter[str] = Counter()
    for written in (found for text in texts for found in dates_in(text)[:1]):
        for form in _FORMATS:
            with suppress(ValueError):
                datetime.strptime(written, form)
                fitting[form] += 1
    form = max(_FORMATS, key=fitting.__getitem__)
    return day.strftime(form.replace("%d", str(day.day)) if " " in form else form)

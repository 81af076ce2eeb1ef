"""`--where` and `--today`. The clock is read here, so that everything below gives the same result on any day."""

from datetime import datetime

from mindnet.queries.where_filter import Filter, parse_filter


def chosen_filter(source: str | None, today: datetime | None) -> Filter | None:
    return None if source is None else parse_filter(source, (today or datetime.now()).date())

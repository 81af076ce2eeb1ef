"""Totals as text."""

from mindnet.queries.totals import Totals
from mindnet.queries.where_filter import Filter
from mindnet.reports.text.lines import Line, Styled, dim, line
from mindnet.reports.text.parts import notice_lines
from mindnet.reports.view import View


def totals_lines(totals: Totals, _: View) -> list[Line]:
    width = len(f"{max((totals.total, *(count for _, count in totals.counts))):,}")
    rows = [
        line(dim("(none)") if value is None else value, lead=f"{count:>{width},}  ") for value, count in totals.counts
    ]
    return [*rows, line(Styled("in all", "bold"), lead=f"{totals.total:>{width},}  "), *filter_lines(totals.where)]


def filter_lines(where: Filter | None) -> list[Line]:
    """For a report that does not show its basis."""
    return notice_lines(where.notices) if where else []

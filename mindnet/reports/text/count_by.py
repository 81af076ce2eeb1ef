"""The table of finding counts that `check --count-by` and `gaps --count-by` print."""

from mindnet.queries.count_by import Totals
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import Line, Styled, dim, line
from mindnet.reports.text.shared_lines import notice_lines


def totals_lines(totals: Totals, _: RenderOptions) -> list[Line]:
    width = len(f"{max((totals.total, *(count for _, count in totals.counts))):,}")
    rows = [
        line(dim("(none)") if value is None else value, lead=f"{count:>{width},}  ") for value, count in totals.counts
    ]
    notices = notice_lines(totals.where.notices if totals.where else ())
    return [*rows, line(Styled("in all", "bold"), lead=f"{totals.total:>{width},}  "), *notices]

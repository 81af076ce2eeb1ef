"""Columns of text, aligned and cut to the width of a screen."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from mindnet.model.wording import terminal_width
from mindnet.reports.control_characters import visible
from mindnet.reports.text.lines import Line, Styled

_GAP = 2
_NARROWEST = 4
# One long cell must not pad every other row.
_MOST_PADDED = 70


def table_lines(titles: Sequence[str], rows: Sequence[Sequence[Styled]], screen: int | None) -> list[Line]:
    """Returns the rows as aligned lines, without empty columns. Cells are cut only if `screen` gives a width."""
    columns = [
        [Styled(visible(text).replace("\t", " "), style, note) for text, style, note in (Styled(title, "bold"), *cells)]
        for title, cells in zip(titles, zip(*rows, strict=True), strict=False)
        if any(cell.text for cell in cells)
    ]
    widths = [max(terminal_width(span.text) for span in column) for column in columns]
    limit = _MOST_PADDED if screen is None else _column_limit(widths, screen - _GAP * (len(widths) - 1))
    lines = []
    for row in zip(*columns, strict=True):
        spans: list[Styled] = []
        for span, width in zip(row, widths, strict=True):
            shown = span if screen is None else span._replace(text=_cut(span.text, limit))
            spans += [shown, Styled(" " * (max(min(width, limit) - terminal_width(shown.text), 0) + _GAP))]
        lines.append(Line(tuple(spans), wraps=False))
    return lines


def _column_limit(widths: list[int], room: int) -> int:
    """Returns the largest column width at which all columns fit into `room`."""
    fitting = (most for most in range(room, _NARROWEST, -1) if sum(min(width, most) for width in widths) <= room)
    return next(fitting, _NARROWEST)


def _cut(text: str, width: int) -> str:
    if terminal_width(text) <= width:
        return text
    return text[: bisect_right(list(accumulate(map(terminal_width, text))), width - 1)] + "…"

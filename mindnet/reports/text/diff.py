"""The text report of `diff`, cut to fit a screen unless it goes to a file."""

from mindnet.model.wording import clipped
from mindnet.queries.diff import Diff
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line, place
from mindnet.reports.text.shared_lines import notice_lines
from mindnet.reports.wording.diff import NOTHING, DiffRow, DiffSection, diff_sections, title_of

# Rows of a screen, at this width, for the parts with their titles.
_ROOM, _WIDTH = 26, 100
_LONGEST = 3 * _WIDTH
_STYLES = {True: "bold green", False: "bold red", None: "bold"}


def diff_lines(diff: Diff, options: RenderOptions) -> list[Line]:
    parts = diff_sections(diff)
    counts = [len(part.rows) for part in parts] if options.complete else _rows_that_fit(parts)
    lines = [line(Styled(title_of(diff), "bold")), BLANK]
    for part, count in zip(parts, counts, strict=True):
        of_all = f"{count:,} of " if count < len(part.rows) else ""
        lines.append(line(Styled(part.title, _STYLES[part.is_good]), dim(f" ({of_all}{len(part.rows):,})")))
        for row in part.rows[:count]:
            text = row.text if options.complete else clipped(row.text, _LONGEST)
            where = (place(row.place.file, row.place.line), " ") if row.place else ()
            lines.append(line(*where, text, lead="  • "))
    if not parts:
        lines.append(line(NOTHING))
    ending = notice_lines(diff.basis.notices)
    if sum(counts) < sum(len(part.rows) for part in parts):
        ending.insert(0, line(dim("--output FILE writes all of it.")))
    return [*lines, BLANK, *ending] if ending else lines


def _rows_that_fit(parts: list[DiffSection]) -> list[int]:
    """Returns how many rows of each section to show: at least one, then one more of each in turn while they fit."""
    counts = [1] * len(parts)
    room = _ROOM - sum(1 + _height(part.rows[0]) for part in parts)
    for shown in range(1, _ROOM):
        for number, part in enumerate(parts):
            if counts[number] == shown < len(part.rows) and _height(part.rows[shown]) <= room:
                counts[number] += 1
                room -= _height(part.rows[shown])
    return counts


def _height(row: DiffRow) -> int:
    return 1 + (min(len(row.text), _LONGEST) + (len(row.place.file) + 5 if row.place else 0)) // (_WIDTH - 10)

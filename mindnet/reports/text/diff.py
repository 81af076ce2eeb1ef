"""The report of `diff` for people."""

from mindnet.model.wording import clipped
from mindnet.queries.diff import Diff
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line, place
from mindnet.reports.text.shared_lines import notice_lines
from mindnet.reports.wording.diff import NOTHING, DiffRow, DiffSection, parts_of, title_of

# Rows of a screen, at this width, for the parts with their titles.
_ROOM, _WIDTH = 26, 100
_LONGEST = 3 * _WIDTH
_STYLES = {True: "bold green", False: "bold red", None: "bold"}


def diff_lines(diff: Diff, view: RenderOptions) -> list[Line]:
    parts = parts_of(diff)
    counts = [len(part.rows) for part in parts] if view.complete else _fitting(parts)
    lines = [line(Styled(title_of(diff), "bold")), BLANK]
    for part, count in zip(parts, counts, strict=True):
        of_all = f"{count:,} of " if count < len(part.rows) else ""
        lines.append(line(Styled(part.title, _STYLES[part.is_good]), dim(f" ({of_all}{len(part.rows):,})")))
        for row in part.rows[:count]:
            text = row.text if view.complete else clipped(row.text, _LONGEST)
            lines.append(line(place(*row.place), " ", text, lead="  • ") if row.place else line(text, lead="  • "))
    if not parts:
        lines.append(line(NOTHING))
    ending = notice_lines(diff.basis.notices)
    if sum(counts) < sum(len(part.rows) for part in parts):
        ending.insert(0, line(dim("--output FILE writes all of it.")))
    return [*lines, BLANK, *ending] if ending else lines


def _fitting(parts: list[DiffSection]) -> list[int]:
    """How many rows of each part to show: one at least, and then one more of each in turn while there is room."""
    counts = [1] * len(parts)
    room = _ROOM - sum(1 + _height(part.rows[0]) for part in parts)
    for shown in range(1, _ROOM):
        for number, part in enumerate(parts):
            if counts[number] == shown < len(part.rows) and _height(part.rows[shown]) <= room:
                counts[number] += 1
                room -= _height(part.rows[shown])
    return counts


def _height(row: DiffRow) -> int:
    return 1 + (min(len(row.text), _LONGEST) + (len(row.place[0]) + 5 if row.place else 0)) // (_WIDTH - 10)

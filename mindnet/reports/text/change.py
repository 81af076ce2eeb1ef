"""The text report of `new`, `link`, `mark` and `mv`: the files touched, and the findings raised and cleared."""

from mindnet.edits.note_in_memory import Draft
from mindnet.model.finding import Finding
from mindnet.queries.change_effects import ChangeResult
from mindnet.queries.impact import Impact
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.impact import tree_lines
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, heading, line, place, verbatim
from mindnet.reports.text.place_lists import cited_by_lines
from mindnet.reports.text.shared_lines import code_span, notice_lines
from mindnet.reports.wording.change import action_of, diff_rows
from mindnet.reports.wording.citations import extent
from mindnet.reports.wording.finding_groups import by_severity, is_repeated, message_of, told_together
from mindnet.reports.wording.impact import summary

_MOST_SHOWN = 10
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def change_lines(result: ChangeResult, options: RenderOptions) -> list[Line]:
    title, notices, most = result.change.title, result.change.notices, None if options.complete else _MOST_SHOWN
    impacts = [row for impact in result.impacts for row in _impact_lines(impact, most)]
    if not result.drafts:
        return [line(Styled("Nothing to change.", "bold")), *map(line, notices), *impacts]
    lines = [line(Styled(f"Would {title}." if result.is_dry_run else f"Done: {title}.", "bold"))]
    lines += map(_file_line, result.drafts)
    if result.is_dry_run:
        lines += [row for draft in result.drafts if (rows := diff_lines(draft)) for row in (BLANK, *rows)]
    lines += impacts
    lines += _finding_lines("Findings raised", result.raised, most)
    lines += _finding_lines("Findings cleared", result.cleared, most)
    ending = notice_lines(notices)
    if result.is_dry_run:
        ending.append(line(dim("This was a dry run: nothing was written.")))
    return [*lines, BLANK, *ending] if ending else lines


def diff_lines(draft: Draft) -> list[Line]:
    return styled_diff(diff_rows(draft))


def styled_diff(rows: list[str]) -> list[Line]:
    return [verbatim(row, "bold" if number < 2 else _DIFF_STYLES.get(row[:1], "")) for number, row in enumerate(rows)]


def _file_line(draft: Draft) -> Line:
    path = draft.moves_to or draft.path
    origin = f"{draft.path} → " if draft.moves_to else ""
    return line(dim(f"{action_of(draft)} "), origin, Styled(path, note=path), lead="  ")


def _impact_lines(impact: Impact, most: int | None) -> list[Line]:
    """Returns the lines that list the dependants and citations of a node whose status was set.

    There are none if the node is not in doubt and has neither.
    """
    if not (impact.doubt or impact.dependants or impact.cited_by):
        return []
    shown = impact.dependants[:most]
    lines = [*heading(summary(impact)), *tree_lines(impact, shown)[1:]]
    if rest := len(impact.dependants) - len(shown):
        lines.append(line(dim(f"… and {rest:,} more. mindnet impact --all lists them.")))
    return lines + cited_by_lines(impact.cited_by, most, "mindnet impact --all")


def _finding_lines(title: str, findings: list[Finding], most: int | None) -> list[Line]:
    if not findings:
        return []
    groups = told_together(by_severity(findings))
    items = list(map(_finding_line, groups[:most]))
    if rest := sum(map(len, groups[len(items) :])):
        items.append(line(dim(f"… and {rest:,} more."), lead="  "))
    return [*heading(f"{title} ({len(findings):,})"), *items]


def _finding_line(group: list[Finding]) -> Line:
    count = dim(f" ({extent(group)})" if is_repeated(group) else "")
    return line(
        place(group[0].file, group[0].line), " ", code_span(group), f": {message_of(group)}", count, lead="  • "
    )

"""The text report of `impact`: a tree of what rests on a note."""

from mindnet.analysis.traversal import TreeNode
from mindnet.chains.gap_wording import by_way_of
from mindnet.queries.impact import Impact
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line, place
from mindnet.reports.text.place_lists import cited_by_lines
from mindnet.reports.text.shared_lines import node_span, notice_lines
from mindnet.reports.wording.impact import CONTINUED, ImpactRow, kind_of, remarks, summary, trees, validity_sentence

_MOST_SHOWN, _MOST_CITING_FILES = 100, 10
_STYLES = {"fallen": "bold red", "disputed": "yellow"}


def impact_lines(impact: Impact, options: RenderOptions) -> list[Line]:
    shown = impact.dependants if options.complete else impact.dependants[:_MOST_SHOWN]
    state = Styled(validity_sentence(impact), _STYLES[impact.doubt.state] if impact.doubt else "dim")
    lines = [line(Styled(summary(impact), "bold")), line(state), *map(line, remarks(impact))]
    lines += tree_lines(impact, shown)
    lines += cited_by_lines(impact.cited_by, None if options.complete else _MOST_CITING_FILES)
    ending = notice_lines(impact.notices)
    if len(shown) < len(impact.dependants):
        ending.insert(0, line(dim(f"These are the nearest {len(shown)}. --output FILE writes all of them.")))
    return [*lines, BLANK, *ending] if ending else lines


def tree_lines(impact: Impact, shown: list[TreeNode]) -> list[Line]:
    """Draws the `shown` dependants as indented trees, with a blank line before each tree."""
    lines = []
    for root, depth, rows in trees(impact.start, shown):
        detail = f", continued from depth {depth:,}" if depth else kind_of(root)
        lines += [BLANK, line(node_span(root, "bold"), dim(detail)), *map(_row, rows)]
    return lines


def _row(row: ImpactRow) -> Line:
    node, support = row.branch.node, row.branch.support
    *above, is_last = row.last_flags
    return line(
        Styled(f"{support.edge_type} → ", "cyan"),
        node_span(node),
        dim(kind_of(node)),
        f"{by_way_of(support.via)} · ",
        place(support.place.file, support.place.line),
        f" · {CONTINUED}" if row.is_continued else "",
        lead="".join("   " if last else "│  " for last in above) + ("└─ " if is_last else "├─ "),
    )

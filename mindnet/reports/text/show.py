"""The text reports of `show`: one decision on a screen, or the decisions that a file cites."""

from mindnet.model.wording import clipped
from mindnet.queries.quote_decision import shortened
from mindnet.queries.show import Described, Quoted, ShownFile, ShownNode
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, heading, line
from mindnet.reports.text.place_lists import cited_by_lines
from mindnet.reports.text.shared_lines import node_span, notice_lines
from mindnet.reports.wording.citations import line_list
from mindnet.reports.wording.show import (
    ListedNode,
    by_decision,
    facts,
    file_summary,
    lists_of,
    remarks,
    state_of,
    warning,
)

# The length of each list on a screen, and of the first words of a decision that is only mentioned.
_MOST_ITEMS, _MOST_QUOTED = 5, 240


def node_lines(shown: ShownNode, options: RenderOptions) -> list[Line]:
    own, most = shown.described, None if options.complete else _MOST_ITEMS
    lines = [line(Styled(text, "bold red" if own.has_fallen else "yellow")), BLANK] if (text := warning(shown)) else []
    lines += [line(_title(own, "bold")), line(dim(" · ".join([*facts(own), _place(own)])))]
    lines += [BLANK, *_quotation(shown.summary)] if shown.summary else []
    if shown.context and shown.context != shown.summary:
        lines += [*heading("Why"), *_quotation(_brief(shown.context, options, 2 * _MOST_QUOTED))]
    lines += [*heading("Its status says"), *_quotation(shown.status_text)] if shown.status_text else []
    if shown.holds_now:
        lines += heading("What holds now")
        lines += [found for now in shown.holds_now for found in _quoted_lines(now, "  ", options)]
    for title, items in lists_of(shown):
        lines += [*heading(title), *(_item_line(item, "  ") for item in items[:most])]
        if rest := len(items) - len(items[:most]):
            lines.append(line(dim(f"… and {rest:,} more. --all lists them."), lead="  "))
    lines += cited_by_lines(shown.cited_by, most)
    ending = [*(line(dim(remark)) for remark in remarks(shown)), *notice_lines(shown.notices)]
    return [*lines, BLANK, *ending] if ending else lines


def file_lines(shown: ShownFile, options: RenderOptions) -> list[Line]:
    lines = [line(Styled(file_summary(shown), "bold"))]
    for cited, numbers in by_decision(shown):
        lines += [BLANK, line(dim(line_list(numbers))), *_quoted_lines(cited.quoted, "", options)]
        lines += [line(Styled("What holds now:", "bold"), lead="  ")] if cited.holds_now else []
        lines += [found for now in cited.holds_now for found in _quoted_lines(now, "  ", options)]
    return [*lines, BLANK, *notice_lines(shown.notices)] if shown.notices else lines


def _quoted_lines(quoted: Quoted, lead: str, options: RenderOptions) -> list[Line]:
    described, summary = quoted
    title = _item_line(ListedNode(described, state_of(described), described.doubt is not None), lead)
    return [title, *_quotation(summary and _brief(summary, options, _MOST_QUOTED), lead)]


def _brief(text: str, options: RenderOptions, most: int) -> str:
    return text if options.complete else shortened(text, most)


def _quotation(text: str | None, lead: str = "") -> list[Line]:
    return [line(paragraph, lead=f"{lead}│ ") for paragraph in text.split("\n")] if text else []


def _item_line(item: ListedNode, lead: str) -> Line:
    state = [dim(" · "), Styled(item.state, "red" if item.is_alarming else "dim")] if item.state else []
    return line(_title(item.described), *state, dim(f" · {_place(item.described)}"), lead=lead)


def _title(described: Described, style: str = "") -> Styled:
    return node_span(described.node, style)._replace(text=clipped(described.name, 160))


def _place(described: Described) -> str:
    """Returns the node's file, or "file:line" for a section. The user can pass either to `mindnet show`."""
    node = described.node
    return f"{node.file}:{node.line}" if node.section else node.file

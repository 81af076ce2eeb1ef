"""Renders a list of notes as a text table, grouped by folder.

After a text search, the rows are not grouped, and each has the line that was found below it.
"""

from mindnet.model.graph import Node
from mindnet.queries.list_notes import ListRow, NoteList
from mindnet.queries.titles import filed_under
from mindnet.records.file_names import record_name
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import Line, Styled, dim, line, verbatim
from mindnet.reports.text.shared_lines import notice_lines
from mindnet.reports.text.table import table_lines
from mindnet.reports.wording.list_notes import DOUBT, SUCCESSORS, date_of, doubt_of, status_of, summary, type_of


def list_lines(listing: NoteList, options: RenderOptions) -> list[Line]:
    titles = ["Note", "Title", "Type", "Status", "Date", *listing.properties, SUCCESSORS, DOUBT]
    table = table_lines(
        titles, [_cells(entry, is_brief=options.width is not None) for entry in listing.entries], options.width
    )
    lines, current = table[:1], ""
    for entry, row in zip(listing.entries, table[1:], strict=True):
        if entry.match:
            lines += [row, verbatim(f"{entry.node.file}:{entry.match.line}: {entry.match.text}", "dim", "    ")]
            continue
        if (folder := filed_under(entry.node)[0]) != current:
            lines.append(line(Styled(f"{folder}/", "blue")))
        lines.append(row)
        current = folder
    return [*lines, line(dim(summary(listing))), *notice_lines(listing.notices)]


def _cells(entry: ListRow, *, is_brief: bool) -> list[Styled]:
    node = entry.node
    name = _name(node, is_brief=is_brief)
    return [
        Styled(name, "", node.file if node.heading is None else f"{node.file}#{node.heading}"),
        Styled("" if name.endswith(entry.title) and (node.section or entry.title == name) else entry.title),
        Styled(type_of(entry), "cyan"),
        Styled(status_of(entry), "red" if entry.has_fallen else "" if entry.is_sound else "yellow"),
        Styled(date_of(entry)),
        *(Styled(", ".join(values)) for values in entry.values),
        Styled(", ".join(_name(other, is_brief=is_brief) for other in entry.successors)),
        Styled(doubt_of(entry), "yellow"),
    ]


def _name(node: Node, *, is_brief: bool) -> str:
    """Returns the name to list a node under. With `is_brief`, a record's name is cut after its number."""
    name = filed_under(node)[1]
    if is_brief and node.is_record and (numbered := record_name(node.file)) and numbered.digits:
        name = "".join(name.partition(numbered.digits)[:2])
    return name if node.heading is None else f"{name} › {node.entry_id or node.heading}"

"""A list of notes as a table with links."""

from mindnet.queries.list_notes import NoteList
from mindnet.reports.markdown.link_writer import LinkWriter
from mindnet.reports.markdown.markup import escaped, report_note
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.list_notes import DOUBT, SUCCESSORS, date_of, doubt_of, status_of, summary, type_of


def list_markdown(listing: NoteList, options: RenderOptions) -> str:
    links = LinkWriter(options, is_github=listing.is_github, in_table=True)
    titles = ["Note", "Type", "Status", "Date", *map(escaped, listing.properties), SUCCESSORS, DOUBT, "Match"]
    rows = [
        [
            links.node(entry.node) if entry.node.section else links.titled(entry.node.file, entry.title),
            *map(escaped, (type_of(entry), status_of(entry), date_of(entry), *map(", ".join, entry.values))),
            ", ".join(map(links.node, entry.successors)),
            *map(escaped, (doubt_of(entry), entry.match.text if entry.match else "")),
        ]
        for entry in listing.entries
    ]
    columns = [(title, "---", *cells) for title, *cells in zip(titles, *rows, strict=True) if any(cells)]
    table = [f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True)]
    return report_note([*table, "", escaped(summary(listing))], listing.notices)

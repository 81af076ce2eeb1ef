"""A list of notes as a table with links."""

from mindnet.queries.list_notes import NoteList
from mindnet.reports.markdown.links import Linker
from mindnet.reports.markdown.markup import escaped, section
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.list_notes import SUCCESSORS, status_of, summary, type_of
from mindnet.writers.save_report import REPORT_PROPERTIES


def log_markdown(log: NoteList, view: RenderOptions) -> str:
    linker = Linker(view, is_github=log.is_github, in_table=True)
    titles = ["Note", "Type", "Status", *map(escaped, log.properties), SUCCESSORS]
    rows = [
        [
            linker.titled(entry.node.file, entry.title),
            *map(escaped, (type_of(entry), status_of(entry), *map(", ".join, entry.values))),
            ", ".join(map(linker.node, entry.successors)),
        ]
        for entry in log.entries
    ]
    columns = [(title, "---", *cells) for title, *cells in zip(titles, *rows, strict=True) if any(cells)]
    table = [f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True)]
    notices = section("Notices", [f"- {escaped(notice)}" for notice in log.notices])
    return REPORT_PROPERTIES + "\n".join([*table, "", escaped(summary(log)), *notices]) + "\n"

"""The Markdown report of `impact`: a nested list of what rests on a note, and a diagram."""

from mindnet.model.note import note_name
from mindnet.model.wording import either
from mindnet.queries.impact import Impact
from mindnet.reports.diagram import tree_diagram
from mindnet.reports.markdown.citations import cited_by_section
from mindnet.reports.markdown.link_writer import LinkWriter
from mindnet.reports.markdown.markup import code, escaped, fenced, report_note
from mindnet.reports.mermaid import mermaid, size_problem
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.impact import CONTINUED, ImpactRow, kind_of, remarks, summary, trees, validity_sentence

# In a larger diagram, no label can be read at the width of a page.
_MOST_DRAWN = 50


def impact_markdown(impact: Impact, options: RenderOptions) -> str:
    links = LinkWriter(options, is_github=impact.is_github)
    sentences = " ".join([summary(impact), validity_sentence(impact), *remarks(impact)])
    lines = [f"# What rests on {links.node(impact.node)}", "", escaped(sentences)]
    for root, depth, rows in trees(impact.start, impact.dependants):
        detail = f", continued from depth {depth:,}" if depth else ""
        lines += ["", f"On {links.node(root)}{detail}:", "", *(_item(row, links) for row in rows)]
    if 0 < len(impact.dependants) <= _MOST_DRAWN:
        diagram = tree_diagram(impact.start, impact.dependants, impact.doubt)
        lines += [] if size_problem(diagram) else ["", *fenced(mermaid(diagram), "mermaid")]
    return report_note(lines + cited_by_section(impact.cited_by, links), impact.notices)


def _item(row: ImpactRow, links: LinkWriter) -> str:
    node, support = row.branch.node, row.branch.support
    file, number = support.place.file, support.place.line
    via = f" via {either(map(links.node, support.via), 'and')}" if support.via else ""
    stated = "" if file == node.file else f"{links.link(file, None, note_name(file))}, "
    text = f"{code(support.edge_type)} → {links.node(node)}{escaped(kind_of(node))}{via} · {stated}line {number}"
    return f"{'    ' * (len(row.last_flags) - 1)}- {text}{f' · {CONTINUED}' if row.is_continued else ''}"

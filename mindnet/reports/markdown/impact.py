"""An impact as a note: a nested list of links, and a diagram."""

from mindnet.model.note import note_name
from mindnet.model.wording import either
from mindnet.queries.impact import Impact
from mindnet.reports.diagram import tree_diagram
from mindnet.reports.markdown.links import Linker
from mindnet.reports.markdown.markup import code, escaped, fenced, section
from mindnet.reports.mermaid import mermaid, why_not_drawn
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.impact import CONTINUED, ImpactRow, kind_of, remarks, standing, summary, trees
from mindnet.writers.save_report import REPORT_PROPERTIES

# In a larger diagram, no label can be read at the width of a page.
_MOST_DRAWN = 50


def impact_markdown(impact: Impact, view: RenderOptions) -> str:
    linker = Linker(view, is_github=impact.is_github)
    said = " ".join([summary(impact), standing(impact), *remarks(impact)])
    lines = [f"# What rests on {linker.node(impact.node)}", "", escaped(said)]
    for root, depth, rows in trees(impact.start, impact.dependants):
        detail = f", continued from depth {depth:,}" if depth else ""
        lines += ["", f"On {linker.node(root)}{detail}:", "", *(_item(row, linker) for row in rows)]
    if 0 < len(impact.dependants) <= _MOST_DRAWN:
        picture = tree_diagram(impact.start, impact.dependants, impact.doubt)
        lines += [] if why_not_drawn(picture) else ["", *fenced(mermaid(picture), "mermaid")]
    lines += section("Notices", [f"- {escaped(notice)}" for notice in impact.notices])
    return REPORT_PROPERTIES + "\n".join(lines) + "\n"


def _item(row: ImpactRow, linker: Linker) -> str:
    node, support = row.branch.node, row.branch.support
    file, number = support.place[:2]
    via = f" via {either(map(linker.node, support.via), 'and')}" if support.via else ""
    stated = "" if file == node.file else f"{linker.link(file, None, note_name(file))}, "
    text = f"{code(support.edge_type)} → {linker.node(node)}{escaped(kind_of(node))}{via} · {stated}line {number}"
    return f"{'    ' * (len(row.lasts) - 1)}- {text}{f' · {CONTINUED}' if row.is_continued else ''}"

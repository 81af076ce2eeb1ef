"""The reports of `sections` and `links` as text."""

from mindnet.model.wording import counted
from mindnet.queries.sections_and_links import Links, Sections
from mindnet.records.log_model import ROW_LEVEL
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.lines import Line, Styled, dim, line, place


def sections_lines(sections: Sections, _: RenderOptions) -> list[Line]:
    rows, lines = sections.rows, []
    for number, section, node, scope in rows:
        marks = "|" if section.level == ROW_LEVEL else "#" * section.level
        title = f"{marks} {section.heading}" if number else "(the whole note)"
        remark = ", candidates" if scope == "candidate" else ", note scope" if number and scope == "note" else ""
        owner = Styled(node.id if node.section or not number else "the note", "" if node.section == number else "dim")
        details = (dim(f"  line {section.line}{remark} · "), owner, Styled(f" ({node.type})", "cyan"))
        lines.append(line(Styled(title, "bold"), *details, lead=f"{number:>{len(str(len(rows)))}}  "))
    return lines


def links_lines(found: Links, _: RenderOptions) -> list[Line]:
    links, lines = found.links, []
    for resolved in links:
        target = Styled(resolved.target, "", resolved.target) if resolved.target else Styled("not found", "red")
        target = Styled(f"{resolved.unlisted} (no note)") if resolved.unlisted else target
        lost = Styled(" (no such heading or block)" if resolved.subpath_found is False else "", "yellow")
        edge_type = Styled(f"{resolved.type} " if resolved.type else "", "cyan")
        source = f" {resolved.source} " if resolved.source else " "
        written = f"[[{resolved.link.written}]] → "
        lines.append(line(place(resolved.file, resolved.link.line), source, edge_type, written, target, lost))
    typed = sum(link.type is not None for link in links)
    broken = sum(not (link.target or link.unlisted) for link in links)
    return [*lines, line(dim(f"{counted(len(links), 'link')}: {typed:,} typed, {broken:,} not found"))]

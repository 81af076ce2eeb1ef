"""The Markdown report of an inspection, for reading in Obsidian."""

from collections.abc import Iterator, Mapping

from mindnet.analysis.breadth_first import WalkStep
from mindnet.chains.gap_wording import wanted_types
from mindnet.chains.match_evidence import Chain
from mindnet.model.finding import Finding
from mindnet.model.graph import Node
from mindnet.queries.inspect import Inspection
from mindnet.reports.diagram import chain_diagram
from mindnet.reports.markdown.markup import (
    basis_section,
    code,
    escaped,
    fenced,
    node_link,
    place_link,
    repair_items,
    section,
    wikilink,
)
from mindnet.reports.mermaid import mermaid, why_not_drawn
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.finding_order import agenda_of, in_short
from mindnet.reports.wording.findings import codes_of, message_of, repairs_of
from mindnet.reports.wording.inspection import (
    arithmetic,
    hop_mark,
    hop_text,
    lineage,
    links_origin,
    state,
    verdict,
    withheld_groups,
)
from mindnet.writers.save_report import REPORT_PROPERTIES


def inspection_markdown(inspection: Inspection, view: RenderOptions) -> str:
    selection, best, agenda = inspection.selection, inspection.best, agenda_of(inspection)
    where = wikilink(selection.file)
    if selection.heading is not None:
        where += f", section {selection.section}: {wikilink(selection.file, selection.heading, selection.heading)}"
    kind = "danger" if agenda.doubts else "success" if inspection.is_whole else "warning"
    lines = ["# Chain report", "", f"> [!{kind}] {escaped(verdict(inspection))}", f"> {where}"]
    lines += section("Premises in doubt", [item for finding in agenda.premises for item in _finding_items([finding])])
    if best:
        lines += section(escaped(best.match.template.name), _drawn(best, agenda.doubts))
    else:
        lines += ["", escaped(inspection.why_no_match or "")]
    lines += section("History", [f"- {words} {wikilink(other)}" for words, other, _ in lineage(inspection)])
    if agenda.next_step:
        step = f"- **{escaped(agenda.next_step)}** ({code(agenda.next_codes)})"
        lines += section("Next step", [step, *repair_items(repairs_of(agenda.next_findings))])
    elif agenda.why_not_asked:
        lines += ["", escaped(f"Nothing is asked here: {agenda.why_not_asked}.")]
    lines += section("Findings", [item for group in agenda.others for item in _finding_items(group)])
    lines += section("Neighbours", [f"- {node_link(node)}: {escaped(text)}" for node, text in inspection.reasons or ()])
    lines += _folded(
        ", ".join(in_short(inspection, agenda)), _details(inspection, agenda.remarks), is_open=view.explains
    )
    lines += _folded("What leads here", list(map(_step, inspection.backward)), is_open=view.with_paths)
    lines += _folded("What follows", list(map(_step, inspection.forward)), is_open=view.with_paths)
    return REPORT_PROPERTIES + "\n".join([*lines, *basis_section(inspection.basis)]) + "\n"


def chain_markdown(chain: Chain) -> list[str]:
    return [*_drawn(chain, {}), *_hops(chain), "", _score(chain)]


def _folded(title: str, items: list[str], *, is_open: bool) -> list[str]:
    """Obsidian shows the title alone until it is clicked."""
    return ["", f"> [!info]{'+' if is_open else '-'} {title}", *(f"> {item}" for item in items)] if items else []


def _finding_items(group: list[Finding]) -> list[str]:
    first = group[0]
    title = f"**{first.severity}** {code(codes_of(group))} in {place_link(first.file, first.line)}"
    pointers = [f"    - {escaped(what)}: {place_link(*place[:2])}" for place, what in first.pointers]
    return [f"- {title}: {escaped(message_of(group))}", *pointers, *repair_items(repairs_of(group))]


def _details(inspection: Inspection, remarks: list[Finding]) -> list[str]:
    best, others = inspection.best, (chain.match for chain in inspection.others)
    return [
        *([*_hops(best), f"- {_score(best)}"] if best else []),
        *(f"- {code(match.template.name)}, score {match.score}: {escaped(state(match))}" for match in others),
        *(f"- Withheld from {escaped(text)}" for text in withheld_groups(inspection.withheld)),
        *(item for finding in remarks for item in _finding_items([finding])),
    ]


def _drawn(chain: Chain, doubts: Mapping[Node, str]) -> list[str]:
    template = chain.match.template
    lines = [escaped(template.description), ""] if template.description else []
    picture = chain_diagram(chain)
    too_large = why_not_drawn(picture)
    lines += [f"{too_large} Use `--format canvas`.", ""] if too_large else [*fenced(mermaid(picture), "mermaid"), ""]
    for number, (slot, node) in enumerate(zip(template.slots, chain.match.nodes, strict=True)):
        if node:
            filling = f"{node_link(node)} ({escaped(node.type)}){f', **{doubts[node]}**' if node in doubts else ''}"
        else:
            filling = f"*{'excused' if number in chain.match.excused() else 'missing'}* ({escaped(wanted_types(slot))})"
        lines.append(f"- **{escaped(slot.id)}**: {filling}")
    return lines


def _hops(chain: Chain) -> Iterator[str]:
    for hop in chain.hops:
        ends = " → ".join(escaped(chain.match.template.slots[end].id) for end in hop.link[:2])
        evidence = "".join(f" ({place_link(statement.file, statement.line)})" for statement in hop.places)
        yield f"- {hop_mark(hop)} {ends}: {escaped(hop_text(hop))}{evidence}"


def _score(chain: Chain) -> str:
    return f"{arithmetic(chain)} ({links_origin(chain)})"


def _step(step: WalkStep) -> str:
    first = step.edge.statements[0]
    return (
        f"- Step {step.depth}: {node_link(step.node)}, by {code(step.edge.type)} ({place_link(first.file, first.line)})"
    )

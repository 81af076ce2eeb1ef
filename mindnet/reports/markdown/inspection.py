"""The Markdown report of an inspection, for reading in Obsidian."""

from collections.abc import Container, Iterator, Mapping

from mindnet.chains.gap_wording import wanted_types
from mindnet.chains.match_edge_locations import Chain
from mindnet.graph.select_nodes import WalkStep
from mindnet.model.finding import Finding
from mindnet.model.graph import Node
from mindnet.queries.direct_reasons import WrittenReason
from mindnet.queries.inspect import Inspection
from mindnet.reports.diagram import chain_diagram
from mindnet.reports.markdown.markup import (
    code,
    escaped,
    fenced,
    node_link,
    place_link,
    repair_items,
    report_with_basis,
    section,
    wikilink,
)
from mindnet.reports.mermaid import mermaid, size_problem
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.wording.finding_groups import codes_of, message_of, other_places, repairs_of
from mindnet.reports.wording.inspection import (
    empty_slot_word,
    hop_mark,
    hop_text,
    links_origin,
    record_history,
    score_formula,
    state,
    verdict,
    withheld_groups,
)
from mindnet.reports.wording.inspection_sections import detail_counts, order_findings
from mindnet.reports.wording.reasons_outside_chain import kind_of, reasons_title


def inspection_markdown(inspection: Inspection, options: RenderOptions) -> str:
    selection, best, ordered = inspection.selection, inspection.best, order_findings(inspection)
    where = wikilink(selection.file)
    if selection.heading is not None:
        where += f", section {selection.section}: {wikilink(selection.file, selection.heading, selection.heading)}"
    kind = "danger" if ordered.doubts else "success" if inspection.is_whole else "warning"
    lines = ["# Chain report", "", f"> [!{kind}] {escaped(verdict(inspection))}", f"> {where}"]
    lines += section("Premises in doubt", [item for finding in ordered.premises for item in _finding_items([finding])])
    if best:
        lines += section(
            escaped(best.match.template.name), _diagram_and_slots(best, ordered.doubts, ordered.reasons.slots)
        )
    else:
        lines += ["", escaped(inspection.why_no_match or "")]
    lines += section(reasons_title(inspection, ordered.reasons), list(map(_reason_item, ordered.reasons.not_shown)))
    lines += section("History", [f"- {words} {wikilink(other)}" for words, other, _ in record_history(inspection)])
    if ordered.next_step:
        step = f"- **{escaped(ordered.next_step)}** ({code(ordered.next_codes)})"
        lines += section("Next step", [step, *repair_items(repairs_of(ordered.next_findings))])
    elif ordered.why_not_asked:
        lines += ["", escaped(f"Nothing is asked here: {ordered.why_not_asked}.")]
    lines += section("Findings", [item for group in ordered.others for item in _finding_items(group)])
    lines += section("Neighbours", [f"- {node_link(node)}: {escaped(text)}" for node, text in inspection.reasons or ()])
    lines += _folded_callout(
        ", ".join(detail_counts(inspection, ordered)), _details(inspection, ordered.remarks), is_open=options.explains
    )
    lines += _folded_callout("What leads here", list(map(_step, inspection.backward)), is_open=options.with_paths)
    lines += _folded_callout("What follows", list(map(_step, inspection.forward)), is_open=options.with_paths)
    return report_with_basis(lines, inspection.basis)


def chain_markdown(chain: Chain) -> list[str]:
    return [*_diagram_and_slots(chain, {}), *_hops(chain), "", _score(chain)]


def _reason_item(reason: WrittenReason) -> str:
    name = node_link(reason.premise) if reason.premise else escaped(reason.label)
    return f"- {name} ({escaped(kind_of(reason))}), in {place_link(reason.place.file, reason.place.line)}"


def _folded_callout(title: str, items: list[str], *, is_open: bool) -> list[str]:
    """Returns a callout that Obsidian can fold, or nothing if there are no items."""
    return ["", f"> [!info]{'+' if is_open else '-'} {title}", *(f"> {item}" for item in items)] if items else []


def _finding_items(group: list[Finding]) -> list[str]:
    first = group[0]
    title = f"**{first.severity}** {code(codes_of(group))} in {place_link(first.file, first.line)}{other_places(group)}"
    pointers = [f"    - {escaped(what)}: {place_link(place.file, place.line)}" for place, what in first.pointers]
    return [f"- {title}: {escaped(message_of(group))}", *pointers, *repair_items(repairs_of(group))]


def _details(inspection: Inspection, remarks: list[Finding]) -> list[str]:
    best, others = inspection.best, (chain.match for chain in inspection.others)
    return [
        *([*_hops(best), f"- {_score(best)}"] if best else []),
        *(f"- {code(match.template.name)}, score {match.score}: {escaped(state(match))}" for match in others),
        *(f"- Withheld from {escaped(text)}" for text in withheld_groups(inspection.withheld)),
        *(item for finding in remarks for item in _finding_items([finding])),
    ]


def _diagram_and_slots(chain: Chain, doubts: Mapping[Node, str], unasked: Container[int] = ()) -> list[str]:
    template = chain.match.template
    lines = [escaped(template.description), ""] if template.description else []
    diagram = chain_diagram(chain, unasked)
    too_large = size_problem(diagram)
    lines += [f"{too_large} Use `--format canvas`.", ""] if too_large else [*fenced(mermaid(diagram), "mermaid"), ""]
    for number, (slot, node) in enumerate(zip(template.slots, chain.match.nodes, strict=True)):
        if node:
            filling = f"{node_link(node)} ({escaped(node.type)}){f', **{doubts[node]}**' if node in doubts else ''}"
        else:
            word = "excused" if number in chain.match.excused() else empty_slot_word(chain.match, number, unasked)
            filling = f"*{word}* ({escaped(wanted_types(slot))})"
        lines.append(f"- **{escaped(slot.id)}**: {filling}")
    return lines


def _hops(chain: Chain) -> Iterator[str]:
    for hop in chain.hops:
        ends = " → ".join(escaped(chain.match.template.slots[end].id) for end in (hop.link.source, hop.link.target))
        evidence = "".join(f" ({place_link(statement.file, statement.line)})" for statement in hop.places)
        yield f"- {hop_mark(hop)} {ends}: {escaped(hop_text(hop))}{evidence}"


def _score(chain: Chain) -> str:
    return f"{score_formula(chain)} ({links_origin(chain)})"


def _step(step: WalkStep) -> str:
    first = step.edge.statements[0]
    return (
        f"- Step {step.depth}: {node_link(step.node)}, by {code(step.edge.type)} ({place_link(first.file, first.line)})"
    )

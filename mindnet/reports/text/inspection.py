"""The text report of `inspect-chains`. It aligns no columns, since Obsidian may show it in any font."""

from collections.abc import Iterator

from mindnet.chains.gap_wording import by_way_of
from mindnet.chains.match_edge_locations import Chain
from mindnet.graph.select_nodes import WalkStep
from mindnet.model.finding import Finding
from mindnet.model.graph import Node, Statement
from mindnet.model.grouping import grouped
from mindnet.model.note import note_name
from mindnet.model.wording import clipped, quoted
from mindnet.queries.inspect import Inspection
from mindnet.reports.render_options import RenderOptions
from mindnet.reports.text.chain import chain_lines
from mindnet.reports.text.lines import BLANK, Line, Styled, dim, line, place
from mindnet.reports.text.shared_lines import basis_lines, code_span, node_span, place_from, repair_lines
from mindnet.reports.wording.finding_groups import message_of, other_places, repairs_of
from mindnet.reports.wording.inspection import (
    links_origin,
    record_history,
    score_formula,
    state,
    verdict,
    withheld_groups,
)
from mindnet.reports.wording.inspection_sections import OrderedFindings, omitted_summary, order_findings
from mindnet.reports.wording.reasons_outside_chain import GivenReasons, kind_of, reasons_title

MOST_SHOWN = 12


def inspection_lines(inspection: Inspection, options: RenderOptions) -> list[Line]:
    """Returns the report's lines: the verdict, premises in doubt, the chain, the next step, then other findings."""

    def listed(groups: list[list[Line]], title: str = "") -> list[Line]:
        shown = groups if options.complete else groups[:MOST_SHOWN]
        more = [line(dim("… and more. --output FILE writes all."), lead="  ")] if len(shown) < len(groups) else []
        head = [line(Styled(title, "bold"))] if title and groups else []
        return [*head, *(item for group in shown for item in group), *more]

    selection, best, ordered = inspection.selection, inspection.best, order_findings(inspection)
    file = selection.file
    chain = list(chain_lines(best, selection.nodes, file, ordered.doubts, ordered.reasons.slots)) if best else []
    if best and len(best.match.filled) == 1 and ordered.premises and not (ordered.next_step or options.explains):
        # Slots that are all empty, and not asked for, would only draw the eye away from the premise.
        chain = []
    paragraphs = [
        _verdict_lines(inspection, ordered),
        listed([list(_finding_lines([finding], file)) for finding in ordered.premises]),
        chain if best else [line(inspection.why_no_match or "")],
        listed(_reason_lines(inspection, ordered.reasons), reasons_title(inspection, ordered.reasons)),
        listed([[_history_line(*each)] for each in record_history(inspection)]),
        list(_next_step(ordered, file)),
        listed([list(_finding_lines(group, file)) for group in ordered.others]),
    ]
    if options.explains:
        paragraphs += [
            listed([list(_finding_lines([finding], file)) for finding in ordered.remarks]),
            _score_lines(best) if best else [],
            listed([[_other_match(chain, selection.nodes)] for chain in inspection.others], "Other matches"),
            listed([[line(text, lead="  ")] for text in withheld_groups(inspection.withheld)], "Withheld"),
            _neighbour_lines(inspection),
        ]
    if options.with_paths:
        paragraphs.append(listed(_path_tree(inspection.backward, "←"), "What leads here"))
        paragraphs.append(listed(_path_tree(inspection.forward, "→"), "What follows"))
    rest = omitted_summary(inspection, ordered, is_shown=options.explains)
    paragraphs.append(
        [*([line(dim(rest))] if rest else []), *basis_lines(inspection.basis, briefly=not options.explains)]
    )
    return [item for paragraph in paragraphs if paragraph for item in (BLANK, *paragraph)][1:]


def _reason_lines(inspection: Inspection, given: GivenReasons) -> list[list[Line]]:
    file, lines = inspection.selection.file, []
    for reason in given.not_shown:
        name = node_span(reason.premise, "bold") if reason.premise else Styled(clipped(reason.label), "bold")
        whose = "" if reason.of == inspection.selection.nodes[0] else f", for {quoted(reason.of.label)}"
        where = place_from(file, reason.place.file, reason.place.line)
        lines.append([line(name, dim(f" ({kind_of(reason)}){whose}  "), where, lead="  • ")])
    return lines


def _history_line(words: str, other: str, stated: Statement) -> Line:
    return line(f"{words} ", Styled(note_name(other), "bold"), "  ", place(stated.file, stated.line))


def _verdict_lines(inspection: Inspection, ordered: OrderedFindings) -> list[Line]:
    selection = inspection.selection
    if ordered.doubts:
        mark, style = "✗", "bold red"
    elif inspection.best:
        mark, style = ("✓", "bold green") if inspection.is_whole else ("✗", "bold yellow")
    else:
        mark, style = "–", "bold"
    where = f", section {selection.section} {quoted(selection.heading)}" if selection.heading is not None else ""
    return [
        line(Styled(f"{mark} {verdict(inspection)}", style)),
        line(Styled(selection.file + where, "dim", selection.file)),
    ]


def _next_step(ordered: OrderedFindings, file: str) -> Iterator[Line]:
    if ordered.next_step:
        lead = Styled("Then: " if ordered.premises else "Next: ", "bold yellow")
        yield line(lead, Styled(ordered.next_step, "bold"), dim(f" ({ordered.next_codes})"))
        yield from repair_lines(repairs_of(ordered.next_findings, 1), "", file)
    elif ordered.why_not_asked:
        yield line(f"Nothing is asked here: {ordered.why_not_asked}.")


def _finding_lines(group: list[Finding], file: str) -> Iterator[Line]:
    first = group[0]
    where = place_from(file, first.file, first.line)
    yield line(code_span(group), ", ", where, dim(other_places(group)), f": {message_of(group)}", lead="• ")
    yield from repair_lines(repairs_of(group, 1), "  ", file)


def _score_lines(chain: Chain) -> list[Line]:
    template = chain.match.template
    return [
        line(Styled(template.name, "bold"), dim(f": {template.description}" if template.description else "")),
        line(score_formula(chain), dim(f" ({links_origin(chain)})"), lead="  "),
    ]


def _other_match(chain: Chain, inspected: tuple[Node, ...]) -> Line:
    match = chain.match
    own = (node for node in match.filled if node in inspected and len(inspected) > 1)
    at = next((f" at {quoted(node.heading or node.label)}" for node in own), "")
    mark = Styled("✓ ", "green") if match.is_whole else Styled("✗ ", "yellow")
    return line(
        mark, f"{match.template.name}{at}{by_way_of(chain.via)}, score {match.score}: {state(match)}", lead="  "
    )


def _neighbour_lines(inspection: Inspection) -> list[Line]:
    if inspection.reasons is None:
        return []
    found = [line(node_span(node), dim(f" ({node.type})"), f": {text}", lead="  ") for node, text in inspection.reasons]
    return [line(Styled("Neighbours", "bold")), *(found or [line("There are none.", lead="  ")])]


def _path_tree(steps: list[WalkStep], arrow: str) -> list[list[Line]]:
    following = grouped((step.previous, step) for step in steps)
    lines, pending = [], [step for step in reversed(steps) if step.depth == 1]
    while pending:
        step = pending.pop()
        first = step.edge.statements[0]
        parts = (f"{step.edge.type} ", node_span(step.node, "bold"), " ", place(first.file, first.line))
        lines.append([line(*parts, lead=f"{'  ' * min(step.depth, 12)}{arrow} ")])
        pending += reversed(following.get(step.node.id, ()))
    return lines

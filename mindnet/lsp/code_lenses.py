"""Code lenses: a line above each node that says whether its chain is whole, and how many notes rest on it."""

from collections.abc import Iterator

from lsprotocol import types

from mindnet.analysis.traversal import Traversal
from mindnet.chains.gap_wording import what_it_lacks
from mindnet.lsp.positions import NoteView
from mindnet.model.wording import counted, either, quoted
from mindnet.queries.editing.node_summary import NodeSummary, summary_of
from mindnet.reports.control_characters import visible

MOST_LENSES = 50
# Editors ask for lenses at every key, so counting stops here. A hover shows the full count.
MOST_FOLLOWED = 200


def code_lenses(view: NoteView, params: types.CodeLensParams) -> list[types.CodeLens] | None:
    if view.vault.is_excluded(view.path):
        return None
    traversal, lenses = Traversal(view.graph), []
    outline = view.graph.outline(view.path)
    # A record's parts own no section, and would only repeat its lens.
    for node in [node for node in outline.nodes if outline.owners[node.section] == node][:MOST_LENSES]:
        summary = summary_of(view.snapshot, traversal, node, MOST_FOLLOWED)
        if title := " · ".join([*_state_phrases(summary), *dependants_phrase(summary)]):
            # Editors show a lens without a command's name as plain text.
            lenses.append(types.CodeLens(view.range(view.spans.of_node(node)), types.Command(visible(title), "")))
    return lenses


def _state_phrases(summary: NodeSummary) -> Iterator[str]:
    """Yields the phrases of a lens, such as "fallen", "whole" or "lacks its action". Unreported gaps are left out."""
    doubt, premise, best = summary.doubt, summary.inspection.weak_premise, summary.inspection.best
    if doubt and doubt.has_fallen:
        successors = either((quoted(node.label) for node in doubt.successors), "and")
        yield f"superseded by {successors}" if successors else "fallen"
        return
    if summary.is_ungrounded:
        yield "rests on nothing"
    elif summary.inspection.is_whole:
        yield "whole"
    elif best and summary.is_chain_required:
        yield f"lacks {what_it_lacks(best.match)}"
    elif best and (gaps := [finding.gap for finding in summary.reported_gaps if finding.gap]):
        empty, links = {gap.slot for gap in gaps}, sum(gap.link is not None for gap in gaps)
        slots = [slot.id for slot in best.match.template.slots if slot.id in empty]
        lacking = [f"its {either(slots, 'and')}"] if slots else []
        yield f"lacks {either([*lacking, counted(links, 'link')] if links else lacking, 'and')}"
    if doubt:
        yield "disputed"
    if premise:
        yield f"rests on the {premise.doubt.state} {quoted(premise.doubt.node.label)}"


def dependants_phrase(summary: NodeSummary) -> list[str]:
    count = summary.dependants
    at_least = "at least " if summary.has_more_dependants else ""
    return [f"{at_least}{counted(count, 'note rests', 'notes rest')} on this"] if count else []

"""Adds the edge that closes a gap or gives a decision its reason."""

from collections.abc import Iterator
from itertools import islice

from mindnet.analysis.traversal import Traversal
from mindnet.edits.change import Change
from mindnet.edits.insert_line import add_edge
from mindnet.model.finding import EdgeLine, Finding
from mindnet.model.graph import Node
from mindnet.model.wording import quoted
from mindnet.rules.fixes.context import FixContext
from mindnet.rules.gap_closing_edges import Opening, openings
from mindnet.rules.gap_repairs import MOST_REPAIRS


def changes(finding: Finding, context: FixContext) -> Iterator[Change | None]:
    """Yields changes that each add an edge to close a gap or give a node its reason.

    First come the edges that `mindnet gaps` suggests, then other likely ones, then one whose target is left blank.
    """
    repairs, wanted = context.repairs, list(openings(context.graph, finding.file, [finding]))
    if finding.gap:
        gaps = (part.gap for part in finding.parts or (finding,) if part.gap)
        edges = [repair.edge for gap in gaps for repair in repairs.for_gap(gap)]
    else:
        edges = [repair.edge for repair in repairs.added_to(finding).repairs]
    edges += filter(None, (edge for opening in wanted for edge in _likely_edges(context, opening)))
    by_ends: dict[frozenset[Node | None], EdgeLine] = {}
    for edge in edges:
        by_ends.setdefault(frozenset((edge.source, edge.target)), edge)
    for edge in islice(by_ends.values(), MOST_REPAIRS):
        yield _add(context, finding, edge, "")
    opening = next((found for found in wanted if not isinstance(found.wanted, Node)), None)
    if opening and (empty := repairs.edge_line(opening.node, opening.edge_types[0], None)):
        yield _add(context, finding, empty, f" for {opening.what}")


def _likely_edges(context: FixContext, opening: Opening) -> Iterator[EdgeLine | None]:
    """Returns edges that could fill the opening: to the node that it requires, or to fitting notes already linked."""
    repairs, traversal = context.repairs, Traversal(context.graph)
    node, edge_type = opening.node, opening.edge_types[0]
    others = [opening.wanted] if isinstance(opening.wanted, Node) else repairs.hints.neighbours(node)
    fitting = (other for other in others if opening.takes(other, is_mentioned=True) and not traversal.has_fallen(other))
    allowed = (other for other in fitting if not repairs.validator.objection(node, edge_type, other))
    return (repairs.edge_line(node, edge_type, other) for other in islice(allowed, MOST_REPAIRS))


def _add(context: FixContext, finding: Finding, edge: EdgeLine, purpose: str) -> Change | None:
    node = edge.source
    what = f"add the edge {edge.type} {quoted(edge.target.label)}" if edge.target else f"start the edge {edge.type}"
    where = "" if node.file == finding.file else f" in {quoted(node.label)}"
    unseen = " (Discourse Graphs will not see it)" if context.vault.is_discourse_node(node.file) else ""
    return add_edge(context.verifier, what + where + purpose + unseen, edge)

"""Fixes a node that rests on a fallen or disputed premise, by redirecting or removing the edge or setting a status."""

from collections.abc import Iterator
from contextlib import suppress

from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.change_builder import ChangeBuilder
from mindnet.edits.link import remove_edge, write_edge
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding, Reliance
from mindnet.model.wording import quoted
from mindnet.rules.fixes import successors
from mindnet.rules.fixes.context import FixContext
from mindnet.rules.fixes.statuses import retiring_status, status_changes


def changes(finding: Finding, context: FixContext) -> Iterator[Change | None]:
    """Yields the fixes for a fallen or disputed premise, the likeliest first.

    They point the edge at a successor, turn it into `related_to`, remove it, or retire the dependant. For a dispute,
    the last ones mark the premise or the node that contradicts it as refuted.
    """
    if not (reliance := finding.reliance):
        return
    yield from successors.changes(finding, context)
    for as_history in (True, False):
        with suppress(ChangeRefused):
            yield stop_resting(context.graph, reliance, as_history=as_history)
    yield from status_changes(context, reliance.node, [retiring_status(context.graph, reliance.node)])
    if not reliance.premise.has_fallen:
        sides = [reliance.premise.node, *(cause.by for cause in reliance.premise.causes[:1] if cause.by)]
        yield from (change for side in sides for change in status_changes(context, side, ["refuted"]))


def stop_resting(graph: Graph, reliance: Reliance, *, as_history: bool) -> Change:
    """Returns the change that removes the edge to a premise. With `as_history`, `related_to` takes its place."""
    builder, node, place = ChangeBuilder(graph), reliance.node, reliance.hops[-1]
    statement = next((found for found in graph.statements_at(node.id) if found[:3] == place), None)
    if statement is None:
        raise ChangeRefused(f"the edge at {place.file}:{place.line} is not the node's own")
    source, target = graph.node(statement.source), graph.node(statement.target)
    other = target if source == node else source
    if as_history:
        # First, so that it is written in the dialect of the edge that goes.
        write_edge(builder, node, "related_to", other)
    remove_edge(builder, source, statement.type, target)
    title = f"keep {quoted(other.label)} only as history" if as_history else f"remove the edge to {quoted(other.label)}"
    return builder.change(title)

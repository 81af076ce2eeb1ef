"""Fixes a node that rests on a fallen or disputed premise, by redirecting or removing the edge or setting a status."""

from collections.abc import Iterator
from contextlib import suppress

from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.link import drop_premise_change
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding, Reliance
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
    node, place = reliance.node, reliance.hops[-1]
    statement = next((found for found in graph.statements_at(node.id) if found[:3] == place), None)
    if statement is None:
        raise ChangeRefused(f"the edge at {place.file}:{place.line} is not the node's own")
    # This is a transit note if the node rests on the premise through one.
    other = graph.node(statement.target if statement.source == node.id else statement.source)
    return drop_premise_change(graph, node, other, as_history=as_history)

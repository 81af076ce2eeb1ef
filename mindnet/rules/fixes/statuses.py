"""Sets a status: on a superseded record that does not say so, and on the node at an editor's cursor."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from mindnet.analysis.validity import Validity
from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.mark import ACCEPTED, mark_change
from mindnet.graph.graph import Graph
from mindnet.model.finding import Finding
from mindnet.model.graph import Node
from mindnet.records.model import SUPERSEDED
from mindnet.rules.fixes.context import FixContext


def changes(finding: Finding, context: FixContext) -> Iterator[Change]:
    """Yields the change that sets a record's status to superseded. It is unsafe, as the supersession may be misread."""
    yield mark_superseded(context.graph, finding.about[0], context.today)


def mark_superseded(graph: Graph, node_id: str, today: date) -> Change:
    """Returns the change that gives a superseded node that status, and names its first successor."""
    node = graph.node(node_id)
    successor = next(iter(Validity(graph).direct_successors(node)), None)
    return mark_change(graph, node, SUPERSEDED, by=successor, today=today)


def retiring_status(graph: Graph, node: Node) -> str | None:
    """Returns the status for a node that no longer holds, or None if the settings know no inactive status."""
    return graph.vault.settings.inactive_status("deprecated" if node.is_record else "obsolete")


def status_changes(context: FixContext, node: Node, statuses: list[str | None] | None = None) -> Iterator[Change]:
    """Yields a change that sets the node's status, for each of `statuses` or else for each likely next status.

    A status that cannot be written, or that the node has already, is skipped.
    """
    for status in filter(None, dict.fromkeys(statuses or _likely_statuses(context.graph, node))):
        with suppress(ChangeRefused):
            if (change := mark_change(context.graph, node, status, today=context.today)).edits:
                yield change


def _likely_statuses(graph: Graph, node: Node) -> list[str | None]:
    lists = graph.vault.dictionary.reasons
    if node.inactive:
        return [ACCEPTED]
    if not lists.open_statuses.isdisjoint(node.statuses):
        return [ACCEPTED, "rejected", "withdrawn"]
    can_be_wrong = lists.chosen_types.isdisjoint(node.types) and "refuted" in graph.vault.settings.inactive_statuses
    return ["refuted" if can_be_wrong else None, retiring_status(graph, node), SUPERSEDED]

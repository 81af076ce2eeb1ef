"""Summarises a node for hovers, code lenses and completions: its chain, its doubts and its dependants."""

from itertools import islice
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.analysis.validity import Validity
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.select_nodes import select
from mindnet.model.finding import Doubt, Finding
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.queries.inspect import Inspection, InspectOptions, inspect_selection


class NodeSummary(NamedTuple):
    node: Node
    inspection: Inspection
    doubt: Doubt | None
    # How many other notes rest on it at any depth, and whether counting stopped there.
    dependants: int
    has_more_dependants: bool

    @property
    def reported_gaps(self) -> list[Finding]:
        """The findings about gaps in the node's best chain."""
        best = self.inspection.best
        chain = best and (best.match.template.name, best.match.nodes)
        return [
            found for found in self.inspection.findings if (gap := found.gap) and (gap.template, gap.nodes) == chain
        ]

    @property
    def is_chain_required(self) -> bool:
        """Whether the node's best chain is incomplete although its type requires a complete one."""
        best = self.inspection.best
        key = best and ("incomplete_chain", (best.match.template.name, self.node.id))
        return any(found.key == key for found in self.inspection.findings)

    @property
    def is_ungrounded(self) -> bool:
        return any(found.lacks_reason and found.about == (self.node.id,) for found in self.inspection.findings)


def summary_of(snapshot: Snapshot, traversal: Traversal, node: Node, most: int | None = None) -> NodeSummary:
    """Returns the node's chains, its doubt and its number of dependent notes.

    `most` limits how many premises and how many dependants are visited. None means no limit.
    """
    graph = snapshot.graph
    selection = select(graph, node.file, node.section)
    inspection = inspect_selection(snapshot, graph, selection, InspectOptions(max_depth=0, most_premises=most))
    dependants = traversal.impact(selection.nodes)
    notes = {branch.node.file for branch in islice(dependants, most)} - {node.file}
    return NodeSummary(node, inspection, traversal.doubt(node), len(notes), next(dependants, None) is not None)


def facts_about(validity: Validity, node: Node) -> list[str]:
    """Returns the labels to show beside a node: its type and status, and "superseded" or "disputed" if edges say so."""
    status, doubt = validity.graph.outline(node.file).status_of(node), validity.doubt(node)
    doubt_label = doubt and not node.inactive and ("superseded" if doubt.has_fallen else "disputed")
    return [fact for fact in (node.type != UNKNOWN_TYPE and node.type, status and status.text, doubt_label) if fact]

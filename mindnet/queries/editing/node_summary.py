"""How a node stands: its chain, the doubts about its reasons, and how much rests on it."""

from itertools import islice
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.selection import select
from mindnet.model.finding import Doubt, Finding
from mindnet.model.graph import Node
from mindnet.queries.inspect import Inspection, InspectOptions, inspect_selection


class NodeSummary(NamedTuple):
    node: Node
    inspection: Inspection
    doubt: Doubt | None
    # How many other notes rest on it at any depth, and whether counting stopped there.
    dependants: int
    has_more_dependants: bool

    @property
    def asked(self) -> list[Finding]:
        """The gaps of its best chain that are put to the author."""
        best = self.inspection.best
        chain = best and (best.match.template.name, best.match.nodes)
        return [
            found for found in self.inspection.findings if (gap := found.gap) and (gap.template, gap.nodes) == chain
        ]

    @property
    def is_demanded(self) -> bool:
        """Whether its best chain is one that its type must have whole."""
        best = self.inspection.best
        key = best and ("incomplete_chain", (best.match.template.name, self.node.id))
        return any(found.key == key for found in self.inspection.findings)

    @property
    def is_ungrounded(self) -> bool:
        return any(found.lacks_reason and found.about == (self.node.id,) for found in self.inspection.findings)


def summary_of(snapshot: Snapshot, reasons: Traversal, node: Node, most: int | None = None) -> NodeSummary:
    """The trees above and below the node are each followed for `most` nodes, or to their ends."""
    graph = snapshot.graph
    selection = select(graph, node.file, node.section)
    inspection = inspect_selection(snapshot, graph, selection, InspectOptions(max_depth=0, most_premises=most))
    resting = reasons.impact(selection.nodes)
    notes = {branch.node.file for branch in islice(resting, most)} - {node.file}
    return NodeSummary(node, inspection, reasons.doubt(node), len(notes), next(resting, None) is not None)

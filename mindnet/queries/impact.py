"""`mindnet impact`: what if this note is wrong?"""

from typing import NamedTuple

from mindnet.analysis.traversal import Traversal, TreeNode
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.graph.graph import Graph
from mindnet.graph.selection import Selection, find_section, select
from mindnet.model.finding import Doubt
from mindnet.model.graph import Node


class Unused(NamedTuple):
    """What a reader may have expected to rest on a note, where nothing does."""

    fallen: list[Node]
    facts: list[Node]
    # The other notes that link to its note.
    linking: list[Node]
    # The type of edge by which another note would rest on it.
    edge_type: str | None


class Impact(NamedTuple):
    # The node that was asked about, then those inside it.
    start: tuple[Node, ...]
    doubt: Doubt | None
    # Breadth first.
    dependants: list[TreeNode]
    unused: Unused | None
    # The heading that was asked for, if that is only a part of the node.
    part: str | None
    is_github: bool
    notices: tuple[str, ...]

    @property
    def node(self) -> Node:
        return self.start[0]


def impact_of_note(
    snapshot: Snapshot, given: str, section: str | None, line: int | None, *, include_candidates: bool
) -> Impact:
    path, number = find_section(snapshot.vault, given, section, line)
    graph = snapshot.with_options(RunOptions(include_candidates=include_candidates)).graph_for(path)
    return impact_of(graph, select(graph, path, number))


def impact_of(graph: Graph, selection: Selection) -> Impact:
    """Only a node can be rested on, so a section that is none stands for the node around it."""
    start = select(graph, selection.file, selection.nodes[0].section).nodes
    reasons = Traversal(graph)
    dependants = list(reasons.impact(start))
    return Impact(
        start=start,
        doubt=reasons.doubt(start[0]),
        dependants=dependants,
        unused=None if dependants else _unused(reasons, start),
        part=selection.heading if selection.is_part else None,
        is_github=graph.vault.setup.is_github,
        notices=graph.vault.notices,
    )


def _unused(reasons: Traversal, start: tuple[Node, ...]) -> Unused:
    graph, own = reasons.graph, set(start)
    offers = [offer for offer in reasons.all_reason_edges(start, upward=False) if offer.dependant not in own]
    fallen = sorted({offer.dependant for offer in offers if reasons.is_dependency(offer)})
    facts = sorted({offer.dependant for offer in offers if reasons.is_fact(offer.dependant)})
    linking = {link.file for link in graph.vault.links_to(start[0].file)} - {node.file for node in (*fallen, *facts)}
    return Unused(fallen, facts, list(map(graph.node, sorted(linking))), reasons.edge_to_write("based_on"))

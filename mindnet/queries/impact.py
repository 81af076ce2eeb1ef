"""`mindnet impact`: finds everything that rests on a note, directly or through other notes."""

from typing import NamedTuple

from mindnet.analysis.citations import Citation, Citations
from mindnet.analysis.traversal import Traversal, TreeNode
from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import Selection, find_section, select
from mindnet.model.errors import MindnetError
from mindnet.model.finding import Doubt
from mindnet.model.graph import Node
from mindnet.model.wording import quoted


class NonDependants(NamedTuple):
    """The neighbours of a node that do not count as its dependants, shown to explain why its impact is empty."""

    fallen: list[Node]
    facts: list[Node]
    amending: list[Node]
    # The other notes that link to its note, and are not among those that cite it.
    linking: list[Node]
    # The type of edge by which another note would rest on it.
    edge_type: str | None


class Impact(NamedTuple):
    # The node that was asked about, then those inside it.
    start: tuple[Node, ...]
    doubt: Doubt | None
    # Breadth first.
    dependants: list[TreeNode]
    non_dependants: NonDependants | None
    cited_by: list[Citation]
    # The requested heading, if its section is not a node of its own.
    part: str | None
    is_github: bool
    notices: tuple[str, ...]

    @property
    def node(self) -> Node:
        return self.start[0]


def impact_of_note(
    snapshot: Snapshot, given: str, section: str | None, line: int | None, *, include_candidates: bool
) -> Impact:
    vault = snapshot.vault
    if given in vault.attachments and Citations(snapshot.graph).has_records:
        raise MindnetError(f"{quoted(given)} is not a Markdown note. `mindnet show` lists the decisions that it cites.")
    path, number = find_section(vault, given, section, line)
    graph = snapshot.with_options(RunOptions(include_candidates=include_candidates)).graph_for(path)
    return impact_of(graph, select(graph, path, number))


def impact_of(graph: Graph, selection: Selection) -> Impact:
    # Only a node can have dependants, so a section that is no node is replaced by the node around it.
    start = select(graph, selection.file, selection.nodes[0].section).nodes
    traversal = Traversal(graph)
    dependants = list(traversal.impact(start))
    cited_by = Citations(graph).from_outside(start)
    return Impact(
        start=start,
        doubt=traversal.doubt(start[0]),
        dependants=dependants,
        non_dependants=None if dependants else _non_dependants(traversal, start, cited_by),
        cited_by=cited_by,
        part=selection.heading if selection.is_part else None,
        is_github=graph.vault.setup.is_github,
        notices=graph.vault.notices,
    )


def _non_dependants(traversal: Traversal, start: tuple[Node, ...], cited_by: list[Citation]) -> NonDependants:
    graph, own = traversal.graph, set(start)
    edges = [edge for edge in traversal.all_reason_edges(start, upward=False) if edge.dependant not in own]
    fallen = sorted({edge.dependant for edge in edges if traversal.is_dependency(edge)})
    facts = sorted({edge.dependant for edge in edges if traversal.is_fact(edge.dependant)})
    amenders = traversal.neighbours(start[0], traversal.lists.amending_edges, outgoing=False)
    amending = sorted({graph.node(other) for other, _ in amenders})
    named = {node.file for node in (*fallen, *facts, *amending)}.union(citation.file for citation in cited_by)
    linking = sorted({link.file for link in graph.vault.links.incoming(start[0].file)} - named)
    return NonDependants(fallen, facts, amending, list(map(graph.node, linking)), traversal.edge_to_write("based_on"))

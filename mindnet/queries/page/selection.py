"""Decides whose text the page holds, and which further nodes it may name."""

import re
from collections.abc import Collection
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.graph.graph import Graph
from mindnet.graph.selection import select
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.note import note_name
from mindnet.records.model import DECISION

_DAY = re.compile(r"\d{4}\W?\d\d\W?\d\d|\d\d\W\d\d\W\d{4}")
_DIARY_TYPES = frozenset(("journal", "daily", "daily_note"))


class Published(NamedTuple):
    """The nodes that the page shows as decisions, with their text, and at least by title.

    Each set includes the one before it.
    """

    decisions: set[Node]
    with_text: set[Node]
    named: set[Node]


def choose_published(traversal: Traversal, wanted: Collection[Node], *, include_reasons: bool) -> Published:
    """Chooses the decisions among `wanted`, and names their reasons, dependants and lines of successors.

    Only `wanted` nodes get their text published, and a node of an excluded note is not even named.
    """
    graph = traversal.graph

    def allowed(nodes: Collection[Node]) -> set[Node]:
        return {node for node in nodes if not graph.vault.is_excluded(node.file)}

    decisions = allowed([node for node in wanted if DECISION in node.types])
    start = sorted({inner for node in decisions for inner in with_inner_nodes(graph, node)})
    related = {edge.premise for _, edge in traversal.walk(sorted(decisions), upward=True)}
    related |= {edge.dependant for _, edge in traversal.walk(start, upward=False)}
    named = allowed(decisions | related | _lines_of_successors(traversal, decisions, related))
    reasons = {node for node in related.intersection(wanted, named) if not _is_a_day(node)} if include_reasons else ()
    return Published(decisions, decisions.union(reasons), named)


def with_inner_nodes(graph: Graph, node: Node) -> tuple[Node, ...]:
    """Returns the node and those inside it, from which `impact` starts."""
    return select(graph, node.file, node.section).nodes


def _lines_of_successors(traversal: Traversal, decisions: set[Node], related: set[Node]) -> set[Node]:
    """Returns all that the decisions replaced, and all that replaced a decision or a related node."""

    def earlier(node: Node) -> list[Node]:
        stated = traversal.neighbours(node, traversal.lists.superseding_edges, outgoing=True)
        return [old for other, _ in stated if traversal.superseded_by(old := traversal.graph.node(other))]

    found: set[Node] = set()
    for start, step in ((decisions | related, traversal.direct_successors), (decisions, earlier)):
        seen, pending = set(start), list(start)
        while pending:
            new = set(step(pending.pop())) - seen
            seen |= new
            pending += new
        found |= seen
    return found


def _is_a_day(node: Node) -> bool:
    """Whether the node is a daily note as a whole, whose text is never published."""
    is_dated = node.type == UNKNOWN_TYPE and _DAY.match(note_name(node.file)) is not None
    return not node.section and (is_dated or not _DIARY_TYPES.isdisjoint(node.types))

"""Decides which nodes the HTML page publishes with their text, and which only by title."""

import re
from collections.abc import Collection
from typing import NamedTuple

from mindnet.analysis.traversal import Traversal
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import select
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.note import note_name
from mindnet.records.model import DECISION

_DAY = re.compile(r"\d{4}\W?\d\d\W?\d\d|\d\d\W\d\d\W\d{4}")
_DIARY_TYPES = frozenset(("journal", "daily", "daily_note"))


class Published(NamedTuple):
    """The nodes that the page publishes, as three sets, each a subset of the next.

    `decisions` are listed as decisions, `with_text` have their text shown, and `named` have at least their title shown.
    """

    decisions: set[Node]
    with_text: set[Node]
    named: set[Node]


def choose_published(traversal: Traversal, wanted: Collection[Node], *, include_reasons: bool) -> Published:
    """Returns what to publish: the text of the decisions in `wanted`, and the titles of the nodes related to them.

    Those are their premises, dependants, successors and predecessors. With `include_reasons`, premises and dependants
    in `wanted` get their text too. Nothing from an excluded note is published, not even a title.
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
    """Returns the node followed by the nodes nested in it. `impact` starts from the same set."""
    return select(graph, node.file, node.section).nodes


def _lines_of_successors(traversal: Traversal, decisions: set[Node], related: set[Node]) -> set[Node]:
    """Returns the given nodes, their successors at any depth, and all that the `decisions` superseded at any depth."""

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

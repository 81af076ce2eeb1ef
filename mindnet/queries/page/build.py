"""Builds the data of the exported HTML page: a `PageNode` for each decision and each node related to one."""

import re
from collections import Counter
from collections.abc import Iterable

from mindnet.analysis.traversal import Traversal
from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.model.graph import UNKNOWN_TYPE, Node
from mindnet.model.limits import MAX_PAGE_DEPENDENCIES
from mindnet.queries.export import Subgraph
from mindnet.queries.page.model import PageNode
from mindnet.queries.page.publishable_findings import NodeFindings
from mindnet.queries.page.selection import Published, choose_published, with_inner_nodes
from mindnet.queries.page.texts import HOW_TO_NARROW, Texts
from mindnet.queries.titles import filed_under, natural_order
from mindnet.queries.where_filter import Filter, days_of, notes_where
from mindnet.records.model import SUPERSEDED


def page_nodes(snapshot: Snapshot, part: Subgraph, where: Filter | None, *, include_reasons: bool) -> list[PageNode]:
    """Returns the page's nodes: the decisions in `part` that pass the filter, and the nodes related to them."""
    graph, traversal = snapshot.graph, Traversal(snapshot.graph)
    wanted = list(map(graph.node, notes_where(graph, [node.id for node in part.nodes], where)))
    return _Builder(snapshot, traversal, choose_published(traversal, wanted, include_reasons=include_reasons)).nodes()


class _Builder:
    def __init__(self, snapshot: Snapshot, traversal: Traversal, published: Published) -> None:
        self._graph, self._traversal, self._published = snapshot.graph, traversal, published
        self._texts = Texts(self._graph, published)
        # The named nodes come first. A node without a name is appended when another needs it.
        self._order = sorted(published.named, key=natural_order)
        self._positions = {node.id: position for position, node in enumerate(self._order)}
        self._findings = NodeFindings(snapshot, self._texts, dict(self._positions))
        self._unsound = traversal.unsound_nodes()
        self._edges_followed: Counter[bool] = Counter()

    def nodes(self) -> list[PageNode]:
        return [self._named(node) if node in self._published.named else self._unnamed(node) for node in self._order]

    def _position(self, node: Node) -> int:
        if node.id not in self._positions:
            self._positions[node.id] = len(self._order)
            self._order.append(node)
        return self._positions[node.id]

    def _all(self, nodes: Iterable[Node | None]) -> list[int]:
        return sorted({self._position(node) for node in nodes if node})

    def _only_named(self, nodes: Iterable[Node | None]) -> list[int]:
        return self._all(node for node in nodes if node in self._published.named)

    def _direct(self, node: Node, *, upward: bool) -> list[Node]:
        """Returns the node's direct premises if `upward`, else its direct dependants that have not fallen.

        Raises MindnetError once the page has more dependencies than its limit.
        """
        traversal = self._traversal
        edges = traversal.dependencies(traversal.all_reason_edges([node], upward=upward))
        self._edges_followed[upward] += len(edges)
        if self._edges_followed[upward] > MAX_PAGE_DEPENDENCIES:
            cause = f"The page would hold more than the limit of {MAX_PAGE_DEPENDENCIES:,} dependencies. "
            raise MindnetError(cause, *HOW_TO_NARROW)
        if upward:
            return [edge.premise for edge in edges]
        return [edge.dependant for edge in edges if not traversal.has_fallen(edge.dependant)]

    def _unnamed(self, node: Node) -> PageNode:
        """Returns a placeholder for a node whose title is private.

        It holds only its dependants, so that the page's "what if" follows the same paths as `impact`.
        """
        return PageNode(dependants=self._all(self._direct(node, upward=False)))

    def _named(self, node: Node) -> PageNode:
        traversal, texts = self._traversal, self._texts
        status, doubt = self._graph.outline(node.file).status_of(node), traversal.doubt(node)
        premises, has_text = self._direct(node, upward=True), node in self._published.with_text
        successors = set(traversal.direct_successors(node))
        amending = traversal.neighbours(node, traversal.lists.amending_edges, outgoing=False)
        found = self._unnamed(node)._replace(
            address=texts.addresses[node],
            title=texts.titles[node],
            type="note" if node.type == UNKNOWN_TYPE else node.type.replace("_", " "),
            status=texts.status(node, status.text, status.line) if status else "",
            reasons=self._all(premises) if has_text else self._only_named(premises),
            inside=self._all(with_inner_nodes(self._graph, node)[1:]),
            successors=self._all(sorted(successors)),
            last_successors=self._all(traversal.successors(node)),
            amended_by=self._only_named({self._graph.node(other) for other, _ in amending} - successors),
        )
        if doubt and doubt.has_fallen:
            # An edge can supersede a note whose own status still says that it holds.
            fallen_as = (found.status or node.inactive) if node.inactive else SUPERSEDED
            found = found._replace(state="fallen", status=fallen_as)
        elif doubt:
            found = found._replace(state="disputed", disputed_by=self._only_named(cause.by for cause in doubt.causes))
        elif inherited := self._unsound.get(node.id):
            found = found._replace(state="doubtful", cause=self._position(inherited.node))
        if not has_text:
            return found
        return found._replace(
            is_decision=node in self._published.decisions,
            number=self._number(node),
            path=node.file,
            folder=filed_under(node)[0],
            date=days[0] if len(days := days_of(self._graph, node)) == 1 else "",
            html=texts.html(node),
            findings=self._findings.of(node),
            missing=self._findings.missing_steps(node),
        )

    def _number(self, node: Node) -> str:
        """Returns a record's number or an entry's id, unless its title starts with it."""
        vault, title = self._graph.vault, self._texts.titles[node]
        if entry := vault.logs.entry_of(node):
            return "" if title.startswith(entry.id) else entry.id
        record = None if node.section else vault.record(node.file)
        if record is None or record.name is None or record.name.number is None:
            return ""
        return "" if re.match(rf"\D{{0,12}}0*{record.name.number}\b", title) else record.name.digits

"""Decides whether a node is still valid: what is a fact, what has fallen or is disputed, and what replaces it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from mindnet.graph.edge_sources import notes_with_edge_types
from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.dictionary import DirectedTypes
from mindnet.model.finding import Cause, Doubt, Place
from mindnet.model.graph import Node, Statement

# A doubt names this many causes and successors at most, since thousands of findings may each repeat them.
MOST_NAMED = 5


class Validity:
    """Decides which nodes have fallen or are disputed, and finds their successors.

    Results are cached, so the total time for all nodes is linear.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.lists = graph.vault.dictionary.reasons
        self._final = frozenset(graph.vault.settings.final_statuses)
        either_way = self.lists.disputing_edges.forward | self.lists.disputing_edges.backward
        self._disputing = DirectedTypes(either_way, either_way)
        self._last_successors: dict[str, list[str]] = {}

    def is_fact(self, node: Node) -> bool:
        """Whether the node is a fact, such as a source or a finished task: it needs no premise and is undisputable."""
        if not self.lists.fact_types.isdisjoint(node.types):
            return True
        return not (self._final.isdisjoint(node.statuses) or self.lists.finished_fact_types.isdisjoint(node.types))

    def has_fallen(self, node: Node) -> bool:
        return bool(node.inactive or self.superseded_by(node))

    @cached_method
    def doubt(self, node: Node) -> Doubt | None:
        """Returns why the node has fallen or is disputed, or None if it is valid."""
        has_fallen = self.has_fallen(node)
        causes = self._causes_of_fall(node) if has_fallen else self._causes_of_dispute(node)
        named, successors = tuple(causes[:MOST_NAMED]), self.successors(node) if has_fallen else ()
        return Doubt(node, has_fallen, named, len(causes) - len(named), successors) if causes else None

    @cached_method
    def superseded_by(self, node: Node) -> list[Cause]:
        """Returns a `Cause` for each node that directly supersedes this one.

        If there is none, it returns those of the enclosing section or note.
        """
        parent = self._parent(node)
        return self._own_successors(node) or (self.superseded_by(parent) if parent else [])

    def direct_successors(self, node: Node) -> list[Node]:
        return [cause.by for cause in self.superseded_by(node) if cause.by]

    def successors(self, node: Node) -> tuple[Node, ...]:
        """Returns the node's final successors: the ends of its `superseded_by` chains, `MOST_NAMED` at most.

        A chain that runs in a cycle has no end, and adds none.
        """
        if not self.superseded_by(node):
            return ()
        if node.id not in self._last_successors:
            self._find_last_successors(node)
        return tuple(map(self.graph.node, self._last_successors[node.id]))

    def affected_by(self, changed: Iterable[str]) -> set[str]:
        """Returns the nodes whose validity may differ after a change of these nodes or of their edges."""
        graph, affected = self.graph, set[str]()
        files = {graph.node(node).file for node in changed}
        pending = list(files)
        while pending:
            for node in graph.outline(pending.pop()).nodes:
                affected.add(node.id)
                affected.update(other for other, _ in self.neighbours(node, self._disputing, outgoing=True))
                for other, _ in self.neighbours(node, self.lists.superseding_edges, outgoing=True):
                    if (file := graph.node(other).file) not in files:
                        files.add(file)
                        pending.append(file)
        return affected

    def possibly_doubted(self) -> Iterator[Node]:
        """Yields every fallen or disputed node, and perhaps others or repeats.

        The index rules out most notes, which are then not read.
        """
        graph, vault = self.graph, self.graph.vault
        types = self._disputing.forward.union(*self.lists.superseding_edges)
        for path in sorted(notes_with_edge_types(vault, types).union(*self._with_inactive_status())):
            others = (found.target_file for found in graph.written_in(path) if found.type in types)
            for file in dict.fromkeys((path, *others)):
                yield from graph.outline(file).nodes

    @cached_property
    def may_have_fallen_nodes(self) -> bool:
        """Whether any node may have fallen: the vault has an inactive status, a supersession, a record or a log."""
        superseding = frozenset[str]().union(*self.lists.superseding_edges)
        return any(self._with_inactive_status()) or bool(notes_with_edge_types(self.graph.vault, superseding))

    def _with_inactive_status(self) -> Iterator[list[str]]:
        """Yields, for each status that may be inactive, the notes that state it."""
        vault = self.graph.vault
        for word in {*vault.settings.inactive_statuses, *vault.setup.inactive_synonyms}:
            yield vault.notes.mentioning("status", word)

    def neighbours(self, node: Node, types: DirectedTypes, *, outgoing: bool) -> Iterator[tuple[str, Statement]]:
        """Yields the other end and the statement of each written edge of these types that leaves or enters the node."""
        from_here, from_there = types if outgoing else (types.backward, types.forward)
        for statement in self.graph.statements_at(node.id):
            # To supersede a part that cannot be found says nothing about the rest of its note.
            if statement.misses_subpath and statement.type in self.lists.superseding_edges.forward:
                continue
            if statement.source == node.id:
                if statement.type in from_here:
                    yield statement.target, statement
            elif statement.type in from_there:
                yield statement.source, statement

    def enclosing(self, node: Node) -> Iterator[Node]:
        """Yields the node, then each section node that contains it, and last its note."""
        inner: Node | None = node
        while inner:
            yield inner
            inner = self._parent(inner)

    def _parent(self, node: Node) -> Node | None:
        if not node.section:
            return None
        # An entry of a log stands alone, even if its heading is below that of another.
        if node.is_entry:
            return self.graph.node(node.file)
        return self.graph.outline(node.file).owners[self.graph.vault.note(node.file).sections[node.section].parent]

    def _own_successors(self, node: Node) -> list[Cause]:
        # An edge to a heading that is no node of its own replaces only a part, and the rest stands.
        stated = [
            (other, statement)
            for other, statement in self.neighbours(node, self.lists.superseding_edges, outgoing=False)
            if statement.source == node.id or statement.target_section in (0, node.section)
        ]
        if not stated:
            return []
        found = [pair for pair in self._first_places(stated) if self.lists.void_statuses.isdisjoint(pair[0].statuses)]
        in_force = [pair for pair in found if self.lists.open_statuses.isdisjoint(pair[0].statuses)]
        # A proposal makes nothing fall, but it does count as the successor of a note with an inactive status.
        return [Cause("superseded", place, by) for by, place in in_force or (found if node.inactive else [])]

    def _causes_of_fall(self, node: Node) -> list[Cause]:
        status = self.graph.outline(node.file).status_of(node)
        own = [Cause("status", Place(node.file, status.line))] if node.inactive and status else []
        return own + self.superseded_by(node)

    def _causes_of_dispute(self, node: Node) -> list[Cause]:
        joined = () if self.is_fact(node) else self.neighbours(node, self._disputing, outgoing=True)
        stated = ((other, found) for other, found in joined if not (found.misses_subpath and found.target == node.id))
        return [Cause("contradicted", place, by) for by, place in self._first_places(stated) if not self.has_fallen(by)]

    def _first_places(self, stated: Iterable[tuple[str, Statement]]) -> list[tuple[Node, Place]]:
        """Returns each of these neighbours once, with the first place that states its edge."""
        places: dict[str, Place] = {}
        for other, statement in sorted(stated):
            places.setdefault(other, Place(statement.file, statement.line, statement.column))
        return [(self.graph.node(other), place) for other, place in places.items()]

    def _find_last_successors(self, start: Node) -> None:
        """Computes and caches the final successors of `start`, and of every node that supersedes it at any depth."""
        predecessors: dict[str, list[str]] = {start.id: []}
        ends: list[tuple[str, str]] = []
        pending = [start]
        while pending:
            node = pending.pop()
            following = self.direct_successors(node)
            if node.id in self._last_successors or not following:
                ends += [(last, node.id) for last in self._last_successors.setdefault(node.id, [node.id])]
                continue
            self._last_successors[node.id] = []
            for successor in following:
                if successor.id not in predecessors:
                    pending.append(successor)
                predecessors.setdefault(successor.id, []).append(node.id)
        # Hand each last successor back to all the nodes that lead to it.
        for last, end in sorted(ends):
            waiting = list(predecessors[end])
            while waiting:
                found = self._last_successors[earlier := waiting.pop()]
                if len(found) < MOST_NAMED and last not in found:
                    found.append(last)
                    waiting += predecessors[earlier]

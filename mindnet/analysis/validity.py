"""Whether a node still stands: facts, what has fallen and why, successors, and disputes."""

from collections.abc import Iterable, Iterator

from mindnet.graph.graph import Graph
from mindnet.model.finding import Cause, Doubt, Place
from mindnet.model.graph import Node, Statement
from mindnet.model.reason_lists import DirectedTypes

# How many causes and successors a doubt holds. Thousands of findings may each repeat them.
MOST_NAMED = 5


class Validity:
    """For one state of a graph. It keeps what it has worked out, so asking about every node takes linear time."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.lists = graph.vault.dictionary.reasons
        self._final = frozenset(graph.vault.settings.final_statuses)
        either_way = self.lists.disputing_edges.forward | self.lists.disputing_edges.backward
        self._disputing = DirectedTypes(either_way, either_way)
        self._superseded: dict[str, list[Cause]] = {}
        self._doubts: dict[str, Doubt | None] = {}
        self._last: dict[str, list[str]] = {}

    def is_fact(self, node: Node) -> bool:
        if not self.lists.fact_types.isdisjoint(node.types):
            return True
        return not (self._final.isdisjoint(node.statuses) or self.lists.finished_fact_types.isdisjoint(node.types))

    def has_fallen(self, node: Node) -> bool:
        return bool(node.inactive or self.superseded_by(node))

    def doubt(self, node: Node) -> Doubt | None:
        """None if the node has neither fallen nor is disputed."""
        if node.id not in self._doubts:
            has_fallen = self.has_fallen(node)
            causes = self._why_fallen(node) if has_fallen else self._why_disputed(node)
            named, successors = tuple(causes[:MOST_NAMED]), self.successors(node) if has_fallen else ()
            doubt = Doubt(node, has_fallen, named, len(causes) - len(named), successors) if causes else None
            self._doubts[node.id] = doubt
        return self._doubts[node.id]

    def superseded_by(self, node: Node) -> list[Cause]:
        """One for each direct successor: of the node, or else of the nearest section or note around it."""
        if node.id not in self._superseded:
            around = self._around(node)
            self._superseded[node.id] = self._own_successors(node) or (self.superseded_by(around) if around else [])
        return self._superseded[node.id]

    def successors(self, node: Node) -> tuple[Node, ...]:
        """The first few of the last nodes along `superseded_by`. A circle has no last one."""
        if not self.superseded_by(node):
            return ()
        if node.id not in self._last:
            self._find_last(node)
        return tuple(map(self.graph.node, self._last[node.id]))

    def is_last_successor(self, node: Node, of: Node) -> bool:
        """Whether `node` is one of the last nodes along `superseded_by`, also past the few that `successors` names."""
        named = self.successors(of)
        if len(named) < MOST_NAMED or node in named:
            return node in named
        seen, pending = {of}, [of]
        while pending:
            following = {cause.by for cause in self.superseded_by(pending.pop()) if cause.by} - seen
            seen |= following
            pending += following
        return node in seen and not self.superseded_by(node)

    def affected_by(self, changed: Iterable[str]) -> set[str]:
        """The nodes whose doubt may differ once these nodes, or edges at them, have changed."""
        graph, swayed = self.graph, set[str]()
        files = {graph.node(node).file for node in changed}
        pending = list(files)
        while pending:
            for node in graph.outline(pending.pop()).nodes:
                swayed.add(node.id)
                swayed.update(other for other, _ in self.neighbours(node, self._disputing, outgoing=True))
                for other, _ in self.neighbours(node, self.lists.superseding_edges, outgoing=True):
                    if (file := graph.node(other).file) not in files:
                        files.add(file)
                        pending.append(file)
        return swayed

    def suspects(self) -> Iterator[Node]:
        """At least every node in doubt, found without a look at the other notes. Some come more than once."""
        graph, vault = self.graph, self.graph.vault
        types = self._disputing.forward.union(*self.lists.superseding_edges)
        words = {*vault.settings.inactive_statuses, *vault.setup.inactive_synonyms}
        inactive = (vault.mentioning("status", word) for word in words)
        for path in sorted(graph.notes_with_edge_types(types).union(vault.records.by_path, *inactive)):
            others = (found.target_file for found in graph.written_in(path) if found.type in types)
            for file in dict.fromkeys((path, *others)):
                yield from graph.outline(file).nodes

    def neighbours(self, node: Node, ways: DirectedTypes, *, outgoing: bool) -> Iterator[tuple[str, Statement]]:
        """Each written edge of one kind from or to the node, with the node at its other end."""
        from_here, from_there = ways if outgoing else (ways.backward, ways.forward)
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
        """The node, then each one around it up to its note."""
        inner: Node | None = node
        while inner:
            yield inner
            inner = self._around(inner)

    def _around(self, node: Node) -> Node | None:
        if not node.section:
            return None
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
        # A proposal fells nothing, but it does succeed a note that has fallen by its own status.
        return [Cause("superseded", place, by) for by, place in in_force or (found if node.inactive else [])]

    def _why_fallen(self, node: Node) -> list[Cause]:
        status = self.graph.outline(node.file).status
        own = [Cause("status", Place(node.file, status.line))] if node.inactive and status else []
        return own + self.superseded_by(node)

    def _why_disputed(self, node: Node) -> list[Cause]:
        joined = () if self.is_fact(node) else self.neighbours(node, self._disputing, outgoing=True)
        stated = ((other, found) for other, found in joined if not (found.misses_subpath and found.target == node.id))
        return [Cause("contradicted", place, by) for by, place in self._first_places(stated) if not self.has_fallen(by)]

    def _first_places(self, stated: Iterable[tuple[str, Statement]]) -> list[tuple[Node, Place]]:
        places: dict[str, Place] = {}
        for other, statement in sorted(stated):
            places.setdefault(other, Place(*statement[:3]))
        return [(self.graph.node(other), place) for other, place in places.items()]

    def _find_last(self, start: Node) -> None:
        """Settles every node that follows `start`, by handing each last one back to all that lead to it."""
        before: dict[str, list[str]] = {start.id: []}
        ends: list[tuple[str, str]] = []
        pending = [start]
        while pending:
            node = pending.pop()
            following = [cause.by for cause in self.superseded_by(node) if cause.by]
            if node.id in self._last or not following:
                ends += [(last, node.id) for last in self._last.setdefault(node.id, [node.id])]
                continue
            self._last[node.id] = []
            for successor in following:
                if successor.id not in before:
                    pending.append(successor)
                before.setdefault(successor.id, []).append(node.id)
        for last, end in sorted(ends):
            waiting = list(before[end])
            while waiting:
                found = self._last[earlier := waiting.pop()]
                if len(found) < MOST_NAMED and last not in found:
                    found.append(last)
                    waiting += before[earlier]

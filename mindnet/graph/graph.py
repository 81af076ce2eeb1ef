"""The typed graph of a vault. It loads a note only when a question reaches it."""

from collections.abc import Collection, Container, Iterable
from functools import lru_cache

from mindnet.graph.conventions.registry import CONVENTIONS
from mindnet.graph.node_types import NodeTypes
from mindnet.graph.outline import Outline
from mindnet.graph.record_outline import outline_in
from mindnet.model.graph import Edge, Node, Statement
from mindnet.vault.vault import Vault


@lru_cache(maxsize=4096)
def _with_type(types: frozenset[str] | None, edge_type: str | None) -> frozenset[str]:
    """Shared, since a large graph has hundreds of thousands of these sets and few different ones."""
    return frozenset(filter(None, (*(types or ()), edge_type)))


class Graph:
    def __init__(
        self, vault: Vault, *, include_candidates: bool = False, opened: str | None = None, without: Container[str] = ()
    ) -> None:
        """`opened` is a note that was asked for by name, whose links count even if it is excluded.

        No edge leads from or to the notes in `without`.
        """
        self.vault = vault
        self.include_candidates = include_candidates
        self._opened = opened
        self._without = without
        self._types = NodeTypes(vault.setup.type_rules)
        self._inverses = vault.dictionary.vocabulary.inverses
        self._forget()

    def _forget(self) -> None:
        self._outlines: dict[str, Outline] = {}
        self._nodes: dict[str, Node] = {}
        self._written: dict[str, list[Statement]] = {}
        # Statements by node, from the notes read so far. A node's list is whole once its file is in `_gathered`.
        self._touching: dict[str, list[Statement]] = {}
        self._gathered: set[str] = set()
        self._is_whole = False

    def copy_unchanged(self, earlier: "Graph", stale: Collection[str]) -> None:
        """Takes all that an earlier graph has loaded but for the `stale` notes. That one loads again what it needs."""
        self._outlines, self._nodes, self._written = earlier._outlines, earlier._nodes, earlier._written
        self._touching, self._gathered, self._is_whole = earlier._touching, earlier._gathered, earlier._is_whole
        earlier._forget()
        withdrawn: set[Statement] = set()
        for path in stale:
            for node in self._outlines.pop(path).nodes if path in self._outlines else ():
                del self._nodes[node.id]
            withdrawn.update(self._written.pop(path, ()))
            self._gathered.discard(path)
        for end in {end for found in withdrawn for end in (found.source, found.target)}:
            if left := [found for found in self._touching.pop(end, ()) if found not in withdrawn]:
                self._touching[end] = left
        for path in filter(self.vault.has_note, stale):
            self.written_in(path)

    def outline(self, path: str) -> Outline:
        outline = self._outlines.get(path)
        if outline is None:
            outline = outline_in(self.vault, path, self._types)
            self._outlines[path] = outline
            for node in outline.nodes:
                self._nodes[node.id] = node
        return outline

    def node(self, node_id: str) -> Node:
        if node_id not in self._nodes:
            # A file's name may hold a `#` too.
            files = (node_id[:cut] for cut, mark in enumerate(f"{node_id}#") if mark == "#")
            for file in filter(self.vault.has_note, files if "#" in node_id else (node_id,)):
                self.outline(file)
        return self._nodes[node_id]

    def notes_with_edges_at(self, path: str) -> set[str]:
        """The other notes that may state an edge at this one."""
        return {source for convention in CONVENTIONS for source in convention.notes_with_edges_at(self.vault, path)}

    def notes_with_edge_types(self, edge_types: frozenset[str]) -> set[str]:
        """The notes that may state an edge of one of these types."""
        return {
            source for convention in CONVENTIONS for source in convention.notes_with_edge_types(self.vault, edge_types)
        }

    def cost_of(self, node_id: str) -> int:
        """About how many notes it takes to know the node's edges. It does not depend on what is loaded."""
        return 1 + len(self.notes_with_edges_at(self.node(node_id).file))

    def written_in(self, path: str) -> list[Statement]:
        """The note's typed links to nodes, candidates included, in document order."""
        written = self._written.get(path)
        if written is None:
            counts = path == self._opened or not (path in self._without or self.vault.is_excluded(path))
            written = self._written[path] = self._read_statements(path) if counts else []
            for statement in written:
                if statement.scope != "candidate":
                    self._touching.setdefault(statement.source, []).append(statement)
                    self._touching.setdefault(statement.target, []).append(statement)
        return written

    def statements_at(self, node_id: str) -> list[Statement]:
        """What is stated from or to the node, in no particular order."""
        if not self._is_whole:
            path = self.node(node_id).file
            if path not in self._gathered:
                self._gathered.add(path)
                for source in (path, *self.notes_with_edges_at(path)):
                    self.written_in(source)
        return self._touching.get(node_id, [])

    def relations(self, node_id: str) -> dict[str, frozenset[str]]:
        """Each neighbour with the types that lead from the node to it. An edge with no inverse leads only one way."""
        relations: dict[str, frozenset[str]] = {}
        for statement in self.statements_at(node_id):
            other = statement.target if statement.source == node_id else statement.source
            relations[other] = _with_type(relations.get(other), self.type_seen_from(statement, node_id))
        return relations

    def edges_at(self, node_id: str) -> list[Edge]:
        return self.as_edges(self.statements_at(node_id))

    def statements_between(self, source: str, target: str, types: tuple[str, ...] | None = None) -> list[Statement]:
        """All of them, or those that lead from `source` to `target` by one of `types`."""
        # Either node has them all, and one of the two may be a hub.
        fewer = min(self.statements_at(source), self.statements_at(target), key=len)
        between = (found for found in fewer if {found.source, found.target} == {source, target})
        return sorted(found for found in between if types is None or self.type_seen_from(found, source) in types)

    def near_misses(self, source: str, target: str, types: tuple[str, ...]) -> tuple[list[Statement], bool]:
        """What is stated in place of a wanted edge, and whether that is the edge itself the wrong way round."""
        turned = self.statements_between(target, source, types)
        return turned or self.statements_between(source, target), bool(turned)

    def type_seen_from(self, statement: Statement, source: str) -> str | None:
        """The statement's type as read from its end `source`."""
        return statement.type if statement.source == source else self._inverses.get(statement.type)

    def load_all(self) -> None:
        for path in self.vault.paths:
            self.written_in(path)
        self._is_whole = True

    def all_edges(self) -> list[Edge]:
        self.load_all()
        return self.as_edges(s for written in self._written.values() for s in written if s.scope != "candidate")

    def as_edges(self, statements: Iterable[Statement]) -> list[Edge]:
        """Merges repeats and inverses. Sorted by source, type and target."""
        backward = self.vault.dictionary.backward
        merged: dict[tuple[str, str, str], list[Statement]] = {}
        for statement in sorted(statements):
            source, edge_type, target = statement.source, statement.type, statement.target
            if edge_type in backward:
                source, edge_type, target = target, backward[edge_type], source
            elif self.is_symmetric(edge_type) and (target, edge_type, source) in merged:
                source, target = target, source
            merged.setdefault((source, edge_type, target), []).append(statement)
        return [Edge(*key, tuple(merged[key])) for key in sorted(merged)]

    def is_symmetric(self, edge_type: str) -> bool:
        return self._inverses.get(edge_type) == edge_type

    def _read_statements(self, path: str) -> list[Statement]:
        stated = (found for convention in CONVENTIONS for found in convention.stated_in(self.vault, self.outline, path))
        return [
            found._replace(scope="note") if found.scope == "candidate" and self.include_candidates else found
            for found in stated
            if found.source != found.target and found.target_file not in self._without
        ]

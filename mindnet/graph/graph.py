"""The typed graph of a vault. It loads a note only when a query needs it."""

from collections.abc import Collection, Container, Iterable
from functools import lru_cache

from mindnet.graph import edge_sources
from mindnet.graph.node_types import NodeTypes
from mindnet.graph.note_nodes import Outline, outline_of
from mindnet.model.graph import Edge, Node, Statement
from mindnet.vault.state import VaultState


@lru_cache(maxsize=4096)
def _with_type(types: frozenset[str] | None, edge_type: str | None) -> frozenset[str]:
    """Returns `types` with `edge_type` added. The cache lets a large graph share its many equal sets."""
    return frozenset(filter(None, (*(types or ()), edge_type)))


class Graph:
    """Looks up a vault's nodes and typed edges, and reads each note only when a query first needs it."""

    def __init__(
        self,
        vault: VaultState,
        *,
        include_candidates: bool = False,
        opened: str | None = None,
        without: Container[str] = (),
    ) -> None:
        """Creates a graph with nothing loaded yet.

        Excluded notes state no edges, except the note `opened`. Edges from and to the notes in `without` are left out.
        """
        self.vault = vault
        self.include_candidates = include_candidates
        self._opened = opened
        self._without = without
        self._types = NodeTypes(vault.setup.type_rules)
        self._inverses = vault.dictionary.vocabulary.inverses
        self._outlines: dict[str, Outline] = {}
        self._nodes: dict[str, Node] = {}
        self._written: dict[str, list[Statement]] = {}
        # Statements by node, from the notes read so far. A list is complete once its note is in `_complete`.
        self._by_node: dict[str, list[Statement]] = {}
        self._complete: set[str] = set()
        self._is_fully_loaded = False

    def copy_unchanged(self, earlier: "Graph", stale: Collection[str]) -> None:
        """Copies what the graph of an earlier state has loaded, and reads only the `stale` notes again."""
        self._outlines, self._nodes = earlier._outlines.copy(), earlier._nodes.copy()
        self._written, self._complete = earlier._written.copy(), earlier._complete.copy()
        self._is_fully_loaded = earlier._is_fully_loaded
        self._by_node = {node: statements.copy() for node, statements in earlier._by_node.items()}
        outdated: set[Statement] = set()
        for path in stale:
            for node in self._outlines.pop(path).nodes if path in self._outlines else ():
                del self._nodes[node.id]
            outdated.update(self._written.pop(path, ()))
            self._complete.discard(path)
        for end in {end for found in outdated for end in (found.source, found.target)}:
            if left := [found for found in self._by_node.pop(end, ()) if found not in outdated]:
                self._by_node[end] = left
        for path in filter(self.vault.has_note, stale):
            self.written_in(path)

    def outline(self, path: str) -> Outline:
        outline = self._outlines.get(path)
        if outline is None:
            outline = outline_of(self.vault, path, self._types)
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

    def find_node(self, node_id: str) -> Node | None:
        """Like `node`, but returns None if there is none, as for an id from another state of the vault."""
        try:
            return self.node(node_id)
        except KeyError:
            return None

    def notes_with_edges(self) -> Iterable[str]:
        """Returns the notes that may state an edge. No note that does is left out."""
        return edge_sources.notes_with_edges(self.vault)

    def notes_with_edges_at(self, path: str) -> set[str]:
        """Returns the other notes that may state an edge from or to this note."""
        return edge_sources.notes_with_edges_at(self.vault, path)

    def cost_of(self, node_id: str) -> int:
        """Estimates how many notes must be read to know the node's edges, whatever is loaded already."""
        return 1 + len(self.notes_with_edges_at(self.node(node_id).file))

    def written_in(self, path: str) -> list[Statement]:
        """Returns the edges that the note states, candidates included, in document order."""
        written = self._written.get(path)
        if written is None:
            counts = path == self._opened or not (path in self._without or self.vault.is_excluded(path))
            written = self._written[path] = self._read_statements(path) if counts else []
            for statement in written:
                if statement.scope != "candidate":
                    self._by_node.setdefault(statement.source, []).append(statement)
                    self._by_node.setdefault(statement.target, []).append(statement)
        return written

    def statements_at(self, node_id: str) -> list[Statement]:
        """Returns the statements of all edges from or to the node, in no particular order."""
        if not self._is_fully_loaded:
            path = self.node(node_id).file
            if path not in self._complete:
                self._complete.add(path)
                for source in (path, *self.notes_with_edges_at(path)):
                    self.written_in(source)
        return self._by_node.get(node_id, [])

    def relations(self, node_id: str) -> dict[str, frozenset[str]]:
        """Maps each neighbour to the edge types from this node to it. An incoming edge gives its inverse, if any."""
        relations: dict[str, frozenset[str]] = {}
        for statement in self.statements_at(node_id):
            other = statement.target if statement.source == node_id else statement.source
            relations[other] = _with_type(relations.get(other), self.type_seen_from(statement, node_id))
        return relations

    def edges_at(self, node_id: str) -> list[Edge]:
        return self.as_edges(self.statements_at(node_id))

    def statements_between(self, source: str, target: str, types: tuple[str, ...] | None = None) -> list[Statement]:
        """Returns the statements between two nodes: all, or those that lead to `target` by one of `types`."""
        # Either node has them all, and one of the two may be a hub.
        fewer = min(self.statements_at(source), self.statements_at(target), key=len)
        between = (found for found in fewer if {found.source, found.target} == {source, target})
        return sorted(found for found in between if types is None or self.type_seen_from(found, source) in types)

    def near_misses(self, source: str, target: str, types: tuple[str, ...]) -> tuple[list[Statement], bool]:
        """Returns the statements that may have been meant as a missing edge of `types`, and whether they are reversed.

        If such an edge runs from `target` to `source`, these are its statements. If not, they are all between the two.
        """
        reversed_edges = self.statements_between(target, source, types)
        return reversed_edges or self.statements_between(source, target), bool(reversed_edges)

    def type_seen_from(self, statement: Statement, source: str) -> str | None:
        """Returns the statement's edge type as read from its end `source`: the type itself, or its inverse."""
        return statement.type if statement.source == source else self._inverses.get(statement.type)

    def load_all(self) -> None:
        for path in sorted(filter(self.vault.has_note, self.notes_with_edges())):
            self.written_in(path)
        self._is_fully_loaded = True

    def all_edges(self) -> list[Edge]:
        self.load_all()
        return self.as_edges(s for written in self._written.values() for s in written if s.scope != "candidate")

    def all_nodes(self, edges: list[Edge]) -> list[Node]:
        """Returns, sorted by id, the nodes of all included notes and any excluded node at an end of one of `edges`."""
        ids = {node.id for path in self.vault.notes.included_paths for node in self.outline(path).nodes}
        ids.update(end for edge in edges for end in (edge.source, edge.target))
        return [self.node(node_id) for node_id in sorted(ids)]

    def as_edges(self, statements: Iterable[Statement]) -> list[Edge]:
        """Merges repeated and inverse statements into edges, sorted by source, type and target."""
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
        return self._that_count(edge_sources.stated_in(self.vault, self.outline, path))

    def _that_count(self, stated: Iterable[Statement]) -> list[Statement]:
        return [
            found._replace(scope="note") if found.scope == "candidate" and self.include_candidates else found
            for found in stated
            if found.source != found.target and found.target_file not in self._without
        ]

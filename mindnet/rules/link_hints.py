"""Plain links and candidates: signs that two nodes belong together, which are not edges."""

from functools import cache, partial
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.dictionary import Slot
from mindnet.model.finding import Place
from mindnet.model.graph import Node


class Hint(NamedTuple):
    """A plain link or a candidate between two nodes. Candidates sort first, as the stronger sign."""

    is_plain: bool
    place: Place
    writer: Node
    other: Node


class Hints:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._written = cache(partial(_hints_written_in, graph))
        self._by_file: dict[str, dict[Node, dict[Node, Hint]]] = {}
        self._fitting: dict[tuple[Node, Slot], dict[Node, Hint]] = {}

    def neighbours(self, node: Node) -> dict[Node, Hint]:
        """Return each node that a plain link or candidate joins to this one, with its best hint, strongest first."""
        if node.file not in self._by_file:
            self._by_file[node.file] = self._by_node(node.file)
        return self._by_file[node.file].get(node, {})

    def fitting(self, node: Node, slot: Slot) -> dict[Node, Hint]:
        """Return those of the node's `neighbours` that could fill the slot."""
        if (node, slot) not in self._fitting:
            self._fitting[node, slot] = {
                other: hint
                for other, hint in self.neighbours(node).items()
                if slot.takes(other.types) and not other.inactive
            }
        return self._fitting[node, slot]

    def _by_node(self, path: str) -> dict[Node, dict[Node, Hint]]:
        sources = {path, *self._graph.vault.may_link_to(path)}
        found: dict[Node, dict[Node, Hint]] = {}
        for hint in sorted(hint for source in sources for hint in self._written(source).get(path, ())):
            for node, other in ((hint.writer, hint.other), (hint.other, hint.writer)):
                if node.file == path:
                    found.setdefault(node, {}).setdefault(other, hint)
        return found


def _hints_written_in(graph: Graph, path: str) -> dict[str, list[Hint]]:
    """Return the hints that a note holds, each under the files at both of its ends."""
    by_file: dict[str, list[Hint]] = {}
    if graph.vault.is_excluded(path):
        return by_file
    outline = graph.outline(path)
    for link in graph.vault.note(path).links:
        is_candidate = outline.scopes[link.section] == "candidate" and not graph.include_candidates
        resolved = graph.vault.resolve(path, link)
        if resolved.target and graph.vault.has_note(resolved.target) and (resolved.type is None or is_candidate):
            writer, other = (
                outline.owners[link.section],
                graph.outline(resolved.target).owners[resolved.target_section or 0],
            )
            hint = Hint(resolved.type is None, Place(path, link.line, link.column), writer, other)
            for file in {path, other.file} if writer != other else ():
                by_file.setdefault(file, []).append(hint)
    return by_file

"""Finds citations: plain links to a node, and the numbers and paths of records in notes and in other text files."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from mindnet.analysis.citation_filter import LineFilter
from mindnet.graph.graph import Graph
from mindnet.model.graph import Node, ResolvedLink
from mindnet.text.decoding import Unreadable
from mindnet.vault.notes import text_or_empty

if TYPE_CHECKING:
    from mindnet.sources.code_files import CodeFiles
    from mindnet.vault.records.cited_names import CitedNames


class Citation(NamedTuple):
    """A place that cites a node. The file is a note or any other file, by its path from the vault's root."""

    file: str
    line: int
    column: int
    length: int
    node: Node


class Citations:
    """The citations in and around one vault. Files other than notes are read only if it has records or a log."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._vault = graph, graph.vault
        lists = self._vault.dictionary.reasons
        kinds = (lists.premise_edges, lists.cause_edges, lists.superseding_edges, lists.amending_edges)
        # A mention that states one of these is an edge, and is reported as such.
        self._relation_types = frozenset[str]().union(*(types for kind in kinds for types in kind))

    @cached_property
    def has_records(self) -> bool:
        return bool(self._vault.records.by_path or self._vault.logs.all)

    @cached_property
    def code(self) -> "CodeFiles":
        from mindnet.sources.code_files import CodeFiles

        return CodeFiles(self._vault.source, self._vault.setup.repository, self._vault.attachments)

    @cached_property
    def code_paths(self) -> list[str]:
        """The files that are searched and are no notes. Those that the settings exclude are left out."""
        vault = self._vault
        paths = self.code.paths() if self.has_records else []
        return [path for path in paths if not vault.has_note(path) and not vault.is_excluded(path)]

    def of(self, nodes: Collection[Node], *, in_code: bool = True) -> list[Citation]:
        """Returns the citations of any of these nodes, sorted by place. Each line counts once for each node."""
        wanted, only = set(nodes), self.filter_for(nodes)
        found = [
            citation
            for path in self.notes_that_may_cite(nodes)
            for citation in self.in_note(path, only)
            if citation.node in wanted
        ]
        for path in self.code_paths if only and in_code else ():
            with suppress(Unreadable):
                found += [cited for cited in self.in_bytes(path, self.code.read(path), only) if cited.node in wanted]
        return sorted(found)

    def from_outside(self, nodes: Collection[Node], *, in_code: bool = True) -> list[Citation]:
        """Returns the citations of a node and of those inside it, without the ones that they make of each other."""
        own = set(nodes)
        return [citation for citation in self.of(nodes, in_code=in_code) if self.citing_node(citation) not in own]

    def notes_that_may_cite(self, nodes: Collection[Node]) -> set[str]:
        """Returns at least the included notes that cite one of the nodes."""
        vault, only, files = self._vault, self.filter_for(nodes), {node.file for node in nodes}
        paths = files.union(*map(vault.notes.may_link_to, files))
        for path in vault.notes.included_paths if only else ():
            with suppress(Unreadable):
                if path not in paths and only.lines(_in_utf8(vault.source.read(path))):
                    paths.add(path)
        return {path for path in paths if not vault.is_excluded(path)}

    def filter_for(self, nodes: Iterable[Node]) -> LineFilter:
        named = [(node.file, node.section) for node in nodes if node.is_record]
        return LineFilter(*self._names.needles(named)) if named else LineFilter(set(), set())

    def in_note(self, path: str, only: LineFilter | None = None) -> list[Citation]:
        """Returns what a note cites, in order. With `only`, numbers and paths in other lines are left out."""
        graph, vault = self._graph, self._vault
        links, found = vault.links.outgoing(path), []
        for resolved in links:
            if node := self.linked_node(resolved):
                found.append(Citation(path, resolved.link.line, resolved.link.column, resolved.link.length, node))
        if self.has_records and (only is None or only):
            # A link cites what it leads to, whatever its label says.
            linked: dict[int, list[range]] = {}
            for link in (resolved.link for resolved in links if resolved.target and not self._is_to_a_log(resolved)):
                linked.setdefault(link.line, []).append(range(link.column, link.column + link.length))
            named = self.in_bytes(path, self.note_bytes(path), only)
            found += [cited for cited in named if not any(cited.column in span for span in linked.get(cited.line, ()))]
        related = {(edge.line, edge.target) for edge in graph.written_in(path) if edge.type in self._relation_types}
        return _once_a_line(
            cited for cited in found if (cited.line, cited.node.id) not in related and not self._is_own(cited)
        )

    def in_bytes(self, path: str, data: bytes, only: LineFilter | None = None) -> list[Citation]:
        """Returns the records and entries that a file's text names by number or path, in order."""
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        numbers = (self._any_record if only is None else only).lines(data)
        lines = text_or_empty(data).split("\n") if numbers else []
        return _once_a_line(
            Citation(path, number, start, end - start, self._graph.outline(file).owners[section])
            for number in numbers
            for line in lines[number - 1 : number]
            for start, end, (file, section) in self._names.in_line(line, path)
        )

    def linked_node(self, resolved: ResolvedLink) -> Node | None:
        """Returns the node that a link cites, or None if the link has an edge type of its own or leads to no note."""
        if resolved.dialect in (None, "record") and resolved.target and self._vault.has_note(resolved.target):
            return self._graph.outline(resolved.target).owners[resolved.target_section or 0]
        return None

    def note_bytes(self, path: str) -> bytes:
        return _in_utf8(self._vault.notes.content(path) or b"")

    def citing_node(self, citation: Citation) -> Node | None:
        """Returns the node in which the citation is written, or None if its file is no note."""
        if not self._vault.has_note(citation.file):
            return None
        sections = self._vault.note(citation.file).sections
        section = bisect_right(sections, citation.line, key=lambda section: section.line) - 1
        # After the last row of a table, the text belongs to the section around it again.
        while section > 0 and sections[section].last_line < citation.line:
            section = sections[section].parent
        return self._graph.outline(citation.file).owners[max(section, 0)]

    def records(self) -> Iterator[Node]:
        """Yields every record and log entry."""
        yield from map(self._graph.node, self._vault.records.by_path)
        for log in self._vault.logs.all:
            yield from (node for node in self._graph.outline(log.path).nodes if node.is_entry)

    @cached_property
    def _any_record(self) -> LineFilter:
        entries = ((log.path, entry.section) for log in self._vault.logs.all for entry in log.entries)
        return LineFilter(*self._names.needles([*((path, 0) for path in self._vault.records.by_path), *entries]))

    @cached_property
    def _names(self) -> "CitedNames":
        from mindnet.vault.records.cited_names import CitedNames

        return CitedNames(self._vault)

    def _is_to_a_log(self, resolved: ResolvedLink) -> bool:
        """Whether the link leads to a log as a whole, so that its label may name the entry: `[D-12](DECISIONS.md)`."""
        return not resolved.target_section and self._vault.logs.get(resolved.target or "") is not None

    def _is_own(self, citation: Citation) -> bool:
        """Whether a node cites itself, or a section cites the note that it is in."""
        if citation.file != citation.node.file:
            return False
        return not citation.node.section or self.citing_node(citation) == citation.node


def _once_a_line(citations: Iterable[Citation]) -> list[Citation]:
    first: dict[tuple[int, str], Citation] = {}
    for citation in sorted(citations):
        first.setdefault((citation.line, citation.node.id), citation)
    return list(first.values())


def _in_utf8(data: bytes) -> bytes:
    return text_or_empty(data).encode() if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data

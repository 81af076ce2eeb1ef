"""Finds citations: plain links to a node, and the numbers and paths of records in notes and in other text files."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING, NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.graph import Node, ResolvedLink
from mindnet.model.names import name_key
from mindnet.model.note import Link, is_note, note_name
from mindnet.records.citation_prefilter import LineFilter
from mindnet.text.decoding import Unreadable
from mindnet.vault.notes import text_or_empty

if TYPE_CHECKING:
    from mindnet.sources.code_files import CodeFiles
    from mindnet.vault.records.resolve_citations import CitationResolver

# `mindnet agent install` writes this file, and the record numbers in it are only examples.
_OWN_SKILL = "/skills/mindnet/SKILL.md"


class Citation(NamedTuple):
    """A place that cites a node. The file is a note or any other file, by its path from the vault's root."""

    file: str
    line: int
    column: int
    length: int
    node: Node


class Citations:
    """Finds the places that cite a node, and the nodes that a file cites.

    Files other than notes are searched only if the vault has records or a log.
    """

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
        """The paths of the files other than notes that are searched, without those that the settings exclude."""
        vault = self._vault
        paths = [path for path in self.code.paths() if not path.endswith(_OWN_SKILL)] if self.has_records else []
        return [path for path in paths if not vault.has_note(path) and not vault.is_excluded(path)]

    def of(self, nodes: Collection[Node]) -> list[Citation]:
        """Returns the citations of any of these nodes, sorted by place. Each line counts once for each node."""
        vault, wanted, only = self._vault, set(nodes), self.filter_for(nodes)
        files = {node.file for node in nodes}
        names = {name_key(note_name(file)) for file in files}
        linking = files.union(*map(vault.notes.may_link_to, files))
        named = {path: self.in_bytes(path, data, only) for path, data in self._notes_passing(only)}

        def may_lead_there(path: str, link: Link) -> bool:
            # An index has thousands of links, and most tell by their file name that they lead elsewhere.
            is_to_another = is_note(link.path) and name_key(note_name(link.path)) not in names and not link.fallback
            return not is_to_another and vault.links.locate(path, link).path in files

        found = []
        for path in filterfalse(vault.is_excluded, linking.union(named)):
            links = [link for link in vault.note(path).links if may_lead_there(path, link)] if path in linking else []
            found += self._joined(path, links, [cited for cited in named.get(path, ()) if cited.node in wanted])
        for path in self.code_paths if only else ():
            with suppress(Unreadable):
                found += self.in_bytes(path, self.code.read(path), only)
        return sorted(citation for citation in found if citation.node in wanted)

    def from_outside(self, nodes: Collection[Node]) -> list[Citation]:
        """Returns the citations of these nodes, except those written in one of the nodes themselves."""
        own = set(nodes)
        return [citation for citation in self.of(nodes) if self.citing_node(citation) not in own]

    def notes_that_may_cite(self, nodes: Collection[Node]) -> set[str]:
        """Returns the paths of all included notes that cite one of the nodes, and perhaps of others."""
        files, passing = {node.file for node in nodes}, self._notes_passing(self.filter_for(nodes))
        return files.union(*map(self._vault.notes.may_link_to, files), (path for path, _ in passing))

    def filter_for(self, nodes: Iterable[Node]) -> LineFilter:
        named = [(node.file, node.section) for node in nodes if node.is_record]
        return self._names.filter_for(named) if named else LineFilter()

    def in_note(self, path: str) -> list[Citation]:
        """Returns the citations written in a note, in document order."""
        named = self.in_bytes(path, self.note_bytes(path)) if self.has_records else []
        return self._joined(path, self._vault.note(path).links, named)

    def in_bytes(self, path: str, data: bytes, only: LineFilter | None = None) -> list[Citation]:
        """Returns the citations in a file's text that name a record or log entry by number or path, in order."""
        return _once_a_line(
            Citation(path, number, start, end - start, self._graph.outline(file).owners[section])
            for number, line in _passing_lines(data, self._any_record if only is None else only)
            for start, end, (file, section) in self._names.in_line(line, path)
        )

    def unclear_in(self, path: str, data: bytes) -> dict[str, tuple[int, list[Node]]]:
        """Finds the ambiguous numbers in a file's text: those that several records or log entries have.

        Maps each to the first line that mentions it, and to the nodes that it could mean.
        """
        found: dict[str, tuple[int, list[Node]]] = {}
        for number, line in _passing_lines(data, self._any_record):
            for start, end, targets in self._names.meanings(line, path):
                if len(targets) > 1:
                    nodes = [self._graph.outline(file).owners[section] for file, section in targets]
                    found.setdefault(line[start:end], (number, nodes))
        return found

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
        note = self._vault.note(citation.file)
        section = note.section_at(citation.line)
        # After the last row of a table, the text belongs to the section around it again.
        while section and note.sections[section].last_line < citation.line:
            section = note.sections[section].parent
        return self._graph.outline(citation.file).owners[section]

    def records(self) -> Iterator[Node]:
        """Yields every record and log entry."""
        yield from map(self._graph.node, self._vault.records.by_path)
        for log in self._vault.logs.all:
            yield from (node for node in self._graph.outline(log.path).nodes if node.is_entry)

    @cached_property
    def _any_record(self) -> LineFilter:
        entries = ((log.path, entry.section) for log in self._vault.logs.all for entry in log.entries)
        return self._names.filter_for([*((path, 0) for path in self._vault.records.by_path), *entries])

    @cached_property
    def _names(self) -> "CitationResolver":
        from mindnet.vault.records.resolve_citations import CitationResolver

        return CitationResolver(self._vault)

    def _notes_passing(self, only: LineFilter) -> Iterator[tuple[str, bytes]]:
        """Yields the path and text of each included note that has a line which passes the filter."""
        for path in self._vault.notes.included_paths if only else ():
            with suppress(Unreadable):
                if only.passes(data := _in_utf8(self._vault.source.read(path))):
                    yield path, data

    def _joined(self, path: str, links: Iterable[Link], named: list[Citation]) -> list[Citation]:
        """Merges a note's citations by link with those by number or path (`named`).

        It drops self-citations, and mentions that state an edge.
        """
        vault = self._vault
        nodes = ((link, self.linked_node(vault.links.resolve(path, link))) for link in links)
        found = [Citation(path, link.line, link.column, link.length, node) for link, node in nodes if node]
        # A link cites what it leads to, whatever its label says.
        in_links: dict[int, set[int]] = {citation.line: set() for citation in named}
        for link in vault.note(path).links if named else ():
            if link.line in in_links and self._has_own_target(path, link):
                in_links[link.line].update(range(link.column, link.column + link.length))
        found += [citation for citation in named if citation.column not in in_links[citation.line]]
        # Edges that are written with a link have a type, which keeps them out already. Only records have others.
        edges = self._graph.written_in(path) if found and (vault.record(path) or vault.logs.get(path)) else ()
        related = {(edge.line, edge.target) for edge in edges if edge.type in self._relation_types}
        return _once_a_line(at for at in found if (at.line, at.node.id) not in related and not self._is_own(at))

    def _has_own_target(self, path: str, link: Link) -> bool:
        """Whether the link's target, not its label, says what it cites.

        False for a broken link, and for a link to a whole log such as `[D-12](log.md)`.
        """
        target = self._vault.links.locate(path, link).path
        if target and self._vault.logs.get(target):
            return bool(self._vault.links.resolve(path, link).target_section)
        return target is not None

    def _is_own(self, citation: Citation) -> bool:
        """Whether a node cites itself, or a section cites the note that it is in."""
        if citation.file != citation.node.file:
            return False
        return not citation.node.section or self.citing_node(citation) == citation.node


def _passing_lines(data: bytes, only: LineFilter) -> Iterator[tuple[int, str]]:
    """Yields the number and text of each line that passes the filter, in order."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    numbers = sorted(only.lines(data))
    lines = text_or_empty(data).split("\n") if numbers else []
    return ((number, line) for number in numbers for line in lines[number - 1 : number])


def _once_a_line(citations: Iterable[Citation]) -> list[Citation]:
    first: dict[tuple[int, str], Citation] = {}
    for citation in sorted(citations):
        first.setdefault((citation.line, citation.node.id), citation)
    return list(first.values())


def _in_utf8(data: bytes) -> bytes:
    return text_or_empty(data).encode() if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data

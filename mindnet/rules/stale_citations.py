"""Finds the citations of fallen nodes that are worth mending, in notes and in code. They become `cites_fallen`."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from mindnet.analysis.citations import Citation, Citations
from mindnet.analysis.traversal import Traversal
from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.finding import OFF, Finding
from mindnet.model.graph import Node, ResolvedLink
from mindnet.model.grouping import grouped
from mindnet.model.note import is_note
from mindnet.model.wording import either, quoted
from mindnet.notes.split_paragraphs import Paragraph, paragraphs_of
from mindnet.records.citation_prefilter import LineFilter
from mindnet.records.file_names import is_index
from mindnet.records.model import FEWEST_INDEX_ROWS
from mindnet.rules import citation_exemptions as exemptions
from mindnet.text.decoding import Unreadable
from mindnet.vault.notes import text_or_empty

CODE = "cites_fallen"
# In code, how many lines away the successor, or a word such as "formerly", excuses a citation.
_SUCCESSOR_REACH, _WORD_REACH = 3, 1


class StaleCitations:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._vault = graph, graph.vault
        self.citations, self._traversal = Citations(graph), Traversal(graph)

    @cached_property
    def _fallen_records(self) -> LineFilter:
        return self.citations.filter_for(filter(self._traversal.has_fallen, self.citations.records()))

    @cached_property
    def _fallen_and_successors(self) -> LineFilter:
        """A filter that passes the lines which may cite a fallen record or its successor.

        It is for source code only. Markdown needs all its citations, since their count tells whether it is an index.
        """
        fallen = list(filter(self._traversal.has_fallen, self.citations.records()))
        causes = (cause for node in fallen for cause in self._traversal.superseded_by(node))
        return self.citations.filter_for([*fallen, *(cause.by for cause in causes if cause.by)])

    def in_note(self, path: str, links: list[ResolvedLink], *, is_one_of_many: bool) -> list[Finding]:
        """Returns the `cites_fallen` findings of a note.

        Set `is_one_of_many` when checking many notes. All fallen records are then listed once, to skip most notes
        quickly.
        """
        vault, has_fallen = self._vault, self._traversal.has_fallen
        if is_one_of_many and not self._traversal.may_have_fallen_nodes:
            return []
        # A record may have a date in its name, or lie among plans, and still be in force.
        if exemptions.is_archived(path) if vault.record(path) or vault.logs.get(path) else self._is_exempt(path):
            return []
        if is_one_of_many and not any(map(has_fallen, filter(None, map(self.citations.linked_node, links)))):
            only = self._fallen_records
            if not (only and only.passes(self.citations.note_bytes(path))):
                return []
        cited = self.citations.in_note(path)
        if not any(has_fallen(citation.node) for citation in cited):
            return []
        return self._in_prose(path, vault.notes.text(path), cited)

    def in_code(self, path: str, data: bytes, only: LineFilter | None = None) -> list[Finding]:
        """Returns the `cites_fallen` findings of a file that is no note, with severities and ignores applied."""
        if self._is_exempt(path) or self._vault.is_excluded(path):
            return []
        cited = self.citations.in_bytes(path, data, only)
        if not any(self._traversal.has_fallen(citation.node) for citation in cited):
            return []
        text, severity = text_or_empty(data), self._vault.settings.severities.get(CODE, "info")
        lines = text.split("\n")
        found = self._in_prose(path, text, cited) if is_note(path) else self._in_program(path, lines, cited)

        def is_ignored(line: int) -> bool:
            return any(map(exemptions.has_ignore, lines[max(line - 2, 0) : line]))

        return [at._replace(severity=OFF if is_ignored(at.line) else severity) for at in found]

    def code_to_check(self) -> list[str]:
        """Returns the files other than notes that could have findings, which is none if no record has fallen."""
        return [path for path in self.citations.code_paths if not self._is_exempt(path)] if self._fallen_records else []

    def in_code_files(self, paths: Iterable[str]) -> Iterator[Finding]:
        """Yields the findings of these files, and skips those that are binary, huge or gone."""
        for path in paths if self._fallen_records else ():
            with suppress(Unreadable):
                if self._fallen_records.passes(data := self.citations.code.read(path)):
                    yield from self.in_code(path, data, None if is_note(path) else self._fallen_and_successors)

    def _is_exempt(self, path: str) -> bool:
        if exemptions.is_history_or_data(path):
            return True
        is_among_records = is_index(path) and path.rpartition("/")[0] in self._record_folders
        return is_note(path) and (is_among_records or exemptions.is_named_as_index(path))

    @cached_property
    def _record_folders(self) -> set[str]:
        return {path.rpartition("/")[0] for path in self._vault.records.by_path}

    def _in_program(self, path: str, lines: list[str], cited: list[Citation]) -> Iterator[Finding]:
        by_line = grouped((citation.line, citation.node) for citation in cited)
        for citation in cited:
            node, line = citation.node, citation.line
            nearby = (by_line.get(at, ()) for at in range(line - _SUCCESSOR_REACH, line + _SUCCESSOR_REACH + 1))
            if (
                self._traversal.has_fallen(node)
                and all(map(self._successors(node).isdisjoint, nearby))
                and not exemptions.speaks_of_fall(
                    " ".join(lines[max(line - 1 - _WORD_REACH, 0) : line + _WORD_REACH]), node
                )
                and not exemptions.is_string_in_test(path, lines[line - 1], citation.column)
            ):
                yield self._finding(citation)

    def _in_prose(self, path: str, text: str, cited: list[Citation]) -> list[Finding]:
        """Returns the findings of a Markdown file. Exemptions apply to the whole file, or in a log to each entry."""
        paragraphs, is_log = paragraphs_of(text), self._vault.logs.get(path) is not None
        groups = grouped((self.citations.citing_node(citation) if is_log else None, citation) for citation in cited)
        listed = set() if is_log or self._vault.record(path) else _index_rows(paragraphs, cited)
        findings = []
        for entry, own in groups.items():
            nodes = [entry] if entry else self._graph.outline(path).nodes if self._vault.has_note(path) else ()
            stale = [found for found in own if self._traversal.has_fallen(found.node) and self._stands(found)]
            places = [found for found in stale if found.line not in listed and _paragraph_at(paragraphs, found.line)]
            known = self._known_falls(nodes, own, stale, paragraphs) if places else set()
            findings += [self._finding(citation) for citation in places if citation.node not in known]
        return findings

    def _stands(self, citation: Citation) -> bool:
        """Whether the node that holds the citation has not fallen. In a log, it must also be an entry."""
        if (citing := self.citations.citing_node(citation)) is None:
            return True
        return not self._traversal.has_fallen(citing) and (citing.is_entry or not self._vault.logs.get(citing.file))

    def _known_falls(
        self, citing: Iterable[Node], cited: list[Citation], stale: list[Citation], paragraphs: list[Paragraph]
    ) -> set[Node]:
        """Returns the cited fallen nodes that need no finding in this text.

        That is so if the text names the successor or says that the node has fallen, or if it has an edge to the node,
        which other rules cover.
        """
        graph, traversal, own = self._graph, self._traversal, set(citing)
        lists = traversal.lists
        related = {support.premise for node in own for support in traversal.premises(node)} | own
        for types in (lists.superseding_edges, lists.amending_edges, lists.disputing_edges):
            ends = (other for node in own for other, _ in traversal.neighbours(node, types, outgoing=True))
            related.update(map(graph.node, ends))
        edges = (edge for node in own for edge in graph.statements_at(node.id) if edge.source == node.id)
        named = related.union((found.node for found in cited), (graph.node(edge.target) for edge in edges))
        known = {found.node for found in stale if not self._successors(found.node).isdisjoint(named)}
        for citation in stale:
            if citation.node not in known and (
                not related.isdisjoint(traversal.enclosing(citation.node)) or self._tells_of_fall(citation, paragraphs)
            ):
                known.add(citation.node)
        return known

    def _tells_of_fall(self, citation: Citation, paragraphs: list[Paragraph]) -> bool:
        paragraph = _paragraph_at(paragraphs, citation.line)
        sentence = paragraph and exemptions.sentence_at(
            paragraph.lines, citation.line - paragraph.line, citation.column
        )
        return bool(sentence and exemptions.speaks_of_fall(sentence, citation.node))

    @cached_method
    def _successors(self, node: Node) -> set[Node]:
        """Returns the nodes that supersede this one, directly or not."""
        found, pending = set[Node](), [node]
        while pending:
            following = set(self._traversal.direct_successors(pending.pop())) - found
            found |= following
            pending += following
        return found - {node}

    def _finding(self, citation: Citation) -> Finding:
        node, citing = citation.node, self.citations.citing_node(citation)
        message = f"This cites {quoted(node.label)}, which is {node.inactive_as_written or 'superseded'}."
        if successors := self._traversal.successors(node):
            message += f" Its place was taken by {either((quoted(last.label) for last in successors), 'and')}."
        about = (citing.id if citing else citation.file, node.id)
        return Finding(CODE, citation.file, citation.line, citation.column, message, about)


def _paragraph_at(paragraphs: list[Paragraph], line: int) -> Paragraph | None:
    """Returns the paragraph that holds a line. A comment or a block of code is in none."""
    found = paragraphs[at - 1] if (at := bisect_right(paragraphs, line, key=lambda found: found.line)) else None
    return found if found and line < found.line + len(found.lines) else None


def _index_rows(paragraphs: list[Paragraph], cited: list[Citation]) -> set[int]:
    """Returns the lines of the items and rows that begin with a citation, if they are enough to make an index."""
    leading: dict[int, Node] = {}
    for citation in cited:
        paragraph = _paragraph_at(paragraphs, citation.line)
        is_row = paragraph and paragraph.kind in ("item", "row") and paragraph.line == citation.line
        if paragraph and is_row and sum(map(str.isalpha, paragraph.lines[0][: min(citation.column, 80)])) <= len("ADR"):
            leading.setdefault(citation.line, citation.node)
    return set(leading) if len(set(leading.values())) >= FEWEST_INDEX_ROWS else set()

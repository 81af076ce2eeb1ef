"""Finds the range of text that an editor marks for a link, a node or a line."""

import re
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.cached_method import cached_method
from mindnet.model.finding import Place
from mindnet.model.graph import Node
from mindnet.model.note import Dialect, Link
from mindnet.records.model import RecordRelation
from mindnet.sources.source import read_or_none
from mindnet.vault.notes import text_or_empty

# A link, or a word such as the 61 in "ADRs 60 and 61".
_TARGET = r"\[[^\[\]]*\]\([^)]*\)|\[\[[^\[\]]*\]\]|\w*"


class Span(NamedTuple):
    """A range of text. Lines count from 1 and columns from 0, in characters; the end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def touches(self, place: Place) -> bool:
        return (self.line, self.column) <= (place.line, place.column) <= (self.end_line, self.end_column)


def span_in_line(file: str, line: int, start: int, end: int) -> Span:
    return Span(file, line, start, line, end)


class Spans:
    """Finds the text range of a link, node or line. If its file has changed since, it may be off, but nothing fails."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.vault = graph, graph.vault

    @cached_method
    def lines(self, path: str) -> list[str]:
        return text_or_empty(read_or_none(self.vault.source, path)).split("\n")

    def line(self, path: str, number: int) -> str:
        lines = self.lines(path)
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def link_at(self, place: Place) -> Link | None:
        """Returns the link that starts at the place."""
        return self._links(place.file).get((place.line, place.column))

    @cached_method
    def _links(self, path: str) -> dict[tuple[int, int], Link]:
        links = self.vault.note(path).links if self.vault.has_note(path) else ()
        return {(link.line, link.column): link for link in links}

    @cached_method
    def relations(self, path: str) -> dict[tuple[int, int], RecordRelation]:
        """Returns a record's or log's references that are not links, such as "ADR-12", by line and column."""
        record = self.vault.record(path) if self.vault.has_note(path) else None
        log = self.vault.logs.get(path)
        in_log = [relation for entry in log.entries for relation in entry.relations] if log else []
        # Of the ids in a range, which share a position, the first is the one that is written there.
        relations = reversed(record.parsed.relations if record else in_log)
        return {found.target[:2]: found for found in relations if found.target[:2] not in self._links(path)}

    def of_relation(self, path: str, relation: RecordRelation) -> Span:
        line, column, written = relation.target.line, relation.target.column, relation.target.written
        text = self.line(path, line)
        found = None if text.startswith(written, column) else re.compile(_TARGET).match(text, column)
        return span_in_line(path, line, column, found.end() if found else column + len(written))

    def of_link(self, path: str, link: Link) -> Span:
        """Returns the span of a link, which may run over several lines."""
        line, end = link.line, link.column + link.length
        while end > len(self.line(path, line)) and line < len(self.lines(path)):
            line, end = line + 1, end - len(self.line(path, line)) - 1
        return Span(path, link.line, link.column, line, end)

    def of_type(self, target: Span, dialect: Dialect | None, spelled: str | None) -> Span | None:
        """Returns the span of the word that gives the link at `target` its edge type."""
        if not (dialect and spelled):
            return None
        path, line, start, end_line, end = target
        columns = range(start, end if end_line == line else len(self.line(path, line)))
        from mindnet.notes.edge_type_position import type_position

        found = type_position(self.lines(path), line, columns, dialect, spelled)
        return found and span_in_line(path, *found)

    def of_node(self, node: Node) -> Span:
        """Returns the span of a section's heading, or of a note's `type` property, else its title, else first line."""
        if node.section:
            return self.of_line(node.file, node.line)
        note = self.vault.note(node.file)
        title = note.sections[note.title].line if note.title else None
        first = next((number for number, line in enumerate(self.lines(node.file), 1) if line.strip("- \t")), 1)
        return self.of_line(node.file, self.property_line(node.file, "type") or title or first)

    def of_section(self, path: str, section: int) -> Span:
        if section:
            return self.of_line(path, self.vault.note(path).sections[section].line)
        return self.of_node(self.graph.outline(path).nodes[0])

    def of_line(self, path: str, line: int, column: int = 0) -> Span:
        """Returns the span of the line from the column on, without surrounding whitespace."""
        text = self.line(path, line).rstrip()
        return span_in_line(path, line, len(text) - len(text[column:].lstrip()), len(text))

    def of_place(self, place: Place) -> Span:
        """Returns the span of the link, record reference or note at the place, or else of the rest of the line."""
        if link := self.link_at(place):
            return self.of_link(place.file, link)
        if relation := self.relations(place.file).get((place.line, place.column)):
            return self.of_relation(place.file, relation)
        if (place.line, place.column) == (1, 0) and self.vault.has_note(place.file):
            return self.of_section(place.file, 0)
        return self.of_line(*place)

    def property_line(self, path: str, key: str) -> int | None:
        """Returns the line of a property, if the note has it."""
        from mindnet.notes.frontmatter import frontmatter_length

        lines = self.lines(path)
        keys = (line.partition(":")[0].rstrip().strip("\"'").lower() for line in lines[: frontmatter_length(lines)])
        return next((number for number, found in enumerate(keys, 1) if found == key), None)

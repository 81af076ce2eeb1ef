"""The exact text that a link, a node or a finding stands for."""

import re
from typing import NamedTuple

from mindnet.graph.graph import Graph
from mindnet.model.finding import NODE_CODES, Finding, Place
from mindnet.model.graph import Node
from mindnet.model.names import as_name
from mindnet.model.note import DISCOURSE_ID, Dialect, Link
from mindnet.notes.edge_type_position import type_position
from mindnet.notes.frontmatter import frontmatter_length
from mindnet.records.model import RecordRelation
from mindnet.text.decoding import Unreadable, decode

_CALLOUT_HEAD = re.compile(r"\[![^\[\]]*\]")
_IGNORE = re.compile(r"mindnet\s*:\s*ignore\b|mindnet[ _-]ignore\s*:", re.IGNORECASE)
_WORD = re.compile(r"[\w-]+")
# What a record's reader took for a target and does not quote as it stands: a link, or the 61 of "ADRs 60 and 61".
_TARGET = re.compile(r"\[[^\[\]]*\]\([^)]*\)|\[\[[^\[\]]*\]\]|\w*")


class Span(NamedTuple):
    """LineChecksums count from 1, columns from 0 and in characters. The end is the first place behind it."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def touches(self, place: Place) -> bool:
        return (self.line, self.column) <= place[1:] <= (self.end_line, self.end_column)


def span_in_line(file: str, line: int, start: int, end: int) -> Span:
    return Span(file, line, start, line, end)


class Spans:
    """For one state of a vault. A file that has changed since gives a span that is off, but never an error."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.vault = graph, graph.vault
        self._lines: dict[str, list[str]] = {}
        self._links: dict[str, dict[tuple[int, int], Link]] = {}
        self._relations: dict[str, dict[tuple[int, int], RecordRelation]] = {}

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            try:
                self._lines[path] = decode(self.vault.source.read(path)).text.split("\n")
            except Unreadable:
                self._lines[path] = [""]
        return self._lines[path]

    def line(self, path: str, number: int) -> str:
        lines = self.lines(path)
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def line_end(self, path: str) -> str:
        try:
            return "\r\n" if b"\r" in self.vault.source.read(path) else "\n"
        except Unreadable:
            return "\n"

    def link_at(self, place: Place) -> Link | None:
        """The one that starts there."""
        if place.file not in self._links:
            links = self.vault.note(place.file).links if self.vault.has_note(place.file) else ()
            self._links[place.file] = {link[:2]: link for link in links}
        return self._links[place.file].get(place[1:])

    def relations(self, path: str) -> dict[tuple[int, int], RecordRelation]:
        """By line and column, what a decision record says of others without a link of the note's."""
        if path not in self._relations:
            record = self.vault.record(path) if self.vault.has_note(path) else None
            self._relations[path] = {
                relation.target[:2]: relation
                for relation in (record.reading.relations if record else ())
                if not self.link_at(Place(path, *relation.target[:2]))
            }
        return self._relations[path]

    def of_relation(self, path: str, relation: RecordRelation) -> Span:
        line, column, written, *_ = relation.target
        text = self.line(path, line)
        found = None if text.startswith(written, column) else _TARGET.match(text, column)
        return span_in_line(path, line, column, found.end() if found else column + len(written))

    def of_link(self, path: str, link: Link) -> Span:
        """The text of a Markdown link may run over several lines."""
        line, end = link.line, link.column + link.length
        while end > len(self.line(path, line)) and line < len(self.lines(path)):
            line, end = line + 1, end - len(self.line(path, line)) - 1
        return Span(path, link.line, link.column, line, end)

    def of_type(self, target: Span, dialect: Dialect | None, spelled: str | None) -> Span | None:
        """The word that gives a link or a record's number its type."""
        if not (dialect and spelled):
            return None
        path, line, start, end_line, end = target
        columns = range(start, end if end_line == line else len(self.line(path, line)))
        found = type_position(self.lines(path), line, columns, dialect, spelled)
        return found and span_in_line(path, *found)

    def of_node(self, node: Node) -> Span:
        """A section's heading. For a note, what makes it what it is: its `type`, else its title, else its start."""
        if node.section:
            return self.of_line(node.file, node.line)
        note = self.vault.note(node.file)
        title = note.sections[note.title].line if note.title else None
        first = next((number for number, line in enumerate(self.lines(node.file), 1) if line.strip("- \t")), 1)
        return self.of_line(node.file, self._property_line(node.file, "type") or title or first)

    def of_section(self, path: str, section: int) -> Span:
        if section:
            return self.of_line(path, self.vault.note(path).sections[section].line)
        return self.of_node(self.graph.outline(path).nodes[0])

    def of_line(self, path: str, line: int, column: int = 0) -> Span:
        """From the column on, without the space around it."""
        text = self.line(path, line).rstrip()
        return span_in_line(path, line, len(text) - len(text[column:].lstrip()), len(text))

    def of_place(self, place: Place) -> Span:
        """The link, the record's number or the node that starts there, or else the rest of the line."""
        if link := self.link_at(place):
            return self.of_link(place.file, link)
        if relation := self.relations(place.file).get(place[1:]):
            return self.of_relation(place.file, relation)
        if place[1:] == (1, 0) and self.vault.has_note(place.file):
            return self.of_section(place.file, 0)
        return self.of_line(*place)

    def of_finding(self, finding: Finding) -> Span:
        place = Place(finding.file, finding.line, finding.column)
        if finding.gap or finding.code in (*NODE_CODES, "ungrounded"):
            return self.of_line(*place) if finding.line > 1 else self.of_section(finding.file, 0)
        if finding.code in ("invalid_frontmatter", "unreadable_note"):
            return self.of_line(*place)
        return self._of_part(finding, place) or self.of_place(place)

    def of_id(self, path: str, duplicate: Finding) -> Span | None:
        line = self._property_line(path, DISCOURSE_ID if duplicate.about[0] == DISCOURSE_ID else "id")
        return self.of_line(path, line) if line else None

    def _of_part(self, finding: Finding, place: Place) -> Span | None:
        path, line, column = place
        match finding.code:
            case "unknown_edge_type" if link := self.link_at(place):
                resolved = self.vault.resolve(path, link)
                return self.of_type(self.of_link(path, link), resolved.dialect, resolved.spelled)
            case "malformed_callout":
                heads = (head for head in _CALLOUT_HEAD.finditer(self.line(path, line)) if head.end() >= column)
                return next((span_in_line(path, line, *head.span()) for head in heads), None)
            case "unquoted_link":
                faults = (fault for fault in self.vault.note(path).faults if (fault.line, fault.column) == place[1:])
                lengths = (len(fault.remedy[1]) for fault in faults if fault.remedy)
                return next((span_in_line(path, line, column, column + length) for length in lengths), None)
            case "unused_ignore":
                return self._of_ignored_code(path, line, finding.about[1])
            case "duplicate_id":
                return self.of_id(path, finding)
        return None

    def _of_ignored_code(self, path: str, line: int, code: str) -> Span:
        text = self.line(path, line)
        start = _IGNORE.search(text)
        words = (word for word in _WORD.finditer(text, start.end() if start else 0) if as_name(word[0]) == code)
        return next((span_in_line(path, line, *word.span()) for word in words), self.of_line(path, line))

    def _property_line(self, path: str, key: str) -> int | None:
        lines = self.lines(path)
        keys = (line.partition(":")[0].rstrip().strip("\"'").lower() for line in lines[: frontmatter_length(lines)])
        return next((number for number, found in enumerate(keys, 1) if found == key), None)

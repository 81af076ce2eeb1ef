"""Suggests the lines that would close a gap, based on plain links, candidates and reversed or mistyped edges."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from mindnet.edits.link_style import NoteStyle
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import end_of_own_text
from mindnet.model.cached_method import cached_method
from mindnet.model.dictionary import Slot, TemplateLink
from mindnet.model.finding import EdgeLine, Finding, Gap, Place, Repair
from mindnet.model.graph import Node
from mindnet.model.wording import quoted
from mindnet.rules.check_proposed_edge import EdgeValidator

MOST_REPAIRS = 3


class Hint(NamedTuple):
    """A plain link or a candidate edge that suggests two nodes are related. Candidates are stronger and sort first."""

    is_plain: bool
    place: Place
    writer: Node
    other: Node


class Hints:
    """Finds the nodes that a plain link or a candidate edge connects to a given node, in either direction."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._written = cache(partial(_hints_written_in, graph))

    def neighbours(self, node: Node) -> dict[Node, Hint]:
        """Returns each node that a plain link or candidate joins to this one, with its best hint, strongest first."""
        return self._by_node(node.file).get(node, {})

    @cached_method
    def fitting(self, node: Node, slot: Slot) -> dict[Node, Hint]:
        """Returns those of the node's `neighbours` that could fill the slot."""
        near = self.neighbours(node)
        return {other: hint for other, hint in near.items() if slot.takes(other.types) and not other.inactive}

    @cached_method
    def _by_node(self, path: str) -> dict[Node, dict[Node, Hint]]:
        sources = {path, *self._graph.vault.notes.may_link_to(path)}
        found: dict[Node, dict[Node, Hint]] = {}
        for hint in sorted(hint for source in sources for hint in self._written(source).get(path, ())):
            for node, other in ((hint.writer, hint.other), (hint.other, hint.writer)):
                if node.file == path:
                    found.setdefault(node, {}).setdefault(other, hint)
        return found


def _hints_written_in(graph: Graph, path: str) -> dict[str, list[Hint]]:
    """Returns the hints written in a note, indexed by the file at either end of each."""
    by_file: dict[str, list[Hint]] = {}
    if graph.vault.is_excluded(path):
        return by_file
    outline = graph.outline(path)
    for link in graph.vault.note(path).links:
        is_candidate = outline.scopes[link.section] == "candidate" and not graph.include_candidates
        resolved = graph.vault.links.resolve(path, link)
        if resolved.target and graph.vault.has_note(resolved.target) and (resolved.type is None or is_candidate):
            writer = outline.owners[link.section]
            other = graph.outline(resolved.target).owners[resolved.target_section or 0]
            hint = Hint(resolved.type is None, Place(path, link.line, link.column), writer, other)
            for file in {path, other.file} if writer != other else ():
                by_file.setdefault(file, []).append(hint)
    return by_file


class Repairs:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._templates = {template.name: template for template in graph.vault.dictionary.templates}
        self.validator = EdgeValidator(graph)
        self.hints = Hints(graph)
        self._end_line = cache(partial(end_of_own_text, graph))
        self._style = cache(partial(NoteStyle, graph.vault))

    def for_gap(self, gap: Gap) -> tuple[Repair, ...]:
        found = self._for_slot(gap) if gap.slot else self._for_link(gap)
        return tuple(islice(filter(None, found), MOST_REPAIRS))

    def edge_line(self, source: Node, edge_type: str, target: Node | None) -> EdgeLine | None:
        """Returns an edge as a line in the style of its note, or None if that note cannot state it in a line."""
        vault = self._graph.vault
        text = self._style(source.file).edge(edge_type, target)
        log = vault.logs.get(source.file) if source.is_entry else None
        if not text or (log and log.is_row(log.by_section[source.section])):
            return None
        above = self._end_line(source)
        # Verifying a place loads the parser, which a warm run does only where the usual place does not work.
        if above is None and vault.note(source.file).ends_in_open_block:
            above = self._line_outside_open_block(source, edge_type)
            if above is None:
                return None
        return EdgeLine(source, edge_type, target, text, above)

    @cached_method
    def _line_outside_open_block(self, source: Node, edge_type: str) -> int | None:
        """Returns the line above which the editor would put such an edge, to any target, or None if it cannot."""
        from mindnet.edits.insert_line import line_below_heading
        from mindnet.edits.verifier import Verifier

        text = self._style(source.file).edge(edge_type, None)
        blank = text and EdgeLine(source, edge_type, None, text, None)
        return line_below_heading(Verifier(self._graph.vault), blank) if blank else None

    def added_to(self, finding: Finding) -> Finding:
        """Returns the finding with suggested repairs attached to its gaps.

        An `ungrounded` finding keeps only the gaps whose repair would give its node a reason.
        """
        if finding.gap:
            return finding._replace(gap=finding.gap._replace(repairs=self.for_gap(finding.gap)))
        if finding.code != "ungrounded":
            return finding
        gaps = (gap for part in finding.parts for gap in part.parts or (part,))
        reasons = (found for found in gaps if found.gap and self._leads_to(finding.about[0], found.gap))
        return finding._replace(parts=tuple(map(self.added_to, reasons)))

    def _leads_to(self, node_id: str, gap: Gap) -> bool:
        """Whether closing the gap would add an edge into the node."""
        if gap.link:
            return gap.beside[1].id == node_id
        template = self._templates[gap.template]
        ends = (gap.nodes[link.target] for link in template.links if link.source == template.slot_number(gap.slot))
        return any(node and node.id == node_id for node in ends)

    def _for_slot(self, gap: Gap) -> Iterator[Repair | None]:
        template = self._templates[gap.template]
        empty = template.slot_number(gap.slot)
        for number, node in enumerate(gap.nodes):
            if node is None or node not in gap.beside:
                continue
            links = template.links_between(number, empty)
            if not links and template.links_at(empty):
                continue
            link = links[0] if links else TemplateLink(number, empty, None)
            for other, hint in self.hints.fitting(node, template.slots[empty]).items():
                if other not in gap.nodes:
                    ends = (node, other) if link.source == number else (other, node)
                    edge = self._allowed_line(link.edge_types, *ends, hint.writer)
                    yield self._from_hint(hint, f"offers {quoted(other.label)}", edge)

    def _for_link(self, gap: Gap) -> Iterator[Repair | None]:
        source, target = gap.beside
        types = gap.wanted or None
        statements, turned = self._graph.near_misses(source.id, target.id, gap.wanted)
        for statement in statements[:1]:
            kind, fault = ("reversed_edge", "runs the other way") if turned else ("wrong_type", "is of another type")
            reason = f"The edge {quoted(statement.spelled)} {fault}"
            edge = self._allowed_line(types, source, target, self._graph.node(statement.source))
            yield self._repair(kind, reason, Place(*statement[:3]), edge)
        if hint := self.hints.neighbours(source).get(target):
            yield self._from_hint(hint, "joins the two", self._allowed_line(types, source, target, hint.writer))

    def _from_hint(self, hint: Hint, effect: str, edge: EdgeLine | None) -> Repair | None:
        kind, what = ("plain_link", "A plain link") if hint.is_plain else ("candidate", "A candidate")
        return self._repair(kind, f"{what} {effect}", hint.place, edge)

    def _repair(self, kind: str, reason: str, evidence: Place, edge: EdgeLine | None) -> Repair | None:
        if edge and self._graph.vault.is_discourse_node(edge.source.file):
            reason += " (the Discourse Graphs plugin will not see this line)"
        return edge and Repair(kind, reason, evidence, edge)

    def _allowed_line(self, types: tuple[str, ...] | None, source: Node, target: Node, writer: Node) -> EdgeLine | None:
        """Returns the line that states the edge, or None if `EdgeValidator` objects to the edge.

        If `writer` is the target and the type has an inverse, the line states the inverse, for the target's note.
        """
        vault = self._graph.vault
        if types == ():
            return None
        edge_type = types[0] if types else vault.dictionary.vocabulary.canonical("related_to")
        inverse = vault.dictionary.vocabulary.inverse(edge_type)
        if writer == target and inverse:
            source, edge_type, target = target, inverse, source
        edge = self.edge_line(source, edge_type, target)
        if edge is None or vault.is_excluded(source.file) or self.validator.objection(source, edge_type, target):
            return None
        return edge

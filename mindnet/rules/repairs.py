"""Finds edges that would close a gap, from the plain links, candidates and near misses in the vault."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

from mindnet.edits.style import NoteStyle
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import TemplateLink
from mindnet.model.finding import EdgeLine, Finding, Gap, Place, Repair
from mindnet.model.graph import Node
from mindnet.model.wording import quoted
from mindnet.rules.edge_validation import EdgeValidator
from mindnet.rules.link_hints import Hint, Hints

MOST_REPAIRS = 3


class Repairs:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._templates = {template.name: template for template in graph.vault.dictionary.templates}
        self.validator = EdgeValidator(graph)
        self.hints = Hints(graph)
        self._end_line = cache(partial(_end_line, graph))
        self._style = cache(partial(NoteStyle, graph.vault))

    def for_gap(self, gap: Gap) -> tuple[Repair, ...]:
        found = self._for_slot(gap) if gap.slot else self._for_link(gap)
        return tuple(islice(filter(None, found), MOST_REPAIRS))

    def edge_line(self, source: Node, edge_type: str, target: Node | None) -> EdgeLine | None:
        """Return an edge as a line in the style of its note, or None if no link there can lead to the target."""
        text = self._style(source.file).edge(edge_type, target)
        return EdgeLine(source, edge_type, target, text, self._end_line(source)) if text else None

    def added_to(self, finding: Finding) -> Finding:
        """Return the finding with repairs on its gaps. One about a missing reason keeps only the gaps for a reason."""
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
                    yield self._from_hint(hint, link.edge_types, *ends, f"offers {quoted(other.label)}")

    def _for_link(self, gap: Gap) -> Iterator[Repair | None]:
        source, target = gap.beside
        types = gap.wanted or None
        statements, turned = self._graph.near_misses(source.id, target.id, gap.wanted)
        for statement in statements[:1]:
            kind, fault = ("reversed_edge", "runs the other way") if turned else ("wrong_type", "is of another type")
            reason = f"The edge {quoted(statement.spelled)} {fault}"
            writer = self._graph.node(statement.source)
            yield self._repair(kind, reason, Place(*statement[:3]), writer, types, source, target)
        if hint := self.hints.neighbours(source).get(target):
            yield self._from_hint(hint, types, source, target, "joins the two")

    def _from_hint(
        self, hint: Hint, types: tuple[str, ...] | None, source: Node, target: Node, effect: str
    ) -> Repair | None:
        kind, what = ("plain_link", "A plain link") if hint.is_plain else ("candidate", "A candidate")
        return self._repair(kind, f"{what} {effect}", hint.place, hint.writer, types, source, target)

    def _repair(
        self,
        kind: str,
        reason: str,
        evidence: Place,
        writer: Node,
        types: tuple[str, ...] | None,
        source: Node,
        target: Node,
    ) -> Repair | None:
        """Return a repair that goes into the note which holds the evidence, if the type's inverse allows that."""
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
        if vault.is_discourse_node(source.file):
            reason += " (the Discourse Graphs plugin will not see this line)"
        return Repair(kind, reason, evidence, edge)


def _end_line(graph: Graph, node: Node) -> int | None:
    """Return the line of the heading that ends the node's own text, or None if the note ends first."""
    outline, sections = graph.outline(node.file), graph.vault.note(node.file).sections
    later = range(node.section + 1, len(sections))
    ends = (number for number in later if outline.owners[number] != node or outline.scopes[number] == "candidate")
    return next((sections[number].line for number in ends), None)

"""Applies ignore comments and the configured severities to findings."""

from collections.abc import Iterator
from functools import cache, partial
from typing import TypeAlias

from mindnet.analysis.transit_edges import Transit
from mindnet.graph.graph import Graph
from mindnet.graph.select_nodes import own_edges, select
from mindnet.model.finding import OFF, Finding, Gap, Place
from mindnet.model.graph import Node
from mindnet.rules.registry import RULES

# A file, a code and a section: repeats of an ignore silence the same findings.
IgnoreKey: TypeAlias = tuple[str, str, int]


class Suppressor:
    """Gives each finding its configured severity, or "off" if an ignore comment silences it."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._vault = graph.vault
        self._transit = Transit(graph)
        self._severities = {code: rule.severity for code, rule in RULES.items()} | graph.vault.settings.severities
        self._ignores_in = cache(partial(_index_ignores, graph))
        self._select = cache(partial(select, graph))

    def apply(self, finding: Finding) -> tuple[Finding, set[IgnoreKey]]:
        """Returns the finding with its severity ("off" if it is silenced), and the ignores that it uses."""
        found = list(self._ignores_of(finding))
        severity = OFF if any(silences for _, _, silences in found) else self._severities[finding.code]
        used = {(file, finding.code, section) for file, section, _ in found}
        return finding._replace(severity=severity), used

    def allows(self, code: str, file: str, line: int) -> bool:
        """Whether a finding with this code at this place would be reported."""
        return self.apply(Finding(code, file, line, 0, "", ()))[0].severity != OFF

    def _ignores_of(self, finding: Finding) -> Iterator[tuple[str, int, bool]]:
        """Yields the file and section of each ignore that the finding uses, and whether that silences the finding."""
        code, is_about_node = finding.code, finding.template is not None
        if finding.gap:
            for node in finding.gap.chain:
                for section in self._sections_ignoring(code, node.file, node.line, whole_node=True):
                    if self._covers_chain(section, node, finding.gap):
                        # An ignore far from the gap counts as used, but does not silence it here.
                        yield node.file, section, node in finding.gap.beside or node.file == finding.file
            return
        for file, line, _ in finding.related or (Place(finding.file, finding.line),):
            for section in self._sections_ignoring(code, file, line, whole_node=is_about_node):
                selection = self._select(file, section)
                # A finding about a whole node stands at the node's first line.
                if line in selection.lines or (is_about_node and selection.nodes[0].line == line):
                    yield file, section, True

    def _sections_ignoring(self, code: str, file: str, line: int, *, whole_node: bool) -> set[int]:
        """Returns the sections that ignore the code and enclose the line.

        With `whole_node`, all sections of the node that starts at the line count too.
        """
        by_node = self._ignores_in(file).get(code)
        if not by_node:
            return set()
        note, owners = self._vault.note(file), self._graph.outline(file).owners
        around = {0, note.title or 0}
        number = note.section_at(line)
        while number > 0:
            around.add(number)
            number = note.sections[number].parent
        found = {section for section in around if section in by_node.get(owners[section].line, ())}
        return found.union(by_node.get(line, ())) if whole_node else found

    def _covers_chain(self, section: int, node: Node, gap: Gap) -> bool:
        """Whether an ignore in this section applies to the gap: `inspect-chains` on it could show the gap's chain."""
        selection = self._select(node.file, section)
        if node != selection.nodes[0] and node.section not in selection.sections:
            return False
        if len(gap.chain) == 1 or not selection.is_part:
            return True
        local, general = own_edges(self._graph, selection, node, note_links=True)
        members = {member.id for member in gap.chain}
        return any(not members.isdisjoint(self._transit.reached_by_edge(node.id, edge)) for edge in (*local, *general))


def _index_ignores(graph: Graph, file: str) -> dict[str, dict[int, set[int]]]:
    """Returns the sections that hold an ignore, by its code and then by the first line of their node."""
    index: dict[str, dict[int, set[int]]] = {}
    for ignore in graph.vault.note(file).ignores if graph.vault.has_note(file) else ():
        node = graph.outline(file).owners[ignore.section]
        index.setdefault(ignore.code, {}).setdefault(node.line, set()).add(ignore.section)
    return index

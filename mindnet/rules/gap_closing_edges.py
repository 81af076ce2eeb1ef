"""Lists the edges that a note could add to close its gaps, for fixes, completion and the review."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mindnet.analysis.dependencies import Dependencies
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import Dictionary, Slot, TemplateLink
from mindnet.model.finding import Finding, Gap
from mindnet.model.graph import Node


class Opening(NamedTuple):
    """An edge that `node` lacks, whose target is still to be chosen."""

    node: Node
    # The types that the edge may have, in the direction from the node. The first is the usual one.
    edge_types: tuple[str, ...]
    # What is missing, as in "the reason of decision_rationale".
    what: str
    # The slot that the other end must fit, or the very node that it must be.
    wanted: Slot | Node
    # The nodes that are in the chain already.
    chain: tuple[Node, ...] = ()
    # Any note can be a reason, so one that the node mentions need not be of a likely type.
    is_reason: bool = False

    def may_take(self, types: tuple[str, ...]) -> bool:
        return types == self.wanted.types if isinstance(self.wanted, Node) else self.wanted.takes(types)

    def takes(self, other: Node, *, is_mentioned: bool) -> bool:
        if isinstance(self.wanted, Node):
            return other == self.wanted
        is_free = other != self.node and other not in self.chain
        return is_free and ((is_mentioned and self.is_reason) or self.may_take(other.types))


def openings(graph: Graph, path: str, findings: Iterable[Finding]) -> Iterator[Opening]:
    """Yields the edges that nodes of this note could add to resolve the findings. Missing reasons come first."""
    dictionary = graph.vault.dictionary
    for finding in sorted(findings, key=lambda finding: not finding.lacks_reason):
        if finding.lacks_reason:
            yield from reason_openings(Dependencies(graph), graph.node(finding.about[0]))
        for part in finding.parts or (finding,):
            if part.gap:
                yield from (found for found in _for_a_gap(dictionary, part.gap) if found.node.file == path)


def far_types(dictionary: Dictionary, node: Node, edge_types: Iterable[str]) -> tuple[str, ...]:
    """Returns the node types that the templates expect at the other end of an edge of these types from `node`."""
    asked = set(edge_types)
    found = (
        name
        for template in dictionary.templates
        for link in template.links
        for near in link[:2]
        if link.edge_types
        and template.slots[near].takes(node.types)
        and asked & set(_read_from(dictionary, link, near))
        for name in template.slots[link.other_end(near)].node_types
    )
    return tuple(dict.fromkeys(found))


def _for_a_gap(dictionary: Dictionary, gap: Gap) -> Iterator[Opening]:
    template = next(template for template in dictionary.templates if template.name == gap.template)
    if gap.link:
        ends = [template.slot_number(slot) for slot in gap.link]
        link = TemplateLink(ends[0], ends[1], gap.wanted or None)
        for slot, node, other in zip(ends, gap.beside, gap.beside[::-1], strict=True):
            if edge_types := _read_from(dictionary, link, slot):
                yield Opening(node, edge_types, f"a link of {template.name}", other)
        return
    empty = template.slot_number(gap.slot)
    for link in template.links_at(empty):
        near = gap.nodes[link.other_end(empty)]
        if near and near in gap.beside and (edge_types := _read_from(dictionary, link, link.other_end(empty))):
            what = f"the {gap.slot} of {template.name}"
            yield Opening(near, edge_types, what, template.slots[empty], tuple(gap.chain))


def reason_openings(dependencies: Dependencies, node: Node) -> Iterator[Opening]:
    """Yields the edge that would give the node a reason, unless the dictionary has no edge type for that."""
    dictionary = dependencies.graph.vault.dictionary
    lists, vocabulary = dictionary.reasons, dictionary.vocabulary
    is_chosen = not lists.chosen_types.isdisjoint(node.types)
    giving = lists.premise_edges.backward | (lists.cause_edges.backward if is_chosen else frozenset())
    usual = dependencies.edge_to_write("based_on" if is_chosen else "supported_by")
    if edge_types := sorted((name for name in vocabulary.inverses if name in giving), key=lambda name: name != usual):
        likely = Slot("reason", (*far_types(dictionary, node, edge_types), *sorted(lists.fact_types)))
        yield Opening(node, tuple(edge_types), "a reason", likely, is_reason=True)


def _read_from(dictionary: Dictionary, link: TemplateLink, slot: int) -> tuple[str, ...]:
    vocabulary = dictionary.vocabulary
    if link.edge_types is None:
        return (vocabulary.canonical("related_to"),)
    return link.edge_types if slot == link.source else tuple(filter(None, map(vocabulary.inverse, link.edge_types)))

"""Finds the notes whose best match may differ after a change of the graph.

The nodes of a match are connected along adjacent slots. So a path of such slots leads from whatever has changed in a
match to each of its nodes, and the part of that path beyond the last change still exists after the change.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, permutations, product

from mindnet.analysis.transit_edges import Transit
from mindnet.analysis.validity import Validity
from mindnet.chains.search_plans import adjacent_slots
from mindnet.graph.change_detection import GraphChange
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import Template


def notes_to_match_again(graph: Graph, change: GraphChange) -> Iterator[str]:
    """Yields each note whose best match the change may have altered. `graph` is the graph after the change."""
    transit = Transit(graph)
    changed = (change.nodes.keys() - change.gone).union(transit.rerouted_nodes(change), _superseded(graph, change))
    for template in graph.vault.dictionary.templates:
        yield from (graph.node(node).file for node in _nodes_reached(transit, change, changed, template))


def _superseded(graph: Graph, change: GraphChange) -> Iterator[str]:
    """Returns the nodes that may have begun or ceased to be superseded, which hides or shows the gaps next to them."""
    validity = Validity(graph)
    files = set(filter(graph.vault.has_note, change.supersessions))
    for node in map(graph.node, change.nodes.keys() - change.gone):
        superseded = validity.neighbours(node, validity.lists.superseding_edges, outgoing=True)
        files.update(graph.node(other).file for other, _ in superseded)
    return (node.id for file in files for node in graph.outline(file).nodes)


def _nodes_reached(transit: Transit, change: GraphChange, changed: set[str], template: Template) -> Iterator[str]:
    def slots_of(node_id: str) -> set[int]:
        versions = change.nodes.get(node_id) or (transit.node(node_id),)
        return {slot for version in versions for slot in template.slots_taking(version.types)}

    # For each path of slots that begins at a change, the nodes that can stand in its last slot.
    ends: defaultdict[tuple[int, ...], set[str]] = defaultdict(set)
    for node in changed:
        for slot in slots_of(node):
            ends[slot,].add(node)
    for far, near in (ordered for pair in change.edges for ordered in permutations(pair)):
        for pair in product(slots_of(far), slots_of(near)):
            if near not in change.gone and _is_path(template, pair):
                ends[pair].add(near)
    if template.about:
        # A note of any type that leads to a node may stand in for the empty slot before that node.
        targets = {link.target for link in template.links if link.edge_types}
        touched = {end for pair in change.edges for end in pair} - change.gone
        for node in touched | transit.neighbours_of_all(change.nodes.keys() - change.gone):
            for slot in targets.intersection(slots_of(node)):
                ends[slot,].add(node)
    while ends:
        # Short paths come first, so that each path is extended only once.
        path = min(ends, key=len)
        yield from (nodes := ends.pop(path))
        onward = [slot for slot in range(len(template.slots)) if _is_path(template, (*path, slot))]
        for other, slot in product(transit.neighbours_of_all(nodes) if onward else (), onward):
            if template.slots[slot].takes(transit.node(other).types):
                ends[*path, slot].add(other)


def _is_path(template: Template, slots: tuple[int, ...]) -> bool:
    """Whether these slots form a path: all distinct, and each adjacent to the next if only they are filled."""
    near = adjacent_slots(template, sum(1 << slot for slot in set(slots)))
    return len(set(slots)) == len(slots) and all(near[first] >> second & 1 for first, second in pairwise(slots))

"""Whose best match a change of the graph can alter.

A match hangs together along slots that are next to each other. So from whatever changed in it, such a path leads to
the node that it is for, and the part of that path beyond the last change is still there afterwards.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise, permutations

from mindnet.analysis.shared_neighbours import SharedNeighbours, parts_of
from mindnet.analysis.transit_edges import Transit
from mindnet.analysis.validity import Validity
from mindnet.chains.score_bounds import CachedRelations
from mindnet.chains.search_plans import next_to
from mindnet.graph.footprints import GraphChange
from mindnet.graph.graph import Graph
from mindnet.model.dictionary import Template
from mindnet.model.graph import Node


def notes_to_match_again(graph: Graph, change: GraphChange) -> Iterator[str]:
    transit = Transit(graph)
    relations = CachedRelations(transit)
    changed = (change.nodes.keys() - change.gone).union(
        transit.rerouted_nodes(change), _felled_or_restored(graph, change)
    )
    for template in graph.vault.dictionary.templates:
        yield from (node.file for node in _nodes_reached(relations, change, changed, template))


def _felled_or_restored(graph: Graph, change: GraphChange) -> Iterator[str]:
    """The nodes that another may have begun or ceased to supersede. No gap next to a fallen node is asked about."""
    standing = Validity(graph)
    files = set(filter(graph.vault.has_note, change.supersessions))
    for node in map(graph.node, change.nodes.keys() - change.gone):
        superseded = standing.neighbours(node, standing.lists.superseding_edges, outgoing=True)
        files.update(graph.node(other).file for other, _ in superseded)
    return (node.id for file in files for node in graph.outline(file).nodes)


def _nodes_reached(
    relations: CachedRelations, change: GraphChange, changed: set[str], template: Template
) -> Iterator[Node]:
    look_up = relations.graph.node

    def slots_of(node_id: str) -> list[int]:
        versions = change.nodes.get(node_id) or (look_up(node_id),)
        return [number for number, slot in enumerate(template.slots) if any(slot.takes(v.types) for v in versions)]

    pending: list[tuple[str, tuple[int, ...]]] = [(node, (slot,)) for node in changed for slot in slots_of(node)]
    for pair in change.edges:
        for far, near in permutations(pair):
            paths = ((first, second) for first in slots_of(far) for second in slots_of(near))
            pending += [(near, path) for path in paths if near not in change.gone and _is_path(template, path)]
    if template.about:
        # A note of any type that leads to a node may stand in for the empty slot before that node.
        targets = {link.target for link in template.links if link.edge_types}
        around = {end for pair in change.edges for end in pair} - change.gone
        around.update(_neighbours(relations, change.nodes.keys() - change.gone, set()))
        pending += [(node, (slot,)) for node in around for slot in slots_of(node) if slot in targets]
    seen = set(pending)
    onward: dict[tuple[int, ...], list[int]] = {}
    crossed: dict[tuple[int, ...], set[SharedNeighbours]] = {}
    while pending:
        node_id, path = pending.pop()
        yield look_up(node_id)
        if path not in onward:
            onward[path] = [slot for slot in range(len(template.slots)) if _is_path(template, (*path, slot))]
            crossed[path] = set()
        for other in _neighbours(relations, [node_id], crossed[path]) if onward[path] else ():
            types = look_up(other).types
            for slot in onward[path]:
                if template.slots[slot].takes(types) and (state := (other, (*path, slot))) not in seen:
                    seen.add(state)
                    pending.append(state)


def _neighbours(relations: CachedRelations, nodes: Collection[str], crossed: set[SharedNeighbours]) -> Iterable[str]:
    """Goes through no fan twice."""
    for node in nodes:
        near, fans = parts_of(relations[node])
        yield from near
        yield from (end for fan in fans if fan not in crossed for end in fan.ends)
        crossed.update(fans)


def _is_path(template: Template, slots: tuple[int, ...]) -> bool:
    """Filling further slots only ever parts two that were next to each other."""
    near = next_to(template, sum(1 << slot for slot in set(slots)))
    return len(set(slots)) == len(slots) and all(near[first] >> second & 1 for first, second in pairwise(slots))

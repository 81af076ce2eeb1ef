"""Questions about the whole graph. NetworkX is slow to load, so only these functions import it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from mindnet.graph.graph import Graph
from mindnet.model.graph import Edge, Node

if TYPE_CHECKING:
    import networkx


def all_nodes(graph: Graph, edges: list[Edge]) -> list[Node]:
    """Those of the notes that are not excluded, and excluded ones that an edge points at. Sorted by id."""
    ids = {node.id for path in graph.vault.included_paths for node in graph.outline(path).nodes}
    ids.update(end for edge in edges for end in (edge.source, edge.target))
    return [graph.node(node_id) for node_id in sorted(ids)]


def to_networkx(nodes: Iterable[Node], edges: Iterable[Edge]) -> "networkx.MultiDiGraph[str]":
    import networkx

    result: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for node in nodes:
        result.add_node(node.id, type=node.type, types=node.types, label=node.label, file=node.file, line=node.line)
    for edge in edges:
        evidence = tuple((statement.file, statement.line) for statement in edge.statements)
        result.add_edge(edge.source, edge.target, key=edge.type, type=edge.type, evidence=evidence)
    return result


def knots(edges: list[Edge]) -> Iterator[tuple[list[str], list[Edge], list[Edge]]]:
    """Each set of nodes that all reach each other, with the edges of its shortest cycle, and its other edges."""
    first_edges = {(edge.source, edge.target): edge for edge in reversed(edges)}
    pairs = _without_dead_starts(sorted(first_edges))
    if not pairs:
        return
    import networkx

    directed: networkx.DiGraph[str] = networkx.DiGraph(pairs)
    for members in sorted(sorted(part) for part in networkx.strongly_connected_components(directed) if len(part) > 1):
        inside = set(members)
        following = {node: sorted(inside.intersection(directed[node])) for node in members}
        cycle = _shortest_cycle(following)
        on_cycle = {pair: first_edges[pair] for pair in pairwise([*cycle, cycle[0]])}
        others = ((source, target) for source in members for target in following[source])
        yield members, list(on_cycle.values()), [first_edges[pair] for pair in others if pair not in on_cycle]


def _without_dead_starts(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Drops what no cycle leads to. In most vaults that is everything, and NetworkX need not be loaded."""
    incoming = Counter(target for _, target in pairs)
    following: dict[str, list[str]] = {}
    for source, target in pairs:
        following.setdefault(source, []).append(target)
    free = [node for node in following if not incoming[node]]
    while free:
        for target in following.get(free.pop(), ()):
            incoming[target] -= 1
            if not incoming[target]:
                free.append(target)
    return [pair for pair in pairs if incoming[pair[0]]]


def _shortest_cycle(following: dict[str, list[str]]) -> list[str]:
    """Breadth first from each node in order, never deeper than the best cycle so far."""
    best: list[str] = []
    unused = dict(following)
    incoming = Counter(target for targets in following.values() for target in targets)
    for start in following:
        if start not in unused:
            continue
        best = _cycle_from(start, unused, len(best) - 1 if best else len(following)) or best
        # Every cycle through `start` is known now. What only it led to is on none, which keeps a long ring linear.
        finished = [start]
        while finished:
            for target in unused.pop(finished.pop(), ()):
                incoming[target] -= 1
                if not incoming[target]:
                    finished.append(target)
    return best


def _cycle_from(start: str, following: dict[str, list[str]], longest: int) -> list[str] | None:
    came_from, level = {start: start}, [start]
    for _ in range(longest):
        reached = []
        for node in level:
            for target in following.get(node, ()):
                if target == start:
                    cycle = [node]
                    while cycle[-1] != start:
                        cycle.append(came_from[cycle[-1]])
                    return cycle[::-1]
                if target not in came_from:
                    came_from[target] = node
                    reached.append(target)
        level = reached
    return None

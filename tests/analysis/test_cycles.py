"""`Cycles` against NetworkX on random graphs."""

import random
from itertools import permutations

import networkx
import pytest
from effort import effort

from mindnet.analysis.cycles import Cycles, strong_components
from mindnet.engine.engine import open_snapshot
from mindnet.model.graph import Edge
from mindnet.sources.vault_root import Root

TYPES = frozenset({"resulted_in", "caused_by"})


@pytest.mark.parametrize("seed", range(effort(6, 12)))
def test_groups_and_closing_edges_are_those_of_networkx(vault, seed):
    rng, names = random.Random(seed), [f"N{n:02}.md" for n in range(16)]
    expected = networkx.DiGraph([rng.sample(names, 2) for _ in range(14 + seed)])
    expected.add_nodes_from(names)
    files = dict.fromkeys(names, "")
    for source, target in expected.edges:
        file, edge_type, other = rng.choice([(source, "resulted_in", target), (target, "caused_by", source)])
        files[file] += f"{edge_type}:: [[{other}]]\n\n"
    cycles = Cycles(open_snapshot(Root(vault.write(files).path, ""), cache=False).graph, TYPES)
    components = {name: part for part in networkx.strongly_connected_components(expected) for name in part}
    for name in rng.sample(names, len(names)):
        group = cycles.group_of(name)
        assert (group.members if group else [name]) == sorted(components[name])
        if group:
            assert len(group.cycle) == min(map(len, networkx.simple_cycles(expected.subgraph(group.members))))
    for source, target in permutations(names, 2):
        assert cycles.would_close(Edge(source, "resulted_in", target, ())) == networkx.has_path(
            expected, target, source
        )
        assert not cycles.would_close(Edge(source, "guides", target, ()))


def test_strong_components_are_those_of_networkx():
    rng = random.Random(0)
    graphs = [[(str(rng.randrange(20)), str(rng.randrange(20))) for _ in range(size % 50)] for size in range(500)]
    ring_deeper_than_the_stack = [(str(number), str((number + 1) % 5000)) for number in range(5000)]
    for pairs in (*graphs, ring_deeper_than_the_stack):
        expected = [part for part in networkx.strongly_connected_components(networkx.DiGraph(pairs)) if len(part) > 1]
        assert sorted(map(sorted, strong_components(pairs))) == sorted(map(sorted, expected))

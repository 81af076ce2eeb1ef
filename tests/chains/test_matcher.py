"""The matcher against a brute-force reading of the rules in docs/chains.md."""

import random
from functools import cache
from itertools import combinations, pairwise, permutations, product

import pytest
from effort import effort
from hypothesis import given, settings
from hypothesis import strategies as st
from support import note

from mindnet.analysis import transit_edges as transit_module
from mindnet.analysis.transit_edges import Transit
from mindnet.chains import matcher as matcher_module
from mindnet.chains.matcher import Matcher
from mindnet.chains.score_bounds import CachedRelations
from mindnet.engine.engine import open_snapshot
from mindnet.model.dictionary import Slot, Template, TemplateLink
from mindnet.model.graph import Node
from mindnet.sources.vault_root import Root

INVERSES = {"causes": "caused_by", "caused_by": "causes", "near": "near", "cites": None}


class MemoryGraph:
    def __init__(self, types, edges, inactive=()):
        self.nodes = {
            name: Node(name, name, 0, 1, None, tuple(kinds), "rejected" if name in inactive else None)
            for name, kinds in types.items()
        }
        self.edges = edges
        self._relations = {name: {} for name in types}
        for source, kind, target in edges:
            self._relations[source].setdefault(target, set()).add(kind)
            self._relations[target].setdefault(source, set()).update({INVERSES[kind]} - {None})

    def node(self, name):
        return self.nodes[name]

    def relations(self, name):
        return self._relations[name]


@cache
def are_next_to_each_other(template, first, second, filled):
    def reachable(may_pass):
        seen, todo = {first}, [first]
        while todo:
            slot = todo.pop()
            for link in template.links:
                for here, there in (link[:2], link[1::-1]):
                    if here == slot and there not in seen:
                        seen.add(there)
                        todo += [there] if may_pass(there) else []
        return second in seen

    return reachable(lambda slot: slot not in filled) or not reachable(lambda slot: True)


def hangs_together(graph, template, placed):
    reached = [next(iter(placed))]
    for slot in reached:
        reached += [
            other
            for other in placed
            if other not in reached
            and placed[other] in graph.relations(placed[slot])
            and are_next_to_each_other(template, slot, other, frozenset(placed))
        ]
    return len(reached) == len(placed)


def is_satisfied(graph, link, placed):
    ends = (placed.get(link.source), placed.get(link.target))
    return any(
        ((source, target) == ends and (link.edge_types is None or kind in link.edge_types))
        or ((target, source) == ends and (link.edge_types is None or INVERSES[kind] in link.edge_types))
        for source, kind, target in graph.edges
    )


def brute_force(graph, template, name, required, through):
    count = len(template.slots)
    usable = [other for other, node in graph.nodes.items() if other == name or not node.inactive]
    fitting = [[other for other in usable if slot.takes(graph.nodes[other].types)] for slot in template.slots]
    matches = []
    for size in range(1, count + 1):
        for slots in combinations(range(count), size):
            for names in product(*(fitting[slot] for slot in slots)):
                if name not in names or len(set(names)) < size:
                    continue
                placed = dict(zip(slots, names, strict=True))
                if hangs_together(graph, template, placed):
                    links = sum(is_satisfied(graph, link, placed) for link in template.links)
                    score = 2 * size + 10 * links - (5 * (len(template.links) - links) if required else 0)
                    order = [(slot not in placed, placed.get(slot)) for slot in range(count)]
                    matches.append((-score, -links, order, set(names)))
    larger = [match for match in matches if len(match[3]) > 1]
    groups = [larger] if through is None else [[m for m in larger if m[3] & wanted] for wanted in through]
    chosen = next(filter(None, groups), None) if larger else matches
    if not chosen:
        return None
    score, _, order, _ = min(chosen)
    return -score, [node for _, node in order]


def found(match):
    return match and (match.score, [node and node.id for node in match.nodes])


@st.composite
def worlds(draw):
    rng = draw(st.randoms(use_true_random=True))
    kinds = "xyz"[: rng.randint(1, 3)]
    names = list("abcdef"[: rng.randint(2, 6)])
    types = {name: rng.sample(kinds, rng.choice([1, 1, 1, len(kinds)])) for name in names}
    pairs = [rng.sample(names, 2) for _ in range(rng.randint(0, 12))]
    edges = [(source, rng.choice(list(INVERSES)), target) for source, target in pairs]
    graph = MemoryGraph(types, edges, [name for name in names if rng.random() < 0.1])
    return graph, any_template(rng, kinds, 5), rng.random() < 0.5, rng


def any_template(rng, kinds, most_slots):
    count = rng.randint(1, most_slots)
    slots = tuple(Slot(f"s{n}", tuple(rng.sample(kinds, rng.choice([0, 1, 1])))) for n in range(count))
    allowed = [None, ("causes",), ("causes",), ("causes", "caused_by"), ("near", "cites")]
    ends = [rng.sample(range(count), 2) for _ in range(rng.randint(0, 6) if count > 1 else 0)]
    links = tuple(TemplateLink(source, target, rng.choice(allowed)) for source, target in ends)
    return Template("t", slots, links)


@settings(max_examples=effort(60, 120))
@given(worlds())
def test_the_matcher_equals_brute_force(world):
    graph, template, required, rng = world
    matcher = Matcher(CachedRelations(graph), template, links_required=required)
    for name, node in graph.nodes.items():
        groups = {other: rng.randrange(3) for other in sorted(graph.relations(name))}
        through = rng.choice([None, [{other for other in groups if groups[other] == group} for group in (0, 1)]])
        match = matcher.best(node, through)
        assert found(match) == brute_force(graph, template, name, required, through)
        assert match is None or match.exhaustive


@settings(max_examples=effort(30, 60))
@given(worlds(), st.integers(0, 60))
def test_a_spent_budget_still_gives_a_valid_match(world, budget):
    graph, template, required, _ = world
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matcher_module, "STEP_BUDGET", budget)
        match = Matcher(CachedRelations(graph), template, links_required=required).best(graph.nodes["a"])
    best = brute_force(graph, template, "a", required, None)
    assert (match is None) == (best is None)
    if match:
        placed = {slot: node.id for slot, node in enumerate(match.nodes) if node}
        assert "a" in placed.values()
        assert len(set(placed.values())) == len(placed)
        assert hangs_together(graph, template, placed)
        assert found(match) == best or not match.exhaustive


def with_transit_edges(types, edges):
    """Tries every path. `causes` and `cites` are the forward types, and `t` is the transit type."""
    forward = {(b, "causes", a) if kind == "caused_by" else (a, kind, b) for a, kind, b in edges if kind != "near"}
    passing = [name for name in types if "t" in types[name]]
    return edges + [
        (first, kind, last)
        for count in range(1, 5)
        for inside in permutations(passing, count)
        for kind in ("causes", "cites")
        if all((a, kind, b) in forward for a, b in pairwise(inside))
        for first, last in permutations([name for name in types if name not in inside], 2)
        if (first, kind, inside[0]) in forward and (inside[-1], kind, last) in forward
    ]


def written_out(vault, types, edges):
    rows = "".join(f"| {name} | {inverse or '-'} |\n" for name, inverse in INVERSES.items())
    files = {
        ".mindnet.yaml": "transitTypes: [t]",
        "dictionary/edge_vocabulary.md": f"| Canonical | Inverse |\n|-|-|\n{rows}",
    }
    for name in types:
        body = "\n\n".join(f"> [!edge] {kind}: [[{b}]]" for a, kind, b in edges if a == name)
        files[name] = note(f"[{', '.join(types[name])}]", body)
    return open_snapshot(Root(vault.write(files).path, ""), cache=False).graph


@pytest.mark.parametrize("seed", range(effort(15, 30)))
def test_through_transit_notes_the_matcher_equals_brute_force(vault, monkeypatch, seed):
    rng = random.Random(seed)
    names = [f"{letter}.md" for letter in rng.sample("abcdefg", 7)]
    types = {name: rng.choice(["x", "y", "t", "t", "tx"]) for name in names}
    edges = [(a, rng.choice([*INVERSES, "causes"]), b) for a, b in (rng.sample(names, 2) for _ in range(seed % 13))]
    if seed % 3 == 0:
        types |= dict.fromkeys(names[1:-1], "t")
        edges = edges[:3] + [(a, "causes", b) for a, b in pairwise(names)]
    graph = written_out(vault, types, edges)
    expected = MemoryGraph(types, with_transit_edges(types, edges))
    template, required = any_template(rng, "xyt", 3 if seed % 3 == 0 else 4), rng.random() < 0.5
    through = {name: rng.choice([None, [set(sorted(expected.relations(name))[::2])]]) for name in names}
    best = {name: brute_force(expected, template, name, required, through[name]) for name in names}
    # With few ends allowed, even these small graphs have shared neighbours.
    for few in (0, 2, 32):
        monkeypatch.setattr(transit_module, "_MOST_COPIED", few)
        transit = Transit(graph)
        matcher = Matcher(CachedRelations(transit), template, links_required=required)
        for name in names:
            assert dict(transit.relations(name)) == expected.relations(name)
            assert found(matcher.best(graph.node(name), through[name])) == best[name]
            for other in expected.relations(name).keys() - graph.relations(name).keys():
                route = transit.route(name, other)
                path = [route.source, *(node.id for node in route.via), route.target]
                assert {path[0], path[-1]} == {name, other}
                assert [{leg[0].source, leg[0].target} for leg in route.legs] == list(map(set, pairwise(path)))


@pytest.mark.parametrize("seed", range(effort(3, 10)))
def test_shared_neighbours_give_the_matches_that_edges_written_out_give(vault, monkeypatch, seed):
    """Too large for brute force, which vouches for the matcher on plain edges."""
    monkeypatch.setattr(transit_module, "_MOST_COPIED", 2)
    rng = random.Random(seed)
    hubs, others = ["t0.md", "t1.md", "t2.md"], [f"n{number:02}.md" for number in range(12)]
    types = dict.fromkeys(hubs, "t") | {name: rng.choice("xy") for name in others}
    pairs = [(rng.choice(hubs), rng.choice(others)) for _ in range(24)] + [rng.sample(list(types), 2) for _ in range(6)]
    edges = [(a, rng.choice(["causes", "caused_by", "cites"]), b) for a, b in (rng.sample(pair, 2) for pair in pairs)]
    graphs = Transit(written_out(vault, types, edges)), MemoryGraph(types, with_transit_edges(types, edges))
    for _ in range(12):
        template = any_template(rng, "xy", 4)
        shared, plain = (Matcher(CachedRelations(graph), template, links_required=True) for graph in graphs)
        for name in types:
            assert found(shared.best(graphs[0].node(name))) == found(plain.best(graphs[1].node(name)))


def hub_world(kinds, edge_kinds):
    """600 neighbours of the hub, each with two more edges among themselves."""
    names = [f"n{number:04}" for number in range(600)]
    types = {name: [kinds[number % len(kinds)]] for number, name in enumerate(names)} | {"hub": [kinds[2 % len(kinds)]]}
    edges = [(name, edge_kinds[number // 5 % len(edge_kinds)], "hub") for number, name in enumerate(names)]
    for number, name in enumerate(names):
        for step in (1, 234):
            edges.append((name, edge_kinds[number // 7 % len(edge_kinds)], names[(number + step) % 600]))
    return MemoryGraph(types, edges)


def five_slots(kinds, extra=()):
    slots = tuple(Slot(f"s{number}", (kind,) if kind else ()) for number, kind in enumerate(kinds))
    ends = [(0, 1), (1, 2), (2, 3), (3, 4), *extra]
    return Template("five", slots, tuple(TemplateLink(source, target, ("causes",)) for source, target in ends))


@pytest.mark.parametrize("extra", [(), [(4, 0)], [(1, 3)]], ids=["line", "ring", "join"])
@pytest.mark.parametrize("kinds", ["vwxyz", "vwxvw", "xwxwx"])
@pytest.mark.parametrize("edge_kinds", [["causes", "caused_by", "near"], ["near"]], ids=["causal", "no-cause"])
def test_a_hub_stays_exhaustive(monkeypatch, edge_kinds, kinds, extra):
    """A fifth of the budget for a fifth of the 3,000 neighbours that the benchmark's hub has."""
    monkeypatch.setattr(matcher_module, "STEP_BUDGET", matcher_module.STEP_BUDGET // 5)
    graph = hub_world("vwxyz", edge_kinds)
    for name in ("hub", "n0001"):
        match = Matcher(CachedRelations(graph), five_slots(kinds, extra), links_required=True).best(graph.nodes[name])
        assert match.exhaustive
        assert len(match.filled) == 5


def test_ten_slots_that_take_anything_end_with_a_match_that_says_so(monkeypatch):
    monkeypatch.setattr(matcher_module, "STEP_BUDGET", matcher_module.STEP_BUDGET // 10)
    graph = hub_world("x", ["near"])
    template = Template("loose", tuple(Slot(f"s{number}", ()) for number in range(10)), ())
    match = Matcher(CachedRelations(graph), template, links_required=False).best(graph.nodes["hub"])
    assert not match.exhaustive
    assert len(match.filled) == 10

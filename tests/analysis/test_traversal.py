"""`Traversal` against the definitions, worked out by brute force on random vaults."""

import random

import pytest
from effort import effort
from support import note

from mindnet.analysis import nearest_fallen_premise as search
from mindnet.analysis import transit_edges
from mindnet.analysis.nearest_fallen_premise import nearest_doubt
from mindnet.analysis.traversal import Traversal
from mindnet.analysis.validity import MOST_NAMED
from mindnet.engine.engine import open_snapshot
from mindnet.sources.vault_root import Root

TYPES = ["decision", "claim", "task", "source", "insight"]
STATUSES = [*["accepted"] * 6, "rejected", "deprecated", "proposed", "done"]
INVERSES = {
    "foundation_for": "based_on",
    "supports": "supported_by",
    "resulted_in": "caused_by",
    "supersedes": "superseded_by",
    "amends": "amended_by",
    "contradicts": "contradicts",
}


def reasons_of(vault):
    return Traversal(open_snapshot(Root(vault.path, ""), cache=False).graph)


class Model:
    def __init__(self, seed):
        rng = random.Random(seed)
        self.notes = {
            f"{n:02}.md": (rng.choice([*TYPES, *["meeting"] * 4 * (seed % 2)]), rng.choice(STATUSES)) for n in range(14)
        }
        kinds = rng.choices(list(INVERSES), [4, 2, 3, rng.choice([1, 12]), 1, 1], k=24)
        self.edges = {(kind, *rng.sample(sorted(self.notes), 2)) for kind in kinds}
        self.bodies = dict.fromkeys(self.notes, "")
        for kind, source, target in sorted(self.edges):
            file, written, other = rng.choice([(source, kind, target), (target, INVERSES[kind], source)])
            self.bodies[file] += f"{written}:: [[{other}]]\n\n"

    def files(self):
        return {name: note(kind, self.bodies[name], status=status) for name, (kind, status) in self.notes.items()}

    def is_fact(self, name):
        return self.notes[name][0] == "source" or self.notes[name] == ("task", "done")

    def is_inactive(self, name):
        return self.notes[name][1] in ("rejected", "deprecated")

    def after(self, name):
        found = [s for s in self.notes if ("supersedes", s, name) in self.edges and self.notes[s][1] != "rejected"]
        return [s for s in found if self.notes[s][1] != "proposed"] or (found if self.is_inactive(name) else [])

    def has_fallen(self, name):
        return self.is_inactive(name) or bool(self.after(name))

    def last(self, name):
        reached = set(self.after(name))
        for _ in self.notes:
            reached |= {later for other in reached for later in self.after(other)}
        return sorted(other for other in reached if not self.after(other))

    def contradict(self, first, second):
        return bool({("contradicts", first, second), ("contradicts", second, first)} & self.edges)

    def state(self, name):
        disputed = not self.is_fact(name) and any(
            self.contradict(name, o) and not self.has_fallen(o) for o in self.notes
        )
        return "fallen" if self.has_fallen(name) else "disputed" if disputed else None

    def beyond(self, start, kind):
        reached = set()
        for _ in range(5):
            passing = {start, *(name for name in reached if self.notes[name][0] == "meeting")}
            reached = {target for found, source, target in self.edges if found == kind and source in passing}
        return reached

    def rests(self, name, premise):
        kinds = ["foundation_for", "supports", *["resulted_in"] * (self.notes[name][0] in ("decision", "task"))]
        opposes = {("supersedes", name, premise), ("amends", name, premise)} & self.edges
        joined = name != premise and any(name in self.beyond(premise, kind) for kind in kinds)
        return joined and not (self.is_fact(name) or opposes or self.contradict(name, premise))

    def nearest_doubt(self, start):
        seen, level = {start}, {start}
        for depth in range(1, len(self.notes)):
            level = {premise for premise in self.notes for name in level if self.rests(name, premise)} - seen
            if any(map(self.state, level)):
                return depth
            seen |= level
        return None

    def depths(self, start):
        depths = {start: 0}
        for depth in range(len(self.notes)):
            level = [name for name in depths if depths[name] == depth]
            for name in self.notes:
                if not self.has_fallen(name) and any(self.rests(name, premise) for premise in level):
                    depths.setdefault(name, depth + 1)
        return {name: depth for name, depth in depths.items() if depth}


@pytest.mark.parametrize("seed", range(effort(24, 60)))
def test_every_answer_is_the_definitions_in_any_order_of_asking(vault, monkeypatch, seed):
    monkeypatch.setattr(transit_edges, "_MOST_COPIED", [1, 32][seed // 2 % 2])
    monkeypatch.setattr(search, "_CHECKED_IN_ORDER", 0)
    vault.write({".mindnet.yaml": "transitTypes: [meeting]"})
    model = Model(seed)
    reasons = reasons_of(vault.write(model.files()))
    for name in random.Random(seed).sample(sorted(model.notes), len(model.notes)):
        node = reasons.graph.node(name)
        doubt = reasons.doubt(node)
        assert (doubt and doubt.state) == model.state(name)
        assert [found.id for found in reasons.successors(node)] == model.last(name)[:MOST_NAMED]
        assert [found.premise.id for found in reasons.premises(node)] == [
            p for p in model.notes if model.rests(name, p)
        ]
        assert {branch.node.id: branch.depth for branch in reasons.impact([node])} == model.depths(name)
        assert reasons.has_premise(node) == any(model.rests(name, premise) for premise in model.notes)
        found = nearest_doubt(reasons, [node])
        assert (found and found.depth) == model.nearest_doubt(name)
        assert reasons.has_fallen(node) == bool(model.has_fallen(name))


def test_of_many_successors_the_first_few_are_named(vault):
    files = {f"New {n}.md": f"supersedes:: [[{'Old' if n % 2 else 'Between'}]]" for n in range(9)}
    reasons = reasons_of(vault.write(files | {"Old.md": "superseded by:: [[Between]]", "Between.md": ""}))
    assert [node.label for node in reasons.successors(reasons.graph.node("Between.md"))] == [
        f"New {n}" for n in (0, 2, 4, 6, 8)
    ]
    doubt = reasons.doubt(reasons.graph.node("Old.md"))
    assert [node.label for node in doubt.successors] == [f"New {n}" for n in range(5)]


def test_the_tree_of_reasons_ends_at_what_has_fallen(vault):
    reasons = reasons_of(
        vault.write(
            {
                "Plan.md": note("decision", "based on:: [[Wrong]], [[Right]]", status="rejected"),
                "Wrong.md": note("claim", "based on:: [[Hidden]]", status="rejected"),
                "Right.md": note("claim", "based on:: [[Book]], [[Plan]]"),
                "Book.md": note("source", "based on:: [[Hidden]]"),
                "Hidden.md": "",
            }
        )
    )
    tree = reasons.premise_tree([reasons.graph.node("Plan.md")])
    assert [(branch.parent.label, branch.node.label, branch.depth) for branch in tree] == [
        ("Plan", "Right", 1),
        ("Plan", "Wrong", 1),
        ("Right", "Book", 2),
    ]


def test_a_chain_deeper_than_the_stack(vault):
    count = 1500
    sections = (f"## S{n}\n> [!section] claim\n\nbased on:: [[#S{max(n - 1, 0)}]]\n\n" for n in range(count))
    versions = (f"## V{n}\n> [!section] claim\n\nsupersedes:: [[#V{max(n - 1, 0)}]]\n\n" for n in range(count))
    reasons = reasons_of(vault.write({"A.md": "".join(sections), "B.md": "".join(versions)}))
    node = reasons.graph.node
    assert list(reasons.impact([node("A.md#S0")]))[-1].depth == count - 1
    assert list(reasons.premise_tree([node(f"A.md#S{count - 1}")]))[-1].depth == count - 1
    assert reasons.successors(node("B.md#V0")) == (node(f"B.md#V{count - 1}"),)

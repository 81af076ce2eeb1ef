"""Random commands on random vaults in every dialect change the graph by just what was asked.

Set MINDNET_TEST_STEPS for a long run: each 12 steps are one more vault.
"""

import random
import re
from typing import NamedTuple

import pytest
from effort import LONG_STEPS

from mindnet.engine.engine import open_snapshot
from mindnet.sources.vault_root import find_root

STEPS = 12
DIALECTS = {
    "callout": "> [!edge] {type}: [[{name}]]",
    "field": "{type}:: [[{name}]]",
    "bracket": "It [{type}:: [[{name}]]] often.",
    "markdown": "- {type}:: [it](/{name}.md)",
    "list": "- {type} [[{name}]]",
    "rel": "So [[rel:{type}|{name}]].",
    "alias": "So [[{name}|it @{type}]].",
    "property": '{type}:\n  - "[[{name}]]"',
}
SEEDS = range(max(LONG_STEPS // STEPS, len(DIALECTS)))
RECORD_HEADS = [
    "# {title}\n\n## Status\n\n{status}\n",
    "# {title}\n\n## Status\n\n- 2020-01-01: Draft\n- 2020-02-01: {status}\n",
    "# {title}\n\n**Status:** {status} (2020-02-01)\n",
    "# {title}\n\n- Status: {status}\n- Date: 2020-01-01\n",
    "# {title}\n\n| | |\n|-|-|\n| Status | {status} |\n| Supersedes | N/A |\n| Superseded by | N/A |\n",
    "---\nstatus: {status}\nsupersedes: []\n---\n# {title}\n",
    "---\nstatus: {status}\n---\n# {title}\n\n## Status\n\n{status}\n",
]
RECORD_BODY = "\n## Context\n\nIt is damp.\n\n## Decision\n\nWe act.\n\n## Consequences\n\nIt dries.\n"
# Each type that is asked for, with the type of the edge in the graph and whether that runs the other way.
TYPES = {
    "supports": ("supports", False),
    "based_on": ("foundation_for", True),
    "causes": ("resulted_in", False),
    "depends_on": ("required_by", True),
    "amends": ("amends", False),
    "supersedes": ("supersedes", False),
}
FALLEN = ["superseded", "deprecated", "withdrawn"]
# The only reasons for which a command may be refused here.
REFUSALS = "close a circle|schema prohibits|would contradict|supersedes nothing"


class State(NamedTuple):
    nodes: set
    edges: set
    statuses: dict


def state_of(vault):
    """Read afresh, without a record's parts and the edges that join them to it."""
    graph = open_snapshot(find_root(vault.path), cache=False).graph
    outlines = [graph.outline(path) for path in graph.vault.notes.included_paths]
    nodes = {node.id for outline in outlines for node in outline.listed_nodes}
    edges = {edge[:3] for edge in graph.all_edges() if {edge.source, edge.target} <= nodes}
    return State(nodes, edges, {node: own.text for outline in outlines for node, own in outline.own_statuses.items()})


def random_note(rng, name, dialect):
    others = [f"N{number}" for number in range(5) if f"N{number}" != name]
    dialect = rng.choice([dialect, dialect, *DIALECTS])
    types = rng.sample(["supports", "causes", "amends"], rng.randrange(3))
    edges = [DIALECTS[dialect].format(type=edge_type, name=rng.choice(others)) for edge_type in types]
    properties, body = (edges, []) if dialect == "property" else ([], edges)
    form = rng.choice(["status: active", "metadata:\n  status: active", "status:: active", None])
    (body if form == "status:: active" else properties).extend(filter(None, [form]))
    body.append(f"See [[{rng.choice(others)}]] and `[[code]]`. #tag ^id")
    if rng.random() < 0.5:
        body += ["## Part\n> [!section] claim", rng.choice(["status:: active", "**Status:** Active", "It is so."])]
    return "---\n" + "\n".join(["type: claim", *properties]) + "\n---\n" + "\n\n".join(body) + rng.choice(["", "\n"])


def random_files(rng, dialect):
    files = {f"N{number}.md": random_note(rng, f"N{number}", dialect) for number in range(5)}
    head = rng.choice(RECORD_HEADS)
    for number in range(1, 5):
        text = head.format(title=f"{number}. Step", status=rng.choice(["Accepted", "Proposed"]))
        files[f"adr/000{number}-step-{'abcd'[number - 1]}.md"] = text + RECORD_BODY
    if rng.random() < 0.5:
        files[".obsidian/app.json"] = "{}"
    return {
        name: rng.choice([text, text, "\ufeff" + text.replace("\n", "\r\n")]) if name.endswith(".md") else text
        for name, text in files.items()
    }


def edge_of(source, edge_type, target):
    name, is_reversed = TYPES[edge_type]
    return (target, name, source) if is_reversed else (source, name, target)


def link(rng, state, _):
    (source, target), edge_type = rng.sample(sorted(state.nodes), 2), rng.choice(list(TYPES))
    return ["link", source, edge_type, target], state._replace(edges=state.edges | {edge_of(source, edge_type, target)})


def unlink(rng, state, step):
    if not state.edges:
        return link(rng, state, step)
    edge = rng.choice(sorted(state.edges))
    return ["link", *edge, "--remove"], state._replace(edges=state.edges - {edge})


def mark(rng, state, _):
    (node, other), status = rng.sample(sorted(state.nodes), 2), rng.choice([*FALLEN, "accepted", "accepted"])
    by = ["--by", other] if status in FALLEN and rng.random() < 0.6 else []
    edges, statuses = set(state.edges), state.statuses | {node: status}
    if by:
        edges.add((other, "supersedes", node))
    if status == "accepted":
        if state.statuses.get(node) == "superseded":
            edges = {edge for edge in edges if edge[1:] != ("supersedes", node)}
        for old in (target for source, edge_type, target in edges if (source, edge_type) == (node, "supersedes")):
            statuses[old] = statuses[old] if statuses.get(old) in FALLEN else "superseded"
    return ["mark", node, status, *by], State(state.nodes, edges, statuses)


def next_number(state):
    return 1 + max(int(node[4:8]) for node in state.nodes if node.startswith("adr/"))


def new(rng, state, step):
    other, edge_type = rng.choice(sorted(state.nodes)), rng.choice(["supersedes", "based_on"])
    arguments = ["new", f"fresh{'x' * step}", f"--{edge_type.replace('_', '-')}", other, "--status", "proposed"]
    if rng.random() < 0.5:
        path, place = f"adr/{next_number(state):04}-{arguments[1]}.md", ["--in", "adr"]
        edge_type = "depends_on" if edge_type == "based_on" and other.startswith("adr/") else edge_type
    else:
        path, place = f"{arguments[1]}.md", ["--type", "claim", "--in", "."]
    edges = state.edges | {edge_of(path, edge_type, other)}
    return arguments + place, State(state.nodes | {path}, edges, state.statuses | {path: "proposed"})


def move(rng, state, step):
    old = rng.choice(sorted(node for node in state.nodes if "#" not in node))
    path = f"{old[:9]}moved{'x' * step}.md" if old.startswith("adr/") else f"{rng.choice(['', 'sub/'])}M{step}.md"
    where = f"./{path}"
    if old.startswith("adr/") and rng.random() < 0.7:
        path, where = f"adr/{next_number(state):04}{old[8:]}", "--renumber"

    def moved(node):
        return path + node.removeprefix(old) if node.partition("#")[0] == old else node

    edges = {(moved(source), edge_type, moved(target)) for source, edge_type, target in state.edges}
    statuses = {moved(node): status for node, status in state.statuses.items()}
    return ["mv", old, where], State(set(map(moved, state.nodes)), edges, statuses)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_command_changes_the_graph_by_just_what_was_asked(vault, seed):
    rng = random.Random(seed)
    state, made = state_of(vault.write(random_files(rng, list(DIALECTS)[seed % len(DIALECTS)]))), 0
    for step in range(STEPS):
        arguments, expected = rng.choice([link, link, link, unlink, mark, mark, mark, new, move])(rng, state, step)
        before, result = vault.contents(), vault.run(*arguments)
        after = vault.contents()
        if result.code:
            assert re.search(REFUSALS, result.err), (arguments, result.err, before)
            assert after == before
            continue
        state, made = state_of(vault), made + 1
        assert state == expected, (arguments, {name: data for name, data in after.items() if before.get(name) != data})
        for name in before.keys() & after.keys():
            assert before[name] == after[name] or name in result.out
            assert after[name].startswith(b"\xef\xbb\xbf") == before[name].startswith(b"\xef\xbb\xbf")
            if b"\r\n" in before[name]:
                assert b"\n" not in after[name].replace(b"\r\n", b"")
        if arguments[0] in ("link", "mark"):
            assert vault.json(*arguments)["files"] == []
    assert made > STEPS // 2

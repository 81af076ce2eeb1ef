import json
import random

import pytest
from effort import effort
from records import record, sound_records
from support import note

from mindnet.analysis import nearest_fallen_premise as search
from mindnet.analysis import transit_edges
from mindnet.analysis.nearest_fallen_premise import nearest_doubt
from mindnet.analysis.traversal import Traversal
from mindnet.engine.engine import open_snapshot
from mindnet.sources.vault_root import Root

PLUGIN = ".obsidian/plugins/discourse-graphs/data.json"
DISCOURSE = {
    PLUGIN: json.dumps(
        {"nodeTypes": [{"id": "claim", "name": "Claim"}], "relationTypes": [{"id": "r1", "label": "opposes"}]}
    ),
    "Old.md": "---\nnodeTypeId: claim\nnodeInstanceId: old\n---\n",
    "New.md": "---\nnodeTypeId: claim\nnodeInstanceId: new\n---\n",
}
RELATION = {"relations": {"k": {"source": "new", "type": "r1", "destination": "old"}}}
DOUBTS = {
    "a status": {"Old.md": "---\nstatus: [draft, '[[Statuses/Rejected]]']\n---"},
    "an own status": {
        "Old.md": "---\nstatus: Gone for good\n---",
        ".mindnet.yaml": "inactiveStatuses: [gone-for-good]",
    },
    "a successor": {"New.md": "> [!edge] Supersedes\n> [[Old]]"},
    "its own word": {"Old.md": "superseded by:: [[New]]"},
    "an alias in a list": {"New.md": "- ersetzt [[Old]]"},
    "a decorated type": {"New.md": "🔥 Refutes:: [[Old]]"},
    "a record's status": sound_records("adr/") | {"adr/0001-pots.md": record("pots", "Deprecated")},
    "a record's relation": sound_records("adr/") | {"adr/0002-hose.md": record("hose", "Accepted\n\nSupersedes ADR-1")},
    "a discourse relation": DISCOURSE | {"relations.json": json.dumps(RELATION)},
    "a discourse property": DISCOURSE | {"New.md": "---\nnodeTypeId: claim\nnodeInstanceId: new\nr1: '[[Old]]'\n---"},
    "a joined section": {
        "Old.md": "## Objection\nNo.",
        ".mindnet.yaml": "nodeTypes: {claim: {headings: {any: Objection}, joinedBy: refutes}}",
    },
}


def reasons_of(vault):
    return Traversal(open_snapshot(Root(vault.path, ""), cache=False).graph)


def chain(count, name="N"):
    return {f"{name}{n}.md": note("claim", f"based on:: [[{name}{n + 1}]]") for n in range(count)}


@pytest.mark.parametrize("files", DOUBTS.values(), ids=DOUBTS)
def test_a_doubt_is_found_from_afar_however_it_is_stated(vault, files):
    premise = "adr/0001-pots" if "adr/0001-pots.md" in files else "Old"
    last = {"N30.md": note("claim", f"based on:: [[{premise}]]"), "Old.md": "", "New.md": ""}
    reasons = reasons_of(vault.write(chain(30) | last | files))
    found = nearest_doubt(reasons, [reasons.graph.node("N0.md")])
    assert (found.doubt.node.id, found.depth, found.support.dependant.id) == (f"{premise}.md", 31, "N30.md")


@pytest.mark.parametrize("elsewhere", [{}, chain(3, "M") | {"M3.md": note("claim", status="refuted")}])
def test_premises_that_no_doubt_reaches_are_not_loaded(vault, monkeypatch, elsewhere):
    reasons, loaded = reasons_of(vault.write(chain(200) | elsewhere)), set()
    read = reasons.graph.vault.note
    monkeypatch.setattr(reasons.graph.vault, "note", lambda path: loaded.add(path) or read(path))
    assert nearest_doubt(reasons, [reasons.graph.node("N0.md")]) is None
    assert 0 < len(loaded) < 20


@pytest.mark.parametrize("seed", range(effort(6, 12)))
def test_the_two_searches_meet_at_a_nearest_doubt(vault, monkeypatch, seed):
    monkeypatch.setattr(search, "_CHECKED_IN_ORDER", 0)
    monkeypatch.setattr(transit_edges, "_MOST_COPIED", [1, 32][seed % 2])
    rng, names = random.Random(seed), [f"N{n}.md" for n in range(120)]
    files = {".mindnet.yaml": "transitTypes: [meeting]"}
    for name in names:
        body = "".join(f"based on:: [[{other}]]\n\n" for other in rng.sample(names, rng.choice([1, 2, 2])))
        body += f"contradicts:: [[{rng.choice(names)}]]" * (rng.random() < 0.005)
        kind = rng.choices(["claim", "meeting", "source"], [20, 3, 1])[0]
        files[name] = note(kind, body, status="refuted" if name in names[: 1 + seed % 3] else "accepted")
    reasons = reasons_of(vault.write(files))
    standing = [node for node in map(reasons.graph.node, names) if not reasons.doubt(node)]
    for node in standing:
        start = dict.fromkeys([node, *rng.sample(standing, seed % 2)])
        depths = {branch.node: branch.depth for branch in reasons.premise_tree(start)}
        nearest = min((depth for node, depth in depths.items() if reasons.doubt(node)), default=None)
        found = nearest_doubt(reasons, start)
        assert (found and found.depth) == nearest
        if found:
            assert depths[found.doubt.node] == nearest
            assert (found.support.premise, depths.get(found.support.dependant, 0)) == (found.doubt.node, nearest - 1)

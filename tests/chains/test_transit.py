"""Chains through transit notes, as a user sees them. test_matcher.py compares the matches with brute force."""

import json
import random

import pytest
from effort import effort
from support import note, whole_chains

from mindnet.analysis import transit_edges as transit_module
from mindnet.analysis.transit_edges import Transit
from mindnet.analysis.transit_neighbours import RelationsWithShared
from mindnet.chains.score_bounds import Bounds
from mindnet.engine.engine import Engine, open_snapshot
from mindnet.engine.merge_findings import chain_gaps
from mindnet.sources.vault_root import Root

SETTINGS = {".mindnet.yaml": "transitTypes: [Meeting]"}
CHAIN = SETTINGS | {
    "Outage.md": note("experience", "causes:: [[Monday]]"),
    "Monday.md": note("meeting", "\ncauses:: [[Tuesday]]"),
    "Tuesday.md": note("meeting"),
    "Lesson.md": note("insight", "\n\ncaused by:: [[Tuesday]]"),
}
TEMPLATE = ("--template", "trigger_transformation_outcome")
VIA = 'via "Monday" and "Tuesday"'


def opened(vault):
    return open_snapshot(Root(vault.path, ""), cache=False)


def first_link(vault, *arguments):
    return vault.json("inspect-chains", *arguments, *TEMPLATE)["templateMatches"][0]["links"][0]


def test_every_hop_is_evidence(vault):
    link = first_link(vault.write(CHAIN), "Lesson")
    hops = [("Outage.md", 4), ("Monday.md", 5), ("Lesson.md", 6)]
    assert [(found["file"], found["line"]) for found in link["evidence"]] == hops
    assert link["via"] == ["Monday.md", "Tuesday.md"]
    assert "Outage.md:4  Monday.md:5  line 6" in vault.text("inspect-chains", "Lesson")
    assert "([[Outage]], line 4) ([[Monday]], line 5) ([[Lesson]], line 6)" in vault.text(
        "inspect-chains", "Lesson", "--format", "markdown"
    )


@pytest.mark.parametrize("lesson", ["Lesson.md", "Freeze.md"], ids=["link", "across an empty slot"])
def test_every_format_says_via(vault, lesson):
    text = CHAIN["Lesson.md"].replace("insight", "insight" if lesson == "Lesson.md" else "decision")
    vault.write({name: CHAIN[name] for name in CHAIN.keys() - {"Lesson.md"}} | {lesson: text})

    def report(chosen):
        return vault.text("inspect-chains", lesson, "--format", chosen)

    assert f"resulted_in {VIA}" in report("text")
    assert "resulted_in via #34;Monday#34; and #34;Tuesday#34;" in report("markdown")
    assert f"resulted_in {VIA}" in [edge["label"] for edge in json.loads(report("canvas"))["edges"]]
    assert VIA in report("verdict")
    assert json.loads(report("json"))["templateMatches"][0]["via"] == ["Monday.md", "Tuesday.md"]
    assert VIA in vault.text("gaps")
    assert VIA in vault.text("gaps", "--format", "markdown")
    assert vault.json("gaps")["gaps"][0]["via"] == ["Monday.md", "Tuesday.md"]


def test_a_direct_edge_is_preferred_and_then_the_shortest_path(vault):
    vault.write(CHAIN | {"Wednesday.md": note("meeting", "caused by:: [[Outage]]\n\ncauses:: [[Lesson]]")})
    assert first_link(vault, "Lesson")["via"] == ["Wednesday.md"]
    link = first_link(vault.write({"Lesson.md": CHAIN["Lesson.md"] + "\ncaused by:: [[Outage]]"}), "Lesson")
    assert ("via" in link, len(link["evidence"])) == (False, 1)


@pytest.mark.parametrize(("meetings", "joined"), [(4, True), (5, False)])
def test_a_path_passes_four_notes_at_most(vault, meetings, joined):
    files = {f"m{number}.md": note("meeting", f"causes:: [[m{number + 1}]]") for number in range(meetings)}
    vault.write(SETTINGS | files | {f"m{meetings}.md": note("insight"), "e.md": note("experience", "causes:: [[m0]]")})
    assert first_link(vault, "e")["satisfied"] == joined


def test_a_path_of_the_wrong_type_or_direction_is_shown(vault):
    vault.write(SETTINGS | {"e.md": note("experience"), "i.md": note("insight")})
    vault.write({"m.md": note("meeting", "caused by:: [[i]]\n\ncauses:: [[e]]")})
    assert 'has it the wrong way round via "m"' in vault.text("inspect-chains", "i", *TEMPLATE)
    vault.write({"m.md": note("meeting", "guided by:: [[e]]\n\nguides:: [[i]]")})
    assert 'has guides via "m"' in vault.text("inspect-chains", "i", *TEMPLATE)


def test_a_section_has_the_chain_that_its_edge_passes_on(vault):
    outage = note("experience", "## Night\ncauses:: [[Monday]]\n## Day\ncauses:: [[Another]]")
    vault.write(CHAIN | {"Outage.md": outage, "Another.md": note("insight")})
    report = vault.json("inspect-chains", "Outage#Night", *TEMPLATE, "--why")
    assert report["templateMatches"][0]["slotAssignments"]["transformation"]["node"] == "Lesson.md"
    assert {"node": "Lesson.md", "reason": "It fills transformation."} in report["why"]


def test_an_ignore_in_a_section_covers_the_chain_that_its_edge_passes_on(vault):
    lesson = note("insight", "## Why\ncaused by:: [[Tuesday]]\n\n%% mindnet: ignore missing_slot %%\n## More")
    assert vault.write(CHAIN).codes() == ["missing_slot"]
    assert vault.write({"Lesson.md": lesson}).codes() == []


def test_export_and_links_show_only_what_is_written(vault):
    vault.write(CHAIN)
    commands = [("export",), ("links", "Outage"), ("links", "Lesson")]
    with_transit = [vault.json(*command) for command in commands]
    vault.write({".mindnet.yaml": ""})
    assert with_transit == [vault.json(*command) for command in commands]


@pytest.mark.parametrize("kinds", [("experience", "insight"), ("event", "insight"), ("insight", "concept")])
@pytest.mark.parametrize("own_meetings", [False, True])
def test_a_busy_transit_note_costs_no_edge_for_each_pair(vault, monkeypatch, kinds, own_meetings):
    """Counts the pairs of nodes that are looked at."""
    # So that even the smaller vault's hub counts as busy.
    monkeypatch.setattr(transit_module, "_MOST_COPIED", 8)
    looked = []
    for owner, name in (
        (Bounds, "option"),
        (RelationsWithShared, "__getitem__"),
        (RelationsWithShared, "__iter__"),
        (Transit, "is_transit"),
    ):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, real=real: looked.append(1) or real(*given))
    relations = Transit.relations

    def counted(transit, node):
        found = relations(transit, node)
        looked.extend([1] * len(found.own if isinstance(found, RelationsWithShared) else found))
        return found

    monkeypatch.setattr(Transit, "relations", counted)

    def cost(size):
        files = SETTINGS | {"Hub.md": note("meeting")}
        for number in range(size):
            files[f"in{number}.md"] = note(kinds[0], f"causes:: [[{f'm{number}' if own_meetings else 'Hub'}]]")
            files[f"m{number}.md"] = note("meeting", "causes:: [[Hub]]" if own_meetings else "")
            files[f"out{number}.md"] = note(kinds[1], "caused by:: [[Hub]]")
        looked.clear()
        engine = Engine(opened(vault.write(files)))
        assert len(engine.snapshot.findings().reported) >= size
        engine.edit({"in0.md": note(kinds[0]).encode()}).findings()
        return len(looked)

    size = effort(20, 40)
    assert cost(size) * 5 > cost(size * 4)


@pytest.mark.parametrize("seed", range(effort(3, 6)))
def test_after_an_edit_the_engine_says_what_a_fresh_run_says(vault, monkeypatch, seed):
    monkeypatch.setattr(transit_module, "_MOST_COPIED", seed % 3)
    rng = random.Random(seed)
    kinds = ["experience", "insight", "decision", "task", "event", *["meeting"] * 6]
    types = {f"n{number:02}": rng.choice(kinds) for number in range(24)}
    edges = dict.fromkeys(types, "")

    def relink(name):
        """Mostly to the next note, so that paths are long and few."""
        targets = [f"n{(int(name[1:]) + step) % 24:02}" for step in rng.choice([[], [1], [1], [1], [1], [1, 5]])]
        edges[name] = "\n\n".join(f"{rng.choice(['causes'] * 9 + ['based on'])}:: [[{target}]]" for target in targets)

    for name in types:
        relink(name)
    vault.write(SETTINGS | {f"{name}.md": note(types[name], edges[name]) for name in types})
    engine = Engine(opened(vault))
    for step in range(effort(12, 25)):
        engine.snapshot.findings()
        name = rng.choice(list(types))
        if rng.random() < 0.5:
            relink(name)
        else:
            types[name] = rng.choice(kinds)
        vault.write({f"{name}.md": note(types[name], edges[name])})
        if rng.random() < 0.1:
            (vault.path / f"{name}.md").unlink()
        after, fresh = engine.update([f"{name}.md"]), opened(vault)
        assert whole_chains(after) == whole_chains(fresh), step
        for path in fresh.vault.notes.included_paths:
            gaps = [chain_gaps(state.examined([path]).values()) for state in (after, fresh)]
            assert gaps[0] == gaps[1], (step, path)

"""After an edit the engine says of reasons what a fresh run says, and asks again about few notes."""

import random

import pytest
from effort import effort
from support import note

from mindnet.analysis import transit_edges
from mindnet.engine.engine import Engine, open_snapshot
from mindnet.engine.run_rules import RuleRunner
from mindnet.engine.snapshot import RunOptions
from mindnet.rules.findings import premises
from mindnet.sources.vault_root import Root

# Other rules would reach some of the same notes, and hide a miss.
PREMISE_CODES = [rule.code for rule in premises.RULES]
ONLY_PREMISES = RunOptions(codes=frozenset(PREMISE_CODES))
TYPES = ["decision", "decision", "claim", "task", "source"]
STATUSES = [*["accepted"] * 6, "rejected", "deprecated", "proposed", "done"]
EDGES = [*["based_on", "supports"] * 6, *["contradicts"] * 2, "causes", "supersedes", "amends"]
COUNT = 30
STEPS = effort(15, 50)


class Notes:
    """Edges join notes with near numbers, so that most notes are far from an edit."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.types = [*TYPES, *["meeting"] * 3 * (seed > 8)]
        self.edges = [*EDGES, *["superseded_by"] * (seed % 3) ** 2]
        self.parts = [
            {key: self.draw(key, number) for key in ["type", "status", "space", "a", "b", "c"]}
            for number in range(COUNT)
        ]

    def draw(self, key, number):
        rng = self.rng
        if key in "abc":
            target = f"N{number + rng.choice([-2, -1, 1, 2])}{rng.choice(['', '', '', '#Part', '#Plain'])}"
            return f"{rng.choice(self.edges)}:: [[{target}]]" if rng.random() < 0.55 else ""
        return rng.choice({"type": self.types, "status": STATUSES, "space": ["", "\n"]}[key])

    def text(self, number):
        parts = self.parts[number]
        body = "{a}\n\n## Plain\n{b}\n\n## Part\n> [!section] claim\n\n{c}".format(**parts)
        return note(parts["type"] + parts["space"], body, status=parts["status"])

    def edit(self, vault):
        number, key = self.rng.randrange(COUNT), self.rng.choice([*self.parts[0], "status", "gone"])
        if key == "gone":
            (vault.path / f"N{number}.md").unlink(missing_ok=True)
        else:
            self.parts[number][key] = self.draw(key, number)
            vault.write({f"N{number}.md": self.text(number)})
        return f"N{number}.md"


@pytest.mark.parametrize("seed", range(13))
def test_an_update_says_what_a_fresh_run_says(vault, monkeypatch, seed):
    monkeypatch.setattr(premises, "MOST_COUNTED", [2, 50][seed % 2])
    question = RunOptions(codes=frozenset(PREMISE_CODES[seed % 2 : seed % 2 + 1])) if seed in (7, 8) else ONLY_PREMISES
    question = RunOptions(codes=frozenset({"ungrounded", "missing_slot"})) if seed in (6, 12) else question
    monkeypatch.setattr(transit_edges, "_MOST_COPIED", [1, 32][seed // 2 % 2])
    vault.write({".mindnet.yaml": "transitTypes: [meeting]"})
    notes, root = Notes(seed), Root(vault.path, "")
    vault.write({f"N{number}.md": notes.text(number) for number in range(COUNT)})
    engine = Engine(open_snapshot(root, question, cache=False))
    seen = set(engine.snapshot.findings().reported)
    for step in range(STEPS):
        path = notes.edit(vault)
        fresh = open_snapshot(root, question, cache=False)
        assert engine.update([path]).findings() == fresh.findings(), f"step {step}, after {path}"
        seen.update(fresh.findings().reported)
    assert seen


@pytest.fixture
def asked_again(vault, monkeypatch):
    examine = RuleRunner.examine

    def after(files, edits, question=ONLY_PREMISES):
        root, asked = Root(vault.write(files).path, ""), set()
        engine = Engine(open_snapshot(root, question, cache=False))
        engine.snapshot.findings()
        fresh = open_snapshot(Root(vault.write(edits).path, ""), question, cache=False).findings()
        monkeypatch.setattr(RuleRunner, "examine", lambda self, path: asked.add(path[:-3]) or examine(self, path))
        assert engine.update(edits).findings() == fresh
        return asked

    return after


HUB = {f"D{n}.md": note("decision", "based on:: [[Hub]]") for n in range(30)} | {"Hub.md": note("insight")}
CHAIN = {f"C{n}.md": note("decision", f"based on:: [[C{n - 1}]]") for n in range(90)}
VERSIONS = {f"V{n}.md": f"supersedes:: [[V{n - 1}]]" for n in range(9)} | {"D.md": "based on:: [[V0]]"}


@pytest.mark.parametrize("status", ["accepted", "rejected"])
def test_one_more_dependant_leaves_the_others_alone(asked_again, status):
    files = HUB | {"Hub.md": note("insight", status=status)}
    assert asked_again(files, {"New.md": note("decision", "based on:: [[Hub]]")}) == {"New", "Hub"}


def test_a_fall_reaches_the_dependants_and_no_further(asked_again):
    assert asked_again(CHAIN, {"C40.md": note("decision", "based on:: [[C39]]", status="rejected")}) == {
        "C39",
        "C40",
        "C41",
    }


@pytest.mark.parametrize(("end", "is_counted"), [(50, True), (89, False)])
def test_a_new_dependant_reaches_a_finding_that_counts_it(asked_again, end, is_counted):
    files = dict(list(CHAIN.items())[: end + 1]) | {"C-1.md": note("insight", status="rejected")}
    assert ("C0" in asked_again(files, {"New.md": f"based on:: [[C{end}]]"})) == is_counted


def test_a_new_last_successor_reaches_what_rests_on_the_first_version(asked_again):
    assert asked_again(VERSIONS, {"V9.md": "supersedes:: [[V8]]"}) == {"V8", "V9", "D"}


def test_prose_in_a_far_successor_reaches_no_finding(asked_again):
    assert asked_again(VERSIONS, {"V8.md": "Prose.\n\nsupersedes:: [[V7]]"}) == {"V7", "V8"}


def test_a_fall_just_past_the_counted_ones_reaches_the_finding(asked_again):
    files = dict(list(CHAIN.items())[:52]) | {"C-1.md": note("insight", status="rejected")}
    assert "C0" in asked_again(files, {"C51.md": note("decision", "based on:: [[C50]]", status="rejected")})


def test_a_change_with_very_many_premises_above_it_still_reaches_the_finding(asked_again):
    many = {f"A{n}.md": "supports:: [[End]]" for n in range(120)}
    files = many | {"Wrong.md": note("insight", status="rejected"), "X.md": "based on:: [[Wrong]]"}
    files |= {"Y.md": "based on:: [[X]]", "End.md": "based on:: [[Y]]"}
    assert "X" in asked_again(files, {"New.md": "based on:: [[End]]"})


def test_a_reason_that_stands_again_reaches_the_finding_beside_it(asked_again):
    files = {"Wrong.md": note("insight", status="rejected"), "Right.md": "", "X.md": "based on:: [[Wrong]], [[Right]]"}
    files["Trial.md"] = note("experiment", "refutes:: [[Right]]")
    only_fallen = RunOptions(codes=frozenset({"fallen_premise"}))
    assert "X" in asked_again(files, {"Trial.md": note("experiment")}, only_fallen)


def test_a_cited_line_that_moves_reaches_the_finding(asked_again):
    assert "D" in asked_again(VERSIONS, {"V1.md": "Prose.\n\nsupersedes:: [[V0]]"})


def test_a_hop_that_moves_before_two_meetings_reaches_the_finding(asked_again):
    files = {
        ".mindnet.yaml": "transitTypes: [meeting]",
        "Wrong.md": note("insight", "supports:: [[A]]", status="rejected"),
    }
    files |= {"A.md": note("meeting"), "B.md": note("meeting", "supported by:: [[A]]"), "X.md": "supported by:: [[B]]"}
    assert "X" in asked_again(files, {"Wrong.md": files["Wrong.md"].replace("supports", "\nsupports")})

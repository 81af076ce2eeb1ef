"""Which events an edit gives."""

import random

import pytest
from effort import effort
from random_vault import RandomVault
from support import note
from watchers import lineless, standing, told, type_of

from mindnet.engine.snapshot import RunOptions

RAISED, CLEARED = "Finding/Raised", "Finding/Cleared"
BASELINE = ".mindnet-baseline.json"
PAIR = """
templates:
  - name: reasoned
    slots: [{id: reason, allowed_node_types: [insight]}, {id: decision, allowed_node_types: [decision]}]
    links: [{from: reason, to: decision, allowed_edge_types: [causes]}]
"""


def ids(events):
    return [event["frame"]["conversationId"] for event in events]


def is_news(event):
    return not {"replaces", "replacedBy"} & event["frame"].keys()


def test_a_finding_is_raised_and_cleared_in_one_conversation(vault, follow):
    watched = follow(vault.write({"A.md": ""}))
    [raised] = watched.edit({"A.md": "See [[B]]."})
    assert raised == {
        "topic": "/mindnet/Editor/broadcast/Finding/Raised",
        "frame": {
            "sender": {"id": "notes", "role": "Vault"},
            "receiver": {"id": None, "role": "Editor"},
            "type": RAISED,
            "conversationId": ids([raised])[0],
        },
        "body": vault.findings()[0],
    }
    assert watched.edit({"A.md": "\n\nFirst this.\n\nThen see [[B]]."}) == []
    restarted = follow(vault)
    assert ids(restarted.replay()) == ids([raised])
    cleared = restarted.edit({"B.md": ""})
    assert (told(cleared), ids(cleared)) == ([(CLEARED, "broken_link")], ids([raised]))


def test_one_of_several_equal_findings_is_one_event(vault, follow):
    watched = follow(vault.write({"A.md": "Two [[B]]\n\nThree [[B]]\n"}))
    start = watched.replay()
    [raised] = watched.edit({"A.md": "One [[B]]\n\nTwo [[B]]\n\nThree [[B]]\n"})
    [cleared] = watched.edit({"A.md": "One [[B]]\n\nTwo\n\nThree [[B]]\n"})
    assert told([raised, cleared]) == [(RAISED, "broken_link"), (CLEARED, "broken_link")]
    assert is_news(raised)
    assert is_news(cleared)
    assert standing([*start, raised, cleared]).keys() == set(ids(follow(vault).replay()))


@pytest.mark.parametrize(("old", "new"), [("b", "B"), ("B", "b")])
def test_of_two_of_a_kind_the_new_one_is_news(vault, follow, old, new):
    watched = follow(vault.write({"A.md": f"[[{old}]]\n"}))
    start = watched.replay()
    events = watched.edit({"A.md": f"[[{new}]]\n\n[[{old}]]\n"})
    assert [event["body"] for event in events if is_news(event)] == vault.findings()[:1]
    assert standing(start + events).keys() == set(ids(follow(vault).replay()))


def test_a_renamed_note_hands_its_findings_on(vault, follow):
    text = "A long enough text to be known again. See [[B]]."
    watched = follow(vault.write({"A.md": text}))
    [old] = watched.replay()
    cleared, raised = watched.edit({"A.md": None, "folder/Z.md": text})
    assert told([cleared, raised]) == [(CLEARED, "broken_link"), (RAISED, "broken_link")]
    assert ids([old, old]) == [cleared["frame"]["conversationId"], raised["frame"]["replaces"]]
    assert ids([raised]) == [cleared["frame"]["replacedBy"]] == ids(follow(vault).replay())
    assert raised["body"]["evidence"]["file"] == "folder/Z.md"


def test_a_premise_falls_moves_and_stands_again(vault, follow):
    premise = "Writes are slow.md"
    vault.write({"Use Mongo.md": note("decision", "based_on:: [[Writes are slow]]"), premise: note("claim")})
    watched = follow(vault, RunOptions(codes=frozenset({"fallen_premise"})))
    [raised] = watched.edit({premise: note("claim", status="rejected")})
    assert raised["topic"] == "/mindnet/Reviewer/broadcast/Finding/Raised"
    assert [raised["body"]] == vault.findings("--select", "fallen_premise")
    assert raised["body"]["evidence"]["file"] == "Use Mongo.md"
    # The message cites the line of the status.
    lower = note("claim", tags="db", status="rejected")
    assert watched.edit({premise: lower}) == []
    moved = watched.edit({premise: None, f"Claims/{premise}": lower})
    assert told(moved) == [(CLEARED, "fallen_premise"), (RAISED, "fallen_premise")]
    assert not any(map(is_news, moved))
    [cleared] = watched.edit({f"Claims/{premise}": note("claim")})
    assert standing([raised, *moved, cleared]) == {}


def test_another_severity_keeps_the_conversation(vault, follow):
    watched = follow(vault.write({"A.md": "[[B]]"}))
    start = watched.replay()
    events = watched.edit({".mindnet.yaml": "severities: {broken_link: error}"})
    assert (ids(events), events[1]["body"]["severity"]) == (ids(start) * 2, "error")
    assert not any(map(is_news, events))
    assert told(watched.edit({".mindnet.yaml": "severities: {broken_link: off}"})) == [(CLEARED, "broken_link")]


def test_ignores_and_the_selection_apply(vault, follow):
    watched = follow(vault.write({"A.md": ""}), RunOptions(codes=frozenset({"broken_link"})))
    assert told(watched.edit({"A.md": "[[B]]\n\ncauses:: [[C]]"})) == [(RAISED, "broken_link")]
    assert told(watched.edit({"A.md": "%% mindnet: ignore broken_link %%\n\n[[B]]"})) == [(CLEARED, "broken_link")]


def test_the_baseline_applies_and_may_change(vault, follow):
    watched = follow(vault.write({"A.md": "[[B]]"}))
    vault.text("check", "--write-baseline")
    accepted = vault.read(BASELINE)
    assert told(watched.edit({BASELINE: accepted})) == [(CLEARED, "broken_link")]
    assert follow(vault).replay() == []
    assert told(watched.edit({"A.md": "[[B]]\n\nAgain [[B]]"})) == [(RAISED, "broken_link")]
    assert told(watched.edit({"A.md": "[[B]]"})) == [(CLEARED, "broken_link")]
    assert watched.edit({BASELINE: "{"}) == []
    assert "broken JSON" in watched.warnings[0]
    assert told(watched.edit({BASELINE: None})) == [(RAISED, "broken_link")]
    assert watched.warnings[1:] == ["The baseline can be read again."]


def test_broken_settings_are_told_once_and_the_last_good_ones_stay(vault, follow):
    watched = follow(vault.write({".mindnet.yaml": "severities: {broken_link: error}", "A.md": ""}))
    assert watched.edit({".mindnet.yaml": "severities: {"}) == []
    assert [event["body"]["severity"] for event in watched.edit({"A.md": "[[B]]"})] == ["error"]
    assert [warning.partition(":")[0] for warning in watched.warnings] == [".mindnet.yaml"]
    assert watched.edit({".mindnet.yaml": "severities: {broken_link: error, odd: off}"}) == []
    assert watched.edit({"A.md": "[[B]] "}) == []
    assert [warning[:22] for warning in watched.warnings[1:]] == ["The settings and dicti", "Notice: .mindnet.yaml:"]


def test_a_chain_is_completed_and_broken(vault, follow):
    vault.write({"dictionary/chain_templates.yaml": PAIR, "Why.md": note("insight"), "Do.md": note("decision")})
    watched = follow(vault)
    [completed] = [e for e in watched.edit({"Why.md": note("insight", "causes:: [[Do]]")}) if "Chain" in e["topic"]]
    assert completed["topic"] == "/mindnet/Reviewer/broadcast/Chain/Completed"
    assert [completed["body"]] == vault.json("inspect-chains", "Why.md")["templateMatches"]
    assert watched.edit({"Why.md": note("insight", "More.\n\ncauses:: [[Do]]")}) == []
    [broken] = [event for event in watched.edit({"Do.md": None}) if "Chain" in event["topic"]]
    assert (told([broken]), ids([broken])) == ([("Chain/Broken", "reasoned")], ids([completed]))
    assert broken["body"]["links"][0]["evidence"][0]["file"] == "Why.md"


def test_a_chain_goes_to_those_in_charge_of_its_notes(vault, follow):
    vault.write({"dictionary/chain_templates.yaml": PAIR, "Do.md": note("decision", team="billing")})
    events = follow(vault).edit({"Why.md": note("insight", "causes:: [[Do]]", owner="ana")})
    assert [event["topic"] for event in events if "Chain" in event["topic"]] == [
        "/mindnet/ana/Chain/Completed",
        "/mindnet/billing/Reviewer/Chain/Completed",
    ]


def follow_up(status, link="part_of:: [[Q]]", **properties):
    return note("task", link, status=status, **properties)


def ready(events):
    return [(event["topic"], event["body"]) for event in events if type_of(event) == "Council/Ready"]


READY = [("/mindnet/Council/broadcast/Council/Ready", {"question": "Q.md", "finished": 2, "total": 2, "open": []})]


@pytest.mark.parametrize(
    ("question", "second"),
    [
        ("", lambda status: follow_up(status)),
        ("", lambda status: follow_up(status, "", parent_project_id="q1")),
        ("consists_of:: [[Two]]", lambda status: follow_up(status, "")),
    ],
)
def test_the_council_is_ready_when_the_last_follow_up_finishes(vault, follow, question, second):
    vault.write({"Q.md": note("question", question, id="q1"), "One.md": follow_up("open"), "Two.md": second("open")})
    watched = follow(vault)
    assert ready(watched.edit({"One.md": follow_up("done")})) == []
    assert ready(watched.edit({"Two.md": second("failed")})) == READY
    assert ready(watched.edit({"Two.md": second("done")})) == []
    assert ready(watched.edit({"Two.md": second("open")})) == []
    assert ready(watched.edit({"Two.md": second("done")})) == READY


@pytest.mark.parametrize(
    "edit",
    [
        {"Three.md": None},
        {"Three.md": follow_up("rejected")},
        {"Three.md": follow_up("open", "")},
        {".mindnet.yaml": "exclude: [Three.md]"},
    ],
)
def test_the_council_is_ready_when_the_last_open_follow_up_goes(vault, follow, edit):
    vault.write({"Q.md": "", "One.md": follow_up("done"), "Two.md": follow_up("done"), "Three.md": follow_up("open")})
    assert ready(follow(vault).edit(edit)) == READY


def test_a_question_that_was_ready_or_done_is_no_news(vault, follow):
    team = {"One.md": follow_up("done"), "Two.md": follow_up("done")}
    watched = follow(vault)
    assert ready(watched.edit({"Q.md": note("question", council_status="done"), **team})) == []
    watched.edit(dict.fromkeys(["Q.md", *team]))
    assert ready(watched.edit({"Q.md": note("question"), **team})) == READY
    assert ready(watched.edit({"Q.md": None, "moved/Q.md": note("question")})) == []


@pytest.mark.parametrize("seed", range(effort(2, 4)))
def test_a_listener_keeps_up_with_random_edits(vault, follow, seed):
    model, chance = RandomVault(seed), random.Random(seed)
    watched = follow(vault.write(model.files()))
    events = watched.replay()
    for step in range(30):
        before = model.files()
        chance.choice(list(model.notes.values())).properties[chance.choice(["owner", "team"])] = chance.choice(
            [None, "ana", "[ana, bo]"]
        )
        model.step()
        after = model.files()
        events += watched.edit(
            {path: after.get(path) for path in {*before, *after} if before.get(path) != after.get(path)}
        )
        if step == 10 and seed % 2:
            vault.text("check", "--write-baseline")
            events += watched.edit({BASELINE: vault.read(BASELINE)})
        report = vault.json("check", "--no-cache")
        assert lineless(standing(events).values()) == lineless(report["findings"]), step
        counts = watched.stream.registration("online").subject.severities
        assert all(counts[level] == report["summary"][level] for level in ("error", "warning", "info"))

    def by_conversation(events):
        return {id_: lineless([body]) for id_, body in standing(events).items()}

    def topics(events):
        return sorted((event["topic"], event["frame"]["conversationId"]) for event in events)

    restarted = follow(vault).replay()
    assert by_conversation(events) == by_conversation(restarted)
    assert topics(watched.replay()) == topics(restarted)

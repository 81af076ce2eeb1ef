"""Which gaps are asked. cases/asking.toml has more, under the built-in templates."""

import re
import shutil
from itertools import pairwise

import pytest
from effort import effort
from random_vault import RandomVault
from support import PROJECT, note

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.engine.snapshot import RunOptions
from mindnet.rules.registry import codes_in
from mindnet.sources.vault_root import Root

TEMPLATES = "dictionary/chain_templates.yaml"
LOOP = {
    "Outage.md": note("experience", "causes:: [[Lesson]]"),
    "Lesson.md": note("insight", "causes:: [[Freeze]]"),
    "Freeze.md": note("decision", "causes:: [[Calm]]"),
    "Calm.md": note("experience"),
}


def gaps_in(findings):
    return {(f["templateName"], f.get("slot") or f["to"]): f for f in findings if f["code"] in codes_in("gap")}


def listed(vault, *arguments):
    return gaps_in(found for item in vault.json("gaps", *arguments)["gaps"] for found in item["findings"])


def template(name, slots, more=""):
    """A line of slots that each take the type of their name. A slot is its name, then perhaps more keys."""
    ids = [slot.split(",")[0] for slot in slots]
    listed_slots = ", ".join(
        f"{{allowed_node_types: [{id_}], id: {slot}}}" for id_, slot in zip(ids, slots, strict=True)
    )
    links = ", ".join(f"{{from: {a}, to: {b}, allowed_edge_roles: [causal]}}" for a, b in pairwise(ids))
    return f"  - {{name: {name}, slots: [{listed_slots}], links: [{links}], {more}}}\n"


def with_templates(vault, *templates):
    return vault.write({TEMPLATES: "templates:\n" + "".join(templates)})


def test_a_whole_loop_leaves_nothing_to_write_but_all_lists_the_rest(vault):
    vault.write(LOOP)
    assert vault.json("gaps")["gaps"] == []
    everything = vault.json("gaps", "--all")["gaps"]
    assert not any(item["reported"] for item in everything)
    assert listed(vault, "--all")["decision_rationale", "action"]["reason"].endswith("has a whole learning_loop")


def test_all_lists_first_what_is_asked(demo):
    asked = [item["todo"] for item in demo.json("gaps")["gaps"] if item["reported"]]
    everything = demo.json("gaps", "--all")["gaps"]
    assert len(everything) > len(asked) > 0
    assert [item["reported"] for item in everything] == sorted((item["reported"] for item in everything), reverse=True)
    reported = {key for key, found in listed(demo).items() if "reason" not in found}
    assert reported == set(gaps_in(f for item in everything for f in item["findings"] if "reason" not in f))


@pytest.mark.parametrize("name", LOOP)
def test_what_is_not_asked_is_withheld_with_its_reason(vault, name):
    report = vault.write(LOOP).json("inspect-chains", name)
    assert gaps_in(report["findings"]) == {}
    assert {found["reason"] for found in report["withheld"]} == {f'"{name[:-3]}" has a whole learning_loop'}


def test_a_lone_source_is_told_why_it_is_asked_nothing(vault):
    report = vault.write({"Book.md": note("source")}).json("inspect-chains", "Book")
    assert gaps_in(report["findings"]) == {}
    reason = gaps_in(report["withheld"])["decision_rationale", "reason"]["reason"]
    assert reason == "it asks nothing without its reason or decision"


def test_a_named_template_asks_whatever_the_ranking(vault):
    vault.write(LOOP)
    for name in ("Freeze", "Outage"):
        report = vault.json("inspect-chains", name, "--template", "decision_rationale")
        assert list(gaps_in(report["findings"])) == [("decision_rationale", "action")]
    assert list(listed(vault, "--template", "decision_rationale")) == [("decision_rationale", "action")]


def test_a_result_is_not_taken_for_evidence_in_an_unfinished_chain(vault):
    files = {
        "Freeze.md": note("decision", "guided by:: [[Rest]]\n\ncauses:: [[Calm]], [[Gate]]"),
        "Calm.md": note("experience", "See [[Lesson]]."),
    }
    vault.write(files | {"Rest.md": note("value"), "Gate.md": note("task"), "Lesson.md": note("insight")})
    (item,) = vault.json("gaps", "Freeze.md")["gaps"]
    assert item["todo"] == 'Add an insight, belief or claim as the reason next to "Freeze"'
    assert (item["completes"], item["repairs"]) == (0, [])


def test_the_verdict_is_about_the_chain_that_is_asked(vault):
    vault.write({"a.md": note("a", "causes:: [[b]]"), "b.md": note("b", "related:: [[c]]"), "c.md": note("c")})
    with_templates(
        vault, template("long", ["a", "b", "c", "y", "z"], "about: b"), template("short", ["a", "b", "x"], "about: b")
    )
    report = vault.json("inspect-chains", "b")
    assert report["templateMatches"][0]["templateName"] == "long"
    assert report["verdict"]["message"] == "Not whole: short lacks its x."
    assert {found["reason"] for found in report["withheld"]} == {'"b" is asked about short'}


def test_a_node_is_asked_about_the_first_chain_that_is_about_it(vault):
    vault.write({"a.md": note("a", "causes:: [[b]]"), "b.md": note("b")})
    with_templates(
        vault,
        template("far", ["b", "x", "y", "z"], "about: [b]"),
        template("near", ["b", "x"], "about: b"),
        template("best", ["a", "b", "c"], "about: [c]"),
        template("own", ["a", "b", "w"]),
    )
    assert set(listed(vault)) == {("near", "x"), ("own", "w")}


@pytest.mark.parametrize(
    ("excuse", "lacking"),
    [("", {"c"}), (", excused: true", set()), (", excused_by: [a]", set()), (", excused: false", {"c"})],
)
def test_a_chain_is_whole_without_an_excused_slot_and_scores_the_same(vault, excuse, lacking):
    vault.write({"a.md": note("a", "causes:: [[b]]"), "b.md": note("b")})
    with_templates(vault, template("t", ["a", "b", f"c{excuse}"], "required_for: b, matching: {required_links: true}"))
    report = vault.json("inspect-chains", "b")
    (match,) = report["templateMatches"]
    assert (match["score"], match["missingSlots"], match["whole"]) == (9, ["c"], not lacking)
    assert match.get("excusedSlots", []) == ([] if lacking else ["c"])
    assert {slot for _, slot in gaps_in(report["findings"])} == lacking
    assert ("incomplete_chain" in vault.codes()) == bool(lacking)
    assert ("○ c: missing" in vault.text("inspect-chains", "b")) == bool(lacking)


@pytest.mark.parametrize(
    ("reading", "observation", "whole"),
    [("supports", "related", True), ("related", "supports", True), ("related", "related", False)],
)
def test_two_slots_do_not_excuse_each_other_for_nothing(vault, reading, observation, whole):
    vault.write({"Why.md": note("question"), "Claim.md": note("claim", "answers:: [[Why]]")})
    vault.write({"Book.md": note("source", f"{reading}:: [[Claim]]")})
    vault.write({"Trial.md": note("experiment", f"{observation}:: [[Claim]]")})
    assert vault.json("inspect-chains", "Claim")["verdict"]["whole"] == whole


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (template("t", ["a", "b"], "about: [c]"), 'unknown slot "c"'),
        (template("t", ["a", "b, excused_by: c"]), 'unknown slot "c"'),
        (template("t", ["a", "b, excused_by: b"]), "cannot excuse itself"),
        (template("t", ["a", "b, excused: [a]"]), "excused must be true or false"),
        (template("t", ["a", "b"], "only_with: a"), 'only_with needs "about"'),
    ],
)
def test_a_wrong_key_is_refused_with_its_line(vault, text, words):
    assert re.search(f"{TEMPLATES}:2: .*{words}", with_templates(vault, text).refusal("check"))


def test_a_description_under_about_is_passed_over(vault):
    report = with_templates(
        vault.write({"a.md": note("a", "causes:: [[b]]"), "b.md": note("b")}),
        template("t", ["a", "b", "c"], "about: How I decide"),
    ).json("check")
    assert list(gaps_in(report["findings"])) == [("t", "c")]
    assert any("about is ignored" in notice for notice in report["notices"])


def test_an_ignore_of_a_gap_that_is_not_asked_counts_as_used(vault):
    vault.write(LOOP | {"Freeze.md": LOOP["Freeze.md"] + "\n%% mindnet: ignore missing_slot %%"})
    assert vault.codes() == []
    with_templates(vault, template("t", ["insight", "decision"], "about: decision"))
    assert vault.codes() == ["unused_ignore"]


def test_a_released_baseline_hides_all_that_is_still_asked(vault):
    """Version 0.1.0 wrote it for these notes, under its built-in templates."""
    shutil.copytree(PROJECT / "tests/released/choir", vault.path, dirs_exist_ok=True)
    assert len(gaps_in(vault.findings("--no-baseline"))) >= 4
    assert gaps_in(vault.findings()) == {}


def keys(vault, profile=None):
    found = open_snapshot(Root(vault.path, ""), RunOptions(profile), cache=False).findings().reported
    return {finding.key for finding in found if finding.gap}


# The vault of seed 5 has no gap to take away.
@pytest.mark.parametrize("seed", effort(range(4), [*range(5), *range(6, 12)]))
def test_asking_less_only_takes_away(vault, seed):
    model = RandomVault(seed)
    for _ in range(10 * (seed % 4)):
        model.add_link()
    vault.write(model.files())
    now = {profile: keys(vault, profile) for profile in ("discovery", "decisioning")}
    assert now["discovery"]
    assert {key for key in now["decisioning"] if key[0] == "missing_slot"} <= now["discovery"]
    asking_less = r"(?m)^    (?:about|only_with): .*\n|, excused_by: \[.*?\]"
    vault.write({TEMPLATES: re.sub(asking_less, "", (PROJECT / TEMPLATES).read_text(encoding="utf-8"))})
    for profile, asked in now.items():
        assert asked <= keys(vault, profile)


def test_an_edge_from_outside_a_chain_reaches_the_nodes_that_are_asked(vault):
    files = {"Index.md": note("claim"), "Add.md": note("decision", "based on:: [[Index]]"), "Trial.md": note("x")}
    engine = Engine(open_snapshot(Root(vault.write(files).path, "")))

    def asks_for_evidence(trial):
        found = engine.edit({"Trial.md": trial.encode()}).findings(["Add.md"]).reported
        return any(finding.gap and finding.gap.slot == "evidence" for finding in found)

    assert asks_for_evidence(note("experiment"))
    assert not asks_for_evidence(note("experiment", "supports:: [[Index]]"))
    assert asks_for_evidence(note("experiment", "supports:: [[Index]]", status="rejected"))

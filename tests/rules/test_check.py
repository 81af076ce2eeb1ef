import json
import subprocess

import pytest
from ruamel.yaml import YAML
from support import PROJECT, Folder, note

from mindnet.rules.registry import RULES

CHAIN = {"e.md": note("experience", "causes:: [[i]]"), "i.md": note("insight")}
GAPS_ALONE = {".mindnet.yaml": "severities: {ungrounded: off}"}
ONE_TEMPLATE = {
    "dictionary/chain_templates.yaml": """\
defaults:
  profiles:
    discovery: {min_slots_filled_for_gap_findings: 1}
    decisioning: {required_links: true, min_slots_filled_for_gap_findings: 3, min_score_for_gap_findings: 20}
templates:
  - name: tto
    slots:
      - {id: trigger, allowed_node_types: experience}
      - {id: change, allowed_node_types: insight}
      - {id: outcome, allowed_node_types: decision}
    links:
      - {from: trigger, to: change, allowed_edge_roles: causal}
      - {from: change, to: outcome, allowed_edge_roles: causal}
""",
    "dictionary/chain_roles.yaml": "roles: {causal: resulted_in}",
}


def places(findings):
    return [(found["code"], found["evidence"]["file"], found["evidence"]["line"]) for found in findings]


@pytest.mark.parametrize("entry", RULES.values(), ids=lambda entry: entry.code)
def test_each_rule_fails_and_passes_its_samples(vault, entry):
    def codes():
        return [finding["code"] for finding in vault.json(*entry.command.split())["findings"]]

    vault.write(entry.failing)
    assert entry.code in codes()
    vault.write(entry.passing)
    assert entry.code not in codes()
    assert entry.summary in vault.text("explain", entry.code)


def test_the_docs_hold_the_current_manual(vault):
    assert (PROJECT / "docs/findings.md").read_text(encoding="utf-8") == vault.text("explain", "--format", "markdown")


def test_a_gap_comes_once_and_a_lone_note_once(vault):
    vault.write(
        ONE_TEMPLATE
        | CHAIN
        | {"e2.md": CHAIN["e.md"], "lone.md": note("experience"), "dead.md": note("decision", status="rejected")}
    )
    findings = vault.findings()
    assert places(findings) == [("missing_slot", "i.md", 1), ("missing_slot", "lone.md", 1)]
    assert "stands alone" in findings[1]["message"]
    assert places(vault.findings("e2.md")) == [("missing_slot", "e2.md", 1)]
    summary = vault.json("check", "--profile", "decisioning")["summary"]
    assert (summary["warning"], summary["withheld"]) == (0, 2)


def test_deleting_edges_cannot_turn_a_required_chain_green(vault):
    files = {
        name: text.replace("name: tto", "name: tto\n    required_for: decision") for name, text in ONE_TEMPLATE.items()
    }
    vault.write(files | CHAIN | {"d.md": note("decision", "caused by:: [[i]]")})
    assert vault.run("check", "--profile", "decisioning").code == 0
    vault.write({"d.md": note("decision")})
    assert vault.run("check", "--profile", "decisioning").code == 1
    assert vault.run("inspect-chains", "d", "--profile", "decisioning").code == 0
    assert vault.run("inspect-chains", "d", "--fail-on", "error").code == 1


def test_one_finding_for_each_knot_with_its_shortest_cycle(vault):
    vault.write(
        {
            "a.md": "supports:: [[b]]",
            "b.md": "foundation for:: [[c]]",
            "c.md": "supports:: [[a]] [[d]]",
            "d.md": "source of:: [[c]]",
        }
    )
    vault.write({"p.md": "up:: [[q]]", "q.md": "up:: [[p]]"})
    vault.write(
        {
            "part.md": "up:: [[whole]]\nsupports:: [[whole]]\ncauses:: [[whole]]",
            "whole.md": "causes:: [[part]]\nblocks:: [[a]]",
        }
    )
    knot, hierarchy = (found["message"] for found in vault.findings())
    assert knot == 'This rests on itself: "c" supports "d" source_of "c". The same knot holds a, b.'
    assert "consists_of" in hierarchy
    assert places(vault.findings("a.md")) == [("circular_reasoning", "a.md", 1)]
    assert places(vault.findings("d.md")) == [("circular_reasoning", "d.md", 1)]


def test_a_feedback_loop_is_no_contradiction(vault):
    vault.write({"a.md": "causes:: [[b]]\nsupports:: [[b]]", "b.md": "prevents:: [[a]]\ncontradicts:: [[a]]"})
    (finding,) = vault.findings()
    assert "supports and contradicts" in finding["message"]
    assert "contradiction" in [found["code"] for found in vault.json("inspect-chains", "b")["findings"]]


def test_an_ignore_holds_in_its_section_and_a_property_in_its_note(vault):
    vault.write(
        {
            "a.md": "## One\n%% mindnet: ignore broken_link because later %%\n### Sub\n[[x]]\n## Two\n[[y]]\n"
            "`%% mindnet: ignore no %%`"
        }
    )
    vault.write({"b.md": "---\nmindnet-ignore: [broken_link, contradiction, brokn]\n---\n## One\n[[x]]"})
    assert places(vault.findings()) == [
        ("broken_link", "a.md", 6),
        ("unused_ignore", "b.md", 2),
        ("unused_ignore", "b.md", 2),
    ]
    assert vault.json("check")["summary"]["silenced"] == 2


def test_an_ignored_gap_is_that_of_its_section_under_any_profile(vault):
    body = "## Cause\ncaused by:: [[e]]\n{}\n## Aside\n{}"
    ignore = "%% mindnet: ignore missing_slot %%"
    vault.write(ONE_TEMPLATE | {"e.md": note("experience"), "i.md": note("insight", body.format(ignore, ""))})
    assert vault.codes() == vault.codes("--profile", "decisioning") == []
    assert vault.json("gaps")["gaps"] == []
    vault.write({"i.md": note("insight", body.format("", ignore))})
    assert vault.codes() == ["missing_slot", "unused_ignore"]


def test_select_ignore_severities_and_exit_codes(vault):
    vault.write({"a.md": "[[x]]\n\ncauses:: [[y]]"})
    assert (
        vault.codes("--select", "broken-link,contradiction")
        == vault.codes("--ignore", "dangling_target")
        == ["broken_link"]
    )
    assert [
        vault.run("check", *more).code for more in ((), ("--fail-on", "never"), ("--ignore", "dangling_target"))
    ] == [1, 0, 0]
    vault.write({".mindnet.yaml": "severities: {dangling_target: off, broken_link: Warning}"})
    assert [(found["code"], found["severity"]) for found in vault.findings()] == [("broken_link", "warning")]
    assert [vault.run("check", "--fail-on", level).code for level in ("error", "warning", "info")] == [0, 1, 1]
    assert 'Did you mean "broken_link"' in vault.refusal("check", "--select", "brokn_link")


def test_a_baseline_survives_moved_lines_and_shows_what_is_new(vault):
    vault.write(ONE_TEMPLATE | CHAIN | {"a.md": "causes:: [[gone]]"})
    assert vault.run("check", "--write-baseline").code == 0
    vault.write(
        {"a.md": "# Title\n\n## New\ncauses:: [[gone]]", "e2.md": CHAIN["e.md"], "i.md": note("insight", "More.", id=1)}
    )
    assert vault.codes() == []
    vault.write({"a.md": "causes:: [[gone]]\n\ncauses:: [[gone]] [[also]]"})
    assert places(vault.findings()) == [("dangling_target", "a.md", 3)] * 2
    vault.text("check", "a.md", "--write-baseline")
    assert vault.codes() == []
    assert len(vault.codes("--no-baseline")) == 4


def test_a_baseline_of_format_1_is_read(vault):
    entries = [
        {"file": "a.md", "code": "dangling_target", "about": ["a.md", "gone"]},
        {"file": "i.md", "code": "missing_slot", "about": ["tto", "outcome", "i.md"]},
        {"file": "lone.md", "code": "missing_slot", "about": ["lone.md"]},
    ]
    vault.write(ONE_TEMPLATE | CHAIN | {"a.md": "causes:: [[Gone]]", "lone.md": note("decision")})
    vault.write({".mindnet-baseline.json": json.dumps({"schemaVersion": 1, "findings": entries})})
    assert vault.json("check")["summary"]["inBaseline"] == 3


@pytest.mark.parametrize(
    ("text", "words"), [("{\n<<<<<<<", ".json:2"), ("[]", "not a baseline"), ('{"schemaVersion": 2}', "later")]
)
def test_a_bad_baseline_is_refused_and_kept(vault, text, words):
    vault.write({".mindnet-baseline.json": text})
    assert words in vault.refusal("check", "--write-baseline")
    assert vault.read(".mindnet-baseline.json") == text


def test_the_text_report_is_no_wall_and_hides_no_error(vault):
    vault.write({"a.md": "\n".join(f"[[gone {number}]]" for number in range(500)), "z.md": "causes:: [[x]]"})
    text = vault.text("check")
    assert len(text.splitlines()) < 45
    assert "error dangling_target" in text
    assert "500 broken_link" in text


def test_annotations_name_files_from_the_working_folder_and_escape_them(vault):
    vault.write({"notes/a, 5% b.md": "x causes:: y\ncauses:: [[50% {0}]]"})
    assert vault.text("check", "--vault", "notes", "--format", "concise").startswith(
        "notes/a, 5% b.md:2:10: error dangling_target"
    )
    github = vault.text("check", "--vault", "notes", "--format", "github")
    assert github.startswith("::error file=notes/a%2C 5%25 b.md,line=2,col=10,")
    assert '"50%25 {0}"' in github
    (result,) = json.loads(vault.text("check", "--vault", "notes", "--format", "sarif"))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "notes/a%2C%205%25%20b.md"
    assert "{{0}}" in result["message"]["text"]


@pytest.mark.parametrize("tree", ["main", "linked"])
@pytest.mark.parametrize(
    ("working", "named", "concise"),
    [("docs", "notes", "notes/a.md"), ("docs/notes/sub", "..", "../a.md"), ("other", "../docs/notes", "a.md")],
)
def test_github_and_sarif_name_files_from_the_repositorys_root(tmp_path, tree, working, named, concise):
    git = ["git", "-C", Folder(tmp_path / "main").path, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in ("init", "commit --allow-empty --no-gpg-sign -m Start", "worktree add ../linked"):
        subprocess.run([*git, *command.split()], check=True, capture_output=True)
    Folder(tmp_path / tree).write({"docs/notes/a.md": "causes:: [[x]]"})

    def report(name):
        return Folder(tmp_path / tree / working).text("check", "--vault", named, "--format", name)

    assert report("github").startswith("::error file=docs/notes/a.md,")
    assert "::docs/notes/a.md:1: dangling_target: " in report("github")
    assert '"uri": "docs/notes/a.md"' in report("sarif")
    assert report("concise").startswith(f"{concise}:1:")


def test_github_gets_errors_first_and_is_told_of_its_limit(vault):
    vault.write({"a.md": "[[gone]] " * 10, "z.md": "causes:: [[x]]"})
    assert "log has them all" not in vault.text("check", "--format", "github")
    error, notice, *rest = vault.write({"b.md": "[[gone]]"}).text("check", "--format", "github").splitlines()
    assert error.startswith("::error file=z.md")
    assert notice.startswith("::notice title=mindnet::1 error")
    assert "log has them all" in notice
    assert len(rest) == 11


def test_the_pre_commit_hook_has_one_stage_in_a_commit():
    for hook in YAML(typ="safe").load(PROJECT / ".pre-commit-hooks.yaml"):
        assert {"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"} & set(hook["stages"]) == {"pre-commit"}


def test_gaps_puts_first_what_completes_most_chains(vault):
    vault.write(ONE_TEMPLATE | GAPS_ALONE | CHAIN | {"z.md": note("insight"), "lone.md": note("decision")})
    vault.write({f"z{number}.md": note("experience", "causes:: [[z]]") for number in range(3)})
    gaps = vault.json("gaps", "--profile", "decisioning")["gaps"]
    assert [(gap["todo"], gap["completes"], gap["reported"]) for gap in gaps] == [
        ('Add a decision as the outcome next to "z"', 3, False),
        ('Add a decision as the outcome next to "i"', 1, False),
        ('Connect "lone", which stands alone', 0, False),
    ]


@pytest.mark.parametrize(
    ("insight", "decision", "kind", "into", "paste"),
    [
        ("See [[d]].", "", "plain_link", "i.md", "> [!edge] resulted_in: [[d]]"),
        ("", "See [[i]].", "plain_link", "d.md", "> [!edge] caused_by: [[i]]"),
        ("## Candidates\ncauses:: [[d]]", "", "candidate", "i.md", "resulted_in:: [[d]]"),
        ("related to:: [[d]]", "", "wrong_type", "i.md", "resulted_in:: [[d]]"),
        ("", "related to:: [[i]]\ncauses:: [[i]]", "reversed_edge", "d.md", "caused_by:: [[i]]"),
    ],
)
def test_pasting_a_repair_closes_its_gap(vault, insight, decision, kind, into, paste):
    vault.write(ONE_TEMPLATE | GAPS_ALONE | CHAIN)
    vault.write({"i.md": note("insight", insight), "d.md": note("decision", decision)})
    repair = vault.json("gaps")["gaps"][0]["repairs"][0]
    assert (repair["kind"], repair["into"]["file"], repair["paste"]) == (kind, into, paste)
    lines = vault.read(into).split("\n")
    lines.insert(repair["aboveLine"] - 1 if repair["aboveLine"] else len(lines), repair["paste"])
    vault.write({into: "\n".join(lines)})
    assert vault.json("gaps")["gaps"] == []


def test_an_inactive_status_keeps_a_note_out_of_slots_under_templates_without_about(vault):
    vault.write(ONE_TEMPLATE | CHAIN | {"i.md": note("insight", "causes:: [[d]]", status="refuted")})
    vault.write({"d.md": note("decision")})
    assert "fallen_premise" in vault.codes()
    assert not vault.json("inspect-chains", "d")["verdict"]["whole"]
    vault.write({".mindnet.yaml": "inactiveStatuses: [rejected]"})
    assert vault.json("inspect-chains", "d")["verdict"]["whole"]


def test_why_gives_each_neighbour_its_reason(vault):
    body = "causes:: [[d1]] [[d2]] [[dead]] [[p]]\nrelated to:: [[near]]\ncaused by:: [[back]]\n[[plain]]"
    vault.write(ONE_TEMPLATE | dict.fromkeys(["d1.md", "d2.md", "near.md", "back.md", "plain.md"], note("decision")))
    vault.write({"i.md": note("insight", body), "dead.md": note("decision", status="rejected"), "p.md": note("person")})
    reasons = {
        found["node"]: found["reason"]
        for found in vault.json("inspect-chains", "i", "--template", "tto", "--why")["why"]
    }
    expected = {
        "d1": "fills outcome",
        "d2": "smaller id",
        "dead": "rejected",
        "p": "type person",
        "near": "is not resulted_in",
    }
    expected |= {"back": "wrong way", "plain": "plain link"}
    assert [name for name, words in expected.items() if words not in reasons[f"{name}.md"]] == []


def test_an_ignore_further_along_a_chain_hides_no_other_notes_gap(vault):
    vault.write(ONE_TEMPLATE | CHAIN | {"e.md": CHAIN["e.md"] + "%% mindnet: ignore missing_slot %%"})
    assert places(vault.findings()) == [("missing_slot", "i.md", 1)]
    assert vault.findings("e.md") == []


def test_an_unknown_type_comes_once_for_each_callout(vault):
    vault.write({"a.md": "zap:: [[b]]\n> [!edge] zap\n> [[b]]\n> [[b]]\n\n> [!edge] zap: [[b]]", "b.md": ""})
    assert places(vault.findings()) == [("unknown_edge_type", "a.md", 3), ("unknown_edge_type", "a.md", 6)]


def test_check_and_gaps_ask_a_lone_note_the_same_near_question(vault):
    vault.write(GAPS_ALONE | {"d.md": note("decision")})
    assert vault.findings()[0]["question"] == vault.json("gaps")["gaps"][0]["findings"][0]["question"]
    assert vault.findings()[0]["slot"] == "transformation"


def test_mending_one_of_three_equal_ids_brings_nothing_new(vault):
    vault.write(dict.fromkeys(["a.md", "b.md", "c.md"], note("x", id=1))).text("check", "--write-baseline")
    assert vault.write({"a.md": ""}).codes() == []
    assert vault.write({"d.md": note("x", id=1)}).codes() == ["duplicate_id"]

"""The text reports are short, and put first what matters most."""

import io

import pytest
from rich.console import Console
from support import note

from mindnet.engine.engine import open_snapshot
from mindnet.queries.inspect import InspectOptions, inspect_note
from mindnet.reports.renderers import render
from mindnet.reports.text.terminal import draw
from mindnet.sources.vault_root import find_root

DEMO = ("inspect-chains", "Bake to order", "--profile", "decisioning")
TWO_GAPS = {"Flood.md": note("risk"), "Sandbags.md": note("decision", "solves:: [[Flood]]")}
FALLEN = {
    "Bench.md": note("source", status="rejected"),
    "Faster.md": note("claim", "based on:: [[Bench]]"),
    "A switch.md": note("decision", "based on:: [[Faster]]"),
}


@pytest.mark.parametrize("profile", ["discovery", "decisioning"])
def test_every_report_of_the_demo_fits_a_screen(demo, profile):
    snapshot, heights = open_snapshot(find_root(demo.path), cache=False), {}
    for path in snapshot.vault.notes.included_paths:
        screen = io.StringIO()
        draw(
            render(inspect_note(snapshot, path, InspectOptions(profile=profile))), Console(file=screen, width=80), None
        )
        heights[path] = sum(1 + max(len(row) - 1, 0) // 80 for row in screen.getvalue().splitlines())
    assert len(heights) > 30
    assert {path: height for path, height in heights.items() if height > 24} == {}


def test_why_shows_what_the_usual_report_only_counts(demo):
    usual, why = demo.text(*DEMO), demo.text(*DEMO, "--why")
    for detail in ("4 slots×2", "learning_loop, score 21", "learning_loop: result (", "Dictionary: built in"):
        assert (detail in usual, detail in why) == (False, True)
    assert "Score 33, 3 other matches, 3 gaps withheld" in usual
    assert usual.splitlines()[-1].startswith("Profile decisioning (--profile)")
    assert "> [!info]- Score 33" in demo.text(*DEMO, "--format", "markdown")
    assert "> [!info]+ Score 33" in demo.text(*DEMO, "--format", "markdown", "--why")


@pytest.mark.parametrize(
    ("command", "item"), [(("inspect-chains", "Flood"), "Next: "), (("check",), "  • "), (("gaps",), "\n1. ")]
)
def test_text_has_one_item_for_a_chain_and_json_one_for_each_slot(vault, command, item):
    report = vault.write(TWO_GAPS).text(*command)
    assert (report.count(item), report.count("\n2. ")) == (1, 0)
    assert report.count("Which goal does the risk threaten?") == report.count("Which task puts that into effect?") == 1
    assert vault.codes() == ["missing_slot"] * 2
    assert "2 warnings in 2 notes" in vault.text("check")


def test_a_chain_that_is_not_whole_says_why_nothing_is_asked(vault):
    report = vault.write(TWO_GAPS).text("inspect-chains", "Flood", "--profile", "decisioning")
    assert "\nNothing is asked here: the profile decisioning asks only" in report
    assert ("mindnet gaps" in report, "is below" in report) == (True, False)


def test_a_remark_that_was_made_a_warning_is_shown(demo):
    assert "one_sided_connectivity" not in demo.text("inspect-chains", "First free Monday")
    demo.write({".mindnet.yaml": "severities: {one_sided_connectivity: warning}"})
    assert "warning one_sided_connectivity" in demo.text("inspect-chains", "First free Monday")


def test_a_fallen_premise_comes_before_the_chain_and_before_other_files(vault):
    vault.write(FALLEN | {"A first.md": "[[Nowhere]]", "Hunch.md": note("insight", "supports:: [[Faster]]")})
    _, premise, _, _, step, _ = vault.text("inspect-chains", "Faster").split("\n\n")
    assert "its status is rejected (Bench.md:3)" in premise
    assert step.startswith("Then: ")
    assert "> [!danger] " in vault.text("inspect-chains", "Faster", "--format", "markdown")
    assert "fallen_premise" in vault.text("check").splitlines()[1]


def test_no_empty_chain_is_drawn_over_a_fallen_premise(vault):
    vault.write({"Rug.md": note("claim", status="refuted"), "No alarm.md": note("decision", "based on:: [[Rug]]")})
    verdict, premise, _ = vault.text("inspect-chains", "No alarm").split("\n\n")
    assert verdict == '✗ Not sound. It rests on "Rug", which has fallen.\nNo alarm.md'
    assert "fallen_premise" in premise
    assert "○ reason: not asked for" in vault.text("inspect-chains", "No alarm", "--why")


def test_a_reason_is_the_next_step_for_a_decision_without_one(vault):
    report = vault.write({"Hire.md": note("decision", "Soon.")}).text("inspect-chains", "Hire")
    assert '\nNext: The decision "Hire" rests on nothing.' in report
    assert report.count("rests on nothing") == 1

"""A report or an error leads to the command or the name that helps."""

import re

import pytest
from support import note

RECORD = "# {}\n\nStatus: {}\n\n## Context\nDry.\n\n## Decision\nWater.\n\n## Consequences\nWet.\n"
RECORDS = {"ADR/0001-cans.md": RECORD.format("Cans", "accepted"), "ADR/0002-drip.md": RECORD.format("Drip", "accepted")}


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        ({"a.md": note("decision")}, ["review", "explain"]),
        ({"a.md": "---\ncauses: [[b]]\n---\n", "b.md": ""}, ["fix", "explain"]),
        (RECORDS | {"ADR/0003-well.md": RECORD.format("Well", "accepted\nSupersedes: ADR-1")}, ["mark", "explain"]),
        ({"a.md": "[[Gone]]"}, ["explain"]),
    ],
)
def test_check_names_the_commands_that_answer_its_findings(vault, files, commands):
    (advice,) = (row for row in vault.write(files).text("check").splitlines() if "explain CODE" in row)
    assert re.findall(r"mindnet (\w+)", advice) == commands


def test_gaps_names_the_review_only_if_it_would_ask_something(demo):
    assert "mindnet review" in demo.text("gaps")
    assert "mindnet review" not in demo.text("gaps", "Close on Mondays")


@pytest.mark.parametrize("command", ["check", "gaps"])
def test_a_filter_that_no_note_passes_is_named_as_the_cause(demo, command):
    report = demo.text(command, "--where", "status == unheard")
    assert "no note passes the filter" in report
    assert "has a type" not in report


@pytest.mark.parametrize("given", ["docs/adr", "doc/adrs/"])
def test_a_wrong_folder_is_answered_with_the_right_one(vault, given):
    assert 'Did you mean "ADR"?' in vault.write(RECORDS | {"ADR/0000-adr-template.md": ""}).refusal("check", given)


def test_a_number_that_no_record_has_is_answered_with_the_list(vault):
    assert "mindnet list" in vault.write(RECORDS).refusal("show", "ADR-9")


def test_link_says_where_the_type_goes_if_it_comes_last(demo):
    assert "between the two notes" in demo.refusal("link", "Bake to order", "Oven failure", "based_on")


def test_a_record_is_advised_the_status_that_records_have(vault):
    fallen = {"ADR/0001-cans.md": RECORD.format("Cans", "rejected")}
    resting = {"ADR/0003-rota.md": RECORD.format("Rota", "accepted\nDepends on: ADR-1")}
    (finding,) = vault.write(RECORDS | fallen | resting).findings("--select", "fallen_premise")
    assert finding["message"].endswith("give it the status deprecated.")


def test_doctor_counts_one_dead_link_in_the_singular(demo):
    assert "of which 1 leads nowhere" in demo.text("doctor")


def test_new_does_not_say_that_a_log_with_one_status_has_none(vault):
    vault.write({"DECISIONS.md": "## D-1 Cans\nStatus: Rejected\n\n## D-2 Rota\n\n## D-3 Drip\n"})
    assert "mostly lack a status" in vault.text("new", "Mulch", "--supersedes", "D-3")

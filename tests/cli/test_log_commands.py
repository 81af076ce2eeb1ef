"""An entry of a decision log is named by its id in every command."""

import re

import pytest
from logs import HEADINGS, ROWS, entries
from pages import export, nodes_of
from records import sound_records


@pytest.fixture(params=[HEADINGS, ROWS], ids=["headings", "rows"])
def log(request, repo):
    return repo.write({"docs/DECISIONS.md": request.param})


@pytest.mark.parametrize("name", ["D-001", "d1", "Decision 1", "1", "DECISIONS#D-1", "docs/DECISIONS.md#d-01"])
def test_impact(log, name):
    (dependant,) = log.json("impact", name)["dependants"]
    assert dependant["node"].startswith("docs/DECISIONS.md#D-002")


def test_inspect_chains(log):
    assert log.text("inspect-chains", "D-2").startswith('✗ Not sound. It rests on "D-001 Water with cans"')
    sound = log.text("inspect-chains", "D-3")
    assert "Supersedes" in sound
    assert "lacks" not in sound
    assert "whole note" not in sound


@pytest.mark.parametrize("command", ["check", "gaps"])
def test_findings_of_one_entry(log, command):
    assert "fallen_premise" in log.text(command, "D-2", "--format", "json")
    assert "fallen_premise" not in log.text(command, "D-3", "--format", "json")
    assert "fallen_premise" in log.text(command, "D-3", "docs", "--format", "json")


def test_list(log):
    assert entries(log, "D-3", "D-1") == ["Water with cans | superseded | fallen", "Drip lines | accepted"]
    assert entries(log, "--where", "date >= 2026-04-05 and status == accepted") == [
        "Keep a rota | accepted",
        "Drip lines | accepted",
    ]


def test_export(log):
    assert len(log.json("export", "D-3", "--max-depth", "1")["nodes"]) == 2
    assert "decision, superseded" in log.text("export", "--format", "mermaid")


def test_a_picture_has_the_status_as_written(vault):
    vault.write({"DECISIONS.md": "## D-1 A\nStatus: Reverted\n## D-2 B\nStatus: Partly superseded"})
    picture = vault.text("export", "--format", "mermaid")
    assert re.findall("<small>(.*?)</small>", picture) == ["decision, reverted", "decision, partly superseded"]


def test_sections_shows_a_row_as_a_row(vault):
    assert "  | D-001  line 5" in vault.write({"DECISIONS.md": ROWS}).text("sections", "DECISIONS")


def test_doctor_names_the_headings_beside_entries(vault):
    vault.write({"DECISIONS.md": "# Log\n## D-1 Cans\n### Size\n## D-2 Drip\n## SEC-1 Lock"})
    assert 'no entries: "SEC-1 Lock"\n' in vault.text("doctor")


def test_the_page_splits_a_row_as_the_log_is_read(vault):
    rows = "| ID | Decision | Status |\n|-|-|-|\n| D-1 | `a|b<br>` [[Dry|dry]]<br>Cans | Open |\n| D-2 | Drip | |"
    cans, _ = nodes_of(export(vault.write({"DECISIONS.md": rows}))).values()
    assert "<code>a|b&lt;br&gt;</code> dry<br>Cans</p>" in cans["html"]
    assert "Status</strong> Open" in cans["html"]


def test_links(vault):
    vault.write({"DECISIONS.md": "## D-1 A\n[[Dry]]\n## D-2 B\n[[Wet]] [[#D-1 A]]", "Dry.md": "[[DECISIONS#D-2 B]]"})
    assert [link["target"] for link in vault.json("links", "D-1")["links"]] == ["Dry.md"]
    assert [link["file"] for link in vault.json("links", "D-1", "--incoming")["links"]] == ["DECISIONS.md"]


def test_diff_follows_an_entry_whose_heading_changes(repo):
    repo.commit({"DECISIONS.md": "## D-1 Cans\n## D-2 Rota\nDepends on D-1.\n"})
    repo.write({"DECISIONS.md": "## D-1 Cans (superseded by D-3)\n## D-2 Rota\nDepends on D-1.\n## D-3 Drip\n"})
    assert [fallen["node"] for fallen in repo.json("diff", "HEAD")["standing"]["fell"]] == [
        "DECISIONS.md#D-1 Cans (superseded by D-3)"
    ]


def test_fix_takes_no_entry_since_it_would_write_the_others_too(log):
    assert "docs/DECISIONS.md" in log.refusal("fix", "D-1")


def test_an_id_that_names_none_or_several(vault):
    vault.write({"a/DECISIONS.md": HEADINGS + "## D-003 Twin\n", "b/DECISIONS.md": ROWS})
    assert "There is no entry" in vault.refusal("impact", "D-9")
    assert "a/DECISIONS.md#D-001 or b/DECISIONS.md#D-001" in vault.refusal("impact", "D-1")
    assert "lines 14 and 19" in vault.refusal("impact", "a/DECISIONS#D-3")


def test_a_record_keeps_its_number(vault):
    vault.write(sound_records("adr/") | {"DECISIONS.md": HEADINGS})
    assert vault.json("impact", "1")["node"] == "adr/0001-pots.md"


def test_doctor_describes_logs_and_says_how_to_make_one_readable(vault):
    titles = "# Log\n## Cans\nText\n## Drip\nText"
    vault.write({"DECISIONS.md": ROWS, "old-decisions.md": titles, ".ai/decisions.md": "- Cans\n- Drip"})
    vault.write(sound_records("adr/") | {"ADRs.md": "- [Pots](adr/0001-pots.md)"})
    report = vault.json("doctor")
    assert report["logs"] == [
        {
            "file": "DECISIONS.md",
            "form": "table rows with ids like D-001",
            "entries": 3,
            "byStatus": {"accepted": 2, "superseded": 1},
        }
    ]
    assert report["unreadLogs"] == ["old-decisions.md", ".ai/decisions.md"]
    assert "## D-1: Cans" in vault.text("doctor")

"""Which notes are decision logs, and what is read in their entries."""

import random

import pytest
from logs import HEADINGS, ROWS, edges, entries
from records import record, sound_records

TWO = "## D-1 Cans\n\n## D-2 Drip\n"
BOTH = ["Cans | -", "Drip | -"]


@pytest.mark.parametrize(
    "name",
    [
        "DECISIONS.md",
        "docs/decision-log.md",
        "Design decisions.md",
        "DecisionLog.md",
        "decision_register.md",
        "ADRs.md",
    ],
)
def test_a_log_is_known_by_its_name(vault, name):
    assert entries(vault.write({name: TWO})) == BOTH


@pytest.mark.parametrize("name", ["Plan.md", "indecisions.md", "decisions/notes.md", "Decisions to make.md"])
def test_content_alone_makes_no_log(vault, name):
    assert entries(vault.write({name: TWO})) == []


def test_a_record_is_no_log(vault):
    vault.write(sound_records("adr/") | {"adr/0004-record-decisions.md": record("Log") + TWO})
    assert entries(vault) == []


def test_the_setting_turns_logs_off(vault):
    vault.write({"DECISIONS.md": TWO, ".plan/DECISIONS.md": TWO, ".mindnet.yaml": "records: []"})
    assert [row["node"] for row in vault.json("list")["notes"]] == ["DECISIONS.md"]


@pytest.mark.parametrize(
    "text",
    [
        "## D12: Cans\n## D13: Drip",
        "## ADR-1\uff1aCans\n## `ADR-2` **Drip**",
        "## Water\n### DEC-1 — Cans\n## Soil\n### DEC-2 — Drip\n### Q1 Who pays?\n### Q2 When?\n### Q3 Why?",
        "## Decision 1: Cans\n## Decision #2: Drip",
        "## **[ADR-003]** Cans\n## ✅ ADR-004. Drip (2026-05-02)",
        "## D-1 Cans\n### D-1.1 Detail\n## D-2 Drip\n## R-1 A risk",
        "## 2026-04-01 — D-1 Cans\n## D-2 Drip",
        "## D-SOIL-1: Cans\n## D-WATER-1: Drip",
        "# Log\n## 1. Cans\n### Context\n## 2. Drip",
        "## #1 Cans\n## #12 Drip",
        "## Water\n### 1.1 Cans\n## Soil\n### 2.1. Drip",
        "## 1. Scope\n## 2. Decisions\n### 2.1 Cans\n### 2.2 Drip",
        "## 1. Cans\n### 1.1 Size\n### 1.2 Cost\n## 2. Drip\n### 2.1 Size",
        "### 2026-04-01T10:00:00Z: Cans\n### 2026-05-02 9:30 — Drip",
        "## D-1 ~~Cans~~ {#d-1}\n## D-2 *Drip*",
        "| ID | Decision |\n|-|-|\n| D-1 | ~~Cans~~ |\n| D-2 | *Drip* |",
        "## 2026-04-01 — Cans\n## Drip (2 May 2026)",
        "## 2026-04-01\n### Cans\n## 2026-05-02\n### Drip",
        "| # | Decision |\n|-|-|\n| 1 | Cans |\n| 2 | **Drip** |",
        "ID | Decision taken\n--- | ---\n**D-1** | Cans\nD-2 | Drip",
        "## D-1 Cans\n## D-2 Drip\n\n| ID | Decision |\n|-|-|\n| D-1 | A |\n| D-2 | B |\n| D-3 | Planned |",
        "```\n## D-7 Template\n```\n## D-1 Cans\n## D-2 Drip",
    ],
)
def test_entries_are_found(vault, text):
    assert entries(vault.write({"DECISIONS.md": text})) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "## D-1 Cans",
        "## Cans\n## Drip",
        "- D-1 Cans\n- D-2 Drip",
        "## Phase 1\n## Phase 2",
        "## v1.2 Cans\n## v1.3 Drip",
        "## 1. Context\n## 2. Decision",
        "## 2026-04-01\nCans\n## 2026-05-02\nDrip",
        "| ID | Risk |\n|-|-|\n| R-1 | Frost |\n| R-2 | Slugs |",
        "| ID | Decision |\n|-|-|\n| [ADR-1](0001-a.md) | Cans |\n| ADR-2 | [Drip](adr/0002-b.md) |",
        "## [ADR-1](0001-a.md) Cans\n## [ADR-2](0002-b.md) Drip",
    ],
)
def test_these_are_no_entries(vault, text):
    assert entries(vault.write({"DECISIONS.md": text})) == []


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("~~Cans~~ and *taps*<br>too", "Cans and taps too"),
        ("Skip `beds/**` and 2 * 3 * 4", "Skip `beds/**` and 2 * 3 * 4"),
        ("Cans (2026-04-13 / 04-16)", "Cans (2026-04-13 / 04-16)"),
    ],
)
def test_a_title_keeps_no_half_of_a_mark(vault, heading, title):
    assert entries(vault.write({"DECISIONS.md": f"## D-1 {heading}\n## D-2 Drip"}))[0] == f"{title} | -"


def test_a_log_may_change_from_rows_to_headings(vault):
    vault.write({"DECISIONS.md": ROWS + "\n## D-004 Mulch\nSupersedes D-002.\n\n## D-005 Shade\n"})
    assert len(entries(vault)) == 5
    assert "D-004 supersedes D-002" in edges(vault)


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ("Cans\n- Status: Rejected", "rejected | fallen"),
        ("Cans\n**Date:** 2026-04-01 · **Status:** Reversed", "reversed | fallen"),
        ("Cans\n### Status\nDeprecated\n### Context\nDry.", "deprecated | fallen"),
        ("Cans\n- 状态\uff1a已由 D-2 撤销", "superseded | fallen"),
        ("Cans (superseded)", "superseded | fallen"),
        ("Cans — SUPERSEDED by D-2\nStatus: Accepted", "superseded | fallen"),
        ("[REJECTED] Cans", "rejected | fallen"),
        ("Cans\n> **Withdrawn** on 2026-05-01.", "withdrawn | fallen"),
        ("Cans — partly superseded by D-2", "partly superseded"),
        ("Cans ❌ REJECTED", "rejected | fallen"),
        ("Cans\n> **Moot as of the move** to the new plot.", "moot | fallen"),
        ("Cans\nRejected in favour of drip lines.", "rejected | fallen"),
        ("Cans\n**Superseded by:** the new plan", "superseded | fallen"),
        ("Cans\n**Superseded by:** —", "-"),
        ("Cans\n**Superseded by:** N/A\n**Owner:** Ann", "-"),
        ("Cans\n- Superseded by:\n- Owner: Ann", "-"),
        ("Cans\nSuperseded: no", "-"),
        ("Cans\nSuperseded by: {id}", "-"),
        ("Cans (rejected) or drip lines", "-"),
        ("Cans\nStatus: PLANNED", "planned"),
        ("Cans\nRejected: a timer.", "-"),
        ("Cans\nRejected alternatives were timers.", "-"),
        ("Cans — deprecated taps are removed", "-"),
        ("Cans\nWe use cans.\n\nRejected.", "-"),
        ("Cans\n```yaml\nstatus: rejected\n```", "-"),
        ("Cans\n### Options\n#### Timer\nStatus: Rejected", "-"),
    ],
)
def test_the_status_of_a_heading(vault, entry, status):
    first, second = entries(vault.write({"DECISIONS.md": f"## D-1 {entry}\n\n## D-2 Drip\n"}))
    assert (first.partition(" | ")[2], second) == (status, "Drip | -")


def test_a_table_lends_its_statuses_to_the_headings(vault):
    vault.write(
        {"DECISIONS.md": "| ID | Title | Status |\n|-|-|-|\n| D-1 | A | Rejected |\n| D-2 | B | Open |\n\n" + TWO}
    )
    assert entries(vault) == ["Cans | rejected | fallen", "Drip | open"]


def test_a_cell_that_lists_alternatives_is_no_status(vault):
    vault.write(
        {"DECISIONS.md": "| ID | Decision | Why |\n|-|-|-|\n| D-1 | Cans | Rejected, a timer |\n| D-2 | Drip | |"}
    )
    assert entries(vault) == BOTH


def test_parts_at_the_level_of_their_entry_belong_to_it(vault):
    text = "## D-1 Cans\n## Context\n## Status\nRejected\n## D-2 Drip\n## How to add one\nStatus: Rejected"
    assert entries(vault.write({"DECISIONS.md": text})) == ["Cans | rejected | fallen", "Drip | -"]


def test_an_entry_does_not_fall_with_the_one_above_it(vault):
    vault.write({"DECISIONS.md": "## D-1 Cans\nStatus: Superseded by D-3\n### D-2 Rota\n## D-3 Drip"})
    assert entries(vault) == ["Cans | superseded | fallen", "Rota | -", "Drip | -"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Supersedes D-1.", ["supersedes D-1"]),
        ("We drip. Supersedes D-001, since it leaks.", ["supersedes D-1"]),
        ("This supersedes decision 1.", ["supersedes D-1"]),
        ("Supersedes [D-1](#d-1-cans).", ["supersedes D-1"]),
        ("Supersedes [[#D-1 Cans]].", ["supersedes D-1"]),
        ("Supersedes the height in D-1.", ["amends D-1"]),
        ("**Supersedes:** D-1 watering times", ["amends D-1"]),
        ("Supersedes [D-1](DECISIONS.md).", ["amends DECISIONS.md"]),
        ("Depends on: D-1–D-3", ["depends_on D-1", "depends_on D-2", "depends_on D-3"]),
        ("Depends on: D-2a", ["depends_on D-2a"]),
        ("### Relations\ndepends_on:: [[#D-1 Cans]]", ["depends_on D-1"]),
        ("Depends on: D-1 + D-2", ["depends_on D-1", "depends_on D-2"]),
        ("We drip. Depends on D-1.", ["depends_on D-1"]),
        ("This does not build on D-1, and no longer depends on D-2.", []),
        ("Supersedes: — (see D-1)", []),
        ("Depends on: none, unlike in D-1", []),
        ("Builds on nothing in D-1.", []),
        ("Requires: 2", []),
        ("As in D-1.", []),
    ],
)
def test_relations(vault, text, expected):
    log = f"## D-1 Cans\n## D-2 Rota\n## D-2a Keys\n## D-3 Hose\n## D-9 Drip\n{text}\n"
    vault.write({"DECISIONS.md": log, ".mindnet.yaml": "linkStyle: github"})
    found = [
        " ".join(edge.split()[::-1]).replace("required_by", "depends_on") if "required_by" in edge else edge
        for edge in edges(vault)
    ]
    assert found == [f"D-9 {edge}" for edge in expected]


def test_the_entry_that_reverses_another_is_its_successor(vault):
    assert edges(vault.write({"DECISIONS.md": TWO + "Status: Reversed by D-1"})) == ["D-1 supersedes D-2"]


def test_records_and_logs_name_each_other(vault):
    vault.write(sound_records("adr/") | {"adr/0004-tap.md": record("Tap", "Accepted. Supersedes D-1")})
    vault.write({"DECISIONS.md": TWO + "Supersedes: ADR-2, PD-1", "product-decisions.md": TWO.replace("D-", "PD-")})
    assert [edge for edge in edges(vault) if "supersedes" in edge] == [
        "D-2 supersedes PD-1",
        "D-2 supersedes adr/0002-hose.md",
        "adr/0004-tap.md supersedes D-1",
    ]


def test_a_link_in_a_row_belongs_to_that_row_and_one_below_the_table_does_not(vault):
    text = ROWS.replace("Drip lines", "Drip [[rel:based_on|Dry]]") + "\nbased_on:: [[Dry]]\n"
    vault.write({"DECISIONS.md": text, "Dry.md": ""})
    assert [found["node"] for found in vault.json("impact", "Dry")["dependants"]] == [
        "DECISIONS.md",
        "DECISIONS.md#D-003",
    ]


@pytest.mark.parametrize("log", [HEADINGS, ROWS])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\xa0").replace("-|-", "- | -"),
        lambda text: text.replace("# ", "#\t").replace("| ", "|\t").rstrip(),
    ],
)
def test_a_log_as_people_save_it(vault, log, saved):
    clean = edges(vault.write({"DECISIONS.md": log})), entries(vault), vault.codes()
    assert (edges(vault.write({"DECISIONS.md": saved(log)})), entries(vault), vault.codes()) == clean


def test_a_log_in_a_dot_folder_is_read_and_nothing_else_there(repo):
    files = {".plan/DECISIONS.md": TWO, ".plan/notes.md": "", ".ai/memory/decisions.md": TWO, ".x/decisions.md": "Text"}
    repo.write(files | {".trash/DECISIONS.md": TWO, ".mine/DECISIONS.md": TWO, ".gitignore": ".mine\n"})
    assert {row["file"] for row in repo.json("list")["notes"]} == {".plan/DECISIONS.md", ".ai/memory/decisions.md"}


def test_no_mixture_of_lines_breaks_a_command(vault):
    chance = random.Random(1)
    pieces = [
        *(HEADINGS + ROWS).split("\n"),
        "```",
        "| D-9",
        "|",
        "|-|",
        "# D-1",
        "D-4 Cans",
        "===",
        "<!--",
        "%%",
        "---",
    ]
    pieces += ["### Context", "> ## D-5", "## 2026-01-01", "### 2. A", "## ~~D-6~~", "Supersedes [[#D-001]] D-1–D-99"]
    for _ in range(60):
        vault.write({"DECISIONS.md": "\n".join(chance.choices(pieces, k=25) + chance.choice([[], ROWS.split("\n")]))})
        assert vault.run("check", "--no-cache").code in (0, 1)

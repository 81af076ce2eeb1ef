"""`new`, `mark` and `link` write the entries of a decision log in the log's own style."""

import random
from datetime import date

import pytest
from effort import effort
from logs import HEADINGS, ROWS, edges, entries
from records import sound_records

from mindnet.records import log_reader

LOG = "DECISIONS.md"
TODAY = date.today().isoformat()
PLAIN_ROWS = "| # | Decision | Why |\n|---|---|---|\n| D1 | Cans | Cheap |\n| D2 | Rota | |\n"
NEWEST_FIRST = """# Log

## D-2: Rota (2026-04-08)
- Decided by: Ann
- Decision: We take
  turns.

## D-1: Cans (2026-04-01)
- Decided by: Bo
- Decision: We use cans.
"""


def after(vault, text, *arguments):
    vault.write({LOG: text}).text(*arguments)
    return vault.read(LOG)


def test_a_new_heading_has_the_usual_fields_and_supersedes_on_both_sides(vault):
    written = after(vault, HEADINGS, "new", "Mulch", "--supersedes", "D-2", "--status", "accepted")
    old = HEADINGS.replace("Accepted\n**Date:** 2026-04-08", "Superseded by D-004\n**Date:** 2026-04-08")
    assert written == f"{old}\n## D-004 — Mulch\n\n**Status:** Accepted\n**Date:** {TODAY}\n**Supersedes:** D-002\n"
    assert vault.codes() == []


def test_a_change_parses_each_version_of_the_log_once(vault, monkeypatch):
    texts, read_log = [], log_reader.read_log
    monkeypatch.setattr(log_reader, "read_log", lambda text, *rest: texts.append(text) or read_log(text, *rest))
    written = after(vault, HEADINGS, "new", "Mulch", "--supersedes", "D-2")
    assert (texts[0], texts[-1]) == (HEADINGS, written)
    assert len(texts) == len(set(texts))


def test_a_new_row_is_proposed_and_fills_the_column_of_its_relation(vault):
    written = after(vault, ROWS, "new", "Hay | straw", "--based-on", "D-3")
    assert written == ROWS.replace("|\n\nAsk", f"|\n| D-004 | {TODAY} | Hay \\| straw | Proposed | D-003 |\n\nAsk")


def test_run_in_headings_and_a_dated_status_are_part_of_the_form(vault):
    entry = "## D-{}: {}\n\n**Status**: Accepted ({}){}\n\n**Context.**{}\n\n**Decision.**{}\n"
    remark = ". " + "It took long. " * 6 + "Ann agrees."
    log = "\n".join(entry.format(n, f"Can {n}", "2020-01-01", remark, " It is dry.", " We water.") for n in (1, 2))
    new = entry.format(3, "Drip", TODAY, "", "", "")
    assert after(vault, log, "new", "Drip", "--status", "accepted") == f"{log}\n{new}"
    linked = log.replace(remark, f"{remark}\n\n**Depends on**: D-2", 1)
    assert after(vault, log, "link", "D-1", "depends_on", "D-2") == linked


def test_a_blank_line_below_the_heading_follows_the_entries_and_not_the_template(vault):
    log = "```\n## D-NN: Title\n- Why: a reason\n```\n\n## D-1: Cans\n\n- Why: Cheap\n\n## D-2: Rota\n\n- Why: Fair\n"
    assert after(vault, log, "new", "Drip") == f"{log}\n## D-3: Drip\n\n- Why:\n"


def test_a_log_without_statuses_only_grows(vault):
    new = f"## D-3: Drip ({TODAY})\n- Decided by:\n- Supersedes: D-1\n- Decision:\n\n"
    assert after(vault, NEWEST_FIRST, "new", "Drip", "--supersedes", "D-1") == NEWEST_FIRST.replace(
        "## D-2", f"{new}## D-2"
    )
    assert entries(vault)[-1] == "Cans | - | fallen"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("## 1. Cans\nA.\n\n---\n\n## 2. Rota\nB.\n\n---\n*Append only.*\n", "B.\n", "B.\n\n---\n\n## 3. Drip\n"),
        ("## D-8 Cans\n\n## D-9a Rota\n\n## Open questions\n", "Rota\n", "Rota\n\n## D-10 Drip\n"),
        ("## 2026-04-01\n### Cans\n### Rota\n", "Rota\n", f"Rota\n\n## {TODAY}\n\n### Drip\n"),
        ("## 2026-04-08: Rota\n\n## 2026-04-01: Cans", "## 2026-04-08", f"## {TODAY}: Drip\n\n## 2026-04-08"),
        ("```\n## D-NNN Title\n- Why: reason\n```\n## D-1 A\n## D-2 B\n", "B\n", "B\n\n## D-3 Drip\n- Why:\n"),
        (
            "## D-1 A\n### Status\nOpen\n### Why\nX.\n## D-2 B\n### Status\nOpen\n### Why\nY.",
            "Y.",
            "Y.\n\n## D-3 Drip\n### Status\n\nProposed\n### Why",
        ),
        (
            "| ID  | Decision |\n|-----|----------|\n| D-2 | Rota     |\n| D-1 | Cans     |\n",
            "| D-2",
            "| D-3 | Drip     |\n| D-2",
        ),
    ],
)
def test_a_new_entry_follows_the_order_and_form_of_the_log(vault, text, old, new):
    assert after(vault, text, "new", "Drip") == text.replace(old, new)


def test_a_table_of_all_entries_is_kept_true(vault):
    table = "| ID | Title | Status |\n|-|-|-|\n| D-1 | Cans | Active |\n| D-2 | Rota | Active |\n"
    text = f"{table}\n## D-1 Cans\nStatus: Active\n\n## D-2 Rota\nStatus: Active\n"
    written = after(vault, text, "new", "Drip", "--supersedes", "D-1", "--status", "accepted")
    assert "| D-1 | Cans | Superseded |\n| D-2 | Rota | Active |\n| D-3 | Drip | Active |\n" in written
    assert "## D-1 Cans\nStatus: Superseded by D-3\n" in written


def test_the_next_id_is_free_on_every_branch(repo):
    repo.commit({LOG: ROWS})
    repo.git("switch", "-c", "other")
    repo.commit({LOG: ROWS.replace("D-002 |", "D-017 |")})
    repo.git("switch", "main")
    assert "| D-018 |" in after(repo, ROWS, "new", "Mulch")


@pytest.mark.parametrize("text", [HEADINGS, ROWS])
@pytest.mark.parametrize(("title", "reason"), [("drip lines", "has that title"), ("Hose (supersedes D-002)", "Reword")])
def test_a_title_that_is_taken_or_states_a_relation_is_refused(vault, text, title, reason):
    assert reason in vault.write({LOG: text}).refusal("new", title)
    assert vault.read(LOG) == text


@pytest.mark.parametrize(
    ("text", "command", "old", "new"),
    [
        (HEADINGS, "mark D-2 rejected", "Accepted\n**Date:** 2026-04-08", "Rejected\n**Date:** 2026-04-08"),
        (ROWS, "mark D-2 rejected", "rota | Accepted", "rota | Rejected"),
        (NEWEST_FIRST, "mark D-1 rejected", "- Decided by: Bo", "- Status: Rejected\n- Decided by: Bo"),
        (PLAIN_ROWS, "mark D1 rejected", "Cans", "Cans (rejected)"),
        (HEADINGS, "link D-2 depends_on D-3", "on:** D-001", "on:** D-001, D-003"),
        (HEADINGS, "link D-2 depends_on D-1 --remove", "**Depends on:** D-001\n", ""),
        (ROWS, "link D-2 depends_on D-3", "| D-001 |\n", "| D-001, D-003 |\n"),
        (ROWS, "link D-2 depends_on D-1 --remove", "| D-001 |\n", "| |\n"),
        (NEWEST_FIRST, "link D-2 depends_on D-1", "Ann\n", "Ann\n- Depends on: D-1\n"),
        (PLAIN_ROWS, "link D1 depends_on D2", "Cheap", "Cheap (depends on D2)"),
        (PLAIN_ROWS, "link D2 supported_by Dry", "Rota | |", "Rota | (supported_by:: [Dry](Dry.md)) |"),
    ],
)
def test_mark_and_link(vault, text, command, old, new):
    vault.write({"Dry.md": "", ".mindnet.yaml": "linkStyle: github"})
    assert after(vault, text, *command.split()) == text.replace(old, new)


def test_a_record_names_an_entry_by_its_id(vault):
    vault.write(sound_records("adr/") | {LOG: HEADINGS}).text("mark", "D-2", "superseded", "--by", "ADR-1")
    assert "Supersedes D-002" in vault.read("adr/0001-pots.md")
    assert "adr/0001-pots.md supersedes D-002" in edges(vault)


@pytest.mark.parametrize("text", [HEADINGS, ROWS, PLAIN_ROWS, NEWEST_FIRST], ids=["fields", "rows", "plain", "list"])
def test_random_commands_change_just_what_was_asked(vault, text):
    chance = random.Random(len(text))
    vault.write({LOG: text.replace("\n", "\r\n")})
    for step in range(effort(2, 3)):
        before, count = edges(vault), len(entries(vault))
        vault.text("new", f"Title {step}", "--status", "accepted")
        old, new = f"D{chance.randint(2, count)}", f"D{count + 1}"
        assert (edges(vault), len(entries(vault))) == (before, count + 1)
        vault.text("link", new, "depends_on", old)
        assert len(edges(vault)) == len(before) + 1
        vault.text("link", new, "depends_on", old, "--remove")
        assert edges(vault) == before
        vault.text("mark", new, status := chance.choice(["rejected", "proposed", "deprecated"]))
        assert entries(vault, new)[0].startswith(f"Title {step} | {status}")
    assert vault.read(LOG).count("\n") == vault.read(LOG).count("\r\n")

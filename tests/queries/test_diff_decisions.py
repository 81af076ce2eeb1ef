"""What `diff` says about the life of a decision."""

import pytest

from tests.support import note


def record(title, status="Accepted", decision="We keep the data in one database.", date="2024-01-01"):
    return (
        f"# {title}\n\nDate: {date}\n\n## Status\n\n{status}\n\n## Context\n\nThe question of {title[3:]} came up.\n\n"
        f"## Decision\n\n{decision}\n\n## Consequences\n\nIt needs a backup.\n"
    )


def headings(*entries):
    return "# Decisions\n\n" + "".join(f"## {name}\n\nStatus: {status}\n\n{text}\n\n" for name, status, text in entries)


def rows(*entries):
    head = "# Decisions\n\n| ID | Decision | Status |\n|---|---|---|\n"
    return head + "".join(f"| {name.split()[0]} | {text} | {status} |\n" for name, status, text in entries)


def sections(*entries):
    parts = (
        f"## {name[4:]}\n\n> [!section] decision\n\nstatus:: {status}\n\n{text}\n\n" for name, status, text in entries
    )
    return "# Monday\n\n" + "".join(parts)


def life(repo):
    found = repo.json("diff", "HEAD")["decisions"]
    return {kind: [item["node"] for item in items] for kind, items in found.items() if items}


FIRST, SECOND = "adr/0001-storage.md", "adr/0002-queue.md"
RECORDS = {FIRST: record("1. Storage"), SECOND: record("2. Queue", "Proposed", "Jobs wait in a table.")}
ENTRIES = [
    ("D-1 Storage", "accepted", "We keep the data in one database."),
    ("D-2 Queue", "accepted", "Jobs wait in a table until a worker is free."),
    ("D-3 Mail", "accepted", "Letters go out through the relay at night."),
]


def test_a_superseded_record_leads_the_text_and_the_comment_and_is_told_once(repo):
    repo.write(RECORDS).commit()
    repo.write({FIRST: record("1. Storage", "Superseded by ADR-3"), "adr/0003-files.md": record("3. Files")})
    assert life(repo) == {"added": ["adr/0003-files.md"], "statusChanged": [FIRST]}
    (changed,) = repo.json("diff", "HEAD")["decisions"]["statusChanged"]
    assert (changed["from"], changed["to"], changed["changedLine"]) == ("accepted", "superseded", 7)
    text = repo.text("diff", "HEAD")
    assert text.splitlines()[2:6] == [
        "Decisions added (1)",
        '  • adr/0003-files.md:1 "3. Files" (accepted)',
        "Decisions with a new status (1)",
        f'  • {FIRST}:7 "1. Storage": accepted → superseded. Its place is taken by "0003-files".',
    ]
    assert "Fell" not in text
    assert repo.text("diff", "HEAD", "--format", "markdown").splitlines()[2] == "**Decisions added** (1)"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({FIRST: record("1. Storage", decision="We keep the data in two databases.")}, {"rewritten": [FIRST]}),
        ({FIRST: record("1. Storage", decision="We keep the **data**\nin one database.")}, {}),
        ({FIRST: record("1. Storage", date="2025-02-02")}, {}),
        ({FIRST: '---\ntitle: "1. Storage"\nstatus: Accepted\n---\n' + record("1. Storage")}, {}),
        ({FIRST: "\ufeff" + record("1. Storage").replace("\n", "\r\n")}, {}),
        ({SECOND: record("2. Queue", "Proposed", "Jobs wait in memory.")}, {}),
        ({SECOND: record("2. Queue", "Accepted", "Jobs wait in memory.")}, {"statusChanged": [SECOND]}),
    ],
)
def test_only_new_words_in_a_record_in_force_are_a_rewrite(repo, files, expected):
    repo.write(RECORDS).commit()
    assert life(repo.write(files)) == expected


def test_a_renumbered_record_is_no_change_and_a_deleted_one_is_removed(repo):
    repo.write(RECORDS).commit()
    (repo.path / FIRST).unlink()
    assert life(repo) == {"removed": [FIRST]}
    assert life(repo.write({"adr/0007-storage.md": record("7. Storage")})) == {}


def test_a_typed_note_counts_and_another_type_does_not(repo):
    repo.write({"Go.md": note("decision", "We go."), "Seen.md": note("insight", "It rains.")}).commit()
    repo.write({"Go.md": note("decision", "We stay."), "Seen.md": note("insight", "It snows.", status="refuted")})
    assert life(repo) == {"rewritten": ["Go.md"]}


@pytest.mark.parametrize("layout", [headings, rows, sections])
def test_each_decision_in_one_file_has_a_life_of_its_own(repo, layout):
    def counts(*entries):
        found = life(repo.write({"DECISIONS.md" if layout != sections else "Monday.md": layout(*entries)}))
        return {kind: len(nodes) for kind, nodes in found.items()}

    repo.write({"DECISIONS.md" if layout != sections else "Monday.md": layout(*ENTRIES)}).commit()
    first, second, third = ENTRIES
    other = ("D-4 Cache", "accepted", "Pages are cached for an hour.")
    assert counts(first, second, third, other) == {"added": 1}
    assert counts(first, second, other) == {"added": 1, "removed": 1}
    assert counts(first, (second[0], "deprecated", second[2]), third) == {"statusChanged": 1}
    assert counts(first, (*second[:2], "Jobs never wait."), third) == {"rewritten": 1}
    assert counts(third, first, second) == {}


def test_a_section_that_is_renamed_or_moved_to_another_note_is_no_change(repo):
    repo.write({"Monday.md": sections(*ENTRIES), "Tuesday.md": "Nothing yet.\n"}).commit()
    first, second, third = ENTRIES
    assert life(repo.write({"Monday.md": sections(first, second, ("D-3 Post", *third[1:]))})) == {}
    assert life(repo.write({"Monday.md": sections(first, second), "Tuesday.md": sections(third)})) == {}

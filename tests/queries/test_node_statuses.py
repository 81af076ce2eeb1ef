"""A status in a section, an inline field, `metadata` or a banner: what falls, and where the status is written."""

import pytest

from mindnet.notes.reader import parse_note

DECISION = "---\ntype: decision\n---\n"
SECTION = "## Go\n> [!section] decision\n\n"


def rows(vault, *arguments):
    return {row["node"]: row for row in vault.json("list", *arguments)["notes"]}


def fallen(vault):
    return {node: row["supersededBy"] for node, row in rows(vault).items() if row["fallen"]}


@pytest.mark.parametrize(
    ("body", "successors"),
    [
        ("## ⚠️ SUPERSEDED 2026-05-25\n\nIt was reversed.", []),
        ("# Plan\n\n**Superseded** by [[B]] and [[C]], see [[D]].", ["B.md", "C.md"]),
        ("> [!warning] Superseded\n> by [B](B.md)", ["B.md"]),
        ("> [!warning]\n> Superseded on 2026-01-02 by the plan in [[B]]", ["B.md"]),
        ("> [!superseded] by [[B]]", ["B.md"]),
        ("> **Superseded by:**\xa0[[B]]", ["B.md"]),
        ("> 🛑 **SUPERSEDED 2026-06-21 → [[B]].**", ["B.md"]),
        ("> **SUPERSEDED 2026-06-12:** all is automated. Tested by [[B]].", []),
        ("> Superseded\n> Written by [[B]]", []),
        ("# Plan\n## Status\n**Superseded** by [[B]]\n## Why", ["B.md"]),
        ("status:: Superseded by [[B]]", ["B.md"]),
        ("# Plan\n\n**Status**:: ❌ cancelled (too dear)", []),
    ],
)
def test_a_note_falls(vault, body, successors):
    vault.write({"A.md": DECISION + body, "B.md": DECISION, "C.md": DECISION, "D.md": DECISION})
    assert fallen(vault) == {"A.md": successors}


@pytest.mark.parametrize(
    "body",
    [
        "Superseded plans are kept below.",
        "# Superseded plans",
        "# Plans\n## Superseded\n- [[B]]",
        "> Superseded in part by [[B]]",
        "> **Superseded** (partly) by [[B]]",
        "**Superseded by:** none",
        "**Superseded by:** —",
        "**Superseded:** no",
        "**Superseded by:** <link>",
        "**Superseded by**: {{successor}}",
        "**Superseded on:**",
        "> **Rejected** by [[B]]",
        "1\n\n2\n\n3\n\n4\n\n5\n\n> Superseded by [[B]]",
        "## One way\n> Superseded by [[B]]\n## Another",
        "```\n> Superseded by [[B]]\n```",
        "%%\n\n> Superseded by [[B]]\n\n%%",
        "`status:: rejected`",
        "- status:: rejected",
        "- Rye\n  status:: rejected",
        "## One way\nStatus: superseded by [[B]]\n## Another",
        "status:: proposed | rejected",
        "status:: superseded (in part) by [[B]]",
        "status:: archived",
        SECTION + "- [ ] status:: rejected\n- Rye\n  - Status: rejected",
        SECTION + "### By bus\nStatus: rejected",
    ],
)
def test_nothing_falls(vault, body):
    assert fallen(vault.write({"A.md": DECISION + body, "B.md": DECISION})) == {}


@pytest.mark.parametrize(
    "line",
    ["status:: superseded by [[B]]", "- **Status:** Replaced by [[B]]", "> **Superseded** by [[B]]"],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_section_falls_with_its_sub_sections_and_without_its_note(vault, line, ending):
    text = f"{SECTION}{line}\n\n### Van\n> [!section] task\n\nstatus:: open\n\n## Stay\n> [!section] decision"
    vault.write({"A.md": text.replace("\n", ending).encode(), "B.md": DECISION})
    assert fallen(vault) == {"A.md#Go": ["B.md"], "A.md#Van": ["B.md"]}


def test_a_property_counts_before_a_field_but_not_before_a_banner(vault):
    active = "---\nstatus: active\n---\n"
    vault.write({"A.md": f"{active}status:: rejected", "B.md": f"{active}> Superseded"})
    assert fallen(vault) == {"B.md": []}


def test_a_finding_points_at_the_status_of_the_section(vault):
    vault.write({"A.md": f"{SECTION}Status: Rejected, too dear", "B.md": f"{DECISION}based_on:: [[A#Go]]"})
    assert "its status is rejected (A.md:4)" in " ".join(vault.text("impact", "A#Go").split())


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('---\nstatus: "On hold" # why\n---', ("On hold", 2, 9, "property")),
        ("---\nstatus:\n  - done\n---", ("done", 3, 4, "property")),
        ("---\nmetadata: {type: claim, status: status}\n---", ("status", 2, 32, "metadata")),
        ("Text [status:: in review] more", ("in review", 1, 15, "field")),
        ("\n> **Status:** ✅ Accepted on 2026-01-02", ("Accepted", 2, 16, "label")),
        ("# ⚠️ SUPERSEDED", ("SUPERSEDED", 1, 5, "banner")),
    ],
)
def test_the_place_of_a_status(text, place):
    [field] = parse_note(text).fields
    assert (field.value, field.line, field.column, field.form) == place
    assert text.split("\n")[field.line - 1][field.column :].startswith(field.value)


def test_a_filter_sees_the_fields_of_a_section_before_those_of_its_note(vault):
    stay = "## Stay\n> [!section] decision\n\nreview:: 2031-01-01\nDate: 4 May 2026\n"
    vault.write({"2026-03-02.md": f"---\nteam: ovens\n---\n{SECTION}### Later\nreview:: 2029-01-01\n{stay}"})
    assert list(rows(vault, "--where", "review < 2030-01-01 and team == ovens")) == ["2026-03-02.md#Go"]
    assert [(row["line"], row["title"], row["date"]) for row in rows(vault).values()] == [
        (1, "2026-03-02", "2026-03-02"),
        (4, "Go", "2026-03-02"),
        (9, "Stay", "2026-05-04"),
    ]
    assert 'Did you mean "review"' in vault.refusal("list", "--where", "reveiw isEmpty")


def test_only_the_star_is_special_in_a_heading(vault):
    settings = 'nodeTypes: {decision: {headings: {any: ["[D]? *", "**Ruling**"]}}}'
    vault.write({".mindnet.yaml": settings, "A.md": "## [d]? Go\n## D1 Go\n## [D]?\n## Ruling:\n## Rulings"})
    assert list(rows(vault)) == ["A.md", "A.md#[d]? Go", "A.md#Ruling:"]

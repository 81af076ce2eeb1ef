"""The agenda that `review` prints without a terminal."""

import pytest
from support import note

TODAY = ("--today", "2026-06-01")
MIXED = {
    "Gap.md": note("insight"),
    "Bare.md": note("decision"),
    "Due.md": note("concept", review="2026-05-30"),
    "Longer due.md": note("concept", expires="2025-01-01"),
    "Doubted.md": note("decision", "based_on:: [[Contested]]"),
    "Contested.md": note("insight", "contradicts:: [[Other]]\ncaused_by:: [[Seen]]"),
    "Other.md": "Text.",
    "Seen.md": note("experience"),
    "Work/Shaken.md": note("decision", "based_on:: [[Wrong]]"),
    "Wrong.md": note("claim", status="refuted"),
}


def agenda(vault, *arguments):
    return [(item["kind"], item["node"]) for item in vault.json("review", *TODAY, *arguments)["items"]]


def test_the_most_urgent_comes_first_and_nothing_is_written(vault):
    before = vault.write(MIXED).contents()
    assert agenda(vault) == [
        ("fallen_premise", "Work/Shaken.md"),
        ("disputed_premise", "Doubted.md"),
        ("review_due", "Longer due.md"),
        ("review_due", "Due.md"),
        ("ungrounded", "Bare.md"),
        ("missing_slot", "Doubted.md"),
        ("missing_slot", "Gap.md"),
    ]
    text = vault.text("review", *TODAY)
    assert text.startswith("To review: 1 fallen premise, 1 disputed premise, 2 dates that have come, 1 missing reason")
    assert '4. Due.md:1 review_due: "Due" is due: review 2026-05-30 (2 days ago).' in text
    assert vault.contents() == before


def test_paths_and_a_filter_narrow_it(vault):
    vault.write(MIXED)
    assert agenda(vault, "Work") == [("fallen_premise", "Work/Shaken.md")]
    assert agenda(vault, "--where", "review < today") == [("review_due", "Due.md")]


@pytest.mark.parametrize(
    ("text", "is_due"),
    [
        *((note("concept", **{key: "2026-06-01"}), True) for key in ("review", "review-by", "revisit", "Valid until")),
        (note("concept", review="2026-06-02"), False),
        (note("concept", review='"[[2026-01-01]]"'), True),
        (note("concept", review="[2026-01-01, 2027-01-01]"), False),
        (note("concept", review="five stars"), False),
        (note("concept", review="Read it on 3 March 2020"), False),
        (note("concept", review="2026-02-30"), False),
        (note("concept", review="2026-01-01", status="obsolete"), False),
        (note("concept", review="2026-01-01", status="done"), False),
        ("review:: 2026-01-01\n", True),
    ],
)
def test_which_dates_have_come(vault, text, is_due):
    assert agenda(vault.write({"A.md": text})) == [("review_due", "A.md")] * is_due


def test_a_section_is_asked_about_its_own_date_only(vault):
    body = "## One\n> [!section] concept\n\nText.\n\n## Two\n> [!section] concept\n\nrevisit:: 2026-02-01\n"
    vault.write({"A.md": note("concept", body, review="2026-01-01")})
    assert agenda(vault) == [("review_due", "A.md"), ("review_due", "A.md#Two")]
    assert vault.codes() == []


def test_an_ignored_finding_is_left_out(vault):
    vault.write({"A.md": note("decision", "%% mindnet: ignore ungrounded %%")})
    assert vault.text("review").startswith("Nothing to review")


def test_a_vault_without_types_gets_proposals_and_no_false_comfort(vault):
    assert "Nothing was reviewed" in vault.write({"A.md": "Text."}).text("review")
    report = vault.write({"Decisions/B.md": "Text."}).json("review")
    assert report["items"] == []
    assert [found["settings"] for found in report["proposals"]] == ["nodeTypes:\n  decision: {folders: [Decisions]}"]


def test_a_few_typed_notes_hide_no_folder_of_decisions_until_types_are_set_up(vault):
    vault.write({f"Projects/{number}.md": "Text." for number in range(10)})
    vault.write({"Decisions/B.md": "Text.", "Typed.md": note("decision")})
    assert [found["notes"] for found in vault.json("review")["proposals"]] == [1]
    assert vault.write({".mindnet.yaml": "nodeTypes: {risk: {tags: [risk]}}"}).json("review")["proposals"] == []

import pytest
from support import note


@pytest.mark.parametrize(("linked", "unlinked", "is_proposed"), [(2, 0, False), (3, 3, True), (3, 4, False)])
def test_doctor_proposes_a_template_only_for_a_habit(vault, linked, unlinked, is_proposed):
    vault.write({"p.md": note("person"), "q.md": note("person")})
    vault.write({f"b{number}.md": note("book", "author:: [[p]], [[q]]") for number in range(linked)})
    vault.write({f"c{number}.md": note("book") for number in range(unlinked)})
    assert ("book_author" in vault.text("doctor")) == is_proposed


def test_unwritten_notes_are_ranked_by_the_notes_that_link_to_them(vault):
    vault.write({"a.md": "[[Often]] [[Once]] [[Once]] [[Once]] [[pic.png]] [[Nickname]] [[b#Nowhere]] [[Folder/]]"})
    vault.write({"b.md": "---\naliases: [Nickname]\n---\n[[often#Part]] [[pic.png]] [[Nickname]]"})
    assert "linked from the most notes: Often 2, Once 1\n" in vault.text("doctor")


UNTYPED = {"a.md": "[[Someday]]", "b.md": note("source", "[[Someday]] [[a]]")}


@pytest.mark.parametrize("chosen", ["text", "markdown"])
def test_gaps_says_that_nothing_was_checked(vault, chosen):
    report = vault.write(UNTYPED).text("gaps", "--format", chosen)
    assert "Nothing was checked: none of the 2 notes has a type" in report
    assert "Someday, from 2 notes" in report
    assert "No gaps" not in report


def test_the_first_steps_lead_to_a_chain_that_is_checked(vault):
    rows = vault.write(UNTYPED).text("gaps").splitlines()
    properties = rows[rows.index("---") :][:3]
    (edge,) = (row for row in rows if "::" in row)
    vault.write({"a.md": "\n".join([*properties, edge]), "Another note.md": note("insight")})
    assert " to write" in vault.text("gaps").splitlines()[0]
    assert "was checked" not in vault.text("check")


def test_check_gives_no_clean_bill_for_reasoning_that_it_did_not_see(vault, demo):
    report = vault.write({"a.md": "Text."}).text("check")
    assert report.startswith("– No findings in 1 note.\nNo chain of reasoning was checked")
    assert vault.text("check", "--select", "broken_link").startswith("✓ No findings in 1 note.\n\n")
    assert demo.text("gaps", "Service the oven quarterly", "--template", "claim_evidence").startswith("Nothing was")
    assert demo.text("gaps", "Close on Mondays").startswith("No gaps.")

"""The editor's actions that set a status, and its answers to a premise in doubt."""

import pytest
from support import note

DECISION = note("decision", "based_on:: [[Dry]]", status="accepted")


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        (note("claim", status="open"), ["refuted", "obsolete", "superseded"]),
        (note("decision", status="proposed"), ["accepted", "rejected", "withdrawn"]),
        (note("decision", status="obsolete"), ["accepted"]),
    ],
)
def test_the_status_line_offers_the_likely_next_ones(editor, vault, text, statuses):
    vault.write({"N.md": text})
    actions = editor.actions("N.md", "status: ‸")
    assert list(actions) == [f'Mark "N" as {status}' for status in statuses]
    assert f"\nstatus: {statuses[0]}\n" in editor.apply(next(iter(actions.values())))
    assert vault.read("N.md") == text


def test_elsewhere_a_status_is_offered_only_when_asked_for(editor, vault):
    vault.write({"N.md": "Top\n\n## Dry\n> [!section] claim\n\nIt is.\n"})
    assert list(editor.actions("N.md", "It ‸is")) == list(editor.actions("N.md", "‸Top", ["refactor"])) == []
    action = editor.actions("N.md", "It ‸is", ["refactor"])['Mark "N › Dry" as refuted']
    assert editor.apply(action).endswith("claim\n\nstatus:: refuted\n\nIt is.\n")


@pytest.mark.parametrize(
    ("title", "after"),
    [
        ('Keep "Dry" only as history', DECISION.replace("based_on", "related_to")),
        ('Remove the edge to "Dry"', DECISION.replace("based_on:: [[Dry]]\n", "")),
        ('Mark "D" as obsolete', DECISION.replace("accepted", "obsolete")),
    ],
)
def test_each_answer_to_a_fallen_premise_clears_it(editor, vault, title, after):
    vault.write({"Dry.md": note("claim", status="refuted"), "D.md": DECISION})
    assert editor.apply(editor.actions("D.md", "[[D‸ry")[title]) == after
    assert "fallen_premise" not in editor.codes("D.md")


@pytest.mark.parametrize("title", ['Keep "Dry" only as history', 'Remove the edge to "Dry"'])
def test_an_answer_covers_every_edge_to_the_premise(editor, vault, title):
    decision = note("decision", "based_on:: [[Dry]]\ndepends_on:: [[Dry]]")
    vault.write({"Dry.md": note("claim", status="refuted"), "D.md": decision})
    editor.apply(editor.actions("D.md", "based_on:: [[D‸ry")[title])
    assert "fallen_premise" not in editor.codes("D.md")


def test_a_dispute_can_be_settled_for_either_side(editor, vault):
    vault.write({"Dry.md": note("claim"), "Wet.md": note("claim", "contradicts:: [[Dry]]"), "D.md": DECISION})
    assert {'Mark "Dry" as refuted', 'Mark "Wet" as refuted'} <= editor.actions("D.md", "[[D‸ry").keys()


def test_a_stale_status_has_a_fix_that_is_not_made_on_save(editor, vault):
    old = "# Air\nStatus: Accepted\n\nOpen the hatch."
    vault.write({"ADR-1.md": old, "ADR-2.md": "# Tar\nStatus: Accepted, supersedes ADR-1\n\nUse tar."})
    assert editor.actions("ADR-1.md", "Status: ‸", ["source.fixAll"]) == {}
    action = editor.actions("ADR-1.md", "Status: ‸")['Mark "ADR-1" as superseded by "ADR-2"']
    assert not action.is_preferred
    assert editor.apply(action) == old.replace("Accepted", "Superseded by ADR-2")

"""Facts as evidence, and gaps that come and go as a node falls. cases/statuses.toml has the plain cases."""

import pytest
from support import note

from mindnet.engine.engine import Engine, open_snapshot
from mindnet.sources.vault_root import Root


def test_every_type_of_fact_is_evidence(vault):
    files = {"Rye.md": note("belief", "supported_by:: [[Seen]]"), "Bake.md": note("decision", "based_on:: [[Rye]]")}
    vault.write(files | {"Buy.md": note("task", "caused_by:: [[Bake]]")})
    fact_types = open_snapshot(Root(vault.path, "")).vault.dictionary.reasons.fact_types
    assert "experiment" in fact_types
    for fact_type in fact_types:
        matches = vault.write({"Seen.md": note(fact_type)}).json("inspect-chains", "Rye")["templateMatches"]
        whole = {match["templateName"] for match in matches if match["whole"]}
        assert whole == {"decision_rationale", "claim_evidence"}


@pytest.mark.parametrize("harmless", [note("x"), note("x", "supersedes:: [[Plan]]", status="proposed")])
def test_a_supersession_reaches_those_who_were_asked_about_the_node(vault, harmless):
    files = {"Frost.md": note("risk", "impacts:: [[Harvest]]"), "Harvest.md": note("goal"), "New.md": harmless}
    files["Plan.md"] = "## Fleece\n> [!section] decision\n\nsolves:: [[Frost]]\n"
    engine = Engine(open_snapshot(Root(vault.write(files).path, "")))

    def asks_for_action(snapshot):
        return any(found.gap and found.gap.slot == "action" for found in snapshot.findings().reported)

    assert asks_for_action(engine.snapshot)
    assert not asks_for_action(engine.edit({"New.md": note("x", "supersedes:: [[Plan]]").encode()}))
    assert asks_for_action(engine.edit({"New.md": harmless.encode()}))


def test_a_heading_that_goes_and_comes_back_reaches_what_rests_on_its_note(vault):
    files = {"Old.md": "# Go\n", "New.md": "supersedes:: [[Old#Go]]\n", "Van.md": "depends_on:: [[Old]]\n"}
    engine = Engine(open_snapshot(Root(vault.write(files).path, "")))

    def codes(snapshot):
        return [found.code for found in snapshot.findings().reported]

    assert codes(engine.snapshot) == ["fallen_premise"]
    assert codes(engine.edit({"Old.md": b"# Stay\n"})) == ["dangling_target_heading"]
    assert codes(engine.edit({"Old.md": b"# Go\n"})) == ["fallen_premise"]


def test_a_retired_premise_far_away_is_cited_in_its_own_word(vault):
    files = {f"D{n}.md": note("decision", f"based_on:: [[D{n - 1}]]") for n in range(1, 4)}
    vault.write(files | {"D0.md": note("decision", status="Retired")})
    assert vault.json("inspect-chains", "D3")["verdict"]["sound"] is False
    assert "its status is retired" in vault.findings("--select", "fallen_premise")[0]["message"]

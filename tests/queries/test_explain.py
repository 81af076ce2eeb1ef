import pytest
from support import PROJECT

from mindnet.queries.explain import Glossary
from mindnet.sources.vault_root import find_root

OWN = {
    "dictionary/edge_vocabulary.md": "| Type | Inverse | Aliases | Description |\n|---|---|---|---|\n"
    "| author | wrote | written_by | *Who* wrote it \x1b[2J |\n",
    "dictionary/chain_templates.yaml": """
defaults: {profiles: {strict: {required_links: true, min_score_for_gap_findings: 14}}}
templates:
  - name: Author
    required_for: [book]
    slots: [{id: work, allowed_node_types: [book]}, {id: writer, question: "Who wrote it?"}]
    links: [{from: work, to: writer, allowed_edge_types: [author]}]
""",
}


@pytest.mark.parametrize("chosen", ["text", "markdown"])
def test_every_built_in_name_is_listed_and_explained_outside_a_vault(vault, chosen):
    glossary = Glossary(find_root(vault.path), None)
    index = vault.text("explain")
    for name in ("based_on", "contradicts", "expert_for", "decisioning", "risk_mitigation", "claim"):
        assert name in index
        assert name in vault.text("explain", name, "--format", chosen).split("\n")[0]
    assert [name for name in glossary.names if not list(glossary.meanings(name))] == []


def test_an_edge_type_is_read_in_the_direction_that_was_asked(vault):
    text = vault.text("explain", "Rests on")
    assert text.startswith("based_on (edge type, built in): It rests on the other.\n")
    assert "rests_on is another way to write based_on." in text
    assert "decision_rationale: reason → evidence, decision → reason" in text
    assert "decision_rationale: evidence → reason, reason → decision" in vault.text("explain", "foundation_for")


def test_each_way_to_write_an_edge_is_read_as_that_edge(vault):
    callout, field, as_property = vault.text("explain", "based_on").splitlines()[-3:]
    vault.write({"a.md": f"---\n{as_property}\n---\n{field}\n\n{callout}\n"})
    assert [link["type"] for link in vault.json("links", "a")["links"]] == ["based_on"] * 3


def test_a_template_says_whom_it_asks_and_what_is_excused(vault):
    text = vault.text("explain", "claim_evidence")
    assert "It asks only a note that is its claim" in text
    assert "Which source supports the claim? Not needed once it has its observation." in text


def test_the_vaults_own_dictionary_speaks_and_a_name_may_be_two_things(vault):
    text = vault.write(OWN).text("explain", "author")
    assert text.startswith("Author (template, dictionary/chain_templates.yaml)\n")
    assert "Every book must have it whole." in text
    assert "author (edge type, dictionary/edge_vocabulary.md): *Who* wrote it \\x1b[2J\n" in text
    assert "\\*Who\\*" in vault.text("explain", "written_by", "--format", "markdown")
    assert "a score of at least 14" in vault.text("explain", "strict")
    assert "does not define it" in vault.text("explain", "discovery")
    assert "is called" in vault.refusal("explain", "decision_rationale")


def test_the_manual_of_findings_is_current_whatever_the_dictionary(vault):
    manual, renew = PROJECT / "docs/findings.md", "mindnet explain --format markdown > docs/findings.md"
    assert vault.write(OWN).text("explain", "--format", "markdown") == manual.read_text(encoding="utf-8"), renew


@pytest.mark.parametrize(
    ("slip", "meant"), [("basedon", "based_on"), ("missing_slt", "missing_slot"), ("learning-lop", "learning_loop")]
)
def test_a_slip_gets_a_suggestion(vault, slip, meant):
    assert f'Did you mean "{meant}"?' in vault.refusal("explain", slip)


def test_a_broken_dictionary_hides_no_code(vault):
    vault.write({"dictionary/chain_templates.yaml": "templates: ["})
    assert vault.text("explain", "missing_slot").startswith("missing_slot (warning)")
    assert "Notice: dictionary/chain_templates.yaml:1" in vault.text("explain")
    assert "dictionary/chain_templates.yaml:1" in vault.refusal("explain", "based_on")


def test_the_start_of_one_name_gets_a_suggestion(vault):
    assert 'Did you mean "fallen_premise"?' in vault.refusal("check", "--select", "fallen")
    assert "Did you mean" not in vault.refusal("check", "--select", "miss")

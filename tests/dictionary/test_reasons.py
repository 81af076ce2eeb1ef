"""The lists under `reasons`, and what a vault's dictionary borrows from the built-in one."""

import pytest
from support import note

from mindnet.rules.registry import codes_in

HEADER = "| Canonical | Inverse | Aliases |\n|---|---|---|\n"
USUAL = HEADER + "| foundation_for | based_on | |\n"


def told(vault):
    return [f"{f['code']} {f['evidence']['file']}" for f in vault.findings("--select", ",".join(codes_in("reason")))]


def edges(vault):
    return [f"{edge['from']} {edge['type']} {edge['to']}" for edge in vault.json("export")["edges"]]


@pytest.mark.parametrize(
    ("rows", "written", "edge", "falls"),
    [
        ("", "ersetzt", "New.md supersedes Old.md", True),
        ("", "amended_by", "Old.md amends New.md", False),
        ("| supersedes | | |", "superseded_by", "Old.md supersedes New.md", False),
        ("| superseded_by | | |", "replaces", "Old.md superseded_by New.md", True),
        ("| löst_ab | abgelöst_durch | supersedes |", "löst_ab", "New.md löst_ab Old.md", True),
        ("| abgelöst_durch | löst_ab | superseded_by |", "supersedes", "Old.md abgelöst_durch New.md", True),
        ("| replaces | | |", "replaces", "New.md replaces Old.md", False),
        ("| substitutes | | ersetzt |", "ersetzt", "New.md substitutes Old.md", False),
        ("| preceded_by | followed_by | supersedes |", "supersedes", "Old.md followed_by New.md", False),
        ("| supersedes | supersedes | |", "supersedes", "New.md supersedes Old.md", False),
    ],
)
def test_a_vocabulary_borrows_only_the_words_that_it_does_not_use(vault, rows, written, edge, falls):
    files = {"Old.md": "", "New.md": f"> [!edge] {written}: [[Old]]", "Plan.md": "based_on:: [[Old]]"}
    vault.write(files | {"dictionary/edge_vocabulary.md": USUAL + rows})
    for _ in ("built-in lists", "their copy"):
        assert set(edges(vault)) == {edge, "Old.md foundation_for Plan.md"}
        assert told(vault) == ["fallen_premise Plan.md"] * falls
        assert vault.json("check")["notices"] == []
        assert "unknown_edge_type" not in vault.codes()
        vault.text("init")


@pytest.mark.parametrize("written", ["based_on", "beruht_auf", "fußt_auf"])
def test_a_built_in_word_keeps_its_meaning_where_the_vocabulary_lacks_or_renames_it(vault, written):
    vocabulary = HEADER + "| trägt | fußt_auf | supports |"
    files = {"Plan.md": note("decision", f"{written}:: [[Old]]"), "Old.md": note("insight", status="rejected")}
    assert told(vault.write(files | {"dictionary/edge_vocabulary.md": vocabulary})) == ["fallen_premise Plan.md"]


def test_a_list_of_ones_own_replaces_only_that_list(vault):
    vault.write({"Plan.md": note("goal", "uses:: [[Old]]"), "Old.md": note("insight", status="rejected")})
    vault.write({"Hire.md": note("decision"), "Task.md": note("task", "caused by:: [[Old]]"), "Aim.md": note("goal")})
    assert told(vault) == ["ungrounded Hire.md", "fallen_premise Task.md"]
    vault.write({"dictionary/chain_roles.yaml": "Reasons:\n  premiseEdges: genutzt von\n  reasoned_types: [Goal]"})
    assert told(vault) == ["ungrounded Aim.md", "fallen_premise Plan.md", "fallen_premise Task.md"]
    assert vault.json("check")["notices"] == []
    vault.write({"dictionary/chain_roles.yaml": "reasons: {reasoned_types: [], cause_edges: []}"})
    assert told(vault) == []


def test_slips_in_the_lists_are_named_with_their_line(vault):
    vault.write({"A.md": "", "dictionary/chain_roles.yaml": "reasons:\n  fact_type: [x]\n  premise_edges: [suports]"})
    assert vault.json("check")["notices"] == [
        'dictionary/chain_roles.yaml:2: the key "fact_type" is ignored. Did you mean "fact_types"?',
        'dictionary/chain_roles.yaml:3: "suports" is not in the vocabulary. Did you mean "supports"?',
    ]
    vault.write({"dictionary/chain_roles.yaml": "reasons: [supports]"})
    assert "chain_roles.yaml:1: reasons must be a mapping" in vault.refusal("check")

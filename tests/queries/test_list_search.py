"""`list --search` and `--standing`, and the mark on a row that is not sound."""

import pytest
from effort import effort
from random_vault import RandomVault
from records import record
from support import note

from mindnet.analysis.nearest_fallen_premise import nearest_doubt
from mindnet.analysis.traversal import Traversal
from mindnet.engine.engine import open_snapshot
from mindnet.engine.snapshot import RunOptions
from mindnet.queries.list_notes import list_notes
from mindnet.sources.vault_root import Root


def found(vault, words, *arguments):
    return [row["node"] for row in vault.json("list", "--search", words, *arguments)["notes"]]


@pytest.mark.parametrize(
    ("words", "text", "is_found"),
    [
        ("TOKEN sign", "We sign\n\nall Tokens.", True),
        ("token sign", "We design tokens.", False),
        ("token bread", "Tokens only.", False),
        ("token", "auth_token", True),
        ("sign-in?", "Sign in here", True),
        ("don't", "Don’t", True),
        ("STRASSE café", "Straße cafe\u0301", True),
        ("认证", "我们的认证方式", True),
        ("c++", "In C++20", True),
        ("c++", "In C", False),
        (".*", "Anything", False),
        ("a|b [", "a", False),
        ("oven", "", True),
    ],
)
def test_words_match_at_the_start_of_a_word_and_are_no_pattern(vault, words, text, is_found):
    assert found(vault.write({"Oven.md": text}), words) == ["Oven.md"] * is_found


def test_utf_16_is_searched_and_a_binary_file_is_not(vault):
    assert found(vault.write({"A.md": "Rye\r\n".encode("utf-16"), "B.md": b"\0\0\0rye"}), "rye") == ["A.md"]


def test_the_best_match_comes_first_with_its_line(vault):
    vault.write(
        {
            "A.md": "Rye.\n\nFlour.",
            "B.md": "Flour.\n\n" + "Much else. " * 50 + "We buy rye flour. " + "And more. " * 50,
            "Rye flour.md": "Coarse.",
        }
    )
    rows = vault.json("list", "--search", "rye flour")["notes"]
    assert [(row["node"], row["match"]["line"]) for row in rows] == [("Rye flour.md", 1), ("B.md", 3), ("A.md", 1)]
    excerpt = rows[1]["match"]["text"]
    assert "We buy rye flour." in excerpt
    assert len(excerpt) < 170
    assert f"    B.md:3: {excerpt}" in vault.text("list", "--search", "rye flour").splitlines()


def test_a_section_or_entry_is_searched_in_its_own_text(vault):
    day = "Rain.\n## Go\n> [!section] decision\n\nBy van.\n### Cost\nCheap.\n## Weather\nWind."
    log = "| ID | Decision |\n|---|---|\n| D-1 | Hire a van |\n| D-2 | Drip lines |\n\nKept by Ann."
    vault.write({"Day.md": day, "Decisions.md": log})
    assert sorted(found(vault, "van")) == ["Day.md#Go", "Decisions.md#D-1"]
    assert found(vault, "van cheap") == ["Day.md#Go"]
    assert found(vault, "rain wind") == ["Day.md"]
    assert found(vault, "rain van") == []
    assert found(vault, "ann") == ["Decisions.md"]


def test_the_matching_line_stays_text(vault):
    vault.write({"A.md": "rye | <b>[x](y)</b> \x1b[31m"})
    assert "\x1b" not in vault.text("list", "--search", "rye")
    assert r"rye \| \<b\>\[x\]" in vault.text("list", "--search", "rye", "--format", "markdown")


def test_a_search_needs_a_word(vault):
    assert "--search needs at least one word" in vault.write({"A.md": ""}).refusal("list", "--search", " ")


def test_what_rests_on_a_doubt_at_any_depth_is_marked_as_inspect_chains_would(vault):
    vault.write(
        {
            "A.md": note("belief", status="refuted"),
            "B.md": note("belief") + "based_on:: [[A]]",
            "C.md": note("decision", status="accepted") + "based_on:: [[B]]",
            "D.md": note("claim") + "contradicts:: [[E]]",
            "E.md": note("source"),
            "F.md": note("decision") + "based_on:: [[D]]",
        }
    )
    assert vault.text("list", "--standing").splitlines() == [
        "Note  Type      Status      In doubt",
        'B     belief    !           rests on fallen "A"',
        'C     decision  ! accepted  rests on fallen "A"',
        "D     claim     !           disputed",
        "E     source",
        'F     decision  !           rests on disputed "D"',
        "6 notes; 1 has fallen and is left out; 4 are in doubt (!).",
    ]
    for row in vault.json("list")["notes"]:
        assert row["sound"] == vault.json("inspect-chains", row["node"])["verdict"]["sound"]


def test_the_readme_and_templates_of_a_collection_are_no_rows(vault):
    vault.write({f"adr/000{n}-x.md": record(f"# {n}. X", "Accepted") for n in (1, 2)})
    vault.write({"adr/README.md": "# Ours", "adr/template.md": "# Title", "README.md": "# All"})
    assert [row["node"] for row in vault.json("list")["notes"]] == ["README.md", "adr/0001-x.md", "adr/0002-x.md"]


@pytest.mark.parametrize("seed", range(effort(2, 4)))
def test_the_pass_down_from_all_doubts_agrees_with_a_search_up_from_each_node(vault, seed):
    model = RandomVault(seed)
    for _ in range(60):
        model.step()
    snapshot = open_snapshot(Root(vault.write(model.files()).path, ""), RunOptions())
    traversal, rows = Traversal(snapshot.graph), list_notes(snapshot, [], None).entries
    assert {row.is_sound for row in rows} == {True, False}
    for row in rows:
        assert row.is_sound == (not traversal.doubt(row.node) and not nearest_doubt(traversal, [row.node]))

import json
import unicodedata

import pytest
from effort import effort
from lsprotocol import types
from random_vault import RandomVault, apply
from support import Folder, note

from mindnet.engine.engine import open_snapshot
from mindnet.rules.registry import RULES
from mindnet.sources.vault_root import Root

SEVERITIES = {1: "error", 2: "warning", 3: "info"}
DECISION = note("decision", "> [!edge] based_on: [[Claim]]")
CLAIM = note("claim", "supported by:: [[Source]]", status="accepted")


def said(diagnostics):
    return sorted((found.code, SEVERITIES[found.severity], found.message) for found in diagnostics)


def checked(vault, *paths):
    return sorted((found["code"], found["severity"], found["message"]) for found in vault.findings(*paths))


@pytest.mark.parametrize(
    ("text", "code", "covered"),
    [
        ("See [[B]] and [[Gone|there]], too.", "broken_link", "[[Gone|there]]"),
        ("See [a link\nthat wraps](Gone.md) here.", "broken_link", "[a link\nthat wraps](Gone.md)"),
        ("- > [!edge] causes: [[Gone]] now", "dangling_target", "[[Gone]]"),
        ("[[B#Nowhere]] is first", "broken_heading_link", "[[B#Nowhere]]"),
        ("> [!edge] casued_by\n> [[B]]", "unknown_edge_type", "casued_by"),
        ("So [**casued by**:: [[B]]] it", "unknown_edge_type", "casued by"),
        ("A [[rel:casued_by|B]].", "unknown_edge_type", "casued_by"),
        ('---\ncasued_by:\n  - "[[B]]"\n---', "unknown_edge_type", "casued_by"),
        ("---\nup: [[B]], [[B]] # both\n---", "unquoted_link", "[[B]], [[B]]"),
        ("---\na: 1\ntitle: one: two\n---", "invalid_frontmatter", "title: one: two"),
        ("> [!edge]causes [[B]]", "malformed_callout", "[!edge]"),
        ("> [!edge] causes: [[B]]\n> [!edge] impacts: [[B]]", "malformed_callout", "[!edge]"),
        ("[[No]] %% mindnet: ignore broken_link, contradiction %%", "unused_ignore", "contradiction"),
        ("---\ntitle: A\nid: 7\n---", "duplicate_id", "id: 7"),
        ("---\ntitle: A\ntype: decision\n---\n# A", "ungrounded", "type: decision"),
        ("# A\n\n## Move\n> [!section] decision", "ungrounded", "## Move"),
        ("[[B]] first\n\n> [!section] decision", "ungrounded", "[[B]] first"),
    ],
)
def test_a_finding_covers_what_it_is_about(editor, vault, text, code, covered):
    vault.write({"B.md": "---\nid: 7\n---\n"})
    editor.write("A.md", text)
    assert editor.covered("A.md", editor.only("A.md", code).range) == covered


@pytest.mark.parametrize("code", [code for code, rule in RULES.items() if rule.command == "check"])
def test_each_rules_sample_is_marked_on_some_text(editor, vault, code):
    vault.write(RULES[code].failing)
    for path in {finding["evidence"]["file"] for finding in vault.findings() if finding["code"] == code}:
        found = editor.write(path)
        assert said(found) == checked(vault, path)
        marked = [editor.covered(path, each.range) for each in found if each.code == code]
        assert marked
        assert code == "unreadable_note" or all(text.strip("-") and text == text.strip() for text in marked)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_columns_count_in_the_clients_units(start_editor, vault, encoding):
    editor = start_editor(vault.path, root=vault.path, encoding=encoding)
    vault.write({"Né.md": "\ufeff😀 é [[A]]\r\n"})
    lines = ["\ufeff😀 [[One 😀]] é", "a\u2028b\x0cc\x85 👩‍👧 [[Two]]", "", "e\u0301 [[Né]] [[Three]] 😀 [[N"]
    for line_end in ("\n", "\r\n", "\r"):
        found = editor.write("A.md", line_end.join(lines))
        assert [editor.covered("A.md", each.range) for each in found] == ["[[One 😀]]", "[[Two]]", "[[Three]]"]
        assert editor.hover("A.md", "e\u0301‸ [[Né]]") is None
        assert "Né" in editor.hover("A.md", "e\u0301 ‸[[Né]]")
        assert "One 😀" in editor.hover("A.md", "😀 ‸[[One")
        items = editor.complete("A.md", line_end.join(lines) + "‸")
        assert editor.accept("A.md", items["Né"]).endswith("[[Three]] 😀 [[Né]]")


def test_rejecting_a_claim_in_one_buffer_marks_the_decision_in_another(editor, vault):
    vault.write({"Decision.md": DECISION, "Claim.md": CLAIM, "Source.md": note("source")})
    before = vault.contents()
    assert "fallen_premise" not in [found.code for found in editor.write("Decision.md")]
    editor.send("Claim.md", CLAIM.replace("accepted", "rejected"))
    editor.until(lambda: "fallen_premise" in editor.codes("Decision.md"))
    assert editor.covered("Decision.md", editor.only("Decision.md", "fallen_premise").range) == "[[Claim]]"
    assert editor.related("Decision.md", "fallen_premise") == [("Claim.md", "status: rejected", '"Claim" is rejected')]
    editor.close("Claim.md")
    editor.until(lambda: "fallen_premise" in editor.codes("Decision.md"), False)
    assert editor.diagnostics("Claim.md") == []
    assert vault.contents() == before


def test_related_information_points_at_the_other_end(editor, vault):
    vault.write({"B.md": "---\nid: 7\n---\nprevented by:: [[A]]", "x/C.md": "# One", "y/C.md": "# Two"})
    editor.write("A.md", "---\nid: 7\n---\ncauses:: [[B]]\n\n[[C]] [[B#Gone]]")
    assert editor.related("A.md", "contradiction") == [("B.md", "[[A]]", "One of the opposed edges")]
    assert editor.related("A.md", "duplicate_id") == [("B.md", "id: 7", "The same id")]
    assert [each[:2] for each in editor.related("A.md", "ambiguous_link")] == [
        ("x/C.md", "# One"),
        ("y/C.md", "# Two"),
    ]
    assert [each[0] for each in editor.related("A.md", "broken_heading_link")] == ["B.md"]


def test_a_gap_points_at_the_rest_of_its_chain(editor, vault):
    vault.write({"Flood.md": note("experience", "causes:: [[Lesson]]"), "Lesson.md": note("insight")})
    editor.write("Lesson.md")
    assert editor.related("Lesson.md", "missing_slot") == [
        ("Flood.md", "type: experience", 'The chain\'s trigger, "Flood"')
    ]


def test_only_open_notes_get_diagnostics_and_only_when_they_change(editor, vault):
    vault.write(
        {"A.md": "[[Gone]]", "B.md": "[[Gone]]", "C.md": "[[Gone]]", "t.md": "---\nstatus: template\n---\n[[Gone]]"}
    )
    editor.write("A.md")
    assert editor.write("t.md") == []
    for number in range(3):
        editor.write("B.md", f"[[Gone]] {number}")
    editor.write("Gone.md", "")
    editor.until(lambda: editor.codes("A.md"), [])
    mine = [editor.name(params.uri) for params in editor.published if params.uri.startswith(vault.path.as_uri())]
    assert (mine.count("A.md"), mine.count("C.md")) == (2, 0)


def test_changes_on_disk_are_picked_up(editor, vault):
    def shows(*expected):
        editor.until(lambda: [each[:2] for each in said(editor.diagnostics("A.md"))], list(expected))

    editor.write("A.md", "[[B#Why]]\n\n> [!edge] nudges: [[C]]")
    vault.write({"sub/B.md": "## How", "C.md": ""})
    shows(("broken_heading_link", "info"), ("unknown_edge_type", "warning"))
    vault.write({".mindnet.yaml": "severities: {broken_heading_link: error}"})
    shows(("broken_heading_link", "error"), ("unknown_edge_type", "warning"))
    vault.write({"dictionary/edge_vocabulary.md": "| Canonical | Inverse |\n|---|---|\n| nudges | nudged_by |"})
    shows(("broken_heading_link", "error"))
    vault.write({"sub/B.md": "## Why"})
    shows()
    (vault.path / "sub").rename(vault.path / ".sub")
    shows(("broken_link", "info"))


def test_the_baseline_hides_what_it_accepts_and_no_more(editor, vault):
    vault.write({"A.md": "[[Old]]"})
    assert len(editor.write("A.md")) == 1
    vault.run("check", "--write-baseline")
    editor.until(lambda: editor.diagnostics("A.md"), [])
    found = editor.write("A.md", "[[Old]] [[New]] [[Old]]")
    assert [editor.covered("A.md", each.range) for each in found] == ["[[New]]", "[[Old]]"]


def test_a_baseline_of_a_nodes_gaps_accepts_what_took_their_place(editor, vault):
    vault.write({"A.md": note("decision"), "B.md": ""})
    (ungrounded,) = open_snapshot(Root(vault.path, "")).findings().reported
    gaps = [{"file": gap.file, "code": gap.code, "about": gap.about} for gap in ungrounded.parts]
    vault.write({".mindnet-baseline.json": json.dumps({"schemaVersion": 1, "findings": gaps})})
    assert editor.write("A.md") == vault.findings() == []


def test_the_commands_options_count(start_editor, vault, tmp_path):
    words = Folder(tmp_path / "words").write({"edge_vocabulary.md": "| Canonical |\n|---|\n| nudges |"})
    vault.write(
        {"A.md": note("experience", "> [!edge] nudges: [[B]]"), "B.md": note("insight"), "inner/.mindnet.yaml": ""}
    )
    editor = start_editor(
        vault.path, "--stdio", "--vault", vault.path, "--profile", "decisioning", "--dictionary", words.path
    )
    assert vault.codes("B.md", "--dictionary", words.path)
    assert editor.write("B.md") == editor.write("A.md") == editor.write("inner/C.md", "[[A]]") == []
    words.write({"edge_vocabulary.md": "| Canonical |\n|---|\n| pokes |"})
    editor.until(lambda: editor.codes("A.md"), ["unknown_edge_type"])
    (outside,) = editor.write("../Other.md", "")
    assert outside.message == f"Not checked: this file is not in the vault {vault.path}."


def test_a_note_belongs_to_the_nearest_marked_folder(editor, vault):
    vault.write({"Top.md": "", "inner/.obsidian/app.json": "{}", "inner/In.md": ""})
    (found,) = editor.write("inner/sub/A.md", "[[Top]] [[In]]")
    assert editor.covered("inner/sub/A.md", found.range) == "[[Top]]"
    assert editor.write("other/B.md", "[[Top]] [[In]]") == []


def test_a_vault_behind_a_link_keeps_the_editors_spelling(editor, vault, tmp_path):
    name = unicodedata.normalize("NFD", "Café #1.md")
    real = Folder(tmp_path / "real").write({".mindnet.yaml": "", name: "[[A]]", "B.md": "# B"})
    (vault.path / "linked").symlink_to(real.path)
    assert editor.write("linked/A.md", "[[B]]") == editor.write(f"linked/{name}") == []
    assert editor.ask(types.TEXT_DOCUMENT_DEFINITION, "linked/A.md", "[[‸B]]").uri == editor.uri("linked/B.md")
    (twice,) = editor.write((real.path / "A.md").as_uri(), "other text")
    assert "open under another name" in twice.message


@pytest.mark.parametrize("seed", range(effort(1, 3)))
def test_after_random_edits_the_diagnostics_equal_check(editor, vault, tmp_path, seed):
    """Half of the notes are typed into buffers and never saved. `check` runs on a twin that has it all on disk."""
    model = RandomVault(seed)
    twin = Folder(tmp_path / "twin").write(model.files())
    vault.write(model.files())
    for path in list(model.notes)[::2]:
        editor.send(path)
    seen = set()
    for _ in range(12):
        changes = model.step() | model.step()
        apply(twin.write(dict.fromkeys(changes, "")), changes)
        for path, text in changes.items():
            if path in editor.texts and text is not None:
                editor.send(path, text)
                continue
            if path in editor.texts:
                editor.close(path)
            if text is not None or (vault.path / path).exists():
                apply(vault, {path: text})
        for path in editor.texts:
            is_excluded = "it is excluded" in twin.run("check", path).err
            expected = [] if is_excluded else checked(twin, path)
            editor.settled(path)
            editor.until(lambda path=path: said(editor.diagnostics(path)), expected)
            seen.update(code for code, _, _ in expected)
    assert len(seen) >= 4

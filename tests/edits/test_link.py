"""`mindnet link`: an edge is written in the dialect of its note, once, and can be removed without a trace."""

import json

import pytest
from support import note

OTHERS = {".obsidian/app.json": "{}", "A.md": "", "B.md": "", "C.md": ""}


def edges(vault):
    return {(edge["from"], edge["type"], edge["to"]) for edge in vault.json("export")["edges"]}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "> [!edge] supports: [[B]]\n"),
        ("Text", "Text\n\n> [!edge] supports: [[B]]"),
        (
            "> [!edge] causes: [[A]]\n> Why.\n\nEnd\n",
            "> [!edge] causes: [[A]]\n> Why.\n\n> [!edge] supports: [[B]]\n\nEnd\n",
        ),
        ("> [!edge] supports\n> [[A]]\n", "> [!edge] supports\n> [[A]]\n> [[B]]\n"),
        ("> [!edge] supports\n> - [[A]]\n", "> [!edge] supports\n> - [[A]]\n> - [[B]]\n"),
        ("causes:: [[A]]\n\nEnd\n", "causes:: [[A]]\nsupports:: [[B]]\n\nEnd\n"),
        ("- **causes**:: [[A]]\n", "- **causes**:: [[A]]\n- **supports**:: [[B]]\n"),
        ("Supports:: [it](A.md)\n", "Supports:: [it](A.md)\nSupports:: [B](B.md)\n"),
        ("It [causes:: [[A]]] a lot.\n", "It [causes:: [[A]]] a lot.\n\nsupports:: [[B]]\n"),
        ("## Relations\n- causes [[A]]\n\n## End\n", "## Relations\n- causes [[A]]\n- supports [[B]]\n\n## End\n"),
        ("So [[rel:causes|A]].\n", "So [[rel:causes|A]].\n\n[[rel:supports|B]]\n"),
        ("So [[A|it @causes]].\n", "So [[A|it @causes]].\n\n[[B|B @supports]]\n"),
        ('---\ncauses: "[[A]]"\nz: 1\n---\n', '---\ncauses: "[[A]]"\nsupports: "[[B]]"\nz: 1\n---\n'),
        ('---\ncauses:\n  - "[[A]]"\n---\n', '---\ncauses:\n  - "[[A]]"\nsupports:\n  - "[[B]]"\n---\n'),
        ('---\nsupports:\n- "[[A]]"\n---\n', '---\nsupports:\n- "[[A]]"\n- "[[B]]"\n---\n'),
        ('---\nsupports: ["[[A]]"] # c\n---\n', '---\nsupports: ["[[A]]", "[[B]]"] # c\n---\n'),
        ('---\nup:\n  causes: "[[A]]"\n---\n', '---\nup:\n  causes: "[[A]]"\n  supports: "[[B]]"\n---\n'),
        ('---\nauthor: "[[A]]"\n---\n', '---\nauthor: "[[A]]"\n---\n> [!edge] supports: [[B]]\n'),
        ("---\nkanban-plugin: board\n---\n## Do\n", '---\nkanban-plugin: board\nsupports: "[[B]]"\n---\n## Do\n'),
        ("Text\n\n## Candidates\n", "Text\n\n> [!edge] supports: [[B]]\n\n## Candidates\n"),
        ("# T\n\n```\nopen\n", "# T\n\n> [!edge] supports: [[B]]\n\n```\nopen\n"),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["LF", "BOM CRLF"])
def test_an_edge_is_written_in_the_notes_dialect_and_removed_without_a_trace(vault, before, after, saved):
    if "\n" not in before and saved is not str:
        before, after = f"Top\n\n{before or 'Text'}", "Top\n\nText\n\n> [!edge] supports: [[B]]"
    vault.write(OTHERS | {"N.md": saved(before)}).text("link", "N", "supports", "B")
    assert vault.read("N.md") == saved(after)
    assert vault.text("link", "N", "supports", "B").startswith(
        "Nothing to change.\nThe edge is written already, at N.md:"
    )
    vault.text("link", "N", "supports", "B", "--remove")
    assert vault.read("N.md") == saved(before)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('supports: "[[A]]"', 'supports:\n  - "[[A]]"\n  - "[[B]]"'),
        ('causes: "[[A]]"\nsupports:', 'causes: "[[A]]"\nsupports: "[[B]]"'),
        ("supports: []", 'supports: ["[[B]]"]'),
    ],
)
def test_a_property_that_exists_takes_the_edge(vault, before, after):
    vault.write(OTHERS | {"N.md": f"---\n{before}\n---\n"}).text("link", "N", "supports", "B")
    assert vault.read("N.md") == f"---\n{after}\n---\n"


def test_a_note_without_edges_follows_the_vault_and_a_section_takes_no_property(vault):
    properties = {f"P{n}.md": '---\ncauses: "[[A]]"\n---\n' for n in range(2)}
    text = "Top\n\n## One\n> [!section] claim\n\nIt is so.\n\n## Two\n"
    vault.write(OTHERS | properties | {"F.md": "causes:: [[A]]", "N.md": text})
    vault.text("link", "N", "supports", "B")
    vault.text("link", "N#One", "supports", "C")
    assert vault.read("N.md") == '---\nsupports: "[[B]]"\n---\n' + text.replace("so.\n", "so.\n\nsupports:: [[C]]\n")
    assert {("N.md", "supports", "B.md"), ("N.md#One", "supports", "C.md")} <= edges(vault)


def test_an_edge_may_lead_to_a_heading(vault):
    vault.write(OTHERS | {"B.md": "## Results\n"}).text("link", "A", "based_on", "B#Results")
    assert vault.read("A.md") == "> [!edge] based_on: [[B#Results]]\n"


def test_the_inverse_is_the_same_edge_and_goes_too(vault):
    vault.write(OTHERS | {"A.md": "Top\n\ncaused by:: [[B]]\n"})
    assert vault.json("link", "B", "causes", "A")["files"] == []
    vault.write({"B.md": "> [!edge] causes: [[A]], [[C]]\n"}).text("link", "B", "causes", "A", "--remove")
    assert (vault.read("A.md"), vault.read("B.md")) == ("Top\n", "> [!edge] causes: [[C]]\n")
    assert vault.text("link", "B", "causes", "A", "--remove") == "Nothing to change.\nThere is no such edge.\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It [causes:: [[A]]] a lot.", "It [[A]] a lot."),
        ("So [[rel:causes|A]] fell.", "So [[A]] fell."),
        ("So [[A|it @causes]] fell.", "So [[A|it]] fell."),
        ("causes:: [[A]] since it rained", "[[A]] since it rained"),
        ("> [!edge] causes: [[A]] since it rained", "> [[A]] since it rained"),
        ("causes:: [[A]] ^id", "[[A]] ^id"),
        ("Top\n\n> [!edge] causes\n> [[A]]\n\nEnd", "Top\n\nEnd"),
        ('---\ncauses:\n  - "[[A]]"\nz: 1\n---\n', "---\nz: 1\n---\n"),
        ('---\ncauses: "[[A]]"\n---\nText', "Text"),
    ],
)
def test_removing_an_edge_keeps_all_other_words(vault, before, after):
    vault.write(OTHERS | {"N.md": before}).text("link", "N", "causes", "A", "--remove")
    assert vault.read("N.md") == after


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("A", "based_on", "C"), 'it would close a circle: "A" → "C" → "B" → "A".'),
        (("A", "depends_on", "C"), 'it would close a circle: "A" → "C" → "B" → "A".'),
        (("D", "contradicts", "A"), 'it would contradict the edge "supports" at D.md:1.'),
        (("Person", "causes", "Goal"), "the schema prohibits resulted_in from person to goal"),
        (("A", "causes", "A"), 'both ends are "A"'),
        (("A", "suports", "B"), 'no edge type "suports". Did you mean "supports"?'),
        (("A", "causes", "Nope"), 'There is no note "Nope"'),
        (("Form", "causes", "A"), "Form.md is excluded"),
    ],
)
def test_a_harmful_edge_is_refused_with_the_reason(vault, arguments, reason):
    schema = "## Source: `person`\n\n| Target | Typical | Prohibited |\n|---|---|---|\n| `any` | | `causes` |\n"
    files = {"B.md": "based_on:: [[A]]", "C.md": "based_on:: [[B]]", "D.md": "supports:: [[A]]"}
    files |= {"Person.md": note("person"), "Goal.md": note("goal"), "Form.md": note("claim", status="template")}
    before = vault.write(OTHERS | files | {"dictionary/graph_schema.md": schema}).contents()
    assert reason in vault.refusal("link", *arguments)
    assert vault.contents() == before


def test_a_note_that_no_link_can_name_is_refused(vault):
    before = vault.write(OTHERS | {"C|D.md": ""}).contents()
    assert "no link in A.md can lead to C|D.md" in vault.refusal("link", "A", "causes", "C|D.md")
    assert vault.contents() == before


def test_json_lists_the_files_and_the_findings(vault):
    vault.write(OTHERS | {"D.md": note("decision")})
    report = json.loads(vault.text("link", "D", "based_on", "A", "--format", "json", "--dry-run"))
    assert (report["dryRun"], report["change"]) == (True, 'add the edge "D" based_on "A"')
    assert [(file["file"], file["action"]) for file in report["files"]] == [("D.md", "edited")]
    assert "+> [!edge] based_on: [[A]]\n" in report["files"][0]["diff"]
    assert "ungrounded" in [finding["code"] for finding in report["findings"]["cleared"]]
    assert vault.read("D.md") == note("decision")


@pytest.mark.parametrize("premise", ["depends_on", "required_by", "based_on", "derived_from", "supports"])
@pytest.mark.parametrize("ends", ["AB", "BA"])
@pytest.mark.parametrize("is_dispute_first", [True, False])
def test_a_dispute_and_a_premise_exclude_each_other(vault, premise, ends, is_dispute_first):
    first, second = ("contradicts", premise) if is_dispute_first else (premise, "contradicts")
    before = vault.write(OTHERS | {"A.md": f"{first}:: [[B]]"}).contents()
    assert f'it would contradict the edge "{first}" at A.md:1' in vault.refusal("link", ends[0], second, ends[1])
    assert vault.contents() == before


def test_a_note_may_supersede_the_one_that_it_grew_from(vault):
    vault.write(OTHERS | {"A.md": "derived_from:: [[B]]"}).text("link", "A", "supersedes", "B")
    assert vault.read("A.md") == "derived_from:: [[B]]\nsupersedes:: [[B]]"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- **Supports**::\n- causes:: \n", "- **Supports**:: [[B]]\n- causes:: \n"),
        ("---\nsupports:\n  -\n---\n", '---\nsupports:\n  - "[[B]]"\n---\n'),
        ("```\nsupports::\n```\n", "```\nsupports::\n```\n\n> [!edge] supports: [[B]]\n"),
    ],
)
def test_an_empty_field_of_that_type_is_filled(vault, before, after):
    vault.write(OTHERS | {"N.md": before}).text("link", "N", "supports", "B")
    assert vault.read("N.md") == after


def test_removing_the_edge_to_a_heading_leaves_that_to_the_whole_note(vault):
    vault.write(OTHERS | {"B.md": "## Part\n", "N.md": "supersedes:: [[B#Part]]\nsupersedes:: [[B]]\n"})
    vault.text("link", "N", "supersedes", "B#Part", "--remove")
    assert vault.read("N.md") == "supersedes:: [[B]]\n"


def test_an_edge_to_a_note_that_is_gone_can_be_removed(vault):
    vault.write(OTHERS | {"N.md": "supports:: [[Gone]], [[Lost]]\ncauses:: [[Gone]]\n"})
    vault.text("link", "N", "supports", "gone", "--remove")
    assert vault.read("N.md") == "supports:: [[Lost]]\ncauses:: [[Gone]]\n"
    assert 'There is no note "Gone"' in vault.refusal("link", "N", "supports", "Gone", "--remove")

"""`mindnet impact`. tests/analysis/test_traversal.py checks the walk itself against a model."""

import json
import re
import sys

import pytest
from markdown_it import MarkdownIt
from support import note

import mindnet

FORMATS = ("text", "json", "markdown", "mermaid", "canvas")


def on(*premises, node_type="decision", **properties):
    return note(node_type, "based_on:: " + ", ".join(f"[[{name}]]" for name in premises), **properties)


def tree(vault, *arguments):
    found = vault.json("impact", *arguments)["dependants"]
    return [f"{each['node']} {each['depth']} {each['restsOn']}".replace(".md", "") for each in found]


def test_each_node_comes_once_at_its_least_depth_and_a_fallen_one_ends_its_branch(vault):
    vault.write({"p.md": on("d"), "a.md": on("p"), "b.md": on("a", "p"), "c.md": on("a"), "d.md": on("c", "b")})
    vault.write({"old.md": on("p", status="rejected"), "behind.md": on("old"), "fact.md": on("p", node_type="event")})
    assert tree(vault, "p") == ["a 1 p", "b 1 p", "c 2 a", "d 2 b"]
    assert vault.text("impact", "p").splitlines() == [
        '4 nodes rest on "p": 2 directly, and up to 2 steps away.',
        "It has not fallen, and is not disputed.",
        "",
        "p (decision)",
        "├─ foundation_for → a (decision) · a.md:4",
        "│  └─ foundation_for → c (decision) · c.md:4",
        "└─ foundation_for → b (decision) · b.md:4",
        "   └─ foundation_for → d (decision) · d.md:4",
    ]


def test_the_json_of_a_standing_note(vault):
    assert vault.write({"p.md": "", "a.md": on("p")}).json("impact", "p") == {
        "schemaVersion": 1,
        "node": "p.md",
        "dependants": [{"node": "a.md", "depth": 1, "restsOn": "p.md", "evidence": {"file": "a.md", "line": 4}}],
        "citedBy": [],
    }


def test_a_note_takes_in_its_sections_and_a_section_only_itself(vault):
    body = "## One\n> [!section] claim\n\n### Detail\n\n## Two\n> [!section] claim\n\n## Plain\n"
    vault.write({"p.md": body, "a.md": on("p#One"), "b.md": on("p#Two"), "c.md": on("p")})
    everything = ["c 1 p", "a 1 p#One", "b 1 p#Two"]
    assert tree(vault, "p") == tree(vault, "p#Plain") == everything
    for arguments in (["p#One"], ["p", "--section", "1"], ["p", "--line", "2"], ["p", "--section", "Detail"]):
        assert tree(vault, *arguments) == ["a 1 p#One"]
    assert 'The section "Detail" is no node' in vault.text("impact", "p#Detail")
    assert "no node" not in vault.text("impact", "p#One")
    assert vault.text("impact", "p", "--format", "mermaid").count("-->") == 3
    assert "(p.md#one)" in vault.text("impact", "p", "--format", "markdown")
    assert "one way only" in vault.refusal("impact", "p#One", "--line", "1")


@pytest.mark.parametrize("output_format", FORMATS)
def test_every_format_names_the_transit_note_and_says_that_the_note_has_fallen(vault, output_format):
    vault.write({".mindnet.yaml": "transitTypes: [event]", "p.md": note("claim", status="refuted")})
    vault.write({"Standup.md": on("p", node_type="event"), "a.md": on("Standup")})
    report = vault.text("impact", "p", "--format", output_format)
    assert re.search(r"via\W+(34;)?Standup", report)
    assert "fallen" in report


def test_it_says_what_succeeded_or_disputes_the_note(vault):
    vault.write({"p.md": "", "q.md": "supersedes:: [[p]]", "r.md": "supersedes:: [[q]]", "s.md": "contradicts:: [[r]]"})
    assert 'superseded by "q" (q.md:1). The line of successors ends in "r".' in vault.text("impact", "p")
    assert 'It is disputed: it is contradicted by "s"' in vault.text("impact", "r")
    assert [vault.json("impact", name)["doubt"]["state"] for name in "pr"] == ["fallen", "disputed"]


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ("", "with the type based_on."),
        ("See [[p]].", '"p" is cited by 1 line in 1 file. Nothing rests on it.'),
        ("related_to:: [[p]]", 'Linked from "a", but not as a reason.'),
        (on("p", status="rejected"), 'What rested on it has fallen: "a".'),
        (note("task", "caused_by:: [[p]]", status="done"), 'stays true whatever becomes of it: "a".'),
    ],
)
def test_where_nothing_rests_on_it_the_report_says_why(vault, other, words):
    vault.write({"p.md": note("claim"), "a.md": other})
    assert tree(vault, "p") == []
    for output_format in ("text", "markdown"):
        assert words in vault.text("impact", "p", "--format", output_format)
    assert words in json.loads(vault.text("impact", "p", "--format", "canvas"))["nodes"][0]["text"]


def test_a_candidate_counts_only_when_asked_and_an_excluded_note_can_be_asked_about(vault):
    vault.write({"p.md": note("claim", "supports:: [[b]]", status="template"), "b.md": note("claim")})
    vault.write({"a.md": note("decision", "## Candidates\nbased_on:: [[b]]")})
    assert tree(vault, "p") == ["b 1 p"]
    assert tree(vault, "p", "--include-candidates") == ["b 1 p", "a 2 b"]


def test_a_cycle_longer_than_the_stack_is_whole_in_every_format_and_never_indented_far(vault):
    count = sys.getrecursionlimit() + 100
    vault.write({f"n{n}.md": on(f"n{(n - 1) % count}") for n in range(count)})
    with mindnet.open_vault(vault.path) as opened:
        impact = opened.impact("n0")
    assert impact.dependants == {f"n{n}.md": n for n in range(1, count)}
    for output_format in ("text", "markdown"):
        rows = impact.render(output_format).splitlines()
        assert re.findall(r"→ \[?n(\d+)", "\n".join(rows)) == list(map(str, range(1, count)))
        assert max(map(len, rows[7:])) < 120
    assert "continued below\n\nn8, continued from depth 8\n└─ foundation_for → n9" in impact.render()
    assert MarkdownIt().render(impact.render("markdown")).count("<li>") == count - 1
    assert len(json.loads(impact.render("canvas"))["edges"]) == impact.render("mermaid").count("-->") == count - 1
    assert "%% Mermaid will not draw" in impact.render("mermaid")
    screen = vault.text("impact", "n0")
    assert (screen.count("→"), screen.splitlines()[-1][:26]) == (100, "These are the nearest 100.")


def test_the_api_gives_the_commands_report(demo):
    with mindnet.open_vault(demo.path) as vault:
        fallen, section = vault.impact("The offices want lunch"), vault.impact("Oven failure", section="Lessons")
    assert (fallen.fallen, section.fallen) == (True, False)
    assert section.to_dict() == demo.json("impact", "Oven failure#Lessons") != demo.json("impact", "Oven failure")
    for output_format in FORMATS:
        assert fallen.render(output_format) == demo.text("impact", "The offices want lunch", "--format", output_format)


@pytest.mark.parametrize("suffix", ["txt", "json", "md", "mmd", "canvas"])
def test_a_saved_report_is_renewed_but_an_edited_one_needs_force(vault, suffix):
    saving = ("impact", "p", "--output", f"out.{suffix}")
    assert vault.write({"p.md": "", "a.md": on("p")}).text(*saving) == f"out.{suffix}\n"
    vault.write({"Later.md": on("p")}).text(*saving)
    assert tree(vault, "p") == ["Later 1 p", "a 1 p"]
    saved = vault.read(f"out.{suffix}")
    assert "Later" in saved
    assert "--force" in vault.write({f"out.{suffix}": saved.replace("Later", "Mine")}).refusal(*saving)
    vault.text(*saving, "--force")
    assert vault.read(f"out.{suffix}") == saved


@pytest.mark.parametrize("style", ["github", "obsidian"])
def test_users_text_stays_text_and_the_links_work(vault, style):
    heading = 'a | b ]] "c" <i>*d* `e` \x1b[31m'
    vault.write({".mindnet.yaml": f"linkStyle: {style}", "In/p (1).md": "", "Out/x.txt": ""})
    vault.write({"a.md": f"## {heading}\n> [!section] decision\n\nbased_on:: [[p (1)]]"})
    for output_format in FORMATS:
        assert "\x1b" not in vault.text("impact", "p (1)", "--format", output_format)
    assert heading.replace("\x1b", "\\x1b") in vault.text("impact", "p (1)")
    assert tree(vault, "p (1)") == [f"a#{heading} 1 In/p (1)"]
    vault.text("impact", "p (1)", "--output", "Out/r.md")
    links = {(link["type"], link["target"]) for link in vault.json("links", "Out/r.md")["links"]}
    assert links == {(None, "In/p (1).md"), (None, "a.md")}
    if style == "github":
        html = MarkdownIt().render(vault.read("Out/r.md"))
        assert 'href="../In/p%20%281%29.md"' in html
        assert "a | b ]] &quot;c&quot; &lt;i&gt;*d* `e` \\x1b[31m</a>" in html

"""What `export --format html` puts into the page, and how it is saved and refused."""

import random

import pytest
from effort import effort
from pages import all_nodes_of, export, nodes_of, record
from support import note

from mindnet.cli import export as export_command
from mindnet.queries.page import build, texts


def test_the_demo_has_the_text_of_its_decisions_and_the_titles_of_their_reasons(demo):
    nodes = nodes_of(export(demo))
    decisions = demo.json("list", "--where", 'type == "decision"')["notes"]
    assert {title for title, node in nodes.items() if "html" in node} == {row["title"] for row in decisions}
    assert {"Demand is unguessable", "Oven failure › Lessons", "Buy a chilled counter"} < nodes.keys()
    assert "Home" not in nodes


def test_states_name_the_nearest_cause_at_any_depth(vault):
    files = {
        "A.md": note("claim", status="refuted"),
        "B.md": note("claim", "based_on:: [[A]]"),
        "C.md": note("decision", "based_on:: [[B]]"),
        "D.md": note("decision", status="accepted"),
        "E.md": note("decision", "supersedes:: [[D]]\ncontradicts:: [[F]]"),
        "F.md": note("decision"),
    }
    a, b, c, d, e, _ = nodes_of(export(vault.write(files))).values()
    assert (a["state"], a["status"]) == ("fallen", "refuted")
    assert [(node["state"], node["cause"]) for node in (b, c)] == [("doubtful", 0)] * 2
    assert (d["state"], d["status"], d["lastSuccessors"]) == ("fallen", "superseded", [4])
    assert (e["state"], e["disputedBy"]) == ("disputed", [5])


def test_a_missing_step_is_on_its_side_of_the_map(demo):
    demo.write({"Guess.md": note("decision")})
    nodes = nodes_of(export(demo))
    assert nodes["Bake to order"]["missing"] == [
        {"side": "dependants", "question": "What will you do to carry it out?", "wanted": "task or project"}
    ]
    assert nodes["Guess"]["missing"] == [{"side": "reasons", "question": "What does it rest on?", "wanted": ""}]


def test_a_finding_quotes_what_the_page_shows_at_its_place(vault):
    text = "See [the old plan](gone.md).\n\nSupersedes ADR-7."
    vault.write({"adr/0001-a.md": record(1, "A", text), "adr/0002-b.md": record(2, "B")})
    findings = nodes_of(export(vault))["1. A"]["findings"]
    assert [(found["code"], found["quotes"], found["lines"]) for found in findings] == [
        ("missing_record", ["ADR-7"], [15]),
        ("broken_link", ["the old plan"], [13]),
    ]


def test_the_baseline_and_ignores_keep_a_finding_out(vault):
    vault.write({"A.md": note("decision"), "B.md": note("decision", mindnet_ignore="ungrounded")})
    assert ["findings" in node for node in nodes_of(export(vault)).values()] == [True, False]
    vault.text("check", "--write-baseline")
    assert ["findings" in node for node in nodes_of(export(vault)).values()] == [False, False]


def test_addresses_differ_where_names_are_alike(vault):
    vault.write({name: note("decision", title=name) for name in ("a b.md", "a-b.md", "x/a b.md", "決定.md", "+.md")})
    addresses = sorted(node["address"] for node in nodes_of(export(vault)).values())
    assert addresses == ["/-", "/a-b", "/a-b~2", "/x/a-b", "/決定"]


def test_a_reason_that_cannot_be_read_is_still_named(vault):
    vault.write({"Plan.md": note("decision", "based_on:: [[Why]]"), "Why.md": b"\0\1"})
    assert nodes_of(export(vault, "--include-reasons"))["Why"]["findings"][0]["code"] == "unreadable_note"


def test_the_saved_page_is_replaced_unless_it_was_edited(demo):
    assert demo.text("export", "--output", "decisions.html") == "decisions.html\n"
    first = demo.read("decisions.html")
    assert first.startswith("<!doctype html>")
    assert first.endswith(" -->\n")
    demo.text("export", "--output", "decisions.html")
    assert demo.read("decisions.html") == first
    demo.text("export", "--output", "decisions.html", "--title", "Bakery <b>")
    assert "<title>Bakery &lt;b&gt;</title>" in demo.read("decisions.html")
    demo.write({"decisions.html": first.replace("Mondays", "Sundays")})
    assert "was changed after mindnet saved it" in demo.refusal("export", "--output", "decisions.html")


def test_a_terminal_is_told_how_much_is_published(demo, monkeypatch):
    said = []
    monkeypatch.setattr(export_command, "warn_in_terminal", said.extend)
    others = sum("html" not in node for node in nodes_of(export(demo)).values())
    assert said == [f"The page holds text from 5 notes, and the title, type and status of {others} more."]


@pytest.mark.parametrize("option", [["--title", "A"], ["--include-reasons"]])
def test_the_page_s_options_are_refused_for_other_formats(demo, option):
    assert f"{option[0]} works with --format html." in demo.refusal("export", *option)


@pytest.mark.parametrize(
    ("module", "limit", "size"), [(texts, "MAX_PAGE_CHARACTERS", 600), (build, "MAX_PAGE_DEPENDENCIES", 5)]
)
def test_past_a_limit_it_says_how_to_narrow_the_page(demo, monkeypatch, module, limit, size):
    monkeypatch.setattr(module, limit, size)
    refusal = demo.refusal("export", "--output", "decisions.html")
    assert f"the limit of {size} " in refusal
    assert "Narrow it with --where" in refusal
    assert not (demo.path / "decisions.html").exists()
    assert export(demo, "--where", 'path contains "sandwiches"')


def test_the_size_of_a_chain_of_decisions_grows_linearly(vault):
    sizes = []
    for count in (20, 40, 80):
        vault.write({f"{n:02}.md": note("decision", f"based_on:: [[{max(n - 1, 0):02}]]") for n in range(count)})
        sizes.append(len(export(vault)))
    assert sizes[2] - sizes[1] < 2.1 * (sizes[1] - sizes[0])


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("## D-1: Cans\n\nStatus: Superseded by D-2\n\n## D-2: Drip\n\nDate: 2026-05-02\n\nLess *water*.\n", "Less"),
        (
            "| ID | Date | Decision | Status | Why |\n|---|---|---|---|---|\n| D-1 | | Cans | Replaced by D-2 | |\n"
            "| D-2 | 2026-05-02 | Drip | Active | Less *water*. |\n",
            '<strong class="label">Why</strong> Less',
        ),
    ],
    ids=["headings", "rows"],
)
def test_each_entry_of_a_log_is_a_decision_with_its_id_as_its_address(vault, log, words):
    vault.write({"DECISIONS.md": log})
    cans, drip = nodes_of(export(vault)).values()
    assert (cans["number"], cans["title"], cans["state"], cans["lastSuccessors"]) == ("D-1", "Cans", "fallen", [1])
    assert (drip["address"], drip["date"]) == ("/decisions/d-2", "2026-05-02")
    assert f"{words} <em>water</em>." in drip["html"]
    assert "water" not in cans["html"]
    assert ["html" in node for node in nodes_of(export(vault, "D-2", "--max-depth", "0")).values()] == [False, True]


@pytest.mark.parametrize("seed", range(effort(2, 4)))
def test_the_lists_of_dependants_lead_to_as_many_nodes_as_impact(vault, seed):
    rng, names = random.Random(seed), [f"N{number}" for number in range(12)]

    def edges():
        kinds = rng.choices(["based_on", "caused_by", "foundation_for", "supersedes"], [6, 3, 2, 1], k=2)
        return "".join(f"{kind}:: [[{rng.choice(names)}{rng.choice(['', '#Part'])}]]\n" for kind in kinds)

    for name in names:
        kind = rng.choice(["decision", "decision", "claim", "task", "experience", "meeting"])
        part = f"## Part\n> [!section] {rng.choice(['decision', 'claim'])}\n\n{edges()}"
        vault.write({f"{name}.md": note(kind, edges() + part, status=rng.choice(["open"] * 5 + ["rejected"]))})
    vault.write({".mindnet.yaml": "transitTypes: [meeting]\nexclude: [N1.md]"})
    nodes = all_nodes_of(export(vault, "--where", 'path != "N2.md"'))
    counts, expected = {}, {}
    for position, node in enumerate(nodes):
        if (name := node.get("title")) in names:
            reached = [position, *node.get("inside", [])]
            for each in reached:
                reached += set(nodes[each].get("dependants", [])).difference(reached)
            counts[name] = len(reached) - 1 - len(node.get("inside", []))
            expected[name] = len(vault.json("impact", name)["dependants"])
    assert counts == expected
    assert any(counts.values())

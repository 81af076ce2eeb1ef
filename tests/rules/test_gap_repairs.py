"""The advice for a gap, followed as it is printed."""

import gc
import re
import shutil
import weakref
from io import StringIO

import pytest
from rich.console import Console
from support import PROJECT, note

from mindnet.engine.engine import open_snapshot
from mindnet.engine.merge_findings import chain_gaps
from mindnet.queries.gaps import GapsOptions, find_gaps
from mindnet.reports.renderers import render
from mindnet.reports.text.terminal import draw
from mindnet.rules.gap_repairs import Repairs
from mindnet.sources.vault_root import find_root

ADVICE = re.compile(r"Paste into (\w+), (?:above line (\d+)|at the end), between blank lines:\n(.*)\n")


def chain_with(edge_type):
    """A template whose first link, from the experience `e` to the insight `i`, stands already."""
    slots = ", ".join(f"{{id: {name}, allowed_node_types: [{name}]}}" for name in ("experience", "insight", "decision"))
    links = f"{{from: experience, to: insight}}, {{from: insight, to: decision, allowed_edge_types: [{edge_type}]}}"
    text = f"templates: [{{name: t, slots: [{slots}], links: [{links}], matching: {{required_links: true}}}}]"
    return {"dictionary/chain_templates.yaml": text, "e.md": note("experience", "causes:: [[i]]")}


def follow(vault, report):
    name, above, paste = ADVICE.search(report).groups()
    lines = vault.read(f"{name}.md").splitlines()
    at = int(above) - 1 if above else len(lines)
    vault.write({f"{name}.md": "\n".join([*lines[:at], "", paste, "", *lines[at:]])})


def repairs(vault):
    return [repair for item in vault.json("gaps")["gaps"] for repair in item["repairs"]]


@pytest.mark.parametrize("command", [("gaps",), ("inspect-chains", "i.md")])
@pytest.mark.parametrize(
    "end", ["", "> A quote", "> [!edge] related_to\n> [[x]]", "- item", "<div>", "> q\n\nCandidates\n---\ntext"]
)
@pytest.mark.parametrize(
    ("kind", "insight", "decision"),
    [
        ("plain_link", "See [[d]].\n\n{}", ""),
        ("plain_link", "", "See [[i]].\n\n{}"),
        ("candidate", "{}\n\n## Candidates\ncauses:: [[d]]", ""),
        ("wrong_type", "related to:: [[d]]\n\n{}", ""),
        ("reversed_edge", "", "causes:: [[i]]\n\n{}"),
    ],
)
def test_pasting_the_printed_line_closes_the_gap_and_raises_nothing(vault, command, end, kind, insight, decision):
    files = {"i.md": note("insight", insight.format(end)), "d.md": note("decision", decision.format(end)), "x.md": ""}
    vault.write(chain_with("resulted_in") | files)
    assert repairs(vault)[0]["kind"] == kind
    follow(vault, vault.text(*command))
    assert vault.json("gaps")["gaps"] == []
    assert vault.codes() == []


def test_a_narrow_terminal_neither_indents_nor_breaks_the_line(vault):
    name = "A decision whose name is longer than the terminal is wide"
    vault.write(chain_with("resulted_in") | {"i.md": note("insight", f"[[{name}]]"), f"{name}.md": note("decision")})
    screen = StringIO()
    draw(
        render(find_gaps(open_snapshot(find_root(vault.path)), GapsOptions([]))),
        Console(file=screen, width=40),
        None,
    )
    assert f"> [!edge] resulted_in: [[{name}]]" in screen.getvalue().splitlines()


def test_the_first_repair_follows_the_verdict_and_the_chain(demo):
    verdict, _, next_step, _ = demo.text("inspect-chains", "Bake to order", "--section", "3").split("\n\n")
    _, advice, paste = next_step.splitlines()
    assert verdict.startswith("✗ Not whole: decision_rationale lacks its action.")
    assert "Paste into Bake to order" in advice
    assert paste == "> [!edge] resulted_in: [[Set up the order form]]"


@pytest.mark.parametrize(
    ("code", "edge_type", "bodies"),
    [
        ("contradiction", "supports", {"i": "refutes:: [[d]]"}),
        ("contradiction", "resulted_in", {"d": "blocked by:: [[i]]"}),
        ("prohibited_edge", "consists_of", {"i": "[[d]]"}),
        ("prohibited_edge", "consists_of", {"d": "[[i]]"}),
        ("circular_reasoning", "supports", {"d": "supports:: [[i]]"}),
        (
            "circular_reasoning",
            "supports",
            {"i": "[[d]]\n\nbased on:: [[y]]", "d": "supports:: [[x]]", "x": "source of:: [[y]]"},
        ),
    ],
)
def test_no_repair_would_raise_a_finding(vault, code, edge_type, bodies):
    types = {"i": "insight", "d": "decision", "x": "other", "y": "other"}
    vault.write(chain_with(edge_type) | {f"{name}.md": note(types[name], bodies.get(name, "")) for name in types})
    assert vault.json("gaps")["gaps"]
    assert repairs(vault) == []
    assert not any(item["todo"].startswith(f"Add {edge_type}") for item in vault.json("gaps")["gaps"])
    assert code not in vault.codes()
    vault.write({"i.md": f"{vault.read('i.md')}\n> [!edge] {edge_type}: [[d]]"})
    assert code in vault.codes()


@pytest.mark.parametrize("decision", ["consists of:: [[i]]", "supports:: [[x]]", "blocks:: [[i]]"])
def test_edges_that_make_no_circle_hold_no_repair_back(vault, decision):
    vault.write(chain_with("supports") | {"i.md": note("insight", "[[d]]"), "d.md": note("decision", decision)})
    follow(vault.write({"x.md": ""}), vault.text("gaps"))
    assert vault.codes() == []


def test_no_second_edge_is_offered_where_the_first_serves_another_chain(vault):
    vault.write({"e.md": note("experience", "causes:: [[i]]"), "i.md": note("insight")})
    vault.write({"d.md": note("decision", "based on:: [[i]]\n\nSee [[i]].")})
    shutil.copytree(PROJECT / "tests/released/vault/_system", vault.path / "_system")
    (item,) = vault.json("gaps", "--template", "trigger_transformation_outcome")["gaps"]
    assert item["repairs"] == []
    assert item["todo"].endswith("but add no resulted_in: their edge serves decision_rationale")


def test_repairs_are_freed_without_the_garbage_collector(demo):
    snapshot = open_snapshot(find_root(demo.path))
    found = Repairs(snapshot.graph)
    assert sum(len(found.for_gap(finding.gap)) for finding in chain_gaps(snapshot.examined().values())) > 0
    parts = [weakref.ref(part) for part in (found, found.hints, found.validator)]
    gc.disable()
    try:
        del found
        assert [part() for part in parts] == [None] * 3
    finally:
        gc.enable()


def test_a_note_that_is_saved_while_its_place_is_checked_gets_no_line(vault):
    lesson = note("insight", "So [[Move]].\n\n```\ncode")
    vault.write({"Flood.md": note("experience", "causes:: [[Lesson]]"), "Lesson.md": lesson})
    graph = open_snapshot(find_root(vault.write({"Move.md": note("decision")}).path)).graph
    edge = graph.node("Lesson.md"), "resulted_in", graph.node("Move.md")
    assert Repairs(graph).edge_line(*edge).text == "> [!edge] resulted_in: [[Move]]"
    vault.write({"Lesson.md": lesson + "More.\n"})
    assert Repairs(graph).edge_line(*edge) is None

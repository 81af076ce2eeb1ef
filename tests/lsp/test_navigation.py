import pytest
from lsprotocol import types
from random_vault import RandomVault
from support import note


@pytest.fixture
def notes(vault):
    return vault.write(
        {
            "Bench.md": note("source", "# Bench\n## Setup\nTwo cores. ^cores\n\nsupports:: [[Faster]]"),
            "Faster.md": note("claim", "As in [[Bench#Setup]] and [it](Bench.md#^cores). ![[plot.png]] [[Later]]"),
            "Switch.md": note("decision", "> [!edge] based_on\n> [[Faster]], [[Old]]\n\n[[Bench]] [[later]]"),
            "Migrate.md": note("task", "based on:: [[Switch]]\n\nsupported by:: [[Bench]]"),
            "Old.md": note("claim", status="refuted"),
            "Report.md": "---\nstatus: system\n---\n[[Bench]]",
            "plot.png": "",
        }
    )


def references(editor, name, marked, declaration=False):
    return editor.places(
        editor.ask(types.TEXT_DOCUMENT_REFERENCES, name, marked, context=types.ReferenceContext(declaration))
    )


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[[Be‸nch#Setup]]", ("Bench.md", "## Setup")),
        ("[i‸t]", ("Bench.md", "Two cores. ^cores")),
        ("[[plot‸.png]]", ("plot.png", "")),
        ("[[La‸ter]]", None),
        ("As‸ in", None),
    ],
)
def test_definition_goes_to_a_links_target(editor, notes, marked, expected):
    found = editor.ask(types.TEXT_DOCUMENT_DEFINITION, "Faster.md", marked)
    assert (found and editor.places([found])[0]) == expected


def test_definition_of_an_edge_type_is_its_row_in_the_vocabulary(editor, notes):
    def row():
        found = editor.ask(types.TEXT_DOCUMENT_DEFINITION, "Switch.md", "base‸d_on")
        return editor.name(found.uri), notes.read(editor.name(found.uri)).split("\n")[found.range.start.line]

    assert row()[1].startswith("| `based_on` |")
    notes.write({"dictionary/edge_vocabulary.md": "| Type | Inverse |\n|---|---|\n| a | b |\n| under | based_on |"})
    editor.until(row, ("dictionary/edge_vocabulary.md", "| under | based_on |"))


def test_references_of_a_note_a_heading_and_an_unwritten_note(editor, notes):
    to_section = [("Faster.md", "[[Bench#Setup]]"), ("Faster.md", "[it](Bench.md#^cores)")]
    to_note = [*to_section, ("Migrate.md", "[[Bench]]"), ("Switch.md", "[[Bench]]")]
    assert references(editor, "Bench.md", "Two‸ cores") == references(editor, "Switch.md", "[[B‸ench]]") == to_note
    assert references(editor, "Bench.md", "## Se‸tup", declaration=True) == [("Bench.md", "## Setup"), *to_section]
    assert references(editor, "Faster.md", "[[La‸ter]]") == [("Faster.md", "[[Later]]"), ("Switch.md", "[[later]]")]


def test_references_of_an_edge_type_are_its_edges_either_way_round(editor, notes):
    assert references(editor, "Bench.md", "sup‸ports") == [("Bench.md", "[[Faster]]"), ("Migrate.md", "[[Bench]]")]


def reasons(editor, item):
    return editor.request(types.CALL_HIERARCHY_OUTGOING_CALLS, types.CallHierarchyOutgoingCallsParams(item))


def resting(editor, item):
    return editor.request(types.CALL_HIERARCHY_INCOMING_CALLS, types.CallHierarchyIncomingCallsParams(item))


def test_the_call_hierarchy_is_reasons_one_way_and_what_rests_on_it_the_other(editor, notes):
    (switch,) = editor.ask(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, "Switch.md", "ty‸pe")
    faster, old = reasons(editor, switch)
    assert [(call.to.name, call.to.detail, bool(call.to.tags)) for call in (faster, old)] == [
        ("Faster", "claim", False),
        ("Old", "claim · refuted", True),
    ]
    assert editor.covered("Switch.md", faster.from_ranges[0]) == "[[Faster]]"
    (bench,) = reasons(editor, faster.to)
    assert editor.covered("Faster.md", bench.from_ranges[0]) == "type: claim"
    (linked,) = editor.ask(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, "Switch.md", "[[Be‸nch")
    assert [call.from_.name for call in resting(editor, linked)] == ["Faster", "Migrate"]
    (notes.path / "Bench.md").unlink()
    editor.until(lambda: list(resting(editor, bench.to)), [])


@pytest.mark.parametrize("seed", [0, 2])
def test_the_hierarchy_and_the_lens_agree_with_impact(editor, vault, seed):
    model, counts = RandomVault(seed), []
    for _ in range(20):
        model.step()
    inner = {"Outer.md": "---\n---\n## Inner\n> [!section] claim", "On.md": note("task", "based on:: [[Outer#Inner]]")}
    inner["Next.md"] = note("task", "based on:: [[On]]")
    # Without the random settings, since an excluded note has no lens.
    vault.write({path: draft.text() for path, draft in model.notes.items()} | inner)
    for path in (*model.notes, *inner):
        if "template" in vault.read(path):
            continue
        expected = {each["node"]: each["depth"] for each in vault.json("impact", f"./{path}")["dependants"]}
        level, depths, depth = editor.ask(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, path, "‸---"), {}, 0
        while level:
            below = {call.from_.data[2]: call.from_ for item in level for call in resting(editor, item)}
            new = {node: item for node, item in below.items() if node not in depths and item.data[1] != path}
            level, depth = list(new.values()), depth + 1
            depths |= dict.fromkeys(new, depth)
        assert depths == expected
        if count := len({node.partition("#")[0] for node in expected}):
            assert editor.lenses(path)[0][1].split(" · ")[-1].startswith(f"{count} note")
            counts.append(count)
    assert max(counts) > 1

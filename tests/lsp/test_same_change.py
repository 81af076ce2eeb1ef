"""For one finding, the line that `gaps` prints, `fix` and the editor's action leave the same bytes."""

import pytest
from lsprotocol import types
from support import note

FLOOD = note("experience", "causes:: [[Lesson]]")
STORM = {"Storm.md": "---\naliases: [Gale]\n---\n## Damage\n"}
RECORDS = {f"adr/000{number}-step.md": f"# {number}. Step\n\nStatus: Accepted\n" for number in range(1, 7)}
ROWS = "".join(f"- [{number}. Step](000{number}-step.md)\n" for number in range(1, 6))
TEMPLATE = {".mindnet.yaml": "noteTemplatePath: Form.txt"}


def quick_fixes(editor, path):
    """The editor's actions for all findings of a note, in their order, without those that only ignore one."""
    editor.send(path)
    everything = types.Range(types.Position(0, 0), types.Position(99, 0))
    context = types.CodeActionContext([], [types.CodeActionKind.QuickFix])
    params = types.CodeActionParams(types.TextDocumentIdentifier(editor.uri(path)), everything, context)
    actions = editor.request(types.TEXT_DOCUMENT_CODE_ACTION, params)
    return [action for action in actions if not action.title.startswith("Ignore")]


def repairs(vault):
    return [repair for item in vault.json("gaps")["gaps"] for repair in item["repairs"]]


def pasted(text, repair):
    lines = text.splitlines(keepends=True)
    at = repair["aboveLine"] - 1 if repair["aboveLine"] else len(lines)
    above, below = "".join(lines[:at]).rstrip("\n"), "".join(lines[at:]).lstrip("\n")
    return f"{above}\n\n{repair['paste']}\n" + (below and f"\n{below}")


@pytest.mark.parametrize(
    "body",
    [
        "So [[Move]].",
        "So [we moved](sub/Move.md).",
        "So [[Move]].\n\ncaused by:: [[Flood]]",
        "So [[Move]].\n\n## Candidates",
        "So [[Move]].\n\n## Next\n> [!section] task",
        "So [[Move]].\n\n```\nclosed\n```",
        "So [[Move]], at 100%% or `$$`.",
        "So [[Move]].\n\n```\nnot closed",
        "So [[Move]].\n\n~~~\nnot closed",
        "So [[Move]].\n\n%%\nnot closed",
        "So [[Move]].\n\n<!--\nnot closed",
        "So [[Move]].\n\n$$\nnot closed",
        "So [[Move]].\n\n<pre>\nnot closed",
        "So [[Move]].\n\n````\n```\nnot closed",
        "So [[Move]], after ```.\n\n```\nnot closed",
        "So [[Move]].\n\n<TEXTAREA>\nnot closed",
        "So [[Move]].\n\n<?php\nnot closed",
        "So [[Move]].\n\n<!-- closed -->",
    ],
)
def test_pasting_the_line_of_gaps_gives_what_the_editor_writes(editor, vault, body):
    text = note("insight", f"# Lesson\n\n{body}")
    vault.write({"Flood.md": FLOOD, "sub/Move.md": note("decision"), "Lesson.md": text})
    by_hand = pasted(text, repairs(vault)[0])
    assert editor.apply(quick_fixes(editor, "Lesson.md")[0]) == by_hand
    assert repairs(vault.write({"Lesson.md": by_hand})) == []


def test_a_node_without_a_reason_gets_the_same_edge_in_the_same_note(editor, vault):
    text = note("evidence", "See [[Claim]].")
    vault.write({"Claim.md": note("claim"), "Trial.md": text})
    by_hand = pasted(text, repairs(vault)[0])
    assert editor.apply(quick_fixes(editor, "Claim.md")[0]) == by_hand


def test_no_line_is_suggested_for_a_row_of_a_table_which_cannot_hold_one(editor, vault):
    rows = "".join(f"| D-{number} | Step (based_on:: [[Lesson]]) for [[Task]] | Accepted |\n" for number in range(1, 5))
    log = f"# Decisions\n\n| ID | Decision | Status |\n|---|---|---|\n{rows}"
    vault.write({"Flood.md": FLOOD, "Lesson.md": note("insight"), "Task.md": note("task"), "DECISIONS.md": log})
    assert vault.json("gaps")["gaps"]
    assert repairs(vault) == quick_fixes(editor, "DECISIONS.md") == []


@pytest.mark.parametrize(
    ("code", "path", "files"),
    [
        ("unquoted_link", "A.md", STORM | {"A.md": "---\nup: [[Storm]]\n---\n"}),
        ("malformed_callout", "A.md", STORM | {"A.md": "> [!edge]causes [[Storm]]\r\n"}),
        ("unknown_edge_type", "A.md", STORM | {"A.md": "> [!edge] casued_by\n> [[Storm]]\n"}),
        ("broken_link", "A.md", STORM | {"A.md": "[[Gale]]\n"}),
        ("broken_heading_link", "A.md", STORM | {"A.md": "[[Storm#Damgae]]\n"}),
        ("dangling_target_heading", "A.md", STORM | {"A.md": "> [!edge] causes: [[Storm#Why]]\n"}),
        ("dangling_target", "Flood.md", {"Flood.md": FLOOD}),
        *(
            ("dangling_target", "Flood.md", TEMPLATE | {"Flood.md": FLOOD.replace("]]", "#Why]]"), "Form.txt": form})
            for form in ("# {{title}}\n", "# {{title}}", "# {{title}}\n\n", "# {{title}}\n\n## Why\n")
        ),
        ("stale_index", "adr/README.md", RECORDS | {"adr/README.md": ROWS}),
        ("stale_status", "adr/0001-step.md", RECORDS | {"adr/0007-new.md": "# 7. New\n\nSupersedes ADR-0001\n"}),
        ("missing_record", "adr/0007-new.md", RECORDS | {"adr/0007-new.md": "# 7. New\n\nSee [it](0001-stpe.md).\n"}),
    ],
)
def test_fix_writes_what_the_editor_offers_first(editor, vault, code, path, files):
    before = vault.write(files).contents()
    action = quick_fixes(editor, path)[0]
    assert action.diagnostics[0].code == code
    in_editor = editor.apply(action).encode()
    vault.run("fix", "--unsafe", "--create-missing", "--write")
    assert [data for name, data in vault.contents().items() if data != before.get(name)] == [in_editor]


@pytest.mark.parametrize("path", ["A.md", "B.md", "C.md", "Plain.md"])
def test_a_new_note_gets_its_type_from_all_edges_to_it_wherever_it_is_asked_for(editor, vault, path):
    decision = note("decision", "based_on:: [[Lesson]]")
    vault.write({"A.md": note("insight", "caused_by:: [[Lesson]]"), "B.md": decision, "C.md": decision})
    vault.write({"Plain.md": "[[Lesson]]\n", "Elsewhere.md": note("insight", "caused_by:: [[sub/Lessons]]")})
    (create,) = (action for action in quick_fixes(editor, path) if action.title.startswith("Create"))
    in_editor = editor.apply(create).encode()
    vault.run("fix", "--create-missing", "--write", "A.md", "B.md", "C.md")
    assert b"type: insight" in in_editor
    assert vault.contents()["Lesson.md"] == in_editor


@pytest.mark.parametrize(
    "body", ["<!-- mindnet: ignore missing_record -->\n\nSee [it](0001-stpe.md).", "> [!edge] based_on: [[0009-lost]]"]
)
def test_fix_does_nothing_for_a_missing_record_that_the_editor_would_not(editor, vault, body):
    before = vault.write(RECORDS | {"adr/0007-new.md": f"# 7. New\n\n{body}\n"}).contents()
    actions = quick_fixes(editor, "adr/0007-new.md")
    assert [action.title for action in actions if action.title.startswith(("Link", "Create"))] == []
    vault.run("fix", "--unsafe", "--create-missing", "--write")
    assert vault.contents() == before

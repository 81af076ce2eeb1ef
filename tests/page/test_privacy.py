"""What must never be in the page. Each test hides the word "secret" somewhere, and looks for it in all the bytes."""

import shutil

import pytest
from effort import effort
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import export, nodes_of, record
from support import Folder, note

from mindnet.notes.strip_comments import without_comments

OTHERS = {
    ".mindnet.yaml": "exclude: [Secret folder/, Hidden/]\n",
    "Reason.md": note("insight", "Secret text of a reason.\n## Secret heading\nMore ^secret-block", secret="secret"),
    "Secret place/Other.md": "Secret text of another note.\n## Secret heading\n",
    "Hidden/Secret note.md": note("belief", "Secret text.", status="secret", title="Secret title"),
    "Hidden/Secret decision.md": note("decision", "Secret.\nbased_on:: [[Reason]]"),
    "Secret template.md": note("decision", "Secret.", status="template"),
    "Secret picture.png": b"",
}
TABLE, ROW = "| ID | Decision | Status |\n|---|---|---|\n", "| D-2 | [B](Secret%20place/Other.md) | open |\n"


def assert_private(page):
    assert [line for line in page.lower().split("\n") if "secret" in line] == []


@pytest.mark.parametrize(
    "text",
    [
        "based_on:: [[Reason]]",
        "based_on:: [[Reason#Secret heading]]",
        "based_on:: [[Reason#^secret-block]]",
        "based_on:: [[Reason#Secret headin|a typo that a finding would mend]]",
        "based_on:: [[Secret note]]",
        "based_on:: [[Secret not|a typo that a finding would mend]]",
        "based_on:: [[Secret title|its title]]",
        "resulted_in:: [[Secret decision]]",
        "superseded_by:: [[Secret decision]]",
        "supersedes:: [[Secret decision]]",
        "amended_by:: [[Secret decision]]",
        "contradicts:: [[Secret note]]",
        "[[rel:based_on|Hidden/Secret note]] [[rel:based_on|Secret note|a belief]]",
        "[[Secret place/Other]] [[Secret place/Other#Secret heading|words]] [[Secret template]]",
        "[[Hidden/Secret note|Secret note]] [Hidden/Secret note.md](Hidden/Secret%20note.md)",
        '[words](Secret%20place/Other.md "secret title") [words](<Secret place/Other.md>)',
        "[words][label]\n\n[label]: Secret%20place/Other.md 'secret'\n[unused]: secret.md",
        "[words](/home/secret/a.md) [words](file:///home/secret/a.md) [words](C:\\secret\\a.md) [[/home/secret/a]]",
        "[words](obsidian://open?vault=secret)",
        "![[Reason#Secret heading]] ![[Secret place/Other]] ![[Secret note]] ![[Secret picture.png]]",
        "![words](Secret%20picture.png) ![](/home/secret/a.png) ![words](Hidden/Secret%20note.md)",
        "| a |\n|---|\n| [[Secret place/Other\\|words]] |",
        "> [!edge] based_on: [[Secret note]]\n> [[Hidden/Secret decision]]",
        '!!! note "[[Secret note]]"\n\n    [words](Hidden/Secret%20note.md)',
        "> [!note] [[Secret note]] %% secret %%",
        "%% secret %% <!-- secret --> {/* secret */}\n\n[//]: # (secret)",
        "%%\n\n## Secret\n\n```\nsecret\n```\n\n%%",
        "<!--\n\nsecret\n\n-->",
        "Words <!-- secret\n\n## Secret\n\nsecret --> words",
        "Words %% secret\n\nsecret",
        "Words <!-- secret",
        "- item\n\n      %% secret %%",
        "<div>\n<!-- secret -->\n</div>",
        "%% a ` secret %% words %% secret ` secret %%",
        "%%\n```\n%%\n\nWords %% secret %%",
        "\\` %% secret %% \\`",
        "It is $5 %% secret %% or 6$.",
        "| a | b |\n|---|---|\n| ` | %% secret %% ` |",
        "Step 2%% secret %%",
        "```mermaid\ngraph LR\n  %% secret\n```",
        "## Heading %% secret %%\n[[#Heading]]",
        "%% [[Secret missing]] %%",
        "Words %% [[Secret missing]] secret_type:: [[Reason]] %% <!-- mindnet: ignore secret -->",
        "%% mindnet: ignore ungrounded because secret %%",
        "## An evening\n> [!section] experience\n\nSecret diary. [[Secret missing]]\n### Secret\nSecret.",
    ],
)
def test_a_decision_shows_nothing_private(vault, text):
    vault.write(OTHERS | {"Plan.md": note("decision", f"Public words.\n\n{text}")})
    for style in ("obsidian", "github") if "](" in text or "]:" in text else ("obsidian",):
        page = export(vault.write({".mindnet.yaml": f"{OTHERS['.mindnet.yaml']}linkStyle: {style}\n"}))
        assert "Public words." in nodes_of(page)["Plan"]["html"]
        assert_private(page)


@pytest.mark.parametrize(
    "files",
    [
        {"Plan.md": note("decision", owner="secret", tags="[secret]", aliases="[Secret]", see='"[[Secret missing]]"')},
        {"Plan.md": note("decision", date="secret", based_on='"[[Secret missing]]"', mindnet_ignore="secret")},
        {"Plan.md": note("decision", id="secret"), "Secret twin.md": note("task", id="secret")},
        {"Plan.md": note("decision", see="[[Secret place/Other]]")},
        {"Plan.md": note("decision", "[[Twin]]"), "Secret a/Twin.md": "", "Secret b/Twin.md": ""},
        {"Plan.md": note("decision", "# Plan %% secret %% <!-- secret -->")},
        {"Plan.md": note("decision", "# Plan [of old](Secret%20place/Other.md) [[Secret note]]")},
        {"Plan.md": note("decision", title="Plan %% secret %%", status="accepted %% secret %%")},
        {"Plan.md": note("decision", status='"[[Secret folder/accepted]]"')},
        {"Plan.md": note("decision", "Words <!--\n# Secret\n-->")},
        {"Plan.md": note("decision"), "Secret link.md": note("task", "See [[Plan]].")},
        {"Plan.md": note("decision"), "Secret folder/Task.md": note("task", "depends_on:: [[Plan]]")},
        {"Plan.md": note("decision"), "Secret days/Task.md": note("task", "Secret.\ndepends_on:: [[Plan]]")},
        {"Plan.md": note("decision", "based_on:: [[Reason]]"), "Secret.md": note("task", "based_on:: [[Reason]]")},
        {"Plan.md": note("decision", "based_on:: [[Reason]]"), "Secret.md": note("claim", "contradicts:: [[Reason]]")},
        {
            "Plan.md": note("decision", "based_on:: [[Secret#Lesson|it]]"),
            "Secret.md": "## Lesson\n> [!section] insight",
        },
        {"Day.md": "Secret.\n## Plan %% secret %%\n> [!section] decision\n## Secret\n[[Secret missing]]"},
        {"Day.md": "## Plan\n> [!section] decision\n\n[[#Secret|Later]] ![[#Secret]]\n## Secret\n"},
        {"Day.md": "## Secret\n### Plan\n> [!section] decision\n### Secret too\nSecret."},
        {"Day.md": "## Monday\n%%\n## Secret\n> [!section] decision\n\nSecret.\n%%", "Plan.md": note("decision")},
        {"Day.md": "## Monday\nSecret.\n<!--\n> [!section] decision\n-->", "Plan.md": note("decision")},
        {"Day.md": "Words <!--\n## Secret\n> [!section] decision\n\nSecret. -->", "Plan.md": note("decision")},
        {"Day.md": "# Monday\n%%\n## Template\n> [!section] decision\n%%\nSecret.", "Plan.md": note("decision")},
        {"DECISIONS.md": "Secret.\n## D-1 Plan <!-- secret -->\nStatus: open %% secret %%\n## D-2 B\n## Secret"},
        {"DECISIONS.md": "## D-1 Plan [[Secret note]]\n## D-2 [B](Secret%20place/Other.md)\n<!--\n## D-3 Secret\n-->"},
        {"DECISIONS.md": f"Secret.\n\n{TABLE}| D-1 | Plan <!-- secret --> | open %% secret %% |\n{ROW}\nSecret."},
        {"DECISIONS.md": f"{TABLE}| D-1 | Plan [[Secret note]] | open |\n{ROW}| D-3 | %% secret | secret %% |\n"},
        {"DECISIONS.md": f"{TABLE}| D-1 | Plan {'long ' * 40}[B](Secret%20place/Other.md) | open |\n{ROW}"},
        {"DECISIONS.md": f"{TABLE}| D-1 | Plan | open |\n{ROW}\n%%\n\n{TABLE}| D-9 | Secret | secret |\n\n%%"},
        {"adr/0001-plan.md": record(1, "Plan <!-- secret -->", status="Accepted <!-- secret -->")},
        {"adr/0001-plan.md": record(1, "Plan", status="Accepted %% secret %%")},
        {"adr/0001-plan.md": record(1, "Plan", status="<!--\nsecret\n-->\nAccepted")},
        {"adr/0001-plan.md": record(1, "Plan", status="%%\nsecret\n%%\nAccepted")},
        {"adr/0001-plan.md": "---\nowner: [secret\n---\n" + record(1, "Plan")},
        {"adr/0001-plan.md": '+++\nowner = "secret"\n+++\n' + record(1, "Plan")},
    ],
)
def test_nothing_private_comes_in_by_a_title_a_property_or_a_finding(vault, files):
    page = export(vault.write(OTHERS | files))
    assert any("Plan" in title for title in nodes_of(page))
    assert_private(page)


def test_a_reason_has_only_its_title_type_and_status(vault):
    reason = note("insight", "Text.", status="open", date="2026-01-02")
    vault.write({"Plan.md": note("decision", "based_on:: [[Why]]"), "Diary/Why.md": reason})
    assert nodes_of(export(vault))["Why"] == {
        "address": "/why",
        "title": "Why",
        "type": "insight",
        "status": "open",
        "dependants": [0],
    }


def test_the_option_adds_the_text_of_reasons_but_not_of_the_day_or_of_other_notes(vault):
    day = "Secret day.\n## Lesson\n> [!section] insight\n\nWe learnt.\n## Evening\nSecret evening."
    links = "based_on:: [[2026-04-14#Lesson]], [[2026-04-14]], [[Monday]], [[Secret note]]\nleads_to:: [[Task]]"
    vault.write(OTHERS | {"2026-04-14.md": day, "Monday.md": note("journal", "Secret.")})
    vault.write({"Plan.md": note("decision", links), "Task.md": note("task", "Do it. %% secret %%", owner="secret")})
    page = export(vault, "--include-reasons")
    assert "We learnt." in nodes_of(page)["Lesson"]["html"]
    assert "Do it." in nodes_of(page)["Task"]["html"]
    assert_private(page)


@pytest.mark.parametrize("option", [(), ("--include-reasons",)])
@pytest.mark.parametrize("narrowing", [("--where", 'not tags contains "private"'), ("Plan", "--max-depth", "0")])
def test_what_is_narrowed_away_has_no_text_and_is_named_only_if_it_is_related(vault, narrowing, option):
    vault.write(
        {
            "Plan.md": note("decision", "Public.\nbased_on:: [[Earlier]], [[Why]]"),
            "Earlier.md": note("decision", "Secret.", tags="private"),
            "Why.md": note("insight", "Secret.", tags="private"),
            "Secret.md": note("decision", "based_on:: [[Why]]", tags="private"),
        }
    )
    page = export(vault, *narrowing, *option)
    assert {title: "html" in node for title, node in nodes_of(page).items()} == {
        "Earlier": False,
        "Plan": True,
        "Why": False,
    }
    assert_private(page)


def test_the_filter_is_applied_to_each_section_and_entry(vault):
    section = "## {}\n> [!section] decision\n\n{}\n"
    vault.write(
        {
            "Day.md": section.format("Plan", "") + section.format("Secret", "audience:: board"),
            "Board.md": note("journal", section.format("Secret", ""), audience="board"),
            "DECISIONS.md": "## D-1 Open\n\nWords.\n\n## D-2 Secret\n\n**Audience:** board\n",
        }
    )
    page = export(vault, "--where", 'audience != "board"')
    assert nodes_of(page).keys() == {"Plan", "Open"}
    assert_private(page)


def test_an_excluded_note_stays_out_even_if_it_is_the_one_named(vault):
    assert_private(export(vault.write(OTHERS), "Hidden/Secret decision.md", "--include-reasons"))


def test_the_same_vault_gives_the_same_bytes_in_any_folder_and_process(demo, tmp_path):
    copy = Folder(shutil.copytree(demo.path, tmp_path / "secret"))
    page = copy.process("export", "--format", "html", "--no-cache", env={"PYTHONHASHSEED": "7"}).out
    assert page == export(demo)
    assert_private(page)


PIECES = [
    "words",
    " ",
    "\n",
    "\n\n",
    "`code`",
    "\n```\ncode\n```\n",
    "\n> ",
    "\n- ",
    "\n# ",
    "\n    ",
    "$",
    "[",
    "](a)",
]
INSIDE = st.lists(st.sampled_from([*PIECES, "`", "\n```\n", "secret"]), max_size=6).map("".join)
COMMENT = st.builds(str.format, st.sampled_from([" %% {} secret %% ", " <!-- {} secret --> "]), INSIDE)


@settings(max_examples=effort(80, 200))
@given(st.lists(st.sampled_from(PIECES) | COMMENT, max_size=10).map("".join))
def test_no_comment_survives_and_every_line_keeps_its_place(text):
    visible = without_comments(text)
    assert "secret" not in visible
    assert visible.count("\n") == text.count("\n")


@pytest.mark.parametrize("text", ["`%% a %%` and ``<!-- ` -->``", "```html\n<!-- a -->\n```", "100%% sure\n\nMore."])
def test_code_and_percentages_are_no_comments(text):
    assert without_comments(text) == text

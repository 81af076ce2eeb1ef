"""What each answer writes. The keys go through prompt_toolkit in this process; test_terminal.py has a real terminal."""

import random
import shlex
import shutil
import sys
from collections import deque
from datetime import date

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from rich.text import Text
from support import note

from mindnet.engine.engine import open_snapshot
from mindnet.model.errors import MindnetError
from mindnet.queries.review.agenda import AgendaOptions, build_agenda
from mindnet.review.editor import open_in_editor
from mindnet.review.layout import Key, ScreenLayout
from mindnet.review.screens import screen_for
from mindnet.review.session import ReviewSession
from mindnet.review.terminal import Terminal
from mindnet.sources.vault_root import Root
from mindnet.writers import write_review_answer

FALLEN = {
    "Choice.md": note("decision", "We need it because of [[Fresh]].\n\nbased_on:: [[Old]]"),
    "Old.md": note("insight", "superseded_by:: [[New]]"),
    "New.md": note("insight", "It holds."),
    "Fresh.md": note("insight"),
}
BARE = {"Choice.md": note("decision", "As [[Idea]] says."), "Idea.md": note("insight", "It works.")}

RECORD_BODY = "## Status\n\nAccepted\n\n## Context\n\nHunger.\n\n## Decision\n\nBake.\n\n## Consequences\n\nBread.\n"


def start(vault, *paths):
    snapshot = open_snapshot(Root(vault.path, ""))
    return ReviewSession(snapshot, build_agenda(snapshot, AgendaOptions(list(paths), None, date(2026, 6, 1))), deque())


def press(session, keys):
    with create_pipe_input() as pipe, create_app_session(input=pipe, output=DummyOutput()):
        pipe.send_text(f"{keys}\x03")
        Terminal(session).run()
    return session


def rows(session, columns=200, height=60):
    drawn = ScreenLayout(columns, height).rows(screen_for(session), ("Title", "1 of 1"), [], [[Key("q", "quit")]])
    return [Text.from_ansi(row) for row in (*drawn.above, *drawn.below)]


def shown(session):
    return "\n".join(row.plain for row in rows(session))


def edges(vault):
    return {(edge["from"], edge["type"], edge["to"]) for edge in vault.json("export")["edges"]}


def test_the_link_to_a_successor_is_changed_where_it_stands(vault):
    press(start(vault.write(FALLEN)), "1")
    assert vault.read("Choice.md") == FALLEN["Choice.md"].replace("[[Old]]", "[[New]]")


def test_an_edge_that_the_premise_states_moves_too(vault):
    vault.write(FALLEN | {"Choice.md": note("decision"), "Old.md": FALLEN["Old.md"] + "supports:: [[Choice]]\n"})
    press(start(vault), "1")
    assert edges(vault) == {("New.md", "supports", "Choice.md"), ("New.md", "supersedes", "Old.md")}


def test_another_reason_replaces_every_edge_to_the_premise(vault):
    vault.write(FALLEN | {"Choice.md": FALLEN["Choice.md"] + "derived_from:: [[Old]]\n"})
    press(start(vault), "a1")
    assert edges(vault) == {("Fresh.md", "foundation_for", "Choice.md"), ("New.md", "supersedes", "Old.md")}


def test_a_last_premise_kept_as_history_leads_to_the_question_for_a_reason(vault):
    session = press(start(vault.write(FALLEN)), "h")
    assert ("Choice.md", "related_to", "Old.md") in edges(vault)
    assert (session.question.kind, session.question.node.id) == ("ungrounded", "Choice.md")


def test_a_premise_can_be_dropped_only_while_another_stands(vault):
    assert "without this premise" not in shown(start(vault.write(FALLEN)))
    vault.write({"Choice.md": note("decision", "based_on:: [[Old]]\nbased_on:: [[Fresh]]")})
    press(start(vault), "d")
    assert vault.read("Choice.md") == note("decision", "based_on:: [[Fresh]]")


@pytest.mark.parametrize(("files", "code"), [(FALLEN, "fallen_premise"), (BARE, "ungrounded")])
def test_an_ignore_takes_the_item_off_the_agenda(vault, files, code):
    press(start(vault.write(files)), "i")
    assert f"ignore {code}" in vault.read("Choice.md")
    assert code not in vault.codes()


def test_retiring_goes_on_to_what_rests_on_it_even_outside_the_paths(vault):
    vault.write(FALLEN | {"Task.md": note("task", "based_on:: [[Choice]]")})
    session = press(start(vault, "Choice.md"), "x")
    assert "status: obsolete" in vault.read("Choice.md")
    assert session.question.finding.message.startswith('"Task" rests on "Choice", which has fallen')


@pytest.mark.parametrize(("key", "refuted", "then"), [("1", "New.md", None), ("2", "Old.md", "fallen_premise")])
def test_a_dispute_is_settled_either_way(vault, key, refuted, then):
    vault.write(FALLEN | {"Old.md": note("insight", "contradicts:: [[New]]")})
    session = press(start(vault, "Choice.md"), key)
    assert [name for name, data in vault.contents().items() if b"refuted" in data] == [refuted]
    assert (session.question and session.question.kind) == then


@pytest.mark.parametrize(
    "text",
    [
        "---\ncreated: 2026-01-01\nreview: DAY # yearly\n---\nSee 2026-01-01.",
        "\ufeff---\r\nReview-By: 'DAY'\r\n---\r\n",
        '---\nrevisit: "[[DAY]]"\n---\n',
        "---\nlast_review: 2026-01-01\nlast review: 2026-01-01\nreview: DAYT10:00\nexpires: DAY\n---\n",
        "---\nreview:\n  - 2025-01-01\n  - DAY\n---\n",
        "Made 2026-01-01. [valid until:: DAY]\n",
        "`review:: 2026-01-01`\n\nreview:: DAY\n",
        "# A\nreview:: 2030-01-01\n\n## One\n> [!section] concept\n\nreview:: DAY\n",
    ],
)
def test_a_new_date_replaces_the_old_one_and_no_other_byte(vault, text):
    press(start(vault.write({"A.md": text.replace("DAY", "2026-01-01")})), "4")
    assert vault.read("A.md") == text.replace("DAY", "2027-06-01")


@pytest.mark.parametrize(
    "text",
    [
        "## D-1: Bake\nStatus: accepted\nReview: 2030-01-01\n\n## D-2: Sell\nStatus: accepted\n**Review by:** DAY\n",
        "| ID | Decision | Date | Review |\n|---|---|---|---|\n"
        "| D-1 | Bake | 2025-01-01 | 2030-01-01 |\n| D-2 | Sell | 2026-01-01 | DAY |\n| D-3 | Eat | 2025-01-01 | |\n",
    ],
)
def test_an_entry_of_a_log_is_postponed(vault, text):
    press(start(vault.write({"DECISIONS.md": text.replace("DAY", "2026-01-01")})), "4")
    assert vault.read("DECISIONS.md") == text.replace("DAY", "2027-06-01")


@pytest.mark.parametrize("written", ["2026/01/13", "13.1.2026", "January 13, 2026", "13th Jan 2026", "20260113"])
@pytest.mark.parametrize("text", ["---\nexpires: DAY\n---\n", "revisit:: DAY\n"])
def test_a_date_in_another_spelling_comes_too(vault, text, written):
    session = start(vault.write({"A.md": text.replace("DAY", written)}))
    assert session.question.dates[0].day == date(2026, 1, 13)
    press(session, "4")
    assert vault.read("A.md") == text.replace("DAY", "2027-06-01")


@pytest.mark.parametrize("field", ["Review by: DAY", "* **Valid until:** DAY", "| | |\n|---|---|\n| Expires | DAY |"])
def test_a_date_at_the_top_of_a_record_is_postponed(vault, field):
    text = f"\ufeff# 1. Bake\n\nDate: 2026-01-01\n\n{field}\n\n{RECORD_BODY}".replace("\n", "\r\n")
    press(start(vault.write({"docs/adr/0001-bake.md": text.replace("DAY", "2026-01-01")})), "4")
    assert vault.read("docs/adr/0001-bake.md") == text.replace("DAY", "2027-06-01")


def test_a_section_with_the_same_date_as_its_note_is_asked_too(vault):
    text = "---\nreview: DAY\n---\n## One\n> [!section] concept\n\nreview:: DAY\n"
    session = start(vault.write({"A.md": text.replace("DAY", "2026-01-01")}))
    assert [item.node.id for item in session.progress.open] == ["A.md", "A.md#One"]
    press(session, "44")
    assert vault.read("A.md") == text.replace("DAY", "2027-06-01")


@pytest.mark.parametrize("typed", ["soon", "2026-06-01", "2026-13-01"])
def test_a_typed_date_must_lie_ahead(vault, typed):
    session = press(start(vault.write({"A.md": "review:: 2026-01-01"})), f"d{typed}\r")
    assert "Type a date after 2026-06-01" in session.message.text
    press(session, "d2026-06-02\r")
    assert vault.read("A.md") == "review:: 2026-06-02"


def test_links_are_quoted_in_their_sentence_and_those_under_why_come_first(vault):
    body = (
        "## Related\n- [[Listed]]\n- [[Plan]] - the parent plan\n\n"
        "## Notes\nFirst this. We met **[[Aside|Ann]]** on\nMonday at the mill. Then that.\n\n"
        "## Why\nIt is cheap, e.g. as [[Reason]] shows. %% Secret. %% More. [[Fallen]] too.\n"
    )
    vault.write({f"{name}.md": "Text." for name in ("Listed", "Plan", "Aside", "Reason")})
    vault.write({"Choice.md": note("decision", body), "Fallen.md": note("claim", status="refuted")})
    vault.write({"Diary.md": "The flood made us pick [[Choice]] in May.", "index.md": "All we have is [[Choice]]."})
    listed = shown(start(vault, "Choice.md")).partition("Why was it chosen?")[2].partition("│")[0]
    assert [row.strip() for row in listed.split("\n") if row.strip()] == [
        "› 1 Reason  under Why",
        "It is cheap, e.g. as Reason shows.",
        "2 Plan - the parent plan  under Related",
        "3 Aside  under Notes",
        "We met Ann on Monday at the mill.",
        "4 Listed  under Related",
        "5 Diary  it links here",
        "The flood made us pick Choice in May.",
    ]


@pytest.mark.parametrize(
    ("key", "edge", "is_still_asked"),
    [
        ("1", ("Idea.md", "foundation_for", "Choice.md"), False),
        ("r", ("Choice.md", "supersedes", "Idea.md"), True),
        ("b", ("Idea.md", "supersedes", "Choice.md"), False),
        ("c", ("Choice.md", "contradicts", "Idea.md"), True),
    ],
)
def test_what_a_link_can_turn_out_to_mean(vault, key, edge, is_still_asked):
    session = press(start(vault.write(BARE), "Choice.md"), key)
    assert edges(vault) == {edge}
    assert bool(session.question) == is_still_asked
    assert "1 Idea" not in shown(session)


def test_an_edge_that_would_close_a_circle_is_refused_with_the_reason(vault):
    vault.write(BARE | {"Idea.md": note("insight", "based_on:: [[Third]]"), "Third.md": "based_on:: [[Choice]]"})
    before = vault.contents()
    assert "circle" in press(start(vault, "Choice.md"), "1").message.text
    assert vault.contents() == before


def test_an_untyped_reason_is_asked_for_its_type_now_or_in_the_next_review(vault):
    press(start(vault.write(BARE | {"Idea.md": "It works.\n"})), "12")
    assert vault.read("Idea.md") == "---\ntype: source\n---\nIt works.\n"
    session = start(vault.write({"Idea.md": "It works.\n"}))
    assert '"Choice" rests on it.' in shown(session)
    press(session, "1")
    assert vault.read("Idea.md") == "---\ntype: insight\n---\nIt works.\n"


def test_a_note_that_has_the_edge_of_a_gap_is_offered_the_type_that_closes_it(vault):
    vault.write({"Idea.md": note("insight", "resulted_in:: [[Choice]]"), "Choice.md": note("decision")})
    session = start(vault.write({"Flood.md": "resulted_in:: [[Idea]]\n"}), "Idea.md")
    assert "The edge is there already" in shown(session)
    press(session, "1")
    assert vault.read("Flood.md").startswith("---\ntype: experience\n")


def test_an_offered_note_can_be_read_before_it_is_taken(vault):
    session = start(vault.write(BARE | {"Idea.md": note("insight", "word " * 90 + "END.")}), "Choice.md")
    view = next(key for key in screen_for(session).choices[0].keys if key.key == "v").action()
    assert "END." in "".join(ScreenLayout(80, 24).rows(view, ("", ""), [], []).above)
    assert not press(session, "v\x1b").answers
    press(session, "v\r")
    assert edges(vault) == {("Idea.md", "foundation_for", "Choice.md")}


def test_a_sentence_that_only_says_see_is_quoted_with_the_one_before(vault):
    vault.write(
        BARE
        | {"Choice.md": note("decision", "Flour is dear. See [[Idea|the long list of all our prices]] too, and more.")}
    )
    assert "Flour is dear. See the long list" in shown(start(vault, "Choice.md"))


def test_a_link_among_others_keeps_its_remark(vault):
    vault.write(BARE | {"Choice.md": note("decision", "[[Other]] · [[Idea]] (parent) · [[Third]]")})
    assert "1 Idea (parent)  insight" in shown(start(vault, "Choice.md"))


@pytest.mark.parametrize("words", ["far aw", "flour price"])
def test_a_search_finds_a_note_by_its_name_or_its_text(vault, words):
    vault.write(BARE | {"Far away.md": note("source", "The price of flour rose.")})
    press(start(vault), f"/{words}\r")
    assert edges(vault) == {("Far away.md", "foundation_for", "Choice.md")}


def test_a_new_note_joins_those_of_its_type_and_its_title_is_only_text(vault):
    vault.write({"Choice.md": note("decision"), "Ideas/One.md": note("insight"), "Ideas/Two.md": note("insight")})
    before = vault.contents()
    press(start(vault), "n../a: b?\rIt is so.\r")
    (path,) = vault.contents().keys() - before.keys()
    assert path.rpartition("/")[0] == "Ideas"
    assert vault.read(path).endswith("# ../a: b?\n\nIt is so.\n")
    assert edges(vault) == {(path, "foundation_for", "Choice.md")}


@pytest.mark.parametrize(
    ("others", "folder"),
    [
        ({}, "Shop/Plans/"),
        ({"Shop/Plans/Menu.md": ""}, "Shop/Plans/"),
        ({"Shop/Plans/Other.md": note("decision")}, "Shop/"),
        ({".obsidian/app.json": '{"newFileLocation": "root"}'}, ""),
    ],
)
def test_the_first_note_of_a_type_goes_beside_the_note_that_needs_it(vault, others, folder):
    press(start(vault.write({"Shop/Plans/Choice.md": note("decision")} | others)), "nIdea\r\r")
    assert (vault.path / f"{folder}Idea.md").exists()


@pytest.mark.parametrize(("records", "folder"), [("docs/adr", "docs/"), (".agent/adr", "")])
def test_a_new_note_stays_out_of_a_collection_of_records(vault, records, folder):
    text = f'---\nbased_on: "[[Old]]"\n---\n# 1. Bake\n\n{RECORD_BODY}'
    vault.write({f"{records}/0001-bake.md": text, "Old.md": note("claim", status="refuted")})
    press(start(vault), "anIdea\r\r")
    assert (vault.path / f"{folder}Idea.md").exists()


def test_the_summary_outlives_the_path_that_the_review_was_started_with(vault):
    session = start(
        vault.write({"In/A.md": note("decision"), "In/B.md": note("decision"), "C.md": note("decision")}), "In"
    )
    press(session, "i")
    shutil.rmtree(vault.path / "In")
    session.after_editor("In/B.md", has_changed=True)
    assert session.question is None
    assert session.new_items() == []


def test_a_deleted_note_is_called_so(vault):
    session = start(vault.write(BARE))
    (vault.path / "Choice.md").unlink()
    assert "Choice.md was moved or deleted" in press(session, "1").message.text


def test_a_refused_undo_names_only_the_file_that_changed(vault):
    session = press(start(vault.write(BARE)), "nFresh\r\r")
    vault.write({"Fresh.md": "Mine."})
    assert press(session, "u").message.text.startswith("Not undone: Fresh.md changed since")


def test_an_editor_that_fails_is_reported(vault, monkeypatch):
    monkeypatch.setenv("VISUAL", f"{shlex.quote(sys.executable)} -c 'exit(3)'")
    with pytest.raises(MindnetError, match="ended with status 3"):
        open_in_editor(vault.write(BARE).path / "Choice.md", 1)


def test_a_taken_title_is_refused_and_the_sentence_is_kept(vault):
    press(start(vault.write(BARE)), "nIdea\rMy words.\r\x1b two\r\r")
    assert vault.read("Idea.md") == BARE["Idea.md"]
    assert vault.read("Idea two.md").endswith("My words.\n")


def test_a_gap_is_closed_with_the_edge_that_its_template_asks_for(vault):
    vault.write({"Idea.md": note("insight", "After [[Flood]] and [[Pump]]."), "Flood.md": note("experience")})
    session = start(vault.write({"Pump.md": note("tool")}), "Idea.md")
    assert "What happened that made you think?" in shown(session)
    assert "2 Pump" not in shown(session)
    press(session, "1")
    assert edges(vault) == {("Flood.md", "resulted_in", "Idea.md")}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# Mine\r\nexclude: [x]", "# Mine\r\nexclude: [x]\r\nnodeTypes:\r\n  decision: {folders: [Decisions]}\r\n"),
        (
            "nodeTypes: # ours\n    risk: {tags: [r]}\n",
            "nodeTypes: # ours\n    decision: {folders: [Decisions]}\n    risk: {tags: [r]}\n",
        ),
        ("nodeTypes: {risk: {tags: [r]}}\n",) * 2,
        ("nodeTypes:\n  decision: {tags: [d]}\n",) * 2,
    ],
)
def test_a_setting_is_added_to_those_that_exist_or_refused(vault, old, new):
    session = press(start(vault.write({".mindnet.yaml": old, "Decisions/A.md": "Text."})), "1")
    assert vault.read(".mindnet.yaml") == new
    assert session.message.kind == ("problem" if old == new else "done")


@pytest.mark.parametrize(("key", "asked", "records"), [("1", 2, 0), ("2", 0, 2)])
def test_unnumbered_records_can_be_decisions_or_records(vault, key, asked, records):
    text = "## Context\nIt rains.\n\n## Decision\nWe stay in.\n\n## Consequences\nWe are dry.\n"
    vault.write({f"decisions/{name}.md": text for name in ("stay", "wait", "README", "template")})
    assert len(press(start(vault), key).progress.open) == asked
    assert sum(found["records"] for found in vault.json("doctor")["collections"]) == records


@pytest.mark.parametrize("path", ["Choice.md", "Idea.md"])
def test_no_answer_is_given_for_text_that_the_user_has_not_seen(vault, path):
    session = start(vault.write(BARE))
    take = screen_for(session).choices[0].action
    before = vault.write({path: BARE[path] + "Or so we thought.\n"}).contents()
    take()
    assert session.message.text == f"{path} changed meanwhile, and was read again. Nothing was written."
    assert vault.contents() == before
    press(session, "1")
    assert "Or so we thought." in vault.read(path)
    assert edges(vault) == {("Idea.md", "foundation_for", "Choice.md")}


def test_a_note_that_was_mended_or_deleted_meanwhile_is_passed_over(vault):
    session = start(vault.write({f"{name}.md": note("decision") for name in "ABCD"}))
    vault.write({"B.md": note("decision", status="obsolete")})
    (vault.path / "C.md").unlink()
    assert press(session, "s").question.node.id == "D.md"


@pytest.mark.parametrize("path", ["Choice.md", "Cheap.md"])
def test_undo_takes_back_nothing_of_an_answer_whose_file_someone_has_edited(vault, path):
    session = press(start(vault.write(BARE)), "nCheap\r\r")
    before = vault.write({path: vault.read(path) + "Mine.\n"}).contents()
    assert press(session, "u").message.text.startswith("Not undone")
    assert vault.contents() == before
    assert len(session.answers) == 1


def test_a_write_that_fails_halfway_leaves_nothing_behind(vault, monkeypatch):
    def write_only_new_files(file, data, *, replacing, inside):
        if replacing is not None:
            raise MindnetError("The disk is full.")
        file.write_bytes(data)

    before = vault.write(BARE).contents()
    monkeypatch.setattr(write_review_answer, "write_file", write_only_new_files)
    assert press(start(vault), "nCheap\r\r").message.text == "The disk is full."
    assert vault.contents() == before


@pytest.mark.parametrize("seed", range(4))
def test_any_answers_can_be_undone_to_the_byte(vault, seed):
    files = {name: text.replace("\n", "\r\n") for name, text in FALLEN.items()}
    files |= {f"{name}.md": note("decision", "See [[Plain]], [[New]], [[B]].", review="2020-01-01") for name in "AB"}
    vault.write(
        files
        | {"Plain.md": "Text.", ".obsidian/app.json": '{"newFileLocation": "folder", "newFileFolderPath": "In/Box"}'}
    )
    before, session, rng = vault.contents(), start(vault), random.Random(seed)
    for number in range(14):
        press(session, rng.choice([*"112rbcihxsu", "a1", f"nN{number}\r\r"]))
    assert session.answers
    press(session, "u" * len(session.history))
    assert vault.contents() == before
    assert not (vault.path / "In").exists()
    assert session.question == start(vault).question


def test_a_small_window_keeps_the_name_of_the_fallen_premise(vault):
    text = "\n".join(row.plain for row in rows(start(vault.write(FALLEN)), 30, 13))
    assert all(part in text for part in ("Choice", "It rests on Old", "Does it still hold?", "› 1 Yes"))


@pytest.mark.parametrize(("columns", "height"), [(30, 10), (40, 14), (80, 24), (200, 60)])
def test_a_screen_fits_the_window_and_keeps_its_question_and_first_choice(vault, columns, height):
    links = " ".join(f"漢字 {'long ' * 30}[[N{number}]]." for number in range(12))
    vault.write({f"N{number}.md": "Text " * 200 for number in range(12)})
    vault.write({"Choice.md": note("decision", f"# {'Title ' * 30}\n\x1b[2J\x07{links}")})
    drawn = rows(start(vault), columns, height)
    assert len(drawn) == height
    assert max(row.cell_len for row in drawn) <= columns
    text = "\n".join(row.plain for row in drawn)
    assert all(part in text for part in ("Why was it chosen?", "› 1 N0", "q quit"))
    assert "\x07" not in text

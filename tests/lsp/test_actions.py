import pytest
from lsprotocol import types
from random_vault import RandomVault
from support import note

FLOOD = note("experience", "causes:: [[Lesson]]")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("So [[Move]].\n", "So [[Move]].\n\n{}\n"),
        ("So [[Move]].", "So [[Move]].\n\n{}"),
        ("> So [[Move]].\n\n\n", "> So [[Move]].\n\n{}\n\n\n"),
        ("So [[Move]].\n## Candidates\n", "So [[Move]].\n\n{}\n\n## Candidates\n"),
        ("So [[Move]].\n## Next\n> [!section] task\n", "So [[Move]].\n\n{}\n\n## Next\n> [!section] task\n"),
        ("So [[Move]].\n```\nnot closed\n", "{}\n\nSo [[Move]].\n```\nnot closed\n"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_missing_edge_goes_where_it_counts(editor, vault, before, after, line_end):
    vault.write({"Flood.md": FLOOD, "Move.md": note("decision")})
    head, on_disk = "---\ntype: insight\n---\n", vault.contents()
    editor.write("Lesson.md", (head + before).replace("\n", line_end))
    gap = editor.diagnostics("Lesson.md")[0]
    action = editor.actions("Lesson.md", "type: ins‸ight")['Add the edge resulted_in "Move"']
    assert list(action.diagnostics) == [gap]
    assert editor.apply(action) == (head + after.format("> [!edge] resulted_in: [[Move]]")).replace("\n", line_end)
    assert gap.message not in [found.message for found in editor.diagnostics("Lesson.md")]
    assert vault.contents() == on_disk


def test_the_edge_goes_into_the_note_that_mentions_the_other(editor, vault):
    vault.write({"Flood.md": FLOOD, "Lesson.md": note("insight"), "Move.md": note("decision", "After [[Lesson]].")})
    action = editor.actions("Lesson.md", "type‸")['Add the edge caused_by "Lesson" in "Move"']
    assert editor.apply(action).endswith("After [[Lesson]].\n\n> [!edge] caused_by: [[Lesson]]\n")
    editor.until(lambda: editor.codes("Lesson.md"), [])


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("See [[Claim]].", "> [!edge] based_on: [[Claim]]"),
        ("See [[Claim]].\n\nrelated to:: [[Other]]", "based_on:: [[Claim]]"),
        ("See [it](sub/Claim.md).", "> [!edge] based_on: [Claim](sub/Claim.md)"),
    ],
)
def test_an_ungrounded_decision_is_offered_what_it_mentions_in_its_own_style(editor, vault, body, line):
    vault.write({"sub/Claim.md": "Of no type.", "Other.md": "", "D.md": note("decision", body)})
    assert editor.apply(editor.actions("D.md", "‸type")['Add the edge based_on "Claim"']).endswith(f"\n\n{line}\n")
    assert "ungrounded" not in editor.codes("D.md")


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("So [[Move]].", "> [!edge] resulted_in: [[Move]]"),
        ("So [we moved](sub/Move.md).", "> [!edge] resulted_in: [Move](sub/Move.md)"),
        ("So [[Move]].\n\ncaused by:: [[Flood]]", "resulted_in:: [[Move]]"),
    ],
)
def test_gaps_prints_the_line_that_the_editor_writes(editor, vault, body, line):
    vault.write({"Flood.md": FLOOD, "sub/Move.md": note("decision"), "Lesson.md": note("insight", body)})
    assert {repair["paste"] for item in vault.json("gaps")["gaps"] for repair in item["repairs"]} == {line}
    action = editor.actions("Lesson.md", "‸type")['Add the edge resulted_in "Move"']
    assert editor.apply(action).endswith(f"\n\n{line}\n")


def test_no_edge_is_offered_to_what_has_fallen_or_would_close_a_circle(editor, vault):
    claims = {"Wrong.md": note("claim", status="refuted"), "Later.md": note("claim", "based on:: [[D]]")}
    vault.write(claims | {"D.md": note("decision", "[[Wrong]] [[Later]]")})
    actions = editor.actions("D.md", "‸type")
    assert list(actions) == ["Start the edge based_on for a reason", "Ignore ungrounded in this note"]
    started = editor.apply(actions["Start the edge based_on for a reason"])
    assert started.endswith("[[Later]]\n\n> [!edge] based_on: [[]]\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[[Old]]", "[[New]]"),
        ("[[Old|what we measured]]", "[[New|what we measured]]"),
        ("[[Old|Old]]", "[[New|New]]"),
        ('[what *we* measured](Old.md "in May")', '[what *we* measured](New.md "in May")'),
        ("[Old](Old.md)", "[New](New.md)"),
        ("[Old.md](<Old.md>)", "[New.md](<New.md>)"),
        ("[what we measured][m]\n\n[m]: Old.md", "[what we measured](New.md)\n\n[m]: Old.md"),
    ],
)
def test_an_edge_moves_to_the_successor_and_keeps_its_display_text(editor, vault, old, new):
    vault.write({"Old.md": note("claim"), "New.md": note("claim", "supersedes:: [[Old]]")})
    editor.write("D.md", note("decision", f"based_on:: {old}"))
    action = editor.actions("D.md", ":: [‸")['Move the edge to the successor "New"']
    assert editor.apply(action) == note("decision", f"based_on:: {new}")
    assert "fallen_premise" not in editor.codes("D.md")


@pytest.mark.parametrize(
    ("marked", "title", "after", "is_safe"),
    [
        ("---\nup: [[St‸orm]]\n---", "Quote a link in a property", '---\nup: "[[Storm]]"\n---', True),
        ("> [!ed‸ge]causes [[Storm]]", "Mend a callout's head", "> [!edge] causes [[Storm]]", True),
        (
            "> [!edge] up: [[Storm]]\n> ‸[!edge] up: [[Storm]]",
            "Mend a callout's head",
            "> [!edge] up: [[Storm]]\n\n> [!edge] up: [[Storm]]",
            True,
        ),
        ("[[Gale]] 😀 [[Ga‸le]]", 'Link "Gale" to "Storm"', "[[Gale]] 😀 [[Storm|Gale]]", False),
        ("[[St‸rom]]", 'Link "Strom" to "Storm"', "[[Storm]]", False),
        ("[[Storm#Dam‸gae]]", 'Link "Storm#Damgae" to "Storm#Damage"', "[[Storm#Damage]]", False),
        (
            "> [!edge] cas‸ued_by\n> [[Storm]]",
            'Correct "casued_by" to "caused_by"',
            "> [!edge] caused_by\n> [[Storm]]",
            False,
        ),
        (
            "## Candidates\nup:: [[St‸orm]]",
            'Promote the edges under "Candidates"',
            "## Candidates\n\n## Note links\nup:: [[Storm]]",
            False,
        ),
    ],
)
def test_each_fix_of_fix_is_offered_alone(editor, vault, marked, title, after, is_safe):
    vault.write({"Storm.md": "---\naliases: [Gale]\n---\n## Damage"})
    editor.write("A.md", marked.replace("‸", ""))
    actions = editor.actions("A.md", marked)
    assert next(iter(actions)) == title
    assert (editor.apply(actions[title]), bool(actions[title].is_preferred)) == (after, is_safe)


def test_quoting_what_may_be_a_list_of_values_is_not_preferred(editor):
    editor.write("A.md", "---\npairs: [[a, b]]\n---")
    assert not editor.actions("A.md", "[[a‸")["Quote a link in a property"].is_preferred


def test_fix_all_does_what_fix_does(editor, vault):
    text = "---\r\nup: [[Gale]]\r\n---\r\n[[Strom]] 😀\r\n\r\n> [!edge]up [[Gale]]\r\nEnd"
    vault.write({"Storm.md": "---\naliases: [Gale]\n---", "A.md": text})
    (action,) = editor.actions("A.md", "‸End", only=["source.fixAll"]).values()
    fixed = editor.apply(action)
    vault.run("fix", "--write")
    assert text != fixed == vault.read("A.md")
    assert editor.actions("A.md", "‸End", only=["source.fixAll"]) == {}


def test_the_missing_note_is_made_by_the_editor(editor, vault):
    vault.write({".obsidian/app.json": '{"newFileLocation": "current"}', "sub/Flood.md": FLOOD.replace("]]", "#Why]]")})
    on_disk = vault.contents()
    text = editor.apply(editor.actions("sub/Flood.md", "[[Les‸son")["Create sub/Lesson.md with the type insight"])
    assert "\ntype: insight\n" in text
    assert text.endswith("# Lesson\n\n## Why\n")
    editor.until(lambda: [code for code in editor.codes("sub/Flood.md") if code.startswith("dangling")], [])
    assert vault.contents() == on_disk


def test_a_note_that_came_while_the_menu_was_open_gets_no_edit(editor, vault):
    editor.write("A.md", "[[B]]")
    action = editor.actions("A.md", "‸[[")["Create B.md"]
    vault.write({"B.md": "From another device."})
    assert editor.request(types.CODE_ACTION_RESOLVE, action).edit is None
    editor.until(editor.messages, ["mindnet: B.md exists by now, and is left as it is."])


def test_creating_a_note_never_asks_to_overwrite_one(editor):
    editor.write("A.md", "[[B]]")
    action = editor.request(types.CODE_ACTION_RESOLVE, editor.actions("A.md", "‸[[")["Create B.md"])
    assert action.edit.document_changes[0].options == types.CreateFileOptions(ignore_if_exists=True)


def test_fix_all_takes_no_new_note_for_a_deleted_one_and_follows_no_alias(start_editor, repo):
    plant = "# {}\n\n## Sowing\nWhen does it go out, and how deep?\n\n## Harvest\nHow much did it give?\n"
    repo.commit({"Rye.md": plant.format("Rye"), "A.md": "[[Rye]] [[Gale]]", "Storm.md": "---\naliases: Gale\n---"})
    (repo.path / "Rye.md").unlink()
    editor = start_editor(repo.write({"Bees.md": plant.format("Bees")}).path, root=repo.path)
    assert editor.actions("A.md", "‸[[Rye", only=["source.fixAll"]) == {}


def test_a_missing_heading_is_added_to_its_note(editor, vault):
    vault.write({"A.md": "[[B#Why]]", "B.md": "Text\r\n"})
    assert editor.apply(editor.actions("A.md", "‸[[")['Add the heading "Why" to B.md']) == "Text\r\n\r\n## Why\r\n"
    editor.until(lambda: editor.codes("A.md"), [])


@pytest.mark.parametrize("link", ["[[../Out]]", "[[a:b]]", "[[picture.png]]", "[[B#^block]]"])
def test_what_cannot_be_made_is_not_offered(editor, vault, link):
    vault.write({"A.md": link, "B.md": ""})
    assert [title.split()[0] for title in editor.actions("A.md", "‸[[")] == ["Ignore"]


@pytest.mark.parametrize(
    ("marked", "where", "after"),
    [
        ("‸[[Gone]]", "this note", "{}\n\n[[Gone]]"),
        ('---\nsee: "‸[[Gone]]"\n---\nText', "this note", '---\nsee: "[[Gone]]"\n---\n{}\n\nText'),
        ("# Title\n\n‸[[Gone]]\n", "this note", "# Title\n\n{}\n\n[[Gone]]\n"),
        ("Part\n----\n- ‸[[Gone]]\n## B", '"Part"', "Part\n----\n\n{}\n\n- [[Gone]]\n## B"),
        ("## P\n> [!section] note\n\n‸[[Gone]]\n## B", '"P"', "## P\n> [!section] note\n\n[[Gone]]\n\n{}\n\n## B"),
    ],
)
@pytest.mark.parametrize(("style", "comment"), [("obsidian", "%% {} %%"), ("github", "<!-- {} -->")])
def test_an_ignore_goes_into_the_narrowest_section(editor, vault, marked, where, after, style, comment):
    vault.write({".mindnet.yaml": f"linkStyle: {style}"})
    editor.write("A.md", marked.replace("‸", ""))
    text = editor.apply(editor.actions("A.md", marked)[f"Ignore broken_link in {where}"])
    assert (text, editor.codes("A.md")) == (after.format(comment.format("mindnet: ignore broken_link")), [])


@pytest.mark.parametrize(("text", "after"), [("A\n\n{}\n\nB", "A\n\nB"), ("A {} B", "A B"), ("A\n{}\nB", "A\nB")])
@pytest.mark.parametrize("comment", ["%% {} %%", "<!-- {} -->"])
def test_an_unused_ignore_is_removed(editor, text, after, comment):
    editor.write("A.md", text.format(comment.format("mindnet: ignore broken_link because")))
    assert editor.apply(editor.actions("A.md", "‸broken")["Remove this ignore"]) == after


@pytest.mark.parametrize("seed", [1, 2])
def test_every_ignore_and_every_edge_on_offer_does_away_with_its_finding(editor, vault, seed):
    model, applied = RandomVault(seed), set()
    for _ in range(15):
        model.step()
    vault.write(model.files())
    for path in model.notes:
        text = vault.read(path)
        for found in editor.write(path, text):
            params = types.CodeActionParams(
                types.TextDocumentIdentifier(editor.uri(path)), found.range, types.CodeActionContext([])
            )
            for action in editor.request(types.TEXT_DOCUMENT_CODE_ACTION, params):
                if action.title.startswith("Create"):
                    continue
                change = action.edit.document_changes[-1]
                is_here = change.text_document.uri == editor.uri(path) and found in (action.diagnostics or ())
                if is_here and action.title.startswith(("Ignore", "Add the edge")):
                    count = [each.message for each in editor.diagnostics(path)].count(found.message)
                    after = editor.write(path, editor.edited(path, change.edits))
                    assert [each.message for each in after].count(found.message) < count, (action.title, text)
                    applied.add(found.code)
                    editor.write(path, text)
    assert len(applied) >= 4


def test_an_editor_that_can_do_little_is_offered_only_that(start_editor, vault):
    vault.write({"A.md": "[[Gone]] [[B]]", "B.md": note("claim")})
    editor = start_editor(vault.path, root=vault.path, like=None)
    (action,) = editor.actions("A.md", "‸[[Gone").values()
    assert (action.title, action.edit.document_changes) == ("Ignore broken_link in this note", None)
    assert editor.apply(action).startswith("<!-- mindnet")
    assert editor.ask(types.TEXT_DOCUMENT_HOVER, "A.md", "‸[[B").contents.kind == types.MarkupKind.PlainText

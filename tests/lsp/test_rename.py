"""Renaming a note from the editor."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException


@pytest.fixture(autouse=True)
def notes(vault):
    vault.write({"a.canvas": '{"text": "😀", "file": "B.md"}'})
    return vault.write({"a/Old.md": "[b](../B.md)\r\n", "B.md": "Saved\n", "C.md": "😀 [[Old|it]]\r\n"})


def texts_after(editor, edit):
    steps = [step for step in edit.document_changes if isinstance(step, types.TextDocumentEdit)]
    return {(name := editor.name(step.text_document.uri)): editor.edited(name, step.edits) for step in steps}


def will_rename(editor, *pairs):
    files = [types.FileRename(editor.uri(old), editor.uri(new)) for old, new in pairs]
    return editor.request(types.WORKSPACE_WILL_RENAME_FILES, types.RenameFilesParams(files))


def test_renaming_at_a_link_moves_its_target_and_edits_unsaved_and_closed_notes(editor, vault):
    before = vault.contents()
    editor.write("B.md", "Unsaved [[Old]]\n")
    assert editor.ask(types.TEXT_DOCUMENT_PREPARE_RENAME, "B.md", "[[O‸ld").placeholder == "Old"
    edit = editor.ask(types.TEXT_DOCUMENT_RENAME, "B.md", "[[O‸ld", new_name="New")
    assert texts_after(editor, edit) == {"B.md": "Unsaved [[New]]\n", "C.md": "😀 [[New|it]]\r\n"}
    move = edit.document_changes[-1]
    assert (editor.name(move.old_uri), editor.name(move.new_uri)) == ("a/Old.md", "a/New.md")
    assert will_rename(editor, ("a/Old.md", "a/New.md")) is None
    assert vault.contents() == before


def test_away_from_a_link_it_is_the_open_note_and_a_refusal_says_why(editor):
    with pytest.raises(JsonRpcException, match=r"B\.md was not renamed: C\.md exists already"):
        editor.ask(types.TEXT_DOCUMENT_RENAME, "B.md", "Sa‸ved", new_name="C")


def test_moving_a_file_in_the_editor_updates_the_links(editor):
    edit = will_rename(editor, ("a/Old.md", "New.md"))
    assert texts_after(editor, edit) == {"a/Old.md": "[b](B.md)\r\n", "C.md": "😀 [[New|it]]\r\n"}
    assert len(edit.document_changes) == 2


def test_renaming_edits_a_canvas_too(editor):
    edit = editor.ask(types.TEXT_DOCUMENT_RENAME, "B.md", "Sa‸ved", new_name="New")
    assert texts_after(editor, edit)["a.canvas"] == '{"text": "😀", "file": "New.md"}'

"""The editor's folders, and changes on disk that no plain watch reports."""

import shutil

import pytest
from lsprotocol import types
from support import Folder


def change_folders(editor, added=(), removed=()):
    lists = ([types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in each] for each in (added, removed))
    event = types.WorkspaceFoldersChangeEvent(*lists)
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))


@pytest.mark.parametrize("name", ["C# notes", "why?", "a%20b"])
def test_a_folder_may_have_any_name(editor, tmp_path, name):
    editor.folder = Folder(tmp_path / name).write({"B.md": ""}).path
    change_folders(editor, added=[editor.folder])
    editor.write("A.md", "[[B]] [[C]]")
    assert editor.codes("A.md") == ["broken_link"]


def test_open_buffers_follow_a_folder_that_is_added_or_removed(editor, tmp_path):
    editor.folder = Folder(tmp_path / "later").write({"B.md": ""}).path
    assert "in no vault" in editor.write("A.md", "[[B]]")[0].message
    editor.send("A.md", "[[B]] [[Typed since]]")
    change_folders(editor, added=[editor.folder])
    editor.until(lambda: editor.codes("A.md"), ["broken_link"])
    assert "Typed since" in editor.settled("A.md")[0].message
    change_folders(editor, removed=[editor.folder])
    editor.until(lambda: ["in no vault" in found.message for found in editor.diagnostics("A.md")], [True])


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_restored_vault_is_followed_without_a_key_press(editor, vault, tmp_path, is_slow):
    vault.write({"sub/B.md": ""})
    assert editor.write("A.md", "[[B]]") == []
    vault.path.rename(tmp_path / "old")
    if is_slow:
        editor.until(lambda: any("moved or removed" in message for message in editor.messages()))
    shutil.copytree(tmp_path / "old", vault.path, ignore=shutil.ignore_patterns("B.md"))
    editor.until(lambda: editor.codes("A.md"), ["broken_link"])
    vault.write({"sub/B.md": ""})
    editor.until(lambda: editor.diagnostics("A.md"), [])


def test_a_linked_file_outside_the_vault_comes_and_goes(editor, vault):
    vault.write({"docs/.mindnet.yaml": ""})
    editor.write("docs/A.md", "[code](../src/main.c)")
    assert editor.codes("docs/A.md") == ["broken_link"]
    vault.write({"src/main.c": ""})
    editor.until(lambda: editor.codes("docs/A.md"), [])
    (vault.path / "src/main.c").unlink()
    editor.until(lambda: editor.codes("docs/A.md"), ["broken_link"])


def test_records_in_a_dot_folder_and_mdx_notes_are_followed(editor, vault):
    record = "# {0}. Choice {0}\n\n## Status\n\nAccepted\n\n## Context\n\nA.\n\n## Decision\n\nB.\n"
    vault.write({f".agents/adr/000{number}-choice.md": record.format(number) for number in (1, 2, 3)})
    texts = {
        ".agents/adr/0002-choice.md": record.format(2) + "\n[a](0004-choice.mdx)",
        "Page.mdx": "[a](.agents/adr/0004-choice.mdx)",
    }
    for name, text in texts.items():
        editor.write(name, text)
        assert len(editor.codes(name)) == 1
    vault.write({".agents/adr/0004-choice.mdx": record.format(4)})
    editor.until(lambda: [editor.codes(name) for name in texts], [[], []])

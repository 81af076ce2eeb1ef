"""Turns a `Change` into the protocol's edit, for the editor to apply."""

from lsprotocol import types

from mindnet.edits.change import Change, NoteEdit
from mindnet.edits.link_style import NoteStyle
from mindnet.lsp.positions import NoteView
from mindnet.model.grouping import grouped
from mindnet.rules.spans import Span


def workspace_edit(view: NoteView, change: Change) -> types.WorkspaceEdit | None:
    """Returns the change as a workspace edit, or None if this editor cannot create or rename its files."""
    supported = view.server.can("workspace.workspace_edit.resource_operations") or ()
    if (change.new_files and "create" not in supported) or (change.moves and "rename" not in supported):
        return None
    by_path = grouped((edit.path, _text_edit(view, edit)) for edit in change.edits)
    if not (change.new_files or change.moves or view.server.can("workspace.workspace_edit.document_changes")):
        return types.WorkspaceEdit(changes={view.uri(path): edits for path, edits in by_path.items()})
    steps: list[types.TextDocumentEdit | types.CreateFile | types.RenameFile] = []
    for file in change.new_files:
        steps += creation_steps(view.uri(file.path), file.text)
    for path, edits in by_path.items():
        # Given the version, an editor refuses the edit if the text has changed since.
        document = view.session.documents.get(path)
        name = types.OptionalVersionedTextDocumentIdentifier(view.uri(path), document.version if document else None)
        steps.append(types.TextDocumentEdit(name, edits))
    steps += [types.RenameFile(view.uri(move.old_path), view.uri(move.new_path)) for move in change.moves]
    return types.WorkspaceEdit(document_changes=steps)


def creation_steps(uri: str, text: str) -> list[types.TextDocumentEdit | types.CreateFile]:
    """Returns the steps that create a file and fill it."""
    start = types.Position(0, 0)
    edit = types.TextEdit(types.Range(start, start), text)
    # Without `ignore_if_exists`, Neovim empties a file that is already there.
    create = types.CreateFile(uri, options=types.CreateFileOptions(ignore_if_exists=True))
    return [create, types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri), [edit])]


def _text_edit(view: NoteView, note_edit: NoteEdit) -> types.TextEdit:
    path, edit = note_edit.path, note_edit.edit
    new_text = edit.new.replace("\n", NoteStyle(view.vault, path).line_end)
    return types.TextEdit(view.range(Span(path, *edit.start, *edit.end)), new_text)

"""Handles "rename" on a link or in a note, and updates links when the editor renames a file."""

import posixpath

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from mindnet.edits.change import Change, ChangeRefused
from mindnet.edits.move import moved_path
from mindnet.lsp.positions import NoteView
from mindnet.lsp.server import Server
from mindnet.lsp.workspace_edit import workspace_edit
from mindnet.model.names import nfc
from mindnet.model.note import note_name
from mindnet.queries.editing.references import ReferenceAt, pointed_at
from mindnet.queries.plan_move import verified_move

FILE_OPTIONS = types.FileOperationRegistrationOptions(
    [types.FileOperationFilter(types.FileOperationPattern("**/*.{md,mdx,markdown}"), scheme="file")]
)


def prepare(view: NoteView, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    if not (path := _note_at(view, params.position)):
        return None
    return types.PrepareRenamePlaceholder(types.Range(params.position, params.position), note_name(path))


def rename(view: NoteView, params: types.RenameParams) -> types.WorkspaceEdit | None:
    """Returns the edit that renames a note and updates its links: the note linked at the cursor, or else the open one.

    A new name with a `/` is relative to the vault's root, unless it starts with `./` or `../`.
    """
    if not (old := _note_at(view, params.position)):
        return None
    name = nfc(params.new_name.strip())
    folder = posixpath.dirname(old) if "/" not in name or name.startswith(("./", "../")) else ""
    new = moved_path(view.vault, old, posixpath.join(folder, name.lstrip("/")))
    if nfc(new) == old:
        return None
    try:
        if not (edit := workspace_edit(view, _verified_move(view, old, new))):
            raise ChangeRefused("this editor cannot rename files. Use mindnet mv")
    except ChangeRefused as problem:
        raise JsonRpcException(f"{old} was not renamed: {problem}.", types.LSPErrorCodes.RequestFailed) from problem
    view.session.last_rename = old, nfc(new)
    return edit


def before_files_are_renamed(server: Server, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    """Returns the edits to links for a note that the user renames in the editor's list of files."""
    view, new = server.view_at(params.files[0].old_uri), server.locate(params.files[0].new_uri)
    if not (view and new and new.root.path == view.vault.root):
        return None
    # Some editors also ask about the move that `rename` has just given them, whose edits they have made.
    last, view.session.last_rename = view.session.last_rename, None
    if last == (view.path, new.path):
        return None
    try:
        if len(params.files) > 1:
            raise ChangeRefused("several notes were moved at once. In a git repository, mindnet fix mends their links")
        return workspace_edit(view, _verified_move(view, view.path, new.path)._replace(moves=()))
    except ChangeRefused as problem:
        server.tell(f"No link was updated: {problem}.", types.MessageType.Warning)
        return None


def _note_at(view: NoteView, position: types.Position) -> str | None:
    pointed = pointed_at(view.spans, view.place(position))
    path = pointed.target if isinstance(pointed, ReferenceAt) else view.path
    return path if path and view.vault.has_note(path) else None


def _verified_move(view: NoteView, old: str, new: str) -> Change:
    change = verified_move(view.vault, old, new)
    for notice in change.notices:
        view.server.tell(notice, types.MessageType.Info)
    return change

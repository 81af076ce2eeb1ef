"""Writes the file edits for one answer in `mindnet review`, and undoes them on request."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mindnet.model.errors import MindnetError
from mindnet.queries.review.answers import FileEdit
from mindnet.vault.state import VaultState
from mindnet.writers.atomic_write import ChangedMeanwhile as ChangedMeanwhile
from mindnet.writers.atomic_write import check_writable, remove_file, write_file
from mindnet.writers.vault_lock import exclusive


class Written(NamedTuple):
    """The edits and new folders that one answer in `mindnet review` wrote, kept so that it can be undone."""

    edits: tuple[FileEdit, ...] = ()
    # The folders that were made for new files, the innermost first.
    folders: tuple[Path, ...] = ()


def write_answer(vault: VaultState, edits: list[FileEdit]) -> Written:
    """Writes all the edits or none. Raises ChangedMeanwhile if a file no longer holds its edit's `before` bytes."""
    folders = tuple(folder for edit in edits for folder in vault.file_of(edit.path).parents if not folder.exists())
    _write_all(vault, edits)
    return Written(tuple(edits), folders)


def take_back(vault: VaultState, written: Written) -> None:
    """Restores the files as they were. If anyone has changed one since, raises ChangedMeanwhile and restores none."""
    _write_all(vault, [_reversed(edit) for edit in reversed(written.edits)])
    for folder in written.folders:
        with suppress(OSError):
            folder.rmdir()


def _write_all(vault: VaultState, edits: list[FileEdit]) -> None:
    with exclusive(vault.root):
        for edit in edits:
            check_writable(vault.file_of(edit.path), replacing=edit.before, inside=vault.root)
        for count, edit in enumerate(edits):
            try:
                _write(vault, edit)
            except MindnetError:
                # Half an answer would be on no list of what was done, and undo could not reach it.
                for earlier in reversed(edits[:count]):
                    with suppress(MindnetError):
                        _write(vault, _reversed(earlier))
                raise


def _write(vault: VaultState, edit: FileEdit) -> None:
    file = vault.file_of(edit.path)
    if edit.after is not None:
        write_file(file, edit.after, replacing=edit.before, inside=vault.root)
    elif edit.before is not None:
        remove_file(file, holding=edit.before, inside=vault.root)


def _reversed(edit: FileEdit) -> FileEdit:
    return FileEdit(edit.path, edit.after, edit.before)

"""Writes verified changes to disk."""

from mindnet.edits.note_in_memory import Draft
from mindnet.model.errors import MindnetError
from mindnet.queries.fix_plan import FixPlan
from mindnet.vault.state import VaultState
from mindnet.writers.atomic_write import check_writable, move_file, write_file
from mindnet.writers.vault_lock import exclusive


def write_plan(vault: VaultState, plan: FixPlan) -> FixPlan:
    """Writes the files of a `mindnet fix` plan, and returns the plan with `failures` filled in.

    The files are independent, so one that fails does not stop the others.
    """
    failures = {}
    for draft in plan.drafts:
        try:
            write_drafts(vault, [draft])
        except MindnetError as problem:
            failures[draft.path] = str(problem)
    return plan._replace(failures=failures)


def write_drafts(vault: VaultState, drafts: list[Draft]) -> None:
    """Writes verified drafts to disk, holding the vault's lock.

    If any file has changed or is read-only, it raises MindnetError before writing the first. New files come first and
    moves last, so that an interrupted run loses no note.
    """
    with exclusive(vault.root):
        write_holding_lock(vault, drafts)


def write_holding_lock(vault: VaultState, drafts: list[Draft]) -> None:
    """Like `write_drafts`, for a caller that holds the vault's lock."""
    root, file_of = vault.root, vault.file_of
    for draft in drafts:
        check_writable(file_of(draft.path), replacing=draft.original, inside=root)
        if draft.moves_to:
            check_writable(file_of(draft.moves_to), replacing=draft.data if draft.is_copied else None, inside=root)
    in_order = sorted(drafts, key=lambda draft: (draft.moves_to is not None, draft.original is not None))
    for done, draft in enumerate(in_order):
        try:
            _write_draft(vault, draft)
        except MindnetError as problem:
            if not done:
                raise
            written = f"{done} of {len(drafts)} files were written before that."
            raise MindnetError(f"{problem} {written} The same command finishes the job.") from problem


def _write_draft(vault: VaultState, draft: Draft) -> None:
    root, file = vault.root, vault.file_of(draft.path)
    if draft.moves_to and draft.original is not None:
        new = vault.file_of(draft.moves_to)
        move_file(file, new, draft.data, replacing=draft.original, inside=root, is_copied=draft.is_copied)
    elif draft.data != draft.original:
        write_file(file, draft.data, replacing=draft.original, inside=root)

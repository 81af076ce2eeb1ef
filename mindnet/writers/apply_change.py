"""Applies the change that `new`, `link`, `mark` or `mv` has built, and reports what it did."""

from collections.abc import Callable

from mindnet.edits.change import Change
from mindnet.engine.snapshot import Snapshot
from mindnet.graph.graph import Graph
from mindnet.queries.change_effects import ChangeResult, preview_change
from mindnet.sources.disk import Disk
from mindnet.writers.vault_lock import exclusive
from mindnet.writers.write_change import write_drafts, write_holding_lock


def apply_change(snapshot: Snapshot, change: Change, *, dry_run: bool = False) -> ChangeResult:
    """Verifies a change, writes it unless this is a dry run, and returns the files and findings that it changes."""
    result = preview_change(snapshot, change)
    if result.drafts and not dry_run:
        write_drafts(snapshot.vault, result.drafts)
    return result._replace(is_dry_run=dry_run)


def apply_under_lock(snapshot: Snapshot, plan: Callable[[Graph], Change], *, dry_run: bool = False) -> ChangeResult:
    """Like `apply_change`, but rereads the vault and calls `plan` to build the change while holding the lock.

    This keeps two runs from giving new records the same number.
    """
    vault = snapshot.vault
    with exclusive(vault.root):
        now = snapshot.next_state(vault.next_state(Disk(vault.root), vault.setup))
        result = preview_change(now, plan(now.graph))
        if not dry_run:
            write_holding_lock(now.vault, result.drafts)
    return result._replace(is_dry_run=dry_run)

"""Applies the change that `new`, `link`, `mark` or `mv` has built, and reports what it did."""

from mindnet.edits.change import Change
from mindnet.engine.snapshot import Snapshot
from mindnet.queries.change_effects import ChangeResult, preview_change
from mindnet.writers.write_change import write_drafts


def apply_change(snapshot: Snapshot, change: Change, *, dry_run: bool = False) -> ChangeResult:
    """Verify a change, write it unless this is a dry run, and return the files and findings that it changes."""
    result = preview_change(snapshot, change)
    if result.drafts and not dry_run:
        write_drafts(snapshot.vault, result.drafts)
    return result._replace(is_dry_run=dry_run)

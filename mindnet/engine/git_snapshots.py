"""Builds snapshots of the staged state and of commits. They reuse the work tree's, so only changed notes are parsed."""

from contextlib import suppress

from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.sources.git.refs import Commit
from mindnet.sources.git.revisions import GitHistory


def staged(today: Snapshot, history: GitHistory) -> Snapshot:
    """Returns the snapshot of the staged files. Broken staged settings or dictionary raise `MindnetError`."""
    source = history.staged()
    _load_findings(today)
    return today.next_state(today.vault.next_state(source, today.vault.setup.read_again(source)))


def committed(
    near: Snapshot, history: GitHistory, commit: Commit, *, beside_disk: bool, today: Snapshot | None = None
) -> tuple[Snapshot, list[str]]:
    """Returns the snapshot of a commit, and notices for the user. It reuses the results of the snapshot `near`.

    If the commit's settings are broken, those of `today` (or else of `near`) are used.
    """
    source = history.at(commit, beside_disk=beside_disk, notes=near.vault.index.ids)
    today = today or near
    notices = list(source.notices)
    try:
        setup = today.vault.setup.read_to_compare(source, today.options.profile)
    except MindnetError as problem:
        setup = today.vault.setup
        cause = str(problem).partition("\n")[0]
        notices.append(f"{commit.ref} is read with today's settings and dictionary, since its own fail: {cause}")
    _load_findings(near)
    return near.next_state(near.vault.next_state(source, setup)), notices


def _load_findings(snapshot: Snapshot) -> None:
    """Computes the snapshot's findings so that a snapshot derived from it can reuse them. Errors are ignored."""
    with suppress(MindnetError):
        snapshot.examined()

"""Snapshots of a vault's other states in git. Each follows from the work tree's, so only what differs is parsed."""

from contextlib import suppress

from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.sources.git.refs import Commit
from mindnet.sources.git.revisions import History


def staged(today: Snapshot, history: History) -> Snapshot:
    """Raises `MindnetError` if the staged settings or dictionary are broken, as a check of the commit would."""
    source = history.staged()
    _examine(today)
    return today.following(today.vault.following(source, today.vault.setup.read_again(source)))


def committed(
    near: Snapshot, history: History, commit: Commit, *, beside_disk: bool, today: Snapshot | None = None
) -> tuple[Snapshot, list[str]]:
    """Follows from `near`, and comes with notices. Broken settings give way to those of `today`, or else of `near`."""
    source = history.at(commit, beside_disk=beside_disk, notes=near.vault.index.ids)
    today = today or near
    notices = list(source.notices)
    try:
        setup = today.vault.setup.read_to_compare(source, today.options.profile)
    except MindnetError as problem:
        setup = today.vault.setup
        cause = str(problem).partition("\n")[0]
        notices.append(f"{commit.ref} is read with today's settings and dictionary, since its own fail: {cause}")
    _examine(near)
    return near.following(near.vault.following(source, setup)), notices


def _examine(snapshot: Snapshot) -> None:
    """Its findings mostly come from the cache, and the next state takes them over. Its own faults stop no other."""
    with suppress(MindnetError):
        snapshot.examined()

"""Opens a vault as a snapshot, and updates the snapshot as files and editor buffers change."""

from collections.abc import Collection
from pathlib import Path

from mindnet.engine.snapshot import RunOptions, Snapshot, all_codes
from mindnet.index.parsing import Progress
from mindnet.model.errors import MindnetError
from mindnet.sources.source import Source
from mindnet.sources.unsaved_buffers import Overlay
from mindnet.sources.vault_root import Root
from mindnet.vault.state import open_vault


def open_snapshot(
    root: Root,
    options: RunOptions | None = None,
    *,
    dictionary: Path | None = None,
    cache: bool = True,
    progress: Progress | None = None,
    source: Source | None = None,
) -> Snapshot:
    """Returns a snapshot of the vault on disk, or in `source`. Bad settings or dictionary raise `MindnetError`."""
    return Snapshot(
        open_vault(root, all_codes, dictionary=dictionary, cache=cache, progress=progress, source=source), options
    )


class Engine:
    """Keeps a snapshot up to date as files and editor buffers change. It never writes, and is not thread-safe."""

    def __init__(self, snapshot: Snapshot) -> None:
        """Starts from this snapshot and closes its disk cache. To use cached findings, compute them before this."""
        self.snapshot = snapshot
        # Why the settings or the dictionary cannot be read. Until they can, the last good ones stay in use.
        self.problem: MindnetError | None = None
        self._disk = snapshot.vault.source
        self._buffers: dict[str, bytes] = {}
        snapshot.vault.detach()

    def update(self, changed: Collection[str] | None = None) -> Snapshot:
        """Returns the next snapshot, given the paths that were written or deleted. With None it checks every file."""
        vault, source = self.snapshot.vault, Overlay(self._disk, dict(self._buffers))
        setup = vault.setup
        if changed is None or self.problem or any(map(setup.may_depend_on, changed)):
            try:
                setup, self.problem = setup.read_to_compare(source, self.snapshot.options.profile), None
            except MindnetError as problem:
                self.problem = problem
        self.snapshot = self.snapshot.next_state(vault.next_state(source, setup, changed))
        return self.snapshot

    def edit(self, buffers: dict[str, bytes | None]) -> Snapshot:
        """Returns the next snapshot, with unsaved text in place of these files. None restores the file on disk."""
        self._buffers = {path: data for path, data in (self._buffers | buffers).items() if data is not None}
        return self.update(buffers.keys())

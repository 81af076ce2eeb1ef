"""Opens a vault, and follows it as its files and an editor's buffers change."""

from collections.abc import Collection
from pathlib import Path

from mindnet.engine.snapshot import RunOptions, Snapshot
from mindnet.index.parsing import Progress
from mindnet.model.errors import MindnetError
from mindnet.rules.registry import RULES
from mindnet.sources.overlay import Overlay
from mindnet.sources.source import Source
from mindnet.sources.vault_root import Root
from mindnet.vault.vault import open_vault


def open_snapshot(
    root: Root,
    question: RunOptions | None = None,
    *,
    dictionary: Path | None = None,
    cache: bool = True,
    progress: Progress | None = None,
    source: Source | None = None,
) -> Snapshot:
    """The vault as it is on disk, or in `source`. Raises `MindnetError` for bad settings or a bad dictionary."""
    return Snapshot(
        open_vault(root, RULES, dictionary=dictionary, cache=cache, progress=progress, source=source), question
    )


class Engine:
    """For a process that lives on. It writes nothing, to the cache either. One thread at a time may use it."""

    def __init__(self, snapshot: Snapshot) -> None:
        """Findings that the snapshot has not been asked for yet can no longer come from the cache."""
        self.snapshot = snapshot
        # Why the settings or the dictionary cannot be read. Until they can, the last good ones stay in use.
        self.problem: MindnetError | None = None
        self._disk = snapshot.vault.source
        self._buffers: dict[str, bytes] = {}
        snapshot.vault.detach()

    def update(self, changed: Collection[str] | None = None) -> Snapshot:
        """Takes the vault paths of what was written, deleted or renamed. With None it looks at every file."""
        vault, source = self.snapshot.vault, Overlay(self._disk, dict(self._buffers))
        setup = vault.setup
        if changed is None or self.problem or any(map(setup.may_depend_on, changed)):
            try:
                setup, self.problem = setup.read_to_compare(source, self.snapshot.options.profile), None
            except MindnetError as problem:
                self.problem = problem
        self.snapshot = self.snapshot.following(vault.following(source, setup, changed))
        return self.snapshot

    def edit(self, buffers: dict[str, bytes | None]) -> Snapshot:
        """Lays unsaved text over files, or with None takes it away again."""
        self._buffers = {path: data for path, data in (self._buffers | buffers).items() if data is not None}
        return self.update(buffers.keys())

"""Opens a vault for a command that reads it from git."""

from collections.abc import Callable
from pathlib import Path

from mindnet.cli import options
from mindnet.engine.engine import open_snapshot
from mindnet.engine.snapshot import Snapshot
from mindnet.model.errors import MindnetError
from mindnet.sources.git.revisions import History
from mindnet.sources.source import Source
from mindnet.sources.vault_root import find_root


def open_for_git(
    fallback: Callable[[History], Source],
    folder: Path | None,
    near: list[str] | None,
    dictionary: Path | None,
    no_cache: bool,
) -> Snapshot:
    """Opens the work tree, whose index speeds up reading git. If its settings are broken, opens `fallback`."""
    try:
        return options.open_vault(folder, near, dictionary, no_cache)
    except MindnetError:
        root = find_root(folder, near[0] if near else None)
        return open_snapshot(root, dictionary=dictionary, source=fallback(History(root.path)))

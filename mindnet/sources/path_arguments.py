"""What a path that the user typed names on disk."""

import os
from collections.abc import Iterator
from pathlib import Path

from mindnet.model.names import nfc


def vault_paths(root: Path, name: str) -> Iterator[str]:
    """`name` as a path from the working folder, then from the root, as far as it stays in the vault."""
    full = Path(os.path.abspath(name))
    # The root may have been reached through a link, and the note may lie behind one.
    through_link = (
        root / full.relative_to(above) for above in (full, *full.parents) if Path(os.path.realpath(above)) == root
    )
    for path in (*through_link, Path(os.path.realpath(full)), Path(os.path.normpath(root / name))):
        if path.is_relative_to(root):
            yield nfc(path.relative_to(root).as_posix())


def is_file(name: str | Path) -> bool:
    return os.path.isfile(name)


def is_folder(name: str | Path) -> bool:
    return os.path.isdir(name)


def is_behind_a_link(path: Path) -> bool:
    return Path(os.path.realpath(path)) != path

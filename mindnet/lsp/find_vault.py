"""Finds the vault that an editor's file belongs to."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from pygls.uris import to_fs_path

from mindnet.model.names import nfc
from mindnet.sources.vault_root import Root, marked_root


class VaultLocation(NamedTuple):
    root: Root
    # The root as the editor spells it, which may be through a symbolic link.
    shown_root: Path
    path: str


def file_at(uri: str) -> Path | None:
    """Returns the absolute path of a file URI, or None for any other URI."""
    name = to_fs_path(uri)
    if not name or b"\0" in unquote_to_bytes(uri):
        return None
    return Path(os.path.abspath(name))


def locate(file: Path, named: Root | None, folders: Iterable[Path]) -> VaultLocation | None:
    """Returns the vault that holds a file, and the file's path in it, or None.

    If the user `named` a vault, only that one counts. Otherwise it is the nearest folder above the file with Obsidian's
    or mindnet's settings, or else the innermost of the editor's workspace `folders`.
    """
    real = Path(os.path.realpath(file))
    opened = (Root(Path(os.path.realpath(folder)), "the editor opened it") for folder in folders)
    widest_last = sorted(opened, key=lambda root: -len(root.path.parts))
    for root in [named] if named else [marked_root(file.parent), marked_root(real.parent), *widest_last]:
        if root is None:
            continue
        shown = next((folder for folder in file.parents if Path(os.path.realpath(folder)) == root.path), None)
        # A note is listed under its real path, unless a link leads to it from the vault to elsewhere.
        if real.is_relative_to(root.path):
            return VaultLocation(root, shown or root.path, nfc(real.relative_to(root.path).as_posix()))
        if shown:
            return VaultLocation(root, shown, nfc(file.relative_to(shown).as_posix()))
    return None

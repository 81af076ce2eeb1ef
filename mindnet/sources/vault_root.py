"""Finds the root folder of a vault, and converts the paths that a user types into paths from that root."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mindnet.model.errors import MindnetError
from mindnet.model.names import nfc
from mindnet.model.settings import SETTINGS_FILE
from mindnet.sources.disk import Disk
from mindnet.sources.obsidian_config import USUAL_FOLDER, config_folders

_MARKERS = (USUAL_FOLDER, SETTINGS_FILE, "_system/dictionary")
# For the packages that may not import `os`.
is_file, is_folder = os.path.isfile, os.path.isdir


class Root(NamedTuple):
    """A vault's root folder, with a phrase that tells the user why it was chosen."""

    path: Path
    reason: str


def find_root(given: Path | None, near: str | None = None) -> Root:
    """Returns the vault's root: the folder that the user named, or else the nearest one with a vault's settings.

    The search goes up from the note or folder `near`, or from the working folder. If it finds nothing, the root is the
    working folder, or the folder of `near` if that lies outside it.
    """
    if named := named_root(given):
        return named
    working = Path.cwd()
    start = _folder_of(near) or working
    if marked := marked_root(start):
        return marked
    if start.resolve().is_relative_to(working):
        return Root(working, "it is the working folder, and no folder above holds .obsidian")
    return Root(start.resolve(), "it is the note's folder, and no folder above holds .obsidian")


def named_root(given: Path | None) -> Root | None:
    """Returns the vault named by `--vault` or MINDNET_VAULT, if any."""
    for folder, reason in ((given, "--vault"), (os.environ.get("MINDNET_VAULT"), "MINDNET_VAULT")):
        if folder:
            path = os.path.expanduser(folder)
            if not os.path.isdir(path):
                hint = "" if given else f", in {reason}"
                raise MindnetError(f"The vault {folder} is not a folder. Name the folder that holds your notes{hint}.")
            return Root(Path(os.path.realpath(path)), f"named by {reason}")
    return None


def marked_root(start: Path) -> Root | None:
    """Returns the nearest folder at or above `start` that holds Obsidian's or mindnet's settings."""
    for candidate in (start, *start.parents):
        if marker := marker_in(candidate):
            return Root(candidate.resolve(), f"it holds {marker}")
    return None


def marker_in(folder: Path) -> str | None:
    """Returns the name of the file or folder that marks this folder as a vault's root, if any."""
    usual = next((marker for marker in _MARKERS if os.path.exists(folder / marker)), None)
    return usual or next(iter(config_folders(Disk(folder))), None)


def repository_of(root: Path) -> Path | None:
    """Returns the top folder of the git repository that holds the vault, if any."""
    return next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), None)


def _folder_of(near: str | None) -> Path | None:
    if near is None:
        return None
    if os.path.isdir(near):
        return Path(os.path.abspath(near))
    for name in (near, near.partition("#")[0]):
        folder = os.path.dirname(os.path.abspath(name))
        if name and os.path.isdir(folder):
            return Path(folder)
    return None


def vault_paths(root: Path, name: str) -> Iterator[str]:
    """Yields the vault paths that `name` may mean: from the working folder first, and then from the vault's root."""
    full = Path(os.path.abspath(name))
    # The root may have been reached through a link, and the note may lie behind one.
    through_link = (
        root / full.relative_to(above) for above in (full, *full.parents) if Path(os.path.realpath(above)) == root
    )
    for path in (*through_link, Path(os.path.realpath(full)), Path(os.path.normpath(root / name))):
        if path.is_relative_to(root):
            yield nfc(path.relative_to(root).as_posix())


def is_behind_a_link(path: Path) -> bool:
    return Path(os.path.realpath(path)) != path

"""Where the vault begins."""

import os
from pathlib import Path
from typing import NamedTuple

from mindnet.model.errors import MindnetError
from mindnet.model.settings import SETTINGS_FILE
from mindnet.sources.disk import Disk
from mindnet.sources.obsidian import USUAL_FOLDER, config_folders

_MARKERS = (USUAL_FOLDER, SETTINGS_FILE, "_system/dictionary")


class Root(NamedTuple):
    path: Path
    reason: str


def find_root(given: Path | None, near: str | None = None) -> Root:
    """`near` is a note or folder as the user named it, which need not be a path."""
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
    for folder, reason in ((given, "--vault"), (os.environ.get("MINDNET_VAULT"), "MINDNET_VAULT")):
        if folder:
            path = os.path.expanduser(folder)
            if not os.path.isdir(path):
                hint = "" if given else f", in {reason}"
                raise MindnetError(f"The vault {folder} is not a folder. Name the folder that holds your notes{hint}.")
            return Root(Path(os.path.realpath(path)), f"named by {reason}")
    return None


def marked_root(start: Path) -> Root | None:
    """The nearest folder at or above this one that is marked as a vault."""
    for candidate in (start, *start.parents):
        for marker in _MARKERS:
            if os.path.exists(candidate / marker):
                return Root(candidate.resolve(), f"it holds {marker}")
        if renamed := config_folders(Disk(candidate)):
            return Root(candidate.resolve(), f"it holds {renamed[0]}")
    return None


def repository_of(root: Path) -> Path | None:
    """The top of the git repository that holds the vault."""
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

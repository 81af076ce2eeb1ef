"""Finds the project and the vault that a hook event's folder or file belongs to."""

import os
from pathlib import Path

from mindnet.sources.vault_root import Root, marked_root, repository_of


def project_of(folder: Path, first: Path | None = None) -> Root:
    """Returns the project root: the nearest folder at or above `folder` with Obsidian's or mindnet's settings.

    Failing that, it is the git root, then `first` (where the conversation started) if that contains `folder`, and then
    `folder` itself.
    """
    if marked := marked_root(folder):
        return marked
    if repository := repository_of(folder):
        return Root(repository, "it is the root of the git repository")
    return Root(first if first and folder.is_relative_to(first) else folder, "it is the working folder")


def vault_of(file: Path, project: Root) -> Root | None:
    """Returns the vault of a note or a file of code, or None if the file has nothing to do with a vault."""
    if marked := marked_root(file.parent):
        return marked
    top = repository_of(project.path)
    if not file.is_relative_to(top or project.path):
        return None
    # A work tree or a submodule inside the project has files of its own.
    return project if repository_of(file.parent) == top else project_of(file.parent)


def vault_argument(root: Path, folder: Path) -> str | None:
    """Returns the `--vault` value that a command run in `folder` needs to find `root`, or None if it needs none."""
    marked = marked_root(folder)
    is_found = (marked.path if marked else folder) == root and not os.environ.get("MINDNET_VAULT")
    return None if is_found else Path(os.path.relpath(root, folder)).as_posix()

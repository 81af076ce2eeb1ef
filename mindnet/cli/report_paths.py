"""GitHub looks for files from the repository's root, and an editor from its working folder."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from mindnet.vault.vault import Vault


def working_folder(root: Path) -> Path:
    here = Path.cwd()
    return here if root.is_relative_to(here) or here.is_relative_to(root) else root


def repository(root: Path) -> Path:
    # In a linked work tree or a submodule, `.git` is a file.
    found = (folder for folder in (root, *root.parents) if os.path.exists(folder / ".git"))
    return next(found, None) or working_folder(root)


def seen_from(find_start: Callable[[Path], Path], vault: Vault) -> Callable[[str], str]:
    """Turns vault paths into paths from the start, which is looked for only if a report needs it."""
    start = cache(find_start)
    return lambda path: os.path.relpath(vault.file_of(path), start(vault.root)).replace(os.sep, "/")


def seen_from_report(output: Path | None, vault: Vault) -> Callable[[str], str]:
    """A report on stdout is taken to end up in the working folder."""
    if output is None or str(output) == "-":
        return seen_from(working_folder, vault)
    return seen_from(lambda _: Path(os.path.realpath(output)).parent, vault)

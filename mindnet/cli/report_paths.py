"""Makes the paths in a report relative to the folder that its reader starts from, such as the repository's root."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from mindnet.sources.vault_root import repository_of
from mindnet.vault.state import VaultState


def working_folder(root: Path) -> Path:
    """Returns the working folder if it is inside or above the vault, and else the vault's root."""
    here = Path.cwd()
    return here if root.is_relative_to(here) or here.is_relative_to(root) else root


def repository(root: Path) -> Path:
    return repository_of(root) or working_folder(root)


def paths_from(find_start: Callable[[Path], Path], vault: VaultState) -> Callable[[str], str]:
    """Returns a function from a vault path to a path relative to the folder that `find_start` gives for the vault."""
    start = cache(find_start)
    return lambda path: os.path.relpath(vault.file_of(path), start(vault.root)).replace(os.sep, "/")


def paths_from_report(output: Path | None, vault: VaultState) -> Callable[[str], str]:
    """Returns a function from a vault path to one relative to the report's folder, or the working one for stdout."""
    if output is None or str(output) == "-":
        return paths_from(working_folder, vault)
    return paths_from(lambda _: Path(os.path.realpath(output)).parent, vault)

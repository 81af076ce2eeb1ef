"""Locates and reads configuration files: the built-in ones, and those that a setting or an option names.

They may lie in the vault, or anywhere else on disk.
"""

import os
from pathlib import Path
from typing import NamedTuple

from mindnet.model.names import nfc
from mindnet.sources.disk import Disk
from mindnet.sources.source import Source, read_configuration


class NamedFile(NamedTuple):
    source: Source
    path: str

    @property
    def exists(self) -> bool:
        return self.source.is_file(self.path)

    def text(self, shown_as: str) -> str:
        return read_configuration(self.source, self.path, shown_as)

    def shown(self, root: Path) -> str:
        """Returns the path to show in reports, never absolute: from the vault's root, or `…/folder/name` if outside."""
        path = self.source.root / self.path
        full = Path(os.path.abspath(path) if path.is_relative_to(root) else os.path.realpath(path))
        is_inside = full.is_relative_to(root)
        return nfc(full.relative_to(root).as_posix() if is_inside else f"…/{full.parent.name}/{full.name}")


def builtin(name: str) -> NamedFile:
    """Returns one of the built-in dictionary files, from a wheel's package or from the top of a checkout."""
    package = Path(__file__).parents[1]
    folder = package / "dictionary/builtin"
    return NamedFile(Disk(folder if folder.is_dir() else package.parent / "dictionary"), name)


def in_folder(folder: Path, name: str) -> NamedFile:
    return NamedFile(Disk(folder), name)


def in_settings(source: Source, configured: str) -> NamedFile:
    """Returns the file at a path from the settings, which may be absolute, or have backslashes or a leading slash."""
    portable = configured.replace("\\", "/")
    expanded = os.path.expanduser(portable) if portable.partition("/")[0].isprintable() else portable
    if os.path.isabs(expanded) and os.path.isfile(expanded):
        return NamedFile(Disk(source.root), expanded)
    path = os.path.normpath(portable.lstrip("/")).replace(os.sep, "/")
    return NamedFile(Disk(source.root), portable.lstrip("/")) if path.startswith("../") else NamedFile(source, path)

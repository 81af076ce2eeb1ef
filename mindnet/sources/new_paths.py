"""Questions to the disk about a place where a file is to be written."""

import os
from pathlib import Path

from mindnet.sources.source import Source


def leads_outside(source: Source, path: str) -> bool:
    """Whether the path leaves the vault, by `..` or through a symbolic link."""
    return not Path(os.path.realpath(source.file_of(path))).is_relative_to(source.root)


def is_taken(source: Source, path: str) -> bool:
    """Whether anything has this path: a file, an unsaved buffer, a folder or a broken symbolic link."""
    return source.is_file(path) or os.path.lexists(source.file_of(path))

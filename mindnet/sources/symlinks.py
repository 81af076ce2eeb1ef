"""The symbolic links through which a vault is read, and which a watch on its folder does not follow."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mindnet.sources.disk import Disk
from mindnet.sources.obsidian import config_folders, unread_folders


def links_out(root: Path) -> dict[str, Path]:
    """Each link that leads out of the vault, by its path as the disk spells it, with its target."""
    links: dict[str, Path] = {}
    configuration, unread = config_folders(Disk(root)), unread_folders(Disk(root))
    pending, walked = [""], [root]
    while pending:
        for path, is_link, is_folder in _links_and_folders(root, pending.pop()):
            name = os.path.basename(path)
            if is_folder and (name in unread or (name[0] == "." and path not in configuration)):
                continue
            if not is_link:
                pending.append(f"{path}/")
            elif not _overlap(real := Path(os.path.realpath(root / path)), root):
                links[path] = real
                if is_folder and not any(_overlap(real, other) for other in walked):
                    walked.append(real)
                    pending.append(f"{path}/")
    return links


def _links_and_folders(root: Path, prefix: str) -> Iterator[tuple[str, bool, bool]]:
    # The vault's listing tells of a folder that cannot be read.
    with suppress(OSError), os.scandir(root / prefix) as entries:
        for entry in entries:
            if entry.is_symlink() or entry.is_dir():
                yield prefix + entry.name, entry.is_symlink(), os.path.isdir(entry)


def _overlap(one: Path, other: Path) -> bool:
    return one.is_relative_to(other) or other.is_relative_to(one)

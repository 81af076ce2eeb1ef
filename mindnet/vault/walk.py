"""Lists the vault's files, with a stamp for each note that changes whenever the note does."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from mindnet.files.text import reason
from mindnet.model.names import nfc

# File systems keep times as coarsely as this, so a note changed this recently could change again unseen.
SETTLING_NANOSECONDS = 2_000_000_000
# Programs can put back a file's size and mtime, but not its ctime. On Windows that field is the creation time.
HAS_CHANGE_TIME = os.name != "nt"


class Listing(NamedTuple):
    # None where the stamp cannot be trusted, and the note's content must be compared.
    stamps: dict[str, int | None]
    attachments: list[str]
    # Vault paths are NFC. This holds the name on disk where it differs.
    disk_names: dict[str, str]
    notices: list[str]


def list_files(root: Path) -> Listing:
    listing = Listing({}, [], {}, [])
    settled = time.time_ns() - SETTLING_NANOSECONDS if HAS_CHANGE_TIME else None
    links = _walk(str(root), "", listing, settled)
    walked = [root]
    while links:
        links.sort(reverse=True)
        prefix = links.pop()
        real = Path(os.path.realpath(root / prefix))
        if not any(real.is_relative_to(other) or other.is_relative_to(real) for other in walked):
            walked.append(real)
            links += _walk(str(root), prefix, listing, settled)
    listing.notices.sort()
    return listing


def _walk(root: str, start: str, listing: Listing, settled: int | None) -> list[str]:
    """Returns the links to folders, which it does not follow."""
    pending, links = [start], []
    while pending:
        prefix = pending.pop()
        try:
            with os.scandir(os.path.join(root, prefix)) as entries:
                for entry in entries:
                    name = entry.name
                    if name[0] == ".":
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(f"{prefix}{name}/")
                    elif entry.is_file(follow_symlinks=False):
                        _add(entry, prefix + name, listing, settled)
                    elif os.path.isdir(entry):
                        links.append(f"{prefix}{name}/")
                    elif entry.is_symlink() and _is_linked_file(entry, root):
                        _add(entry, prefix + name, listing, settled)
        except OSError as problem:
            listing.notices.append(f'The folder "{nfc(prefix) or "/"}" was not read: {reason(problem)}.')
    return links


def _is_linked_file(entry: os.DirEntry[str], root: str) -> bool:
    """A dead link stays in the list, so that it is reported as unreadable."""
    if not os.path.exists(entry):
        return True
    return os.path.isfile(entry) and not Path(os.path.realpath(entry)).is_relative_to(root)


def _add(entry: os.DirEntry[str], on_disk: str, listing: Listing, settled: int | None) -> None:
    path = on_disk
    if not path.isascii():
        path = nfc(on_disk)
        if path in listing.stamps:
            listing.notices.append(f'Two files are named "{path}", with accents stored differently. One was read.')
            if on_disk > listing.disk_names.get(path, path):
                return
            listing.disk_names.pop(path, None)
        if path != on_disk:
            listing.disk_names[path] = on_disk
    if path[-3:].lower() != ".md":
        listing.attachments.append(path)
        return
    try:
        status = entry.stat()
    except OSError:
        listing.stamps[path] = None
        return
    changed, modified = status.st_ctime_ns, status.st_mtime_ns
    trusted = settled is not None and changed < settled
    listing.stamps[path] = hash((status.st_size, modified, changed, status.st_ino)) if trusted else None

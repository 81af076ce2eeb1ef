"""Saves a report where the user asked, but never at the cost of something that mindnet did not write."""

import os
from itertools import count
from pathlib import Path

from mindnet.model.errors import MindnetError, Option
from mindnet.model.names import NOTE_SUFFIXES
from mindnet.text.decoding import os_error_text, with_lf
from mindnet.writers.atomic_write import real_target, write_file
from mindnet.writers.report_checksum import content_of, has_seal, is_intact, sealed
from mindnet.writers.unsealed import is_whole_report, without_checksum

REPORT_PROPERTIES = "---\nstatus: system\ngenerator: mindnet report\n---\n"
_OUTPUT = Option("output")


def save_report(path: Path, text: str, root: Path, *, force: bool) -> Path | None:
    """Returns the copy of the old file, if one was kept."""
    text = text.encode("utf-8", "backslashreplace").decode()
    try:
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(text.encode())  # Such as /dev/null, which must not be replaced.
            return None
        inside = root if _is_in_vault(path, root) else None
        target = real_target(path, inside)
        old = path.read_bytes() if path.exists() else None
    except OSError as problem:
        raise MindnetError(_OUTPUT, f" {path} cannot be written: {os_error_text(problem)}.") from problem
    if not path.parent.is_dir():
        raise MindnetError(_OUTPUT, f" {path} cannot be written: there is no folder {path.parent}. Create it first.")
    # Outside the vault, only notes and canvases are protected: there, `--output` means what it does everywhere.
    is_protected = inside is not None or target.suffix.lower() in (*NOTE_SUFFIXES, ".canvas")
    new, copy = sealed(text) if is_protected else text, None
    if old and is_protected and not force:
        found = with_lf(old.decode("utf-8-sig", "backslashreplace"))
        if content_of(without_checksum(found)) in (content_of(new), content_of(text)):
            return None
        if not is_intact(found):
            _require_whole_report(path, found)
            copy = _keep_copy(path, old, inside)
    if old != new.encode():
        write_file(path, new.encode(), replacing=old, inside=inside)
    return copy


def _is_in_vault(path: Path, root: Path) -> bool:
    """Whether the path leads into the vault, even if a symbolic link then leads out again."""
    vault = os.path.realpath(root)
    steps = (path, *Path(os.path.abspath(path)).parents)
    return any(Path(os.path.realpath(step)).is_relative_to(vault) for step in steps)


def _require_whole_report(path: Path, found: str) -> None:
    if has_seal(found):
        cause = "was changed after mindnet saved it. Rename it to keep it"
    elif not is_whole_report(found):
        cause = "holds something that mindnet did not write. Choose another name"
    else:
        return
    raise MindnetError(_OUTPUT, f" {path} {cause}, or replace it with ", Option("force"), ".")


def _keep_copy(path: Path, old: bytes, inside: Path | None) -> Path:
    """Its suffix keeps it out of the graph. A long name is shortened, to leave room for that."""
    names = (path.with_name(f"{path.name[:55]}.mindnet-backup-{number}") for number in count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    write_file(copy, old, replacing=None, inside=inside, permissions_of=path)
    return copy

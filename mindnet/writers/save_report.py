"""`--output`: saves a report to a file, and refuses to overwrite anything that a user wrote or edited."""

import os
from pathlib import Path

from mindnet.model.errors import MindnetError, Option
from mindnet.model.names import NOTE_SUFFIXES
from mindnet.text.decoding import os_error_text, with_lf
from mindnet.writers.atomic_write import real_target, write_file
from mindnet.writers.report_checksum import has_checksum, is_intact, normalised, with_checksum

_OUTPUT = Option("output")


def save_report(path: Path, text: str, root: Path, *, force: bool) -> None:
    """Writes the report to `path`. In the vault it replaces only an unedited report, unless `force` is set."""
    text = text.encode("utf-8", "backslashreplace").decode()
    try:
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(text.encode())  # Such as /dev/null, which must not be replaced.
            return
        inside = root if _is_in_vault(path, root) else None
        target = real_target(path, inside)
        old = path.read_bytes() if path.exists() else None
    except OSError as problem:
        raise MindnetError(_OUTPUT, f" {path} cannot be written: {os_error_text(problem)}.") from problem
    if not path.parent.is_dir():
        raise MindnetError(_OUTPUT, f" {path} cannot be written: there is no folder {path.parent}. Create it first.")
    # Outside the vault, any file but a note or a canvas is overwritten, as other programs would do.
    is_protected = inside is not None or target.suffix.lower() in (*NOTE_SUFFIXES, ".canvas")
    new = with_checksum(text) if is_protected else text
    if old and is_protected and not force:
        found = with_lf(old.decode("utf-8-sig", "backslashreplace"))
        if normalised(found) in (normalised(new), normalised(text)):
            return
        if not is_intact(found):
            edited = "was changed after mindnet saved it. Rename it to keep it"
            cause = edited if has_checksum(found) else "has no checksum of a mindnet report. Choose another name"
            raise MindnetError(_OUTPUT, f" {path} {cause}, or replace it with ", Option("force"), ".")
    if old != new.encode():
        write_file(path, new.encode(), replacing=old, inside=inside)


def _is_in_vault(path: Path, root: Path) -> bool:
    """Whether the path leads into the vault, even if a symbolic link then leads out again."""
    vault = os.path.realpath(root)
    steps = (path, *Path(os.path.abspath(path)).parents)
    return any(Path(os.path.realpath(step)).is_relative_to(vault) for step in steps)

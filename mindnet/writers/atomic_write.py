"""Writes a user's file atomically, and only if it has not changed since it was read."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from mindnet.model.errors import MindnetError
from mindnet.text.decoding import os_error_text


class ChangedMeanwhile(MindnetError):
    """A write was refused because the file changed or appeared after the caller read it."""


def write_file(
    path: Path, data: bytes, *, replacing: bytes | None, inside: Path | None = None, permissions_of: Path | None = None
) -> None:
    """Writes `data` if the file still holds `replacing`; None means that there must be no file yet.

    With `inside`, missing folders are made, and neither `..` nor a symbolic link may lead out of that folder.
    """
    target = real_target(path, inside)
    temporary = _spare_name(target)
    try:
        if inside is not None:
            target.parent.mkdir(parents=True, exist_ok=True)
        if replacing is not None:
            _refuse_read_only(path)
        _fill(temporary, data, private=replacing is not None or permissions_of is not None)
        if permissions_of is not None:
            shutil.copymode(permissions_of, temporary)
        if replacing is None:
            _create(temporary, target)
        else:
            with _same_file_afterwards(target, data, at=target):
                _replace(temporary, target, replacing)
    except FileExistsError as problem:
        raise _already_there(path) from problem
    except OSError as problem:
        raise MindnetError(f"{path} was not written: {os_error_text(problem)}.") from problem
    finally:
        with suppress(OSError):
            temporary.unlink()


def check_writable(path: Path, *, replacing: bytes | None, inside: Path) -> None:
    """Raises the error that `write_file` would, as far as that can be known without writing."""
    target = real_target(path, inside)
    if replacing is None:
        if os.path.lexists(path):
            raise _already_there(path)
        return
    with suppress(OSError):
        if target.read_bytes() == replacing:
            _refuse_read_only(path)
            return
    raise _changed(target)


def move_file(old: Path, new: Path, data: bytes, *, replacing: bytes, inside: Path, is_copied: bool = False) -> None:
    """Moves `old` to `new` and sets its content to `data`, provided that `old` still holds `replacing`.

    It makes missing folders and never replaces another file. The old file stays as it was until the new one is
    complete. `is_copied` says that an interrupted run has already written the new file.
    """
    check_writable(old, replacing=replacing, inside=inside)
    if data != replacing and not is_copied:
        write_file(new, data, replacing=None, inside=inside, permissions_of=old)
    try:
        if data == replacing and not is_copied:
            new.parent.mkdir(parents=True, exist_ok=True)
            _create(old, new)
        with _same_file_afterwards(old, data, at=new) if data != replacing else nullcontext():
            old.unlink(missing_ok=True)
    except FileExistsError as problem:
        raise _already_there(new) from problem
    except OSError as problem:
        raise MindnetError(f"{old} was not moved: {os_error_text(problem)}.") from problem


def remove_file(path: Path, *, holding: bytes, inside: Path) -> None:
    """Deletes a file if it still holds these bytes."""
    check_writable(path, replacing=holding, inside=inside)
    try:
        path.unlink()
    except OSError as problem:
        raise MindnetError(f"{path} was not removed: {os_error_text(problem)}.") from problem


def real_target(path: Path, inside: Path | None) -> Path:
    """Returns the file that a write to `path` would change. Raises MindnetError if it is not in `inside`."""
    target = Path(os.path.realpath(path))
    if inside is not None and not target.is_relative_to(os.path.realpath(inside)):
        raise MindnetError(f"{path} was not written: it lies outside the vault, at {target}.")
    return target


def _already_there(path: Path) -> ChangedMeanwhile:
    return ChangedMeanwhile(f"{path} was not written: something of that name is already there.")


def _changed(path: Path) -> ChangedMeanwhile:
    return ChangedMeanwhile(f"{path} was not written: it changed after it was read. Run the command again.")


def _refuse_read_only(file: Path) -> None:
    # The system would not refuse: replacing a file needs only write access to its folder, and root may write anything.
    if file.exists() and not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
        raise MindnetError(f"{file} was not written: it is read-only.")


def _spare_name(target: Path) -> Path:
    """Returns a name for a temporary file. It starts with a dot, so Obsidian and mindnet skip one left behind."""
    return target.with_name(f".mindnet-{os.urandom(6).hex()}.tmp")


def _fill(temporary: Path, data: bytes, *, private: bool) -> None:
    mode = 0o600 if private else 0o666
    with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _create(temporary: Path, target: Path) -> None:
    try:
        os.link(temporary, target)
    except OSError:
        # Some file systems have no hard links, and so no atomic "unless it exists".
        if os.path.lexists(target):
            raise FileExistsError from None
        os.replace(temporary, target)


@contextmanager
def _same_file_afterwards(old: Path, data: bytes, *, at: Path) -> Iterator[None]:
    """Keeps a file's creation time while the `with` block replaces or moves it. Linux cannot set that time.

    The old inode is kept under a temporary hard link. After the block it is filled with `data` and renamed to `at`. So
    the target is complete at every moment, and if any of this fails, only the creation time is lost.
    """
    spare = _spare_name(old)
    with suppress(OSError):
        # A file with a second name may be part of a backup, which must keep the old text.
        if old.stat().st_nlink == 1:
            os.link(old, spare)
    try:
        yield
        with suppress(OSError):
            with open(spare, "r+b") as file:
                file.write(data)
                file.truncate()
                file.flush()
                os.fsync(file.fileno())
            if at.read_bytes() == data:
                os.replace(spare, at)
    finally:
        with suppress(OSError):
            spare.unlink()


def _replace(temporary: Path, target: Path, expected: bytes) -> None:
    with suppress(FileNotFoundError):
        old = target.stat()
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(temporary, old.st_uid, old.st_gid)
        shutil.copystat(target, temporary)
        os.utime(temporary)
        if target.read_bytes() == expected:
            os.replace(temporary, target)
            return
    raise _changed(target)

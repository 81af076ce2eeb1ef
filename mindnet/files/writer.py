"""The one way in which mindnet writes a user's file: whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from mindnet.files.text import reason
from mindnet.model.errors import MindnetError


class ChangedMeanwhile(MindnetError):
    """The file is no longer what the caller read."""


def write_file(
    path: Path, data: bytes, *, replacing: bytes | None, inside: Path | None = None, permissions_of: Path | None = None
) -> None:
    """Write `data` if the file still holds `replacing`; None means that there must be no file yet.

    With `inside`, missing folders are made, and neither `..` nor a symbolic link may lead out of that folder.
    """
    target = Path(os.path.realpath(path))
    if inside is not None and not target.is_relative_to(os.path.realpath(inside)):
        raise MindnetError(f"{path} was not written: it lies outside the vault.")
    # A dot file is invisible to Obsidian and to mindnet, should a kill leave it behind.
    temporary = target.with_name(f".mindnet-{os.urandom(6).hex()}.tmp")
    try:
        if inside is not None:
            target.parent.mkdir(parents=True, exist_ok=True)
        if replacing is not None and target.exists() and not target.stat().st_mode & 0o222:
            raise MindnetError(f"{path} was not written: it is read-only.")
        _fill(temporary, data, private=replacing is not None or permissions_of is not None)
        if permissions_of is not None:
            shutil.copymode(permissions_of, temporary)
        if replacing is None:
            _create(temporary, target)
        else:
            _replace(temporary, target, replacing)
    except FileExistsError as problem:
        raise ChangedMeanwhile(f"{path} was not written: something of that name is already there.") from problem
    except OSError as problem:
        raise MindnetError(f"{path} was not written: {reason(problem)}.") from problem
    finally:
        with suppress(OSError):
            temporary.unlink()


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
    raise ChangedMeanwhile(f"{target} was not written: it changed after it was read. Run the command again.")

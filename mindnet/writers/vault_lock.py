"""Keeps two runs from writing into one vault at once. The system frees the lock however the process ends."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Waits for the folder's lock and holds it. On a file system without locks it goes on without one."""
    # It takes about 40 ms to load, which only a run that writes should pay.
    from filelock import lock_descriptor

    if sys.platform == "win32":
        # Windows cannot lock a folder.
        descriptor = os.open(Path(tempfile.gettempdir()) / "mindnet.lock", os.O_RDWR | os.O_CREAT)
    else:
        # The folder itself, so that no lock file shows in the vault, and all runs meet whatever their cache folder.
        descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            lock_descriptor(descriptor)
        yield
    finally:
        os.close(descriptor)
